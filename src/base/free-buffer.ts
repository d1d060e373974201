import type { MessagePort } from 'node:worker_threads';

let closedPort: MessagePort | undefined;

/**
 * Frees the memory behind a buffer that nothing will read again, and leaves the buffer empty. V8 lets 32 MB of dead
 * buffers pile up before it collects them, and the C library then keeps that much for the life of the process.
 */
export function freeBuffer({ buffer }: Buffer): void {
  // Small buffers share their memory.
  if (buffer.byteLength <= Buffer.poolSize) return;
  if (!closedPort) {
    closedPort = new (process.getBuiltinModule('node:worker_threads').MessageChannel)().port1;
    closedPort.close();
  }
  // Memory that is transferred to a closed port is dropped.
  closedPort.postMessage(undefined, [buffer as ArrayBuffer]);
}
