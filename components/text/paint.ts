import { escapeControlCharacters } from '../../src/base/control-characters.js';
import { plain, type StyledLine, type StyledSpan } from '../../src/pane/styled-line.js';
import { justifyLine } from './fit.js';
import { isSingleWidthText } from './text-width.js';
import type { Theme } from './theme.js';

interface PaintOptions {
  width: number;
  theme: Theme;
  selected?: boolean;
}

/** Converts a line to terminal text of exactly `width` cells. Its only escape sequences are the styles added here. */
export function paintLine(line: StyledLine, { width, theme, selected }: PaintOptions): string {
  let [painted, current] = ['', ''];
  const text = line.reduce((joined, span) => joined + span.text, '');
  // Most lines need no truncation and no escapes, which one test of the whole line can tell.
  const isPlain = text.length <= width && isSingleWidthText(text);
  for (const span of isPlain ? [...line, plain(' '.repeat(width - text.length))] : justifyLine(line, [], width)) {
    if (span.text === '') continue;
    const style = getSgrParameters(selected ? { ...span, background: 'cursor' } : span, theme);
    if (style !== current) painted += `${current && '\x1b[0m'}${style && `\x1b[${style}m`}`;
    painted += isPlain ? span.text : escapeControlCharacters(span.text);
    current = style;
  }
  return painted + (current && '\x1b[0m');
}

function getSgrParameters(
  { tone, bold, background }: StyledSpan,
  { tones, backgrounds, tonesOnBackground }: Theme,
): string {
  const available = background ? tonesOnBackground[background] : tones;
  const foreground = available ? tone && available[tone] : tone === 'match' && '1;4';
  return joinParameters(joinParameters(background && backgrounds[background], foreground), bold && '1');
}

function joinParameters(first: string | false | undefined, second: string | false | undefined): string {
  return first && second ? `${first};${second}` : first || second || '';
}
