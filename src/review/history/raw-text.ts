// Lines of raw bytes, each byte as one character. Nothing is decoded, so joining them gives the same bytes again.
import type { RawBytes } from './file-state.js';

/** A file's bytes, split where its decoded text has line ends. */
export interface RawText {
  /** Empty if there is none. It is kept apart, so that it stays in front whichever line comes first. */
  bom: string;
  /** Each with its line end. */
  lines: readonly string[];
  /** The character that ends a line, in the file's encoding. Lines of texts that differ in it cannot be mixed. */
  separator: string;
}

const BOM = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;
/** As in git, data is binary if a NUL is this close to its start. */
const BINARY_CHECK_LENGTH = 8000;

/** Splits bytes into lines. Returns undefined for binary data. */
export function splitRawText(bytes: RawBytes): RawText | undefined {
  const all = bytes.toString('latin1');
  const bom = BOM.exec(all)?.[0] ?? '';
  const text = all.slice(bom.length);
  if (bom.length !== 2 && text.slice(0, BINARY_CHECK_LENGTH).includes('\0')) return undefined;
  const splitAt = (character: string): RawText => {
    const separator = encodeAscii(character, bom);
    return { bom, lines: splitAfter(text, separator), separator };
  };
  const hasLineEnd = ({ lines, separator }: RawText): boolean => lines.length > 1 || text.endsWith(separator);
  const byLineFeed = splitAt('\n');
  // As in `normalizeLineEnds`, a carriage return ends a line only in a file without line feeds.
  const byReturn = hasLineEnd(byLineFeed) ? undefined : splitAt('\r');
  return byReturn && hasLineEnd(byReturn) ? byReturn : byLineFeed;
}

/** Joins lines into bytes. A line that used to be the last gets a line end if others now follow it. */
export function joinRawText(text: RawText): Buffer {
  const { bom, lines, separator } = text;
  const lineEnd = findUniformLineEnd(text) ?? separator;
  const ended = lines.map((line, at) => (at === lines.length - 1 || line.endsWith(separator) ? line : line + lineEnd));
  return Buffer.from(bom + ended.join(''), 'latin1');
}

/** Returns the line end that all of a text's lines share, or undefined if they differ or have none. */
export function findUniformLineEnd({ bom, lines, separator }: RawText): string | undefined {
  const crlf = encodeAscii('\r\n', bom);
  const ends = new Set(lines.flatMap((line) => [crlf, separator].find((end) => line.endsWith(end)) ?? []));
  return ends.size === 1 ? [...ends][0] : undefined;
}

/** Creates a function that gives a line of one text the line end of another, if each text has only one kind. */
export function createLineEndConverter(source: RawText, target: RawText): (line: string) => string {
  const [from, to] = [findUniformLineEnd(source), findUniformLineEnd(target)];
  return (line) => (from && to && from !== to && line.endsWith(from) ? line.slice(0, -from.length) + to : line);
}

function encodeAscii(text: string, bom: string): string {
  return bom.length === 2 ? text.replace(/./gs, bom === '\xff\xfe' ? '$&\0' : '\0$&') : text;
}

/** Splits after each separator that starts at a multiple of its own length, so that no UTF-16 unit is cut in two. */
function splitAfter(text: string, separator: string): string[] {
  const lines: string[] = [];
  let start = 0;
  for (let at = text.indexOf(separator); at !== -1; at = text.indexOf(separator, at + 1)) {
    if (at % separator.length !== 0) continue;
    lines.push(text.slice(start, at + separator.length));
    start = at + separator.length;
  }
  return start < text.length ? [...lines, text.slice(start)] : lines;
}
