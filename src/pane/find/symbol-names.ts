import type { CodeIndex } from '../../store/code-index.js';
import { containsSubsequence, foldCaseAndAccents, splitQueryWords } from './loose-match.js';

/** Files read from the index in one tick. A larger project loads in several batches, so that keys are not delayed. */
const FILES_PER_BATCH = 400;
/** A generated header can declare 100,000 names. Names past this limit are found only by an exact match. */
const MAX_CHARACTERS_PER_FILE = 8000;
/** Above this many files, a name must contain the word as a substring, because a fuzzy scan would be too slow. */
const MAX_FILES_FOR_FUZZY_SCAN = 8000;
/** In such a large project, a shorter word would match millions of names, so it must match a name exactly. */
const MIN_WORD_LENGTH_IN_LARGE_PROJECT = 5;

/** Caches the symbol names that each file declares. It loads on first use, and follows changes to the index. */
export class SymbolNameCache {
  readonly #files = new Map<string, { hash: string; names: string }>();
  readonly #pendingPaths: string[] = [];
  #isStale = true;
  #isLoading = false;

  /** `onLoaded` is called when background loading has added names that the last search lacked. */
  constructor(
    private readonly index: CodeIndex,
    private readonly onLoaded: () => void,
  ) {}

  /** Call this when the index has changed. */
  invalidate(): void {
    this.#isStale = true;
  }

  prepare(): void {
    if (!this.index.ready) return;
    if (this.#isStale) this.#queueChangedFiles();
    if (this.#isLoading || this.#pendingPaths.length === 0) return;
    this.#loadBatch();
    if (this.#pendingPaths.length > 0) void this.#loadRemaining();
  }

  /**
   * Returns the files whose symbol names are closest to `word`, among those whose path matches `pathQuery`. A quick
   * search does not look for scattered letters.
   */
  findFilesBySymbolName(word: string, pathQuery: string, limit: number, isQuick: boolean): string[] {
    if (!this.index.ready) return [];
    this.prepare();
    const [foldedWord, pathWords] = [foldCaseAndAccents(word), splitQueryWords(pathQuery)];
    const matchesPathQuery = (path: string): boolean =>
      pathWords.every((part) => containsSubsequence(foldCaseAndAccents(path), part));
    const fuzzyPattern = this.#files.size <= MAX_FILES_FOR_FUZZY_SCAN ? buildSubsequencePattern(foldedWord) : undefined;
    const distances = new Map(
      this.index
        .findFilesDeclaring(word)
        .filter(matchesPathQuery)
        .map((path) => [path, 1]),
    );
    const scan = (getDistance: (names: string) => number | undefined): void =>
      this.#files.forEach(({ names }, path) => {
        const distance = getDistance(names);
        if (distance !== undefined && distance < (distances.get(path) ?? Infinity) && matchesPathQuery(path))
          distances.set(path, distance);
      });
    if (fuzzyPattern || foldedWord.length >= MIN_WORD_LENGTH_IN_LARGE_PROJECT)
      scan((names) => computeSubstringDistance(names, foldedWord));
    // Scattered letters rank below any substring, so they matter only if too few files have one.
    if (fuzzyPattern && !isQuick && distances.size < limit) scan((names) => computeFuzzyDistance(names, fuzzyPattern));
    return [...distances]
      .sort((a, b) => a[1] - b[1])
      .slice(0, limit)
      .map(([path]) => path);
  }

  #queueChangedFiles(): void {
    const { records } = this.index;
    for (const path of this.#files.keys()) if (!records.has(path)) this.#files.delete(path);
    for (const { path, hash, language } of records.values()) {
      if (!language || this.#files.get(path)?.hash === hash) continue;
      this.#files.set(path, { hash, names: '' });
      this.#pendingPaths.push(path);
    }
    this.#isStale = false;
  }

  #loadBatch(): void {
    const batch = this.#pendingPaths.slice(-FILES_PER_BATCH);
    for (const [path, names] of this.index.getDeclaredNames(batch, MAX_CHARACTERS_PER_FILE)) {
      const file = this.#files.get(path);
      if (file) file.names = foldCaseAndAccents(`\n${names}\n`);
    }
    this.#pendingPaths.splice(-FILES_PER_BATCH);
  }

  async #loadRemaining(): Promise<void> {
    this.#isLoading = true;
    try {
      while (this.#pendingPaths.length > 0) {
        await new Promise(setImmediate);
        this.#loadBatch();
      }
    } catch {
      // The next search reads the same batch, and recovers from the error as any index query does.
    }
    this.#isLoading = false;
    this.onLoaded();
  }
}

/** Returns how far the closest name that contains the word is from it: 0 for an exact match, undefined for none. */
function computeSubstringDistance(names: string, word: string): number | undefined {
  let closest: number | undefined;
  for (let at = names.indexOf(word); at !== -1; ) {
    const [start, end] = [names.lastIndexOf('\n', at) + 1, names.indexOf('\n', at)];
    closest = Math.min(closest ?? Infinity, 2 * (end - start - word.length) + (at > start ? 10 : 0));
    at = names.indexOf(word, end);
  }
  return closest;
}

function computeFuzzyDistance(names: string, pattern: RegExp): number | undefined {
  const spread = pattern.exec(names)?.[0].length;
  return spread === undefined ? undefined : 1000 + spread;
}

/** Matches the word's characters in order on one line. Each gap excludes the next character, to avoid backtracking. */
function buildSubsequencePattern(word: string): RegExp {
  const [first, ...rest] = Array.from(word, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return new RegExp(`${first}${rest.map((character) => `[^\\n${character}]*${character}`).join('')}`, 'u');
}
