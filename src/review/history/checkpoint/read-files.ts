import type { Stats } from 'node:fs';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { freeBuffer } from '../../../base/free-buffer.js';
import { computeStamp, getMsUntilStampIsStable } from '../../../files/entry.js';
import type { ProjectFiles } from '../../../files/project-files.js';
import { createPostponedState, type FileState, readFileState } from '../file-state.js';
import type { RecordedFile } from '../file-table.js';
import type { HistoryStore } from '../store.js';

/** How long files may be read, and how large the history may grow. */
export interface ReadLimits {
  /** A time in milliseconds since 1970. Files that are not read by then are postponed. */
  deadline: number;
  maxBytes: number;
}

/** How long one batch of files keeps the thread, which in a pane also handles keys and prompts. */
const BATCH_MS = 15;
/** Compressing this much takes about as long again. */
const BATCH_BYTES = 512 * 1024;

/**
 * Reads files and stores their bytes. Recently changed files come first, because they are the likeliest to change
 * again, and hidden ones last.
 */
export async function readAndStoreFiles(
  { database, blobs, files: table }: HistoryStore,
  files: ProjectFiles,
  statsByPath: ReadonlyMap<string, Stats>,
  { deadline, maxBytes }: ReadLimits,
): Promise<Map<string, RecordedFile>> {
  const queue = Array.from(statsByPath, ([path, stats]) => ({ path, stats, isListed: files.entries.has(path) })).sort(
    (a, b) => Number(b.isListed) - Number(a.isListed) || b.stats.mtimeMs - a.stats.mtimeMs,
  );
  const records = new Map<string, RecordedFile>();
  const recorded = table.load();
  let batch = createBatch();
  const storeBatch = (): void => {
    const { earlierVersions } = batch;
    if (earlierVersions.size > 0)
      database.transaction(() => blobs.write(earlierVersions.keys(), maxBytes, earlierVersions));
    for (const { bytes } of earlierVersions.keys()) if (bytes) freeBuffer(bytes);
  };
  for (const { path, stats } of queue) {
    const isLate = Date.now() > deadline && !stats.isSymbolicLink();
    const stamp = getMsUntilStampIsStable(stats) > 0 && !isLate ? '' : computeStamp(stats);
    const { bytes, ...state } = isLate ? createPostponedState(stats) : readFileState(`${files.root}/${path}`, stats);
    records.set(path, { stamp, state });
    if (!bytes) continue;
    batch.earlierVersions.set({ ...state, bytes }, recorded.get(path)?.state);
    batch.bytes += bytes.length;
    if (batch.bytes < BATCH_BYTES && Date.now() < batch.end) continue;
    storeBatch();
    await yieldToEventLoop();
    batch = createBatch();
  }
  storeBatch();
  return records;
}

/** A batch holds the states that were read, each with the file's state at the last checkpoint. */
function createBatch(): { earlierVersions: Map<FileState, FileState | undefined>; bytes: number; end: number } {
  return { earlierVersions: new Map(), bytes: 0, end: Date.now() + BATCH_MS };
}
