import { setTimeout as sleep } from 'node:timers/promises';
import { SerialTask } from '../../base/serial-task.js';
import type { OpenSession } from '../../session/session.js';

const POLL_MS = 1000;

/**
 * Creates a function that reads the transcripts of the running turns until all have ended, or `signal` aborts. Some agents
 * call no hook when the user interrupts them, and only a checkpoint right then tells their edits from the user's next ones.
 */
export function createInterruptWatcher(session: OpenSession, signal: AbortSignal): () => void {
  const polling = new SerialTask(async () => {
    do await sleep(POLL_MS, undefined, { signal, ref: false });
    while (await endInterruptedTurns(session, signal));
  });
  // A history that fails is reported by the next prompt.
  return () => void polling.run().catch(() => undefined);
}

/** Returns whether any turn was running. */
async function endInterruptedTurns(session: OpenSession, signal: AbortSignal): Promise<boolean> {
  const [{ getHistory }, { readTurnActivity }, { loadCurrentHistory }] = await Promise.all([
    import('../../review/history/history.js'),
    import('../../agents/activity.js'),
    import('../review/current-history.js'),
  ]);
  signal.throwIfAborted();
  const running = getHistory(session.project).store?.turns.listRunning() ?? [];
  if (running.some((turn) => readTurnActivity(session.root, turn).interruptedAt)) await loadCurrentHistory(session);
  return running.length > 0;
}
