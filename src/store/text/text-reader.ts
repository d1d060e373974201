import { LruCache } from '../../base/lru-cache.js';
import type { Database } from '../../files/sqlite.js';
import type { TextFileRole } from './role.js';
import { TERM_LOCATION_TAGS } from './terms.js';

/** A file in the text index: its path, word count and role, and the `id` by which postings refer to it. */
export interface TextIndexFile {
  id: number;
  path: string;
  /** The number of words in its text. */
  length: number;
  role: TextFileRole;
}

/** The ids of the files that contain one term, by where the term occurs. */
export interface Postings {
  /** The approximate number of occurrences in each file's text. */
  counts: Map<number, number>;
  name: number[];
  folder: number[];
  declaration: number[];
}

/** The common words of tasks have the longest postings. This many are kept, which is enough for a few dozen words. */
const MAX_CACHED_POSTINGS = 30_000;

/**
 * Reads the text index's files and each term's postings, at one revision. Terms are bound values, so they cannot act as
 * FTS syntax.
 */
export class TextIndexReader {
  readonly #postings = new LruCache<Postings>(MAX_CACHED_POSTINGS);

  constructor(private readonly database: Database) {}

  listFiles(): TextIndexFile[] {
    const sql =
      "SELECT json_group_array(json_object('id', id, 'path', path, 'length', length, 'role', role)) FROM text_files";
    return this.database.getJsonList<TextIndexFile>(sql);
  }

  /** Returns the hash of the gated text that was indexed for a file. */
  readHash(path: string): string | undefined {
    return this.database.get<{ hash: string }>('SELECT hash FROM text_files WHERE path = ?', path)?.hash;
  }

  /** Returns the ids of the files whose name contains the term. It is a cheaper `readPostings(term).name`. */
  findFilesByNameTerm(term: string): number[] {
    const sql = 'SELECT json_group_array(doc) FROM text_postings WHERE term = ?';
    return this.database.getJsonList<number>(sql, `${term}_${TERM_LOCATION_TAGS.name}`);
  }

  readPostings(term: string): Postings {
    const postings = this.#postings.get(term) ?? this.#selectPostings(term);
    this.#postings.set(term, postings, postings.counts.size + 1);
    return postings;
  }

  #selectPostings(term: string): Postings {
    const postings: Postings = { counts: new Map(), name: [], folder: [], declaration: [] };
    const sql = `SELECT json_group_array(json_array(doc, substr(term, instr(term, '_') + 1)))
      FROM text_postings WHERE term >= ? AND term <= ?`;
    for (const [id, tag] of this.database.getJsonList<[number, string]>(sql, `${term}_`, `${term}_~`)) {
      if (tag === TERM_LOCATION_TAGS.name) postings.name.push(id);
      else if (tag === TERM_LOCATION_TAGS.folder) postings.folder.push(id);
      else if (tag === TERM_LOCATION_TAGS.declaration) postings.declaration.push(id);
      else postings.counts.set(id, Number(tag));
    }
    return postings;
  }
}
