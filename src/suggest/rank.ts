import { sumBy } from '../base/collections.js';
import { memoizeLast } from '../base/memoize.js';
import { compareCodeUnits } from '../base/paths.js';
import type { TextIndexFile } from '../store/text/text-reader.js';
import type { ErrorLocation } from './errors/locations.js';
import type { RankingEvidence } from './evidence.js';
import type { ScannedText } from './occurrences.js';
import { type RankingSignal, selectStrongestFiles } from './signals/signal.js';
import { softmax } from './softmax.js';
import { SIGNAL_WEIGHTS, type SignalName } from './weights.js';

/** A file with its score for a task, and the evidence needed to choose its passages. */
export interface RankedFile {
  path: string;
  /** The file's share of the likelihood among the scanned files, from 0 to 1. */
  score: number;
  getReasons(): string[];
  /** The file's text and matches. Absent for a file that ranked too low to be scanned. */
  scan?: ScannedText;
  /** The line numbers that the task gives for the file, the innermost stack frame first. */
  namedLines: readonly number[];
  /** Where the task's errors point in the file. `rank` orders the locations of all files, from 0. */
  errorLocations: (ErrorLocation & { rank: number })[];
  /** Whether the task names the file in its first line, or is a stack trace that includes the file. */
  isExplicitTarget: boolean;
}

type SignalsByName = Record<SignalName, RankingSignal>;

const SIGNAL_NAMES = Object.keys(SIGNAL_WEIGHTS) as SignalName[];
const MAX_REASONS = 3;
/** A further reason is listed only if it contributes at least this share of what the first does. */
const MIN_RELATIVE_CONTRIBUTION = 0.3;
/** Only the strongest signal in each group gives a reason, since the others would repeat the same words. */
const OVERLAPPING_SIGNAL_GROUPS: readonly (readonly SignalName[])[] = [
  ['text', 'titleText', 'passage', 'phrases', 'identifiers'],
  ['declarations', 'symbol', 'namedSymbol', 'identifiers'],
  ['explicitPath', 'mentionedPath', 'module'],
  ['error', 'mentionedPath', 'namedSymbol', 'declarations'],
  ['subjects', 'similarCommits'],
  ['name', 'nearName', 'folder'],
];

/** Returns the `limit` files that a task most likely concerns, best first. Those that an error names are kept. */
export function rankFiles(evidence: RankingEvidence, limit: number): RankedFile[] {
  const { scannedFiles, namedLines, preliminaryScores, signals } = evidence;
  const sumSignals = ({ file }: ScannedText): number => sumBy(SIGNAL_NAMES, (name) => weighSignal(name, file, signals));
  const scores = softmax(scannedFiles.map(sumSignals));
  const scanned = scannedFiles
    .map((scan, at) => ({ file: scan.file, scan, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score || compareCodeUnits(a.file.path, b.file.path));
  const isUnscanned = (file: TextIndexFile): boolean => !scanned.some((other) => other.file === file);
  const unscanned =
    limit > scanned.length ? selectStrongestFiles(preliminaryScores, limit - scanned.length, isUnscanned) : [];
  const hasError = ({ file }: { file: TextIndexFile }): boolean => signals.error.strengths.has(file);
  const kept = new Set([...scanned.filter(hasError), ...scanned.filter((file) => !hasError(file))].slice(0, limit));
  return [...scanned.filter((file) => kept.has(file)), ...unscanned.map((file) => ({ file, score: 0 }))].map(
    ({ file, ...rest }) => ({
      ...rest,
      path: file.path,
      getReasons: memoizeLast(() => listReasons(file, signals)),
      namedLines: namedLines.get(file) ?? [],
      errorLocations: evidence.errorLocations.flatMap((location, rank) =>
        location.file === file ? { ...location, rank } : [],
      ),
      isExplicitTarget: signals.explicitPath.strengths.has(file),
    }),
  );
}

function listReasons(file: TextIndexFile, signals: SignalsByName): string[] {
  const getContribution = (name: SignalName): number => weighSignal(name, file, signals);
  const contributing = SIGNAL_NAMES.filter((name) => signals[name].getReason && getContribution(name) > 0);
  const [first] = contributing.sort((a, b) => getContribution(b) - getContribution(a));
  const minContribution = first && first !== 'explicitPath' ? MIN_RELATIVE_CONTRIBUTION * getContribution(first) : 0;
  const selected: SignalName[] = [];
  for (const name of contributing) {
    const overlapping = OVERLAPPING_SIGNAL_GROUPS.filter((group) => group.includes(name)).flat();
    const isRepetition = selected.some((other) => overlapping.includes(other));
    if (getContribution(name) >= minContribution && !isRepetition) selected.push(name);
  }
  return selected.slice(0, MAX_REASONS).flatMap((name) => signals[name].getReason?.(file) ?? []);
}

function weighSignal(name: SignalName, file: TextIndexFile, signals: SignalsByName): number {
  return SIGNAL_WEIGHTS[name] * (signals[name].strengths.get(file) ?? 0);
}
