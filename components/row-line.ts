import { abbreviateNumber } from '../src/base/format.js';
import { isLevelMark, renderMark } from '../src/pane/levels.js';
import type { PaneRow } from '../src/pane/protocol/rows.js';
import { colorize, dim, joinWords, plain, type StyledLine } from '../src/pane/styled-line.js';
import { justifyLine, measureLineWidth, truncateLineEnd } from './text/fit.js';

/** The width that badges must leave for the label. */
const MIN_LABEL_WIDTH = 8;
const TOKEN_COLUMN_WIDTH = 7;

/** The cells that a row's checkbox and a typical token count take. */
export const MARK_AND_TOKENS_WIDTH = 11;

interface RowLineParts {
  /** The indent and the fold icon. */
  prefix?: StyledLine;
  label: StyledLine;
  /** Shown before the token count, in place of the agent's activity. */
  rightText?: StyledLine;
  truncateLabel?: typeof truncateLineEnd;
}

/** Renders a pickable row, such as `▸ [W] orders.ts •        910`, in exactly `width` cells. */
export function renderRowLine(row: PaneRow, parts: RowLineParts, width: number): StyledLine {
  const { prefix = [], label, rightText = row.activity ?? [], truncateLabel = truncateLineEnd } = parts;
  const checkbox = row.isNote ? colorize('warn', '[»]') : renderMark(row.mark, row.isPickedDirectly === true);
  const start = row.kind === 'skipped' ? prefix : [...prefix, checkbox, plain(' ')];
  const [innerWidth, labelWidth] = [width - measureLineWidth(start), measureLineWidth(label)];
  const right = renderRightColumn(row, rightText, innerWidth - Math.min(labelWidth, 2 * MIN_LABEL_WIDTH));
  const availableWidth = innerWidth - (right.length > 0 ? measureLineWidth(right) + 1 : 0);
  const badges = truncateLineEnd(renderRowBadges(row), availableWidth - Math.min(MIN_LABEL_WIDTH, labelWidth));
  const captionText = row.isTaskItem ? 'this task' : row.caption;
  const caption = captionText ? [dim(`  ${captionText}`)] : [];
  const nameWidth = availableWidth - measureLineWidth(badges);
  const widthBesideCaption = nameWidth - measureLineWidth(caption);
  // Nothing else marks a task item, so its caption wins over a long name.
  const shortensName = row.isTaskItem && widthBesideCaption >= 2 * MIN_LABEL_WIDTH;
  const name = [...truncateLabel(label, shortensName ? widthBesideCaption : nameWidth), ...badges];
  const captionWidth = availableWidth - measureLineWidth(name);
  // A caption that does not fit is dropped, except that a skipped row exists to show its reason, so that is truncated.
  const showsCaption = measureLineWidth(caption) <= captionWidth || (row.kind === 'skipped' && captionWidth > 5);
  return justifyLine([...start, ...name, ...(showsCaption ? caption : [])], right, width);
}

/** Returns a tree row's indent in cells. It shrinks in a narrow pane, to leave room for the name. */
export function getTreeIndent(depth: number, width: number): number {
  return Math.min(depth * (width < 36 ? 1 : 2), Math.floor(width / 3));
}

/** Renders the activity and the token count. If only one fits, the activity wins over an estimated count. */
function renderRightColumn(row: PaneRow, rightText: StyledLine, availableWidth: number): StyledLine {
  const size = renderTokenCount(row);
  if (rightText.length === 0) return size;
  const both = [...rightText, plain(' '.repeat(Math.max(1, TOKEN_COLUMN_WIDTH - measureLineWidth(size)))), ...size];
  if (measureLineWidth(both) < availableWidth) return both;
  return (row.estimated || size.length === 0) && measureLineWidth(rightText) < availableWidth ? rightText : size;
}

function renderRowBadges({ changed, activity, reducedTo, warning, byAgent }: PaneRow): StyledLine {
  const badges = joinWords(
    changed && !activity && colorize('accent', '•'),
    reducedTo && colorize('warn', reducedTo === 'some' ? '↓' : `↓${reducedTo}`),
    warning && colorize('bad', warning),
    byAgent && colorize('agent', 'agent'),
  );
  return badges.length > 0 ? [plain(' '), ...badges] : [];
}

function renderTokenCount({ tokens, estimated, mark }: PaneRow): StyledLine {
  if (tokens === undefined) return [];
  const text = `${estimated ? '~' : ''}${abbreviateNumber(tokens)}`;
  return [!estimated && (isLevelMark(mark) || mark === 'mixed') ? plain(text) : dim(text)];
}
