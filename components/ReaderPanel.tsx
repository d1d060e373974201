import type { ReactElement } from 'react';
import { pluralize } from '../src/base/format.js';
import type { ReaderDocument } from '../src/pane/document.js';
import { colorize, dim, joinSegments, plain, type StyledLine } from '../src/pane/styled-line.js';
import { Panel, type SlotProps, TITLE_BAR_PADDING } from './Panel.js';
import { renderReaderRow } from './reader-line.js';
import { getCurrentFileIndex, getDiffPathRenderer } from './state/file-headings.js';
import { findSlotByName } from './state/layout.js';
import { getCurrentDocument, getReaderLayout, getSelectedLines, getSelectedRowRange } from './state/reader-rows.js';
import { buildSearchPattern, isSelecting } from './state/reading.js';
import { measureLineWidth, truncateLineEnd } from './text/fit.js';

/** Draws the reader, or the preview, which is the reader without a cursor. */
export function ReaderPanel({ state, slot }: SlotProps): ReactElement {
  const { reader, view, cursors } = state;
  const document = getCurrentDocument(state);
  if (!document) return <Panel slot={slot} title={reader ? '…' : 'Preview'} active={!!reader} lines={[]} />;
  const top = cursors.reader?.top ?? 0;
  const showsCursor = !!reader && reader.target.kind !== 'revert';
  const [first, last] = getSelectedRowRange(state);
  const options = { width: slot.width, colors: view.colors, pattern: buildSearchPattern(reader?.search) };
  const lines = getReaderLayout(state)
    .rows.slice(top, top + slot.height - 1)
    .map((row, at) =>
      renderReaderRow(row, {
        ...options,
        hasCursor: showsCursor && top + at === cursors.reader?.index,
        isCurrent: showsCursor && top + at >= first && top + at <= last,
        isSelecting: isSelecting(state),
      }),
    );
  return <Panel slot={slot} active={!!reader} lines={lines} {...getTitleBar({ state, slot }, document)} />;
}

function getTitleBar({ state, slot }: SlotProps, document: ReaderDocument): { title: string; caption: StyledLine } {
  const { reader, cursors } = state;
  const caption = document.caption ? [dim(document.caption)] : [];
  // Three quarters of the bar are the title's, whatever the caption holds.
  const titleWidth = slot.width - TITLE_BAR_PADDING - (slot.width >> 2);
  const title = formatTitle(document, titleWidth);
  if (!reader) {
    const captionFits = measureLineWidth([plain(title), ...caption]) + TITLE_BAR_PADDING <= slot.width;
    return { title, caption: captionFits ? caption : [] };
  }
  if (reader.target.kind === 'revert') {
    // In a narrow pane, only this bar says what is being asked and which key does it.
    const key = document.canRevert ? 'enter reverts' : 'esc closes';
    // `Panel` cuts off the start of a title that leaves less than two spare cells.
    const width = slot.width - TITLE_BAR_PADDING - key.length - 2;
    return { title: truncateText(formatTitle(document, width), width), caption: [colorize('accent', key)] };
  }
  const statusText = isSelecting(state)
    ? `${pluralize(getSelectedLines(state).length, 'line')} selected`
    : reader.search && reader.matchPosition;
  const status = statusText && colorize('accent', statusText);
  const { rows, headings } = getReaderLayout(state);
  const fileIndex = getCurrentFileIndex(state);
  const current = headings[fileIndex];
  if (!document.diff || !current) {
    const percentage = `scroll ${Math.floor((100 * (getSelectedRowRange(state)[1] + 1)) / rows.length)}%`;
    const position =
      headings.length > 0 ? pluralize(headings.length, 'file') : rows.length >= slot.height && percentage;
    return { title, caption: joinSegments([status, position && dim(position), caption]) };
  }
  const filePosition = dim(`file ${fileIndex + 1} of ${headings.length}`);
  if (findSlotByName(state, 'files') || current.row >= (cursors.reader?.top ?? 0))
    return { title, caption: joinSegments([status, filePosition, caption]) };
  // Once the file's heading has scrolled away, its path becomes the title.
  const path = getDiffPathRenderer(state)(current.line.path ?? '', titleWidth);
  return { title: path.map(({ text }) => text).join(''), caption: joinSegments([status, filePosition]) };
}

/** Adds as much of a turn's prompt to the title as fits. */
function formatTitle({ title, prompt }: ReaderDocument, width: number): string {
  const promptWidth = width - title.length - ' ""'.length;
  if (!prompt || promptWidth < 4) return title;
  return `${title} "${truncateText(prompt, promptWidth)}"`;
}

function truncateText(text: string, width: number): string {
  return truncateLineEnd([plain(text)], width)
    .map((span) => span.text)
    .join('');
}
