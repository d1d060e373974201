import { UserError } from '../../base/errors.js';
import { buildConsentPage } from '../changes/checks.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';

/** Runs or cancels one check or all of them, or opens the page that asks to allow them. */
export async function controlChecks(
  model: PaneModel,
  { step, name }: PaneAction & { kind: 'controlChecks' },
): Promise<ActionOutcome> {
  const { problems } = model;
  const { checks } = problems.service;
  const names = name === undefined ? [] : [name];
  if (step === 'allow') return { open: model.storeOutputPage(buildConsentPage(checks.list(names))) };
  if (step === 'run') problems.followCheckRun(checks.run(names));
  else await checks.cancel(names);
  return { open: name === undefined ? getProgressPage(model) : { kind: 'checks' } };
}

/** Stores the user's consent to exactly the definitions that the page showed, and runs them for their baseline. */
export function allowChecks(model: PaneModel, ids: readonly string[]): ActionOutcome {
  const { problems } = model;
  const { checks } = problems.service;
  const shown = checks.list().filter(({ id }) => ids.includes(id));
  if (shown.length < ids.length)
    throw new UserError('The checks have changed since they were shown, so nothing was allowed. Press E to see them.');
  problems.followCheckRun(checks.allow(shown));
  return { open: getProgressPage(model) };
}

/** Without changes there is no Changes panel to show the checks' progress, so their page opens. */
function getProgressPage({ changes }: PaneModel): ActionOutcome['open'] {
  return changes.list.rows.length === 0 ? { kind: 'checks' } : undefined;
}
