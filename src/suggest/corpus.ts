import type { TextFile, TextReader } from '../store/text/text-reader.js';
import type { History } from './history/history.js';

/** `other` is documentation, configuration and data. */
export type Role = 'source' | 'test' | 'other';

export interface CorpusFile extends TextFile {
  role: Role;
}

/** Everything that the ranking may know of a project. */
export interface Corpus {
  files: readonly CorpusFile[];
  byId: ReadonlyMap<number, CorpusFile>;
  byPath: ReadonlyMap<string, CorpusFile>;
  index: TextReader;
  history: History;
  importsOf(path: string): readonly string[];
  importersOf(path: string): readonly string[];
  /** Each of the files with the names of its symbols, one a line. */
  declaredNames(paths: readonly string[]): [path: string, names: string][];
  read(path: string): string;
}
