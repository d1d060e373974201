import { getErrorMessage } from '../base/errors.js';
import { settlesWithin } from '../base/serial-task.js';
import { type CommandHandler, Host } from '../operations/host.js';
import type { OpenSession } from '../session/session.js';
import { performAction } from './actions/perform.js';
import { type CommandLineRunner, PaneModel } from './model.js';
import type { PaneAction } from './protocol/actions.js';
import type { EngineMessage } from './protocol/messages.js';
import type { EngineOptions, ViewSubscription } from './protocol/requests.js';
import { DocumentLoader } from './reader/document-loader.js';
import { stripRootFromMessage } from './views/status.js';
import { ViewPublisher } from './views/view-publisher.js';

/** How often the queue checks whether a slow action is waiting for the index. */
const ACTION_WAIT_MS = 300;
/** The longest that the Changes panel waits for file watching to start, which is slow on a large or busy tree. */
const WATCH_WAIT_MS = 1000;

/** The pane's back end. It watches the project, publishes views, and runs the user's actions in key order. */
export class PaneEngine {
  readonly #views: ViewPublisher;
  readonly #documents: DocumentLoader;
  #actionQueue: Promise<void> = Promise.resolve();
  #watching: Promise<void> | undefined;
  #isClosing = false;

  static async open(
    options: EngineOptions,
    runCommandLine: CommandLineRunner,
    post: (message: EngineMessage) => void,
    answerCommand?: CommandHandler,
  ): Promise<PaneEngine> {
    const host = new Host(options.root, { graph: options.graph, answerCommand });
    const session = await openPaneSession(host, options);
    const model = new PaneModel(host, session, options.mode, runCommandLine);
    model.changes.selectedConversation = options.conversation;
    return new PaneEngine(model, post);
  }

  private constructor(
    private readonly model: PaneModel,
    private readonly post: (message: EngineMessage) => void,
  ) {
    this.#documents = new DocumentLoader(model, () => this.#views.refreshDocument());
    this.#views = new ViewPublisher(model, this.#documents, post);
    const { host, project, agents, changes, problems, mapTokens } = model;
    host.on('session', () => {
      agents.refresh();
      this.#refresh();
    });
    agents.on('status', () => this.#views.refreshAgents()).on('files', this.#refresh);
    changes.on('change', this.#refresh);
    problems.on('change', this.#refresh);
    const inBackground = (work: () => void) => (): void => project.priority.runInBackground(work);
    project.files.on('change', inBackground(this.#refresh));
    project.on(
      'disk',
      inBackground(() => void changes.refresh()),
    );
    project.on(
      'change',
      inBackground(() => {
        this.#refresh();
        void mapTokens.update().then((changed) => changed && this.#refresh());
      }),
    );
  }

  async updateSubscription(subscription: ViewSubscription): Promise<void> {
    await this.#views.updateSubscription(subscription);
    // Watching, indexing and counting start after the first rows are published, so that they do not delay them.
    this.#watching ??= this.#startWatching();
  }

  enqueueAction(actionId: number, action: PaneAction): void {
    this.#actionQueue = this.#actionQueue.then(async () => {
      const done = this.#runAction(actionId, action);
      // An action that waits for indexing releases the queue, so that the tree stays usable.
      while (!(await settlesWithin(done, ACTION_WAIT_MS)) && !this.model.project.index.progress);
    });
  }

  async close(): Promise<void> {
    const { host, agents, changes, problems, mapTokens } = this.model;
    this.#isClosing = true;
    host.project.priority.flush();
    this.#views.stop();
    await this.#actionQueue;
    await Promise.all([agents.stop(), changes.stop(), problems.stop(), mapTokens.stop()]);
    await host.close();
  }

  readonly #refresh = (): void => void this.#views.refresh();

  async #startWatching(): Promise<void> {
    const { host, session, mode, agents, changes } = this.model;
    const watching = host.watch();
    await settlesWithin(watching, WATCH_WAIT_MS);
    if (mode === 'pane' && !this.#isClosing) for (const tracker of [agents, changes]) tracker.start();
    await watching;
    // The watcher does not render a draft session. A failed write shows in the session's notices.
    if (mode === 'select') await session.writer.write().catch(() => undefined);
  }

  async #runAction(actionId: number, action: PaneAction): Promise<void> {
    const outcome = await performAction(this.model, this.#documents, action).catch((error) => ({
      error: stripRootFromMessage(this.model.project.root, getErrorMessage(error)),
    }));
    this.model.agents.refresh();
    // Publish the rows first. Otherwise the screen would drop its optimistic mark and briefly show the old one.
    await this.#views.refresh();
    this.post({ type: 'done', actionId, outcome });
  }
}

async function openPaneSession(host: Host, { mode, session: name, from }: EngineOptions): Promise<OpenSession> {
  if (mode === 'pane') return host.session(name, from);
  const draft = await host.openDraftSession(name);
  if (from !== undefined && !draft.file.exists) draft.state.transferStateFromParent(await host.openDraftSession(from));
  return draft;
}
