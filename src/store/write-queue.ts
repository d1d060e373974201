import { getErrorMessage, UserError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { TIMING } from '../base/timing.js';
import type { ProjectFiles } from '../files/project-files.js';
import type { IndexConnection } from './connection.js';
import { evictIndexes } from './location.js';
import type { IndexProgress, IndexProgressListener } from './records.js';

/** The size limit of all indexes together, and a receiver for notable events. */
export interface IndexOptions {
  maxCacheBytes(): number | undefined;
  log?(message: string): void;
}

/** Writes to the index, and reports how far it has come. */
export type IndexWrite = (onProgress: IndexProgressListener) => Promise<void>;

/** Runs one process's writes to the index in order, each under the index lock and the time limit. */
export class IndexWriteQueue {
  progress: IndexProgress | undefined;
  /** Resolves once all writes that were queued so far have ended. */
  lastWrite: Promise<void> = Promise.resolve();
  /** Resolves once the last removal of old indexes has ended. */
  eviction: Promise<void> = Promise.resolve();

  constructor(
    private readonly files: ProjectFiles,
    private readonly options: IndexOptions,
    private readonly signal: AbortSignal,
    private readonly onProgress: (progress: IndexProgress | undefined) => void,
  ) {}

  async run(connection: IndexConnection, work: IndexWrite): Promise<void> {
    const requestedAt = performance.now();
    const onWait = (): void => this.#reportProgress({ phase: 'waiting', done: 0, total: 0 });
    // The lock does not order this process's own writes: an index in memory has none.
    const previousWrite = this.lastWrite;
    let finishWrite = (): void => undefined;
    this.lastWrite = new Promise<void>((resolve) => (finishWrite = resolve));
    try {
      await previousWrite;
      this.signal.throwIfAborted();
      await connection.withWriteLock({ onWait, signal: this.signal }, async () => {
        const startedAt = performance.now();
        // The listing may have gone stale during a long wait for another process.
        if (startedAt - requestedAt > TIMING.longestDelay) await this.files.rescan();
        connection.prepareForWriting();
        await work((progress) => {
          this.#reportProgress(progress);
          if (performance.now() - startedAt < LIMITS.indexMs) return;
          throw new UserError(
            `Indexing stopped at its limit of ${LIMITS.indexMs / 60_000} minutes. Run \`codebase-tui index\` to resume.`,
          );
        });
      });
    } finally {
      finishWrite();
      if (this.progress) this.#reportProgress(undefined);
    }
  }

  /** Removes other projects' indexes in the background, if the cache has grown too large. */
  scheduleEviction({ folder }: IndexConnection): void {
    if (!folder) return;
    this.eviction = new Promise((resolve) => setImmediate(resolve))
      .then(() => evictIndexes(folder, this.options.maxCacheBytes()))
      .catch((error) => this.options.log?.(`Old indexes were not removed: ${getErrorMessage(error)}`));
  }

  #reportProgress(progress: IndexProgress | undefined): void {
    this.progress = progress;
    this.onProgress(progress);
  }
}
