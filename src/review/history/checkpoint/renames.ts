import { findRenames, type VersionedFile } from '../../diff/renames.js';
import type { NewChange } from '../change-log.js';
import type { FileState } from '../file-state.js';
import { applyChange, invertChange } from '../merge.js';
import type { HistoryStore } from '../store.js';

/** Adds the changes that keep a file's unread work unread after the user, a pull or a rebase has moved the file. */
export function carryUnreadOverRenames(
  { paths, readBytes }: HistoryStore,
  changes: readonly NewChange[],
): readonly NewChange[] {
  const byOthers = changes.filter(({ origin, leftBranch }) => origin !== 'agent' && leftBranch === undefined);
  const deletions = byOthers.filter(({ path, after }) => !after && paths.get(path).unread.present);
  if (deletions.length === 0) return changes;
  const toVersionedFile = (path: string, state: FileState | undefined): VersionedFile[] =>
    state ? [{ path, version: { id: state.content, text: readBytes(state)?.toString('latin1') } }] : [];
  const deletedContents = new Set(deletions.map(({ before }) => before?.content));
  // A file that existed before counts only if a deleted file has replaced it exactly.
  const targets = new Set(
    byOthers.filter(({ before, after }) => after && (!before || deletedContents.has(after.content))),
  );
  const renames = findRenames(
    deletions.flatMap(({ path, before }) => toVersionedFile(path, before)),
    [...targets].flatMap(({ path, after }) => toVersionedFile(path, after)),
  );
  return changes.flatMap((change): NewChange[] => {
    const { path, after } = change;
    const oldPath = targets.has(change) ? renames.get(path)?.path : undefined;
    const work = oldPath === undefined ? undefined : paths.get(oldPath).unread.present;
    if (!work) return [change];
    const { state: baseline } = applyChange(invertChange(work), after, 'replace', readBytes);
    return [
      { ...change, after: baseline },
      { path, before: baseline, after, origin: 'carried', turn: [...work.turns].at(-1) },
    ];
  });
}
