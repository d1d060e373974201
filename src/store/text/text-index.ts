import type { FileTerms } from './terms.js';

/** The part of the SQLite binding that the text index uses. */
export interface TextDatabase {
  exec(sql: string): unknown;
  prepare(sql: string): { run(...values: unknown[]): unknown; get(...values: unknown[]): unknown };
}

export interface TextRecord {
  path: string;
  hash: string;
}

export interface TextUpdate<Record extends TextRecord> {
  database: TextDatabase;
  /** Every text file of the project. */
  records: readonly Record[];
  /** Undefined when the file no longer has the record's content. It is then tried again by the next update. */
  termsFor(record: Record): Promise<FileTerms | undefined>;
  onProgress?(done: number, total: number): void;
}

/** Each batch is one transaction: it bounds memory, and an interrupted run keeps the batches that it finished. */
const BATCH_FILES = 400;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS text_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, hash TEXT NOT NULL, length INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS text_symbols (id INTEGER PRIMARY KEY, names TEXT NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS text_terms USING fts5(
    tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_'"
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS text_postings USING fts5vocab(text_terms, instance);`;

/** Brings the text index level with `records`. The caller holds the index lock. */
export async function updateTextIndex<Record extends TextRecord>(update: TextUpdate<Record>): Promise<void> {
  const { database, records, termsFor, onProgress } = update;
  database.exec(SCHEMA);
  const stale = new Map(selectJson<[string, string][]>(database, 'json_array(path, hash)', 'text_files'));
  const missing = records.filter(({ path, hash }) => !(stale.get(path) === hash && stale.delete(path)));
  if (stale.size > 0) inTransaction(database, () => remove(database, [...stale.keys()]));

  const batchAt = (start: number): Record[] => missing.slice(start, start + BATCH_FILES);
  let coming = Promise.all(batchAt(0).map(termsFor));
  for (let start = 0; start < missing.length; start += BATCH_FILES) {
    const terms = await coming;
    // The workers cut the next batch while this one is written. Should the write fail, nobody awaits them.
    coming = Promise.all(batchAt(start + BATCH_FILES).map(termsFor));
    coming.catch(() => undefined);
    inTransaction(database, () => insert(database, batchAt(start), terms));
    onProgress?.(start + terms.length, missing.length);
  }
}

/** All rows in one JSON value, since the binding is slow for each row that it hands over. */
export function selectJson<Rows>(database: TextDatabase, value: string, source: string, ...bound: unknown[]): Rows {
  const row = database.prepare(`SELECT json_group_array(${value}) AS rows FROM ${source}`).get(...bound);
  return JSON.parse((row as { rows: string }).rows) as Rows;
}

function remove(database: TextDatabase, paths: readonly string[]): void {
  const ids = 'SELECT id FROM text_files WHERE path IN (SELECT value FROM json_each(?))';
  for (const table of ['text_terms', 'text_symbols', 'text_files'])
    database.prepare(`DELETE FROM ${table} WHERE rowid IN (${ids})`).run(JSON.stringify(paths));
}

function insert(
  database: TextDatabase,
  records: readonly TextRecord[],
  terms: readonly (FileTerms | undefined)[],
): void {
  const addFile = database.prepare('INSERT INTO text_files (path, hash, length) VALUES (?, ?, ?)');
  const addSymbols = database.prepare('INSERT INTO text_symbols VALUES (last_insert_rowid(), ?)');
  const addTokens = database.prepare('INSERT INTO text_terms (rowid, tokens) VALUES (last_insert_rowid(), ?)');
  records.forEach(({ path, hash }, at) => {
    const file = terms[at];
    if (!file) return;
    addFile.run(path, hash, file.length);
    addSymbols.run(file.symbols);
    addTokens.run(file.tokens);
  });
}

function inTransaction(database: TextDatabase, work: () => void): void {
  database.exec('SAVEPOINT text_index');
  try {
    work();
  } catch (error) {
    try {
      database.exec('ROLLBACK TO text_index; RELEASE text_index');
    } catch {
      // After some faults, such as a full disk, SQLite has rolled back by itself.
    }
    throw error;
  }
  database.exec('RELEASE text_index');
}
