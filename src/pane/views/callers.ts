import { sumBy } from '../../base/collections.js';
import { UserError } from '../../base/errors.js';
import { type Declaration, dedupeDeclarations, isCallable } from '../../graph/calls/declaration.js';
import { NameResolver } from '../../graph/calls/name-resolver.js';
import { SymbolCatalog } from '../../graph/calls/symbol-catalog.js';
import { getDottedName } from '../../graph/calls/symbol-ref.js';
import { type CallEdge, findCallers } from '../../graph/calls/trace.js';
import type { FileMention } from '../../graph/mentions/mention.js';
import type { CodeIndex } from '../../store/code-index.js';
import type { ListEntry } from '../protocol/views.js';
import { toSymbolRowId } from '../row-subject.js';
import { colorize, dim, plain } from '../styled-line.js';
import { buildEntrySection, buildRemarkParagraph, createFileLineEntry } from './entries.js';

/** The search is synchronous, so it blocks the engine for up to this long. */
const TIMEOUT_MS = 1500;
const MAX_EDGES = 200;
const MAX_SYMBOLS_PER_FILE = 20;

/** Lists the callers of a symbol or, without `nodePath`, of a file's top-level functions and classes. */
export function buildCallerEntries(index: CodeIndex, path: string, nodePath: string | undefined): ListEntry[] {
  const catalog = new SymbolCatalog(index, performance.now() + TIMEOUT_MS);
  const isWholeFile = nodePath === undefined;
  const isTarget = (each: Declaration): boolean =>
    isWholeFile ? !each.parent && (isCallable(each) || each.symbol.kind === 'class') : each.nodePath === nodePath;
  const targets = dedupeDeclarations(catalog.getFile(path)?.declarations.filter(isTarget) ?? []);
  if (targets.length === 0) return [];
  if (targets.length > MAX_SYMBOLS_PER_FILE)
    return buildRemarkParagraph('To see callers, press Enter on a symbol in the tree.');
  try {
    const result = findCallers(new NameResolver(catalog), targets, { depth: 1, limit: MAX_EDGES });
    const { callers, references, unread, counts, caveats = [] } = result;
    const toEntry = (edge: CallEdge): ListEntry => buildCallEdgeEntry(catalog, edge, isWholeFile);
    const total = (kind: 'callers' | 'references'): number => sumBy(counts, (count) => count[kind]);
    const implicitUses = isWholeFile ? [] : counts.flatMap(({ implicit_use }) => implicit_use || []);
    const entries = [
      ...buildEntrySection('Callers', callers.map(toEntry), total('callers')),
      ...(isWholeFile ? [] : buildEntrySection('Other uses', references.map(toEntry), total('references'))),
      ...buildEntrySection('Also mentioned in', unread.flatMap(({ mentions }) => mentions).map(buildMentionEntry)),
      ...[...implicitUses.map((use) => `No calls found, but ${use}.`), ...caveats].flatMap(buildRemarkParagraph),
    ];
    return entries.length > 0 || isWholeFile ? entries : buildRemarkParagraph('No uses found.');
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return buildRemarkParagraph('The search for callers timed out. Run codebase-tui callers NAME.');
  }
}

function buildCallEdgeEntry(catalog: SymbolCatalog, edge: CallEdge, showsCallee: boolean): ListEntry {
  const { name, file, lines, of, resolution } = edge;
  const declarations = name === null ? [] : catalog.getFile(file)?.declarations;
  const caller = declarations?.find((each) => each.nodePath === getDottedName(edge));
  const line = [
    plain(caller?.nodePath ?? 'top level'),
    dim(showsCallee ? ` → ${of.slice(of.lastIndexOf('#') + 1)}` : ''),
    dim(`  ${file}:${lines[0]}`),
    colorize('warn', resolution === 'by name' ? ' by name' : ''),
  ];
  const row = caller ? toSymbolRowId(file, caller) : file;
  return { line, hangingIndent: 2, row, readTarget: { kind: 'row', row, line: lines[0] } };
}

function buildMentionEntry({ file, lines: [line], text }: FileMention): ListEntry {
  return { ...createFileLineEntry(file, line), line: [plain(file), dim(`:${line} ${text}`)], hangingIndent: 2 };
}
