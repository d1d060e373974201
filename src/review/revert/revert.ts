// Plans a revert, and applies exactly that plan. docs/internals/revert.md describes how no byte gets lost.
import { getErrorMessage, UserError } from '../../base/errors.js';
import { truncate } from '../../base/format.js';
import type { DiffFile } from '../../context/sources/diff-model.js';
import { applySecretsGate } from '../../secrets/gate.js';
import type { Project } from '../../workspace/project.js';
import type { Problem } from '../findings/problem.js';
import { isSameState, type PathChange } from '../history/file-state.js';
import type { HistoryStore } from '../history/store.js';
import { getReview } from '../review.js';
import { describeUncertainty, describeWhatStays, findFutureProblems } from './consequences.js';
import { type ComputedRevert, RevertPlanner, type RevertRequest } from './plan.js';
import { CHANGED_SINCE_SHOWN, listNetChanges, type RevertConflict } from './steps.js';
import { writeRevert } from './write.js';

export type { RevertRequest } from './plan.js';
export type { RevertConflict } from './steps.js';
export type { FileSelection } from './take-back.js';

/** What a revert does to a file: it will `restore` earlier content, `remove` the file, or `recreate` a missing one. */
export interface RevertedFile {
  path: string;
  action: 'restore' | 'remove' | 'recreate';
}

/** What a revert would do. It is plain data for the user, and may name hidden files. */
export interface RevertPreview {
  /** The ids of the turns whose work it concerns, latest first. */
  turns: number[];
  files: RevertedFile[];
  /** If there is any, nothing is written. */
  conflicts: RevertConflict[];
  /** The problems that it creates. */
  problems: Problem[];
  /** Sentences about what cannot come back, and what is not certain. */
  warnings: string[];
}

/** A revert that is worked out in full, but not written yet. */
export interface RevertPlan {
  preview: RevertPreview;
  /** Writes the plan. If a file has changed since it was made, returns the conflicts and writes nothing. */
  apply(details: { reason?: string; undoPosition: string }): Promise<RevertConflict[]>;
}

const MAX_REASON_CHARACTERS = 1000;

/**
 * Works out a revert without changing any file. The history must be up to date. With `problems: false`, it does not
 * need the index.
 */
export async function planRevert(
  project: Project,
  session: string,
  request: RevertRequest,
  { problems = project.options.graph !== false } = {},
): Promise<RevertPlan> {
  const review = getReview(project, session);
  const { history } = review;
  // This waits for a revert that is being written, and records one whose process was killed.
  if (history.store?.reverts.getUnfinished()) await history.write((store) => history.checkpoint(store));
  const { store } = history;
  if (!store?.turns.getLatest())
    throw new UserError(
      'There is nothing to revert: no agent has received a prompt here. Run `codebase-tui connect` to record turns.',
    );

  const computed = new RevertPlanner(review, store, project.root, session).plan(request);
  const { steps, conflicts, folders, turns, undoes } = computed;
  const conflicting = new Set(conflicts.map(({ path }) => path));
  const changes = listNetChanges(steps).filter(({ path }) => !conflicting.has(path));
  const isWholeTurn = (request.kind === 'turn' || request.kind === 'to') && !request.paths?.length;
  const preview: RevertPreview = {
    turns: turns.map(({ id }) => id),
    files: changes.map(toRevertedFile),
    conflicts,
    problems: [],
    warnings: [
      ...(undoes ? [] : describeUncertainty(store, computed)),
      ...(isWholeTurn ? describeWhatStays(store, project.files, turns) : []),
    ],
  };
  if (problems && conflicts.length === 0 && changes.length > 0)
    await addProblems(preview, project, () => history.buildDiff(store, changes, 'agent').files);

  const apply: RevertPlan['apply'] = async ({ reason, undoPosition }) => {
    if (conflicts.length > 0 || steps.length === 0) return conflicts;
    await project.scanPaths(changes.map(({ path }) => path));
    return history.write(async (locked) => {
      await history.checkpoint(locked);
      if (locked !== store) throw new UserError('The history was replaced since the revert was planned. Try again.');
      const outdated = findOutdatedSteps(store, computed);
      if (outdated.length > 0) return outdated;
      const details = { undoes: undoes?.id ?? null, reason: gateReason(reason), undoPosition };
      return writeRevert(store, project.root, { steps, folders, ...details });
    });
  };
  return { preview, apply };
}

/** A revert must work without an index, so a failure here is only a warning. */
async function addProblems(preview: RevertPreview, project: Project, buildFiles: () => DiffFile[]): Promise<void> {
  try {
    if (await project.waitForIndex(project.indexTimeoutMs))
      preview.problems = await findFutureProblems(project, buildFiles());
    else preview.warnings.push('The index is not ready, so it is not known what this breaks.');
  } catch (error) {
    preview.warnings.push(`It is not known what this breaks. ${getErrorMessage(error)}`);
  }
}

/** Finds the steps that another revert or undo has overtaken, even if it left the same bytes on disk. */
function findOutdatedSteps(store: HistoryStore, { steps, undoes }: ComputedRevert): RevertConflict[] {
  const undoable = new Set(undoes && store.reverts.listSteps(undoes).map(({ path }) => path));
  const outdated = steps.filter(({ path, turn, inTurn }) =>
    undoes
      ? !undoable.has(path)
      : inTurn &&
        turn !== undefined &&
        !isSameState(store.paths.get(path).getTurnWork(turn)?.afterReverts, inTurn.before),
  );
  return [...new Set(outdated.map(({ path }) => path))].sort().map((path) => ({ path, reason: CHANGED_SINCE_SHOWN }));
}

function toRevertedFile({ path, before, after }: PathChange): RevertedFile {
  return { path, action: !after ? 'remove' : before ? 'restore' : 'recreate' };
}

function gateReason(reason: string = ''): string | null {
  const gated = applySecretsGate('reason', reason);
  const text = 'text' in gated ? gated.text : '(withheld as secret)';
  return truncate(text.replace(/\s+/g, ' ').trim(), MAX_REASON_CHARACTERS) || null;
}
