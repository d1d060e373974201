import { escapeRegExp } from '../../base/escape-regexp.js';
// Helpers for the name lookups of the checkers.

/** Splits a list of names at its whitespace. */
export function toNameSet(text: string): ReadonlySet<string> {
  return new Set(text.split(/\s+/));
}

/** Returns the source of a regular expression that matches a name as a whole word. */
export function toWholeWordPattern(name: string): string {
  return `(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`;
}

export function containsWord(text: string | undefined, word: string): boolean {
  if (!text || !word) return false;
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1))
    if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  return false;
}

/** Returns the only item of a list, or undefined if it has none or several. */
export function getOnly<Item>(items: readonly Item[] | undefined): Item | undefined {
  return items?.length === 1 ? items[0] : undefined;
}

/** Memoizes a lookup. A call that depends on its own result, as in `a = a.next`, gets undefined. */
export function memoizeLookup<Key, Value>(compute: (key: Key) => Value | undefined): (key: Key) => Value | undefined {
  const values = new Map<Key, Value | undefined>();
  return (key) => {
    if (!values.has(key)) values.set(key, undefined).set(key, compute(key));
    return values.get(key);
  };
}
