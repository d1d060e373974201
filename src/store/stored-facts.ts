// Serializes a file's facts for the index. A worker does this, to spare the writing thread.
import { hashContent } from '../base/hash.js';
import { type CodeSymbol, type Import, isSearchableKind } from '../languages/facts.js';
import type { ParsedFile } from '../languages/parse.js';
import { packOutline } from './packing.js';
import type { IndexedOutline } from './records.js';

/** The facts of a file that the import graph is built from. */
export interface StoredImports {
  list: string;
  provides: string;
  /**
   * A hash of the imports without their line numbers. They are resolved again only when it changes. It starts with the
   * key that the file's excerpt has, which lacks the imports of undeclared names.
   */
  key: string;
  /** The names that may be other files' types, separated by spaces. */
  usedTypes: string;
}

/** A file's outline, and the names by which it is found. */
export interface StoredOutline {
  /** Compressed by `packOutline`. */
  packed: Uint8Array;
  /** The declared names, one per line. */
  declared: string;
  /** The names that are used, imported, exported or extended, separated by spaces. */
  mentioned: string;
}

export function serializeImports({ language, imports, provides = [] }: ParsedFile, usedTypes: string[]): StoredImports {
  // A quote inside a string is escaped, so the pattern matches only the property.
  const hashImports = (part: Import[]): string =>
    hashContent(language + JSON.stringify(part).replace(/"line":\d+/g, ''));
  const undeclaredAt = imports.findIndex(({ form }) => form === 'global');
  const parts = undeclaredAt === -1 ? [imports] : [imports.slice(0, undeclaredAt), imports.slice(undeclaredAt)];
  return {
    list: JSON.stringify(imports),
    provides: JSON.stringify(provides),
    key: parts.map(hashImports).join(' '),
    usedTypes: usedTypes.join(' '),
  };
}

export function serializeOutline(parsed: IndexedOutline): StoredOutline {
  const { imports: _imports, provides: _provides, ...outline } = parsed;
  return {
    packed: packOutline(outline),
    declared: [...collectDeclaredNames(parsed.symbols, new Set())].join('\n'),
    mentioned: [...collectMentionedNames(parsed)].join(' '),
  };
}

function collectDeclaredNames(symbols: readonly CodeSymbol[], names: Set<string>): Set<string> {
  for (const { name, kind, children } of symbols)
    collectDeclaredNames(children, isSearchableKind(kind) ? names.add(name) : names);
  return names;
}

function collectMentionedNames({ references, imports, exports = [], symbols }: ParsedFile): Set<string> {
  const names = new Set<string>();
  for (const { name } of references) names.add(name);
  for (const { bindings } of imports) for (const { imported, local } of bindings) names.add(imported).add(local);
  for (const { name, local } of exports) names.add(name).add(local);
  const addSupertypes = ({ supertypes = [], owner, children }: CodeSymbol): void => {
    for (const name of owner ? [owner, ...supertypes] : supertypes) names.add(name);
    children.forEach(addSupertypes);
  };
  symbols.forEach(addSupertypes);
  return names;
}
