// Goes from a line in the reader to the definitions that it uses, or to callers.
import { UserError } from '../../base/errors.js';
import { formatList, formatNumber, pluralize } from '../../base/format.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import {
  type Declaration,
  dedupeDeclarations,
  isCallable,
  isType,
  listScopeChain,
} from '../../graph/calls/declaration.js';
import { type CodeLine, findDeclarationsUsedOnLine, findFilesImportedOnLine } from '../../graph/calls/line-symbols.js';
import { NameResolver } from '../../graph/calls/name-resolver.js';
import { SymbolCatalog } from '../../graph/calls/symbol-catalog.js';
import { getDottedName } from '../../graph/calls/symbol-ref.js';
import { findCallers } from '../../graph/calls/trace.js';
import type { LineSelection } from '../document.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome } from '../protocol/actions.js';
import type { DocumentLoader } from '../reader/document-loader.js';
import { buildLocationsDocument, type CodeLocation, type LocationGroup } from '../reader/locations-document.js';
import { relocateLines } from './lines.js';

/** The search is synchronous, so it blocks the engine for up to this long. */
const TIMEOUT_MS = 3000;
const MAX_USES_PER_SYMBOL = 50;
const MAX_SYMBOLS = 4;
const QUOTED_DEFINITION_LINES = 3;

/** Opens the definition of the name on a line. If the line has several, it lists them. */
export async function goToDefinition(
  model: PaneModel,
  documents: DocumentLoader,
  selection: LineSelection,
): Promise<ActionOutcome> {
  const locations = await queryLine(model, selection, (names, line): (CodeLocation & { isResolved: boolean })[] => {
    const declared = findDeclarationsUsedOnLine(names, line).map(
      ({ declaration: { path, nodePath, symbol }, isResolved }) => ({
        path,
        label: isResolved ? nodePath : `${nodePath} (by name)`,
        lines: Array.from(
          { length: Math.min(QUOTED_DEFINITION_LINES, symbol.endLine - symbol.startLine + 1) },
          (_, at) => symbol.startLine + at,
        ),
        isResolved,
      }),
    );
    return declared.length > 0
      ? declared
      : findFilesImportedOnLine(names, line).map((path) => ({ path, label: 'file', lines: [1], isResolved: true }));
  });
  const [first] = locations;
  if (!first) return { message: 'No name on this line is defined elsewhere in the project.' };
  if (locations.length === 1 && first.isResolved)
    return { read: { kind: 'row', row: first.path, line: first.lines[0] } };
  return { read: documents.store(buildLocationsDocument(model, 'Definitions', [{ locations }])) };
}

/** Lists the callers of what a line declares. For any other line, those of what it calls and of the function around it. */
export async function listCallers(
  model: PaneModel,
  documents: DocumentLoader,
  selection: LineSelection,
): Promise<ActionOutcome> {
  const groups = await queryLine(model, selection, (names, line) =>
    findCalledSymbols(names, line).map((symbol) => ({ name: symbol.nodePath, ...buildCallerGroup(names, symbol) })),
  );
  if (groups.length === 0) return { message: 'Move the cursor to a function or a call first.' };
  const title = `Callers of ${formatList(
    groups.map(({ name }) => name),
    2,
  )}`;
  return { read: documents.store(buildLocationsDocument(model, title, groups)) };
}

async function queryLine<Result>(
  model: PaneModel,
  selection: LineSelection,
  query: (names: NameResolver, line: CodeLine) => Result,
): Promise<Result> {
  const { project } = model;
  if (project.options.graph === false) throw new UserError('This needs the graph, which is turned off.');
  const { path, range, firstLineText, removed } = selection;
  // The file may be deleted.
  const [line] = tryOrUndefined(() => relocateLines(model, selection)) ?? range;
  await project.updateIndex();
  return project.withIndex((index) => {
    const names = new NameResolver(new SymbolCatalog(index, performance.now() + TIMEOUT_MS));
    return query(names, { path, line, text: firstLineText ?? removed ?? '' });
  }, 'nothing');
}

function findCalledSymbols(names: NameResolver, line: CodeLine): Declaration[] {
  const canBeCalled = (declaration: Declaration): boolean =>
    isCallable(declaration) || declaration.symbol.kind === 'class';
  const scopes = listScopeChain(names.catalog.getFile(line.path)?.findDeclarationAtLine(line.line));
  const declared = scopes.find(({ symbol }) => symbol.startLine === line.line && line.text.includes(symbol.name));
  if (declared && (canBeCalled(declared) || isType(declared))) return [declared];
  const called = findDeclarationsUsedOnLine(names, line).flatMap(({ declaration, isResolved }) =>
    isResolved && canBeCalled(declaration) ? declaration : [],
  );
  const enclosing = scopes.find(isCallable) ?? scopes[0] ?? [];
  return dedupeDeclarations(called.slice(0, MAX_SYMBOLS - 1).concat(enclosing));
}

function buildCallerGroup(names: NameResolver, symbol: Declaration): LocationGroup {
  const {
    callers,
    references,
    counts,
    unread,
    omitted,
    caveats = [],
  } = findCallers(names, [symbol], { depth: 1, limit: MAX_USES_PER_SYMBOL });
  const { callers: callerCount = 0, references: referenceCount = 0, implicit_use } = counts[0] ?? {};
  const uses = [...callers, ...references].map(
    (edge): CodeLocation => ({
      path: edge.file,
      label: `${edge.name === null ? 'top level' : getDottedName(edge)}${edge.resolution === 'by name' ? ' (by name)' : ''}`,
      lines: edge.lines,
    }),
  );
  const mentions = unread
    .flatMap((each) => each.mentions)
    .map(({ file, lines }) => ({ path: file, label: 'mentioned', lines }));
  const otherUses = referenceCount > 0 ? `, ${pluralize(referenceCount, 'other use')}` : '';
  return {
    title: `${symbol.nodePath}: ${pluralize(callerCount, 'caller')}${otherUses}`,
    locations: [...uses, ...mentions],
    remarks: [
      ...(omitted > 0 ? [`and ${formatNumber(omitted)} more. Run codebase-tui callers ${symbol.symbol.name}.`] : []),
      ...(implicit_use ? [`No calls found, but ${implicit_use}.`] : []),
      ...caveats,
    ],
  };
}
