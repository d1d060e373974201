import { setTimeout as sleep } from 'node:timers/promises';
import { SerialTask } from '../../base/serial-task.js';
import { getHistorySignalPath } from '../../base/session-paths.js';
import { watchPaths } from '../../files/watch-paths.js';
import type { OpenSession } from '../../session/session.js';

const POLL_MS = 1000;

/**
 * Reads the transcripts while a turn runs, and ends it if the user interrupts it. Some agents call no hook for that, and
 * only a checkpoint right then tells their edits from the user's next ones. Returns a function to stop.
 */
export function watchInterrupts(session: OpenSession): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const polling = new SerialTask(async () => {
    do await sleep(POLL_MS, undefined, { signal });
    while (await checkRunningTurns(session, signal));
  });
  // A history that fails is reported by the next prompt.
  const startPolling = (): void => void polling.run().catch(() => undefined);
  const stopWatching = watchPaths([getHistorySignalPath(session.root)], startPolling);
  startPolling();
  return () => {
    stopWatching();
    stopping.abort();
  };
}

/** Returns whether any turn was running. */
async function checkRunningTurns(session: OpenSession, signal: AbortSignal): Promise<boolean> {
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
