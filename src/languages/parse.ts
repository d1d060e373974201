import { truncate } from '../base/format.js';
import { LIMITS } from '../base/limits.js';
import { memoizeByKey } from '../base/memoize.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { applySecretsGate } from '../secrets/gate.js';
import type { CodeSymbol, Facts } from './facts.js';
import { detectFrameworkEntry } from './framework-entry.js';
import type { Language } from './language.js';

/** A file's symbols, imports and references within the size limits, with its language and whether it is generated. */
export interface ParsedFile extends Facts {
  language: string;
  /** The file is minified or generated, so its outline is truncated and it has no references. */
  generated?: boolean;
}

const MAX_DECORATORS = 12;

const loadParser = memoizeByKey((language: Language) => language.loadParser());
const loadExcerptParser = memoizeByKey((language: Language) => language.loadExcerptParser?.());

/** Parses a file into size-limited symbols, imports and references, and flags entry points and minified code. */
export async function parseFile(language: Language, path: string, text: string): Promise<ParsedFile> {
  const parse = await loadParser(language);
  return toParsedFile(language, path, text, await parse(text, path));
}

/**
 * Like `parseFile`, but with the language's `ExcerptParser`, and for a text that has not passed the secrets gate. Only
 * the excerpt is gated. Returns undefined if the whole file must be parsed, which includes an excerpt with a secret.
 */
export async function parseFileExcerpt(
  language: Language,
  path: string,
  text: string,
): Promise<ParsedFile | undefined> {
  const parse = await loadExcerptParser(language);
  // A failure is left for the whole parse to report.
  const { excerpt, facts } = (parse && !isMinified(text) && tryOrUndefined(() => parse(text, path))) || {};
  if (excerpt === undefined || !facts) return undefined;
  const gated = applySecretsGate(path, excerpt);
  return 'text' in gated && gated.text === excerpt ? toParsedFile(language, path, text, facts) : undefined;
}

function toParsedFile(language: Language, path: string, text: string, facts: Facts): ParsedFile {
  const parsed: ParsedFile = { ...facts, language: facts.language ?? language.id };
  if (/^#!(?!\[)/.test(text)) parsed.entry ??= 'shebang';
  if (language.isTest(path)) parsed.symbols = removeRoutes(parsed.symbols);
  else parsed.entry ??= detectFrameworkEntry(language, path, facts);
  if (!language.isProse && isMinified(text)) {
    parsed.generated = true;
    parsed.symbols = parsed.symbols.slice(0, LIMITS.generatedSymbols);
    parsed.exports &&= parsed.exports.slice(0, LIMITS.generatedSymbols);
    parsed.references = [];
  }
  applyLimits(parsed.symbols, parsed.generated ? LIMITS.generatedSignatureLength : LIMITS.signatureLength, 1);
  return parsed;
}

/** Counts the lines of a text. A final line break does not start another line. Counting stops at `limit`. */
export function countLines(text: string, limit: number = text.length): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at !== -1 && lines < limit; at = text.indexOf('\n', at + 1)) lines++;
  return text === '' || text.endsWith('\n') ? lines : lines + 1;
}

/** Whether a text's lines are so long on average that a program must have written it. */
export function isMinified(text: string): boolean {
  const { generatedLineLength } = LIMITS;
  return (
    text.length > 10 * generatedLineLength &&
    countLines(text, text.length / generatedLineLength) * generatedLineLength < text.length
  );
}

/** Removes the routes from a test's outline, where a route-like call is a request or part of the setup. */
function removeRoutes(symbols: CodeSymbol[]): CodeSymbol[] {
  for (const symbol of symbols) if (symbol.children.length > 0) symbol.children = removeRoutes(symbol.children);
  return symbols.filter(({ kind }) => kind !== 'route');
}

function applyLimits(symbols: CodeSymbol[], signatureLength: number, depth: number): void {
  for (const symbol of symbols) {
    symbol.signature = truncate(symbol.signature, signatureLength);
    if (symbol.decorators) symbol.decorators = symbol.decorators.slice(0, MAX_DECORATORS);
    if (symbol.docstring) symbol.docstring = truncate(symbol.docstring, LIMITS.docstringLength);
    if (depth === LIMITS.symbolDepth) symbol.children = [];
    applyLimits(symbol.children, signatureLength, depth + 1);
  }
}
