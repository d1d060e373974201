import { Session } from 'node:inspector';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createIdleGcScheduler } from '../../src/base/idle-gc.js';

const MB = 1024 * 1024;
let heap: { live: number; garbage: number };
let collections: number;
let onActivity: () => void;

beforeEach(() => {
  vi.useFakeTimers();
  [heap, collections] = [{ live: 20, garbage: 0 }, 0];
  vi.spyOn(process, 'memoryUsage').mockImplementation(() => ({ heapTotal: (heap.live + heap.garbage) * MB }));
  vi.spyOn(Session.prototype, 'post').mockImplementation((_method, onDone) => {
    heap.garbage = 0;
    collections++;
    onDone();
  });
  onActivity = createIdleGcScheduler(16 * MB);
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function workThenIdle(live, garbage) {
  heap = { live, garbage };
  onActivity();
  vi.runAllTimers();
}

test('collects once the thread is idle and its heap has grown enough', () => {
  workThenIdle(20, 10);
  expect(collections).toBe(0);
  workThenIdle(20, 30);
  expect([collections, heap.garbage]).toEqual([1, 0]);
});

test('frees data that unfinished work held during the last collection', () => {
  workThenIdle(150, 10);
  workThenIdle(80, 70);
  expect(heap.garbage).toBe(0);
});

test('stops collecting a heap whose live data has grown for good', () => {
  for (let round = 0; round < 5; round++) workThenIdle(150, 5);
  expect(collections).toBe(2);
});
