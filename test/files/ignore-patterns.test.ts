import fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { IgnorePatterns } from '../../src/files/ignore-patterns.js';

const join = (pieces, separator, maxLength) =>
  fc.array(pieces, { minLength: 1, maxLength }).map((list) => list.join(separator));
const NAME_PIECES = ['a', 'B', 'log', '.', '-', 'é', ' ', '#', '!'];
const pattern = join(
  fc.constantFrom(...NAME_PIECES, '/', '*', '**', '**/', '?', '[a-c]', '\\*', '\\', '\r', '\ufeff'),
  '',
  4,
);
const path = join(join(fc.constantFrom(...NAME_PIECES, 'A', 'c', '*'), '', 2), '/', 3);

test('the prefilter never changes what the patterns decide', () => {
  let matches = 0;
  const property = fc.property(
    join(pattern, '\n', 3),
    path,
    fc.boolean(),
    fc.boolean(),
    (text, file, isFolder, ignorecase) => {
      const tested = isFolder ? `${file}/` : file;
      const { ignored, unignored } = ignore({ ignorecase, allowRelativePaths: true }).add(text).test(tested);
      const expected = ignored || unignored ? ignored : undefined;
      if (expected !== undefined) matches++;
      expect(new IgnorePatterns(text, ignorecase).test(tested)).toBe(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 20_000 });
  expect(matches).toBeGreaterThan(1000);
});
