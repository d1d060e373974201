import type { ImportKind } from '../languages/facts.js';
import type { EntryPoint, Resolution } from '../languages/language.js';
import type { ParsedFile } from '../languages/parse.js';
import type { Redaction } from '../secrets/gate.js';

export type FileKind = 'source' | 'test' | 'config' | 'other';

/** The hash of a file that was read only for the import graph. It has no outline yet. */
export const GRAPH_ONLY_HASH = '';

/** An indexed file's in-memory record: path, hash, summary and resolved imports. Its outline is in `FileFacts`. */
export interface FileRecord extends FileSummary, FileLinks {
  path: string;
  /** The hash of the gated text, or `GRAPH_ONLY_HASH`. */
  hash: string;
}

/** What a file's own path and text tell: kind, line count, language, entry reason, scope, exported types and flags. */
export interface FileSummary {
  kind: FileKind;
  /** The number of lines. */
  loc: number;
  language?: string;
  entry?: string;
  scope?: string;
  /** The names of the first types that the file exports. */
  types?: string[];
  partial?: boolean;
  generated?: boolean;
  /** Why the file has no text or no outline. */
  problem?: string;
}

/** A file's resolved imports as graph edges, and the specifiers that could not be resolved. */
export interface FileLinks {
  /** One edge per target file and import kind. */
  edges: readonly ImportEdge[];
  /** The specifiers that could not be resolved. */
  unresolved: readonly string[];
}

/** An edge of the import graph, leading to the project file `to`. */
export interface ImportEdge {
  to: string;
  kind: ImportKind;
  /** Set when the language's conventions say that this import does not count toward cycles. */
  acyclic?: boolean;
}

/** A parsed source file, with what was redacted from its text. */
export interface IndexedOutline extends ParsedFile {
  redactions: Redaction[];
  /** Set when the file is not Unicode. */
  guessedEncoding?: string;
}

/** An outline, or the reason why the file has none. */
export type OutlineResult = IndexedOutline | { problem?: string };

/** Everything that the index stores about a source file: its outline and its resolved imports. */
export interface FileFacts extends IndexedOutline {
  /** The resolution of each of `imports`, in the same order. */
  resolutions: Resolution[];
}

/** The project-wide results of import resolution: entry points, warnings, and the stamps of the manifests read. */
export interface ProjectLinks {
  /** Keyed by language family. */
  entryPoints: Record<string, EntryPoint[]>;
  warnings: string[];
  /** The stamp of each manifest that a resolver read. It is empty for a manifest that did not exist. */
  manifests: Record<string, string>;
}

export type IndexProgressListener = (progress: IndexProgress) => void;

/** How far an index update has got in its current phase, counted in files. */
export interface IndexProgress {
  /** `waiting` means that another process is indexing the same root. */
  phase: 'waiting' | 'parsing' | 'resolving' | 'text';
  done: number;
  total: number;
}
