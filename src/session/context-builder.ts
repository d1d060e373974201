import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { getErrorMessage } from '../base/errors.js';
import { memoizeLast } from '../base/memoize.js';
import { type ContextInput, ContextRenderer } from '../context/render.js';
import type { RenderedContext } from '../context/rendered-context.js';
import { createIdentitySource } from '../context/sources/identity.js';
import { createSummarySource } from '../context/sources/summary.js';
import type { ImportanceScorerFactory } from '../context/units.js';
import { toProjectPath } from '../files/project-path.js';
import type { ImportGraph } from '../graph/import-graph.js';
import { createImportanceScorer } from '../graph/importance.js';
import { getImportGraph } from '../graph/queries.js';
import { summarizeGraph } from '../graph/summary.js';
import { formatGraphSummary } from '../graph/summary-text.js';
import { createNonFileSources } from './kinds/table.js';
import type { SessionModel } from './model.js';
import type { SessionFile } from './session-file.js';

/** An outline that is not in the index is parsed again by each process that renders it. */
const MAX_PARSED_ON_DEMAND = 100;

/** Collects the inputs of a session's context and renders it. What has not changed since the last build is cached. */
export class ContextBuilder {
  readonly #getRenderer = memoizeLast((_allowSecrets: string) => new ContextRenderer(this.session.project.reader));
  #graphCache: { graph: ImportGraph; importance: ImportanceScorerFactory; summary: string } | undefined;

  constructor(private readonly session: SessionModel) {}

  /** Waits at most `timeoutMs` for the index. A context that is built without the index says so in a remark. */
  async build(timeoutMs: number, sessionFile: SessionFile): Promise<RenderedContext> {
    const { session } = this;
    const { project, state } = session;
    const remarks = await this.#updateGraphCache(timeoutMs);
    const identity = project.identity.getAll().filter(({ name }) => !state.identityOff.includes(name));
    const coverage = await session.getCoverage();
    const { sources, missing } = await createNonFileSources(session, coverage);
    const summary = session.sendsSummary && this.#graphCache?.summary;
    const { config, files } = project;
    if (sessionFile.loadError) remarks.push('The session file is damaged, so picks may be missing.');
    if (config.loadError) remarks.push('The config has an error, so its resources may be missing or out of date.');
    if (files.listing.hasUnreadableRules)
      remarks.push('Files are held back, because the rules that hide files cannot be read.');
    const input: ContextInput = {
      coverage,
      missing,
      importance: this.#graphCache?.importance,
      leading: [
        ...identity.map((file, at) =>
          createIdentitySource(file, toProjectPath(project.root, file.path), at === identity.length - 1),
        ),
        ...sources.filter(({ priority }) => priority === 'note'),
        ...(summary ? [createSummarySource(summary)] : []),
        ...sources.filter(({ priority }) => priority !== 'note'),
      ],
      budget: session.budget,
      leftOut: project.identity
        .getFaults()
        .map(({ name, source, reason }) => `${source} identity ${name ?? 'folder'} (${reason.split('. ')[0]})`),
      remarks,
    };
    const renderer = this.#getRenderer(JSON.stringify(config.current.allowSecrets ?? []));
    return project.withIndex(() => renderer.render(input), 'nothing');
  }

  /** Returns whether the graph is current. If many files are picked, it also waits for their outlines to be stored. */
  async #waitForGraph(timeoutMs: number): Promise<boolean> {
    const { project } = this.session;
    const needsOutlines = !project.index.ready && (await this.session.getCoverage()).files.size > MAX_PARSED_ON_DEMAND;
    const outlines = needsOutlines && project.waitForIndex(timeoutMs);
    const [hasGraph] = await Promise.all([project.waitForIndex(timeoutMs, 'graph'), outlines]);
    return hasGraph;
  }

  /** Returns the remarks to add if the summary is stale or left out. */
  async #updateGraphCache(timeoutMs: number): Promise<string[]> {
    const { project } = this.session;
    if (project.options.graph === false) return [];
    try {
      if (!(await this.#waitForGraph(timeoutMs))) {
        // The cached summary may name a file that has since been hidden.
        if (this.#graphCache?.graph.paths.some((path) => !project.files.entries.has(path)))
          this.#graphCache = undefined;
        const status = this.#graphCache ? 'may be stale' : 'is left out';
        return [`The index is still being built, so the architecture summary ${status}.`];
      }
      // A query that waited for the same update is answered first.
      await yieldToEventLoop();
      const graph = await project.withIndex(getImportGraph, 'nothing');
      const cached = this.#graphCache?.graph === graph ? this.#graphCache.importance : undefined;
      const importance: ImportanceScorerFactory = cached ?? ((named) => createImportanceScorer(graph, named));
      const summary = graph.paths.length > 0 ? formatGraphSummary(summarizeGraph(graph)) : '';
      this.#graphCache = { graph, importance, summary };
      return [];
    } catch (error) {
      project.options.log?.(`Building the graph failed: ${getErrorMessage(error)}`);
      this.#graphCache = undefined;
      return ['The graph could not be built, so the architecture summary is left out.'];
    }
  }
}
