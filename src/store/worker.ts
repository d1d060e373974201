// The entry point of an index worker. A job that throws ends the thread, which the pool reports and replaces.
import { getPriority, setPriority } from 'node:os';
import { getEnvironmentData, parentPort, workerData } from 'node:worker_threads';
import { createIdleGcScheduler } from '../base/idle-gc.js';
import { isOwnProcess, setDelayedOptimization } from '../base/v8-flags.js';
import { INDEX_JOBS, type IndexJobName } from './jobs.js';
import { BACKGROUND_MODE_KEY, type WorkerSettings } from './worker-pool.js';

const BULK_NICENESS = 5;
const IDLE_GC_GROWTH_BYTES = 8 * 1024 * 1024;

const { heartbeat, bulk } = workerData as WorkerSettings;
if (bulk) setDelayedOptimization(true);
// Only on Linux does a priority belong to one thread rather than to the whole process.
if (bulk && getEnvironmentData(BACKGROUND_MODE_KEY) && process.platform === 'linux')
  setPriority(Math.min(19, getPriority() + BULK_NICENESS));

const onActivity = !bulk && isOwnProcess() ? createIdleGcScheduler(IDLE_GC_GROWTH_BYTES) : undefined;

parentPort?.on('message', async ({ name, input }: { name: IndexJobName; input: never }) => {
  try {
    parentPort?.postMessage(await INDEX_JOBS[name](input, () => void Atomics.add(heartbeat, 0, 1)));
    onActivity?.();
  } catch (error) {
    // Throw outside the promise, so that the thread ends however the host handles unhandled rejections.
    queueMicrotask(() => {
      throw error;
    });
  }
});
