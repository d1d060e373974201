import { addToTotal, sumBy } from '../../base/collections.js';
import { isCallable } from '../../graph/calls/declaration.js';
import type { CodeSymbol } from '../../languages/facts.js';
import type { QualifiedSymbol } from '../../languages/symbols.js';
import { type GatedText, splitGatedLines } from '../../secrets/gated-text.js';
import type { Corpus } from '../corpus.js';
import type { ScannedText } from '../occurrences.js';
import type { RankedFile } from '../rank.js';
import { softmax } from '../softmax.js';
import type { ParsedTask } from '../task.js';
import { PASSAGE_WEIGHTS, type PassageFeatureName } from '../weights.js';
import { computeDensities } from './density.js';
import { computePassageFeatures, type SegmentedFile } from './features.js';
import { type FilePassage, splitIntoPassages } from './split.js';

interface ScoredPassage extends FilePassage {
  /** Whether the task's first line names the passage's symbol, or the file's innermost stack frame is in it. */
  isNamed: boolean;
  /** Set if an error names the passage. Such passages are sent before all others, the lowest rank first. */
  errorRank?: number;
  /** The probability that this passage changes, given that its file does. */
  likelihood: number;
  /** What the passage adds to the chance that the whole change is sent. It is comparable between files. */
  value: number;
  /** The value per token, with half of a heading, since a neighbor may share that. */
  density: number;
  /** The estimated token count, including line numbers. */
  tokens: number;
}

/** A ranked file, split into scored passages. Token counts are estimates, since counting is slower than ranking. */
export interface CandidateFile {
  file: RankedFile;
  lines: readonly GatedText[];
  symbols: readonly CodeSymbol[];
  passages: ScoredPassage[];
  wholeTokens: number;
  /** The tokens that each excerpt costs in addition to its lines. */
  headingTokens: number;
}

/** The minimum likelihood of a passage that the task names, since the user expects to see it in the result. */
const NAMED_LIKELIHOOD = 0.2;
/** Code this far from an error's line is as urgent as the line of the next frame. */
const LINES_PER_ERROR_RANK = 20;
const CHARACTERS_PER_TOKEN = 4.1;
const TOKENS_PER_LINE = { text: 1.3, number: 2 };
const HEADING_TOKENS = 16;
const MAX_SYMBOLS = 3;
const MIN_RELATIVE_LIKELIHOOD = 0.3;
const FEATURES = Object.keys(PASSAGE_WEIGHTS) as PassageFeatureName[];

/** Splits a ranked file into passages and scores them. Returns undefined if the file was not scanned or is empty. */
export function buildCandidateFile(file: RankedFile, task: ParsedTask, corpus: Corpus): CandidateFile | undefined {
  if (!file.scan?.text) return undefined;
  const segmented = splitFile(file.scan, file.namedLines, corpus);
  const { lines, passages: unscored, symbols } = segmented;
  const features = computePassageFeatures(task, segmented);
  const score = (at: number): number => sumBy(FEATURES, (name) => PASSAGE_WEIGHTS[name] * (features[name][at] ?? 0));
  const likelihoods = softmax(unscored.map((_, at) => score(at)));
  const topFrame = unscored.find((_, at) => features.stackFrame[at] === 1);
  const headingTokens = HEADING_TOKENS + file.path.length / CHARACTERS_PER_TOKEN;
  const scored = unscored.map((passage, at) => {
    const isInTopFrame = passage === topFrame || (passage.symbol !== undefined && passage.symbol === topFrame?.symbol);
    const isNamed = (isInTopFrame || features.namedSymbol[at] === 1) && features.codeLines[at] !== 0;
    const errorRank = getErrorRank(passage, file);
    const likelihood = Math.max(likelihoods[at] ?? 0, isNamed || errorRank !== undefined ? NAMED_LIKELIHOOD : 0);
    const tokens = estimatePassageTokens(lines.slice(passage.start - 1, passage.end));
    return { passage, isNamed, errorRank, likelihood, tokens, cost: tokens + headingTokens / 2 };
  });
  const densities = computeDensities(scored);
  const passages = scored.map(
    ({ passage: { start, end, symbol }, isNamed, errorRank, likelihood, tokens, cost }, at) => {
      const density = file.score * (densities[at] ?? 0);
      return { start, end, symbol, isNamed, errorRank, likelihood, tokens, density, value: density * cost };
    },
  );
  const numberedTokens = passages.reduce((sum, { tokens }) => sum + tokens, headingTokens);
  const wholeTokens = numberedTokens - TOKENS_PER_LINE.number * lines.length;
  return { file, lines, symbols, passages, headingTokens, wholeTokens };
}

/** Splits a scanned file into lines and into passages along its outline. */
export function splitFile(scan: ScannedText, namedLines: readonly number[], corpus: Corpus): SegmentedFile {
  const lines = splitGatedLines(scan.text);
  const symbols = corpus.getFacts(scan.file.path)?.symbols ?? [];
  return { scan, namedLines, lines, symbols, passages: splitIntoPassages(lines, symbols) };
}

/** Returns up to three symbols whose passages are likeliest to change, omitting any far less likely than the first. */
export function findLikeliestSymbols(passages: readonly ScoredPassage[]): QualifiedSymbol[] {
  const totals = new Map<QualifiedSymbol, number>();
  for (const { symbol, likelihood } of passages) if (symbol) addToTotal(totals, symbol, likelihood);
  const ranked = [...totals].sort((a, b) => b[1] - a[1]).slice(0, MAX_SYMBOLS);
  const minTotal = MIN_RELATIVE_LIKELIHOOD * (ranked[0]?.[1] ?? 0);
  return ranked.filter(([, total]) => total >= minTotal).map(([symbol]) => symbol);
}

/** Ranks the passage with an error's line before the rest of its function, in case not all the functions fit. */
function getErrorRank({ start, end }: FilePassage, { errorLocations }: RankedFile): number | undefined {
  const ranks = errorLocations.flatMap(({ line, symbol, rank }) => {
    if (start <= line && line <= end) return rank;
    const isInFunction =
      symbol && isCallable(symbol) && start <= symbol.symbol.endLine && symbol.symbol.startLine <= end;
    return isInFunction ? rank + Math.abs(start - line) / LINES_PER_ERROR_RANK : [];
  });
  return ranks.length > 0 ? Math.min(...ranks) : undefined;
}

function estimatePassageTokens(lines: readonly string[]): number {
  const characters = sumBy(lines, (line) => line.trim().length);
  return characters / CHARACTERS_PER_TOKEN + (TOKENS_PER_LINE.text + TOKENS_PER_LINE.number) * lines.length;
}
