const IDLE_MS = 1500;
const MIN_GROWTH_BYTES = 16 * 1024 * 1024;

/**
 * Returns a function to call after each piece of work. It collects garbage once the heap has grown and the thread is
 * idle. An idle thread never fills its heap, so V8 would otherwise hold the memory of one large diff all day.
 */
export function createIdleGcScheduler(minGrowthBytes: number = MIN_GROWTH_BYTES): () => void {
  let baselineHeapBytes = process.memoryUsage().heapTotal;
  let timer: NodeJS.Timeout | undefined;
  const collect = (): void => {
    if (process.memoryUsage().heapTotal < baselineHeapBytes + minGrowthBytes || !process.features.inspector) return;
    // This is the only collection that also shrinks the heap. The inspector session is in-process and opens no port.
    const session = new (process.getBuiltinModule('node:inspector').Session)();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () =>
      setImmediate(() => {
        session.disconnect();
        baselineHeapBytes = process.memoryUsage().heapTotal;
      }),
    );
  };
  return () => {
    timer = timer?.refresh() ?? setTimeout(collect, IDLE_MS).unref();
  };
}
