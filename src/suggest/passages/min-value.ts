import type { ParsedTask } from '../task.js';

/** The minimum value per token for one more passage, given the tokens spent. It can end a result below its budget. */
export type MinValuePerToken = (spentTokens: number) => number;

const BASE_MIN_VALUE = 1.3e-6;
/** Beyond this many tokens the threshold rises in proportion, since each further passage dilutes the others. */
const THRESHOLD_RISE_TOKENS = { shortTask: 5500, report: 14_000 };

/** Returns a function from the tokens spent to the value per token that a passage needs. */
export function createValueThreshold({ isReport }: ParsedTask): MinValuePerToken {
  return (spent) => BASE_MIN_VALUE * Math.max(1, spent / THRESHOLD_RISE_TOKENS[isReport ? 'report' : 'shortTask']);
}
