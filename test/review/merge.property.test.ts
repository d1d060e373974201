import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createFileState } from '../../src/review/history/file-state.js';
import { applyChange, invertChange } from '../../src/review/history/merge.js';

const ENCODERS = {
  lf: (lines) => Buffer.from(lines.map((line) => `${line}\n`).join('')),
  crlf: (lines) => Buffer.from(lines.map((line) => `${line}\r\n`).join(''), 'latin1'),
  // U+0A0A holds the byte of a line feed twice.
  utf16: (lines) => Buffer.from(`\ufeffhead\n${lines.map((line) => `${line}\u0a0a\n`).join('')}`, 'utf16le'),
};
const readBytes = ({ bytes }) => bytes;
const toState = (text, mode = 0o644) => createFileState('file', mode, Buffer.from(text));

test('edits to different lines merge into the file that has both, and can be taken out again', () => {
  const editors = fc.array(fc.constantFrom('nobody', 'change', 'target'), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(editors, fc.constantFrom(...Object.values(ENCODERS)), (all, encode) => {
      const withEditsBy = (...names) =>
        toState(encode(all.map((name, at) => (names.includes(name) ? `é ${name} ${at}` : `line ${at}`))));
      const change = { before: withEditsBy(), after: withEditsBy('change') };
      const merged = applyChange(change, withEditsBy('target'), 'keep', readBytes);
      expect([merged.state.content, merged.conflicts]).toEqual([withEditsBy('change', 'target').content, 0]);
      expect(applyChange(invertChange(change), merged.state, 'keep', readBytes).state.content).toBe(
        withEditsBy('target').content,
      );
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('a change and a target that both converted the line ends get no second carriage return', () => {
  const change = { before: toState('a\nb\n'), after: toState('A\r\nb\r\n') };
  expect(String(applyChange(change, toState('a\r\nb\r\n'), 'replace', readBytes).state.bytes)).toBe('A\r\nb\r\n');
});

test.each([
  ['keep', 'A\nmine\nc\n'],
  ['replace', 'A\ntheirs\nc\n'],
])('with the rule %s, edits to one line conflict, and the rest is applied', (rule, expected) => {
  const change = { before: toState('a\n\nb\nc\n'), after: toState('A\n\ntheirs\nc\n', 0o755) };
  const { state, ...counts } = applyChange(change, toState('a\n\nmine\nc\n'), rule, readBytes);
  expect([String(state.bytes).replace('\n\n', '\n'), state.mode]).toEqual([expected, 0o755]);
  expect(counts).toEqual({ applied: 2, redundant: 0, conflicts: 1 });
});
