// The entry of an index worker. A job that throws ends the thread, which the pool reports and replaces.
import { parentPort, workerData } from 'node:worker_threads';
import { JOBS, type JobName } from './jobs.js';

const heartbeat = workerData as Int32Array;

parentPort?.on('message', async ({ name, input }: { name: JobName; input: never }) => {
  try {
    parentPort?.postMessage(await JOBS[name](input, () => void Atomics.add(heartbeat, 0, 1)));
  } catch (error) {
    // Thrown outside the promise, so that it ends the thread whatever the host does about rejections.
    queueMicrotask(() => {
      throw error;
    });
  }
});
