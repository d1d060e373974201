import { UserError } from '../base/errors.js';
import { formatList } from '../base/format.js';
import { type CodeSymbol, type ImportKind, isTypeKind } from '../languages/facts.js';
import type { EntryPoint } from '../languages/language.js';
import { listExportedTypes, listTopLevelSymbols } from '../languages/symbols.js';
import type { CodeIndex } from '../store/code-index.js';
import type { FileKind, FileRecord } from '../store/records.js';
import { ImportGraph } from './import-graph.js';
import { type GraphSummary, summarizeGraph } from './summary.js';

/** A file as `graph list` shows it: its path, its kind and its number of lines. */
export interface GraphFile {
  path: string;
  kind: FileKind;
  loc: number;
}

/** The result of `graph deps`: a file's imports and importers, and its external and unresolved import specifiers. */
export interface FileDeps {
  path: string;
  imports: { path: string; kind: ImportKind }[];
  importedBy: { path: string; kind: ImportKind }[];
  external: string[];
  unresolved: string[];
}

/** The result of `graph file`: a file's kind, size, language, exports, top-level names, imports and importers. */
export interface FileDetail extends GraphFile, FileDeps {
  language: string | null;
  exports: string[];
  types: string[];
  classes: string[];
  functions: string[];
  entry?: string;
  partial?: boolean;
  generated?: boolean;
  problem?: string;
}

/** A type that a project file exports, as `graph types` lists it: name, kind, path and line. */
export interface ExportedType {
  name: string;
  kind: string;
  path: string;
  line: number;
}

/** The whole import graph, as `graph export` prints it: files, edges, unresolved imports and cycles. */
export interface GraphExport {
  files: GraphFile[];
  edges: { from: string; to: string; kind: ImportKind }[];
  unresolved: { from: string; specifier: string }[];
  cycles: (readonly string[])[];
}

const graphCache = new WeakMap<object, ImportGraph>();

/** Returns the current import graph of an index. The graph is cached until files or imports change. */
export function getImportGraph(index: CodeIndex): ImportGraph {
  const { entryPoints, graphIdentity, records } = index;
  const graph = graphCache.get(graphIdentity) ?? new ImportGraph(records, entryPoints, index);
  graphCache.set(graphIdentity, graph);
  return graph;
}

/** The public import graph queries: summary, files, imports, types, cycles and entry points, as they are on disk. */
export class GraphQueries {
  /** `runQuery` brings the index up to date, then runs a query on it. With `graph`, the outlines may be missing. */
  constructor(
    private readonly runQuery: <Answer>(query: (index: CodeIndex) => Answer, extent?: 'graph') => Promise<Answer>,
  ) {}

  summary(): Promise<GraphSummary> {
    return this.runQuery((index) => summarizeGraph(getImportGraph(index)), 'graph');
  }

  list(): Promise<{ files: GraphFile[] }> {
    return this.runQuery((index) => ({ files: getImportGraph(index).listFiles().map(toGraphFile) }), 'graph');
  }

  /** Describes one file. `path` may be a fragment that only one path contains. */
  file(path: string, cwd?: string): Promise<FileDetail> {
    return this.runQuery((index) => getFileDetail(index, resolveFileByFragment(index, path, cwd)));
  }

  deps(path: string, cwd?: string): Promise<FileDeps> {
    return this.runQuery((index) => getFileDeps(index, resolveFileByFragment(index, path, cwd)));
  }

  types(): Promise<{ types: ExportedType[] }> {
    return this.runQuery((index) => {
      const files = getImportGraph(index).listFiles();
      const listTypes = ({ path }: FileRecord): ExportedType[] =>
        listExportedTypes(index.getFacts(path)?.symbols ?? []).map(({ name, kind, startLine }) => ({
          name,
          kind,
          path,
          line: startLine,
        }));
      return { types: files.filter(({ types }) => types).flatMap(listTypes) };
    });
  }

  circular(): Promise<{ cycles: readonly (readonly string[])[] }> {
    return this.runQuery((index) => ({ cycles: getImportGraph(index).cycles }), 'graph');
  }

  entry(): Promise<{ entryPoints: readonly EntryPoint[] }> {
    return this.runQuery((index) => ({ entryPoints: getImportGraph(index).entryPoints }), 'graph');
  }

  export(): Promise<GraphExport> {
    return this.runQuery((index) => {
      const graph = getImportGraph(index);
      const files = graph.listFiles();
      return {
        files: files.map(toGraphFile),
        edges: files.flatMap(({ path, edges }) => edges.map(({ to, kind }) => ({ from: path, to, kind }))),
        unresolved: files.flatMap(({ path, unresolved }) => unresolved.map((specifier) => ({ from: path, specifier }))),
        cycles: [...graph.cycles],
      };
    }, 'graph');
  }
}

/** Resolves a path, or a fragment of one, to a project file. Throws if no file matches, or if several do. */
export function resolveFileByFragment({ files }: CodeIndex, input: string, cwd?: string): string {
  const exact = files.findPath(input, cwd);
  if (exact !== undefined && files.entries.has(exact)) return exact;
  const fragment = input.toLowerCase();
  const containing = files.paths.filter((path) => path.toLowerCase().includes(fragment));
  // Prefer a match at the end, so that `context` means context.ts although context.test.ts also contains it.
  const suffixMatches = containing.filter((path) =>
    [path, path.replace(/\.[^./]+$/, '')].some((form) => `/${form}`.toLowerCase().endsWith(`/${fragment}`)),
  );
  const matches = suffixMatches.length > 0 ? suffixMatches : containing;
  if (matches.length === 1) return matches[0] as string;
  if (matches.length > 1)
    throw new UserError(`"${input}" is ambiguous: ${formatList(matches, 10)}. Use more of the path.`);
  throw files.createNotFoundError(input, cwd);
}

function getFileDeps(index: CodeIndex, path: string): FileDeps {
  const graph = getImportGraph(index);
  const { imports = [], resolutions = [] } = index.getFacts(path) ?? {};
  const external = imports.filter(({ implicit }, at) => !implicit && resolutions[at]?.status === 'external');
  const listImportsFrom = (importer: string): FileDeps['importedBy'] =>
    graph.getEdges(importer).flatMap(({ to, kind }) => (to === path ? { path: importer, kind } : []));
  return {
    path,
    imports: graph.getEdges(path).map(({ to, kind }) => ({ path: to, kind })),
    importedBy: graph.getImporters(path).flatMap(listImportsFrom),
    external: [...new Set(external.map(({ specifier }) => specifier))],
    unresolved: [...(graph.records.get(path)?.unresolved ?? [])],
  };
}

function getFileDetail(index: CodeIndex, path: string): FileDetail {
  const record = index.records.get(path) as FileRecord;
  const facts = index.getFacts(path);
  const symbols = listTopLevelSymbols(facts?.symbols ?? []);
  const listNames = (predicate: (symbol: CodeSymbol) => boolean | undefined): string[] => [
    ...new Set(symbols.filter(predicate).map(({ name }) => name)),
  ];
  const reexports = facts?.imports
    .filter(({ reexport }) => reexport && facts.exports)
    .flatMap(({ bindings, specifier }) => bindings.map(({ local }) => (local === '*' ? `* from ${specifier}` : local)));
  const ownExports = facts?.exports?.map(({ name }) => name) ?? listNames(({ exported }) => exported);
  const { language = null, partial, generated, problem } = record;
  return {
    ...toGraphFile(record),
    language,
    ...getFileDeps(index, path),
    exports: [...new Set([...ownExports, ...(reexports ?? [])])],
    types: listNames(({ kind }) => isTypeKind(kind) && kind !== 'class'),
    classes: listNames(({ kind }) => kind === 'class'),
    functions: listNames(({ kind }) => kind === 'function'),
    entry: getImportGraph(index).entryPoints.find((entry) => entry.path === path)?.reason,
    partial,
    generated,
    problem,
  };
}

function toGraphFile({ path, kind, loc }: FileRecord): GraphFile {
  return { path, kind, loc };
}
