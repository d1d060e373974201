import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createWordSearch, SEARCH_PADDING } from '../../src/secrets/word-search.js';

test('every occurrence is found once, whatever its length, case and position', () => {
  const words = ['pw', 'key', 'keys', 'password', 'word'];
  const search = createWordSearch({ words });
  const texts = fc.array(fc.constantFrom(...words, 'PW', 'Key', 'k', 'p', 'w', ' ', '\n', 'é', '_'));
  const property = fc.property(texts, (parts) => {
    const text = parts.join('');
    const found = search(Buffer.from(text + '\0'.repeat(SEARCH_PADDING), 'latin1')).words;
    const expected = [...text].flatMap((_, at) =>
      words.filter((word) => text.toLowerCase().startsWith(word, at)).map((word) => ({ at, word })),
    );
    expect(found.map(({ at }) => at)).toEqual(expected.map(({ at }) => at));
    expect(found).toEqual(expect.arrayContaining(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
