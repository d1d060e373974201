import ignore, { type Ignore } from 'ignore';
import { escapeRegExp } from '../base/escape-regexp.js';

/** The patterns of one text in gitignore syntax. */
export class IgnorePatterns {
  readonly #text: string;
  /** Matches each path that a pattern could match. Most paths fail this one test, which is far faster than the patterns. */
  readonly #prefilter: RegExp;
  #matcher: Ignore | undefined;

  constructor(
    text: string,
    private readonly ignoresCase: boolean,
  ) {
    // Accents in a rule are usually composed, while a file name may have them decomposed.
    this.#text = text.normalize();
    const patterns = this.#text.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('#'));
    const literals = patterns.map((pattern) => escapeRegExp(findRequiredLiteral(pattern)));
    this.#prefilter = new RegExp(literals.join('|'), ignoresCase ? 'i' : '');
  }

  /** Returns true if the path is ignored, false if a negated pattern includes it again, and undefined if none matches. */
  test(path: string): boolean | undefined {
    const normalized = path.normalize();
    if (!this.#prefilter.test(normalized)) return undefined;
    this.#matcher ??= ignore({ ignorecase: this.ignoresCase, allowRelativePaths: true }).add(this.#text);
    const { ignored, unignored } = this.#matcher.test(normalized);
    return ignored || unignored ? ignored : undefined;
  }
}

/** Returns a text that every path which matches the pattern contains. It may be empty. */
function findRequiredLiteral(pattern: string): string {
  const [beforeEscapes = ''] = pattern.split(/[[\\]/, 1);
  // A slash at the edge of a wildcard, or at the start, need not be in the path.
  const pieces = beforeEscapes.match(/[\w.@-]+(?:\/[\w.@-]+)*/g) ?? [];
  return pieces.reduce((longest: string, piece) => (piece.length > longest.length ? piece : longest), '');
}
