import type { ProjectFiles } from '../../../src/files/project-files.js';
import { folded, holdsInOrder, wordsOf } from './loose-match.js';

interface Target {
  path: string;
  text: string;
  /** Where the last name starts in `text`. */
  nameAt: number;
}

const MOST_CANDIDATES = 400;

/** Finds the paths that can match a query and keeps the most promising, so that ranking does not grow with the project. */
export class PathSieve {
  #all: { of: readonly string[]; targets: Target[] } | undefined;
  #last: { query: string; targets: Target[] } | undefined;

  constructor(private readonly files: ProjectFiles) {}

  sift(query: string): { candidates: string[]; total: number } {
    const all = this.#targets();
    const words = wordsOf(query);
    // One more letter can only narrow the last result.
    const pool = this.#last && query.startsWith(this.#last.query) ? this.#last.targets : all;
    const targets = pool.filter(({ text }) => words.every((word) => holdsInOrder(text, word)));
    this.#last = { query, targets };
    return { candidates: mostPromising(targets, words.at(-1) ?? ''), total: targets.length };
  }

  #targets(): Target[] {
    const { paths, folders } = this.files;
    if (this.#all?.of !== paths) {
      const targets = [...paths, ...Array.from(folders, (folder) => `${folder}/`)].map((path) => {
        const text = folded(path);
        return { path, text, nameAt: text.lastIndexOf('/', text.length - 2) + 1 };
      });
      this.#all = { of: paths, targets };
      this.#last = undefined;
    }
    return this.#all.targets;
  }
}

/** By where the word stands and then by length. Filling buckets spares a sort. */
function mostPromising(targets: readonly Target[], word: string): string[] {
  const buckets: string[][] = [];
  for (const { path, text, nameAt } of targets) {
    const inName = text.indexOf(word, nameAt);
    const tier =
      inName === nameAt ? 0 : inName > 0 ? 1 : text.includes(word) ? 2 : holdsInOrder(text.slice(nameAt), word) ? 3 : 4;
    const rank = tier * 256 + Math.min(255, tier < 2 ? text.length - nameAt : text.length);
    const bucket = buckets[rank] ?? [];
    buckets[rank] = bucket;
    if (bucket.length < MOST_CANDIDATES) bucket.push(path);
  }
  return buckets.flat().slice(0, MOST_CANDIDATES);
}
