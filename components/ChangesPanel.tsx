import type { ReactElement } from 'react';
import { formatNumber, pluralize } from '../src/base/format.js';
import type { ChangesView } from '../src/pane/protocol/views.js';
import { colorize, dim, joinSegments, type StyledLine } from '../src/pane/styled-line.js';
import { Panel, type PanelBody, renderVisibleItems, type SlotProps, TITLE_BAR_PADDING } from './Panel.js';
import { getEntryItems } from './state/pages.js';
import { getActiveList, getListBehindReader } from './state/state.js';
import { measureLineWidth } from './text/fit.js';

const TITLE = 'Changes';

/** Draws the Changes panel: the turn's prompt, the problems, the checks and the changed files. */
export function ChangesPanel({ state, slot }: SlotProps): ReactElement {
  const { changes: cursor } = state.cursors;
  const items = getEntryItems(state, 'changes', slot.width);
  const hasCursor = getListBehindReader(state) === 'changes';
  const body = renderVisibleItems(items, slot, hasCursor ? cursor : undefined, ({ line }) => line);
  const lines = markHiddenRows(body, hasCursor ? (cursor?.top ?? 0) : 0, items.length);
  const isCutOff = items.length >= slot.height;
  const captions = state.shownChanges ? listCaptions(state.shownChanges, isCutOff) : [];
  const width = slot.width - TITLE.length - TITLE_BAR_PADDING;
  const caption = captions.find((line) => measureLineWidth(line) <= width) ?? captions.at(-1);
  return (
    <Panel
      slot={slot}
      title={TITLE}
      caption={caption}
      active={getActiveList(state) === 'changes'}
      {...body}
      lines={lines}
    />
  );
}

/** Puts an arrow in the cursor column of the first and the last row, if the list goes on beyond them. */
function markHiddenRows({ lines, selected }: PanelBody, top: number, rowCount: number): StyledLine[] {
  return lines.map((line, at) => {
    if (at === selected) return line;
    if (at === lines.length - 1 && top + lines.length < rowCount) return line.with(0, dim('↓ '));
    return at === 0 && top > 0 ? line.with(0, dim('↑ ')) : line;
  });
}

/** Returns the title bar's possible captions, longest first. Problems are counted while their rows may be out of sight. */
function listCaptions({ turn, files, problemCount }: ChangesView, isCutOff: boolean): StyledLine[] {
  const others = files.at(-1)?.otherTurn ? ' and others' : '';
  const source = turn === undefined ? files.length > 0 && dim('uncommitted') : dim(`turn ${turn}${others}`);
  const problems = isCutOff && problemCount > 0 && colorize('bad', `! ${pluralize(problemCount, 'problem')}`);
  const unread = files.filter(({ isRead }) => !isRead).length;
  const total = pluralize(files.length, 'file');
  const allRead = files.length > 0 && colorize('good', `${total} read`);
  const long = unread > 0 ? colorize('accent', `${formatNumber(unread)} of ${total} unread`) : allRead;
  const short = unread > 0 ? colorize('accent', `${pluralize(unread, 'file')} unread`) : allRead;
  return [
    [source, problems, long],
    [source, problems, short],
    [problems, long],
    [problems, short],
  ].map((segments) => joinSegments(segments));
}
