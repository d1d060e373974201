// Picks belong to the git branch on which they were made. After a switch, the user is offered the new branch's own.
import { isDeepStrictEqual } from 'node:util';
import { readHead } from '../git/head.js';
import type { ContextPick } from '../picks/picks.js';
import type { SessionModel } from './model.js';
import { belongsToBranch } from './state.js';

/** The offer after a branch switch: the current picks were made on `from`, and `picks` were last used on `branch`. */
export interface BranchOffer {
  branch: string;
  from: string;
  picks: readonly ContextPick[];
}

/** Whether to restore the branch's picks, to clear the picks, or to keep them. */
export type BranchOfferAnswer = 'restore' | 'clean' | 'keep';

/** Returns the two branches and the current one's picks, if the picks were last changed on another branch. */
export function findBranchSwitch({ root, state }: SessionModel): BranchOffer | undefined {
  const [branch, from] = [readHead(root)?.branch, state.branch];
  if (branch === undefined || from === undefined || branch === from) return undefined;
  return { branch, from, picks: state.getBranchPicks(branch) };
}

/** Like `findBranchSwitch`, but undefined if the branch's picks are the same as the current ones. */
export function findBranchOffer(model: SessionModel): BranchOffer | undefined {
  const offer = findBranchSwitch(model);
  return offer && !isDeepStrictEqual(offer.picks, model.state.branchPicks) ? offer : undefined;
}

/** Changes the state for an answer, and returns whether the picks changed. Notes and task items stay. */
export function applyBranchOfferAnswer({ root, state }: SessionModel, answer: BranchOfferAnswer): boolean {
  const branch = readHead(root)?.branch;
  const restored = answer === 'restore' ? state.getBranchPicks(branch ?? '') : [];
  if (branch !== undefined) state.enterBranch(branch);
  const kept = state.choices.picks.filter((pick) => !belongsToBranch(pick));
  return answer !== 'keep' && state.choose({ picks: [...kept, ...restored] });
}

/**
 * Assigns the picks to the current branch after a change, and remembers `earlierPicks` for the previous one. A change
 * to a note or a setting leaves an offer to restore the current branch's picks open.
 */
export function recordCurrentBranch(model: SessionModel, earlierPicks: ContextPick[]): void {
  const { root, state } = model;
  const staysOpen = findBranchOffer(model)?.picks.length && isDeepStrictEqual(earlierPicks, state.branchPicks);
  const branch = readHead(root)?.branch;
  if (branch !== undefined && !staysOpen) state.enterBranch(branch, earlierPicks);
}
