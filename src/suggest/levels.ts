import { languageOf } from '../languages/detect.js';
import type { Level } from '../selection/picks.js';
import type { CodeIndex } from '../store/code-index.js';
import type { Proposal, Suggestion } from './suggestion.js';

/** Without a budget, levels are still chosen as if for one. */
const NOTIONAL_BUDGET = 64_000;
const BYTES_PER_TOKEN = 3.8;
const MAP_SHARE_OF_FILE = 0.15;
/** Shares of the budget. The rest is left for the identity files, the graph summary and the symbols of large files. */
const SHARES = { oneFile: 0.5, wholeFiles: 0.6, all: 0.85 };

/**
 * Gives each file, best first, the level that it wants if the budget seems to allow it, else a leaner one.
 * Sizes are estimated, as counting would cost more than the ranking. The context itself is fitted exactly.
 */
export function withLevels(proposals: readonly Proposal[], index: CodeIndex, budget: number): Suggestion[] {
  const allowed = budget || NOTIONAL_BUDGET;
  const spent = { whole: 0, map: 0, tree: 0 };
  return proposals.map(({ path, score, wanted, reasons, symbols }) => {
    const whole = (index.files.entries.get(path)?.size ?? 0) / BYTES_PER_TOKEN;
    const cost = { whole, map: MAP_SHARE_OF_FILE * whole, tree: 0 };
    const left = SHARES.all * allowed - spent.whole - spent.map;
    const room = Math.min(left, SHARES.oneFile * allowed, SHARES.wholeFiles * allowed - spent.whole);
    let level: Level = wanted;
    if (level === 'whole' && whole > room) level = 'map';
    if (level === 'map' && (cost.map > left || !languageOf(path))) level = 'tree';
    spent[level] += cost[level];
    return { path, score, level, reasons, symbols };
  });
}
