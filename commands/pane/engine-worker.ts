// The engine thread's entry point. It holds the project, so that the screen thread only draws and handles keys.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createIdleGcScheduler } from '../../src/base/idle-gc.js';
import type { CommandHandler } from '../../src/operations/host.js';
import { PaneEngine } from '../../src/pane/engine.js';
import type { CommandLineRunner } from '../../src/pane/model.js';
import type { EngineMessage, EngineRequest } from '../../src/pane/protocol/messages.js';
import type { EngineOptions, ViewSubscription } from '../../src/pane/protocol/requests.js';

const runSlashCommandLazily: CommandLineRunner = async (...line) =>
  (await import('../cli/run-slash-command.js')).runSlashCommand(...line);
const answerCommandLazily: CommandHandler = async (...call) =>
  (await import('../cli/answer-command.js')).answerReadOnlyCommand(...call);

async function serveEngine(port: MessagePort, options: EngineOptions): Promise<void> {
  const onActivity = createIdleGcScheduler();
  let subscription: ViewSubscription | undefined;
  let engine = PaneEngine.open(options, runSlashCommandLazily, post, answerCommandLazily);

  function post(message: EngineMessage): void {
    port.postMessage(message);
    onActivity();
    const move = message.type === 'done' ? message.outcome.moveTo : undefined;
    if (move) engine = engine.then((old) => reopenEngine(old, { ...options, from: undefined, ...move }));
  }

  /** Replaces the engine when the pane switches to another checkout, which is a separate project. */
  async function reopenEngine(old: PaneEngine, nextOptions: EngineOptions): Promise<PaneEngine> {
    await old.close();
    post({ type: 'reset' });
    const next = await PaneEngine.open(nextOptions, runSlashCommandLazily, post, answerCommandLazily);
    if (subscription) await next.updateSubscription(subscription);
    return next;
  }

  await engine;
  // Requests that arrived while the engine was opening are queued in the port.
  port.on('message', async (request: EngineRequest) => {
    if (request.type === 'subscribe') subscription = request.subscription;
    const current = await engine;
    if (request.type === 'subscribe') await current.updateSubscription(request.subscription);
    else if (request.type === 'action') current.enqueueAction(request.actionId, request.action);
    else {
      await current.close();
      process.exit();
    }
  });
}

// A rejection ends the thread, and the screen reports it.
if (parentPort) void serveEngine(parentPort, workerData);
