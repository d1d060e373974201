import { UserError } from '../base/errors.js';
import { formatList } from '../base/format.js';
import { formatDidYouMean } from '../base/similar-names.js';
import { type CodeSymbol, isLabelKind, isTypeKind } from './facts.js';

/** A symbol together with its dotted path and its parent in the outline. */
export interface QualifiedSymbol {
  symbol: CodeSymbol;
  /** The dotted path, such as `Cart.total`. */
  nodePath: string;
  parent?: QualifiedSymbol;
}

/** Lists every symbol of an outline with its dotted path, parents before their children. */
export function flattenSymbols(symbols: readonly CodeSymbol[], parent?: QualifiedSymbol): QualifiedSymbol[] {
  return symbols.flatMap((symbol) => {
    const nodePath = [parent?.nodePath, symbol.owner, symbol.name].filter(Boolean).join('.');
    const qualified: QualifiedSymbol = { symbol, nodePath, parent };
    return [qualified, ...flattenSymbols(symbol.children, qualified)];
  });
}

/**
 * Finds the symbols at a dotted path, such as all overloads of a name. `::` and `#` count as a dot, and leading parts
 * such as a namespace may be omitted. Declarations take precedence over labels. A section also matches by its anchor.
 */
export function findSymbolsByPath(symbols: readonly CodeSymbol[], nodePath: string): QualifiedSymbol[] {
  const path = normalizeSymbolPath(nodePath);
  const all = flattenSymbols(symbols);
  const matchers: ((candidate: QualifiedSymbol) => boolean)[] = [
    (candidate) => normalizeSymbolPath(candidate.nodePath) === path,
    (candidate) => normalizeSymbolPath(candidate.nodePath).endsWith(`.${path}`),
    ({ symbol }) => symbol.kind === 'section' && slugifyHeading(symbol.name) === slugifyHeading(nodePath),
  ];
  for (const candidates of [all.filter(({ symbol }) => !isLabelKind(symbol.kind)), all]) {
    for (const matches of matchers) {
      const found = candidates.filter(matches);
      if (found.length > 0) return found;
    }
  }
  return [];
}

/** Finds symbols as `findSymbolsByPath` does, but throws a `UserError` if the path is unknown or ambiguous. */
export function requireSymbolsByPath(
  symbols: readonly CodeSymbol[],
  nodePath: string,
  file: string,
): QualifiedSymbol[] {
  const found = findSymbolsByPath(symbols, nodePath);
  const names = [...new Set(found.map((qualified) => qualified.nodePath))];
  if (names.length === 1) return found;
  if (names.length > 1)
    throw new UserError(`"${nodePath}" is ambiguous in ${file}: ${formatList(names, 10)}. Use one of these names.`);
  const all = flattenSymbols(symbols).map((qualified) => qualified.nodePath);
  const depth = normalizeSymbolPath(nodePath).split('.').length;
  const endings = all.map((path) => path.split('.').slice(-depth).join('.'));
  const suggestion = formatDidYouMean(nodePath, all) || formatDidYouMean(normalizeSymbolPath(nodePath), endings);
  throw new UserError(`${file} has no symbol "${nodePath}".${suggestion || ' See its outline for the symbol names.'}`);
}

/** Finds the innermost symbol whose line range contains `line`. */
export function findSymbolAtLine(qualified: readonly QualifiedSymbol[], line: number): QualifiedSymbol | undefined {
  let innermost: QualifiedSymbol | undefined;
  for (const candidate of qualified) {
    const { startLine, endLine } = candidate.symbol;
    if (line < startLine || line > endLine) continue;
    if (!innermost || endLine - startLine <= innermost.symbol.endLine - innermost.symbol.startLine)
      innermost = candidate;
  }
  return innermost;
}

/** Lists the symbols that are declared at file level or directly in a namespace or module. */
export function listTopLevelSymbols(symbols: readonly CodeSymbol[]): CodeSymbol[] {
  return symbols.flatMap((symbol) =>
    symbol.kind === 'namespace' || symbol.kind === 'module' ? listTopLevelSymbols(symbol.children) : symbol,
  );
}

/** Lists the top-level types that an outline exports. */
export function listExportedTypes(symbols: readonly CodeSymbol[]): CodeSymbol[] {
  return listTopLevelSymbols(symbols).filter(({ exported, kind }) => exported && isTypeKind(kind));
}

/** Replaces the separators `::`, `\` and `#` in a qualified name with dots. */
export function normalizeSymbolPath(nodePath: string): string {
  return nodePath.replace(/::|\\|(?<=\w)#/g, '.');
}

/** Converts a heading to its link anchor, as GitHub does. */
function slugifyHeading(title: string): string {
  return title
    .toLowerCase()
    .replaceAll(' ', '-')
    .replace(/[^\p{L}\p{N}_-]/gu, '');
}
