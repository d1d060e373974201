import type { Level } from '../selection/picks.js';
import type { CodeIndex } from '../store/code-index.js';
import type { Proposal, Suggestion } from './suggestion.js';

/** Without a budget, levels are still chosen as if for one. */
const NOTIONAL_BUDGET = 64_000;
const BYTES_PER_TOKEN = 3.8;
const MAP_SHARE_OF_FILE = 0.15;
/** The rest is left for the identity files, the graph summary and the symbols of large files. */
const PLANNED_SHARE = 0.8;
const LARGEST_FILE_SHARE = 0.5;

/**
 * Gives each file, best first, the level that it wants if the budget seems to allow it, else a leaner one.
 * Sizes are estimated, as counting would cost more than the ranking. The context itself is fitted exactly.
 */
export function withLevels(proposals: readonly Proposal[], index: CodeIndex, budget: number): Suggestion[] {
  const allowed = budget || NOTIONAL_BUDGET;
  let left = PLANNED_SHARE * allowed;
  return proposals.map(({ path, score, wanted, reasons, symbols }) => {
    const whole = (index.files.entries.get(path)?.size ?? 0) / BYTES_PER_TOKEN;
    const cost = { whole, map: MAP_SHARE_OF_FILE * whole, tree: 0 };
    let level: Level = wanted;
    if (level === 'whole' && whole > Math.min(left, LARGEST_FILE_SHARE * allowed)) level = 'map';
    if (level === 'map' && (cost.map > left || !index.records.get(path)?.language)) level = 'tree';
    left -= cost[level];
    return { path, score, level, reasons, symbols };
  });
}
