import { distinctBy, groupBy } from '../base/collections.js';
import { memoizeByObject } from '../base/memoize.js';
import { compareCodeUnits } from '../base/paths.js';
import type { FileRecord } from '../store/records.js';
import { quantizeWeight, type WeightedFile } from './file-weights.js';
import type { ImportGraph } from './import-graph.js';

interface KeyType {
  name: string;
  path: string;
}

/** An exported type that may become a key type. */
interface CandidateType extends KeyType {
  /** The type's file, and the barrel files such as `index.ts` that import it. */
  providers: readonly string[];
  userCount: number;
}

/** Which of `names` each file uses. An entry is valid as long as its record is the file's current one. */
interface UsedTypesCache {
  names: ReadonlySet<string>;
  files: Map<string, { record: FileRecord; used: string[] }>;
  /** Increases whenever a file's list changes. */
  version: number;
}

/** A graph's key types, with the files and names that were counted and the cache's version at that time. */
interface LastResult {
  keyTypes: KeyType[];
  importers: readonly string[];
  names: readonly string[];
  version: number;
}

const MAX_FILES = 30;
/** Keeps one file of types from filling the list. */
const MAX_SHOWN_PER_FILE = 4;
const MIN_SHOWN = 3;
const BARREL_FILE = /(^|\/)(index|__init__|mod|lib)\.\w+$/;

/** Keyed by index, since any new file replaces the graph. */
const getCache = memoizeByObject(
  (_index: ImportGraph['index']): UsedTypesCache => ({ names: new Set(), files: new Map(), version: 0 }),
);

const lastResults = new WeakMap<ImportGraph, LastResult>();

/** Finds the exported types that the most source files use. `files` must be sorted heaviest first. */
export function findKeyTypes(graph: ImportGraph, files: readonly WeightedFile[]): KeyType[] {
  const last = lastResults.get(graph);
  // Most saves change neither the graph nor which types a file uses.
  if (last && updateCache(graph, last.importers, last.names).version === last.version) return last.keyTypes;
  const typesByFile = listCandidates(graph, files);
  const importers = listSourceImporters(graph, typesByFile);
  const typesByName = groupBy(typesByFile.flat(), ({ name }) => name);
  const names = [...typesByName.keys()];
  const cache = updateCache(graph, importers, names);
  countUsers(typesByName, importers, cache);
  const ranked = typesByFile.flatMap((types) => types.sort(compareByUsage).slice(0, MAX_SHOWN_PER_FILE));
  const keyTypes = distinctBy(ranked.sort(compareByUsage), ({ name }) => name)
    .filter(({ userCount }, at) => userCount > 0 || at < MIN_SHOWN)
    .map(({ name, path }) => ({ name, path }));
  lastResults.set(graph, { keyTypes, importers, names, version: cache.version });
  return keyTypes;
}

/** Lists the exported types of each of the heaviest files that have any. */
function listCandidates(graph: ImportGraph, files: readonly WeightedFile[]): CandidateType[][] {
  const filesWithTypes = files.filter(({ path }) => graph.records.get(path)?.types);
  const mainFiles = filesWithTypes.filter(({ isMinor }) => !isMinor);
  return (mainFiles.length > 0 ? mainFiles : filesWithTypes).slice(0, MAX_FILES).map(({ path }) => {
    const providers = [path, ...graph.getImporters(path).filter((from) => BARREL_FILE.test(from))];
    return (graph.records.get(path)?.types ?? []).map((name) => ({ name, path, providers, userCount: 0 }));
  });
}

function listSourceImporters(graph: ImportGraph, typesByFile: readonly CandidateType[][]): string[] {
  const importers = new Set<string>();
  for (const provider of new Set(typesByFile.flatMap(([first]) => first?.providers ?? [])))
    for (const importer of graph.getSourceImporters(provider)) importers.add(importer);
  return [...importers];
}

/** Counts for each type the importers that use its name and import one of its providers. */
function countUsers(
  typesByName: ReadonlyMap<string, CandidateType[]>,
  importers: readonly string[],
  { files }: UsedTypesCache,
): void {
  for (const { record, used } of importers.flatMap((path) => files.get(path) ?? []))
    for (const name of used)
      for (const type of typesByName.get(name) ?? [])
        if (type.path !== record.path && record.edges.some(({ to }) => type.providers.includes(to))) type.userCount++;
}

/** Reads the used types of the files that have changed, or of all files if there is a new name to look for. */
function updateCache(
  { index, records }: ImportGraph,
  paths: readonly string[],
  names: readonly string[],
): UsedTypesCache {
  const cache = getCache(index);
  if (names.some((name) => !cache.names.has(name))) Object.assign(cache, { names: new Set(names), files: new Map() });
  const changed = paths.filter((path) => cache.files.get(path)?.record !== records.get(path));
  const usedByPath = new Map(changed.length > 0 ? index.getUsedTypes(changed) : []);
  for (const path of changed) {
    const record = records.get(path);
    const used = (usedByPath.get(path) ?? '').split(' ').filter((name) => cache.names.has(name));
    if (used.join() !== cache.files.get(path)?.used.join()) cache.version++;
    if (record) cache.files.set(path, { record, used });
    else cache.files.delete(path);
  }
  return cache;
}

function compareByUsage(a: CandidateType, b: CandidateType): number {
  return quantizeWeight(b.userCount) - quantizeWeight(a.userCount) || compareCodeUnits(a.name, b.name);
}
