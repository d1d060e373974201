import { getLanguageById } from './detect.js';
import type { Import } from './facts.js';
import type { ParsedFile } from './parse.js';
import { flattenSymbols } from './symbols.js';

const CAPITALIZED = /^[$_]*\p{Lu}/u;

/**
 * Lists the names in a file that may be types of the files that it imports. For a language with an `ExcerptParser`,
 * they come from the imports and the text alone, so that an excerpt gives the same list as the whole file.
 */
export function listUsedTypeNames(parsed: ParsedFile, getText: () => string): string[] {
  const { language, imports, references, symbols } = parsed;
  if (getLanguageById(language)?.loadExcerptParser) {
    const written = imports.filter(({ implicit, form }) => !implicit || form === 'amd');
    const names = [...listBoundNames(written), ...listModuleMembers(written, getText)];
    return [...new Set(names.filter((name) => CAPITALIZED.test(name)))];
  }
  const names = new Set(listBoundNames(imports));
  for (const { name, kind } of references)
    if (kind === 'type' || kind === 'new' || CAPITALIZED.test(name)) names.add(name);
  for (const { symbol } of flattenSymbols(symbols)) {
    if (symbol.owner) names.add(symbol.owner);
    for (const name of symbol.supertypes ?? []) names.add(name.slice(name.lastIndexOf('.') + 1));
  }
  return [...names];
}

function listBoundNames(imports: readonly Import[]): string[] {
  return imports.flatMap(({ bindings }) => bindings.flatMap(({ imported, local }) => [imported, local]));
}

/** Lists the members that are read from modules which are imported whole, such as `Cart` in `shop.Cart`. */
function listModuleMembers(imports: readonly Import[], getText: () => string): string[] {
  const modules = imports
    .flatMap(({ specifier, reexport, bindings }) => (reexport || specifier.startsWith('node:') ? [] : bindings))
    .flatMap(({ imported, local }) => (imported === '*' && local !== '*' ? local.replaceAll('$', '\\$') : []));
  if (modules.length === 0) return [];
  const member = new RegExp(`(?<![\\w$.])(?:${modules.join('|')})\\.([\\w$]+)`, 'g');
  return Array.from(getText().matchAll(member), ([, name = '']) => name);
}
