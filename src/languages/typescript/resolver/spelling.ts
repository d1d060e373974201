import { getBaseName } from '../../../base/paths.js';
import { tryLstat } from '../../../files/entry.js';
import { toAbsolutePath } from '../../../files/project-path.js';
import { foldSpelling } from '../../../files/spelling.js';
import type { ResolverProject } from '../../language.js';

/**
 * Returns an import's target as the listing spells it, if it differs only in case or Unicode form and the disk ignores
 * that, as most on macOS and Windows do. On other disks such an import is broken. `base` is a folder above the target
 * whose spelling is known to be right.
 */
export function findListedSpelling(project: ResolverProject, base: string, target: string): string | undefined {
  const written = target.replace(/\.[cm]?jsx?$/, '');
  const depth = written.split('/').length;
  const name = getBaseName(written);
  // The listing is searched by the name's longest run of plain letters, so that few new files make it resolve again.
  const [letters = ''] = (name.normalize('NFD').match(/\w+(?!\p{M})/gu) ?? []).sort((a, b) => b.length - a.length);
  for (const path of project.listPaths(base, new RegExp(letters, 'i'))) {
    const start = path.split('/').slice(0, depth).join('/');
    const listed = [start, start.replace(/(?:\.d)?\.\w+$/, '')].find(
      (one) => foldSpelling(one) === foldSpelling(written),
    );
    if (listed === undefined || listed === written) continue;
    if (tryLstat(toAbsolutePath(project.root, written + path.slice(listed.length))))
      return listed + target.slice(written.length);
  }
  return undefined;
}
