import type { ReactElement } from 'react';
import { pluralize } from '../src/base/format.js';
import { memoizeByObject } from '../src/base/memoize.js';
import type { FindMatch } from '../src/pane/protocol/views.js';
import { bold, dim, type StyledLine, type StyledSpan } from '../src/pane/styled-line.js';
import { Panel, type PanelBody, renderEmptyMessage, renderVisibleItems, type SlotProps } from './Panel.js';
import { renderRowLine } from './row-line.js';
import { type FindItem, getFindItems, getFindQuery } from './state/find-items.js';
import { applyOptimisticMark } from './state/picking.js';
import type { PaneState } from './state/state.js';
import { truncateLineStart } from './text/fit.js';

const FIND_HELP_LINES = [
  'Type part of a path or a symbol, any text, or PATH:LINE.',
  'Start with " to search only the text of files.',
  'Enter opens, Tab picks, Shift-Tab picks all.',
];
const COMMAND_HELP_LINES = ['', 'Or run a command:', '/graph', '/codebase enable src/*', '/codebase-memory refresh'];

/** Draws the find line's matches, or its help while the query is empty. */
export function FindPanel({ state, slot }: SlotProps): ReactElement {
  const total = getFindQuery(state) && state.view.findResults?.query ? state.view.findResults.total : undefined;
  const caption = total === undefined ? [] : [dim(pluralize(total, 'match', 'matches'))];
  const body = renderFindBody({ state, slot });
  return <Panel slot={slot} title="Find" caption={caption} active={!state.reader} {...body} />;
}

function renderFindBody({ state, slot }: SlotProps): PanelBody {
  const items = getFindItems(state);
  if (items.length > 0)
    return renderVisibleItems(items, slot, state.cursors.find, (item, width) => renderFindItem(state, item, width));
  if (getFindQuery(state) === undefined)
    return renderEmptyMessage(slot, ...FIND_HELP_LINES, ...(state.mode === 'pane' ? COMMAND_HELP_LINES : []));
  return renderEmptyMessage(slot, state.view.findResults?.query ? 'Nothing matches. Try fewer letters.' : 'Loading…');
}

function renderFindItem(state: PaneState, { command = '', match, file }: FindItem, width: number): StyledLine {
  if (file) return truncateLineStart([bold(file)], width);
  if (!match) return [dim('run '), bold(command)];
  const row = applyOptimisticMark(state, match.row);
  if (!match.text) return renderRowLine(row, { label: highlightMatch(match), truncateLabel: truncateLineStart }, width);
  const label = [dim(`${match.line} `), ...match.text];
  return renderRowLine({ ...row, activity: undefined, changed: false }, { label }, width);
}

/** Cached, because each typed letter draws the old matches once more. */
const highlightMatch = memoizeByObject(({ row, indexes }: FindMatch): StyledLine => {
  const spans: StyledSpan[] = [];
  let at = 0;
  // Keep combining accents with their letter.
  for (const character of row.label.match(/\P{M}\p{M}*|\p{M}+/gu) ?? []) {
    const tone = indexes.includes(at) ? 'match' : undefined;
    const last = spans.at(-1);
    if (last && last.tone === tone) last.text += character;
    else spans.push({ text: character, tone });
    at += character.length;
  }
  return spans;
});
