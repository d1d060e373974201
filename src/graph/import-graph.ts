import { appendToGroup } from '../base/collections.js';
import { memoizeByObject } from '../base/memoize.js';
import { compareCodeUnits } from '../base/paths.js';
import type { EntryPoint } from '../languages/language.js';
import type { CodeIndex } from '../store/code-index.js';
import type { FileRecord, ImportEdge } from '../store/records.js';
import { findCycles } from './cycles.js';
import { findEntryPoints } from './entry-points.js';

const listLoadTimeImports = memoizeByObject((edges: readonly ImportEdge[]) =>
  edges.filter(({ kind, acyclic }) => kind === 'value' && !acyclic).map(({ to }) => to),
);

/** The project's files and the imports between them. It is rebuilt when those change, so it can cache its analyses. */
export class ImportGraph {
  /** All file paths, sorted. */
  readonly paths: readonly string[];
  readonly #importers = new Map<string, string[]>();
  readonly #sourceImporters = new Map<string, string[]>();
  #cycles: string[][] | undefined;
  #entryPoints: EntryPoint[] | undefined;

  constructor(
    readonly records: ReadonlyMap<string, FileRecord>,
    private readonly manifestEntries: readonly EntryPoint[],
    readonly index: Pick<CodeIndex, 'getUsedTypes'>,
  ) {
    this.paths = [...records.keys()].sort();
    for (const { path: from, kind, edges } of this.listFiles()) {
      for (const { to } of edges) {
        if (this.#importers.get(to)?.at(-1) === from) continue;
        appendToGroup(this.#importers, to, from);
        if (kind === 'source') appendToGroup(this.#sourceImporters, to, from);
      }
    }
  }

  /** Returns the file records in the order of `paths`. */
  listFiles(): FileRecord[] {
    return this.paths.map((path) => this.records.get(path)).filter((record) => record !== undefined);
  }

  getEdges(path: string): readonly ImportEdge[] {
    return this.records.get(path)?.edges ?? [];
  }

  /** Returns the files that a file imports, sorted and without duplicates. */
  getImports(path: string): string[] {
    return [...new Set(this.getEdges(path).map(({ to }) => to))].sort(compareCodeUnits);
  }

  /** Returns the files that import a file, sorted and without duplicates. */
  getImporters(path: string): readonly string[] {
    return this.#importers.get(path) ?? [];
  }

  /** Like `getImporters`, but without tests and config files. */
  getSourceImporters(path: string): readonly string[] {
    return this.#sourceImporters.get(path) ?? [];
  }

  /** Returns the files that share a scope, such as a Go package. A file without a scope shares it with none. */
  listFilesInScope(scope: string | undefined): string[] {
    return scope === undefined ? [] : this.paths.filter((path) => this.records.get(path)?.scope === scope);
  }

  /** Returns the files in `paths`, and every file that imports one of them, directly or not. */
  findTransitiveImporters(paths: readonly string[]): Set<string> {
    const reached = new Set(paths);
    // Iterating a set also visits the items that are added on the way.
    for (const path of reached) for (const importer of this.getImporters(path)) reached.add(importer);
    return reached;
  }

  /** The cycles among imports that run at load time. The last file of each cycle imports the first. */
  get cycles(): readonly (readonly string[])[] {
    this.#cycles ??= findCycles(this.paths, (path) => listLoadTimeImports(this.getEdges(path)));
    return this.#cycles;
  }

  /** The entry points, most important first. */
  get entryPoints(): readonly EntryPoint[] {
    this.#entryPoints ??= findEntryPoints(this.listFiles(), this.manifestEntries, (path) => this.getImporters(path));
    return this.#entryPoints;
  }
}
