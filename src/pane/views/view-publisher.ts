import { isDeepStrictEqual } from 'node:util';
import { getErrorMessage } from '../../base/errors.js';
import { SerialTask } from '../../base/serial-task.js';
import { getImportGraph } from '../../graph/queries.js';
import type { IdentityFile } from '../../identity/manager.js';
import { buildAgentView } from '../agent/agent-view.js';
import { buildChangesView } from '../changes/changes-view.js';
import type { ReaderDocument } from '../document.js';
import { FindController } from '../find/find-controller.js';
import type { PaneModel } from '../model.js';
import type { ChildRowsChange, EngineMessage } from '../protocol/messages.js';
import type { ViewSubscription } from '../protocol/requests.js';
import type { PaneRow } from '../protocol/rows.js';
import type { PanelView, PaneView } from '../protocol/views.js';
import type { DocumentLoader } from '../reader/document-loader.js';
import type { RowId } from '../row-id.js';
import { extractPatches, type PatchBases, updatePatchBases } from '../view-patches.js';
import { loadChildRows } from './child-rows.js';
import { attachRowData } from './entries.js';
import { buildGraphPlaceholder, buildGraphView } from './graph-view.js';
import { buildIdentityView } from './identity-view.js';
import { buildPage } from './pages.js';
import { buildPickRows } from './picked.js';
import { RowBuilder } from './row-builder.js';
import { buildPaneStatus } from './status.js';

/** Indexing progress appears only after this long, and is redrawn no more often than this. */
const PROGRESS_THROTTLE_MS = 200;
/** While a query is being typed, the preview waits this long after each letter's matches, so that it does not delay the next. */
const PREVIEW_DEBOUNCE_MS = 150;

type ViewTaskName = 'tree' | 'agent' | 'graph' | 'document' | 'colors' | 'find' | 'page';

/**
 * Keeps the views that the screen subscribes to up to date, and posts only those that changed.
 * Each view has its own `SerialTask`, so that a slow preview delays nothing else and bursts of changes are coalesced.
 */
export class ViewPublisher {
  #subscription: ViewSubscription | undefined;
  #publishedView: PaneView = {};
  /** What the published colors are complete for. */
  #highlighted: { document: ReaderDocument; colorBlock: number } | undefined;
  #patchBases: PatchBases = {};
  readonly #childRows = new Map<RowId, readonly PaneRow[]>();
  /** Whether the disk or the session has changed since the tree was last built. */
  #isTreeStale = true;
  /** Cached until the index changes, because a pick changes only the marks and token counts beside its entries. */
  #cachedGraphView: Promise<PanelView | undefined> | undefined;
  #progressTimer: NodeJS.Timeout | undefined;
  #previewTimer: NodeJS.Timeout | undefined;
  readonly #initialIdentityFiles: readonly IdentityFile[];
  readonly #findController: FindController;
  readonly #tasks: Readonly<Record<ViewTaskName, SerialTask<void>>>;

  constructor(
    private readonly model: PaneModel,
    private readonly documents: DocumentLoader,
    private readonly post: (message: EngineMessage) => void,
  ) {
    const { index, identity } = model.project;
    this.#initialIdentityFiles = identity.getAll();
    this.#findController = new FindController(model, () => this.#schedule('find'));
    const createTask = (work: (subscription: ViewSubscription) => Promise<void> | void): SerialTask<void> =>
      new SerialTask(async () => {
        // Let queued requests and events run first, because they may make this work unnecessary.
        await new Promise(setImmediate);
        try {
          if (this.#subscription) await work(this.#subscription);
        } catch (error) {
          // The other views are unaffected, and the next change retries this one.
          this.post({ type: 'failed', message: getErrorMessage(error) });
        }
      });
    this.#tasks = {
      tree: createTask((subscription) => this.#updateTree(subscription)),
      agent: createTask(async ({ includesAgentEntries = false }) => {
        const agent = await buildAgentView(model, includesAgentEntries);
        this.#publish({ agent, changes: buildChangesView(model), status: buildPaneStatus(model) });
      }),
      graph: createTask(() => this.#updateGraph()),
      document: createTask((subscription) => this.#updateDocument(subscription)),
      colors: createTask((subscription) => this.#updateColors(subscription)),
      find: createTask((subscription) => this.#updateFindResults(subscription)),
      page: createTask(async ({ page }) =>
        this.#publish({ page: page && { ...(await buildPage(model, page)), request: page } }),
      ),
    };
    index.on('progress', () => this.#onProgress());
    model.project.on('change', () => {
      this.#cachedGraphView = undefined;
    });
  }

  /** Resolves once the tree's rows have been published. */
  updateSubscription(subscription: ViewSubscription): Promise<void> {
    const before = this.#subscription;
    this.#subscription = subscription;
    const rows = this.#tasks.tree.run();
    if (!before) this.#schedule('graph');
    if (!isDeepStrictEqual(subscription.document, before?.document)) this.#schedule('document');
    else if (subscription.colorBlock !== before?.colorBlock) this.#schedule('colors');
    if (subscription.includesAgentEntries !== before?.includesAgentEntries) this.#schedule('agent');
    if (subscription.query !== before?.query) this.#schedule('find');
    if (!isDeepStrictEqual(subscription.page, before?.page)) this.#schedule('page');
    return rows;
  }

  /** Rebuilds all views after a change. Resolves once everything but the graph and the preview has been published. */
  async refresh(): Promise<void> {
    this.#isTreeStale = true;
    this.#findController.invalidate();
    const isReading = this.#subscription?.document?.isPreview === false;
    const { tree, agent, find, page, document } = this.#tasks;
    const published = Promise.all([agent.run(), tree.run(), find.run(), page.run(), isReading && document.run()]);
    this.#schedule('graph');
    if (!isReading) this.#schedule('document');
    await published;
  }

  /** Rebuilds only the header and the Changes and Agent panels, for when a conversation has advanced but no file has changed. */
  refreshAgents(): void {
    this.#schedule('agent');
  }

  refreshDocument(): void {
    this.#schedule('document');
  }

  stop(): void {
    this.#subscription = undefined;
    this.#findController.stop();
    clearTimeout(this.#progressTimer);
    clearTimeout(this.#previewTimer);
  }

  #postponePreview(): void {
    clearTimeout(this.#previewTimer);
    this.#previewTimer = setTimeout(() => {
      this.#previewTimer = undefined;
      this.#schedule('document');
    }, PREVIEW_DEBOUNCE_MS);
  }

  #schedule(taskName: ViewTaskName): void {
    void this.#tasks[taskName].run();
  }

  async #updateTree({ parentIds }: ViewSubscription): Promise<void> {
    const { model } = this;
    const isStale = this.#isTreeStale;
    this.#isTreeStale = false;
    const rows = await RowBuilder.create(model);
    const unsubscribed = [...this.#childRows.keys()].filter((id) => !parentIds.includes(id));
    const changes = unsubscribed.map((id): ChildRowsChange => [id, undefined]);
    for (const id of parentIds.filter((each) => isStale || !this.#childRows.has(each))) {
      const children = await loadChildRows(model, rows, id);
      if (!isDeepStrictEqual(children, this.#childRows.get(id))) changes.push([id, children]);
    }
    for (const [id, children] of changes) {
      if (children) this.#childRows.set(id, children);
      else this.#childRows.delete(id);
    }
    if (!isStale) return this.#publish({}, changes);
    const identity = buildIdentityView(model, this.#initialIdentityFiles);
    const picks = await buildPickRows(model, rows);
    this.#publish({ status: buildPaneStatus(model), identity, picks }, changes);
  }

  async #updateGraph(): Promise<void> {
    const { project, mode, session } = this.model;
    // A save reaches context.md first. Before the first view, the context may still be waiting for the index.
    if (this.#publishedView.graph && project.index.ready) await session.writer.idle();
    // During indexing the graph is a mix of old and new, so keep showing the old one.
    if (mode === 'select' || (project.index.progress && this.#publishedView.graph)) return;
    const buildView = (): PanelView | undefined => {
      const { index } = project;
      return index.hasGraph ? buildGraphView(getImportGraph(index), index.warnings.length) : undefined;
    };
    this.#cachedGraphView ??= project.withIndex(buildView, 'nothing').catch(() => undefined);
    const view = (await this.#cachedGraphView) ?? buildGraphPlaceholder(project);
    this.#publish({ graph: { ...view, entries: await attachRowData(this.model, view.entries) } });
  }

  async #updateFindResults({ query }: ViewSubscription): Promise<void> {
    const findResults = await this.#findController.find(query);
    if (query && query !== this.#publishedView.findResults?.query) this.#postponePreview();
    this.#publish({ findResults });
  }

  async #updateDocument({ document: request }: ViewSubscription): Promise<void> {
    if (!request) {
      this.documents.close();
      this.#highlighted = undefined;
      return this.#publish({ document: undefined, colors: undefined });
    }
    if (request.isPreview && this.#previewTimer) return;
    await this.documents.load(request, (document) => {
      this.#publish({ document });
      this.#schedule('colors');
    });
  }

  /** Highlights the published document, unless the screen has requested another one since. */
  async #updateColors({ document: request, colorBlock = 0 }: ViewSubscription): Promise<void> {
    const { document } = this.#publishedView;
    if (!document || !isDeepStrictEqual(document.request, request)) return;
    if (this.#highlighted?.document === document && this.#highlighted.colorBlock === colorBlock) return;
    this.#highlighted = undefined;
    for await (const colors of this.documents.computeColors(document, colorBlock)) {
      this.#publish({ colors });
      if (document !== this.#publishedView.document || colorBlock !== (this.#subscription?.colorBlock ?? 0)) return;
    }
    this.#highlighted = { document, colorBlock };
  }

  #onProgress(): void {
    const { index } = this.model.project;
    if (!index.progress) {
      clearTimeout(this.#progressTimer);
      this.#progressTimer = undefined;
      this.#cachedGraphView = undefined;
      this.#publish({ progress: undefined });
      this.model.project.priority.runInBackground(() => this.#schedule('graph'));
      return;
    }
    this.#progressTimer ??= setTimeout(() => {
      this.#progressTimer = undefined;
      this.#publish({ progress: index.progress });
    }, PROGRESS_THROTTLE_MS);
  }

  #publish(parts: PaneView, childRows: readonly ChildRowsChange[] = []): void {
    const changedParts = Object.entries(parts).filter(
      ([key, part]) => !isDeepStrictEqual(part, this.#publishedView[key as keyof PaneView]),
    );
    if (!this.#subscription || changedParts.length + childRows.length === 0) return;
    const changes: PaneView = Object.fromEntries(changedParts);
    this.#publishedView = { ...this.#publishedView, ...changes };
    const posted = extractPatches(this.#patchBases, changes);
    this.#patchBases = updatePatchBases(this.#patchBases, changes);
    this.post({ type: 'view', ...posted, childRows });
  }
}
