import type { HistoryDatabase } from './database.js';
import { type FileState, parseState, serializeState } from './file-state.js';

/** A file as the latest checkpoint found it. */
export interface RecordedFile {
  /** Empty if a later write could have left the same stamp, so the file must be read again. */
  stamp: string;
  state: FileState;
}

/** The state of every file at the latest checkpoint. Earlier checkpoints exist only as the changes since. */
export class FileTable {
  #cache: { revision: number; files: Map<string, RecordedFile> } | undefined;

  constructor(private readonly database: HistoryDatabase) {}

  /** Returns all files. They are loaded again only after another process has written to the table. */
  load(): ReadonlyMap<string, RecordedFile> {
    const revision = this.#readRevision();
    if (this.#cache?.revision === revision) return this.#cache.files;
    const sql = 'SELECT json_group_array(json_array(path, stamp, state)) FROM files';
    const rows = this.database.getJsonList<[path: string, stamp: string, state: string]>(sql);
    const files = new Map(rows.map(([path, stamp, state]) => [path, { stamp, state: parseState(state) as FileState }]));
    this.#cache = { revision, files };
    return files;
  }

  /** Writes the files and removes the paths without one, in a transaction that also runs `alsoWrite`. */
  update(updates: ReadonlyMap<string, RecordedFile | undefined>, alsoWrite: () => void): void {
    const { database } = this;
    const revision = this.#readRevision();
    database.transaction(() => {
      for (const [path, file] of updates) {
        if (file)
          database.run('INSERT OR REPLACE INTO files VALUES (?, ?, ?)', path, file.stamp, serializeState(file.state));
        else database.run('DELETE FROM files WHERE path = ?', path);
      }
      if (updates.size > 0) database.setProperty('filesRevision', revision + 1);
      alsoWrite();
    });
    if (updates.size === 0 || this.#cache?.revision !== revision) return;
    this.#cache.revision++;
    for (const [path, file] of updates) {
      if (file) this.#cache.files.set(path, file);
      else this.#cache.files.delete(path);
    }
  }

  #readRevision(): number {
    return this.database.getProperty<number>('filesRevision') ?? 0;
  }
}
