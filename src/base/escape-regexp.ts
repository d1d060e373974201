/** Escapes text so that a regular expression, of JavaScript or of ripgrep, matches it literally. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}
