import type { ReactElement } from 'react';
import { colorize, dim, plain, type StyledLine, type StyledSpan } from '../src/pane/styled-line.js';
import type { ListCursor } from './state/cursor.js';
import type { PanelSlot } from './state/layout.js';
import { LIST_MARGIN_WIDTH } from './state/pages.js';
import type { PaneState } from './state/state.js';
import { TextBlock } from './TextBlock.js';
import { justifyLine, measureLineWidth, truncateLineBySegments, truncateLineStart, wrapLine } from './text/fit.js';

/** The cells that a title bar needs besides its title and caption. */
export const TITLE_BAR_PADDING = 7;

/** The props of every panel component: the whole state, and the panel's place on the screen. */
export interface SlotProps {
  state: PaneState;
  slot: PanelSlot;
}

/** A panel's lines, and the index of the highlighted one. */
export interface PanelBody {
  lines: readonly StyledLine[];
  selected?: number;
}

interface PanelProps extends PanelBody {
  slot: PanelSlot;
  title: string;
  /** Shown at the right end of the title bar. */
  caption?: StyledLine;
  active?: boolean;
}

/** Draws a title bar with lines under it. */
export function Panel({ slot, title, caption = [], active = false, lines, selected }: PanelProps): ReactElement {
  const all = [renderTitleBar(title, caption, active, slot.width), ...lines];
  const selectedRow = selected === undefined ? undefined : selected + 1;
  return <TextBlock lines={all} width={slot.width} height={slot.height} selected={selectedRow} />;
}

/** Renders the items that fit in a slot, each after the cursor column. Without a cursor, starts at the first item. */
export function renderVisibleItems<Item>(
  items: readonly Item[],
  slot: PanelSlot,
  cursor: Partial<ListCursor> | undefined,
  renderItem: (item: Item, width: number) => StyledLine,
): PanelBody {
  const top = cursor?.top ?? 0;
  const selected = cursor?.index === undefined ? undefined : cursor.index - top;
  const width = slot.width - LIST_MARGIN_WIDTH;
  const lines = items
    .slice(top, top + slot.height - 1)
    .map((item, at) => [at === selected ? colorize('accent', '› ') : plain('  '), ...renderItem(item, width)]);
  return { lines, selected };
}

/** Renders dim, wrapped sentences as the body of an empty panel. */
export function renderEmptyMessage(slot: PanelSlot, ...sentences: string[]): PanelBody {
  return { lines: sentences.flatMap((sentence) => wrapLine([dim(`  ${sentence}`)], slot.width - 1, 2)) };
}

function renderTitleBar(title: string, caption: StyledLine, active: boolean, width: number): StyledLine {
  const stroke = (text: string): StyledSpan => colorize(active ? 'accent' : 'dim', text);
  // Truncate a long title enough to leave room for the start of the caption.
  const titleWidth = width - 5 - Math.min(measureLineWidth(caption) + 4, width >> 2);
  const name = truncateLineStart([{ text: title, bold: true, tone: active ? 'accent' : undefined }], titleWidth);
  const left = [stroke('─ '), ...name, plain(' ')];
  const captionWidth = width - measureLineWidth(left) - 4;
  const showsCaption = caption.length > 0 && captionWidth > 3;
  const right = showsCaption ? [plain(' '), ...truncateLineBySegments(caption, captionWidth), stroke(' ─')] : [];
  return justifyLine(left, right, width, stroke('─'));
}
