import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { type LockOptions, withLock } from '../files/lock.js';
import { Database } from '../files/sqlite.js';
import { INDEX_FILE, INDEX_LOCK, indexFolderFor, removeIndex } from './location.js';
import { ForeignIndexError, Tables } from './tables.js';

/** An open index: on disk when that is possible, else in memory. */
export class Connection {
  readonly tables: Tables;
  readonly folder: string | undefined;
  readonly #inode: number | undefined;

  constructor(root: string, inMemory: boolean) {
    this.folder = inMemory ? undefined : indexFolderFor(root);
    const database = new Database(this.folder ? join(this.folder, INDEX_FILE) : ':memory:');
    this.tables = new Tables(database);
    this.#inode = this.#inodeNow();
    database.exec('PRAGMA busy_timeout = 5000');
    // Eviction goes by this time.
    if (this.folder) utimesSync(this.folder, new Date(), new Date());
  }

  /** Whether the file was evicted or rebuilt by another process since it was opened. */
  get replaced(): boolean {
    return this.#inodeNow() !== this.#inode;
  }

  /** Runs `work` while no other process writes this index. */
  locked<Result>(options: Omit<LockOptions, 'waitMs'>, work: () => Promise<Result>): Promise<Result> {
    return this.folder ? withLock(join(this.folder, INDEX_LOCK), { ...options, waitMs: LIMITS.indexMs }, work) : work();
  }

  /** Readies a database for writing. The caller holds the lock. */
  prepare(): void {
    // A crash of the machine can then lose the last commits, which a cache can afford, but cannot damage the file.
    this.tables.database.exec(
      'PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 33554432',
    );
    if (!this.tables.exist()) this.tables.create();
  }

  /** Deletes the index, unless another process has replaced it already. */
  async discard(signal: AbortSignal): Promise<void> {
    const { folder } = this;
    this.close();
    if (folder && !this.replaced) await this.locked({ signal }, async () => this.replaced || removeIndex(folder));
  }

  close(): void {
    this.tables.database.close();
  }

  #inodeNow(): number | undefined {
    return this.folder ? statSync(join(this.folder, INDEX_FILE), { throwIfNoEntry: false })?.ino : undefined;
  }
}

/** What an error says of the index: that its content is bad, that its disk is, or nothing. */
export function diagnose(error: unknown): 'damaged' | 'unwritable' | undefined {
  const code = codeOf(error) ?? '';
  if (/^SQLITE_(FULL|READONLY|CANTOPEN|PERM|IOERR(?!_SHORT_READ))/.test(code)) return 'unwritable';
  if (error instanceof Error && /^Failed to connect|Unable to open connection/.test(error.message)) return 'unwritable';
  const badJson = error instanceof SyntaxError && error.message.includes('JSON');
  return error instanceof ForeignIndexError ||
    badJson ||
    /^Z_|^SQLITE_(CORRUPT|NOTADB|ERROR|IOERR|CONSTRAINT)/.test(code)
    ? 'damaged'
    : undefined;
}
