import type { SecretFinding } from './scanning.js';

/** Every header contains one of these words. */
export const PRIVATE_KEY_ANCHORS: readonly string[] = ['KEY--', 'KEY BLOCK-', 'key V1-'];
const HEADER =
  /-----BEGIN (?:[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN (?:Static key V1|tls-crypt-v2 \w{6} key))-----/g;
const MAX_KEY_LENGTH = 32 * 1024;
/** The longest gap between two lines of a key. It allows for quotes, indentation and an encrypted key's headers. */
const MAX_GAP_LENGTH = 240;
const ESCAPE_OR_RUN = /\\{1,4}[nrt]|(?:[A-Za-z\d+/=]|\\\/)+/g;
const ESCAPE_OR_WORD = /\\{1,4}[nrt]|[\w+/=-]+/g;
const BEFORE_LINE = /(?:["'`]|\\n|\n[ \t#*/>+-]*)$/;
const AFTER_LINE = /^(?:["'`\\\n]|$)/;

/** The offsets of one line of a key, within the body of its PEM block. */
type KeyLineRange = [start: number, end: number];

/** Finds private keys in PEM format. Each line is a separate finding, so the quotes and operators between survive. */
export function* findPrivateKeys(text: string): Generator<SecretFinding> {
  for (const header of text.matchAll(HEADER)) {
    const from = header.index + header[0].length;
    const marker = text.indexOf('-----', from);
    const body = text.slice(from, Math.min(from + MAX_KEY_LENGTH, marker === -1 ? text.length : marker));
    const hasEndMarker = text.startsWith('-----END', from + body.length);
    const lines =
      hasEndMarker && isPlainPemBody(body) ? findPlainKeyLines(body) : findKeyLinesInCode(body, hasEndMarker);
    for (const [index, [start, end]] of lines.entries()) {
      yield { start: from + start, end: from + end, rule: 'private key', isContinuation: index > 0 };
    }
  }
}

/** Whether each line between the markers holds at most one word. */
function isPlainPemBody(body: string): boolean {
  return body.split(/\n|\\{1,4}[nr]/).every((line) => /^[\w+/=-]*$/.test(line.trim()));
}

function findPlainKeyLines(body: string): KeyLineRange[] {
  return [...body.matchAll(ESCAPE_OR_WORD)]
    .filter(([word]) => !word.startsWith('\\'))
    .map(({ 0: word, index }) => [index, index + word.length]);
}

/** Finds the lines of a key that is embedded in code. Code that only mentions the markers has no base64 lines. */
function findKeyLinesInCode(body: string, hasEndMarker: boolean): KeyLineRange[] {
  const lines: KeyLineRange[] = [];
  for (const { 0: run, index } of body.matchAll(ESCAPE_OR_RUN)) {
    if (index - (lines.at(-1)?.[1] ?? 0) > MAX_GAP_LENGTH) break;
    if (/^\\+[nrt]$/.test(run)) continue;
    const end = index + run.length;
    const before = body.slice(Math.max(0, index - 80), index);
    const isAloneOnLine = BEFORE_LINE.test(before) && AFTER_LINE.test(body.slice(end, end + 1));
    const isFullLine = run.length >= 40 && (isAloneOnLine || /\d/.test(run));
    const isShortLine =
      isAloneOnLine && run.length >= 4 && (hasEndMarker ? lines.length > 0 || run.startsWith('MI') : run.endsWith('='));
    const isLastLine = hasEndMarker && lines.length > 0 && run.length >= 4 && end >= body.length - 1;
    if (isFullLine || isShortLine || isLastLine) lines.push([index, end]);
  }
  return lines;
}
