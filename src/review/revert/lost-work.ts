// Finds the work of a conversation that has left the files, or has returned, since the conversation was last told.
import { groupBy } from '../../base/collections.js';
import { computeLineEdits } from '../diff/edits.js';
import type { Change } from '../history/change-log.js';
import { isSameState, type PathChange, type StateChange } from '../history/file-state.js';
import type { BytesReader } from '../history/merge.js';
import { hasWordCharacter } from '../history/partial-work.js';
import type { HistoryStore } from '../history/store.js';
import { getLine, listNewLines, listOldLines, readTextChange } from './lines.js';
import { listNetChanges } from './steps.js';

/** What has happened to a conversation's work. Each change leads from the version that its agent knows. */
export interface LostWork {
  /** Taken back with our own revert. */
  rejected: PathChange[];
  /** What the user typed for those reverts, oldest first. */
  reasons: string[];
  /** Put back by an undo, after the conversation had been told about the revert. */
  restored: PathChange[];
  /** Undone in any other way, such as with git, in an editor or by another conversation. */
  undone: PathChange[];
}

/**
 * Looks at the changes found at the time `since` or later. `turnIds` are the conversation's. A turn's own changes are
 * passed over, unless `mayBeSomeoneElses` accepts them.
 */
export function findLostWork(
  store: HistoryStore,
  turnIds: readonly number[],
  since: number,
  mayBeSomeoneElses: (change: Change) => boolean,
): LostWork {
  const ids = new Set(turnIds);
  const isOwn = ({ turn }: { turn?: number }): boolean => turn !== undefined && ids.has(turn);
  const changes = store.changes.listFoundSince(since);
  const byOthers = changes.filter(
    (change) => change.origin !== 'revert' && (!isOwn(change) || mayBeSomeoneElses(change)),
  );
  const chains = groupBy(byOthers, ({ path }) => path);
  const undone = store.paths.load([...chains.keys()]).flatMap((history) => {
    const chain = chains.get(history.path) as [Change, ...Change[]];
    const work = history.changes.filter(
      (change) => change.id < chain[0].id && change.origin !== 'revert' && isOwn(change),
    );
    return listNetChanges(chain).filter((change) => work.length > 0 && undoesWork(change, work, store.readBytes));
  });

  const reverts = dropUndoneReverts(changes.filter((change) => change.origin === 'revert' && isOwn(change)));
  const reasons = store.reverts
    .list()
    .filter((revert) => revert.time >= since && revert.reason && store.reverts.listSteps(revert).some(isOwn))
    .flatMap(({ reason }) => reason ?? [])
    .reverse();
  const rejected = listNetChanges(reverts.filter(({ isUndo }) => !isUndo));
  const restored = listNetChanges(reverts.filter(({ isUndo }) => isUndo));
  return { rejected, reasons: [...new Set(reasons)], restored, undone };
}

/** Leaves out each revert together with its undo. An undo always belongs to the path's latest revert. */
function dropUndoneReverts(changes: readonly Change[]): Change[] {
  return [...groupBy(changes, ({ path }) => path).values()].flatMap((chain) => {
    const kept: Change[] = [];
    for (const change of chain) {
      if (change.isUndo && kept.at(-1)?.isUndo === false) kept.pop();
      else kept.push(change);
    }
    return kept;
  });
}

/** Whether a change goes back to a state before some work, brings back a line that it removed, or only drops lines that it added. */
function undoesWork(change: StateChange, work: readonly StateChange[], readBytes: BytesReader): boolean {
  if (work.some(({ before }) => isSameState(before, change.after))) return true;
  const edits = listEditedLines(change, readBytes);
  const workEdits = work.flatMap((each) => listEditedLines(each, readBytes));
  const [added, removed] = [
    new Set(workEdits.flatMap((edit) => edit.added)),
    new Set(workEdits.flatMap((edit) => edit.removed)),
  ];
  // A line that is only moved, or converted to other line ends, is on both sides.
  const [gained, lost] = [new Set(edits.flatMap((edit) => edit.added)), new Set(edits.flatMap((edit) => edit.removed))];
  return edits.some(
    (edit) =>
      edit.added.some((line) => removed.has(line) && !lost.has(line)) ||
      (edit.added.length === 0 && edit.removed.some((line) => added.has(line) && !gained.has(line))),
  );
}

/** Lists each edit's raw lines, trimmed, without those that are only punctuation. */
function listEditedLines(change: StateChange, readBytes: BytesReader): { added: string[]; removed: string[] }[] {
  const text = readTextChange(change, readBytes);
  if (!text) return [];
  const { oldText, newText } = text;
  const trimLines = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(hasWordCharacter);
  return computeLineEdits(oldText.lines, newText.lines).map((edit) => ({
    added: trimLines(listNewLines(edit).map((line) => getLine(newText, line))),
    removed: trimLines(listOldLines(edit).map((line) => getLine(oldText, line))),
  }));
}
