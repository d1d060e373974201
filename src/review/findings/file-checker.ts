// Runs a language's checker on one file at a time, so that only the syntax trees which that file needs are in memory.
// A pane checks nearly the same files after every save. So a clean result is reused while its inputs stay the same.
import { hashContent } from '../../base/hash.js';
import { LruCache } from '../../base/lru-cache.js';
import { memoizeByKey, memoizeByObject } from '../../base/memoize.js';
import { getLanguageById } from '../../languages/detect.js';
import type { CheckerFactory, Diagnostic, LineFilter, ProjectView } from '../../languages/problems/checker-types.js';
import type { CodeIndex } from '../../store/code-index.js';
import type { ProjectLookups } from './project-views.js';

type CheckerLoader = () => Promise<CheckerFactory>;

/** A call that a checker made on the project, with a hash of its result. */
type Lookup = [method: keyof ProjectLookups, argument: string | RegExp, hash: string];

/** A check that found nothing. */
interface CleanCheck {
  selectionKey: string;
  lookups: Lookup[];
}

/** The trees of this much source are kept for later checks. Each character takes 30 to 70 bytes. */
const MAX_CACHED_CHARACTERS = 200_000;
const MAX_CACHED_LOOKUPS = 20_000;

const loadCheckerFactory = memoizeByKey((load: CheckerLoader) => load());
const getCaches = memoizeByObject((_: CodeIndex) => ({
  trees: new LruCache<{ tree: unknown }>(MAX_CACHED_CHARACTERS),
  cleanChecks: new LruCache<CleanCheck>(MAX_CACHED_LOOKUPS),
}));

/** Lists the errors of files in one view of the project. */
export class FileChecker {
  readonly #caches: ReturnType<typeof getCaches>;

  constructor(
    private readonly index: CodeIndex,
    private readonly project: ProjectLookups,
  ) {
    this.#caches = getCaches(index);
  }

  canCheck(path: string): boolean {
    return this.#findLoader(path) !== undefined;
  }

  check(path: string, isSelected: LineFilter): Promise<Diagnostic[]> {
    return this.#runChecker(path, isSelected, new Map());
  }

  /** Like `check`, but skips a file that was clean. `selectionKey` must change whenever the selection of one text does. */
  async checkUnlessClean(path: string, selectionKey: string, select: () => LineFilter): Promise<Diagnostic[]> {
    const last = this.#caches.cleanChecks.get(path);
    const isSame = ([method, argument, hash]: Lookup): boolean => this.#getHasher(method)(argument) === hash;
    if (last?.selectionKey === selectionKey && last.lookups.every(isSame)) return [];
    const lookups = new Map<string, Lookup>();
    const diagnostics = await this.#runChecker(path, select(), lookups);
    if (diagnostics.length === 0)
      this.#caches.cleanChecks.set(path, { selectionKey, lookups: [...lookups.values()] }, lookups.size);
    return diagnostics;
  }

  async #runChecker(path: string, isSelected: LineFilter, lookups: Map<string, Lookup>): Promise<Diagnostic[]> {
    const load = this.#findLoader(path);
    if (!load) return [];
    const createChecker = await loadCheckerFactory(load);
    try {
      return createChecker(this.#createRecordingView(lookups))(path, isSelected);
    } catch (error) {
      // Code that is nested deeply enough to overflow the stack is not checked.
      if (error instanceof RangeError) return [];
      throw error;
    }
  }

  #findLoader(path: string): CheckerLoader | undefined {
    const record = this.index.records.get(path);
    return record?.generated ? undefined : getLanguageById(record?.language)?.problems.loadChecker;
  }

  /** Creates the view for one check, which adds each call to `lookups`. */
  #createRecordingView(lookups: Map<string, Lookup>): ProjectView {
    const entries = (Object.keys(this.project) as Lookup[0][]).map((method) => [
      method,
      (argument: Lookup[1]) => {
        // A name is often a slice of a file's text, and would keep all of it in memory.
        const copy = typeof argument === 'string' ? Buffer.from(argument, 'utf16le').toString('utf16le') : argument;
        lookups.set(`${method} ${argument}`, [method, copy, this.#getHasher(method)(argument)]);
        return this.project[method](argument as never);
      },
    ]);
    const view = Object.fromEntries(entries) as ProjectLookups;
    // A checker compares nodes by identity, so it must get the same tree even after the cache has dropped it.
    const trees = new Map<string, unknown>();
    const parseFile = <Tree>(path: string, parse: (text: string, path: string) => Tree): Tree | undefined => {
      if (!trees.has(path)) trees.set(path, this.#parseCached(path, view.readText(path), parse));
      return trees.get(path) as Tree | undefined;
    };
    return { ...view, parseFile };
  }

  #parseCached(path: string, text: string | undefined, parse: (text: string, path: string) => unknown): unknown {
    if (text === undefined) return undefined;
    const key = `${path}\0${this.#getHasher('readText')(path)}`;
    const entry = this.#caches.trees.get(key) ?? { tree: parse(text, path) };
    this.#caches.trees.set(key, entry, text.length);
    return entry.tree;
  }

  /** Returns the function that hashes a method's result for an argument. */
  readonly #getHasher = memoizeByKey((method: Lookup[0]) =>
    memoizeByKey((argument: Lookup[1]) => {
      const result = this.project[method](argument as never);
      return result === undefined ? '' : hashContent(typeof result === 'string' ? result : JSON.stringify(result));
    }),
  );
}
