import { sumBy } from '../../base/collections.js';
import { pluralize } from '../../base/format.js';
import type { ImportGraph } from '../../graph/import-graph.js';
import type { QualifiedSymbol } from '../../languages/symbols.js';
import type { PaneModel } from '../model.js';
import type { ListEntry, PanePage } from '../protocol/views.js';
import type { RowId } from '../row-id.js';
import { parseRowSubject, toSubjectPick, toSymbolRowId } from '../row-subject.js';
import { colorize, dim, joinSegments, plain } from '../styled-line.js';
import {
  buildEntrySection,
  buildRemarkParagraph,
  buildTextEntries,
  createPathEntry,
  createRemarkEntry,
} from './entries.js';

const MAX_DOC_LINES = 12;
const NO_GRAPH_MESSAGE = 'Imports, importers and callers appear here once the graph is built.';

/** Builds the page that Enter opens for a row: its size, outline, imports, importers and callers. */
export async function buildDetailPage(model: PaneModel, id: RowId): Promise<PanePage> {
  const subject = parseRowSubject(id);
  const pick = toSubjectPick(subject);
  if (!pick) return { title: 'Skipped', entries: [] };
  const paths = await model.listSubjectFiles(subject);
  const graph = model.getImportGraph();
  const stats = buildFileStatsEntry(paths, graph);
  const links = graph ? buildImportEntries(paths, graph) : buildRemarkParagraph(NO_GRAPH_MESSAGE);
  if (subject.kind !== 'file' && subject.kind !== 'fragment') return { title: pick.name, entries: [stats, ...links] };
  const { path } = subject;
  const fragment = subject.kind === 'fragment' ? subject.fragment : undefined;
  const outline = await buildOutlineEntries(model, path, fragment);
  const callers = graph ? (await import('./callers.js')).buildCallerEntries(model.project.index, path, fragment) : [];
  // Callers matter most for a symbol, and imports for a file.
  const relations = fragment === undefined ? [...links, ...callers] : [...callers, ...links];
  return { title: pick.name, entries: [stats, ...outline, ...relations] };
}

function buildFileStatsEntry(paths: readonly string[], graph: ImportGraph | undefined): ListEntry {
  const records = paths.flatMap((path) => graph?.records.get(path) ?? []);
  const record = paths.length === 1 ? records[0] : undefined;
  const lineCount = sumBy(records, ({ loc }) => loc);
  const kind = record ? record.kind : pluralize(paths.length, 'file');
  const facts = [kind, record?.language, graph && pluralize(lineCount, 'line'), record?.generated && 'generated'];
  const warning = record?.problem ?? (record?.partial && 'has syntax errors');
  return {
    line: joinSegments([...facts.map((fact) => (fact ? dim(fact) : [])), warning && colorize('warn', warning)]),
  };
}

async function buildOutlineEntries(model: PaneModel, path: string, fragment: string | undefined): Promise<ListEntry[]> {
  const all = await model.loadSymbols(path);
  const shown = all.filter(({ nodePath }) => fragment === undefined || `${nodePath}.`.startsWith(`${fragment}.`));
  const doc = fragment === undefined ? undefined : shown[0]?.symbol.docstring;
  const digits = String(shown.reduce((last, { symbol }) => Math.max(last, symbol.startLine), 0)).length;
  const docEntries = doc ? [{ line: [] }, ...buildTextEntries(doc, MAX_DOC_LINES)] : [];
  const symbolEntries = shown.map((each) => buildSymbolEntry(path, each, digits));
  return [...docEntries, ...buildEntrySection('Outline', symbolEntries)];
}

function buildSymbolEntry(path: string, qualified: QualifiedSymbol, digits: number): ListEntry {
  let indent = ' ';
  for (let outer = qualified.parent; outer; outer = outer.parent) indent += '  ';
  const { startLine, signature, name } = qualified.symbol;
  const line = [dim(String(startLine).padStart(digits)), plain(indent + (signature || name))];
  return { line, hangingIndent: digits + indent.length + 2, row: toSymbolRowId(path, qualified) };
}

/** Lists the imports between the given files and the rest of the project, in both directions. */
function buildImportEntries(paths: readonly string[], graph: ImportGraph): ListEntry[] {
  const inside = new Set(paths);
  const toOutsideEntries = (linked: readonly string[]): ListEntry[] =>
    [...new Set(linked.filter((path) => !inside.has(path)))].sort().map(createPathEntry);
  const unresolved = new Set(paths.flatMap((path) => graph.records.get(path)?.unresolved ?? []));
  const entries = [
    ...buildEntrySection('Imports', toOutsideEntries(paths.flatMap((path) => graph.getImports(path)))),
    ...buildEntrySection('Unresolved', Array.from(unresolved, createRemarkEntry)),
    ...buildEntrySection('Imported by', toOutsideEntries(paths.flatMap((path) => graph.getImporters(path)))),
  ];
  return entries.length > 0 ? entries : buildRemarkParagraph('No imports to or from other project files.');
}
