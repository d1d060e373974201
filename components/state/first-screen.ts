// Keeps the first screen steady under the user's cursor, and moves the cursor to new work when the user is away.

import type { PaneRow } from '../../src/pane/protocol/rows.js';
import type { ChangesView } from '../../src/pane/protocol/views.js';
import { getChangedFileId } from './change-items.js';
import { findSlotByName } from './layout.js';
import { getActiveList, type PaneState, setCursor } from './state.js';
import { getFlattenedTree, getTreeTop } from './tree.js';

/** Shows the engine's latest changes, unless they would move rows while the user is pressing keys. */
export function syncShownChanges(state: PaneState): PaneState {
  const { changes } = state.view;
  if (changes === state.shownChanges) return state;
  return isBrowsingPanels(state) && !hasSameRows(changes, state.shownChanges) ? state : showLatestChanges(state);
}

/** Shows the engine's latest changes. If no key was pressed since the turn began, the cursor goes to the first unread file. */
export function showLatestChanges(state: PaneState): PaneState {
  const { changes } = state.view;
  const shown = { ...state, shownChanges: changes };
  if (!changes)
    return setCursor({ ...shown, focus: state.focus === 'changes' ? 'resources' : state.focus }, 'changes', undefined);
  const unread = state.followsTurn && changes.turn !== undefined && changes.files.find(({ isRead }) => !isRead);
  if (!unread || !isOnFirstScreen(state) || state.prompt) return shown;
  const cursors = { ...state.cursors, changes: { id: getChangedFileId(unread), index: 0, top: 0 } };
  return { ...shown, focus: 'changes', cursors };
}

/** Repeats the picks that are out of sight at the top of the tree. Rows come and go only while no key is being pressed. */
export function syncPinnedPicks(state: PaneState): PaneState {
  const { pinnedPicks, view } = state;
  const { picks = [] } = view;
  if (picks.length + pinnedPicks.length === 0) return state;
  const pinned = isBrowsingPanels(state)
    ? pinnedPicks.map((old) => picks.find(({ id }) => id === old.id) ?? toUnpickedRow(old))
    : selectPicksToPin(state, picks);
  const isUnchanged = pinned.length === pinnedPicks.length && pinned.every((row, at) => row === pinnedPicks[at]);
  return isUnchanged ? state : { ...state, pinnedPicks: pinned };
}

/** A pick stays pinned once it is, so that unfolding its folder does not move the tree. Task items are always pinned. */
function selectPicksToPin(state: PaneState, picks: readonly PaneRow[]): readonly PaneRow[] {
  const { items, complete } = getFlattenedTree(state);
  const slot = findSlotByName(state, 'resources');
  const top = getTreeTop(state);
  const visibleIds = new Set(items.slice(top, top + (slot?.height ?? 0) - 1).map(({ id }) => id));
  const pinnedIds = new Set(state.pinnedPicks.map(({ id }) => id));
  const isTreeShown = complete && slot !== undefined;
  return picks.filter(({ id, isTaskItem }) => isTaskItem || pinnedIds.has(id) || (isTreeShown && !visibleIds.has(id)));
}

function toUnpickedRow(row: PaneRow): PaneRow {
  return row.mark === 'none'
    ? row
    : { id: row.id, label: row.label, kind: row.kind, defaultLevel: row.defaultLevel, mark: 'none' };
}

function isOnFirstScreen(state: PaneState): boolean {
  const list = getActiveList(state);
  return list === 'changes' || list === 'resources';
}

function isBrowsingPanels(state: PaneState): boolean {
  return state.isUserActive && isOnFirstScreen(state);
}

function hasSameRows(a: ChangesView | undefined, b: ChangesView | undefined): boolean {
  if (!a || !b) return false;
  const listIds = ({ prompt, problems, checks, notices }: ChangesView): string =>
    [prompt?.id, ...problems.map(({ id }) => id), checks.length, notices.length].join();
  return (
    listIds(a) === listIds(b) &&
    a.files.length === b.files.length &&
    a.files.every(({ path }, at) => path === b.files[at]?.path)
  );
}
