import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COOKIE_JAR_ANCHORS, COOKIE_LIST_ANCHORS } from '../../src/secrets/cookies.js';
import { CREDENTIAL_ANCHORS } from '../../src/secrets/credential-patterns.js';
import { applySecretsGate } from '../../src/secrets/gate.js';
import { RECORD_ANCHORS } from '../../src/secrets/tool-records.js';
import { USER_LIST_ANCHORS } from '../../src/secrets/user-lists.js';
import { WALLET_ANCHORS } from '../../src/secrets/wallets.js';
import { pemMarker, pseudoRandomText, repetitiveTexts, TOKENS } from '../support/secrets.js';

const SHORT_LENGTH = 4000;
/** The long text is this many times as long. It stays below 64 KiB, above which some checks do not run. */
const FACTOR = 16;
/** Linear work gives a ratio near 1, and quadratic work one near `FACTOR`. */
const MAX_RATIO = 5;
const PATHS = ['a.ts', 'a.yml', 'a.sh', 'a.md', 'a.json', 'a.csv', 'a.sql', 'a.html'];

function measureCpuTime(run) {
  const before = process.cpuUsage();
  run();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

/**
 * Compares the CPU time for one long text with that for as many characters in short texts. Compilation and garbage
 * collection can spoil one measurement, so only a ratio that is too high five times in a row counts.
 */
function growsLinearly(scan, createText) {
  const [short, long] = [createText(SHORT_LENGTH), createText(SHORT_LENGTH * FACTOR)];
  for (let attempt = 0; attempt < 5; attempt++) {
    const shortTime = measureCpuTime(() => Array.from({ length: FACTOR }, () => scan(short)));
    if (measureCpuTime(() => scan(long)) <= shortTime * MAX_RATIO) return true;
  }
  return false;
}

const words = (list) => fc.constantFrom(...list.split(' '));
/** Pieces of text at which the gate's patterns start, continue or fail. */
const pieces = fc.oneof(
  words('a A 1 0x . , ; : = / @ - _ + $ % # ? & | " \' ` \\ { } [ ] ( ) < > $( {{ :// ://a: 12, a=b;'),
  fc.constantFrom(' ', '\n', '\t', '- ', ': ', '// ', 'word ', pseudoRandomText(24), '0123456789abcdef'.repeat(4)),
  words('password key token auth secret salt cookie "kty" name value data: "data":{ <P> apiVersion:'),
  fc.constantFrom(
    ...CREDENTIAL_ANCHORS,
    ...COOKIE_LIST_ANCHORS,
    ...COOKIE_JAR_ANCHORS,
    ...RECORD_ANCHORS,
    ...WALLET_ANCHORS,
  ),
  fc.constantFrom(...USER_LIST_ANCHORS, '&quot;', '<td>', '</td>', '<b>', '\n  a: b12345', ' user_a="b12345"'),
  fc.tuple(fc.constantFrom(...TOKENS), fc.integer({ min: 3, max: 40 })).map(([[, token], end]) => token.slice(0, end)),
  fc.constantFrom(
    ...['kind: Secret\n', '"kind":"Secret"', 'password: |\n', 'a,password\n', '|password|\n|--|\n', '[default]\n'],
    ...['insert into a (password) values (', pemMarker('BEGIN'), pemMarker('END')],
  ),
);
const joinedPieces = (minLength) => fc.array(pieces, { minLength, maxLength: 3 }).map((parts) => parts.join(''));

test('the comparison tells a quadratic pattern from a linear one', () => {
  const createText = (length) => `${'a'.repeat(length / 8)}!`;
  expect(growsLinearly((text) => /a+$/.test(text), createText)).toBe(false);
  expect(growsLinearly((text) => /^a+$/.test(text), createText)).toBe(true);
});

test.each(PATHS)('the work for random repetitive text in %s grows linearly', (path) => {
  const property = fc.property(joinedPieces(0), joinedPieces(1), joinedPieces(0), (opening, unit, closing) => {
    const createText = (length) => opening + unit.repeat(length / unit.length) + closing;
    expect(growsLinearly((text) => applySecretsGate(path, text), createText)).toBe(true);
  });
  fc.assert(property, { seed: PATHS.indexOf(path), numRuns: 150, endOnFailure: true });
});

test.each(PATHS)('the work for known slow texts in %s grows linearly', (path) => {
  const scan = (text) => applySecretsGate(path, text);
  const superlinear = repetitiveTexts(100).filter(
    (_, index) => !growsLinearly(scan, (length) => repetitiveTexts(length)[index]),
  );
  expect(superlinear).toEqual([]);
});
