import type { Database } from '../../files/sqlite.js';
import type { FileRecord } from '../records.js';
import { roleOf } from './role.js';
import type { FileTerms } from './terms.js';

export interface TextUpdate {
  database: Database;
  /** Every text file of the project. */
  records: readonly FileRecord[];
  /** Undefined when the file no longer has the record's content. It is then tried again by the next update. */
  termsFor(record: FileRecord): Promise<FileTerms | undefined>;
  onProgress?(done: number, total: number): void;
}

/** Each batch is one transaction: it bounds memory, and an interrupted run keeps the batches that it finished. */
const BATCH_FILES = 400;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS text_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, hash TEXT NOT NULL,
    length INTEGER NOT NULL, role TEXT NOT NULL
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS text_terms USING fts5(
    tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_'"
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS text_postings USING fts5vocab(text_terms, instance);`;

/** Brings the text index level with `records`. The caller holds the index lock. */
export async function updateTextIndex(update: TextUpdate): Promise<void> {
  const { database, records, termsFor, onProgress } = update;
  database.exec(SCHEMA);
  const stale = new Map(
    database.json<[string, string][]>('SELECT json_group_array(json_array(path, hash)) FROM text_files'),
  );
  const missing = records.filter(({ path, hash }) => !(stale.get(path) === hash && stale.delete(path)));
  if (stale.size > 0) database.transaction(() => remove(database, [...stale.keys()]));

  const batchAt = (start: number): FileRecord[] => missing.slice(start, start + BATCH_FILES);
  let coming = Promise.all(batchAt(0).map(termsFor));
  for (let start = 0; start < missing.length; start += BATCH_FILES) {
    const terms = await coming;
    // The workers cut the next batch while this one is written. Should the write fail, nobody awaits them.
    coming = Promise.all(batchAt(start + BATCH_FILES).map(termsFor));
    coming.catch(() => undefined);
    database.transaction(() => insert(database, batchAt(start), terms));
    onProgress?.(start + terms.length, missing.length);
  }
}

function remove(database: Database, paths: readonly string[]): void {
  const ids = 'SELECT id FROM text_files WHERE path IN (SELECT value FROM json_each(?))';
  for (const table of ['text_terms', 'text_files'])
    database.run(`DELETE FROM ${table} WHERE rowid IN (${ids})`, JSON.stringify(paths));
}

function insert(database: Database, records: readonly FileRecord[], terms: readonly (FileTerms | undefined)[]): void {
  records.forEach((record, at) => {
    const file = terms[at];
    if (!file) return;
    database.run(
      'INSERT INTO text_files (path, hash, length, role) VALUES (?, ?, ?, ?)',
      record.path,
      record.hash,
      file.length,
      roleOf(record),
    );
    database.run('INSERT INTO text_terms (rowid, tokens) VALUES (last_insert_rowid(), ?)', file.tokens);
  });
}
