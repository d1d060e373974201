// As in `search`, ripgrep only selects the files to read. Every line that is reported has passed the secrets gate.
import { escapeRegExp } from '../../base/escape-regexp.js';
import { LruCache } from '../../base/lru-cache.js';
import { memoizeByKey, memoizeByObject } from '../../base/memoize.js';
import type { FileEntry } from '../../files/entry.js';
import { readGatedText } from '../../files/read.js';
import type { CodeIndex } from '../../store/code-index.js';
import type { SymbolCatalog } from '../calls/symbol-catalog.js';
import { findMatchingLinesSync } from '../search/ripgrep.js';

export interface NumberedLine {
  /** The 1-based line number. */
  number: number;
  text: string;
}

/** The matching lines on disk, before the secrets gate. Undefined if they are not known, so the file must be read. */
type RawLinesByPath = Map<string, NumberedLine[] | undefined>;
type FileResult = NumberedLine[] | 'no match' | 'incomplete';

/** If ripgrep's output for a file reaches either limit, the file is read instead. */
const MAX_LINES = 60;
const MAX_COLUMNS = 1000;
const LONG_WORD_LENGTH = 7;
/** Reading this many changed files is faster than starting ripgrep. */
const MAX_FILES_TO_READ = 4;
const MAX_RECENT_SEARCHES = 4;

/** An agent asks about the same code after each edit. Any write gives a file a new entry, which has no result yet. */
const getRecentSearches = memoizeByObject(
  (_: CodeIndex) => new LruCache<WeakMap<FileEntry, FileResult>>(MAX_RECENT_SEARCHES),
);

/** Searches all project files for a set of words in one ripgrep pass, then returns the files and lines that match. */
export class WordSearch {
  readonly #rawLinesByPath: RawLinesByPath;
  readonly #readGatedText: (path: string) => string;

  constructor(catalog: SymbolCatalog, words: readonly string[]) {
    this.#readGatedText = memoizeByKey((path) => {
      const read = readGatedText(catalog.index.files.root, path);
      return 'text' in read ? read.text : '';
    });
    this.#rawLinesByPath = words.length === 0 ? new Map() : searchFiles(catalog, [...new Set(words)]);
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

/** Searches the files that have changed since the last search for the same words, and reuses the results of the others. */
function searchFiles({ index, remainingMs }: SymbolCatalog, words: readonly string[]): RawLinesByPath {
  const { root, paths, entries } = index.files;
  const key = words.join('\n');
  const results = getRecentSearches(index).get(key) ?? new WeakMap<FileEntry, FileResult>();
  getRecentSearches(index).set(key, results, 1);
  const readable = paths.filter((path) => index.records.get(path)?.loc !== 0);
  const unsearched = readable.filter((path) => !results.has(entries.get(path) as FileEntry));
  const isRepeat = unsearched.length < readable.length;
  const flags = [`--max-count=${MAX_LINES}`, `--max-columns=${MAX_COLUMNS}`];
  const found =
    isRepeat && unsearched.length <= MAX_FILES_TO_READ
      ? undefined
      : findMatchingLinesSync(words.map(buildWordPattern), unsearched, { folder: root, flags, timeoutMs: remainingMs });
  const rawLines: RawLinesByPath = new Map();
  for (const path of readable) {
    const entry = entries.get(path) as FileEntry;
    const result = results.get(entry) ?? (found && toFileResult(path, found.get(path)));
    if (result && !entry.isRacy) results.set(entry, result);
    if (result !== 'no match') rawLines.set(path, result === 'incomplete' ? undefined : result);
  }
  return rawLines;
}

function toFileResult(path: string, lines: NumberedLine[] | undefined): FileResult {
  if (!lines) return 'no match';
  return lines.length < MAX_LINES && !path.endsWith('.ipynb') && lines.every(isVerbatimLine) ? lines : 'incomplete';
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
