import { PLACES } from './terms.js';
import { selectJson, type TextDatabase } from './text-index.js';

export interface TextFile {
  id: number;
  path: string;
  /** How many words its text has. */
  length: number;
}

/** The files that have one term, by their ids. */
export interface Postings {
  /** Roughly how often each file's text has it. */
  counts: Map<number, number>;
  name: number[];
  folder: number[];
  declaration: number[];
}

/** Reads the text index. A term is only ever a bound value in a range, so it cannot act as FTS syntax. */
export class TextReader {
  constructor(private readonly database: TextDatabase) {}

  files(): TextFile[] {
    return selectJson(this.database, "json_object('id', id, 'path', path, 'length', length)", 'text_files');
  }

  postings(term: string): Postings {
    const postings: Postings = { counts: new Map(), name: [], folder: [], declaration: [] };
    const rows = selectJson<[number, string][]>(
      this.database,
      "json_array(doc, substr(term, instr(term, '_') + 1))",
      'text_postings WHERE term >= ? AND term <= ?',
      `${term}_`,
      `${term}_~`,
    );
    for (const [id, tag] of rows) {
      if (tag === PLACES.name) postings.name.push(id);
      else if (tag === PLACES.folder) postings.folder.push(id);
      else if (tag === PLACES.declaration) postings.declaration.push(id);
      else postings.counts.set(id, Number(tag));
    }
    return postings;
  }

  symbolNames(id: number): string[] {
    const [names] = selectJson<string[]>(this.database, 'names', 'text_symbols WHERE id = ?', id);
    return names ? names.split('\n') : [];
  }
}
