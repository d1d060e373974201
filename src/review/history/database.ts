import { closeSync, existsSync, openSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getErrorCode, UserError } from '../../base/errors.js';
import { computeStamp, tryStat } from '../../files/entry.js';
import { isStoreReadOnly } from '../../files/project-store.js';
import { Database } from '../../files/sqlite.js';

const FILE_NAME = 'history.db';
/** Stored as SQLite's `user_version`. A release that changes the schema must raise it, and migrate the earlier ones. */
const FORMAT_VERSION = 1;

/** A condition on a row of `changes`. A query must repeat it exactly to use its index. */
export const IS_IGNORE_FILE = "('/' || path) LIKE '%/.gitignore'";

/** docs/internals/history.md describes the tables. */
const SCHEMA = `
  CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE blobs (content TEXT PRIMARY KEY, base TEXT, deflated BLOB NOT NULL);
  CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, state TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, conversation TEXT NOT NULL, session TEXT NOT NULL,
    prompt TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER, firstChange INTEGER NOT NULL, note TEXT
  );
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, before TEXT, after TEXT, time INTEGER NOT NULL,
    origin TEXT NOT NULL, turn INTEGER, leftBranch TEXT, candidates TEXT, claims TEXT,
    turnBefore TEXT, turnAfter TEXT, isUndo INTEGER
  );
  CREATE INDEX changes_by_path ON changes (path, id);
  CREATE INDEX changes_by_turn ON changes (turn, origin);
  CREATE INDEX changes_to_ignore_files ON changes (id) WHERE ${IS_IGNORE_FILE};
  CREATE TABLE marks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, change INTEGER NOT NULL, scope TEXT NOT NULL,
    before TEXT, after TEXT, version TEXT NOT NULL, time INTEGER NOT NULL
  );
  CREATE INDEX marks_by_path ON marks (path, id);
  CREATE TABLE problems (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, sent INTEGER NOT NULL, dismissed INTEGER NOT NULL, details TEXT NOT NULL
  );
  CREATE TABLE baselines (turn INTEGER NOT NULL, path TEXT NOT NULL, state TEXT, PRIMARY KEY (turn, path)) WITHOUT ROWID;
  CREATE TABLE reverts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, undoes INTEGER, reason TEXT, folders TEXT NOT NULL,
    undoPosition TEXT NOT NULL, isFinished INTEGER NOT NULL
  );
  CREATE TABLE revertSteps (
    id INTEGER PRIMARY KEY, revert INTEGER NOT NULL, path TEXT NOT NULL, turn INTEGER,
    before TEXT, after TEXT, turnBefore TEXT, turnAfter TEXT
  );
  CREATE INDEX steps_by_revert ON revertSteps (revert);
  CREATE TABLE revisions (revision INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE);
  ${['changes', 'marks'].flatMap((table) => ['INSERT', 'UPDATE', 'DELETE'].map((verb) => formatRevisionTrigger(table, verb))).join('')}
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Lets a copy in memory read the blobs of the `stored` history where they are, and keep only its own new ones. */
const BLOB_OVERLAY = `
  ALTER TABLE main.blobs RENAME TO newBlobs;
  CREATE TEMP VIEW blobs AS SELECT * FROM newBlobs UNION ALL SELECT * FROM stored.blobs;
  CREATE TEMP TRIGGER blobs_INSERT INSTEAD OF INSERT ON blobs BEGIN
    INSERT INTO newBlobs VALUES (NEW.content, NEW.base, NEW.deflated);
  END;
  CREATE TEMP TRIGGER blobs_DELETE INSTEAD OF DELETE ON blobs BEGIN DELETE FROM newBlobs WHERE content = OLD.content; END;`;

/** The connection to a project's history. SQLite's transactions keep it whole through a crash or a full disk. */
export class HistoryDatabase extends Database {
  readonly path: string;
  /** Set if this process may not write the history. It then works on a copy in memory, and nothing is saved. */
  readonly isCopy: boolean;
  readonly #inode: number | undefined;
  readonly #stampsAtOpen: string;

  constructor(readonly folder: string) {
    const path = getHistoryPath(folder);
    // Closing any descriptor of a file releases this process's locks on it, so only SQLite may open an existing one.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
    const isCopy = isStoreReadOnly(folder);
    super(isCopy ? ':memory:' : path);
    [this.path, this.isCopy, this.#inode, this.#stampsAtOpen] = [path, isCopy, tryStat(path)?.ino, readStamps(path)];
    try {
      this.#prepare();
      if (isCopy) this.#copyStoredHistory();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Whether the file has been deleted or replaced since it was opened. */
  get isReplaced(): boolean {
    return tryStat(this.path)?.ino !== this.#inode;
  }

  /** Whether this is a copy, and another process has written to the history since it was made. */
  get isOutdatedCopy(): boolean {
    return this.isCopy && readStamps(this.path) !== this.#stampsAtOpen;
  }

  /** The size of the data, without the free pages in the file. */
  get usedBytes(): number {
    const sql =
      'SELECT (page_count - freelist_count) * page_size AS bytes FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
    return this.get<{ bytes: number }>(sql)?.bytes ?? 0;
  }

  /** Like `transaction`, but returns only once this and all earlier writes would survive a power cut. */
  durableTransaction<Result>(work: () => Result): Result {
    this.exec('PRAGMA synchronous = FULL; PRAGMA fullfsync = ON');
    try {
      return this.transaction(work);
    } finally {
      this.exec('PRAGMA synchronous = NORMAL; PRAGMA fullfsync = OFF');
    }
  }

  getProperty<Value>(name: string): Value | undefined {
    const row = this.get<{ value: string }>('SELECT value FROM properties WHERE name = ?', name);
    return row && (JSON.parse(row.value) as Value);
  }

  setProperty(name: string, value: unknown): void {
    this.run('INSERT OR REPLACE INTO properties VALUES (?, ?)', name, JSON.stringify(value));
  }

  #prepare(): void {
    this.exec('PRAGMA busy_timeout = 3000; PRAGMA synchronous = NORMAL');
    this.exec('PRAGMA wal_autocheckpoint = 250; PRAGMA journal_size_limit = 1048576');
    if (this.#hasTables('main')) return;
    this.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL');
    this.transaction(() => this.#hasTables('main') || this.exec(SCHEMA));
  }

  #copyStoredHistory(): void {
    // Without `immutable`, SQLite would have to create the write-ahead log that is missing.
    const parameters = existsSync(`${this.path}-wal`) ? 'mode=ro' : 'immutable=1';
    this.run('ATTACH ? AS stored', `${pathToFileURL(this.path)}?${parameters}`);
    if (!this.#hasTables('stored')) return;
    // Copying a table also writes to these two, so they come last.
    const sql = `SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name != 'blobs'
      ORDER BY name = 'sqlite_sequence', name = 'revisions'`;
    const copies = this.all<{ name: string }>(sql).map(
      ({ name }) => `DELETE FROM main.${name}; INSERT INTO main.${name} SELECT * FROM stored.${name};`,
    );
    this.exec(`BEGIN; ${copies.join('')} COMMIT; ${BLOB_OVERLAY}`);
  }

  /** Throws if the tables are of a newer format. */
  #hasTables(schema: 'main' | 'stored'): boolean {
    const version = this.get<{ user_version: number }>(`PRAGMA ${schema}.user_version`)?.user_version ?? 0;
    if (version > FORMAT_VERSION)
      throw new UserError(`A newer codebase-tui wrote the history in ${this.path}. Upgrade to open it.`);
    return version === FORMAT_VERSION;
  }
}

/** Returns the path of the history's database in a project's store. */
export function getHistoryPath(folder: string): string {
  return join(folder, FILE_NAME);
}

export function isDamagedDatabaseError(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(getErrorCode(error) ?? '');
}

/** Renames a damaged history, so that a new one can start, and returns its new path. */
export function setDamagedHistoryAside(folder: string): string {
  const path = getHistoryPath(folder);
  if (existsSync(`${path}-wal`)) renameSync(`${path}-wal`, `${path}.damaged-wal`);
  rmSync(`${path}-shm`, { force: true });
  renameSync(path, `${path}.damaged`);
  return `${path}.damaged`;
}

function readStamps(path: string): string {
  return String([path, `${path}-wal`].map(tryStat).map((stats) => stats && computeStamp(stats)));
}

/** Every write to a path's changes or marks gives the path a new revision, so a running process reloads only that path. */
function formatRevisionTrigger(table: string, verb: string): string {
  const row = verb === 'DELETE' ? 'OLD' : 'NEW';
  return `CREATE TRIGGER ${table}_${verb} AFTER ${verb} ON ${table} BEGIN
    DELETE FROM revisions WHERE path = ${row}.path; INSERT INTO revisions (path) VALUES (${row}.path);
  END;`;
}
