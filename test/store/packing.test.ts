import { expect, test } from 'vitest';
import { packOutline, unpackOutline } from '../../src/store/packing.js';

test('references of every shape come back as they were packed', () => {
  const references = [
    { name: 'run', kind: 'call', line: 1 },
    { name: 'Cart', kind: 'new', line: 2, receiver: '' },
    { name: 'Größe', kind: 'type', line: 3, receiverType: 'Shop' },
    { name: 'total', kind: 'value', line: 70_000, receiver: '?', receiverType: 'Cart' },
  ];
  const outline = { language: 'typescript', symbols: [], redactions: [], references };
  expect({ ...unpackOutline(packOutline(outline)) }).toStrictEqual(outline);
});
