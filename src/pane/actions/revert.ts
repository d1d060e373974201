import { formatList, pluralize } from '../../base/format.js';
import { prepareRevert, type RevertResult } from '../../operations/review/revert.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';
import type { DocumentLoader } from '../reader/document-loader.js';

const MAX_NAMED_CONFLICTS = 2;

/** Writes the revert that the user has confirmed, exactly as its confirmation listed it. */
export async function applyRevert(
  model: PaneModel,
  documents: DocumentLoader,
  { serial, reason }: PaneAction & { kind: 'revert' },
): Promise<ActionOutcome> {
  const plan = await documents.takeRevertPlan(serial);
  const result = await plan.apply({ reason });
  // A review reads its own diff. It shows sooner if the rest of the pane waits for the watcher.
  if (!documents.isReviewing) await model.changes.refresh();
  if (!result.applied) return describeConflicts(result);
  return { message: `Reverted changes in ${formatFiles(result)}. u undoes it.` };
}

/** Undoes the history's latest revert, wherever it was made. */
export async function undoRevert({ session, changes }: PaneModel): Promise<ActionOutcome> {
  const plan = await prepareRevert(session, { kind: 'undo' }, { problems: false });
  const result = await plan.apply();
  await changes.refresh();
  return result.applied ? { message: `Undid the revert in ${formatFiles(result)}.` } : describeConflicts(result);
}

function describeConflicts({ conflicts }: RevertResult): ActionOutcome {
  const reasons = conflicts.map(({ path, reason }) => `${path}: ${reason}`);
  return { error: `Nothing was changed. ${formatList(reasons, MAX_NAMED_CONFLICTS)}.` };
}

function formatFiles({ files }: RevertResult): string {
  return files.length === 1 && files[0] ? files[0].path : pluralize(files.length, 'file');
}
