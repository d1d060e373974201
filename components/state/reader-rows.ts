// Finds the reader's document, its rows, and the lines under the cursor and in the selection.
import { isDeepStrictEqual } from 'node:util';
import { memoizeLast } from '../../src/base/memoize.js';
import type { DocumentLine, ReaderDocument } from '../../src/pane/document.js';
import { type ListCursor, placeCursor } from './cursor.js';
import { findSlotByName } from './layout.js';
import { layOutDocument, MIN_SIDE_BY_SIDE_WIDTH, type ReaderLayout, type ReaderRow } from './reader-layout.js';
import type { PaneState } from './state.js';

/** Below this width, each side would be too narrow to read, even if the user asked for two. */
const MIN_TWO_COLUMN_WIDTH = 60;
const EMPTY_LAYOUT: ReaderLayout = { rows: [], headings: [], hasLandmarks: false };
/** Room for a hunk's context lines, its header and its file's heading. */
const ROWS_ABOVE_CURSOR = 5;

/** Returns the open reader's document, or undefined while it loads. With no reader, returns the latest preview. */
export function getCurrentDocument({ reader, view: { document } }: PaneState): ReaderDocument | undefined {
  if (!reader) return document?.request.isPreview ? document : undefined;
  return isDeepStrictEqual(document?.request, { target: reader.target, isPreview: false }) ? document : undefined;
}

/** Returns the current document wrapped into screen rows for the reader's width. */
export function getReaderLayout(state: PaneState): ReaderLayout {
  const document = getCurrentDocument(state);
  const width = findSlotByName(state, 'reader')?.width;
  return document && width ? layOutDocument(document, width, isSideBySide(state)) : EMPTY_LAYOUT;
}

export function canShowSideBySide(state: PaneState): boolean {
  return (findSlotByName(state, 'reader')?.width ?? 0) >= MIN_TWO_COLUMN_WIDTH;
}

export function isSideBySide(state: PaneState): boolean {
  const isWide = (findSlotByName(state, 'reader')?.width ?? 0) >= MIN_SIDE_BY_SIDE_WIDTH;
  return canShowSideBySide(state) && (state.prefersSideBySide ?? isWide);
}

/** Returns the document line under the reader's cursor. */
export function getCurrentLine(state: PaneState): DocumentLine | undefined {
  return getReaderLayout(state).rows[state.cursors.reader?.index ?? 0]?.line;
}

/** Returns the index of the first visible document line. */
export function getTopLineIndex(state: PaneState): number {
  const line = getReaderLayout(state).rows[state.cursors.reader?.top ?? 0]?.line;
  return line ? findLineIndex(getCurrentDocument(state), line) : 0;
}

/** Returns the index of the first row that shows a line. */
export function findRowOfLine(state: PaneState, line: DocumentLine | undefined): number {
  return Math.max(
    0,
    getReaderLayout(state).rows.findIndex((row) => line && (row.line === line || row.facingLine === line)),
  );
}

/** Creates a reader cursor on a row. A file heading scrolls to the top, and other rows keep some context above. */
export function createCursorAtRow(state: PaneState, row: number, previous?: ListCursor): ListCursor {
  const { rows } = getReaderLayout(state);
  const height = (findSlotByName(state, 'reader')?.height ?? 2) - 1;
  return placeCursor({ items: rows, height }, row, rows[row]?.line.file ? 0 : ROWS_ABOVE_CURSOR, previous);
}

/** Returns the first and last row of the selected lines. With no selection, those of the cursor's line. */
export function getSelectedRowRange(state: PaneState): [first: number, last: number] {
  const { rows } = getReaderLayout(state);
  const current = state.cursors.reader?.index ?? 0;
  const found = findRowById(rows, state.reader?.selectionAnchor);
  const anchor = found === -1 ? current : found;
  let [first, last] = [Math.min(anchor, current), Math.max(anchor, current)];
  while (rows[first]?.isSelectable === false) first--;
  while (rows[last + 1]?.isSelectable === false) last++;
  return [first, last];
}

/** Returns the selected lines, or the cursor's line. Side by side, a selected row holds its old and its new line. */
export function getSelectedLines(state: PaneState): readonly DocumentLine[] {
  const [first, last] = getSelectedRowRange(state);
  const rows = getReaderLayout(state).rows.slice(first, last + 1);
  const isSelecting = state.reader?.selectionAnchor !== undefined;
  const lines: DocumentLine[] = [];
  for (const { isSelectable, line, facingLine } of rows) {
    if (isSelectable && facingLine && isSelecting) lines.push(facingLine);
    if (isSelectable) lines.push(line);
  }
  return lines;
}

const findRowById = memoizeLast((rows: readonly ReaderRow[], id: string | undefined) =>
  id === undefined ? -1 : rows.findIndex((row) => row.id === id || row.otherId === id),
);

const findLineIndex = memoizeLast(
  (document: ReaderDocument | undefined, line: DocumentLine) => document?.lines.indexOf(line) ?? 0,
);
