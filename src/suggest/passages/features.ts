import { addToTotal, sumBy } from '../../base/collections.js';
import type { CodeSymbol } from '../../languages/facts.js';
import type { GatedText } from '../../secrets/gated-text.js';
import { extractStems } from '../../store/text/words.js';
import { matchPhrase, type ScannedText } from '../occurrences.js';
import { saturateCount } from '../signals/signal.js';
import { computeIdf, type ParsedTask, type TaskTerm } from '../task.js';
import type { PassageFeatureName } from '../weights.js';
import { markCodeLines } from './code-lines.js';
import type { FilePassage } from './split.js';

/** A scanned file, split into passages that are not yet scored. */
export interface SegmentedFile {
  scan: ScannedText;
  /** The lines, including their line breaks. */
  lines: readonly GatedText[];
  passages: readonly FilePassage[];
  symbols: readonly CodeSymbol[];
  /** The line numbers that the task gives for the file, the innermost stack frame first. */
  namedLines: readonly number[];
}

/** A passage of this many characters needs three times the matches of a very short one to score the same. */
const LONG_PASSAGE_CHARACTERS = 1500;
const MAX_SEARCHED_NAMES = 80;

/** Computes each feature's value for every passage of a file. Values are comparable only within that file. */
export function computePassageFeatures(task: ParsedTask, file: SegmentedFile): Record<PassageFeatureName, number[]> {
  const { lines, passages, namedLines } = file;
  const sizes = passages.map(({ start, end }) => sumBy(lines.slice(start - 1, end), ({ length }) => length));
  const isCode = markCodeLines(lines);
  const { words, titleWords, phrases, nameWords } = computeWordFeatures(task, file, sizes);
  const namedSymbol = passages.map(({ symbol }) => task.codeNames.get(symbol?.symbol.name ?? '') ?? 0);
  const stackFrame = passages.map(({ start, end }) => {
    const depth = namedLines.findIndex((line) => start <= line && line <= end);
    return depth === -1 ? 0 : 1 / Math.sqrt(1 + depth);
  });
  const directFeatures = [words, nameWords, namedSymbol, stackFrame];
  const matches = passages.map((_, at) => sumBy(directFeatures, (values) => values[at] ?? 0) / 2);
  return {
    words: words.map(Math.sqrt),
    titleWords,
    phrases,
    nameWords,
    namedSymbol,
    stackFrame,
    namedParent: passages.map(({ symbol }) => task.codeNames.get(symbol?.parent?.symbol.name ?? '') ?? 0),
    codeNameUses: scoreCodeNameUses(task, file.scan.text, sizes),
    neighbors: passages.map((_, at) => (matches[at - 1] ?? 0) + (matches[at + 1] ?? 0)),
    codeLines: passages.map(({ start, end }) => Math.log1p(sumBy(isCode.slice(start - 1, end), Number))),
    outsideSymbols: passages.map(({ symbol }) => Number(!symbol)),
  };
}

/** Scores passages and their symbol names by BM25. A word weighs less, the more of the file's passages contain it. */
function computeWordFeatures(
  task: ParsedTask,
  { scan: { text, occurrences }, passages }: SegmentedFile,
  sizes: readonly number[],
): Record<'words' | 'titleWords' | 'phrases' | 'nameWords', number[]> {
  const tallies = passages.map(() => ({ counts: new Map<TaskTerm, number>(), phrases: new Map<string, number>() }));
  const passageCounts = new Map<TaskTerm, number>();
  const findPassageIndex = createPassageCursor(sizes);
  occurrences.forEach((occurrence, at) => {
    const { term, start } = occurrence;
    const { counts, phrases } = tallies[findPassageIndex(start)] as (typeof tallies)[number];
    if (!counts.has(term)) addToTotal(passageCounts, term, 1);
    addToTotal(counts, term, 1);
    const phrase = matchPhrase(task, text, occurrences[at - 1], occurrence);
    if (phrase) phrases.set(phrase.written, phrase.weight);
  });
  const passageCount = passages.length + 2;
  const getTermWeight = (term: TaskTerm): number =>
    (term.weight * computeIdf(passageCounts.get(term) ?? 0, passageCount)) / computeIdf(1, passageCount);
  const scoreTerm = (term: TaskTerm, count: number, at: number): number =>
    getTermWeight(term) * saturateCount(count, 0.5 + (sizes[at] ?? 0) / LONG_PASSAGE_CHARACTERS);
  const computeBm25 = (includes: (term: TaskTerm) => boolean): number[] =>
    tallies.map(({ counts }, at) =>
      sumBy(counts, ([term, count]) => (includes(term) ? scoreTerm(term, count, at) : 0)),
    );
  const scoreName = ({ symbol }: FilePassage, at: number): number => {
    const stems = symbol && tallies[at]?.counts.size ? extractStems(symbol.symbol.name) : [];
    const terms = task.words.filter(({ text: stem }) => stems.includes(stem));
    return terms.length > 0 ? sumBy(terms, getTermWeight) * Math.sqrt(terms.length / stems.length) : 0;
  };
  const phraseWeights = tallies.map(({ phrases }) => sumBy(phrases.values(), Number));
  return {
    words: normalizeStrengths(computeBm25(() => true)),
    titleWords: normalizeStrengths(computeBm25(({ inTitle }) => inTitle)),
    phrases: normalizeStrengths(phraseWeights, 2),
    nameWords: normalizeStrengths(passages.map(scoreName)),
  };
}

/** Scores each passage by its exact matches of the names that the task writes as code. */
function scoreCodeNameUses({ codeNames }: ParsedTask, text: string, sizes: readonly number[]): number[] {
  const strengths = sizes.map(() => 0);
  if (codeNames.size === 0) return strengths;
  const namePattern = [...codeNames.keys()].slice(0, MAX_SEARCHED_NAMES).join('|').replaceAll('$', '\\$');
  const passagesByName = new Map<string, Set<number>>();
  const findPassageIndex = createPassageCursor(sizes);
  for (const { 0: name, index } of text.matchAll(new RegExp(`\\b(?:${namePattern})\\b`, 'g')))
    passagesByName.set(name, (passagesByName.get(name) ?? new Set<number>()).add(findPassageIndex(index)));
  for (const [name, passageIndexes] of passagesByName)
    for (const at of passageIndexes)
      strengths[at] = (strengths[at] ?? 0) + (codeNames.get(name) ?? 0) / Math.sqrt(passageIndexes.size);
  return normalizeStrengths(strengths, 0.3);
}

/** Returns a function that maps a character offset to a passage index. Offsets must be passed in ascending order. */
function createPassageCursor(sizes: readonly number[]): (offset: number) => number {
  let at = 0;
  let end = sizes[0] ?? 0;
  return (offset) => {
    while (offset >= end && at < sizes.length - 1) end += sizes[++at] ?? 0;
    return at;
  };
}

/** Scales strengths to below 1. `damping` keeps the best of several weak matches from counting as a strong one. */
function normalizeStrengths(strengths: readonly number[], damping: number = 1): number[] {
  const divisor = damping + strengths.reduce((max, strength) => Math.max(max, strength), 0);
  return strengths.map((strength) => strength / divisor);
}
