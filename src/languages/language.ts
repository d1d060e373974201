import type { Facts, Import } from './facts.js';
import type { PathLookup } from './path-lookup.js';
import type { ProblemRules } from './problems/rules.js';

/** Describes one language: its file names, test and config patterns, and loaders for its parser and resolver. */
export interface Language {
  /** The name shown in outlines, such as `python`. */
  id: string;
  /** File extensions, including the dot. */
  extensions: readonly string[];
  /** Whole file names, such as `Rakefile`. */
  fileNames?: readonly string[];
  /** Program names in a shebang line, without version numbers. */
  interpreters?: readonly string[];
  /** Languages of one family can import each other and share one resolver. Defaults to `id`. */
  family?: string;
  /** Whether the file is a test, by the language's naming conventions. */
  isTest(path: string): boolean;
  /** Whether this source file only configures a tool, as `setup.py` does. */
  isConfig?(path: string): boolean;
  /** Whether the file is used without being imported, like a `.d.ts` file. Having no importer is then normal. */
  isUsedWithoutImport?(path: string): boolean;
  /** Names that a file calls, constructs or extends to start an application, such as `Flask` or `Deno.serve`. */
  applicationStarters?: readonly string[];
  /** Whether a framework serves this file because of its path. */
  isPage?(path: string): boolean;
  conventions?: NameLookupConventions;
  /** Functions can be referenced where the parser does not see it: in markup, in arguments or as symbols. */
  hasUnparsedFunctionReferences?: boolean;
  /** The language is documentation, so its files are not counted as source. */
  isProse?: boolean;
  /** The parser uses a tree-sitter grammar. */
  usesGrammar?: boolean;
  /** What a review can prove about a change that breaks code in this language. */
  problems: ProblemRules;
  loadParser(): Promise<Parser>;
  /** Loads a faster parser, with which the import graph of a large project is built before its outlines. */
  loadExcerptParser?(): Promise<ExcerptParser>;
  /** Loads the resolver's slow dependencies. A long index run calls this in the resolver's thread during parsing. */
  preloadResolver?(): Promise<void>;
  /** Resolving never reads `getProvidedNames`, so it can start before the other files are parsed. */
  resolvesByPathsAlone?: boolean;
  /** Absent for an outline-only language, whose imports and calls are not analyzed. */
  loadResolver?(): Promise<(project: ResolverProject) => Resolver>;
}

/** The ways in which a language's name lookup differs from plain imports and lexical scopes. */
export interface NameLookupConventions {
  /** A bare name may be a member of the enclosing type. */
  implicitThis?: boolean;
  /** A qualified name means the same thing in every file, with or without an import. */
  globalNames?: boolean;
  /** A type can have members in files other than the one that declares it. */
  openTypes?: boolean;
  /** A bare name that is neither declared nor imported is a built-in. */
  closedScopes?: boolean;
  /** The instance is written `self`, although references call it `this`. */
  usesSelfKeyword?: boolean;
  /** A constructor always runs the constructor of its base class. */
  chainedConstructors?: boolean;
  /** A type can implement an interface without naming it. `exact` means that having its methods is enough. */
  structural?: 'exact' | 'loose';
}

/** Extracts a file's facts, in a worker. The text has `\n` line ends and no BOM. Syntax errors make it `partial`. */
export type Parser = (text: string, path: string) => Facts | Promise<Facts>;

/**
 * Parses only the parts of a file that the import graph depends on, or returns undefined if it cannot. The imports,
 * the entry point reason and the exported types equal the `Parser`'s, except that line numbers differ, and that the
 * imports of undeclared names, which `Parser` adds at the end, are missing. A test's types may be missing too.
 */
export type ExcerptParser = (text: string, path: string) => ParsedExcerpt | undefined;

/** The parts of a file that an `ExcerptParser` kept, and their facts. */
export interface ParsedExcerpt {
  excerpt: string;
  facts: Facts;
}

/** Lets a resolver list files, read manifests and provided names, and warn. Any change recreates the resolver. */
export interface ResolverProject extends PathLookup {
  /** The absolute path of the project root. */
  readonly root: string;
  /** Reads a manifest inside the root, even one that git ignores. A later change to the file is detected. */
  read(path: string): string | undefined;
  /** Returns `Facts.provides` of a file. */
  getProvidedNames(path: string): readonly string[];
  /** Shows the user a warning about a manifest. */
  warn(path: string, message: string): void;
}

/** Maps the imports of one language family to project files, and may list the entry points that manifests declare. */
export interface Resolver {
  resolve(from: string, imported: Import): Resolution;
  /** Whether a framework lets this file use names without importing them, so that an excerpt lacks some of its imports. */
  hasAutoImports?(from: string): boolean;
  /** Returns the entry points that the project's manifests declare. */
  findEntryPoints?(): EntryPoint[];
}

/** Where an import leads: to project files, to something outside the project, or to nothing that could be found. */
export type Resolution =
  | {
      status: 'resolved';
      paths: string[];
      /** The edge does not count toward cycles because the language expects it, as with Rust's `mod`. */
      acyclic?: boolean;
      /** The name that the module declares for itself, as in Go. It replaces the `local` of the `*` binding. */
      localName?: string;
      /** The paths of imported names that are modules themselves, like `tax` in Python's `from . import tax`. */
      modules?: Record<string, string>;
    }
  | { status: 'external' }
  | { status: 'unresolved' };

/** A file where a program starts, with the reason to show for it, such as `bin in package.json`. */
export interface EntryPoint {
  path: string;
  reason: string;
}
