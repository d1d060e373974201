import type { CodeSymbol } from '../../languages/facts.js';
import { type PlacedSymbol, placeSymbols } from '../../languages/symbols.js';
import type { FileChange, Hunk } from './patch.js';

/** The innermost symbols that a change touches, in the order of the outline. A wholly new one stands for its members. */
export function changedSymbols(
  { status, hunks }: FileChange,
  symbols: readonly CodeSymbol[],
  text: string,
): PlacedSymbol[] {
  const all = placeSymbols(symbols);
  if (status === 'added' || status === 'untracked') return all.filter(({ parent }) => !parent);
  const lines = text.split('\n');
  const changed = new Set(hunks.flatMap((hunk) => changedBy(hunk, all, lines)));
  return all.filter((placed) => changed.has(placed));
}

function changedBy(hunk: Hunk, all: readonly PlacedSymbol[], lines: readonly string[]): PlacedSymbol[] {
  const touched = all.filter(({ symbol }) => touches(hunk, symbol, lines));
  const parents = new Set(touched.filter(isInsideParent).map(({ parent }) => parent));
  const has = (line: number): boolean => line >= hunk.start && line < hunk.start + hunk.count;
  return touched.filter((placed) => {
    const outer = isInsideParent(placed) ? placed.parent?.symbol : undefined;
    if (outer && has(outer.startLine) && has(outer.endLine)) return false;
    return !parents.has(placed) || has(placed.symbol.startLine);
  });
}

/** Removed lines belong to a symbol that goes on after them or, where blocks have no closing line, ended with them. */
function touches(
  { start, count, removed }: Hunk,
  { startLine, endLine }: CodeSymbol,
  lines: readonly string[],
): boolean {
  if (count > 0) return startLine < start + count && endLine >= start;
  if (endLine !== start) return startLine <= start && endLine > start;
  const indentOf = (line = ''): number => line.search(/\S/);
  return indentOf(removed.find((line) => line.trim())) > indentOf(lines[startLine - 1]);
}

/** A Go method is a member of its type, but stands outside it. */
function isInsideParent({ symbol, parent }: PlacedSymbol): boolean {
  return parent !== undefined && symbol.startLine >= parent.symbol.startLine && symbol.endLine <= parent.symbol.endLine;
}
