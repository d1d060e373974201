import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { TIMING } from '../base/timing.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { tryStat } from '../files/entry.js';
import { type LockOptions, LockTimeoutError, withLock } from '../files/lock.js';
import { Database } from '../files/sqlite.js';
import { StuckIndexError } from './diagnose.js';
import { chooseIndexFolder, getDatabasePath, INDEX_LOCK, removeIndex } from './location.js';
import { IndexTables } from './tables.js';

const MAX_LOG_BYTES = 1024 * 1024;

/** An open index database: on disk if a folder is writable, otherwise in memory. */
export class IndexConnection {
  readonly tables: IndexTables;
  readonly folder: string | undefined;
  readonly #inode: number | undefined;

  constructor(root: string, inMemory: boolean) {
    this.folder = inMemory ? undefined : chooseIndexFolder(root);
    const database = new Database(this.folder ? getDatabasePath(this.folder) : ':memory:');
    this.tables = new IndexTables(database);
    this.#inode = this.#readInode();
    database.exec('PRAGMA busy_timeout = 5000');
    // Eviction reads the folder's modification time as the time of last use.
    if (this.folder) touchFolder(this.folder);
  }

  /** Whether the file was evicted or rebuilt by another process since it was opened. */
  get isReplaced(): boolean {
    return this.#readInode() !== this.#inode;
  }

  /**
   * Runs `work` under the index's write lock. The holder touches the folder as a heartbeat. If the heartbeat stops,
   * as in a suspended process, the waiter throws a `StuckIndexError`.
   */
  async withWriteLock<Result>(options: Omit<LockOptions, 'waitMs'>, work: () => Promise<Result>): Promise<Result> {
    const { folder } = this;
    if (!folder) return work();
    const runWithHeartbeat = (): Promise<Result> => {
      const timer = setInterval(() => touchFolder(folder), TIMING.indexStuck / 10);
      return work().finally(() => clearInterval(timer));
    };
    const readLastHeartbeat = (): number | undefined => statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
    for (;;) {
      const before = readLastHeartbeat();
      try {
        return await withLock(join(folder, INDEX_LOCK), { ...options, waitMs: TIMING.indexStuck }, runWithHeartbeat);
      } catch (error) {
        if (!(error instanceof LockTimeoutError)) throw error;
        if (readLastHeartbeat() === before) throw new StuckIndexError('an unresponsive process holds its lock');
      }
    }
  }

  /** Sets the write options and creates the schema if it is missing. The caller must hold the lock. */
  prepareForWriting(): void {
    // With these, a system crash can lose the last commits, which a cache can afford, but cannot damage the file.
    this.tables.database.exec(
      'PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 33554432',
    );
    if (!this.tables.hasSchema()) this.tables.createSchema();
  }

  /** Deletes the index, unless another process has replaced it already. */
  async discard(signal: AbortSignal): Promise<void> {
    const { folder } = this;
    this.close();
    if (folder && !this.isReplaced)
      await this.withWriteLock({ signal }, async () => this.isReplaced || removeIndex(folder));
  }

  /**
   * Moves a long write-ahead log into the database, unless another process is using it. Our SQLite binding leaves the
   * log behind at exit, and each later command would have to read all of it.
   */
  shortenLog(): void {
    const logBytes = this.folder && tryStat(`${getDatabasePath(this.folder)}-wal`)?.size;
    if (logBytes && logBytes > MAX_LOG_BYTES)
      tryOrUndefined(() => this.tables.database.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)'));
  }

  close(): void {
    this.tables.database.close();
  }

  #readInode(): number | undefined {
    return this.folder ? statSync(getDatabasePath(this.folder), { throwIfNoEntry: false })?.ino : undefined;
  }
}

function touchFolder(folder: string): void {
  // This fails if the folder was deleted, which the next update detects and repairs.
  tryOrUndefined(() => utimesSync(folder, new Date(), new Date()));
}
