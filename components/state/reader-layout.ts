// Wraps a document into screen rows. Each file of a diff is laid out once for a width, so a change costs only that file.
import { memoizeLast } from '../../src/base/memoize.js';
import {
  type DocumentLine,
  getLineId,
  isAnnotationLine,
  isCodeLine,
  type ReaderDocument,
} from '../../src/pane/document.js';
import { pairDiffLines } from '../../src/pane/reader/line-pairs.js';
import { measureLineWidth } from '../text/fit.js';
import { measureTextWidth, sliceToWidth } from '../text/text-width.js';
import type { ListItem } from './cursor.js';

/** The characters `from` to `to` of a line, which fit on one row. */
export interface LineSlice {
  line: DocumentLine;
  lineId: string;
  from: number;
  to: number;
  /** The indent of a continuation row, which places it under its line's text. */
  indent: number;
}

/** One screen row of the reader. */
export interface ReaderRow extends ListItem {
  id: string;
  /** The line that keys act on. Side by side, it is the new one, unless the row has only an old one. */
  line: DocumentLine;
  /** Side by side, the removed line that faces `line`. */
  facingLine?: DocumentLine;
  /** One slice for the whole width, or the old and the new side, of which one can be empty. */
  slices: readonly [LineSlice] | readonly [before: LineSlice | undefined, after: LineSlice | undefined];
  lineNumberWidth: number;
}

/** A file's heading in a diff, with the index of its row. */
export interface HeadingRow {
  line: DocumentLine;
  row: number;
}

export interface ReaderLayout {
  rows: readonly ReaderRow[];
  headings: readonly HeadingRow[];
  /** Whether `]` has anywhere to stop. */
  hasLandmarks: boolean;
}

/** The narrowest reader that shows a diff side by side. It is what the file list leaves of 160 columns. */
export const MIN_SIDE_BY_SIDE_WIDTH = 127;
/** The sign and the space after a line number. */
const SIGN_WIDTH = 2;
const LAST_PUNCTUATION = /[(,./][^(,./]*$/;

const rowsByHeading = new WeakMap<DocumentLine, { key: string; rows: readonly ReaderRow[] }>();

/** Lays out a document. The engine replaces a file's heading whenever any line of that file changes. */
export const layOutDocument = memoizeLast(
  ({ lines }: ReaderDocument, width: number, isSideBySide: boolean): ReaderLayout => {
    const rows: ReaderRow[] = [];
    const headings: HeadingRow[] = [];
    for (let start = 0, end = 1; start < lines.length; start = end++) {
      while (end < lines.length && lines[end]?.kind !== 'file') end++;
      const first = lines[start] as DocumentLine;
      const key = `${width} ${isSideBySide} ${end - start}`;
      let cached = rowsByHeading.get(first);
      if (cached?.key !== key) cached = { key, rows: layOutSection(lines.slice(start, end), width, isSideBySide) };
      if (first.file) {
        rowsByHeading.set(first, cached);
        headings.push({ line: first, row: rows.length });
      }
      for (const row of cached.rows) rows.push(row);
    }
    return { rows, headings, hasLandmarks: lines.some(({ isLandmark }) => isLandmark) };
  },
);

/** Returns the widths of the old and the new side. The cursor and the divider take a column each. */
export function getSideWidths(width: number): [before: number, after: number] {
  return [(width - 2) >> 1, (width - 1) >> 1];
}

function layOutSection(lines: readonly DocumentLine[], width: number, isSideBySide: boolean): ReaderRow[] {
  const last = lines.reduce((max, { number = 0, oldNumber = 0 }) => Math.max(max, number, oldNumber), 0);
  const lineNumberWidth = last === 0 ? 0 : String(last).length;
  const wrap = (at: number | undefined, columns: number): LineSlice[] => {
    const line = lines[at ?? -1];
    const gutterWidth = SIGN_WIDTH + (line?.file ? measureLineWidth(line.file.counts) + 3 : lineNumberWidth);
    return line ? wrapLineText(line, getLineId(line, at ?? 0), Math.max(4, columns - gutterWidth)) : [];
  };
  const rows: ReaderRow[] = [];
  const addRow = ({ line, lineId }: LineSlice, part: number, slices: ReaderRow['slices'], facing?: LineSlice): void => {
    const id = part === 0 ? lineId : `${lineId}\n${part}`;
    const otherId = part === 0 ? facing?.lineId : undefined;
    rows.push({ id, otherId, isSelectable: part === 0, line, facingLine: facing?.line, slices, lineNumberWidth });
  };
  const addFullRows = (at: number | undefined): void => {
    for (const [part, slice] of wrap(at, width - 1).entries()) addRow(slice, part, [slice]);
  };
  // A new or deleted file has only one side, which gets the whole width.
  const hasBothSides = lines[0]?.file && new Set(lines.filter(isCodeLine).map(({ kind }) => kind)).size > 1;
  if (!isSideBySide || !hasBothSides) {
    for (const at of lines.keys()) addFullRows(at);
    return rows;
  }
  const [beforeWidth, afterWidth] = getSideWidths(width);
  for (const { before, after } of pairDiffLines(lines)) {
    const line = lines[after ?? before ?? 0] as DocumentLine;
    if (!isCodeLine(line) && !isAnnotationLine(line)) addFullRows(after);
    else {
      const [left, right] = [wrap(before, beforeWidth), wrap(after, before === after ? beforeWidth : afterWidth)];
      const facing = after === undefined || before === after ? undefined : left[0];
      for (let part = 0; part < Math.max(left.length, right.length); part++)
        addRow((right[0] ?? left[0]) as LineSlice, part, [left[part], right[part]], facing);
    }
  }
  return rows;
}

function wrapLineText(line: DocumentLine, lineId: string, availableWidth: number): LineSlice[] {
  const { text } = line;
  // These end with a quotation of code, which is cut off rather than wrapped.
  if (line.folded || line.kind === 'caller') return [{ line, lineId, from: 0, to: text.length, indent: 0 }];
  const slices: LineSlice[] = [];
  for (let from = 0, indent = 0; from === 0 || from < text.length; ) {
    const to = findWrapOffset(text, from, availableWidth - indent);
    slices.push({ line, lineId, from, to, indent });
    if (to === text.length) break;
    if (from === 0) indent = Math.min(text.search(/\S|$/) + 2, availableWidth >> 2);
    from = text[to] === ' ' ? to + 1 : to;
  }
  return slices;
}

/** Returns where to wrap: after a space or punctuation if that wastes little of the row, and otherwise mid-word. */
function findWrapOffset(text: string, from: number, availableWidth: number): number {
  // Accents take no cells, so more characters than cells may fit.
  const rest = text.slice(from, from + 4 * availableWidth + 16);
  if (from + rest.length === text.length && measureTextWidth(rest) <= availableWidth) return text.length;
  const fitting = sliceToWidth(rest, availableWidth) || rest;
  const gaps = rest[fitting.length] === ' ' ? [] : [fitting.lastIndexOf(' '), fitting.search(LAST_PUNCTUATION)];
  return from + (gaps.find((gap) => gap > 0.6 * fitting.length) ?? fitting.length - 1) + 1;
}
