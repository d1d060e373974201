import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections.js';
import { LruCache } from '../../base/lru-cache.js';
import type { Change, ChangeLog } from './change-log.js';
import type { HistoryDatabase } from './database.js';
import type { Mark, MarkTable } from './marks.js';
import type { BytesReader } from './merge.js';
import { findTurnWork, findUnreadWork, type TurnWork, type UnreadWork } from './replay.js';

/** One path's changes and marks, oldest first, and what follows from them. It never changes: a write replaces it. */
export class PathHistory {
  #unread: UnreadWork | undefined;
  readonly #turnWork = new Map<number, TurnWork | undefined>();

  constructor(
    readonly path: string,
    readonly changes: readonly Change[],
    readonly marks: readonly Mark[],
    private readonly readBytes: BytesReader,
  ) {}

  get unread(): UnreadWork {
    this.#unread ??= findUnreadWork(this.changes, this.marks, this.readBytes);
    return this.#unread;
  }

  /** Whether the turn's work on this path is unread, here or on another branch. */
  isUnreadInTurn(turn: number): boolean {
    const { present, onOtherBranches } = this.unread;
    return [present, ...onOtherBranches].some((work) => work?.turns.has(turn));
  }

  getTurnWork(turn: number): TurnWork | undefined {
    if (!this.#turnWork.has(turn)) this.#turnWork.set(turn, findTurnWork(this.changes, turn, this.readBytes));
    return this.#turnWork.get(turn);
  }
}

/** Values that were derived from the histories of some paths, as of a revision. */
interface DerivedList<Value> {
  revision: number;
  byPath: Map<string, Value>;
  values: readonly Value[];
}

/** Enough for the unread changes and the turns that a pane shows at one time. */
const MAX_DERIVED_LISTS = 5;

/** Caches the `PathHistory` of each path, so that a save or a mark costs the work of one path. */
export class PathHistories {
  readonly #cache = new Map<string, PathHistory>();
  #derivedLists = new LruCache<DerivedList<unknown>>(MAX_DERIVED_LISTS);
  #revision: number | undefined;

  constructor(
    private readonly database: HistoryDatabase,
    private readonly changes: ChangeLog,
    private readonly marks: MarkTable,
    private readonly readBytes: BytesReader,
  ) {}

  get(path: string): PathHistory {
    return this.load([path])[0] as PathHistory;
  }

  /** Returns one history for each path. */
  load(paths: readonly string[]): PathHistory[] {
    this.#dropOutdated();
    const missing = paths.filter((path) => !this.#cache.has(path));
    if (missing.length > 0) {
      const changes = groupBy(this.changes.listForPaths(missing), ({ path }) => path);
      const marks = groupBy(this.marks.listForPaths(missing), ({ path }) => path);
      for (const path of missing)
        this.#cache.set(path, new PathHistory(path, changes.get(path) ?? [], marks.get(path) ?? [], this.readBytes));
    }
    return paths.map((path) => this.#cache.get(path) as PathHistory);
  }

  /**
   * Returns what `derive` makes of each path, where that is anything. `listPaths` must name at least those paths.
   * A later call with the same `key` derives only the paths written since, and returns the same objects if they are equal.
   */
  deriveList<Value>(
    key: string,
    listPaths: () => string[],
    derive: (history: PathHistory) => Value | undefined,
  ): readonly Value[] {
    const revision = this.latestRevision;
    const old = this.#derivedLists.get(key) as DerivedList<Value> | undefined;
    const byPath = old?.byPath ?? new Map<string, Value>();
    const paths = old ? (old.revision === revision ? [] : this.listWrittenSince(old.revision)) : listPaths();
    const changed = this.load(paths)
      .map((history) => ({ path: history.path, value: derive(history) }))
      .filter(({ path, value }) => !isDeepStrictEqual(value, byPath.get(path)));
    for (const { path, value } of changed) {
      if (value === undefined) byPath.delete(path);
      else byPath.set(path, value);
    }
    const values = old && changed.length === 0 ? old.values : [...byPath.values()];
    this.#derivedLists.set(key, { revision, byPath, values }, 1);
    return values;
  }

  /** Forgets everything. A transaction that was rolled back may have left its writes in the cache. */
  clear(): void {
    this.#cache.clear();
    this.#derivedLists = new LruCache(MAX_DERIVED_LISTS);
    this.#revision = undefined;
  }

  /** A number that grows with every write to a path's changes or marks. */
  get latestRevision(): number {
    return this.database.get<{ id: number | null }>('SELECT max(revision) AS id FROM revisions')?.id ?? 0;
  }

  /** Returns the paths whose changes or marks were written after this revision. */
  listWrittenSince(revision: number): string[] {
    return this.database.getJsonList<string>(
      'SELECT json_group_array(path) FROM revisions WHERE revision > ?',
      revision,
    );
  }

  #dropOutdated(): void {
    const latest = this.latestRevision;
    if (this.#revision !== undefined && latest !== this.#revision)
      for (const path of this.listWrittenSince(this.#revision)) this.#cache.delete(path);
    this.#revision = latest;
  }
}
