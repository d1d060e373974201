import { abbreviateNumber, pluralize } from '../../src/base/format.js';
import { memoizeLast } from '../../src/base/memoize.js';
import type { PaneRow } from '../../src/pane/protocol/rows.js';
import type { ListEntry, PanePage } from '../../src/pane/protocol/views.js';
import { dim, plain } from '../../src/pane/styled-line.js';
import type { SuggestionCandidate } from './state.js';

/** Builds the page of suggestions, with the total cost of the checked ones as its caption. */
export const buildSuggestionsPage = memoizeLast((candidates: readonly SuggestionCandidate[]): PanePage => {
  const marked = candidates.filter(({ chosen }) => chosen);
  const total = marked.reduce((sum, { tokens }) => sum + (tokens ?? 0), 0);
  // Once the user changes a suggestion's level, its cost is unknown until it is picked.
  const isExact = marked.every(({ tokens }) => tokens !== undefined);
  return {
    title: 'Suggestions',
    caption: `${pluralize(marked.length, 'file')} · ${abbreviateNumber(total)}${isExact ? '' : '+'} tokens`,
    entries: candidates.flatMap(buildCandidateEntries),
  };
});

function buildCandidateEntries({ path, level, lines, reasons, tokens, chosen }: SuggestionCandidate): ListEntry[] {
  const mark = !chosen ? 'none' : level !== 'whole' && lines.length > 0 ? 'mixed' : level;
  const rowData: PaneRow = { id: path, label: path, kind: 'file', mark, isPickedDirectly: true, tokens };
  return [
    { line: [plain(path)], row: path, rowData, readTarget: { kind: 'row', row: path, line: lines[0]?.[0] } },
    { line: [dim(`    ${reasons[0] ?? ''}`)], maxRows: 1 },
  ];
}
