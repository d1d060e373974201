import { resolveTypedPath } from '../../files/project-path.js';
import type { Scope } from '../scope.js';
import { loadCurrentHistory } from './current-history.js';

/** Marks the unread changes of the named files as read, or all unread changes. Returns the paths that had any. */
export async function markAsRead(scope: Scope, names?: readonly string[]): Promise<string[]> {
  const session = await scope.session();
  const { review } = await loadCurrentHistory(session);
  const { files } = await review.getDiff('diff:unreviewed', { symbols: false, audience: 'user' });
  const paths = names && new Set(names.flatMap((name) => resolveTypedPath(session.root, name, scope.cwd)));
  const marked = files.filter(({ path }) => paths?.has(path) ?? true);
  await (paths ? review.markAsRead(marked) : review.markAllAsRead(marked));
  return marked.map(({ path }) => path);
}
