import { SerialTask } from '../../base/serial-task.js';
import type { PaneModel } from '../model.js';
import type { FindResults } from '../protocol/views.js';
import { FuzzyFinder } from './fuzzy-finder.js';
import { appendTextHits, type FindTextHits, findNameMatches, findTextHits, getTextQuery } from './matches.js';
import { SymbolNameCache } from './symbol-names.js';

/** A text search reads every file, so when names already match, it waits for a pause in the typing. */
const TEXT_SEARCH_DEBOUNCE_MS = 250;
/** The first search takes several times as long as later ones, while its code is compiled. These pay for that early. */
const WARM_UP_QUERIES = ['ge', 'sett'];

/** Answers the find line's queries: matching paths and symbols at once, and text matches after them. */
export class FindController {
  readonly #names: SymbolNameCache;
  readonly #finder: FuzzyFinder;
  readonly #textSearchTask = new SerialTask(() => this.#searchText());
  readonly #warmUpQueries = [...WARM_UP_QUERIES];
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
    files.on('change', () => {
      if (this.#cachedTextHits) this.#cachedTextHits.isStale = true;
    });
  }

  invalidate(): void {
    this.#names.invalidate();
  }

  async find(query: string | undefined): Promise<FindResults | undefined> {
    this.stop();
    this.#textQuery = query && getTextQuery(query);
    if (query === undefined) {
      this.#cachedTextHits = undefined;
      this.#finder.clearCaches();
      return undefined;
    }
    const byName = await findNameMatches(this.model, this.#finder, query);
    const isCached = (): boolean => this.#cachedTextHits?.text === this.#textQuery;
    if (!this.#textQuery) return byName;
    const searchLater = (): void => void this.#textSearchTask.run().then(this.onMoreResults);
    // When no name matches, search the text at once, because a queued key may act on the first match.
    if (byName.matches.length === 0 && !isCached()) await this.#textSearchTask.run();
    else if (!isCached() || this.#cachedTextHits?.isStale)
      this.#debounceTimer = setTimeout(searchLater, TEXT_SEARCH_DEBOUNCE_MS);
    return this.#cachedTextHits && isCached() ? appendTextHits(this.model, byName, this.#cachedTextHits) : byName;
  }

  /** Runs one throwaway search, to be called while the find line is open and empty. Returns false once none is left. */
  async warmUp(): Promise<boolean> {
    const query = this.#warmUpQueries.pop();
    if (query) await findNameMatches(this.model, this.#finder, query);
    return query !== undefined;
  }

  stop(): void {
    clearTimeout(this.#debounceTimer);
  }

  async #searchText(): Promise<void> {
    const text = this.#textQuery;
    if (text) this.#cachedTextHits = { text, ...(await findTextHits(this.model, text)) };
  }
}
