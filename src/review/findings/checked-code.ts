// Chooses the code to check: what was edited, and what uses a name whose declaration changed.
import { appendToGroup } from '../../base/collections.js';
import type { SymbolCatalog } from '../../graph/calls/symbol-catalog.js';
import { getImportGraph } from '../../graph/queries.js';
import type { LineFilter } from '../../languages/problems/checker-types.js';
import { containsWord } from '../../languages/problems/lookup.js';
import { findSymbolAtLine, flattenSymbols, type QualifiedSymbol } from '../../languages/symbols.js';
import type { ParsedChange } from '../diff/outlines.js';
import { listChangedNames, listLostImports } from './changed-names.js';
import type { ProjectLookups } from './project-views.js';

/** Besides its direct dependents, the text of this many of a file's nearest ones is searched for a changed name. */
const MAX_SEARCHED_DEPENDENTS = 300;
/** This many files are searched for the functions that take a changed type. */
const MAX_TYPE_USERS = 30;

/** Maps each file to check to the changed names that it may use. The changed files come first. */
export function findFilesToCheck(
  catalog: SymbolCatalog,
  project: ProjectLookups,
  changes: readonly ParsedChange[],
): Map<string, string[]> {
  const graph = getImportGraph(catalog.index);
  const parsed = changes.filter(({ newOutline }) => newOutline);
  const namesByPath = new Map(parsed.map((change) => [change.file.path, listLostImports(change)]));
  const listSymbolsNear = (type: string, declaringPath: string): QualifiedSymbol[] =>
    project
      .findFilesMentioning(type)
      .filter((path) => path !== declaringPath && catalog.index.records.get(path)?.kind !== 'test')
      .slice(0, MAX_TYPE_USERS)
      .flatMap((path) => flattenSymbols(catalog.getFile(path)?.facts.symbols ?? []));
  for (const change of changes) {
    const { file, oldOutline } = change;
    const names = listChangedNames(change, (type) => listSymbolsNear(type, file.path));
    if (names.length === 0) continue;
    const samePackage = graph.listFilesInScope(oldOutline?.scope);
    const adjacent = [file.path, ...samePackage, ...graph.getImporters(file.path)];
    const reaching = graph.findTransitiveImporters(adjacent);
    const searched = [...new Set([...adjacent, ...[...reaching].slice(0, MAX_SEARCHED_DEPENDENTS)])];
    const findUsers = (name: string): Iterable<string> => {
      if (name === '*') return reaching;
      if (name === 'default') return adjacent;
      // The index has no entry for a field that is only read, or that is a key in a literal.
      const containing = searched.filter((path) => containsWord(project.readText(path), name));
      return new Set([...containing, ...project.findFilesMentioning(name).filter((path) => reaching.has(path))]);
    };
    for (const name of names) for (const path of findUsers(name)) appendToGroup(namesByPath, path, name);
  }
  return namesByPath;
}

/** Describes everything but the text that `selectLines` depends on. */
export function getSelectionKey(names: readonly string[], change: ParsedChange | undefined): string {
  const edits = change?.file.edits.map(({ newStart, newCount }) => [newStart, newCount]);
  return JSON.stringify([names, change?.file.status, edits]);
}

/** Selects the edited lines of a file and those that contain one of `names`, each with the symbol around it. */
export function selectLines(
  catalog: SymbolCatalog,
  { path, text, names }: { path: string; text: string; names: readonly string[] },
  change: ParsedChange | undefined,
): LineFilter {
  const facts = change?.newOutline ?? catalog.getFile(path)?.facts;
  if (!facts || names.includes('*') || (change && change.file.status !== 'modified')) return () => true;
  const bindings = facts.imports.flatMap((imported) => imported.bindings);
  const words = new Set([
    ...names,
    ...bindings.flatMap(({ imported, local }) => (names.includes(imported) ? local : [])),
  ]);
  const hasWord = (line: string): boolean => !!line.match(/[\p{L}\p{N}_$]+/gu)?.some((word) => words.has(word));
  const lines = text.split('\n');
  const using = words.size === 0 ? [] : lines.flatMap((line, at) => (hasWord(line) ? at + 1 : []));
  const edited = (change?.file.edits ?? []).flatMap(({ newStart, newCount }) =>
    // A deletion lies between two lines.
    newCount === 0 ? [newStart - 1, newStart] : Array.from({ length: newCount }, (_, at) => newStart + at),
  );
  const symbols = flattenSymbols(facts.symbols);
  const selected = new Uint8Array(lines.length + 2);
  for (const line of [...using, ...edited]) {
    const { startLine = line, endLine = line } = selected[line] ? {} : (findSymbolAtLine(symbols, line)?.symbol ?? {});
    selected.fill(1, startLine, endLine + 1);
  }
  return (first, last) => selected.subarray(first, last + 1).includes(1);
}
