import { sumBy } from '../../base/collections.js';
import type { CandidateFile } from './candidate-file.js';
import { type PackingItem, packPassages } from './pack.js';

/** The most tokens that suggestions have unless the caller asks for more. */
export const DEFAULT_MAX_TOKENS = 8000;

/** A result stops at a smaller size if the largest would add less than `maxGain` to the chance of holding the change. */
const SMALL = { tokens: 2500, maxGain: 0.02 };
const MEDIUM = { tokens: 5400, maxGain: 0.065 };
const TOKENS_BETWEEN_PASSAGES = 10;
/** A file with this score has no rival. */
const CERTAIN_SCORE = 0.95;

/** Chooses how many tokens to send when the caller sets no number: fewer, the more the evidence is concentrated. */
export function chooseDefaultSize(candidates: readonly CandidateFile[], items: readonly PackingItem[]): number {
  const inErrors = candidates.flatMap(({ passages }) => passages.filter(({ errorRank }) => errorRank !== undefined));
  const errorTokens = sumBy(inErrors, ({ tokens }) => tokens + TOKENS_BETWEEN_PASSAGES);
  const namesLocation = errorTokens > 0 || (candidates[0] !== undefined && isNamedByTask(candidates[0]));
  const total = sumBy(candidates, ({ file }) => file.score);
  const largestValue = sumPackedValue(items, DEFAULT_MAX_TOKENS);
  const isEnough = (size: typeof SMALL): boolean => {
    // The estimate can be too low, so the code that an error names needs room to spare.
    if (errorTokens > size.tokens / 2) return false;
    return (
      (size === MEDIUM && namesLocation) || largestValue - sumPackedValue(items, size.tokens) < size.maxGain * total
    );
  };
  return [SMALL, MEDIUM].find(isEnough)?.tokens ?? DEFAULT_MAX_TOKENS;
}

/** Whether the task gives a file's path, or names one of its symbols and matches no other file much. */
function isNamedByTask({ file, passages }: CandidateFile): boolean {
  return file.isExplicitTarget || (file.score >= CERTAIN_SCORE && passages.some(({ isNamed }) => isNamed));
}

/** Returns the value of the passages that fit in so many tokens. */
function sumPackedValue(items: readonly PackingItem[], tokens: number): number {
  const packed = packPassages(items, tokens, () => 0).flatMap(([{ passages }, sent]) =>
    sent === 'whole'
      ? passages
      : passages.filter(({ start }) => sent.some(([first, last]) => first <= start && start <= last)),
  );
  return sumBy(packed, ({ value }) => value);
}
