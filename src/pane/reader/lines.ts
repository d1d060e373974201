import { escapeControlCharacters } from '../../base/control-characters.js';
import { pluralize } from '../../base/format.js';
import type { DocumentLine } from '../document.js';

/** Enough for any handwritten line. A megabyte line of a bundle would otherwise fill the reader. */
const MAX_CHARACTERS = 10_000;
const TAB_WIDTH = 4;

/** Splits text into numbered document lines. */
export function toNumberedLines(text: string, path?: string): DocumentLine[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line, at) => ({ number: at + 1, ...toDisplayText(line), ...(path && { path }) }));
}

/** Truncates a line, expands its tabs and escapes its control characters. `source` is the original, if it differs. */
export function toDisplayText(source: string): { text: string; source?: string } {
  const excess = source.length - MAX_CHARACTERS;
  let text = source;
  if (excess > 0)
    text = `${text.slice(0, MAX_CHARACTERS).replace(/[\ud800-\udbff]$/, '')} … ${pluralize(excess, 'more character')}`;
  text = escapeControlCharacters(text.includes('\t') ? expandTabs(text) : text);
  return text === source ? { text } : { text, source };
}

/** Creates a dim line for a message from the pane itself, such as "Empty file." */
export function createRemarkLine(text: string): DocumentLine {
  return { text: escapeControlCharacters(text), kind: 'remark' };
}

/** Expands a leading tab to two cells, because a pane is narrow, and any other tab to the next tab stop. */
function expandTabs(line: string): string {
  const [first = '', ...rest] = line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)).split('\t');
  return rest.reduce((text, piece) => text + ' '.repeat(TAB_WIDTH - (text.length % TAB_WIDTH)) + piece, first);
}
