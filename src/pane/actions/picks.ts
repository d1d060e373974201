import { isDeepStrictEqual } from 'node:util';
import { sumBy } from '../../base/collections.js';
import { UserError } from '../../base/errors.js';
import { abbreviateNumber, pluralize } from '../../base/format.js';
import { countLines } from '../../languages/parse.js';
import { type ContextPick, formatLinesPickName, type PickRequest } from '../../picks/picks.js';
import { getNextLevel, getToggledMark, isLevelMark } from '../levels.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import type { PaneRow } from '../protocol/rows.js';
import type { RowId } from '../row-id.js';
import { parseRowSubject, toSubjectPick } from '../row-subject.js';
import { RowBuilder } from '../views/row-builder.js';

/** The budgets that `+` and `-` step through. The step after the last one is "no limit". */
const BUDGET_STEPS = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 200, 400, 1000].map((thousands) => thousands * 1000);
/** If the agent read at least this share of a file, the whole file is picked. */
const WHOLE_FILE_READ_RATIO = 0.8;

/** Picks or unpicks a row. For an identity file, switches it on or off for this session. */
export async function toggleRowPick(model: PaneModel, id: RowId): Promise<ActionOutcome> {
  const { session } = model;
  const subject = parseRowSubject(id);
  if (subject.kind === 'identity') {
    const shouldEnable = session.state.identityOff.includes(subject.name);
    await session.switchIdentity(subject.name, shouldEnable);
    return { message: `${subject.name} is ${shouldEnable ? 'on' : 'off for this session'}.` };
  }
  const { row, pick } = await resolvePickableRow(model, id);
  const level = getToggledMark(row);
  if (level !== 'none') await session.enable([toRowPickRequest(row, pick)]);
  else if (!(await session.disable(findPicksSharingRow(model, pick))))
    return { error: 'This is part of a wider pick. Unpick that instead.' };
  // A note, diff or attached text disappears from the tree when it is unpicked, so say how to get it back.
  const isGone = level === 'none' && row.kind === 'text';
  return isGone ? { message: `${pick.kind === 'note' ? 'Note marked done' : 'Removed'}. u undoes it.` } : {};
}

/** Picks those of the rows that are not picked yet or, if all are, unpicks them. */
export async function toggleRowPicks(model: PaneModel, ids: readonly RowId[]): Promise<ActionOutcome> {
  const rows = await RowBuilder.create(model);
  const all = [...new Set(ids)].flatMap((id) => {
    const [row, pick] = [rows.buildById(id), toSubjectPick(parseRowSubject(id))];
    return row && pick && pick.kind !== 'note' ? { row, pick } : [];
  });
  const requests = all
    .filter(({ row }) => getToggledMark(row) !== 'none')
    .map(({ row, pick }) => toRowPickRequest(row, pick));
  if (requests.length > 0) return withPickChangeMessage(model, () => model.session.enable(requests));
  const ownPicks = all.filter(({ row }) => row.kind !== 'symbol' || row.isPickedDirectly).map(({ pick }) => pick);
  return withPickChangeMessage(model, () => model.session.disable(ownPicks));
}

/** Picks the files that the agent edited and the lines that it read, so that the next conversation starts with them. */
export async function pickAgentFiles(model: PaneModel): Promise<ActionOutcome> {
  const { agents, changes, project, session } = model;
  const changed = [...(changes.progress?.turn.files ?? []), ...(changes.progress?.unreviewed.files ?? [])];
  const editedFiles = [...agents.files.filter((file) => file.edited), ...changed.filter(({ brief }) => !brief)];
  const edited = new Set(editedFiles.map(({ path }) => path));
  const toWholeFileRequest = (name: string): PickRequest => ({ name, kind: 'path', level: 'whole' });
  const requests = [...edited].filter((path) => project.files.entries.has(path)).map(toWholeFileRequest);
  for (const { path, read } of agents.files) {
    if (edited.has(path) || !project.files.entries.has(path)) continue;
    const file = model.readFileText(path);
    if ('problem' in file) continue;
    const linesRead = sumBy(read, ([first, last]) => last - first + 1);
    if (linesRead >= WHOLE_FILE_READ_RATIO * countLines(file.text)) requests.push(toWholeFileRequest(path));
    else
      for (const range of read) requests.push({ name: formatLinesPickName(path, range), kind: 'lines', follow: true });
  }
  if (requests.length === 0) return { message: 'The agent has not read or edited any files yet.' };
  return withPickChangeMessage(model, () => session.enable(requests));
}

/** After a switch of git branch, restores the picks that the new branch had, or keeps the current ones. */
export async function answerBranchOffer(model: PaneModel, answer: 'restore' | 'keep'): Promise<ActionOutcome> {
  const offer = model.session.branchOffer;
  if (!offer || (answer === 'restore' && offer.picks.length === 0))
    return { message: 'This branch has no saved picks to restore.' };
  await model.session.answerBranchOffer(answer);
  if (answer === 'keep') return {};
  return { message: `Restored ${pluralize(model.pickCount, 'pick')} from ${offer.branch}. u undoes it.` };
}

/** Runs a change to the picks, and returns a message that says how many it added or removed. */
export async function withPickChangeMessage(model: PaneModel, change: () => Promise<unknown>): Promise<ActionOutcome> {
  const [picks, before] = [model.session.state.picks, model.pickCount];
  await change();
  const difference = model.pickCount - before;
  if (isDeepStrictEqual(picks, model.session.state.picks)) return { message: 'The picks are unchanged.' };
  if (difference === 0) return { message: 'Changed the picks. u undoes it.' };
  const verb = difference > 0 ? 'Added' : 'Removed';
  return { message: `${verb} ${pluralize(Math.abs(difference), 'pick')}. u undoes it.` };
}

/** Picks a row at its next level: tree, map, then whole. */
export async function cycleRowLevel(model: PaneModel, id: RowId): Promise<ActionOutcome> {
  const { row, pick } = await resolvePickableRow(model, id);
  if (pick.kind === 'note' || pick.kind === 'text') throw new UserError('Notes and attached text have no levels.');
  const [target = pick] = findPicksSharingRow(model, pick);
  await model.session.enable([{ ...target, follow: true, level: getNextLevel(row.mark, row.kind === 'symbol') }]);
  return {};
}

/** Picks a row together with the project declarations that it uses. */
export async function pickRowWithDependencies(model: PaneModel, id: RowId): Promise<ActionOutcome> {
  const { session } = model;
  const { row, pick } = await resolvePickableRow(model, id);
  const level = row.isPickedDirectly && isLevelMark(row.mark) ? row.mark : undefined;
  await session.enable([{ ...pick, level }], { withDeps: true });
  const count = session.state.picks.filter(({ dependencyOf }) => dependencyOf?.includes(pick.name)).length;
  if (count === 0) return { message: 'Picked. It uses nothing else in the project.' };
  return { message: `Picked with ${pluralize(count, 'declaration')} that it uses. o lists them.` };
}

/** Raises or lowers the session's token budget by one step. */
export async function stepBudget({ session }: PaneModel, step: 1 | -1): Promise<ActionOutcome> {
  const current = session.budget || Number.POSITIVE_INFINITY;
  const higher = BUDGET_STEPS.find((budget) => budget > current) ?? 0;
  const next = step > 0 ? higher : BUDGET_STEPS.findLast((budget) => budget < current);
  if (next === undefined) return { message: 'For a lower budget, run /codebase budget N.' };
  await session.setBudget(next);
  return { message: next === 0 ? 'Budget: no limit.' : `Budget: ${abbreviateNumber(next)} tokens.` };
}

async function resolvePickableRow(model: PaneModel, id: RowId): Promise<{ row: PaneRow; pick: ContextPick }> {
  const subject = parseRowSubject(id);
  const [row, pick] = [(await RowBuilder.create(model)).buildById(id), toSubjectPick(subject)];
  if (row && pick) return { row, pick };
  if (subject.kind === 'identity') throw new UserError('An identity file has no levels. Space switches it off or on.');
  throw new UserError('A skipped file cannot be picked. Remove it from the ignore rules first.');
}

/** A resource or pattern keeps its own levels, so it gets none here. A lines pick follows its text through edits. */
function toRowPickRequest({ kind, defaultLevel }: PaneRow, pick: ContextPick): PickRequest {
  return { ...pick, level: kind === 'group' ? undefined : defaultLevel, follow: true };
}

/** Returns the picks of parent folders that share this folder's row (as in `a/b/c/`), or else the pick itself. */
function findPicksSharingRow({ folders, session }: PaneModel, pick: ContextPick): ContextPick[] {
  const sharesRow = ({ kind, name }: ContextPick): boolean =>
    kind === 'path' && pick.name.startsWith(`${name}/`) && folders.getSingleChildChain(name).includes(pick.name);
  const sharingPicks = pick.kind === 'path' ? session.state.picks.filter(sharesRow) : [];
  return sharingPicks.length > 0 ? sharingPicks : [pick];
}
