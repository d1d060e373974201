import type { ListEntry } from '../../src/pane/protocol/views.js';
import { plain, type StyledLine } from '../../src/pane/styled-line.js';
import { MARK_AND_TOKENS_WIDTH } from '../row-line.js';
import { justifyLine, measureLineWidth, truncateLineEnd, wrapLine } from '../text/fit.js';
import type { ListItem } from './cursor.js';

/** One screen row of an entry. A wrapped entry has several, and the cursor stops on the first. */
export interface EntryItem extends ListItem {
  line: StyledLine;
  entry: ListEntry;
}

/** Whether the cursor stops on an entry, because it leads somewhere. */
export function isSelectableEntry({ row, action, readTarget, page, problemIds }: ListEntry): boolean {
  return (row ?? action ?? readTarget ?? page ?? problemIds) !== undefined;
}

/** Turns entries into screen rows of the given width. Unless `wraps` is set, each entry takes one row. */
export function wrapEntries(entries: readonly ListEntry[] | undefined, width: number, wraps: boolean): EntryItem[] {
  const items: EntryItem[] = [];
  const occurrences = new Map<string, number>();
  for (const entry of entries ?? []) {
    const { rightText, rowData, hangingIndent, id: key = entry.row } = entry;
    // A path with a checkbox stays on one row, as in the tree.
    const lines = wraps && (!rowData || hangingIndent !== undefined) ? wrapEntryLine(entry, width) : [entry.line];
    // One file can appear in several sections of a list, and each appearance needs its own id.
    if (key !== undefined) occurrences.set(key, (occurrences.get(key) ?? 0) + 1);
    for (const [at, line] of lines.entries()) {
      const isSelectable = at === 0 && isSelectableEntry(entry);
      const id = isSelectable && key !== undefined ? `${key}\n${occurrences.get(key)}` : undefined;
      const justified = at === 0 && rightText && !rowData ? justifyLine(line, rightText, width) : line;
      items.push({ id, isSelectable, entry, line: justified });
    }
  }
  return items;
}

function wrapEntryLine({ line, rightText, rowData, hangingIndent, maxRows }: ListEntry, width: number): StyledLine[] {
  if (maxRows === 1) return [line];
  const reservedWidth = (rowData ? MARK_AND_TOKENS_WIDTH : 0) + (rightText ? measureLineWidth(rightText) + 1 : 0);
  const textWidth = Math.max(4, width - reservedWidth);
  const rows = wrapLine(line, textWidth, hangingIndent);
  if (maxRows === undefined || rows.length <= maxRows) return rows;
  return [...rows.slice(0, maxRows - 1), truncateLineEnd([...(rows[maxRows - 1] ?? []), plain('…')], textWidth)];
}
