import { distinctBy, groupBy, sumBy } from '../base/collections.js';
import { compareCodeUnits } from '../base/paths.js';
import { getLanguageById } from '../languages/detect.js';
import type { EntryPoint } from '../languages/language.js';
import type { FileRecord } from '../store/records.js';
import { isMainEntry, NOT_IMPORTED } from './entry-points.js';
import { type WeightedFile, weighFiles } from './file-weights.js';
import type { ImportGraph } from './import-graph.js';
import { findKeyTypes } from './key-types.js';
import { groupIntoModules } from './modules.js';
import { getUnsupportedLanguage } from './unsupported-languages.js';

/** A project overview: full totals, languages, and the top entry points, modules, types, imported files and cycles. */
export interface GraphSummary {
  totals: {
    files: number;
    source: number;
    tests: number;
    /** The number of lines in files that are written in a programming language. */
    lines: number;
    edges: number;
    unresolved: number;
    cycles: number;
    entryPoints: number;
    /** How many of the entry points are listed only because nothing imports them. */
    unimported: number;
    modules: number;
    /** The number of files in a known language that could not be parsed. */
    unparsed: number;
  };
  /** `unread` says what is unanalyzed: `all` for an unsupported language, `imports` for one with outlines only. */
  languages: { language: string; files: number; unread?: 'all' | 'imports' }[];
  entryPoints: EntryPoint[];
  /** `rest` marks the remaining files of a folder in which some subfolders are separate modules. */
  modules: { folder: string; files: number; keyFiles: string[]; rest?: true }[];
  types: { name: string; path: string }[];
  mostImported: { path: string; importers: number }[];
  cycles: (readonly string[])[];
}

interface CachedSummary {
  summary: GraphSummary;
  weightedFiles: WeightedFile[];
  codePaths: string[];
}

const MAX_LISTED = 10;
/** With at least this many application entry points, the summary omits scripts. `graph entry` still lists them. */
const ENOUGH_MAIN_ENTRIES = 3;

/** Caches everything but the line count and the key types, which can change while the graph stays the same. */
const summaryCache = new WeakMap<ImportGraph, CachedSummary>();

/** Computes the project overview: totals, languages, entry points, modules, key types, top imports and cycles. */
export function summarizeGraph(graph: ImportGraph): GraphSummary {
  const cached = summaryCache.get(graph) ?? buildCachedSummary(graph);
  summaryCache.set(graph, cached);
  const { summary, weightedFiles, codePaths } = cached;
  const lines = sumBy(codePaths, (path) => graph.records.get(path)?.loc ?? 0);
  const types = findKeyTypes(graph, weightedFiles).slice(0, MAX_LISTED);
  return { ...summary, totals: { ...summary.totals, lines }, types };
}

function buildCachedSummary(graph: ImportGraph): CachedSummary {
  const files = graph.listFiles();
  const codeFiles = files.filter(getProgrammingLanguage);
  const weightedFiles = weighFiles(graph);
  const modules = groupIntoModules(weightedFiles);
  const mainEntries = graph.entryPoints.filter(isMainEntry);
  const summary = {
    totals: {
      files: files.length,
      source: files.filter(({ kind }) => kind === 'source').length,
      tests: files.filter(({ kind }) => kind === 'test').length,
      lines: 0,
      edges: sumBy(codeFiles, ({ edges }) => edges.length),
      unresolved: sumBy(codeFiles, ({ unresolved }) => unresolved.length),
      cycles: graph.cycles.length,
      entryPoints: graph.entryPoints.length,
      unimported: graph.entryPoints.filter(({ reason }) => reason === NOT_IMPORTED).length,
      modules: modules.length,
      unparsed: codeFiles.filter(({ problem }) => problem).length,
    },
    languages: countFilesByLanguage(codeFiles),
    entryPoints: (mainEntries.length >= ENOUGH_MAIN_ENTRIES ? mainEntries : graph.entryPoints).slice(0, MAX_LISTED),
    modules: modules.slice(0, MAX_LISTED).map(({ folder, members, isRemainder }) => ({
      folder,
      files: members.length,
      keyFiles: members.slice(0, 2).map(({ path }) => path),
      ...(isRemainder && { rest: true as const }),
    })),
    types: [],
    mostImported: findMostImported(graph, weightedFiles).slice(0, MAX_LISTED),
    cycles: graph.cycles.slice(0, MAX_LISTED),
  };
  return { summary, weightedFiles, codePaths: codeFiles.map(({ path }) => path) };
}

function getProgrammingLanguage({ path, language, problem }: FileRecord): string | undefined {
  if (language === undefined) return problem ? undefined : getUnsupportedLanguage(path);
  return getLanguageById(language)?.isProse ? undefined : language;
}

function countFilesByLanguage(codeFiles: readonly FileRecord[]): GraphSummary['languages'] {
  return [...groupBy(codeFiles, (file) => getProgrammingLanguage(file) as string)]
    .map(([language, { length: files }]): GraphSummary['languages'][number] => {
      const supported = getLanguageById(language);
      return supported?.loadResolver ? { language, files } : { language, files, unread: supported ? 'imports' : 'all' };
    })
    .sort((a, b) => b.files - a.files || compareCodeUnits(a.language, b.language));
}

function findMostImported(graph: ImportGraph, weightedFiles: readonly WeightedFile[]): GraphSummary['mostImported'] {
  const imported = weightedFiles
    .map(({ path, isMinor, sourceImporterCount }) => ({
      path,
      isMinor,
      sourceImporterCount,
      importers: graph.getImporters(path).length,
    }))
    .filter(({ importers }) => importers > 0)
    .sort((a, b) => b.importers - a.importers || compareCodeUnits(a.path, b.path));
  // A file that is imported almost only by tests is a test helper.
  const mainFiles = imported.filter(
    ({ isMinor, sourceImporterCount, importers }) => !isMinor && (sourceImporterCount + 1) * 10 > importers,
  );
  // A Go import refers to every file of a package, so keep one file per package, or one package would fill the list.
  return distinctBy((mainFiles.length > 0 ? mainFiles : imported).slice(0, 500), ({ path, importers }) => {
    const scope = graph.records.get(path)?.scope;
    return scope ? `${scope} ${importers}` : path;
  }).map(({ path, importers }) => ({ path, importers }));
}
