import type { Import } from '../facts.js';
import type { CheckerFactory } from './checker-types.js';

/** What can be proven about broken code in one language. A kind of problem that has no rule is not reported. */
export interface ProblemRules {
  /** Loads the checker for undefined names, wrong arguments, duplicates and disabled tests. */
  loadChecker?(): Promise<CheckerFactory>;
  /** Absent where a name can come from anywhere: a library may supply a C function, and Ruby defines methods at run time. */
  removedSymbols?: RemovedSymbolRules;
  /** Absent where macros or gaps in the grammar look like syntax errors. */
  syntax?: {
    /** Matches a file in a dialect that some tool accepts but the parser does not. */
    unsupportedDialect?: RegExp;
  };
  /** Absent where an import's text does not tell a path. */
  importPaths?: ImportPathRules;
}

/** The ways in which a name that was removed may still work. */
export interface RemovedSymbolRules {
  /** The names that the language provides. A removed symbol may only have shadowed one. */
  builtinNames?: ReadonlySet<string>;
  /** The members that any type may have without declaring them. */
  builtinMembers?: ReadonlySet<string>;
  /** Matches a module that defines names at run time or compile time. */
  dynamicNames?: RegExp;
  /** Matches a type that defines members that way. */
  dynamicMembers?: RegExp;
  /** Matches a line that may declare names without spelling them out. */
  implicitDeclaration?: RegExp;
  /** Matches a module whose exports are assignments, which the parser may not all recognize. */
  assignedExports?: RegExp;
  /** Matches the path of a config that makes a framework import names automatically. */
  autoImportConfig?: RegExp;
  /** Matches the path of a file that only describes a module's types. A name that is left in it does not exist at run time. */
  stubFile?: RegExp;
  /** Whether a name from this import has to be imported, and cannot be a global or a name of the same package. */
  requiresImport?(specifier: string): boolean;
}

/** How the text of an import relates to the path of the imported file. */
export interface ImportPathRules {
  /**
   * Returns an import's path without an extension. It starts with `./` or `../` if it is relative to the importing
   * file, and with `/` if it is relative to the project. Otherwise its first segments are a package or an alias.
   */
  toPath(imported: Import, from: string): string | undefined;
  /** An import names a folder, and gets all its files. */
  importsFolders?: boolean;
  /** An import's path continues into the file, to an item, so any of its segments may be the file. */
  namesItems?: boolean;
  /** Tells the standard modules apart, in a language where a top-level file is imported like a package. */
  isStandardModule?(name: string): boolean;
}
