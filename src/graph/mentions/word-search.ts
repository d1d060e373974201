// As in `search`, ripgrep only selects the files to read. Every line that is reported has passed the secrets gate.
import { escapeRegExp } from '../../base/escape-regexp.js';
import { memoizeByKey } from '../../base/memoize.js';
import { readGatedText } from '../../files/read.js';
import type { SymbolCatalog } from '../calls/symbol-catalog.js';
import { findMatchingLinesSync } from '../search/ripgrep.js';

export interface NumberedLine {
  /** The 1-based line number. */
  number: number;
  text: string;
}

/** If ripgrep's output for a file reaches either limit, the file is read instead. */
const MAX_LINES = 60;
const MAX_COLUMNS = 1000;
const LONG_WORD_LENGTH = 7;

/** Searches all project files for a set of words in one ripgrep pass, then returns the files and lines that match. */
export class WordSearch {
  /** The matching lines on disk, before the secrets gate. Undefined if incomplete, so the file must be read. */
  readonly #rawLinesByPath = new Map<string, NumberedLine[] | undefined>();
  readonly #readGatedText: (path: string) => string;

  constructor({ index, remainingMs }: SymbolCatalog, words: readonly string[]) {
    const { root, paths } = index.files;
    this.#readGatedText = memoizeByKey((path) => {
      const read = readGatedText(root, path);
      return 'text' in read ? read.text : '';
    });
    if (words.length === 0) return;
    const readable = paths.filter((path) => index.records.get(path)?.loc !== 0);
    const found = findMatchingLinesSync([...new Set(words)].map(buildWordPattern), readable, {
      folder: root,
      flags: [`--max-count=${MAX_LINES}`, `--max-columns=${MAX_COLUMNS}`],
      timeoutMs: remainingMs,
    });
    for (const path of found?.keys() ?? readable) {
      const lines = found?.get(path);
      const isComplete = lines && lines.length < MAX_LINES && !path.endsWith('.ipynb') && lines.every(isVerbatimLine);
      this.#rawLinesByPath.set(path, isComplete ? lines : undefined);
    }
  }

  /** Yields the files that may contain one of `words`, with their raw lines if known. Never show these lines. */
  *listCandidates(words: readonly string[]): Generator<[path: string, lines: NumberedLine[] | undefined]> {
    for (const [path, all] of this.#rawLinesByPath) {
      const lines = all?.filter(({ text }) => words.some((word) => text.includes(word)));
      if (lines?.length !== 0) yield [path, lines];
    }
  }

  /** Reads a file through the secrets gate, and returns the lines that contain one of `words`. */
  readMatchingLines(path: string, words: readonly string[]): NumberedLine[] {
    const fileText = this.#readGatedText(path);
    const presentWords = words.filter((word) => fileText.includes(word));
    if (presentWords.length === 0) return [];
    const hasWord = (text: string): boolean => presentWords.some((word) => text.includes(word));
    return fileText.split('\n').flatMap((text, at) => (hasWord(text) ? { number: at + 1, text } : []));
  }
}

/** Builds a ripgrep pattern for a whole word. It also matches after an escaped `\n` or `\t`, as in a notebook. */
function buildWordPattern(word: string): string {
  // Long words get no leading boundary: it triples the search time, and they are seldom the end of another word.
  const start = /^\w/.test(word) && word.length < LONG_WORD_LENGTH ? String.raw`(?:(?-u:\b)|\\[nt])` : '';
  const end = /\w$/.test(word) ? String.raw`(?-u:\b)` : '';
  return start + escapeRegExp(word) + end;
}

function isVerbatimLine({ text }: NumberedLine): boolean {
  return !/[\0\r]|^\[Omitted long/.test(text);
}
