import { byCodeUnit } from '../../base/paths.js';
import { languageOf } from '../../languages/detect.js';
import { kindOf } from '../../store/file-kind.js';
import type { FileKind } from '../../store/records.js';

const RANKS: Readonly<Record<FileKind, number>> = { source: 0, test: 1, config: 2, other: 3 };

/** By its path alone, so that no record has to be loaded. */
export function isTestPath(path: string): boolean {
  return rankOf(path) === RANKS.test;
}

/** Source files, then tests, then the rest, each by path. Items of one file keep their order. */
export function sourcesFirst<Item>(items: readonly Item[], pathOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, path: pathOf(item), rank: rankOf(pathOf(item)) }))
    .sort((a, b) => a.rank - b.rank || byCodeUnit(a.path, b.path))
    .map(({ item }) => item);
}

function rankOf(path: string): number {
  return RANKS[kindOf(path, languageOf(path))];
}
