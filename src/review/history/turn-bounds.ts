// Corrects whose a change is, where a turn's start or end became known only after the checkpoint that found the change.
import { join } from 'node:path';
import { listAncestorFolders } from '../../base/paths.js';
import { tryLstat } from '../../files/entry.js';
import type { Change } from './change-log.js';
import type { HistoryStore } from './store.js';
import type { Turn } from './turn-log.js';

/** What a conversation's transcript says about its latest turn. Times are in milliseconds since 1970. */
export interface TurnActivity {
  /** The project paths that the agent edited with its own tools. */
  editedPaths: readonly string[];
  /** Whether it called a tool, such as a shell, that may have written other files. */
  hasRunCommand?: boolean;
  /** The agent has stopped, although no event said so. */
  isIdle: boolean;
  /** When the user interrupted the turn, if nothing of it is still running. */
  interruptedAt?: number;
  /** When the transcript last shows a prompt, and an answer of the model. */
  promptedAt?: number;
  answeredAt?: number;
}

export type TurnActivityReader = (turn: Turn) => TurnActivity;

/** A file's change time lags behind the clock by up to this much. */
const CLOCK_TICK_MS = 20;
/** An interrupted command may take this long to exit. */
const EXIT_MS = 500;
/** An agent may date a prompt this long before it calls the hook. */
const HOOK_DELAY_MS = 1000;

/** Gives a turn the changes since `time` that were taken for the user's, because it was not known to be running. */
export function adoptUserChanges({ changes }: HistoryStore, root: string, turn: Turn, time: number): void {
  const adopted = changes
    .listFoundSince(time)
    .filter((change) => change.origin === 'user' && readLatestWriteTime(root, change) >= time - CLOCK_TICK_MS);
  changes.setAuthor(adopted, turn.id);
}

/** Ends the turns that the user interrupted before `scanTime`, when the scan for the latest checkpoint began. */
export function endInterruptedTurns(
  store: HistoryStore,
  root: string,
  readActivity: TurnActivityReader,
  scanTime: number,
): void {
  for (const turn of store.turns.listRunning()) {
    const activity = readActivity(turn);
    const { interruptedAt = scanTime, promptedAt = 0 } = activity;
    // A prompt that was queued during the turn goes on with it.
    if (interruptedAt < scanTime && promptedAt < interruptedAt)
      endTurnInThePast(store, root, turn, interruptedAt, activity);
  }
}

/** Ends a turn at the next prompt of its conversation. If the model never answered, Esc has withdrawn its prompt. */
export function endTurnAtNextPrompt(
  store: HistoryStore,
  root: string,
  turn: Turn,
  time: number,
  activity: TurnActivity,
): void {
  const { promptedAt = 0, answeredAt = 0, interruptedAt } = activity;
  const wasWithdrawn = promptedAt > turn.started - HOOK_DELAY_MS && answeredAt < turn.started;
  if (interruptedAt || wasWithdrawn) endTurnInThePast(store, root, turn, interruptedAt ?? turn.started, activity);
  else store.turns.setEnded(turn, time);
}

/** Gives the user the files that were written after `time`, except those that the agent may also have written before. */
function endTurnInThePast(
  { turns, changes }: HistoryStore,
  root: string,
  turn: Turn,
  time: number,
  { editedPaths, hasRunCommand }: TurnActivity,
): void {
  const later = changes
    .listFoundSince(time)
    .filter((change) => change.origin === 'agent' && change.turn === turn.id && !change.candidates)
    .filter((change) => readLatestWriteTime(root, change) > time + (hasRunCommand ? EXIT_MS : 0));
  const byUser = hasRunCommand ? [] : later.filter(({ path }) => !editedPaths.includes(path));
  changes.setAuthor(byUser, undefined);
  if (byUser.length < later.length && turn.note === null) turns.setNote(turn, 'unrecorded end');
  turns.setEnded(turn, time);
  changes.seal();
}

/** Returns the latest time at which a change can have been made. A file also comes or goes with a folder that moves. */
function readLatestWriteTime(root: string, { path, before, after }: Change): number {
  const folders = before && after ? [] : listAncestorFolders(path).slice(0, -1);
  const times = [path, ...folders].flatMap((each) => tryLstat(join(root, each))?.ctimeMs ?? []);
  return times.length > 0 ? Math.max(...times) : (tryLstat(root)?.ctimeMs ?? Date.now());
}
