import { formatLineRange } from '../../base/line-range.js';
import { countLines } from '../../languages/parse.js';
import { findSymbolAtLine, findSymbolsByPath } from '../../languages/symbols.js';
import { MAX_ENCLOSING_SYMBOL_LINES, type PickLocation, SURROUNDING_LINES } from '../../session/enclosing-picks.js';
import type { PaneModel } from '../model.js';
import type { ListEntry } from '../protocol/views.js';
import { type RowId, toChildRowId } from '../row-id.js';
import { toSymbolRowId } from '../row-subject.js';
import { dim, joinWords, plain, type StyledLine } from '../styled-line.js';

/** Builds a list entry for a location in a file. Space picks the code around it, and Enter opens it in the reader. */
export async function buildLocationEntry(model: PaneModel, hit: PickLocation, text: StyledLine): Promise<ListEntry> {
  const { file, line, symbol } = hit;
  const row = await findEnclosingRowId(model, hit);
  const name = [plain(file), dim(line === undefined ? (symbol ? `#${symbol}` : '') : `:${line}`)];
  const hangingIndent = text.length > 0 ? 0 : undefined;
  return { line: joinWords(name, text), hangingIndent, row, readTarget: { kind: 'row', row, line } };
}

/** Returns the row of the symbol around a location (for a field, its owner), or of the nearby lines if that is long. */
export async function findEnclosingRowId(model: PaneModel, { file, line, symbol }: PickLocation): Promise<RowId> {
  if (line === undefined && symbol === undefined) return file;
  const all = await model.loadSymbols(file);
  if (line === undefined) {
    const outermost = all.filter(({ parent }) => !parent).map((qualified) => qualified.symbol);
    const [named] = findSymbolsByPath(outermost, symbol ?? '');
    return named ? toSymbolRowId(file, named) : file;
  }
  const inner = findSymbolAtLine(all, line);
  const isField = inner?.parent && /^(property|field|variable|constant)$/.test(inner.symbol.kind);
  const enclosing = isField ? inner.parent : inner;
  if (enclosing && enclosing.symbol.endLine - enclosing.symbol.startLine < MAX_ENCLOSING_SYMBOL_LINES)
    return toSymbolRowId(file, enclosing);
  const read = model.readFileText(file);
  const last = 'text' in read ? countLines(read.text) : line;
  const end = Math.max(line, Math.min(last, line + SURROUNDING_LINES));
  return toLinesRowId(file, Math.max(1, line - SURROUNDING_LINES), end);
}

/** Returns the row id for a range of lines in a file. */
export function toLinesRowId(path: string, start: number, end: number): RowId {
  return toChildRowId(path, `L${formatLineRange([start, end])}`);
}
