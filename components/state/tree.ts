import { memoizeLast } from '../../src/base/memoize.js';
import type { PaneRow } from '../../src/pane/protocol/rows.js';
import { listAncestorRowIds, ROOT_ROW_ID, type RowId } from '../../src/pane/row-id.js';
import type { ListItem } from './cursor.js';
import { type ChildRows, type PaneState, setCursor } from './state.js';

/** One visible row of the tree, with its position in the hierarchy. */
export interface TreeItem extends ListItem {
  id: RowId;
  /** Whether this is a pick's extra row at the top of the tree. */
  isPinnedPick?: boolean;
  row: PaneRow;
  parent: RowId;
  depth: number;
  unfolded: boolean;
}

interface FlattenedTree {
  items: readonly TreeItem[];
  /** False while the engine has not yet sent the children of an unfolded row. */
  complete: boolean;
}

/** Returns the tree's visible rows, from top to bottom. */
export function getFlattenedTree(state: PaneState): FlattenedTree {
  return flattenTree(state.childRows, state.unfolded, state.pinnedPicks);
}

/** Returns the index of the tree's first visible row. Below the Changes panel's cursor, it shows its picks. */
export function getTreeTop({ focus, cursors }: PaneState): number {
  return focus === 'changes' ? 0 : (cursors.resources?.top ?? 0);
}

export function getCurrentTreeItem(state: PaneState): TreeItem | undefined {
  return getFlattenedTree(state).items[state.cursors.resources?.index ?? 0];
}

/** Unfolds the row under the cursor, or moves to its first child if it is unfolded, or to a pinned pick's own row. */
export function unfoldCurrentRow(state: PaneState): PaneState {
  const item = getCurrentTreeItem(state);
  if (item?.isPinnedPick) return revealRows(state, [item.row.id]);
  if (!item?.row.foldable) return state;
  if (!item.unfolded) return unfoldRows(state, [item.id, ...listAncestorRowIds(item.id)]);
  const child = state.childRows.get(item.id)?.[0];
  return child ? moveCursorToRow(state, child.id) : state;
}

/** Folds the row under the cursor, or moves to its parent if it is already folded. */
export function foldCurrentRow(state: PaneState): PaneState {
  const item = getCurrentTreeItem(state);
  if (!item) return state;
  if (!item.unfolded) return item.parent === ROOT_ROW_ID ? state : moveCursorToRow(state, item.parent);
  return { ...state, unfolded: new Set([...state.unfolded].filter((id) => id !== item.id)) };
}

function unfoldRows(state: PaneState, ids: readonly RowId[]): PaneState {
  return { ...state, unfolded: new Set([...state.unfolded, ...ids]) };
}

/** Closes whatever covers the tree, and puts the cursor on this row. */
export function jumpToRow(state: PaneState, id: RowId): PaneState {
  return revealRows({ ...state, focus: 'resources', overlay: undefined, prompt: undefined, reader: undefined }, [id]);
}

/** Unfolds the ancestors of these rows, and puts the tree's cursor on the first. */
export function revealRows(state: PaneState, ids: readonly RowId[]): PaneState {
  return ids[0] === undefined ? state : moveCursorToRow(unfoldRows(state, ids.flatMap(listAncestorRowIds)), ids[0]);
}

function moveCursorToRow(state: PaneState, id: RowId): PaneState {
  return setCursor(state, 'resources', { top: 0, index: 0, ...state.cursors.resources, id, isPinned: false });
}

const flattenTree = memoizeLast(
  (childRows: ChildRows, unfolded: PaneState['unfolded'], pinnedPicks: readonly PaneRow[]): FlattenedTree => {
    const items = pinnedPicks.map(
      (row): TreeItem => ({
        ...{ id: `pinned\n${row.id}`, isSelectable: true, isPinnedPick: true },
        ...{ row, parent: ROOT_ROW_ID, depth: 0, unfolded: false },
      }),
    );
    let complete = true;
    const visit = (parent: RowId, depth: number): void => {
      const rows = childRows.get(parent);
      if (!rows) complete = false;
      for (const row of rows ?? []) {
        const open = row.foldable === true && unfolded.has(row.id);
        items.push({ id: row.id, isSelectable: true, row, parent, depth, unfolded: open });
        if (open) visit(row.id, depth + 1);
      }
    };
    visit(ROOT_ROW_ID, 0);
    return { items, complete };
  },
);
