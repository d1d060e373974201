// Finds the names whose uses a change may have broken. `*` stands for any name.
import { isLabelKind, isTypeKind } from '../../languages/facts.js';
import { containsWord } from '../../languages/problems/lookup.js';
import { flattenSymbols, type QualifiedSymbol } from '../../languages/symbols.js';
import type { IndexedOutline } from '../../store/records.js';
import type { ParsedChange } from '../diff/outlines.js';

const STRING_TYPE_WORD = /(?<=[=:|](?:'|\\"))\w+/g;

/**
 * Lists the names that a file no longer declares or exports, or whose declaration changed outside its body.
 * `listSymbolsNear` returns the symbols of the other files that may use a type.
 */
export function listChangedNames(
  { file, oldOutline, newOutline }: ParsedChange,
  listSymbolsNear: (typeName: string) => QualifiedSymbol[],
): string[] {
  if (!oldOutline) return [];
  const before = describeDeclarations(oldOutline, file.before?.text);
  const after = describeDeclarations(newOutline, file.after?.text);
  const outdated = [...before].flatMap(([description, entry]) => (after.has(description) ? [] : entry));
  const updated = [...after].flatMap(([description, entry]) => (before.has(description) ? [] : entry));
  const oldPaths = new Set([...before.values()].map(({ nodePath }) => nodePath));
  const owners = [...outdated, ...updated].flatMap((entry) =>
    entry.parent && oldPaths.has(entry.parent.nodePath) && affectsOwner(entry) ? entry.parent : [],
  );
  const changed = [...outdated, ...owners].map(({ symbol }) => symbol);
  // A caller can pass a literal without naming its type.
  const literalTypes = changed.filter(({ kind }) => kind === 'interface' || kind === 'type');
  const typeUsers = [...after.values(), ...literalTypes.flatMap(({ name }) => listSymbolsNear(name))].flatMap(
    ({ symbol, parent }) => {
      if (!literalTypes.some(({ name }) => containsWord(symbol.signature, name))) return [];
      return symbol.kind === 'constructor' && parent ? parent.symbol : symbol;
    },
  );
  const declared = [...changed, ...typeUsers].filter(({ kind }) => kind !== 'constructor');
  const names = new Set(declared.map(({ name }) => name));
  const aliases = (oldOutline.exports ?? []).flatMap(({ name, local }) => (names.has(local) ? name : []));
  const remainingWords = new Set(listStringTypeWords(after));
  const strings = listStringTypeWords(before).filter((word) => !remainingWords.has(word));
  return [...new Set([...names, ...aliases, ...strings, ...listLostNames(oldOutline, newOutline, listProvidedNames)])];
}

/** Lists the first word of each string in the declarations of types and their members, as in `'open' | 'closed'`. */
function listStringTypeWords(declarations: ReadonlyMap<string, QualifiedSymbol>): string[] {
  return [...declarations].flatMap(([description, { symbol, parent }]) =>
    symbol.kind === 'type' || parent?.symbol.kind === 'interface' ? (description.match(STRING_TYPE_WORD) ?? []) : [],
  );
}

/** Lists the names that a file no longer imports, or imports from somewhere else. */
export function listLostImports({ oldOutline, newOutline }: ParsedChange): string[] {
  return listLostNames(oldOutline, newOutline, (outline) => listImportedNames(outline?.imports));
}

/** Whether a change to a member matters to code that does not name it: a construction, literal or implementation. */
function affectsOwner({ symbol, parent }: QualifiedSymbol): boolean {
  if (!parent || !isTypeKind(parent.symbol.kind) || /^[^(:]*\?/.test(symbol.signature)) return false;
  if (symbol.kind === 'constructor' || symbol.bodiless) return true;
  if (symbol.kind === 'method' || symbol.kind === 'function') return false;
  // The fields of a class without a constructor may be its parameters, as in a dataclass.
  return parent.symbol.kind !== 'class' || parent.symbol.children.every(({ kind }) => kind !== 'constructor');
}

/** Maps a description of each declaration, which leaves out a function's body, to that declaration. */
function describeDeclarations(outline: IndexedOutline | undefined, text = ''): Map<string, QualifiedSymbol> {
  const lines = text.split('\n');
  const entries = flattenSymbols(outline?.symbols ?? []).filter(({ symbol }) => !isLabelKind(symbol.kind));
  return new Map(
    entries.map((entry) => {
      const { kind, signature, decorators, exported, startLine, endLine, children } = entry.symbol;
      const isComplete = !signature.includes('…') && (children.length > 0 || !isTypeKind(kind));
      const source = isComplete ? signature : lines.slice(startLine - 1, endLine).join('');
      return [JSON.stringify([entry.nodePath, source.replace(/\s/g, ''), decorators, exported]), entry];
    }),
  );
}

type NameWithOrigin = [name: string, origin: string];

function listLostNames(
  before: IndexedOutline | undefined,
  after: IndexedOutline | undefined,
  listNames: (outline: IndexedOutline | undefined) => NameWithOrigin[],
): string[] {
  const remaining = new Set(listNames(after).map(String));
  return listNames(before).flatMap((entry) => (remaining.has(String(entry)) ? [] : entry[0]));
}

function listProvidedNames(outline: IndexedOutline | undefined): NameWithOrigin[] {
  const exported = (outline?.exports ?? []).map(({ name, local }): NameWithOrigin => [name, local]);
  return [...exported, ...listImportedNames(outline?.imports.filter(({ reexport }) => reexport))];
}

function listImportedNames(imports: IndexedOutline['imports'] = []): NameWithOrigin[] {
  return imports.flatMap(({ specifier, bindings, implicit }) =>
    implicit ? [] : bindings.map(({ local }): NameWithOrigin => [local.split('.')[0] ?? local, specifier]),
  );
}
