import type { HistoryStore } from '../history/store.js';
import type { Turn } from '../history/turn-log.js';

/** How far the graph source has followed the history. */
export interface GraphProgress {
  /** The revision of the history that the records are current for. */
  revision: number;
  /** The turns that have been examined, by id. */
  examined: Record<number, ExaminedTurn>;
}

export interface ExaminedTurn {
  /** The id of the turn's last change at that time. */
  lastChange: number;
  /** `this branch` means that some of its work was on another branch. */
  extent: 'whole' | 'changed paths' | 'this branch';
  /** From `describeUnchecked`, if the turn was too large to check all of it. */
  warning?: string;
}

/** What has happened in the history that the graph's records do not reflect yet. */
export interface PendingWork {
  changedPaths: ReadonlySet<string>;
  /** The turns to examine, oldest first: as a `whole`, or only in their changed paths. */
  turns: { turn: Turn; lastChange: number; extent: 'whole' | 'changed paths' }[];
  /** What to store once that is done. */
  progress: GraphProgress;
}

/** Finds the pending work without opening the index. A running turn is examined as a whole only if `exact` is set. */
export function findPendingWork(store: HistoryStore, exact: boolean): PendingWork {
  const stored = loadGraphProgress(store);
  const revision = store.paths.latestRevision;
  const changedPaths = new Set(store.paths.listWrittenSince(stored.revision));
  const isUnchanged = changedPaths.size === 0;
  if (isUnchanged && !Object.values(stored.examined).some(({ extent }) => extent === 'changed paths'))
    return { changedPaths, turns: [], progress: stored };
  const lastChanges = store.changes.findLastIdsByTurn();
  const turns = [...lastChanges].flatMap(([id, lastChange]): PendingWork['turns'] => {
    const last = stored.examined[id] ?? { lastChange: 0, extent: 'whole' };
    const hasWorkReturned =
      last.extent === 'this branch' && store.changes.listPathsOfTurn(id).some((path) => changedPaths.has(path));
    const isDue = lastChange !== last.lastChange || last.extent === 'changed paths' || hasWorkReturned;
    const turn = isDue && store.turns.get(id);
    if (!turn) return [];
    const isWhole = exact || turn.ended !== null;
    return isWhole || !isUnchanged ? [{ turn, lastChange, extent: isWhole ? 'whole' : 'changed paths' }] : [];
  });
  const examined = Object.fromEntries(Object.entries(stored.examined).filter(([id]) => lastChanges.has(Number(id))));
  return { changedPaths, turns, progress: { revision, examined } };
}

export function loadGraphProgress({ database }: HistoryStore): GraphProgress {
  return database.getProperty<GraphProgress>('problems') ?? { revision: 0, examined: {} };
}

/** Returns the warning of the latest turn that was examined, if it was too large to check in full. */
export function getLatestWarning({ examined }: GraphProgress): string | undefined {
  return Object.values(examined).at(-1)?.warning;
}

export function saveGraphProgress({ database }: HistoryStore, progress: GraphProgress): void {
  database.setProperty('problems', progress);
}
