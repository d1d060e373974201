import { appendToGroup, distinctBy } from '../base/collections.js';
import { memoizeByObject } from '../base/memoize.js';
import { compareCodeUnits } from '../base/paths.js';
import type { FileRecord } from '../store/records.js';
import { quantizeWeight, type WeightedFile } from './file-weights.js';
import type { ImportGraph } from './import-graph.js';

/** An exported type that may become a key type. */
interface CandidateType {
  name: string;
  path: string;
  /** The type's file, and the barrel files such as `index.ts` that import it. */
  providers: readonly string[];
  userCount: number;
}

/** Which of `names` each file uses. An entry is valid as long as its record is the file's current one. */
interface UsedTypesCache {
  names: ReadonlySet<string>;
  files: Map<string, { record: FileRecord; used: string[] }>;
}

const MAX_FILES = 30;
/** Keeps one file of types from filling the list. */
const MAX_SHOWN_PER_FILE = 4;
const MIN_SHOWN = 3;
const BARREL_FILE = /(^|\/)(index|__init__|mod|lib)\.\w+$/;

/** Keyed by index, since any new file replaces the graph. */
const getCache = memoizeByObject(
  (_index: ImportGraph['index']): UsedTypesCache => ({ names: new Set(), files: new Map() }),
);

/** Finds the exported types that the most source files use. `files` must be sorted heaviest first. */
export function findKeyTypes(graph: ImportGraph, files: readonly WeightedFile[]): { name: string; path: string }[] {
  const typesByFile = listCandidates(graph, files);
  countUsers(graph, typesByFile);
  const ranked = typesByFile.flatMap((types) => types.sort(compareByUsage).slice(0, MAX_SHOWN_PER_FILE));
  return distinctBy(ranked.sort(compareByUsage), ({ name }) => name)
    .filter(({ userCount }, at) => userCount > 0 || at < MIN_SHOWN)
    .map(({ name, path }) => ({ name, path }));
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

/** Counts for each type the source files that use its name and import one of its providers. */
function countUsers(graph: ImportGraph, typesByFile: readonly CandidateType[][]): void {
  const typesByName = new Map<string, CandidateType[]>();
  for (const types of typesByFile) for (const type of types) appendToGroup(typesByName, type.name, type);
  const importers = new Set<string>();
  for (const provider of new Set(typesByFile.flatMap(([first]) => first?.providers ?? [])))
    for (const importer of graph.getSourceImporters(provider)) importers.add(importer);
  const records = Array.from(importers, (path) => graph.records.get(path)).filter((record) => record !== undefined);
  const { files } = updateCache(graph, records, [...typesByName.keys()]);
  for (const { path, edges } of records)
    for (const name of files.get(path)?.used ?? [])
      for (const type of typesByName.get(name) ?? [])
        if (type.path !== path && edges.some(({ to }) => type.providers.includes(to))) type.userCount++;
}

/** Reads the used types of the files that have changed, or of all files if there is a new name to look for. */
function updateCache({ index }: ImportGraph, records: readonly FileRecord[], names: readonly string[]): UsedTypesCache {
  const cache = getCache(index);
  if (names.some((name) => !cache.names.has(name))) Object.assign(cache, { names: new Set(names), files: new Map() });
  const changed = records.filter((record) => cache.files.get(record.path)?.record !== record);
  const usedByPath = new Map(changed.length > 0 ? index.getUsedTypes(changed.map(({ path }) => path)) : []);
  for (const record of changed) {
    const used = (usedByPath.get(record.path) ?? '').split(' ').filter((name) => cache.names.has(name));
    cache.files.set(record.path, { record, used });
  }
  return cache;
}

function compareByUsage(a: CandidateType, b: CandidateType): number {
  return quantizeWeight(b.userCount) - quantizeWeight(a.userCount) || compareCodeUnits(a.name, b.name);
}
