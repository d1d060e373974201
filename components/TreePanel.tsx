import type { ReactElement } from 'react';
import { pluralize } from '../src/base/format.js';
import type { PaneStatus } from '../src/pane/protocol/views.js';
import { colorize, dim, joinSegments, plain, type StyledLine } from '../src/pane/styled-line.js';
import { Panel, type PanelBody, renderEmptyMessage, renderVisibleItems, type SlotProps } from './Panel.js';
import { getTreeIndent, renderRowLine } from './row-line.js';
import { applyOptimisticMark } from './state/picking.js';
import { getActiveList, getListBehindReader, type PaneState } from './state/state.js';
import { getFlattenedTree, getTreeTop, type TreeItem } from './state/tree.js';
import { truncateLineEnd, truncateLineStart } from './text/fit.js';

/** Draws the Resources panel, which is the tree of pickable things. */
export function TreePanel({ state, slot }: SlotProps): ReactElement {
  const active = getActiveList(state) === 'resources';
  const caption = state.view.status && renderPickSummary(state.view.status);
  return <Panel slot={slot} title="Resources" caption={caption} active={active} {...renderTreeBody({ state, slot })} />;
}

function renderTreeBody({ state, slot }: SlotProps): PanelBody {
  const { items, complete } = getFlattenedTree(state);
  if (items.length === 0)
    return renderEmptyMessage(slot, complete ? 'No files yet. New files appear here.' : 'Listing files…');
  const { resources } = state.cursors;
  const cursor = getListBehindReader(state) === 'resources' ? resources : { top: getTreeTop(state) };
  return renderVisibleItems(items, slot, cursor, (item, width) => renderTreeItem(state, item, width));
}

function renderTreeItem(state: PaneState, { row, depth, unfolded, isPinnedPick }: TreeItem, width: number): StyledLine {
  const foldIcon = row.foldable ? (unfolded ? '▾ ' : '▸ ') : '  ';
  const prefix = [plain(' '.repeat(getTreeIndent(depth, width))), dim(foldIcon)];
  const label = [row.kind === 'skipped' ? dim(row.label) : { text: row.label, bold: row.kind === 'folder' }];
  const truncateLabel = row.kind === 'folder' || isPinnedPick ? truncateLineStart : truncateLineEnd;
  return renderRowLine(applyOptimisticMark(state, row), { prefix, label, truncateLabel }, width);
}

function renderPickSummary({ reduced, secrets, picks, notes }: PaneStatus): StyledLine {
  return joinSegments([
    reduced > 0 && colorize('warn', `${pluralize(reduced, 'file')} reduced`),
    secrets > 0 && colorize('bad', `! ${pluralize(secrets, 'secret')}`),
    dim(picks > 0 ? pluralize(picks, 'pick') : 'no picks'),
    notes > 0 && dim(pluralize(notes, 'note')),
  ]);
}
