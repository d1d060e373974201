import type { ChangedFile } from '../src/pane/protocol/rows.js';
import { colorize, dim, plain, renderLineCounts, type StyledLine, type StyledSpan } from '../src/pane/styled-line.js';
import { justifyLine, measureLineWidth } from './text/fit.js';
import type { PathRenderer } from './text/short-path.js';

export const UNREAD_MARK = colorize('accent', '●');
export const READ_MARK = colorize('good', '✓');

const STATUS_LETTERS: Readonly<Record<ChangedFile['status'], StyledSpan>> = {
  modified: colorize('warn', 'M'),
  added: colorize('good', 'A'),
  deleted: colorize('bad', 'D'),
  renamed: colorize('agent', 'R'),
};
/** A note that would be cut to fewer cells is left out. */
const MIN_NOTE_WIDTH = 8;

/** Renders a file of the Changes panel, such as `● M api/orders.ts   +12 −3`, in exactly `width` cells. */
export function renderChangedFileLine(file: ChangedFile, width: number, renderPath: PathRenderer): StyledLine {
  const { path, status, note, isRead } = file;
  const start = [isRead ? READ_MARK : UNREAD_MARK, plain(' '), STATUS_LETTERS[status], plain(' ')];
  const counts = renderLineCounts(file);
  const availableWidth = width - measureLineWidth([...start, ...counts]) - Math.sign(counts.length);
  const shortPath = renderPath(path, availableWidth);
  const name = isRead ? shortPath.map(({ text }) => dim(text)) : shortPath;
  const showsNote = note && availableWidth - measureLineWidth(name) >= MIN_NOTE_WIDTH;
  return justifyLine([...start, ...name, ...(showsNote ? [dim(`  ${note}`)] : [])], counts, width);
}
