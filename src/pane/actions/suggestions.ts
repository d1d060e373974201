import { pluralize } from '../../base/format.js';
import { LIMITS } from '../../base/limits.js';
import { applyBranchSuggestions, suggestForBranch } from '../../operations/review/branch.js';
import { omitCoveredPicks, suggestForTask, suggestionsToPicks } from '../../operations/suggest/suggestions.js';
import { UNDELIVERED } from '../../picks/picks.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';
import type { ListEntry } from '../protocol/views.js';
import { toGroupRowId } from '../row-subject.js';
import { dim, plain } from '../styled-line.js';
import { buildEntrySection, createFileLineEntry, createRemarkEntry } from '../views/entries.js';
import { findPickRowId } from '../views/picked.js';
import { RowBuilder } from '../views/row-builder.js';
import { withPickChangeMessage } from './picks.js';

type AcceptAction = PaneAction & { kind: 'accept' };

/** Suggests files for a task, without picking them. `tokens` asks for more than the default size. */
export async function proposePicksForTask(
  { project, session }: PaneModel,
  task: string,
  tokens?: number,
): Promise<ActionOutcome> {
  const { files } = await suggestForTask(project, task, { tokens, budget: session.budget, state: session.state });
  const suggestions = files.filter(({ picks }) => picks.length > 0);
  return suggestions.length > 0 ? { suggestions } : { message: 'No matching files. Press s and try other words.' };
}

/** Picks the accepted suggestions, and saves the task as a note so that the context is a complete question. */
export async function pickSuggestions(model: PaneModel, action: AcceptAction): Promise<ActionOutcome> {
  const { task } = action;
  const suggested = suggestionsToPicks(action.picks);
  const { session } = model;
  const picks = await omitCoveredPicks(session, suggested);
  const outcome = await withPickChangeMessage(model, async () => {
    const isLong = task.length > LIMITS.noteLength;
    if (isLong) await session.attach('task', task);
    const undelivered = session.state.picks.filter((pick) => pick.task === UNDELIVERED).map(({ name }) => name);
    const isSaved = isLong || session.notes.some(({ id, text }) => text === task && undelivered.includes(`note:${id}`));
    await (isSaved ? session.enable(picks, { forTask: true }) : session.addNote(task, { picks, forTask: true }));
  });
  const rows = await RowBuilder.create(model);
  const reveal = await Promise.all(suggested.map((pick) => findPickRowId(model, rows, pick)));
  return { ...outcome, reveal };
}

/** Picks the git branch's diff, changed functions, callers and tests, and opens a page that lists them. */
export async function pickBranchChanges(model: PaneModel): Promise<ActionOutcome> {
  const { project, session } = model;
  const suggestion = await suggestForBranch(project, { budget: session.budget, state: session.state });
  const { base, diff, files, deleted, warnings } = suggestion;
  if (!diff) return { message: `Nothing to pick since ${base}. For another base: /codebase branch --base REF --apply` };
  const outcome = await withPickChangeMessage(model, () => applyBranchSuggestions(session, suggestion, files));
  const diffRow = toGroupRowId({ kind: 'diff', name: diff.name });
  const entries = [
    { line: [plain(diff.name), dim(`  ${pluralize(diff.files, 'file')}`)], row: diffRow },
    ...warnings.map(createRemarkEntry),
    ...files.flatMap(({ path, reasons, lines }): ListEntry[] => [
      createFileLineEntry(path, lines[0]?.[0]),
      { ...createRemarkEntry(`    ${reasons[0]}`), maxRows: 1 },
    ]),
    ...buildEntrySection('Deleted', deleted.map(createRemarkEntry)),
  ];
  return { ...outcome, open: model.storeOutputPage({ title: `Since ${base}`, entries }) };
}
