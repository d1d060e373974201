import { sumBy } from '../base/collections.js';
import type { Corpus } from './corpus.js';
import { gatherEvidence } from './evidence.js';
import { buildCandidateFile, type CandidateFile } from './passages/candidate-file.js';
import { chooseDefaultSize } from './passages/default-size.js';
import { createValueThreshold, type MinValuePerToken } from './passages/min-value.js';
import { type PackingItem, packPassages, sortPackingItems } from './passages/pack.js';
import { type TokenPrices, toListedSuggestion, toSuggestion } from './passages/to-suggestion.js';
import { type RankedFile, rankFiles } from './rank.js';
import type { Suggestion } from './suggestion.js';

interface SuggestionLimits {
  /** The maximum number of files. By default ten are listed, plus any others from which something is sent. */
  files?: number;
  /** The maximum number of tokens. By default it depends on the task, and is at most `DEFAULT_MAX_TOKENS`. */
  tokens?: number;
  /** Returns how many tokens the context has room for, given the files that the result may draw on. */
  getTokenBudget(candidates: readonly string[]): number;
  prices: TokenPrices;
}

const LISTED_FILES = 10;
const MAX_FILES = 20;
/** A file with a lower score is not split into passages, since hardly any of them would be sent. */
const MIN_SCORE = 0.0015;
const MAX_MAP_TOKENS = 400;
/** Packing is repeated until it fills this share of the budget. After `MAX_ATTEMPTS`, the fullest that fits is taken. */
const TARGET_FILL_RATIO = 0.985;
const MAX_ATTEMPTS = 3;

/** Ranks the files for a task, and fills the token budget with the passages likeliest to change per token. */
export function buildTaskSuggestions(text: string, corpus: Corpus, limits: SuggestionLimits): Suggestion[] {
  const evidence = gatherEvidence(text, corpus);
  const ranked = rankFiles(evidence, limits.files ?? MAX_FILES);
  const toCandidate = (file: RankedFile): CandidateFile | undefined => buildCandidateFile(file, evidence.task, corpus);
  const best = ranked[0] && toCandidate(ranked[0]);
  const others = ranked.slice(1).filter(({ score, errorLocations }) => errorLocations.length > 0 || score >= MIN_SCORE);
  const candidates = [best, ...others.map(toCandidate)].filter((candidate) => !!candidate);
  const items = sortPackingItems(candidates);
  const maxTokens = limits.tokens ?? chooseDefaultSize(candidates, items);
  const tokenBudget = Math.min(maxTokens, limits.getTokenBudget(ranked.map(({ path }) => path)));
  const selected = selectWithinBudget(items, tokenBudget, createValueThreshold(evidence.task), limits.prices);
  if (best) addOverview(best, selected, tokenBudget, limits.prices);
  return ranked.flatMap(
    (file, rank) => selected.get(file) ?? (limits.files || rank < LISTED_FILES ? toListedSuggestion(file) : []),
  );
}

/** Packs passages by estimated cost, then repacks with an adjusted allowance until the exact count fits the budget. */
function selectWithinBudget(
  items: readonly PackingItem[],
  tokenBudget: number,
  getMinValue: MinValuePerToken,
  prices: TokenPrices,
): Map<RankedFile, Suggestion> {
  // The attempts have most of their ranges in common.
  const counts = new Map<string, number>();
  const countOnce = (key: string, count: () => number): number =>
    counts.get(key) ?? (counts.set(key, count()).get(key) as number);
  const cachedPrices: TokenPrices = {
    ...prices,
    countWhole: (path, text) => countOnce(path, () => prices.countWhole(path, text)),
    countExcerpt: (path, text, lines, name) =>
      countOnce(`${path}\0${lines}`, () => prices.countExcerpt(path, text, lines, name)),
  };
  let allowance = tokenBudget;
  let fullest: Map<RankedFile, Suggestion> | undefined;
  for (let attempt = 1; ; attempt++) {
    const packed = packPassages(items, allowance, getMinValue);
    const selected = new Map(
      packed.map(([candidate, sent]) => [candidate.file, toSuggestion(candidate, sent, cachedPrices)]),
    );
    const tokens = sumTokens(selected);
    const fits = tokens <= tokenBudget;
    if (fits && (!fullest || tokens > sumTokens(fullest))) fullest = selected;
    // A result far below the budget has run out of good passages.
    const mayGrow = tokens > tokenBudget / 2 && tokens < tokenBudget * TARGET_FILL_RATIO;
    if (fullest && (attempt >= MAX_ATTEMPTS || (fits && !mayGrow))) return fullest;
    allowance *= (tokenBudget / tokens) * 0.995 ** (attempt * attempt);
  }
}

/** Spends leftover budget on a short map of the best file. If nothing of that file fits, it adds the file's path. */
function addOverview(
  { file, symbols }: CandidateFile,
  selected: Map<RankedFile, Suggestion>,
  tokenBudget: number,
  prices: TokenPrices,
): void {
  const suggestion = selected.get(file) ?? toListedSuggestion(file);
  const { path, level, lines, tokens, picks } = suggestion;
  if (level === 'whole') return;
  const remainingTokens = tokenBudget - sumTokens(selected);
  const mapTokens = prices.countMap(path, symbols, lines);
  if (mapTokens > 0 && mapTokens <= Math.min(remainingTokens, MAX_MAP_TOKENS))
    selected.set(file, { ...suggestion, level: 'map', tokens: tokens + mapTokens, picks: [path, ...picks] });
  else if (picks.length === 0 && prices.countPath(path) <= remainingTokens)
    selected.set(file, { ...suggestion, tokens: prices.countPath(path), picks: [path] });
}

function sumTokens(selected: ReadonlyMap<RankedFile, Suggestion>): number {
  return sumBy(selected.values(), ({ tokens }) => tokens);
}
