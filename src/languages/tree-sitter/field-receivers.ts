import type { CodeSymbol, Reference } from '../facts.js';
import { placeSymbols } from '../symbols.js';

/** Java and C# may leave out `this.` before a field. This puts it back, for the fields that the file declares. */
export function withFieldReceivers(references: Reference[], symbols: readonly CodeSymbol[]): Reference[] {
  const holders = new Map<string, CodeSymbol[]>();
  for (const { symbol, parent } of placeSymbols(symbols)) {
    const holdsValue = symbol.kind === 'field' || symbol.kind === 'property' || symbol.kind === 'constant';
    // With `Color Color { get; }` the name may still mean the type.
    if (!parent || !holdsValue || symbol.valueType === symbol.name) continue;
    if (!holders.get(symbol.name)?.push(parent.symbol)) holders.set(symbol.name, [parent.symbol]);
  }
  for (const reference of references) {
    const { receiver, line, kind } = reference;
    if (receiver === undefined || kind === 'new') continue;
    const types = holders.get(receiver.split('.', 1)[0] as string);
    if (types?.some(({ startLine, endLine }) => startLine <= line && line <= endLine))
      reference.receiver = `this.${receiver}`;
  }
  return references;
}
