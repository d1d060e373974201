import { LIMITS } from '../base/limits.js';
import { unpackOutline } from './packing.js';
import type { OutlineResult } from './records.js';
import type { ScannedFile, ScanRequest } from './scan-file.js';
import { WorkerLostError, type WorkerPool, WorkerStuckError } from './worker-pool.js';

/** Reads and parses files in a worker. If the worker dies, they are retried one by one, so that only one fails. */
export async function scanFilesInPool(pool: WorkerPool, root: string, requests: ScanRequest[]): Promise<ScannedFile[]> {
  const started = performance.now();
  try {
    return await pool.run('scan', { root, files: requests });
  } catch (error) {
    if (!(error instanceof WorkerLostError) || requests[0]?.previousCrash) throw error;
    // A hang identifies its file, which avoids a second timeout. A crash does so only in a batch of one.
    const failedIndex =
      error instanceof WorkerStuckError ? error.completedSteps : requests.length === 1 ? 0 : undefined;
    const previousCrash = { reason: error.message, costMs: Math.min(performance.now() - started, LIMITS.parseMs) };
    const individualScans = requests.map((request, at) =>
      scanFilesInPool(pool, root, [at === failedIndex ? { ...request, previousCrash } : request]),
    );
    return (await Promise.all(individualScans)).flat();
  }
}

/** Parses one file in a worker and returns its outline, without storing it. */
export async function parseOutlineInPool(pool: WorkerPool, root: string, request: ScanRequest): Promise<OutlineResult> {
  const [{ outline, imports, summary } = {}] = await scanFilesInPool(pool, root, [request]);
  return outline && imports
    ? Object.assign(unpackOutline(outline.packed), { imports: JSON.parse(imports.list) })
    : { problem: summary?.problem };
}
