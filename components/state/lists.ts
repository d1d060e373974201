import type { ReadTarget } from '../../src/pane/document.js';
import type { PaneRow } from '../../src/pane/protocol/rows.js';
import type { ListEntry } from '../../src/pane/protocol/views.js';
import type { RowId } from '../../src/pane/row-id.js';
import type { ListCursor, ListItem, ListViewport } from './cursor.js';
import { moveCursor, reconcileCursor, scrollCursor } from './cursor.js';
import { getCurrentFindItem, getFindItems } from './find-items.js';
import { computeLayout, findSlotByName, type PanelSlot } from './layout.js';
import { getEntryItems, getListEntries } from './pages.js';
import { createCursorAtRow, findRowOfLine, getCurrentDocument, getReaderLayout } from './reader-rows.js';
import { getActiveList, getListBehindReader, type ListName, type PaneState, setCursor } from './state.js';
import { getCurrentTreeItem, getFlattenedTree } from './tree.js';

/** Updates the cursor of every list on the screen, so that it is on its item and visible. */
export function reconcileCursors(state: PaneState): PaneState {
  const cursors = { ...state.cursors };
  for (const slot of computeLayout(state).flat()) {
    const { name } = slot;
    if (name === 'files' || isPanelCollapsed(state, name) || isShownFromTop(state, name)) continue;
    const items = getListItems(state, name, slot);
    if (items.length === 0) continue;
    const cursor = cursors[name] ?? (name === 'reader' ? getInitialReaderCursor(state) : undefined);
    cursors[name] = reconcileCursor(cursor, { items, height: slot.height - 1 });
  }
  return { ...state, cursors };
}

/** Whether the Agent, Graph or Identity panel shows its summary lines rather than its list of entries. */
export function isPanelCollapsed(state: PaneState, name: ListName): boolean {
  return (name === 'agent' || name === 'graph' || name === 'identity') && getListBehindReader(state) !== name;
}

/** Whether a list is drawn from its first row and without its cursor, which keeps its place for when the user returns. */
export function isShownFromTop({ focus }: PaneState, name: ListName): boolean {
  return name === 'changes' ? focus !== 'changes' : name === 'resources' && focus === 'changes';
}

/** Moves the active list's cursor by `count` lines or screenfuls. */
export function moveInActiveList(state: PaneState, count: number, unit: 'line' | 'screen'): PaneState {
  return changeCursor(state, getActiveList(state), (cursor, list) => {
    if (unit === 'line') return moveCursor(cursor, list, count);
    const distance = Math.sign(count) * Math.max(1, Math.floor(Math.abs(count) * (list.height - 1)));
    // Scroll as far as the cursor moves, so that paging shows only new lines.
    return moveCursor({ ...cursor, top: scrollCursor(cursor, list, distance).top }, list, distance);
  });
}

export function scrollList(state: PaneState, name: ListName, distance: number): PaneState {
  return changeCursor(state, name, (cursor, list) => scrollCursor(cursor, list, distance));
}

/** Returns the pickable row under the cursor, in whichever list is active. */
export function getCurrentRow(state: PaneState): PaneRow | undefined {
  const name = getActiveList(state);
  if (name === 'find') return getCurrentFindItem(state)?.match?.row;
  return name === 'resources' ? getCurrentTreeItem(state)?.row : getCurrentEntry(state)?.rowData;
}

/** Returns the entry under the cursor. Undefined in the tree, the Find panel and the reader, which have no entries. */
export function getCurrentEntry(state: PaneState): ListEntry | undefined {
  const name = getActiveList(state);
  const slot = findSlotByName(state, name);
  if (!slot || name === 'resources' || name === 'find' || name === 'reader') return undefined;
  return getEntryItems(state, name, slot.width)[state.cursors[name]?.index ?? 0]?.entry;
}

/** Returns the id of the row that keys such as Space act on. On a detail page, it defaults to the page's own row. */
export function getCurrentRowId(state: PaneState): RowId | undefined {
  const { overlay } = state;
  const detailRowId = overlay?.kind === 'detail' && getActiveList(state) === 'page' ? overlay.row : undefined;
  return getCurrentEntry(state)?.row ?? getCurrentRow(state)?.id ?? detailRowId;
}

/** Returns what the preview shows and `v` opens for the item under the cursor. */
export function getCurrentReadTarget(state: PaneState): ReadTarget | undefined {
  const name = getActiveList(state);
  if (name === 'context') return { kind: 'context' };
  const row = getCurrentRowId(state);
  const line = name === 'find' ? getCurrentFindItem(state)?.match?.line : undefined;
  return getCurrentEntry(state)?.readTarget ?? (row === undefined ? undefined : { kind: 'row', row, line });
}

/** Returns the rows that `a` picks: all find matches, or the section around the cursor, such as a symbol's callers. */
export function getSectionRowIds(state: PaneState): RowId[] {
  const name = getActiveList(state);
  if (name === 'find') return getFindItems(state).flatMap(({ match }) => match?.row.id ?? []);
  if (name === 'changes')
    return (state.shownChanges?.files ?? []).flatMap(({ path, status }) => (status === 'deleted' ? [] : path));
  if (name === 'resources' || name === 'reader' || name === 'identity') return [];
  const entries = getListEntries(state, name) ?? [];
  const currentIndex = entries.indexOf(getCurrentEntry(state) as ListEntry);
  const start = entries.findLastIndex(({ line }, at) => line.length === 0 && at < currentIndex);
  const end = entries.findIndex(({ line }, at) => line.length === 0 && at > currentIndex);
  return entries.slice(start + 1, end === -1 ? undefined : end).flatMap(({ rowData }) => rowData?.id ?? []);
}

/** Returns the screen rows of any list, for moving its cursor. */
export function getListItems(state: PaneState, name: ListName, slot: PanelSlot): readonly ListItem[] {
  if (name === 'resources') return getFlattenedTree(state).items;
  if (name === 'reader') return getReaderLayout(state).rows;
  return name === 'find' ? getFindItems(state) : getEntryItems(state, name, slot.width);
}

function getInitialReaderCursor(state: PaneState): ListCursor {
  const { lines = [], start = 0 } = getCurrentDocument(state) ?? {};
  return state.reader?.savedCursor ?? createCursorAtRow(state, findRowOfLine(state, lines[start]));
}

type CursorChange = (cursor: ListCursor, list: ListViewport) => ListCursor;

function changeCursor(state: PaneState, name: ListName, change: CursorChange): PaneState {
  const [slot, cursor] = [findSlotByName(state, name), state.cursors[name]];
  if (!slot || !cursor) return state;
  const list = { items: getListItems(state, name, slot), height: Math.max(1, slot.height - 1) };
  return setCursor(state, name, change(cursor, list));
}
