import { matchSticky, type SecretFinding } from './scanning.js';
import { isPlaceholder, looksGenerated, looksRandom } from './values.js';
import type { WordOccurrence } from './word-search.js';

const RULE = 'cookie';
export const COOKIE_LIST_ANCHORS: readonly string[] = ['ookie', " -b '", ' -b "', ' -b $'];
export const COOKIE_JAR_ANCHORS: readonly string[] = ['\tTRUE\t', '\tFALSE\t'];
/** Matches what precedes a list of cookies: a header, an assignment, a line of an LWP cookie jar, or a flag of curl. */
const COOKIE_LIST_START = /ookie3?[\\"'\]]{0,3} ?[:=,] ?[[\\"'`]{0,3}|(?<=--c)ookie ["']?| -b \$?["']/iy;
const COOKIE_LIST =
  /(?:[\w.$%[\]|-]{1,100}=(?:\\?"[^\s;"\\]{0,4096}\\?"(?=;|\s|$)|[^\s;"'`\\]{0,4096})(?:; ?(?:[A-Za-z]{1,20}; ?){0,4})?){1,100}/y;
const COOKIE = /(?<=^|[; ])([^\s;=]{1,100})=(?:\\?")?([^\s;"\\]+)/g;
const ATTRIBUTE = /^(?:path|domain|expires)$/i;
/** Matches the end of a row in a Netscape cookie jar: the secure flag, the expiry time, the name and the value. */
const JAR_ROW = /\t(?:TRUE|FALSE)\t-?[\d.]{0,20}\t[^\t\n]{1,256}\t([^\t\r\n]+)/y;

/** Finds the values of cookies in headers and commands. */
export function* findCookiesInLists(text: string, anchors: readonly WordOccurrence[]): Generator<SecretFinding> {
  let listEnd = 0;
  for (const { at } of anchors) {
    if (at < listEnd || !matchSticky(COOKIE_LIST_START, text, at)) continue;
    const start = COOKIE_LIST_START.lastIndex;
    const list = matchSticky(COOKIE_LIST, text, start)?.[0] ?? '';
    listEnd = start + list.length;
    yield* findCookieValues(list, start);
  }
}

export function* findCookiesInJars(text: string, anchors: readonly WordOccurrence[]): Generator<SecretFinding> {
  for (const { at } of anchors) {
    const [row = '', value = ''] = matchSticky(JAR_ROW, text, at) ?? [];
    const end = at + row.length;
    if (isSecretCookieValue(value.slice(0, 512))) yield { start: end - value.length, end, rule: RULE };
  }
}

/** Finds the secret values in a list such as `theme=dark; sid=…`, which starts at `offset` in its file. */
export function findCookieValues(list: string, offset: number): SecretFinding[] {
  return [...list.matchAll(COOKIE)].flatMap(({ 0: cookie, 1: name = '', 2: value = '', index }) => {
    const end = offset + index + cookie.length;
    const isSecret = value.length >= 16 && !ATTRIBUTE.test(name) && isSecretCookieValue(value.slice(0, 512));
    return isSecret ? [{ start: end - value.length, end, rule: RULE }] : [];
  });
}

/** Whether a cookie's value is or contains an opaque identifier. Its name is no guide, since any cookie may log in. */
export function isSecretCookieValue(value: string): boolean {
  if (value.match(/[\w+/=-]{16,}/g)?.some(looksRandom)) return true;
  return looksGenerated(value) && !isPlaceholder(value) && !/^\d{4}-\d\d-|^\/|:\/\//.test(value);
}
