import fuzzysort from 'fuzzysort';
import { distinctBy } from '../../base/collections.js';
import { getBaseName } from '../../base/paths.js';
import { flattenSymbols, type QualifiedSymbol } from '../../languages/symbols.js';
import type { CodeIndex } from '../../store/code-index.js';
import type { RowId } from '../row-id.js';
import { toSymbolRowId } from '../row-subject.js';
import { containsSubsequence, foldCaseAndAccents } from './loose-match.js';
import { PathPrefilter } from './path-prefilter.js';
import type { SymbolNameCache } from './symbol-names.js';

interface FuzzyHit {
  row: RowId;
  label: string;
  indexes: number[];
  score: number;
  /** For a symbol, its file and all symbols of that file. */
  symbol?: { path: string; nodePath: string; siblings: readonly QualifiedSymbol[] };
}

/** A quick search fills one screen. It reads few outlines, since that takes longest, and leaves out the other files. */
const SEARCH_LIMITS = {
  quick: { hits: 40, paths: 80, newOutlines: 4 },
  full: { hits: 100, paths: 300, newOutlines: Number.POSITIVE_INFINITY },
};
const MAX_SYMBOL_FILES = 24;
/** Ranks a symbol below a path that matches equally well. */
const SYMBOL_WEIGHT = 0.9;

/** Fuzzy search over paths and symbols. Cheap prefilters choose the candidates, and fuzzysort ranks only those. */
export class FuzzyFinder {
  readonly #pathFilter: PathPrefilter;
  /** The next letter mostly matches symbols of the same files. */
  readonly #symbolsByFile = new Map<string, readonly QualifiedSymbol[]>();

  constructor(
    private readonly index: CodeIndex,
    private readonly names: SymbolNameCache,
  ) {
    this.#pathFilter = new PathPrefilter(index.files);
  }

  find(query: string, isQuick: boolean): { hits: FuzzyHit[]; total: number } {
    if (query === '') {
      // The find line has just opened, so fill the caches before the first letter arrives.
      this.#pathFilter.prepare();
      this.names.prepare();
      return { hits: [], total: 0 };
    }
    const limits = SEARCH_LIMITS[isQuick ? 'quick' : 'full'];
    const { candidates, total } = this.#pathFilter.findCandidates(query, limits.paths);
    const paths = candidates.flatMap((path) => matchPath(query, path) ?? []);
    // In `cart.ts`, `ts` is an extension and not a symbol name.
    const isFileName = query.includes('.') && paths.some(({ label }) => label.endsWith(query));
    const files = isFileName ? [] : this.#findSymbolFiles(query, isQuick);
    const unread = files.filter((path) => !this.#symbolsByFile.has(this.#getCacheKey(path)));
    const leftOut = unread.slice(limits.newOutlines);
    const symbols = files.flatMap((path) => (leftOut.includes(path) ? [] : this.#findSymbolHits(query, path)));
    const hits = [...paths, ...symbols].sort((a, b) => b.score - a.score || a.label.length - b.label.length);
    return { hits: hits.slice(0, limits.hits), total: total + symbols.length };
  }

  /** Drops what the queries have cached. fuzzysort would otherwise keep every string that it has scored. */
  clearCaches(): void {
    this.#symbolsByFile.clear();
    fuzzysort.cleanup();
  }

  /** Lists the files with names like the query's last word, as in `Cart.total`, `cart total` or `cart.ts#total`, closest first. */
  #findSymbolFiles(query: string, isQuick: boolean): string[] {
    const word = getLastWord(query);
    if (word.length < 2 || word.includes('/')) return [];
    const pathQuery = /[\s#]/.test(query) ? query.slice(0, query.search(/[\s#][^\s#]*$/)) : '';
    return this.names.findFilesBySymbolName(word, pathQuery, MAX_SYMBOL_FILES, isQuick);
  }

  #findSymbolHits(query: string, path: string): FuzzyHit[] {
    const word = foldCaseAndAccents(getLastWord(query));
    const siblings = this.#getSymbols(path);
    const matching = siblings.filter(({ nodePath }) =>
      containsSubsequence(foldCaseAndAccents(getOwnName(nodePath)), word),
    );
    return distinctBy(matching, ({ nodePath }) => nodePath).flatMap((qualified) => {
      const hit = matchSymbol(query, path, qualified);
      return hit ? { ...hit, symbol: { path, nodePath: qualified.nodePath, siblings } } : [];
    });
  }

  #getCacheKey(path: string): string {
    return `${this.index.records.get(path)?.hash} ${path}`;
  }

  #getSymbols(path: string): readonly QualifiedSymbol[] {
    const key = this.#getCacheKey(path);
    const symbols = this.#symbolsByFile.get(key) ?? flattenSymbols(this.index.getFacts(path)?.symbols ?? []);
    this.#symbolsByFile.set(key, symbols);
    return symbols;
  }
}

function matchPath(query: string, path: string): FuzzyHit | undefined {
  const name = getBaseName(path.replace(/\/$/, ''));
  return scoreBestTarget(query, { row: path, label: path }, [path, name], 1);
}

function matchSymbol(query: string, path: string, qualified: QualifiedSymbol): FuzzyHit | undefined {
  const { nodePath } = qualified;
  const label = `${path}#${nodePath}`;
  const targets = /[\s#]/.test(query) ? [label] : [...new Set([getOwnName(nodePath), nodePath])];
  return scoreBestTarget(query, { row: toSymbolRowId(path, qualified), label }, targets, SYMBOL_WEIGHT);
}

function getOwnName(nodePath: string): string {
  return nodePath.slice(nodePath.lastIndexOf('.') + 1);
}

function getLastWord(query: string): string {
  return query.split(/[\s#.:]/).at(-1) ?? '';
}

/** Scores the query against each target, which is a trailing part of the label, and returns the best as a hit. */
function scoreBestTarget(
  query: string,
  { row, label }: Pick<FuzzyHit, 'row' | 'label'>,
  targets: readonly string[],
  weight: number,
): FuzzyHit | undefined {
  const results = targets.flatMap((target) => fuzzysort.single(query, target) ?? []);
  const [best] = results.sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  const offset = label.lastIndexOf(best.target);
  return { row, label, indexes: best.indexes.map((index) => index + offset), score: best.score * weight };
}
