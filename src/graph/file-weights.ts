import { memoizeByObject } from '../base/memoize.js';
import { getLanguageById } from '../languages/detect.js';
import type { FileRecord } from '../store/records.js';
import { isAuxiliaryPath } from './auxiliary-paths.js';
import { isMainEntry } from './entry-points.js';
import type { ImportGraph } from './import-graph.js';
import { getUnsupportedLanguage } from './unsupported-languages.js';

/** A source file with a weight that says how central it is in the import graph. */
export interface WeightedFile {
  path: string;
  sourceImporterCount: number;
  weight: number;
  /** The bucket by which files are sorted. */
  priority: number;
  /** Whether the file is auxiliary (an example or a migration, say) or generated. */
  isMinor: boolean;
}

/** The imports of `outlineOnly` and `unsupported` files are unknown, so they get the weight of an average file. */
const WEIGHTS = { base: 0.02, importing: 0.5, entry: 1.5, outlineOnly: 1, unsupported: 0.3, minorFactor: 0.05 };
const GENERATED_PATH = /[._](gen|generated)\.\w+$|(^|\/)(__)?generated(__)?\//;

/** Cached, because one new file makes the summary weigh all the others again. */
const isMinorFile = memoizeByObject(
  ({ path, generated }: FileRecord) => isAuxiliaryPath(path) || generated === true || GENERATED_PATH.test(path),
);

/** Weighs each source file by its importers and its role, and returns the heaviest first. File size is ignored. */
export function weighFiles(graph: ImportGraph): WeightedFile[] {
  return graph
    .listFiles()
    .filter(({ kind, path, problem }) => kind === 'source' || (!problem && getUnsupportedLanguage(path)))
    .map((file) => weighFile(graph, file))
    .sort((a, b) => Number(a.isMinor) - Number(b.isMinor) || b.priority - a.priority);
}

/** Buckets a weight in steps that grow by a third, so that one more import seldom changes a sort order. */
export function quantizeWeight(weight: number): number {
  return Math.floor(Math.log(weight + 0.001) / Math.log(4 / 3));
}

function weighFile(graph: ImportGraph, file: FileRecord): WeightedFile {
  const { path, language, edges, entry } = file;
  const sourceImporterCount = graph.getSourceImporters(path).length;
  const isMinor = isMinorFile(file);
  const supportedLanguage = getLanguageById(language);
  const unanalyzedWeight = supportedLanguage ? WEIGHTS.outlineOnly : WEIGHTS.unsupported;
  const baseWeight = supportedLanguage?.loadResolver ? WEIGHTS.base : unanalyzedWeight;
  const isScript = entry !== undefined && !isMainEntry({ path, reason: entry });
  const roleWeight = isScript ? 0 : (edges.length > 0 ? WEIGHTS.importing : 0) + (entry ? WEIGHTS.entry : 0);
  const weight = (baseWeight + roleWeight + Math.log2(1 + sourceImporterCount)) * (isMinor ? WEIGHTS.minorFactor : 1);
  return { path, sourceImporterCount, isMinor, weight, priority: quantizeWeight(sourceImporterCount + weight) };
}
