import { formatNumber, truncate } from '../../base/format.js';
import type { PaneModel } from '../model.js';
import type { ListEntry } from '../protocol/views.js';
import { bold, dim, plain, type StyledLine } from '../styled-line.js';
import { RowBuilder } from './row-builder.js';

const MAX_SECTION_ENTRIES = 300;
const MAX_CHARACTERS_PER_LINE = 2000;

/** Returns a blank line, a heading with the total, and the entries. Returns nothing if there are no entries. */
export function buildEntrySection(title: string, entries: ListEntry[], total: number = entries.length): ListEntry[] {
  if (entries.length === 0) return [];
  const shown = entries.slice(0, MAX_SECTION_ENTRIES);
  const rest = total > shown.length ? [createRemarkEntry(`and ${formatNumber(total - shown.length)} more`)] : [];
  return [{ line: [] }, { line: [bold(title), dim(`  ${formatNumber(total)}`)] }, ...shown, ...rest];
}

/** Adds the current mark and token count to each entry that represents a tree row. */
export async function attachRowData(model: PaneModel, entries: readonly ListEntry[]): Promise<ListEntry[]> {
  const rows = await RowBuilder.create(model);
  return entries.map((entry) => {
    const rowData = entry.rowData ?? (entry.row === undefined ? undefined : rows.buildById(entry.row));
    return rowData ? { ...entry, rowData: { ...rowData, caption: undefined, isTaskItem: undefined } } : entry;
  });
}

export function createTextEntry(text: string): ListEntry {
  return { line: [plain(text)] };
}

/** Creates a dim entry for a message from the pane itself. */
export function createRemarkEntry(text: string): ListEntry {
  return { line: [dim(text)] };
}

/** Returns a blank line and a dim message. */
export function buildRemarkParagraph(text: string): ListEntry[] {
  return [{ line: [] }, createRemarkEntry(text)];
}

/** Creates a pickable entry for a file. Enter jumps to the file's row in the tree. */
export function createPathEntry(path: string): ListEntry {
  return { line: [plain(path)], row: path };
}

/** Creates a pickable entry for a file. Enter opens the file in the reader, at the given line. */
export function createFileLineEntry(path: string, line: number | undefined): ListEntry {
  return { ...createPathEntry(path), readTarget: { kind: 'row', row: path, line } };
}

/** Returns an entry for each of the first `maxLines` lines of a text, and `overflowHint` if there are more. */
export function buildTextEntries(text: string, maxLines: number, overflowHint: string = ''): ListEntry[] {
  const lines = text.split('\n', maxLines + 2);
  if (lines.at(-1) === '') lines.pop();
  const entries = lines.slice(0, maxLines).map((line) => ({ line: styleTextLine(line) }));
  return lines.length > maxLines ? [...entries, createRemarkEntry(`… ${overflowHint}`)] : entries;
}

/** Styles a line just enough to show the text's structure: bold headings, and dim comments and fences. */
function styleTextLine(raw: string): StyledLine {
  const text = truncate(raw, MAX_CHARACTERS_PER_LINE).replaceAll('\t', '  ');
  if (/^(#{1,3} [A-Z]|\/\/ (Complete contents|Directory Tree))/.test(text)) return [bold(text)];
  return [/^\s*(\/\/|\/\*|\*\/|\* |\*$|# |```)/.test(text) ? dim(text) : plain(text)];
}
