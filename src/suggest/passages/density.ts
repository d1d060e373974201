import { sumBy } from '../../base/collections.js';

/** The chance that a change which needs some passages of a file needs one more. It fits the counts in real commits. */
const FURTHER_PASSAGE_CHANCE = 0.5;

/**
 * Returns how much each passage of a file adds, per token, to the chance that all of the file's change is sent.
 * A change often needs several passages, so one is worth more the more of its file is sent before it. A passage that
 * is worth more than those before it shares its value with them, because it is only sent after them.
 */
export function computeDensities(passages: readonly { likelihood: number; cost: number }[]): number[] {
  const total = sumBy(passages, ({ likelihood }) => likelihood);
  const inOrder = passages
    .map(({ likelihood, cost }, at) => ({ at, share: likelihood / total, cost }))
    .sort((a, b) => b.share / b.cost - a.share / a.cost);
  const pools: { members: number[]; gain: number; cost: number }[] = [];
  let sentShare = 0;
  for (const { at, share, cost } of inOrder) {
    let pool = { members: [at], gain: getCoverageChance(sentShare + share) - getCoverageChance(sentShare), cost };
    sentShare += share;
    for (let last = pools.at(-1); last && last.gain / last.cost < pool.gain / pool.cost; last = pools.at(-1)) {
      pools.pop();
      for (const member of pool.members) last.members.push(member);
      pool = { members: last.members, gain: last.gain + pool.gain, cost: last.cost + pool.cost };
    }
    pools.push(pool);
  }
  const densities = passages.map(() => 0);
  for (const { members, gain, cost } of pools) for (const at of members) densities[at] = gain / cost;
  return densities;
}

/** Returns the chance that passages with this share of a file's likelihood hold all of its change. */
function getCoverageChance(share: number): number {
  return ((1 - FURTHER_PASSAGE_CHANCE) * share) / (1 - FURTHER_PASSAGE_CHANCE * share);
}
