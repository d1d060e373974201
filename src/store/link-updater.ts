import { getParentFolder } from '../base/paths.js';
import { TIMING } from '../base/timing.js';
import { getLanguageById, getLanguageFamily } from '../languages/detect.js';
import { createPathLookup, type PathLookup } from '../languages/path-lookup.js';
import { EarlyLinks } from './early-links.js';
import { NO_PROJECT_LINKS } from './link-tables.js';
import type { LinkedFile } from './linker.js';
import { ListingQueryTable } from './listing-query-table.js';
import type { IndexMeta } from './meta-table.js';
import type { IndexProgressListener, ProjectLinks } from './records.js';
import type { IndexTables } from './tables.js';
import { WorkerPool } from './worker-pool.js';

/** The work of one link update. */
interface LinkPlan {
  /** The files whose imports must be resolved. */
  ids: number[];
  /** The language families of which `ids` holds every file. */
  fullyResolvedFamilies: Set<string> | 'all';
  /** The results of the last update that are still valid. */
  retainedLinks: ProjectLinks;
}

const BATCH_FILES = 400;

/** Keeps the stored links (resolved imports) in sync with the stored files. */
export class LinkUpdater {
  /** Resolvers hold the whole project, so one thread runs them all. */
  readonly #pool = new WorkerPool(1);
  #loadedProject: { tables: IndexTables; state: string } | undefined;
  #idleMs: number = TIMING.workerIdle;

  constructor(private readonly root: string) {}

  /** Starts the worker while files are still being parsed, and preloads the slow resolvers of these languages. */
  preloadResolvers(languages: string[]): void {
    // A new worker does not have the project that an earlier one loaded.
    if (!this.#pool.isRunning) this.#loadedProject = undefined;
    // A failure will show again when the imports are resolved.
    this.#pool.run('preloadResolvers', languages).catch(() => undefined);
    this.#pool.cancelIdleStop();
    // If no import turns out to have changed, the compiler that this loads is not worth its memory.
    if (languages.length > 0) this.#idleMs = TIMING.workerIdle;
  }

  /** Starts to resolve imports during parsing. Pass the result to `update`, which then resolves the others. */
  startEarlyLinks(tables: IndexTables, paths: readonly string[]): EarlyLinks {
    this.#loadedProject = undefined;
    return new EarlyLinks(this.#pool, tables, this.root, paths);
  }

  /** Resolves the imports that changed, and those that a change in the files can affect. */
  async update(tables: IndexTables, onProgress: IndexProgressListener, early?: EarlyLinks): Promise<void> {
    const meta = tables.meta.read();
    let paths: string[] | undefined;
    const getPaths = (): string[] => (paths ??= tables.links.listPaths().sort());
    const { ids, fullyResolvedFamilies, retainedLinks } = planLinkUpdate(tables, meta, getPaths);
    if (ids.length === 0 && fullyResolvedFamilies !== 'all' && meta.changedPaths.length === 0)
      return this.#pool.stopWorkersWhenIdle(this.#idleMs);
    this.#pool.cancelIdleStop();
    // Keep the worker after a small update: another often follows, and loading a compiler is the slowest step.
    if (ids.length > 0) this.#idleMs = ids.length > BATCH_FILES ? TIMING.workerIdle : TIMING.resolverIdle;
    try {
      if (ids.length > 0) {
        const resolvedPaths = this.#pool.isRunning ? early?.getResolvedPaths(getPaths()) : undefined;
        await this.#loadProject(tables, meta, getPaths, resolvedPaths !== undefined);
        await this.#resolve(tables, resolvedPaths ? omitResolved(tables, ids, resolvedPaths) : ids, onProgress);
      }
      const findings = ids.length > 0 ? await this.#pool.run('collectFindings', undefined) : undefined;
      tables.meta.writeRevision((currentMeta) => {
        [currentMeta.resolvedGeneration, currentMeta.changedPaths] = [meta.linkGeneration, []];
        const queryTable = new ListingQueryTable(tables.database);
        queryTable.deleteFamilies(fullyResolvedFamilies);
        for (const [family, familyQueries] of findings?.listingQueries ?? []) queryTable.add(family, familyQueries);
        tables.links.writeProjectLinks({
          entryPoints: { ...retainedLinks.entryPoints, ...findings?.entryPoints },
          warnings: [...new Set([...retainedLinks.warnings, ...(findings?.warnings ?? [])])].sort(),
          manifests: { ...findings?.manifests, ...retainedLinks.manifests },
        });
      });
    } finally {
      this.#pool.stopWorkersWhenIdle(this.#idleMs);
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  /** Gives the worker the current files. If it `hasPaths`, its resolvers are kept, with what they have looked up. */
  async #loadProject(tables: IndexTables, meta: IndexMeta, getPaths: () => string[], hasPaths: boolean): Promise<void> {
    const state = `${meta.linkGeneration} ${meta.listingRevision}`;
    if (this.#pool.isRunning && this.#loadedProject?.tables === tables && this.#loadedProject.state === state) return;
    const provides = tables.links.readProvidesJson();
    if (hasPaths) await this.#pool.run('setProvidedNames', provides);
    else await this.#pool.run('setProject', { root: this.root, paths: getPaths(), provides });
    this.#loadedProject = { tables, state };
  }

  async #resolve(tables: IndexTables, ids: readonly number[], onProgress: IndexProgressListener): Promise<void> {
    const resolveBatch = (at: number): Promise<LinkedFile[]> =>
      this.#pool.run('link', tables.links.readLinkRequestsJson(ids.slice(at, at + BATCH_FILES)));
    for (let at = 0, next = resolveBatch(0); at < ids.length; at += BATCH_FILES) {
      onProgress({ phase: 'resolving', done: at, total: ids.length });
      const batch = await next;
      next = resolveBatch(at + BATCH_FILES);
      next.catch(() => undefined);
      tables.links.savePartialLinks(batch);
    }
  }
}

function omitResolved(tables: IndexTables, ids: readonly number[], resolvedPaths: ReadonlySet<string>): number[] {
  const resolvedIds = new Set(
    tables.links.listImporters().flatMap(([id, path]) => (resolvedPaths.has(path) ? id : [])),
  );
  return ids.filter((id) => !resolvedIds.has(id));
}

function planLinkUpdate(tables: IndexTables, meta: IndexMeta, getPaths: () => string[]): LinkPlan {
  const { changedPaths } = meta;
  const before = tables.links.readProjectLinks();
  // A warning does not record which file caused it, so any change of the listing may have made it stale.
  if (meta.linkGeneration !== meta.resolvedGeneration || (changedPaths.length > 0 && before.warnings.length > 0))
    return { ids: tables.links.listIdsToLink('all'), fullyResolvedFamilies: 'all', retainedLinks: NO_PROJECT_LINKS };
  const ids = new Set(tables.links.listIdsToLink('changed'));
  if (changedPaths.length === 0) return { ids: [...ids], fullyResolvedFamilies: new Set(), retainedLinks: before };

  let listing: PathLookup | undefined;
  const getListing = (): PathLookup => (listing ??= createPathLookup(getPaths()));
  const { families, folders } = new ListingQueryTable(tables.database).findAffectedImports(changedPaths, getListing);
  for (const [id, path, languageId] of families.size + folders.size > 0 ? tables.links.listImporters() : [])
    if (families.has(getFamily(languageId)) || folders.has(getParentFolder(path))) ids.add(id);
  const remainingFamilies = tables.links.listLanguageIds().map(getFamily);
  const entryPoints = Object.fromEntries(remainingFamilies.map((family) => [family, before.entryPoints[family] ?? []]));
  return { ids: [...ids], fullyResolvedFamilies: families, retainedLinks: { ...before, entryPoints } };
}

function getFamily(languageId: string): string {
  const language = getLanguageById(languageId);
  return language ? getLanguageFamily(language) : languageId;
}
