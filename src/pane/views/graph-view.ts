import { formatNumber, pluralize, pluralizeAbbreviated } from '../../base/format.js';
import { getBaseName } from '../../base/paths.js';
import type { ImportGraph } from '../../graph/import-graph.js';
import { type GraphSummary, summarizeGraph } from '../../graph/summary.js';
import type { Project } from '../../workspace/project.js';
import type { ListEntry, PanelView } from '../protocol/views.js';
import { type RowId, toFolderRowId } from '../row-id.js';
import { colorize, dim, joinSegments, plain, type StyledLine } from '../styled-line.js';
import { buildEntrySection, createPathEntry } from './entries.js';

const MAX_CYCLES = 100;

/** Builds the Graph panel's data: totals, warning count, entry points, cycles, most imported files, modules, types. */
export function buildGraphView(graph: ImportGraph, warningCount: number): PanelView {
  const summary = summarizeGraph(graph);
  const { totals, entryPoints, mostImported, modules, types, languages } = summary;
  const headLines = [renderGraphTotals(summary)];
  if (warningCount > 0)
    headLines.push([colorize('warn', `${pluralize(warningCount, 'warning')}. Press ! for details.`)]);
  const importTotals = renderImportTotals(summary);
  const languageTotals = languages.map(({ language, files }) => [plain(language), dim(` ${pluralize(files, 'file')}`)]);
  const entryPointEntries = entryPoints.map(({ path, reason }) => buildLabeledEntry(path, reason, path));
  const mostImportedEntries = mostImported.map(({ path, importers }) => ({
    ...createPathEntry(path),
    rightText: [dim(pluralize(importers, 'importer'))],
  }));
  const typeEntries = types.map(({ name, path }) => buildLabeledEntry(name, path, path));
  const entries = [
    ...[...headLines, importTotals, joinSegments(languageTotals)].map((line) => ({ line })),
    ...buildEntrySection('Entry points', entryPointEntries, totals.entryPoints),
    ...buildEntrySection('Cycles', graph.cycles.slice(0, MAX_CYCLES).map(buildCycleEntry), totals.cycles),
    ...buildEntrySection('Most imported', mostImportedEntries),
    ...buildEntrySection('Modules', modules.map(buildModuleEntry), totals.modules),
    ...buildEntrySection('Key types', typeEntries),
  ];
  const pathLines = [
    ...renderFirstPaths('entry points:', entryPoints),
    ...renderFirstPaths('most imported:', mostImported),
  ];
  return { collapsedLines: [...headLines, ...pathLines, importTotals], entries };
}

/** Builds the Graph panel for when there is no graph: it is turned off, has failed or is still being built. */
export function buildGraphPlaceholder({ options, notices }: Project): PanelView {
  const toView = (status: string, advice: string): PanelView => {
    const collapsedLines = [[plain(status)], [dim(advice)]];
    return { collapsedLines, entries: collapsedLines.map((line) => ({ line })) };
  };
  if (options.graph === false) return toView('The graph is off.', 'Press g to build it once.');
  if (notices.length > 0) return toView('No graph yet.', 'Press ! to see the errors.');
  return toView('Indexing…', 'You can already pick files.');
}

function renderGraphTotals({ totals }: GraphSummary): StyledLine {
  const cycles = pluralize(totals.cycles, 'cycle');
  const sizes = [plain(pluralize(totals.files, 'file')), plain(pluralizeAbbreviated(totals.lines, 'line'))];
  return joinSegments([...sizes, totals.cycles > 0 ? colorize('warn', cycles) : plain(cycles)]);
}

function renderImportTotals({ totals }: GraphSummary): StyledLine {
  const unparsed = totals.unparsed > 0 && colorize('warn', `${pluralize(totals.unparsed, 'file')} not parsed`);
  const unresolved = dim(`${formatNumber(totals.unresolved)} unresolved`);
  return joinSegments([dim(pluralize(totals.edges, 'import')), unresolved, unparsed]);
}

function renderFirstPaths(label: string, files: readonly { path: string }[]): StyledLine[] {
  const paths = files.slice(0, 4).map(({ path }) => plain(path));
  return paths.length === 0 ? [] : [[dim(`${label} `), ...joinSegments(paths)]];
}

function buildLabeledEntry(label: string, detail: string, row: RowId): ListEntry {
  return { line: [plain(label), dim(`  ${detail}`)], hangingIndent: 2, row };
}

function buildCycleEntry(cycle: readonly string[]): ListEntry {
  const [first = '', ...rest] = cycle;
  const links = [first, ...rest, getBaseName(first)].map(plain);
  return { line: joinSegments(links, colorize('warn', ' → ')), hangingIndent: 2, row: first };
}

function buildModuleEntry({ folder, files, rest }: GraphSummary['modules'][number]): ListEntry {
  const row = folder === '.' ? undefined : toFolderRowId(folder);
  return { line: [plain(`${folder}/`)], rightText: [dim(pluralize(files, rest ? 'other file' : 'file'))], row };
}
