import {
  type Declaration,
  getUnqualifiedName,
  isDeclaration,
  isModule,
  type ReferenceTarget,
} from '../../graph/calls/declaration.js';
import { NameResolver } from '../../graph/calls/name-resolver.js';
import type { SourceFile } from '../../graph/calls/source-file.js';
import { isCall } from '../../graph/calls/uses.js';
import { getImportGraph } from '../../graph/queries.js';
import { getLanguageById } from '../../languages/detect.js';
import type { ImportBinding, Reference } from '../../languages/facts.js';
import { flattenSymbols } from '../../languages/symbols.js';
import type { ParsedChange } from '../diff/outlines.js';
import { hasExternalWildcard, mayStillDeclare, mayStillResolve, type RemovalContext } from './false-positives.js';
import { createGuardedLineCheck, isFixturePath, type NamedProblem } from './problem.js';
import { findSymbolRemoval, RestoredCatalog } from './restored-catalog.js';

type Targets = readonly ReferenceTarget[];

/** Reports the uses that resolved to a symbol which the changes removed, and that resolve to nothing without it. */
export function findRemovedSymbolProblems(current: NameResolver, changes: readonly ParsedChange[]): NamedProblem[] {
  const { catalog } = current;
  const addedNames = new Set(changes.flatMap(listAddedNames));
  const unanalyzedTexts = changes.flatMap(({ file, newOutline }) =>
    newOutline?.partial || file.brief === 'generated' ? (file.after?.text ?? []) : [],
  );
  return changes.flatMap((change) => {
    const rules = getLanguageById(change.oldOutline?.language)?.problems.removedSymbols;
    if (!rules) return [];
    const removal = findSymbolRemoval(catalog, change);
    const declaringFile = removal && catalog.getFile(removal.declaringPath);
    if (!removal || !declaringFile) return [];
    const restored = new NameResolver(new RestoredCatalog(catalog, removal));
    const context: RemovalContext = { current, restored, removal, declaringFile, rules, addedNames, unanalyzedTexts };
    const { path: declaringPath, family } = declaringFile;
    return [...removal.names].flatMap((name) => {
      if (mayStillDeclare(name, context)) return [];
      // Nearly every module has a default export, so only the import graph can tell which one a file uses.
      const candidatePaths =
        name === 'default'
          ? getImportGraph(catalog.index).getImporters(declaringPath)
          : catalog.findFilesMentioning(name);
      return catalog
        .getFilesInFamily(family, new Set([declaringPath, ...candidatePaths]))
        .filter(({ path, facts }) => !isFixturePath(path) && !facts.partial)
        .flatMap((file) => findBrokenUses(file, name, context));
    });
  });
}

function findBrokenUses(file: SourceFile, name: string, context: RemovalContext): NamedProblem[] {
  const { current, restored, declaringFile, rules } = context;
  const isGuarded = createGuardedLineCheck(current.catalog.index.files.root, file.path);
  const isStub = (path: string): boolean => rules.stubFile?.test(path) ?? false;
  const isLeftInStub = (target: ReferenceTarget): boolean =>
    isDeclaration(target) && isStub(target.path) && !isStub(declaringFile.path);
  // A removed symbol is restored on line 0.
  const findRemoved = (before: Targets, after: Targets): Declaration | undefined =>
    after.some((target) => !isLeftInStub(target) && (!isModule(target) || name !== 'default'))
      ? undefined
      : before.filter(isDeclaration).find(({ symbol }) => symbol.startLine === 0);
  const importsName = ({ imported }: ImportBinding): boolean => getUnqualifiedName(imported) === name;

  const broken = file.bindings.filter(
    (binding) =>
      importsName(binding) &&
      findRemoved(restored.imports.resolveBinding(binding), current.imports.resolveBinding(binding)) &&
      !hasExternalWildcard(context, binding.resolution.status === 'resolved' ? binding.resolution.paths : []),
  );
  const locals = new Set(broken.map(({ local }) => local));
  const statements = file.facts.imports.filter(
    ({ bindings, implicit }) =>
      !implicit && bindings.some((binding) => importsName(binding) && locals.has(binding.local)),
  );
  if (statements.some(({ line }) => isGuarded(line, 'import'))) return [];

  const restoredFile = restored.catalog.getFile(file.path) ?? file;
  const uses = file.facts.references.flatMap((reference) => {
    const [head = reference.name] = reference.receiver?.split('.') ?? [];
    if (locals.has(head) && statements.length > 0) return truncateReference(reference, head) ?? [];
    const use = name === 'default' ? undefined : truncateReference(reference, name);
    if (!use) return [];
    const { targets: before, receiverTypes } = restored.resolveReference(restoredFile, use);
    // With closed scopes, the resolver assumes that an unknown bare name is a built-in. Here it counts as unresolved.
    const isAssumed = use.receiver === undefined && file.conventions.closedScopes;
    const after = current.resolveReference(file, use).targets.filter((target) => !isAssumed || target !== 'external');
    const removed = findRemoved(before, after);
    return removed && !mayStillResolve({ file, use, removed, receiverTypes }, context) ? use : [];
  });
  const displayName = name === 'default' ? `the default export of ${declaringFile.path}` : name;
  const createProblem = (line: number, verb: string): NamedProblem => ({
    kind: 'removed symbol',
    file: file.path,
    line,
    text: `still ${verb} ${displayName}`,
    name,
  });
  if (uses.length === 0) return statements.map(({ line }) => createProblem(line, 'imports'));
  return uses
    .filter(({ line }) => !isGuarded(line, 'use'))
    .map((use) => createProblem(use.line, isCall(use) ? 'calls' : 'uses'));
}

/** Cuts a reference off after `name`: `shop.Cart.empty()` becomes `shop.Cart` for `Cart`. */
function truncateReference(reference: Reference, name: string): Reference | undefined {
  const parts = reference.receiver?.split('.') ?? [];
  const at = parts.indexOf(name);
  if (at === -1) return reference.name === name ? reference : undefined;
  return { name, kind: 'value', line: reference.line, receiver: parts.slice(0, at).join('.') || undefined };
}

function listAddedNames({ oldOutline, newOutline }: ParsedChange): string[] {
  const oldNodePaths = new Set(flattenSymbols(oldOutline?.symbols ?? []).map(({ nodePath }) => nodePath));
  return flattenSymbols(newOutline?.symbols ?? []).flatMap(({ nodePath, symbol }) =>
    oldNodePaths.has(nodePath) ? [] : symbol.name,
  );
}
