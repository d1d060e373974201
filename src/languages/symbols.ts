import type { CodeSymbol } from './facts.js';

export interface PlacedSymbol {
  symbol: CodeSymbol;
  /** The dotted path, such as `Cart.total`. */
  nodePath: string;
  parent?: PlacedSymbol;
}

/** Every symbol of an outline, parents before their children. */
export function placeSymbols(symbols: readonly CodeSymbol[], parent?: PlacedSymbol): PlacedSymbol[] {
  return symbols.flatMap((symbol) => {
    const nodePath = [parent?.nodePath, symbol.owner, symbol.name].filter(Boolean).join('.');
    const placed: PlacedSymbol = { symbol, nodePath, parent };
    return [placed, ...placeSymbols(symbol.children, placed)];
  });
}

/**
 * The symbols at a dotted path: several when the name is overloaded. `::` counts as a dot, and leading parts
 * such as a namespace may be left off.
 */
export function symbolsAt(symbols: readonly CodeSymbol[], nodePath: string): PlacedSymbol[] {
  const wanted = dotted(nodePath);
  const all = placeSymbols(symbols);
  const exact = all.filter((placed) => dotted(placed.nodePath) === wanted);
  return exact.length > 0 ? exact : all.filter((placed) => dotted(placed.nodePath).endsWith(`.${wanted}`));
}

/** The innermost symbol whose lines hold `line`. */
export function symbolAtLine(placed: readonly PlacedSymbol[], line: number): PlacedSymbol | undefined {
  let innermost: PlacedSymbol | undefined;
  for (const candidate of placed) {
    const { startLine, endLine } = candidate.symbol;
    if (line < startLine || line > endLine) continue;
    if (!innermost || endLine - startLine <= innermost.symbol.endLine - innermost.symbol.startLine)
      innermost = candidate;
  }
  return innermost;
}

function dotted(nodePath: string): string {
  return nodePath.replaceAll('::', '.').replaceAll('\\', '.');
}
