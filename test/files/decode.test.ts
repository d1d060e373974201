import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, decodeText, encode } from '../../src/files/decode.js';
import { SAVED_FORMS } from '../support/workspace.js';

const TEXT = '// déjà vu\nconst price = "5 €";\n';

test.each(Object.entries(SAVED_FORMS))('a file saved as %s reads as the clean one', (_name, saved) => {
  const bytes = Buffer.from(saved(TEXT));
  expect(decodeText(bytes)).toBe(TEXT);
  expect(encode(decode(bytes))).toEqual(bytes);
});

test('Windows-1252 and old Mac line ends are read too', () => {
  expect(decodeText(Buffer.from('d\xe9j\xe0 \x80\rnext\r', 'latin1'))).toBe('déjà €\nnext\n');
});

test('an image is not text', () => {
  expect(decodeText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toBeUndefined();
});

test('any bytes decode or are refused, and never throw', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      expect(['string', 'undefined']).toContain(typeof decodeText(Buffer.from(bytes)));
    }),
    { seed: 1 },
  );
});
