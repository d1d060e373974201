import type * as O200k from 'gpt-tokenizer/encoding/o200k_base';
import { loadDependency } from '../base/package-files.js';

const SPECIAL_TOKENS_ARE_TEXT = { disallowedSpecial: new Set<string>() };
const BYTES_PER_TOKEN = 4;

let tokenizer: typeof O200k | undefined;

/** The exact number of o200k tokens. */
export function countTokens(text: string): number {
  if (text === '') return 0;
  tokenizer ??= loadDependency<typeof O200k>('gpt-tokenizer/encoding/o200k_base');
  return tokenizer.countTokens(text, SPECIAL_TOKENS_ARE_TEXT);
}

/** A guess from a file's size, to be shown with `~`. */
export function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** Counts a text that is made of pieces exactly, and on the next call counts again only the pieces that changed. */
export class RunningCount {
  #known = new Map<string, number>();

  of(pieces: readonly string[]): number {
    const known = new Map<string, number>();
    let total = 0;
    for (const chunk of chunksOf(pieces)) {
      const count = this.#known.get(chunk) ?? countTokens(chunk);
      known.set(chunk, count);
      total += count;
    }
    this.#known = known;
    return total;
  }
}

/**
 * The pieces, cut anew at places that no token can span: o200k always starts a token at the first character of a
 * line, unless that is white space or a slash.
 */
function* chunksOf(pieces: readonly string[]): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    const startsLine = chunk === '' || chunk.endsWith('\n');
    const cut = startsLine && /^[^\s/]/.test(piece) ? 0 : piece.search(/(?<=\n)[^\s/]/);
    if (cut === -1) chunk += piece;
    else {
      yield chunk + piece.slice(0, cut);
      chunk = piece.slice(cut);
    }
  }
  yield chunk;
}
