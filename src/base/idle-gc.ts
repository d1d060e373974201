const IDLE_MS = 1500;
const MIN_GROWTH_BYTES = 16 * 1024 * 1024;

/**
 * Returns a function to call after each piece of work. It collects garbage once the heap has grown and the thread is
 * idle. An idle thread never fills its heap, so V8 would otherwise hold the memory of one large diff all day.
 */
export function createIdleGcScheduler(minGrowthBytes: number = MIN_GROWTH_BYTES): () => void {
  let lastHeapBytes = process.memoryUsage().heapTotal;
  let baselineHeapBytes = lastHeapBytes;
  let timer: NodeJS.Timeout | undefined;
  const collect = (): void => {
    if (process.memoryUsage().heapTotal < baselineHeapBytes + minGrowthBytes || !process.features.inspector) return;
    // This is the only collection that also shrinks the heap. The inspector session is in-process and opens no port.
    const session = new (process.getBuiltinModule('node:inspector').Session)();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () => {
      const { heapTotal } = process.memoryUsage();
      // Work that is still running may hold data that it will drop, so growth counts once two collections have found it.
      baselineHeapBytes = Math.min(lastHeapBytes, heapTotal);
      lastHeapBytes = heapTotal;
      setImmediate(() => session.disconnect());
    });
  };
  return () => {
    timer = timer?.refresh() ?? setTimeout(collect, IDLE_MS).unref();
  };
}
