import { Worker } from 'node:worker_threads';
import { UserError } from '../../src/base/errors.js';
import { getDistPath } from '../../src/base/package-files.js';
import type { EngineMessage, EngineRequest } from '../../src/pane/protocol/messages.js';
import type { EngineOptions } from '../../src/pane/protocol/requests.js';

/** The screen's handle on the engine's worker thread: sends it requests, receives its messages, and awaits its end. */
export interface EngineThread {
  send(request: EngineRequest): void;
  listen(listener: (message: EngineMessage) => void): void;
  /** Resolves once the engine has finished its work after `close`, and rejects if it fails. */
  ended: Promise<void>;
}

/** Starts the pane's engine, which does the project work, in a worker thread. Returns a handle for messaging it. */
export function startEngine(options: EngineOptions): EngineThread {
  // Keep the young generation small, because a pane that stays open all day never releases that memory.
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  // Discard whatever a library prints in that thread, because it would land in the middle of the screen.
  const workerOptions = { workerData: options, resourceLimits, stdout: true, stderr: true };
  const worker = new Worker(getDistPath('engine-worker.cjs'), workerOptions);
  worker.stdout.resume();
  worker.stderr.resume();
  const ended = new Promise<void>((resolve, reject) => {
    // An error loses its class when it crosses threads.
    worker.once('error', (error) =>
      reject(/^(User|Usage)Error$/.test(error.name) ? new UserError(error.message) : error),
    );
    worker.once('exit', () => resolve());
  });
  // Avoid an unhandled rejection if the engine fails before the screen has loaded and awaits this.
  ended.catch(() => {});
  return {
    send: (request) => worker.postMessage(request),
    listen: (listener) => worker.on('message', listener),
    ended,
  };
}
