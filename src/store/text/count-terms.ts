// Every word of the project passes through here, so the text is scanned as bytes, and a run of word characters
// that was seen before costs one lookup and no allocation.
import { compoundOf, identifiersOf, isFiller, stemOf, wordsOf } from './words.js';

export interface TermCount {
  text: string;
  count: number;
}

interface Run {
  /** A second hash, which tells apart runs whose first one is the same. */
  check: number;
  /** Its stems and, when it has several words, their compound. */
  terms: TermCount[];
  words: number;
}

const REMEMBERED_RUNS = 150_000;
const SMALL_INTEGER = 0x3fffffff;
const IN_RUN = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w\x80-\xff-]/.test(String.fromCharCode(byte))));

const runsByHash = new Map<number, Run>();
const termsByText = new Map<string, TermCount>();

/** How often the text has each term, and its number of words. */
export function countTerms(text: string): { counts: TermCount[]; length: number } {
  if (runsByHash.size >= REMEMBERED_RUNS) {
    runsByHash.clear();
    termsByText.clear();
  }
  const found: TermCount[] = [];
  const length = scan(Buffer.from(`${text}\n`), found);
  const counts = found.map((term) => ({ text: term.text, count: term.count }));
  for (const term of found) term.count = 0;
  return { counts, length };
}

/** Counts on the shared terms, adds each to `found` when it is first seen, and gives the number of words. */
function scan(bytes: Buffer, found: TermCount[]): number {
  let words = 0;
  let start = 0;
  let hash = 0;
  let check = 0;
  for (let at = 0, end = bytes.length; at < end; at++) {
    const byte = bytes[at] as number;
    if (IN_RUN[byte] === 1) {
      hash = (Math.imul(hash, 131) + byte) & SMALL_INTEGER;
      check = Math.imul(check ^ byte, 16_777_619) & SMALL_INTEGER;
      continue;
    }
    if (at - start > 1) {
      let run = runsByHash.get(hash);
      if (run?.check !== check) {
        run = cut(bytes.toString('utf8', start, at), check);
        runsByHash.set(hash, run);
      }
      words += run.words;
      for (const term of run.terms) if (term.count++ === 0) found.push(term);
    }
    start = at + 1;
    hash = 0;
    check = 0;
  }
  return words;
}

function cut(text: string, check: number): Run {
  const run: Run = { check, terms: [], words: 0 };
  for (const words of identifiersOf(text).map(wordsOf)) {
    for (const word of words) {
      if (isFiller(word)) continue;
      run.terms.push(termFor(stemOf(word)));
      run.words++;
    }
    if (words.length > 1) run.terms.push(termFor(compoundOf(words)));
  }
  return run;
}

function termFor(text: string): TermCount {
  let term = termsByText.get(text);
  if (!term) {
    term = { text, count: 0 };
    termsByText.set(text, term);
  }
  return term;
}
