import type { ProjectFiles } from '../../files/project-files.js';
import { containsSubsequence, foldCaseAndAccents, splitQueryWords } from './loose-match.js';

interface SearchablePath {
  path: string;
  text: string;
  /** The offset of the base name in `text`. */
  nameAt: number;
  letterMask: number;
}

/** Narrows the project's paths to the best candidates for a query, so that ranking time does not grow with its size. */
export class PathPrefilter {
  #allPaths: { sourcePaths: readonly string[]; targets: SearchablePath[] } | undefined;
  #lastResult: { query: string; targets: SearchablePath[] } | undefined;

  constructor(private readonly files: ProjectFiles) {}

  findCandidates(query: string, limit: number): { candidates: string[]; total: number } {
    const all = this.prepare();
    const words = splitQueryWords(query);
    const letters = computeLetterMask(words.join(''));
    const ordered = words.filter((word) => !/^[a-z]$/.test(word));
    // A query that extends the previous one can only match a subset of its paths.
    const pool = this.#lastResult && query.startsWith(this.#lastResult.query) ? this.#lastResult.targets : all;
    const hasWords = ({ text }: SearchablePath): boolean => ordered.every((word) => containsSubsequence(text, word));
    const targets = pool.filter((target) => (target.letterMask & letters) === letters && hasWords(target));
    this.#lastResult = { query, targets };
    return { candidates: selectBestCandidates(targets, words.at(-1) ?? '', limit), total: targets.length };
  }

  /** Builds and caches the searchable form of every file and folder, shortest base name first. */
  prepare(): SearchablePath[] {
    const { paths, folders } = this.files;
    if (this.#allPaths?.sourcePaths !== paths) {
      const targets = [...Array.from(folders, (folder) => `${folder}/`), ...paths].map((path) => {
        const text = foldCaseAndAccents(path);
        return { path, text, nameAt: text.lastIndexOf('/', text.length - 2) + 1, letterMask: computeLetterMask(text) };
      });
      const sorted = sortByLength(targets, ({ text, nameAt }) => text.length - nameAt);
      this.#allPaths = { sourcePaths: paths, targets: sorted };
      this.#lastResult = undefined;
    }
    return this.#allPaths.targets;
  }
}

/** Returns a mask with one bit for each letter from a to z that the text contains. */
function computeLetterMask(text: string): number {
  let bits = 0;
  for (let at = 0; at < text.length; at++) {
    const letter = text.charCodeAt(at) - 97;
    if (letter >= 0 && letter < 26) bits |= 1 << letter;
  }
  return bits;
}

/** Selects candidates with ever looser tests, until there are enough. */
function selectBestCandidates(targets: readonly SearchablePath[], word: string, limit: number): string[] {
  const tests: ((target: SearchablePath) => boolean)[] = [
    ({ text, nameAt }) => text.startsWith(word, nameAt),
    ({ text, nameAt }) => text.includes(word, nameAt),
    ({ text }) => text.includes(word),
    ({ text, nameAt }) => containsSubsequence(text.slice(nameAt), word),
  ];
  const chosen = new Set<string>();
  for (const passes of tests) {
    for (const target of targets) {
      if (passes(target) && chosen.add(target.path).size === limit) return [...chosen];
    }
  }
  // A match of scattered letters is more likely to be intended in a short path.
  const rest = sortByLength(targets, ({ text }) => text.length).slice(0, limit);
  return [...new Set([...chosen, ...rest.map(({ path }) => path)])];
}

/** A bucket sort, which beats a comparison sort because lengths are small integers. */
function sortByLength<Item>(items: readonly Item[], getLength: (item: Item) => number): Item[] {
  const buckets: Item[][] = [];
  for (const item of items) {
    const length = getLength(item);
    if (!buckets[length]?.push(item)) buckets[length] = [item];
  }
  return ([] as Item[]).concat(...buckets.filter(Boolean));
}
