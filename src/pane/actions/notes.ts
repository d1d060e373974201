import { UserError } from '../../base/errors.js';
import { formatNumber, pluralize } from '../../base/format.js';
import { formatLinesPickName, type PickRequest } from '../../picks/picks.js';
import { formatProblem } from '../../review/problems/open-problem.js';
import type { NoteTarget } from '../document.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import { splitRowId } from '../row-id.js';
import { parseRowSubject, toGroupRowId, toSubjectPick } from '../row-subject.js';
import { relocateLines } from './lines.js';

const MAX_PROBLEMS_NOTED = 40;

/** Adds a note for the agent, attached to a row or to selected lines if `target` is given. */
export async function addNoteFromPane(
  model: PaneModel,
  text: string,
  target?: NoteTarget,
  inReview?: boolean,
): Promise<ActionOutcome> {
  const note = target === undefined ? { text } : composeNote(model, text, target, inReview);
  const review = inReview ? { path: target && getTargetPath(target) } : undefined;
  const id = await model.session.addNote(note.text, { on: note.on, review });
  const reveal = target === undefined ? [toGroupRowId({ kind: 'note', name: `note:${id}` })] : undefined;
  return { message: 'Note saved. It is sent with your next prompt.', reveal };
}

/** Adds a note that asks the agent to fix the current problems. */
export async function addProblemsNote({ problems: { merged: problems }, session }: PaneModel): Promise<ActionOutcome> {
  if (problems.length === 0) return { message: 'No problems found.' };
  const rest = problems.length - MAX_PROBLEMS_NOTED;
  const lines = problems.slice(0, MAX_PROBLEMS_NOTED).map((problem) => `- ${formatProblem(problem)}`);
  if (rest > 0) lines.push(`and ${formatNumber(rest)} more`);
  const text = ['Fix what these changes broke:', ...lines].join('\n');
  if (session.notes.some((note) => !note.done && !note.otherConversation && note.text === text))
    return { message: 'A note already lists these problems.' };
  await session.addNote(text, { review: {} });
  return { message: `Noted ${pluralize(problems.length, 'problem')} for your next prompt.` };
}

/** Attaches pasted text under a new name (`text:paste`, `text:paste-2`, …), so that it replaces no earlier paste. */
export async function attachPastedText({ session }: PaneModel, pasted: string): Promise<ActionOutcome> {
  if (pasted.trim() === '') throw new UserError('The paste is empty.');
  const takenNames = new Set(session.state.choices.picks.map(({ name }) => name));
  let name = 'paste';
  for (let count = 2; takenNames.has(`text:${name}`); count++) name = `paste-${count}`;
  // Terminals paste line breaks as carriage returns, which `attach` would treat as overwritten lines.
  await session.attach(name, pasted.includes('\n') ? pasted : pasted.replaceAll('\r', '\n'));
  const reveal = [toGroupRowId({ kind: 'text', name: `text:${name}` })];
  return { message: `Attached as text:${name}. u undoes it.`, reveal };
}

function getTargetPath(target: NoteTarget): string {
  return typeof target === 'string' ? splitRowId(target).base : target.path;
}

/**
 * Returns a note's text and subject. A pick cannot refer to deleted code, so the text quotes it or names its file. A
 * review's note on a whole file also only names it, because the agent has just edited that file.
 */
function composeNote(
  model: PaneModel,
  text: string,
  target: NoteTarget,
  inReview?: boolean,
): { text: string; on?: PickRequest } {
  const path = getTargetPath(target);
  const removed = typeof target === 'string' ? undefined : target.removed;
  const quote = removed ? `\n\nAbout these removed lines:\n${removed.replace(/^/gm, '    ')}` : '';
  if (!model.project.reader.version(path)) return { text: `${path}, which is deleted: ${text}${quote}` };
  if (inReview && target === path) return { text: `${path}: ${text}` };
  if (typeof target === 'string') return { text, on: toSubjectPick(parseRowSubject(target)) };
  return { text: text + quote, on: { name: formatLinesPickName(path, relocateLines(model, target)), kind: 'lines' } };
}
