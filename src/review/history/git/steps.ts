import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryOrUndefined } from '../../../base/try-or-undefined.js';
import { tryStat } from '../../../files/entry.js';
import { tryRunGit } from '../../../git/git.js';
import { type GitPosition, listEntriesSince, type ReflogEntry, type Repository } from './position.js';

/**
 * Something that git did between two checkpoints, as the change from one commit to another. An `incoming` step brought
 * other commits' content into the files. A `merging` step tried to, and left its conflicts to whoever ran it. An `own`
 * step, such as a commit or a reset, is the work of whoever ran it.
 */
export interface GitStep {
  kind: 'incoming' | 'merging' | 'own';
  from: string;
  to: string;
  /** For a checkout: the branch or commit that was checked out before. */
  leftBranch?: string;
}

/** A rebase's `(continue)` commits a conflict as it was resolved by hand, so it is not incoming. */
const INCOMING_MESSAGE = /^(checkout|pull|merge|rebase)\b(?![^:]*\(continue\))/;
/** The moves that bring in the files of a commit that already exists. */
const SWITCH_MESSAGE = /^(checkout|rebase[^:]*\(start\)):/;
const CHECKOUT_MESSAGE = /^checkout: moving from (\S+) to (\S+)/;

/** Lists what git did between two positions, oldest first. `since` is when the running turn started. */
export async function listGitSteps(
  repository: Repository,
  [before, after]: readonly [GitPosition, GitPosition],
  reflog: readonly ReflogEntry[],
  since: number,
): Promise<GitStep[]> {
  const steps: GitStep[] = [];
  const addMergingStep = async (head: string, merged: string, direction: 'start' | 'abort'): Promise<void> => {
    const base = await tryRunGit(repository.folder, ['merge-base', head, merged]);
    if (!base || (await isNewLocalCommit(repository, merged, since))) return;
    steps.push(
      direction === 'start' ? { kind: 'merging', from: base, to: merged } : { kind: 'merging', from: merged, to: base },
    );
  };
  const entries = listEntriesSince(before, reflog);
  const isOldMergeOver = after.mergeHead !== before.mergeHead;
  const wasCommitted = entries.some(({ parents }) => parents[1] === before.mergeHead);
  if (before.head && before.mergeHead && isOldMergeOver && !wasCommitted)
    await addMergingStep(before.head, before.mergeHead, 'abort');

  let from = before.head;
  for (const entry of entries) {
    const { commit, parents, message } = entry;
    if (from && from !== commit) {
      const merged = (parents[0] === from && parents[1]) || commit;
      if (message.startsWith('commit (merge)') && merged !== before.mergeHead)
        await addMergingStep(from, merged, 'start');
      // A commit that HEAD has never been at was made in another worktree, so no checkpoint has seen its work.
      const source = SWITCH_MESSAGE.test(message) ? commit : message.startsWith('merge') && merged;
      const isFirstVisit = source && reflog.findLastIndex((each) => each.commit === source) <= reflog.indexOf(entry);
      const isOwnWork = isFirstVisit && (await isNewLocalCommit(repository, source, since));
      const kind = INCOMING_MESSAGE.test(message) && !isOwnWork ? 'incoming' : 'own';
      addStep(steps, { kind, from, to: commit, leftBranch: CHECKOUT_MESSAGE.exec(message)?.[1] });
    }
    from = commit;
  }
  if (after.head && after.mergeHead && isOldMergeOver) await addMergingStep(after.head, after.mergeHead, 'start');
  return steps;
}

/** Joins a step to the last one if they are of one kind, so that a long rebase costs one diff. */
function addStep(steps: GitStep[], step: GitStep): void {
  const last = steps.at(-1);
  if (last?.kind !== step.kind || (step.leftBranch !== undefined && last.leftBranch === undefined)) steps.push(step);
  else last.to = step.to;
}

/** Whether a commit was made in this repository during the turn, as in a worktree, and not fetched from another. */
async function isNewLocalCommit({ folder, git }: Repository, commit: string, since: number): Promise<boolean> {
  // A commit's own date has only whole seconds, and can be set freely.
  const writtenAt = tryStat(join(git.common, 'objects', commit.slice(0, 2), commit.slice(2)))?.mtimeMs ?? 0;
  if (writtenAt < since || tryOrUndefined(() => readFileSync(join(git.own, 'FETCH_HEAD'), 'utf8'))?.includes(commit))
    return false;
  return !(await tryRunGit(folder, ['for-each-ref', '--count=1', `--contains=${commit}`, 'refs/remotes']));
}
