import { sumBy } from '../../base/collections.js';
import type { LineRange } from '../../base/line-range.js';
import type { CandidateFile } from './candidate-file.js';
import type { MinValuePerToken } from './min-value.js';

/** A passage, by its file and its index there. `density` is its value per token. */
export interface PackingItem {
  file: CandidateFile;
  at: number;
  density: number;
  /** Orders the passages of one density: those of a small file, and those that share their value. */
  likelihoodPerToken: number;
  errorRank?: number;
}

/** A file of at most this many tokens is sent whole if it fits. */
const SMALL_FILE_TOKENS = 600;
/** Once excerpts cost this share of their file, the whole file is sent, since it reads better and tracks every edit. */
const WHOLE_FILE_THRESHOLD = 0.8;

/** Greedily selects the passages with the best value per token. Returns what to send of each selected file. */
export function packPassages(
  items: readonly PackingItem[],
  tokenBudget: number,
  getMinValue: MinValuePerToken,
): [CandidateFile, LineRange[] | 'whole'][] {
  const selections = new Map<CandidateFile, { taken: Set<number> | 'whole'; tokens: number }>();
  let remainingTokens = tokenBudget;
  for (const { file, at, density, errorRank } of items) {
    if (errorRank === undefined && density < getMinValue(tokenBudget - remainingTokens) && selections.size > 0) break;
    const { taken = new Set<number>(), tokens = 0 } = selections.get(file) ?? {};
    if (taken === 'whole') continue;
    const headings = 1 - Number(taken.has(at - 1)) - Number(taken.has(at + 1));
    const excerptTokens = tokens + (file.passages[at]?.tokens ?? 0) + headings * file.headingTokens;
    const shouldSendWhole =
      (file.wholeTokens <= SMALL_FILE_TOKENS || excerptTokens >= WHOLE_FILE_THRESHOLD * file.wholeTokens) &&
      file.wholeTokens - tokens <= remainingTokens &&
      // The rest of a file must not take the room of other code that the error names.
      (errorRank === undefined || excerptTokens >= file.wholeTokens);
    const cost = shouldSendWhole ? file.wholeTokens : excerptTokens;
    if (cost - tokens > remainingTokens) continue;
    remainingTokens -= cost - tokens;
    selections.set(file, { taken: shouldSendWhole ? 'whole' : taken.add(at), tokens: cost });
  }
  return [...selections].map(([file, { taken }]) => [file, taken === 'whole' ? taken : mergePassages(file, taken)]);
}

/** Lists all passages in the order in which they are offered: those that an error names, then by value per token. */
export function sortPackingItems(candidates: readonly CandidateFile[]): PackingItem[] {
  const getRank = ({ errorRank = Number.MAX_VALUE }: PackingItem): number => errorRank;
  return candidates
    .flatMap(listPackingItems)
    .sort((a, b) => getRank(a) - getRank(b) || b.density - a.density || b.likelihoodPerToken - a.likelihoodPerToken);
}

function listPackingItems(file: CandidateFile): PackingItem[] {
  const isSmall = file.wholeTokens <= SMALL_FILE_TOKENS;
  const totalValue = sumBy(file.passages, ({ value }) => value);
  return file.passages.map(({ density, likelihood, tokens, errorRank }, at) => ({
    file,
    at,
    errorRank,
    density: isSmall ? totalValue / file.wholeTokens : density,
    likelihoodPerToken: likelihood / (tokens + file.headingTokens / 2),
  }));
}

function mergePassages({ passages }: CandidateFile, taken: ReadonlySet<number>): LineRange[] {
  const ranges: LineRange[] = [];
  for (const [at, { start, end }] of passages.entries()) {
    if (!taken.has(at)) continue;
    const last = ranges.at(-1);
    if (last && taken.has(at - 1)) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}
