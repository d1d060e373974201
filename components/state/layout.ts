import { memoizeLast } from '../../src/base/memoize.js';
import { colorize, plain, type StyledLine } from '../../src/pane/styled-line.js';
import { wrapLine } from '../text/fit.js';
import { getFindItems } from './find-items.js';
import { getCurrentPage, getEntryItems } from './pages.js';
import type { ListName, PaneState, ScreenPoint, TerminalSize } from './state.js';
import { getActiveList, getListBehindReader, isTyping } from './state.js';
import { getFlattenedTree } from './tree.js';

const MIN_WIDE_LAYOUT_COLUMNS = 100;
/** With fewer rows, a preview under a list shows too little to be worth its title bar. */
const MIN_PREVIEW_ROWS = 7;
const MIN_COLUMNS_FOR_ONE_HINT_ROW = 120;
/** In a shorter pane, the changes need the Agent panel's rows. */
const MIN_ROWS_FOR_AGENT_PANEL = 16;
/** How many of the tree's folders and files stay in sight below the changes. */
const MIN_TREE_PATHS = 3;
const MIN_ROWS_FOR_TWO_HINT_ROWS = 18;

/** A panel's rectangle, including its title bar. `reader` is also the preview, and `files` is a diff's file list. */
export interface PanelSlot extends ScreenPoint {
  name: ListName | 'files';
  width: number;
  height: number;
}

type PanelHeight = readonly [name: PanelSlot['name'], height: number];

/** Whether the terminal is too small to draw the pane. */
export function isTooSmall({ columns, rows }: TerminalSize): boolean {
  return columns < 20 || rows < 6;
}

/** Lays out the panels between the header and the footer, as one or two columns of slots. */
export const computeLayout = memoizeLast((state: PaneState): PanelSlot[][] => {
  const { columns, rows } = state.size;
  const { status } = state.view;
  // An error or an offer takes a second header line.
  const top = status?.errors.length || status?.branchOffer || status?.carryOffer ? 2 : 1;
  const height = Math.max(3, rows - top - Math.max(countHintRows(state), renderMessageLines(state).length));
  const stackSlots = (heights: readonly PanelHeight[], x: number, width: number): PanelSlot[] =>
    heights.map(([name, height], at) => ({ name, x, y: top + sumHeights(heights.slice(0, at)), width, height }));
  if (columns < MIN_WIDE_LAYOUT_COLUMNS || state.reader?.target.kind === 'revert')
    return [stackSlots(allocateNarrowHeights(state, height), 0, columns)];
  const isDiff = state.reader?.target.kind === 'diff';
  if (!state.reader && !hasPreviewableRows(state)) return [stackSlots([[getActiveList(state), height]], 0, columns)];
  const listWidth = Math.min(64, Math.max(44, Math.round(columns * 0.4)));
  // From 160 columns on, the file list is narrower, which leaves room for a diff side by side.
  const left = isDiff ? Math.min(44, Math.round(columns * (columns < 160 ? 0.27 : 0.2))) : listWidth;
  return [
    stackSlots(isDiff ? [['files', height]] : allocateListHeights(state, height, left), 0, left),
    stackSlots([['reader', height]], left + 1, columns - left - 1),
  ];
});

/** Returns a panel's slot, or undefined if the panel is not on the screen. */
export function findSlotByName(state: PaneState, name: PanelSlot['name']): PanelSlot | undefined {
  const slots = computeLayout(state).flat();
  return slots.find((slot) => slot.name === name);
}

export function findSlotAtPoint(state: PaneState, { x, y }: ScreenPoint): PanelSlot | undefined {
  const slots = computeLayout(state).flat();
  return slots.find((slot) => x >= slot.x && x < slot.x + slot.width && y >= slot.y && y < slot.y + slot.height);
}

/** Returns how many rows the footer has. The keys for changes need a second one, unless the pane is wide or short. */
export function countHintRows({ size, shownChanges, reader }: PaneState): number {
  const hasManyKeys = shownChanges !== undefined || reader?.target.kind === 'diff';
  return hasManyKeys && size.columns < MIN_COLUMNS_FOR_ONE_HINT_ROW && size.rows >= MIN_ROWS_FOR_TWO_HINT_ROWS ? 2 : 1;
}

/** Wraps the current message for the footer. A long message takes rows from the panels. */
export function renderMessageLines(state: PaneState): StyledLine[] {
  const { message, size } = state;
  if (!message || isTyping(state)) return [];
  const text = message.isError ? colorize('bad', message.text) : plain(message.text);
  return wrapLine([text], size.columns, 0).slice(0, Math.max(1, Math.min(6, size.rows - 5)));
}

/** Allocates rows in a one-column layout. The preview gets the rows that the active list does not need. */
function allocateNarrowHeights(state: PaneState, height: number): PanelHeight[] {
  if (state.reader) return [['reader', height]];
  const heights = allocateListHeights(state, height, state.size.columns);
  const active = getActiveList(state);
  if (active === 'changes') return addPreviewBelowTree(state, heights);
  const at = heights.findIndex(([name]) => name === active);
  const availableRows = heights[at]?.[1] ?? 0;
  const spareRows = availableRows - Math.max(3, 1 + countNeededRows(state, active));
  // Lists other than the tree give half their rows to the preview, because users choose from them by the text.
  const sharesRows = active !== 'resources' && availableRows >= 3 * MIN_PREVIEW_ROWS;
  const previewRows = sharesRows ? Math.max(spareRows, availableRows >> 1) : spareRows;
  const isPageLoading = active === 'page' && !getCurrentPage(state);
  if (previewRows < MIN_PREVIEW_ROWS || !hasPreviewableRows(state) || isPageLoading) return heights;
  return heights.toSpliced(at, 1, [active, availableRows - previewRows], ['reader', previewRows]);
}

/** While the cursor is on a change, its diff is worth more than the rest of the tree. */
function addPreviewBelowTree(state: PaneState, heights: PanelHeight[]): PanelHeight[] {
  const at = heights.findIndex(([name]) => name === 'resources');
  const treeRows = countEssentialTreeRows(state);
  const previewRows = (heights[at]?.[1] ?? 0) - treeRows;
  return previewRows < MIN_PREVIEW_ROWS
    ? heights
    : heights.toSpliced(at, 1, ['resources', treeRows], ['reader', previewRows]);
}

/** Allocates rows to the panels, or to a list that covers them. The changes come first, and the active list gets the rest. */
function allocateListHeights(state: PaneState, height: number, width: number): PanelHeight[] {
  const active = getListBehindReader(state);
  if (state.mode === 'select' || active === 'find' || active === 'page' || active === 'context')
    return [[active, height]];
  // The panels keep their size when an error or a message takes a row or two.
  const steadyHeight = Math.min(state.size.rows - 1 - countHintRows(state), height + 2);
  if (!state.shownChanges) return allocateLowerPanels(state, height, steadyHeight);
  const rows = Math.min(height - 2, countChangesRows(state, steadyHeight, width));
  return [['changes', rows], ...allocateLowerPanels(state, height - rows, steadyHeight - rows)];
}

/** The changes take the rows that they need, but leave room for the picks and a title bar for each panel below. */
function countChangesRows(state: PaneState, height: number, width: number): number {
  const needed = 1 + getEntryItems(state, 'changes', width).length;
  const treeRows = Math.min(countEssentialTreeRows(state), Math.max(2, Math.floor(height / 3)));
  const smallPanelRows = 2 + (hasRoomForAgentPanel(state) ? 1 + countConversationRows(state) : 0);
  const available = height - treeRows - smallPanelRows;
  const share = state.focus === 'changes' ? height : Math.floor(height / (state.focus === 'resources' ? 2 : 4));
  return Math.max(2, Math.min(needed, available, share));
}

/** Returns the height that shows the tree's title, the picks and notes at its top, and its first few files. */
function countEssentialTreeRows(state: PaneState): number {
  const { items } = getFlattenedTree(state);
  const firstPath = items.findIndex(({ isPinnedPick, row }) => !isPinnedPick && row.kind !== 'text');
  return 1 + Math.max(1, Math.min(items.length, Math.max(0, firstPath) + MIN_TREE_PATHS));
}

function hasRoomForAgentPanel({ shownChanges, focus, size }: PaneState): boolean {
  return !shownChanges || focus === 'agent' || size.rows >= MIN_ROWS_FOR_AGENT_PANEL;
}

function countConversationRows({ view }: PaneState): number {
  const count = view.agent?.conversationCount ?? 0;
  return count > 1 ? count : 0;
}

/** Allocates rows to the tree and the small panels. While the cursor is in the changes, the tree gets the rest. */
function allocateLowerPanels(state: PaneState, height: number, steadyHeight: number): PanelHeight[] {
  const active = state.focus === 'changes' ? 'resources' : state.focus;
  const { agent, graph, identity } = state.view;
  const isBelowChanges = state.shownChanges !== undefined;
  const lineLimit = steadyHeight < 11 ? 0 : steadyHeight < 16 ? 1 : steadyHeight < 30 ? 2 : 4;
  const maxLines = isBelowChanges ? Math.floor(lineLimit / 2) : lineLimit;
  const agentLines = Math.max(maxLines && maxLines + 3, Math.min(countConversationRows(state), steadyHeight - 6));
  const heights: PanelHeight[] = [
    ['resources', 1 + Math.min(2 * lineLimit, getFlattenedTree(state).items.length)],
    ...(agent && hasRoomForAgentPanel(state)
      ? [['agent', 1 + Math.min(agent.collapsedLines.length, agentLines)] as const]
      : []),
    ['graph', 1 + Math.min(graph?.collapsedLines.length ?? 1, agent ? Math.ceil(maxLines / 2) : maxLines)],
    ['identity', 1 + Math.min(identity?.collapsedLines.length ?? 1, maxLines)],
  ];
  const isInactive = ([name]: PanelHeight): boolean => name !== active;
  // In a very short pane, drop panels until the active list has a title bar and one row. The Agent panel goes first.
  while (height - sumHeights(heights.filter(isInactive)) < 2) {
    const agentIndex = heights.findIndex((panel) => panel[0] === 'agent' && isInactive(panel));
    heights.splice(agentIndex === -1 ? heights.findLastIndex(isInactive) : agentIndex, 1);
  }
  const rest = height - sumHeights(heights.filter(isInactive));
  // Identity has few entries, so it grows only enough to show them. Its spare rows go to the preview or the tree.
  const spareRows = active === 'identity' ? Math.max(0, rest - 1 - Math.max(1, identity?.entries.length ?? 0)) : 0;
  const extraTreeRows = state.size.columns < MIN_WIDE_LAYOUT_COLUMNS && spareRows >= MIN_PREVIEW_ROWS ? 0 : spareRows;
  return heights.map(([name, rows]) => {
    if (name === active) return [name, rest - extraTreeRows];
    return [name, name === 'resources' ? rows + extraTreeRows : rows];
  });
}

function countNeededRows(state: PaneState, name: ListName): number {
  const tree = getFlattenedTree(state);
  if (name === 'resources' && tree.complete) return tree.items.length;
  if (name === 'find') return getFindItems(state).length || Infinity;
  return name === 'identity' ? (state.view.identity?.entries.length ?? 0) : Infinity;
}

function hasPreviewableRows(state: PaneState): boolean {
  const active = getActiveList(state);
  if (active !== 'page') return active !== 'context';
  // The checks' commands and logs need the room.
  if (state.overlay?.kind === 'checks') return false;
  return getCurrentPage(state)?.entries.some(({ row, readTarget }) => row !== undefined || readTarget) ?? true;
}

function sumHeights(heights: readonly PanelHeight[]): number {
  return heights.reduce((sum, [, height]) => sum + height, 0);
}
