import { expect, test } from 'vitest';
import { freeBuffer } from '../../src/base/free-buffer.js';

test('frees a large buffer at once, and leaves those alone that share their memory', () => {
  const [large, small, neighbor] = [Buffer.alloc(50_000_000, 1), Buffer.from('small'), Buffer.from('neighbor')];
  const before = process.memoryUsage().arrayBuffers;
  freeBuffer(large);
  freeBuffer(small);
  expect(before - process.memoryUsage().arrayBuffers).toBeGreaterThan(40_000_000);
  expect([large.length, String(small), String(neighbor)]).toEqual([0, 'small', 'neighbor']);
});
