// The key handlers of the reader.
import { pluralize } from '../../src/base/format.js';
import { type DocumentLine, isCodeLine, type LineSelection, type ReadTarget } from '../../src/pane/document.js';
import { findSlotByName } from './layout.js';
import { getCurrentReadTarget, moveInActiveList, scrollList } from './lists.js';
import type { ReaderRow } from './reader-layout.js';
import {
  createCursorAtRow,
  getCurrentDocument,
  getCurrentLine,
  getReaderLayout,
  getSelectedLines,
  getSelectedRowRange,
} from './reader-rows.js';
import { addEffect, type PaneState, requestAction, setCursor, setReader, showMessage, updateReader } from './state.js';

const NOT_FILE_LINES_MESSAGE = 'Move the cursor to a line of code first.';

/** Opens the reader. If one is already open, closing the new one returns to it. */
export function openReader(state: PaneState, target: ReadTarget): PaneState {
  const previous = state.reader && { ...state.reader, savedCursor: state.cursors.reader };
  return setReader(state, { target, previous });
}

/** Opens the item under the cursor in the reader. */
export function readCurrentItem(state: PaneState): PaneState {
  const target = getCurrentReadTarget(state);
  return target ? openReader(state, target) : showMessage(state, 'Move the cursor to a file first.');
}

/** Scrolls the preview by half its height. */
export function scrollPreview(state: PaneState, step: 1 | -1): PaneState {
  return scrollList(state, 'reader', step * Math.ceil((findSlotByName(state, 'reader')?.height ?? 0) / 2));
}

/** Handles Esc in the reader: clears the selection, else ends the search, else closes the reader. */
export function escapeReader(state: PaneState): PaneState {
  if (isSelecting(state)) return clearSelection(state);
  return state.reader?.search === undefined ? closeReader(state) : updateReader(state, { search: undefined });
}

export function closeReader(state: PaneState): PaneState {
  return setReader(state, state.reader?.previous);
}

/** Whether a selection of lines is active in the reader. */
export function isSelecting({ reader }: PaneState): boolean {
  return reader?.selectionAnchor !== undefined;
}

/** Starts or cancels a selection of lines in the reader. */
export function toggleSelection(state: PaneState): PaneState {
  return isSelecting(state) ? clearSelection(state) : startSelection(state);
}

/** Starts a selection at the cursor's line, unless one is already active. */
export function startSelection(state: PaneState): PaneState {
  const selectionAnchor =
    state.reader?.selectionAnchor ?? getReaderLayout(state).rows[getSelectedRowRange(state)[0]]?.id;
  return updateReader(state, { selectionAnchor });
}

export function clearSelection(state: PaneState): PaneState {
  return updateReader(state, { selectionAnchor: undefined });
}

export function extendSelection(state: PaneState, step: 1 | -1): PaneState {
  return moveInActiveList(startSelection(state), step, 'line');
}

/** Jumps to the next or previous hunk of a diff, or symbol or section of a file. */
export function jumpToLandmark(state: PaneState, step: 1 | -1): PaneState {
  return jumpToLine(state, step, getCurrentDocument(state)?.diff ? 'hunk' : 'symbol', (line) => !!line.isLandmark);
}

/** Jumps to the next or previous file of a diff or a folder's document. */
export function jumpToFile(state: PaneState, step: 1 | -1): PaneState {
  return jumpToLine(state, step, 'file', ({ kind }) => kind === 'file' || kind === 'heading');
}

/** Moves the reader's cursor to the row at this index. */
export function goToRow(state: PaneState, row: number): PaneState {
  return setCursor(state, 'reader', createCursorAtRow(state, row, state.cursors.reader));
}

/** Moves the cursor to a file's heading, if the open diff has that file. */
export function goToFileHeading(state: PaneState, path: string): PaneState {
  const heading = state.reader && getReaderLayout(state).headings.find(({ line }) => line.path === path);
  return heading ? goToRow(state, heading.row) : state;
}

/** Searches the document from the cursor on. A query such as `:30` goes to that line number instead. */
export function searchReader(state: PaneState, text: string): PaneState {
  const number = Number(/^:(\d+)$/.exec(text)?.[1]);
  if (Number.isNaN(number)) return goToNextMatch(updateReader(state, { search: text }), 1, 0);
  const { rows } = getReaderLayout(state);
  const path = getCurrentLine(state)?.path;
  const at = rows.findIndex(
    ({ line }) => line.path === path && line.kind !== 'removed' && (line.number ?? 0) >= number,
  );
  return goToRow(
    state,
    at === -1 ? rows.findLastIndex(({ line, isSelectable }) => isSelectable && line.path === path) : at,
  );
}

/** Goes to the next or previous search match, wrapping around. With a `skip` of 0, the cursor's own line can match. */
export function goToNextMatch(state: PaneState, step: 1 | -1, skip: number = 1): PaneState {
  const search = state.reader?.search;
  const pattern = buildSearchPattern(search);
  const matches = getReaderLayout(state).rows.flatMap((row, at) =>
    pattern && startsMatchingLine(row, ({ text }) => text.search(pattern) >= 0) ? at : [],
  );
  if (matches.length === 0)
    return showMessage(updateReader(state, { search: undefined }), `No matches for "${search}".`);
  const from = (state.cursors.reader?.index ?? 0) + step * skip;
  const next = step > 0 ? matches.find((at) => at >= from) : matches.findLast((at) => at <= from);
  const row = next ?? matches.at(step > 0 ? 0 : -1) ?? 0;
  const matchPosition = `${matches.indexOf(row) + 1} of ${pluralize(matches.length, 'match', 'matches')}`;
  return updateReader(goToRow(state, row), { matchPosition });
}

/** Returns a pattern for literal text. It is case-sensitive only if the text has a capital letter. */
export function buildSearchPattern(text: string | undefined): RegExp | undefined {
  if (!text) return undefined;
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), text === text.toLowerCase() ? 'gi' : 'g');
}

/** Picks the selected lines. With no selection, toggles the note or file on this line, or the symbol around it. */
export function pickInReader(state: PaneState): PaneState {
  const row = getCurrentLine(state)?.row;
  if (row !== undefined && !isSelecting(state)) return requestAction(state, { kind: 'toggle', row });
  const lines = getSelectedFileLines(state);
  if (!lines) return showMessage(state, NOT_FILE_LINES_MESSAGE);
  return requestAction(clearSelection(state), { kind: isSelecting(state) ? 'pickLines' : 'toggleAround', lines });
}

export function canPickInReader(state: PaneState): boolean {
  const { row, number } = getCurrentLine(state) ?? {};
  return isSelecting(state) || row !== undefined || number !== undefined;
}

/** Copies the selected code lines, or the cursor's line, to the clipboard. */
export function copySelection(state: PaneState): PaneState {
  const lines = getSelectedLines(state).filter(isCodeLine);
  const text = lines.map((line) => `${line.source ?? line.text}\n`).join('');
  const copied = addEffect(clearSelection(state), { type: 'copy', text });
  return showMessage(copied, `Copied ${pluralize(lines.length, 'line')}.`);
}

/** Opens the user's editor at the reader's current line. */
export function editAtCursor(state: PaneState): PaneState {
  const lines = getSelectedFileLines(state) ?? getCursorFileLine(state);
  return lines ? requestAction(state, { kind: 'editLines', lines }) : showMessage(state, NOT_FILE_LINES_MESSAGE);
}

/** Asks the engine for the definitions or the callers of the names on the cursor's line. */
export function followNameAtCursor(state: PaneState, kind: 'goToDefinition' | 'listCallers'): PaneState {
  const unselected = clearSelection(state);
  const lines =
    getSelectedFileLines(unselected) ??
    (kind === 'listCallers' && getCurrentLine(state)?.anchorLine ? getCursorFileLine(state) : undefined);
  if (!lines) return showMessage(state, NOT_FILE_LINES_MESSAGE);
  return requestAction(unselected, { kind, lines }, { label: 'searching', blocksRowKeys: true });
}

/** Returns the selection as a line range of the current file. In a diff, it ends with the file in which it starts. */
export function getSelectedFileLines(state: PaneState): LineSelection | undefined {
  const numbered = getSelectedLines(state).filter(({ number }) => number !== undefined);
  const path = numbered[0]?.path ?? getCurrentDocument(state)?.path;
  const inFile = numbered.filter((line) => (line.path ?? path) === path);
  const present = inFile.filter(({ kind }) => kind !== 'removed');
  const start = present[0]?.number ?? inFile[0]?.anchorLine;
  if (path === undefined || start === undefined) return undefined;
  const removed = present.length > 0 ? undefined : inFile.map(({ text }) => text).join('\n');
  return { path, range: [start, present.at(-1)?.number ?? start], firstLineText: present[0]?.text, removed };
}

/** Returns the file and line that the cursor refers to, even on a heading, a note or a removed line. */
export function getCursorFileLine(state: PaneState): LineSelection | undefined {
  const { path = getCurrentDocument(state)?.path, anchorLine, number = 1 } = getCurrentLine(state) ?? {};
  return path === undefined ? undefined : { path, range: [anchorLine ?? number, anchorLine ?? number] };
}

function startsMatchingLine(
  { isSelectable, line, facingLine }: ReaderRow,
  matches: (line: DocumentLine) => boolean,
): boolean {
  return isSelectable && (matches(line) || (facingLine !== undefined && matches(facingLine)));
}

function jumpToLine(state: PaneState, step: 1 | -1, noun: string, matches: (line: DocumentLine) => boolean): PaneState {
  const { rows } = getReaderLayout(state);
  for (let at = (state.cursors.reader?.index ?? 0) + step; rows[at]; at += step) {
    if (startsMatchingLine(rows[at] as ReaderRow, matches)) return goToRow(state, at);
  }
  return showMessage(state, `No ${noun} ${step > 0 ? 'below' : 'above'}.`);
}
