import { escapeControlCharactersInLines } from '../../base/control-characters.js';
import { readGatedText } from '../../files/read.js';
import { readIfNothingToRedact } from '../../store/indexed-text.js';
import type { Declaration } from '../calls/declaration.js';
import type { SymbolCatalog } from '../calls/symbol-catalog.js';

/** The source text of a symbol, which may be truncated or redacted. */
export interface SourceSnippet {
  source: string;
  /** If the source was truncated, the first line that is not shown in full. */
  cut_at_line?: number;
  /** The numbers of the lines on which secret values were redacted. */
  redacted?: number[];
}

/** The maximum number of lines returned for one symbol. */
export const MAX_SYMBOL_SOURCE_LINES = 220;
/** An average per line. It limits the size of a snippet of minified code. */
const MAX_CHARACTERS_PER_LINE = 150;

/** Reads up to `maxLines` lines of a declaration's source through the secrets gate. */
export function readSnippet(catalog: SymbolCatalog, { path, symbol }: Declaration, maxLines: number): SourceSnippet {
  const { index } = catalog;
  const { root } = index.files;
  const read = readIfNothingToRedact(root, path, index.getHash(path)) ?? readGatedText(root, path);
  if (!('text' in read)) return { source: '', cut_at_line: symbol.startLine };
  const lines = read.text.split('\n', symbol.endLine).slice(symbol.startLine - 1);
  const requested = lines.slice(0, maxLines).join('\n');
  const source = requested.slice(0, MAX_SYMBOL_SOURCE_LINES * MAX_CHARACTERS_PER_LINE).replace(/[\ud800-\udbff]$/, '');
  const completeLines =
    source.length < requested.length ? source.split('\n').length - 1 : Math.min(lines.length, maxLines);
  const end = symbol.startLine + completeLines;
  const redacted = read.redactions.map(({ line }) => line).filter((line) => symbol.startLine <= line && line < end);
  const isTruncated = completeLines < lines.length;
  return { source, ...(isTruncated && { cut_at_line: end }), ...(redacted.length > 0 && { redacted }) };
}

/** Formats a snippet's source, followed by notes on redacted and truncated lines. */
export function formatSnippetRows(snippet: SourceSnippet & { end_line: number }): string[] {
  const { source, cut_at_line, redacted, end_line } = snippet;
  const rows = source === '' ? [] : [escapeControlCharactersInLines(source)];
  if (redacted) rows.push(`[Secret values are redacted on line ${redacted.join(', ')}.]`);
  if (cut_at_line)
    rows.push(`[Truncated: lines ${cut_at_line}-${end_line} are not shown. Read a member by name, or those lines.]`);
  return rows;
}
