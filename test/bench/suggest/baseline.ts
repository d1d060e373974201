import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const K1 = 1.2;
const B = 0.75;
const PATH_WEIGHT = 5;

/** Plain BM25 over the given files, with identifiers split into words and each word of a path counted five times. */
export function baseline(root: string, paths: readonly string[]): (task: string) => string[] {
  const documents = paths.map((path) => {
    const words = wordsOf(`${`${path} `.repeat(PATH_WEIGHT)}${readFileSync(join(root, path), 'utf8')}`);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { path, counts, length: words.length };
  });
  const meanLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;

  return (task) => {
    const scores = new Map<string, number>();
    for (const word of new Set(wordsOf(task))) {
      const holders = documents.filter(({ counts }) => counts.has(word));
      const rarity = Math.log(1 + (documents.length - holders.length + 0.5) / (holders.length + 0.5));
      for (const { path, counts, length } of holders) {
        const count = counts.get(word) ?? 0;
        const score = (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
        scores.set(path, (scores.get(path) ?? 0) + score);
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path);
  };
}

function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [])
    .filter((word) => word.length > 1)
    .map((word) => word.toLowerCase());
}
