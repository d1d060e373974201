import { setTimeout as sleep } from 'node:timers/promises';
import { SerialTask } from '../../base/serial-task.js';
import type { PaneModel } from '../model.js';
import type { FindResults } from '../protocol/views.js';
import { FuzzyFinder } from './fuzzy-finder.js';
import { appendTextHits, type FindTextHits, findNameMatches, findTextHits, getTextQuery } from './matches.js';
import { SymbolNameCache } from './symbol-names.js';

/** A text search reads every file, so when names already match, it waits for a further pause in the typing. */
const TEXT_SEARCH_DEBOUNCE_MS = 100;
/** A new query gets a quick search at once, and a full one after a pause in the typing. */
const FULL_SEARCH_DEBOUNCE_MS = 150;
/** The first searches take several times as long as later ones, while the names load and the code is compiled. */
const WARM_UP_WORDS = ['config', 'error', 'parse', 'index', 'server', 'util'];
const WARM_UP_GAP_MS = 10;
/** A larger project loads its names only when the find line opens, since they take much memory. */
const MAX_FILES_TO_WARM_UP = 8000;

/** Answers the find line's queries: matching paths and symbols at once, and text matches after them. */
export class FindController {
  readonly #names: SymbolNameCache;
  readonly #finder: FuzzyFinder;
  readonly #textSearchTask = new SerialTask(() => this.#searchText());
  #lastQuery: string | undefined;
  #textQuery: string | undefined;
  #cachedTextHits: (FindTextHits & { text: string; isStale?: boolean }) | undefined;
  #debounceTimer: NodeJS.Timeout | undefined;

  /** `onMoreResults` is called when repeating the query would return more matches. */
  constructor(
    private readonly model: PaneModel,
    private readonly onMoreResults: () => void,
  ) {
    const { index, files } = model.project;
    this.#names = new SymbolNameCache(index, onMoreResults);
    this.#finder = new FuzzyFinder(index, this.#names);
    const warmUp = (): void => {
      if (!index.ready) return;
      model.project.off('indexed', warmUp);
      if (files.entries.size <= MAX_FILES_TO_WARM_UP) this.#warmUp().catch(() => undefined);
    };
    model.project.on('indexed', warmUp);
    files.on('change', () => {
      if (this.#cachedTextHits) this.#cachedTextHits.isStale = true;
    });
  }

  invalidate(): void {
    this.#names.invalidate();
  }

  async find(query: string | undefined): Promise<FindResults | undefined> {
    this.stop();
    const isNew = query !== this.#lastQuery;
    [this.#lastQuery, this.#textQuery] = [query, query && getTextQuery(query)];
    if (query === undefined) {
      this.#cachedTextHits = undefined;
      this.#finder.clearCaches();
      return undefined;
    }
    if (query !== '' && isNew) {
      const quick = await findNameMatches(this.model, this.#finder, query, true);
      if (quick.matches.length > 0) {
        this.#debounceTimer = setTimeout(this.onMoreResults, FULL_SEARCH_DEBOUNCE_MS);
        return { ...quick, isPartial: true };
      }
    }
    const byName = await findNameMatches(this.model, this.#finder, query, false);
    const isCached = (): boolean => this.#cachedTextHits?.text === this.#textQuery;
    if (!this.#textQuery) return byName;
    const searchLater = (): void => void this.#textSearchTask.run().then(this.onMoreResults);
    // When no name matches, search the text at once, because a queued key may act on the first match.
    if (byName.matches.length === 0 && !isCached()) await this.#textSearchTask.run();
    else if (!isCached() || this.#cachedTextHits?.isStale)
      this.#debounceTimer = setTimeout(searchLater, TEXT_SEARCH_DEBOUNCE_MS);
    return this.#cachedTextHits && isCached() ? appendTextHits(this.model, byName, this.#cachedTextHits) : byName;
  }

  stop(): void {
    clearTimeout(this.#debounceTimer);
  }

  /** Runs throwaway searches, until the user starts one. */
  async #warmUp(): Promise<void> {
    for (const query of WARM_UP_WORDS.flatMap((word) => Array.from(word, (_, at) => word.slice(0, at + 1)))) {
      await sleep(WARM_UP_GAP_MS, undefined, { ref: false });
      if (this.#lastQuery !== undefined || !this.model.project.isWatched) return;
      await findNameMatches(this.model, this.#finder, query, true);
    }
    this.#finder.clearCaches();
  }

  async #searchText(): Promise<void> {
    const text = this.#textQuery;
    if (text) this.#cachedTextHits = { text, ...(await findTextHits(this.model, text)) };
  }
}
