// Measures text in terminal cells. Grapheme segmentation is slow, so it runs only on text that needs it.
import stringWidth from 'string-width';
import { memoizeByKey } from '../../src/base/memoize.js';

const SINGLE_WIDTH_TEXT = /^[ -~·•›…←↑→↓✓✗●×▸▾─│┬┤█░−▌»━]*$/;
const COMBINING_CHARACTER = /[\p{M}\p{Cf}\p{Emoji_Modifier}\p{Regional_Indicator}\u1100-\u11ff\uff9e\uff9f]/u;

/** Latin letters, dashes and quotation marks. They spare most panes the 50 ms that string-width's first call takes. */
const COMMON_NARROW_CHARACTER = /^[ -~\u00c0-\u024f\u2010-\u2027]$/;

const measureGraphemeWidth = memoizeByKey((character) =>
  SINGLE_WIDTH_TEXT.test(character) || COMMON_NARROW_CHARACTER.test(character) ? 1 : stringWidth(character),
);
let segmenter: Intl.Segmenter | undefined;

/** Whether each character takes one cell, which also means that none needs an escape. It may be false for some that do. */
export function isSingleWidthText(text: string): boolean {
  return SINGLE_WIDTH_TEXT.test(text);
}

/** Returns the number of terminal cells that text takes. A wide character, such as an emoji, takes two. */
export function measureTextWidth(text: string): number {
  if (SINGLE_WIDTH_TEXT.test(text)) return text.length;
  let cells = 0;
  for (const character of splitGraphemes(text)) cells += measureGraphemeWidth(character);
  return cells;
}

/** Returns the longest start of `text` that fits in `width` cells, never splitting a character. */
export function sliceToWidth(text: string, width: number): string {
  if (SINGLE_WIDTH_TEXT.test(text.slice(0, width + 1))) return text.slice(0, width);
  let [used, length] = [0, 0];
  for (const character of splitGraphemes(text)) {
    used += measureGraphemeWidth(character);
    if (used > width) break;
    length += character.length;
  }
  return text.slice(0, length);
}

/** Splits text into user-perceived characters, such as a letter with its accents or a whole emoji. */
export function* splitGraphemes(text: string): Generator<string> {
  if (!COMBINING_CHARACTER.test(text)) return yield* text;
  segmenter ??= new Intl.Segmenter();
  for (const { segment } of segmenter.segment(text)) yield segment;
}
