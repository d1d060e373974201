import { UserError } from '../../base/errors.js';
import { pluralize } from '../../base/format.js';
import type { LineRange } from '../../base/line-range.js';
import { spansContainLine } from '../../context/spans.js';
import { formatLinesPickName, getPickFragment } from '../../picks/picks.js';
import type { LineSelection } from '../document.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import { toNumberedLines } from '../reader/lines.js';
import { parseRowSubject, toSubjectPick } from '../row-subject.js';
import { findEnclosingRowId } from '../views/locations.js';

/** Picks the lines that are selected in the reader. */
export async function pickLines(model: PaneModel, selection: LineSelection): Promise<ActionOutcome> {
  const [start, end] = relocateLines(model, selection);
  const name = formatLinesPickName(selection.path, [start, end]);
  await model.session.enable([{ name, kind: 'lines', follow: true }]);
  return { message: `Picked ${pluralize(end - start + 1, 'line')}. u undoes it.` };
}

/** Removes the symbol or lines pick that contains the line. If there is none, picks the code around the line. */
export async function togglePickAroundLine(model: PaneModel, selection: LineSelection): Promise<ActionOutcome> {
  const { path } = selection;
  const [line] = relocateLines(model, selection);
  const marks = await model.getMarks();
  for (const pick of marks.getFragmentPicks(path).filter(({ level }) => level !== 'map')) {
    if (!spansContainLine(await model.locatePick(pick), line)) continue;
    await model.session.disable([pick]);
    return { message: `Unpicked ${getPickFragment(pick)}.` };
  }
  if (marks.getFileMark(path).mark === 'whole') return { message: 'The whole file is already picked.' };
  const pick = toSubjectPick(parseRowSubject(await findEnclosingRowId(model, { file: path, line })));
  if (pick) await model.session.enable([{ ...pick, level: 'whole', follow: true }]);
  return { message: pick && `Picked ${getPickFragment(pick)}.` };
}

/** Returns the current range of a selection. The agent may have inserted lines above it while the user was typing. */
export function relocateLines(model: PaneModel, { path, range, firstLineText }: LineSelection): LineRange {
  const [start, end] = range;
  const read = model.readFileText(path);
  if ('problem' in read) throw new UserError(`Cannot read ${path}: ${read.problem}.`);
  const lines = toNumberedLines(read.text);
  const [nearestOffset] = lines
    .filter(({ text }) => text === firstLineText)
    .map(({ number = 0 }) => number - start)
    .sort((a, b) => Math.abs(a) - Math.abs(b));
  const shiftAndClamp = (line: number): number => Math.max(1, Math.min(line + (nearestOffset ?? 0), lines.length));
  return [shiftAndClamp(start), shiftAndClamp(end)];
}
