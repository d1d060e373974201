import type { ReactElement } from 'react';
import { formatNumber } from '../src/base/format.js';
import type { IndexingStatus } from '../src/pane/protocol/views.js';
import { colorize, dim, joinSegments, plain, type StyledLine } from '../src/pane/styled-line.js';
import { Panel, type PanelBody, renderEmptyMessage, renderVisibleItems, type SlotProps } from './Panel.js';
import { renderRowLine } from './row-line.js';
import type { EntryItem } from './state/entry-items.js';
import { isPanelCollapsed } from './state/lists.js';
import { type EntryListName, getCurrentPage, getEntryItems } from './state/pages.js';
import { applyOptimisticMark } from './state/picking.js';
import { getActiveList, type PaneState } from './state/state.js';
import { renderBar } from './text/bar.js';
import { truncateLineBySegments, truncateLineEnd, truncateLineStart } from './text/fit.js';

const SMALL_PANEL_TITLES = { agent: 'Agent', graph: 'Graph', identity: 'Identity' };

/** Draws the Agent, Graph or Identity panel: its summary lines while collapsed, and its entries while enlarged. */
export function SmallPanel({ state, slot }: SlotProps): ReactElement {
  const name = slot.name as keyof typeof SMALL_PANEL_TITLES;
  const { collapsedLines = [], titleSummary = collapsedLines[0], caption: viewCaption } = state.view[name] ?? {};
  const graphState = name === 'graph' ? renderGraphState(state, slot.width) : undefined;
  const caption = graphState ?? (slot.height === 1 ? titleSummary : viewCaption);
  const body = isPanelCollapsed(state, name)
    ? renderVisibleItems(collapsedLines, slot, undefined, truncateLineBySegments)
    : renderListBody({ state, slot }, name);
  const active = getActiveList(state) === name;
  return <Panel slot={slot} title={SMALL_PANEL_TITLES[name]} caption={caption} active={active} {...body} />;
}

/** Draws the context, or the page that covers the panels. */
export function PagePanel({ state, slot }: SlotProps): ReactElement {
  const name = slot.name === 'context' ? 'context' : 'page';
  const page = getCurrentPage(state);
  if (!page) {
    const title = state.overlay?.kind === 'loadingSuggestions' ? 'Suggestions' : '…';
    const caption = state.view.progress && renderIndexProgress(state.view.progress, slot.width);
    return <Panel slot={slot} title={title} caption={caption} active {...renderEmptyMessage(slot, 'Loading…')} />;
  }
  const count = getEntryItems(state, name, slot.width).length;
  const seenRowCount = Math.min(count, (state.cursors[name]?.top ?? 0) + slot.height - 1);
  // Next to token counts, a scroll percentage would look like a figure about tokens.
  const showsScroll = count >= slot.height && !page.entries.some(({ rowData }) => rowData);
  const scrollPosition = showsScroll && dim(`scroll ${Math.floor((100 * seenRowCount) / count)}%`);
  const caption = joinSegments([page.caption && dim(page.caption), scrollPosition]);
  const body = renderListBody({ state, slot }, name);
  return <Panel slot={slot} title={page.title} caption={caption} active={!state.reader} {...body} />;
}

function renderListBody({ state, slot }: SlotProps, name: EntryListName): PanelBody {
  const items = getEntryItems(state, name, slot.width);
  // A list with nothing to select scrolls without a visible cursor.
  const cursor = items.some(({ isSelectable }) => isSelectable)
    ? state.cursors[name]
    : { top: state.cursors[name]?.top };
  return renderVisibleItems(items, slot, cursor, (item, width) => renderEntryLine(state, item, width));
}

function renderEntryLine(state: PaneState, { line, isSelectable, entry }: EntryItem, width: number): StyledLine {
  const { rowData, rightText, hangingIndent } = entry;
  if (!rowData) return line;
  if (!isSelectable) return [plain('    '), ...line];
  const truncateLabel = hangingIndent === undefined && rowData.kind !== 'text' ? truncateLineStart : truncateLineEnd;
  return renderRowLine(applyOptimisticMark(state, rowData), { label: line, rightText, truncateLabel }, width);
}

function renderGraphState({ view: { progress, status } }: PaneState, width: number): StyledLine | undefined {
  if (progress) return renderIndexProgress(progress, width);
  return status?.summaryOff ? [dim('summary not sent')] : undefined;
}

function renderIndexProgress({ done, total }: IndexingStatus, width: number): StyledLine {
  if (total === 0) return [colorize('accent', 'indexing')];
  if (width < 48) return [colorize('accent', `indexing ${Math.floor((100 * done) / total)}%`)];
  const label = colorize('accent', `indexing ${formatNumber(done)}/${formatNumber(total)} files `);
  return [label, ...renderBar(done, total, 8, 'accent')];
}
