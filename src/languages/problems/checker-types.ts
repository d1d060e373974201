// What a language implements to find undefined names, wrong arguments, duplicates and disabled tests.
import type { Import } from '../facts.js';

/** An error in one file, whether or not a change caused it. */
export interface Diagnostic {
  kind: 'undefined name' | 'arguments' | 'missing case' | 'duplicate' | 'test disabled';
  line: number;
  /** The last line of the code in question. A comment on any of its lines can suppress the error. */
  endLine: number;
  /** The name that the error is about. */
  name: string;
  /** Contains no line number, so that it stays the same while code moves. */
  text: string;
  /** A last check that is too slow to run for every error. It runs only for a new one, and false drops it. */
  confirm?(): boolean;
}

/** An import, with the project files that it leads to. */
export interface LinkedImport extends Import {
  /** Empty for a dependency, and for an import that does not resolve. */
  paths: readonly string[];
  /** The paths of the imported names that are modules themselves. */
  modules?: Readonly<Record<string, string>>;
}

/** The project's files as they were before a change, or as they are after it. */
export interface ProjectView {
  /** Returns undefined for a file that does not exist or is not readable. */
  readText(path: string): string | undefined;
  /** Returns the text that a changed file had before the change. The view from before it has none. */
  readOldText(path: string): string | undefined;
  /** Returns what `parse` makes of a file. The result is cached, so it must not depend on any other file. */
  parseFile<Parsed>(path: string, parse: (text: string, path: string) => Parsed): Parsed | undefined;
  /** Lists the paths directly in a folder. Files that are hidden or ignored are listed too, but are not readable. */
  listFolder(folder: string): readonly string[];
  /** Lists a file's imports. Before a change, those that it removed may be missing. */
  listImports(path: string): readonly LinkedImport[];
  listImporters(path: string): readonly string[];
  /** Lists the files whose outline may declare a name. An outline omits local and generated names. */
  findFilesDeclaring(name: string): readonly string[];
  /** Lists the files that may use, import or extend a name. */
  findFilesMentioning(name: string): readonly string[];
  /** Searches the text of all files for a word. It is slow, so use it only in `Diagnostic.confirm`. */
  findFilesContaining(word: string): readonly string[];
  hasFileMatching(pattern: RegExp): boolean;
}

/** Whether any line from `first` to `last` has to be checked. */
export type LineFilter = (first: number, last: number) => boolean;

/**
 * Creates a function that lists the errors of a file. It reports only what is certain, and nothing if in doubt.
 * It may skip the code that `isSelected` rejects, which saves parsing the files that this code depends on.
 */
export type CheckerFactory = (project: ProjectView) => (path: string, isSelected: LineFilter) => Diagnostic[];
