import { readFileSync } from 'node:fs';
import { LIMITS } from '../base/limits.js';
import { getDistPath } from '../base/package-files.js';
import type { Database } from '../files/sqlite.js';
import type { Import } from '../languages/facts.js';
import type { Resolution } from '../languages/language.js';
import { UNRESOLVED } from '../languages/resolution.js';
import { LinkTables } from './link-tables.js';
import { IndexCorruptError, type IndexMeta, MetaTable } from './meta-table.js';
import { unpackOutline } from './packing.js';
import { type FileFacts, type FileLinks, type FileRecord, type FileSummary, GRAPH_ONLY_HASH } from './records.js';
import { scheduleRetry } from './retry-state.js';
import type { ScannedFile } from './scan-file.js';
import type { StoredImports, StoredOutline } from './stored-facts.js';

/**
 * `files` has few columns, since every command compares all its stamps with the disk. `revision` orders the writes,
 * so that a process can load only what another wrote. `names` finds the files that declare or mention a name.
 */
const SCHEMA = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, hash TEXT NOT NULL, revision INTEGER NOT NULL);
  CREATE INDEX files_by_revision ON files (revision);
  CREATE INDEX files_graph_only ON files (id) WHERE hash = '${GRAPH_ONLY_HASH}';
  CREATE TABLE records (id INTEGER PRIMARY KEY, summary TEXT NOT NULL, links TEXT);
  CREATE TABLE imports (id INTEGER PRIMARY KEY, language TEXT NOT NULL, key TEXT NOT NULL, provides TEXT NOT NULL, used_types TEXT NOT NULL, list TEXT NOT NULL, resolutions TEXT);
  CREATE INDEX imports_unlinked ON imports (id) WHERE resolutions IS NULL;
  CREATE INDEX imports_providing ON imports (id) WHERE provides != '[]';
  CREATE INDEX imports_by_language ON imports (language);
  CREATE TABLE listing_queries (family TEXT NOT NULL, folder TEXT NOT NULL, queries TEXT NOT NULL, PRIMARY KEY (folder, family));
  CREATE TABLE outlines (id INTEGER PRIMARY KEY, declared TEXT NOT NULL, outline BLOB NOT NULL);
  CREATE VIRTUAL TABLE names USING fts5 (declared, mentioned, content = '', contentless_delete = 1, detail = column, tokenize = "ascii tokenchars '_$'");
`;

const NO_LINKS: FileLinks = { edges: [], unresolved: [] };
const PAGE_ROWS = 4000;
/** With more changed paths than this, finding the affected imports costs about as much as resolving all. */
export const MAX_TRACKED_PATH_CHANGES = 100;

/** Reads and writes the index's tables of files, outlines, imports and names. A writer must hold the index lock. */
export class IndexTables {
  readonly meta: MetaTable;
  readonly links: LinkTables;

  constructor(readonly database: Database) {
    this.meta = new MetaTable(database);
    this.links = new LinkTables(database, this.meta);
  }

  /** Returns false for an empty database, and throws for one of another version. */
  hasSchema(): boolean {
    const version = this.database.get<{ user_version: number }>('PRAGMA user_version')?.user_version;
    if (version === getIndexVersion()) return true;
    if (version === 0 && !this.database.get('SELECT 1 FROM sqlite_schema')) return false;
    throw new IndexCorruptError('it was written by another version');
  }

  createSchema(): void {
    this.database.exec('PRAGMA page_size = 8192; PRAGMA journal_mode = WAL');
    this.database.transaction(() => {
      this.database.exec(`${SCHEMA} PRAGMA user_version = ${getIndexVersion()}`);
      this.meta.initialize();
    });
  }

  readStampsSince(revision: number): [path: string, stamp: string][] {
    return this.database.getJsonList(
      'SELECT json_group_array(json_array(path, stamp)) FROM files WHERE revision > ?',
      revision,
    );
  }

  *readRecordsSince(revision: number): Generator<FileRecord> {
    const ids = this.database.getJsonList<number>(
      'SELECT json_group_array(id) FROM files WHERE revision > ?',
      revision,
    );
    for (let at = 0; at < ids.length; at += PAGE_ROWS) {
      const rows = this.database.getJsonList<[string, string, FileSummary, FileLinks | null]>(
        `SELECT '[' || group_concat('[' || json_quote(path) || ',"' || hash || '",' || summary || ',' || ifnull(links, 'null') || ']') || ']'
         FROM files JOIN records USING (id) WHERE id IN (SELECT value FROM json_each(?))`,
        JSON.stringify(ids.slice(at, at + PAGE_ROWS)),
      );
      for (const [path, hash, summary, links] of rows) yield { path, hash, ...summary, ...(links ?? NO_LINKS) };
    }
  }

  readHash(path: string): string | undefined {
    return this.database.get<{ hash: string }>('SELECT hash FROM files WHERE path = ?', path)?.hash;
  }

  readFacts(path: string, hash?: string): FileFacts | undefined {
    const row = this.database.get<{ hash: string; outline: Uint8Array; list: string; resolutions: string | null }>(
      'SELECT hash, outline, list, resolutions FROM files JOIN outlines USING (id) JOIN imports USING (id) WHERE path = ?',
      path,
    );
    if (!row || (hash !== undefined && row.hash !== hash)) return undefined;
    const imports: Import[] = JSON.parse(row.list);
    const stored: Resolution[] | null = JSON.parse(row.resolutions ?? 'null');
    // Resolutions that were stored for an excerpt lack the undeclared names, none of which resolves.
    const resolutions = stored ? imports.map((_, at) => stored[at] ?? UNRESOLVED) : [];
    return Object.assign(unpackOutline(row.outline), { imports, resolutions });
  }

  /** Returns each parsed file with the names that may be other files' types, separated by spaces. */
  readUsedTypes(paths: readonly string[]): [path: string, names: string][] {
    const sql = `SELECT json_group_array(json_array(path, used_types))
                 FROM files JOIN imports USING (id) WHERE path IN (SELECT value FROM json_each(?))`;
    return this.database.getJsonList(sql, JSON.stringify(paths));
  }

  /** Lists the files that were read only for the graph: all of them, or those whose imports are not resolved. */
  listGraphOnlyPaths(scope: 'all' | 'unlinked'): string[] {
    const filter = scope === 'all' ? '' : 'AND id IN (SELECT id FROM imports WHERE resolutions IS NULL)';
    return this.database.getJsonList(
      `SELECT json_group_array(path) FROM files WHERE hash = '${GRAPH_ONLY_HASH}' ${filter}`,
    );
  }

  /** Returns each file with the names that it declares, one per line, cut off at `maxLength` characters. */
  readDeclaredNames(paths: readonly string[], maxLength: number = LIMITS.fileBytes): [path: string, names: string][] {
    const sql = `SELECT json_group_array(json_array(path, substr(declared, 1, ?)))
                 FROM files JOIN outlines USING (id) WHERE path IN (SELECT value FROM json_each(?))`;
    return this.database.getJsonList(sql, maxLength, JSON.stringify(paths));
  }

  /** Returns the files whose `column` holds every word of `name`, ignoring case. */
  findFilesWithName(column: 'declared' | 'mentioned', name: string): string[] {
    const words = name.match(/[\w$\u0080-\uffff]+/g);
    if (!words) {
      const sql = 'SELECT json_group_array(path) FROM files JOIN outlines USING (id) WHERE instr(declared, ?)';
      return this.database.getJsonList(sql, name);
    }
    const sql = 'SELECT json_group_array(path) FROM files WHERE id IN (SELECT rowid FROM names WHERE names MATCH ?)';
    return this.database.getJsonList(sql, words.map((word) => `${column}:"${word}"`).join(' AND '));
  }

  saveFile({ path, stamp, hash, summary, imports, outline, failedAfterMs }: ScannedFile, meta: IndexMeta): void {
    if (failedAfterMs !== undefined) meta.retries = scheduleRetry(meta.retries, path, failedAfterMs);
    const existing = this.database.get<{ id: number; hash: string }>('SELECT id, hash FROM files WHERE path = ?', path);
    const existingId = existing?.id;
    const insertFile = 'INSERT INTO files (path, stamp, hash, revision) VALUES (?, ?, ?, ?)';
    const updateFile = 'UPDATE files SET stamp = ?, hash = ?, revision = ? WHERE id = ?';
    const id = existingId ?? this.database.run(insertFile, path, stamp, hash, meta.revision);
    if (existingId === undefined) recordListingChange(path, meta);
    else this.database.run(updateFile, stamp, hash, meta.revision, id);
    if (!summary) return;
    const saveRecord =
      'INSERT INTO records (id, summary) VALUES (?, ?) ON CONFLICT DO UPDATE SET summary = excluded.summary';
    this.database.run(saveRecord, id, JSON.stringify(summary));
    if (existingId !== undefined) {
      const before = this.database.get<{ provides: string }>('SELECT provides FROM imports WHERE id = ?', id);
      if (before?.provides !== imports?.provides) recordListingChange(path, meta);
      for (const table of ['names', 'outlines']) this.database.run(`DELETE FROM ${table} WHERE rowid = ?`, id);
    }
    if (outline) this.#saveOutline(id, outline);
    if (imports)
      this.#saveImports(id, summary.language as string, imports, getReusableKey(imports.key, existing?.hash, hash));
    else if (existingId !== undefined) {
      this.database.run('DELETE FROM imports WHERE id = ?', id);
      this.database.run('UPDATE records SET links = NULL WHERE id = ?', id);
    }
  }

  removeFile(path: string, meta: IndexMeta): void {
    const id = this.#findFileId(path);
    if (id === undefined) return;
    for (const table of ['files', 'records', 'imports', 'outlines', 'names'])
      this.database.run(`DELETE FROM ${table} WHERE rowid = ?`, id);
    recordListingChange(path, meta);
    meta.removals++;
  }

  /** The stored resolutions are kept if they were made for `reusableKey`. */
  #saveImports(id: number, language: string, imports: StoredImports, reusableKey: string): void {
    const { key, provides, usedTypes, list } = imports;
    this.database.run(
      `INSERT INTO imports (id, language, key, provides, used_types, list) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
       resolutions = iif(key = ?, resolutions, NULL), language = excluded.language, key = excluded.key,
       provides = excluded.provides, used_types = excluded.used_types, list = excluded.list`,
      ...[id, language, key, provides, usedTypes, list, reusableKey],
    );
  }

  #saveOutline(id: number, { packed, declared, mentioned }: StoredOutline): void {
    const insertNames = 'INSERT INTO names (rowid, declared, mentioned) VALUES (CAST(? AS INTEGER), ?, ?)';
    this.database.run(
      'INSERT INTO outlines (id, declared, outline) VALUES (?, ?, ?)',
      id,
      declared,
      Buffer.from(packed),
    );
    this.database.run(insertNames, id, declared, mentioned);
  }

  #findFileId(path: string): number | undefined {
    return this.database.get<{ id: number }>('SELECT id FROM files WHERE path = ?', path)?.id;
  }
}

/** Returns the imports key whose stored resolutions are still valid when a file's hash changes. */
function getReusableKey(key: string, oldHash: string | undefined, newHash: string): string {
  // An excerpt is always resolved, since that is how the resolver finds that the whole file is needed.
  if (newHash === GRAPH_ONLY_HASH) return '';
  return oldHash === GRAPH_ONLY_HASH ? (key.split(' ')[0] as string) : key;
}

function recordListingChange(path: string, meta: IndexMeta): void {
  meta.listingRevision = meta.revision;
  if (meta.changedPaths.length < MAX_TRACKED_PATH_CHANGES) meta.changedPaths.push(path);
  else meta.linkGeneration = meta.revision;
}

let cachedVersion: number | undefined;

/** Returns the build's hash of the code that fills the index, so that an index from other code is rebuilt. */
function getIndexVersion(): number {
  cachedVersion ??= Number(readFileSync(getDistPath('index-version'), 'utf8'));
  return cachedVersion;
}
