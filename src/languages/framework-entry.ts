import { type CodeSymbol, ENTRY_REASONS, type Facts, type Reference } from './facts.js';
import type { Language } from './language.js';

/** Matches `@app.get(…)`, `@GetMapping`, `@Controller()`, `[HttpGet]` and `#[Route(…)]`. */
export const ROUTE_DECORATOR =
  /^(?:@|#?\[)(?:(?:\w+\.)?(?:route|get|post|put|patch|delete|websocket)\(["'][/"']|\w+Mapping\b|(?:Rest|Api)?Controller\b|Http(?:Get|Post)\b|Route\()/;

/** Returns why a file is a framework's entry point: it starts an application, is a page, or declares routes. */
export function detectFrameworkEntry(language: Language, path: string, facts: Facts): string | undefined {
  if (language.applicationStarters && usesStarter(facts, language.applicationStarters))
    return ENTRY_REASONS.application;
  if (language.isPage?.(path)) return ENTRY_REASONS.page;
  return hasSymbol(facts.symbols, isRoute) ? ENTRY_REASONS.routes : undefined;
}

function usesStarter({ references, symbols }: Facts, starters: readonly string[]): boolean {
  const isStarter = (name: string): boolean => starters.includes(name);
  const lastParts = new Set(starters.map((name) => name.slice(name.lastIndexOf('.') + 1)));
  const isStarterCall = ({ name, kind, receiver }: Reference): boolean =>
    (kind === 'call' || kind === 'new') && lastParts.has(name) && isStarter(receiver ? `${receiver}.${name}` : name);
  return references.some(isStarterCall) || hasSymbol(symbols, ({ supertypes = [] }) => supertypes.some(isStarter));
}

function isRoute({ kind, decorators = [] }: CodeSymbol): boolean {
  return kind === 'route' || decorators.some((decorator) => ROUTE_DECORATOR.test(decorator));
}

function hasSymbol(symbols: readonly CodeSymbol[], predicate: (symbol: CodeSymbol) => boolean): boolean {
  return symbols.some((symbol) => predicate(symbol) || hasSymbol(symbol.children, predicate));
}
