import type { HistoryStore } from './store.js';
import type { Turn } from './turn-log.js';

/** How much history is kept. */
export interface HistoryLimits {
  maxTurns: number;
  maxBytes: number;
}

/** What went with the expired turns. */
export interface ExpiredTurns {
  /** When the last of them started. */
  lastStarted: number;
  /** How many files still had unread work of theirs. Marking everything as read resets it. */
  unreadFiles: number;
}

/** Turns expire at this share of the size limit, which leaves room for the next one. */
const FULL_RATIO = 0.9;
/** The size limit never takes the running turn or the one before it. */
const MIN_TURNS = 2;
/** Looking for unused blobs reads the whole history, so it waits for this much growth or this many turns. */
const CLEANUP = { growthRatio: 1.25, growthBytes: 8 * 1024 * 1024, turns: 20 };

/** Deletes the oldest turns, until the history is within its limits. */
export function expireTurns(store: HistoryStore, { maxTurns, maxBytes }: HistoryLimits): void {
  const isFull = (): boolean => store.database.usedBytes > FULL_RATIO * maxBytes;
  if (store.turns.count() <= maxTurns && !isFull()) return;
  let turns = store.turns.list();
  const keepLatest = (count: number): void => {
    deleteTurns(store, turns.slice(0, count), turns[count] as Turn);
    turns = turns.slice(0, count);
  };
  const isCleanupDue = turns.length > maxTurns && (turns[0] as Turn).id % CLEANUP.turns === 0;
  if (turns.length > maxTurns) keepLatest(maxTurns);
  if (isCleanupDue || isFull()) deleteUnusedBlobs(store);
  while (isFull() && turns.length > MIN_TURNS) {
    keepLatest(Math.max(MIN_TURNS, Math.floor(turns.length * 0.9)));
    deleteUnusedBlobs(store);
  }
}

/** Frees the versions that later saves have replaced, once the history has grown enough to make that worthwhile. */
export function cleanUpAfterGrowth(store: HistoryStore): void {
  const { database } = store;
  const cleanBytes = database.getProperty<number>('bytesAfterCleanup') ?? 0;
  if (database.usedBytes > cleanBytes * CLEANUP.growthRatio + CLEANUP.growthBytes) deleteUnusedBlobs(store);
}

export function getExpiredTurns({ database }: HistoryStore): ExpiredTurns {
  return database.getProperty<ExpiredTurns>('expired') ?? { lastStarted: 0, unreadFiles: 0 };
}

export function resetExpiredUnreadCount(store: HistoryStore): void {
  store.database.setProperty('expired', { ...getExpiredTurns(store), unreadFiles: 0 });
}

function deleteTurns(store: HistoryStore, kept: readonly Turn[], lastExpired: Turn): void {
  const firstChange = Math.min(...kept.map((turn) => turn.firstChange));
  const unread = store.paths
    .load(store.changes.listReviewablePaths(firstChange))
    .filter(({ unread: { present, onOtherBranches } }) =>
      [present ?? [], onOtherBranches]
        .flat()
        .some(({ turns }) => turns.size === 0 || Math.min(...turns) <= lastExpired.id),
    );
  const expired = { lastStarted: lastExpired.started, unreadFiles: getExpiredTurns(store).unreadFiles + unread.length };
  store.database.transaction(() => {
    store.turns.deleteUpTo(lastExpired);
    store.changes.deleteBefore(firstChange);
    store.marks.deleteExpired(firstChange, (kept.at(-1) as Turn).started);
    store.reverts.deleteBefore((kept.at(-1) as Turn).started);
    store.database.setProperty('expired', expired);
  });
}

function deleteUnusedBlobs({ database, blobs }: HistoryStore): void {
  blobs.deleteUnused();
  database.setProperty('bytesAfterCleanup', database.usedBytes);
}
