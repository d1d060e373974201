import type { Database } from '../files/sqlite.js';
import type { RetryStates } from './retry-state.js';

/** The index's stored state: revision counters, changed paths that await import resolution, and files to retry. */
export interface IndexMeta {
  /** Increases with every write. */
  revision: number;
  /** Increases when a file is removed, since that leaves no row to carry a revision. */
  removals: number;
  /** Increases when every import must be resolved again. */
  linkGeneration: number;
  /** The `linkGeneration` for which the stored links are complete, or -1 while they are being written. */
  resolvedGeneration: number;
  /** The last revision at which a file was added, was removed or changed the names that it provides. */
  listingRevision: number;
  /** The files that changed in one of those ways since the links were last complete. */
  changedPaths: string[];
  /** The revision that the text index is in sync with. */
  textRevision?: number;
  retries: RetryStates;
}

/** The database is damaged, was written by another build, or is not an index. It is then deleted and rebuilt. */
export class IndexCorruptError extends Error {}

/** Reads and writes the index's table of JSON values. One of them is the `IndexMeta`. */
export class MetaTable {
  constructor(private readonly database: Database) {}

  initialize(): void {
    this.writeValue('meta', {
      revision: 0,
      removals: 0,
      linkGeneration: 0,
      resolvedGeneration: 0,
      listingRevision: 0,
      changedPaths: [],
      retries: [],
    } satisfies IndexMeta);
  }

  read(): IndexMeta {
    const meta = this.readValue<IndexMeta>('meta');
    if (!meta) throw new IndexCorruptError('its state is missing');
    return meta;
  }

  /** Runs `work` in one transaction under a new revision, and saves its changes to `meta`. */
  writeRevision(work: (meta: IndexMeta) => void): void {
    this.database.transaction(() => {
      const meta = this.read();
      meta.revision++;
      work(meta);
      this.writeValue('meta', meta);
    });
  }

  readValue<Value>(key: string): Value | undefined {
    return this.database.getJson<Value>('SELECT value FROM meta WHERE key = ?', key);
  }

  writeValue(key: string, value: unknown): void {
    this.database.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
  }
}
