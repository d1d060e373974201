import { EventEmitter } from 'node:events';
import { getErrorMessage, UserError } from '../base/errors.js';
import { SerialTask } from '../base/serial-task.js';
import type { ProjectFiles } from '../files/project-files.js';
import type { Database } from '../files/sqlite.js';
import type { EntryPoint } from '../languages/language.js';
import { IndexConnection } from './connection.js';
import { diagnoseIndexError } from './diagnose.js';
import { findIndexDifferences, type IndexDifferences, isIndexInSync } from './differences.js';
import { Indexer } from './indexer.js';
import { measureIndexBytes } from './location.js';
import { IndexMirror } from './mirror.js';
import type { FileFacts, FileRecord, IndexProgress, OutlineResult } from './records.js';
import { parseOutlineInPool } from './scanner.js';
import type { IndexTables } from './tables.js';
import { type IndexOptions, type IndexWrite, IndexWriteQueue } from './write-queue.js';

const ADVICE_BY_FAILURE = {
  'not writable': 'Free some space, or set CODEBASE_TUI_CACHE_DIR.',
  stuck: 'Resume or end that process.',
  'not lockable': 'If its disk does not support locks, set CODEBASE_TUI_CACHE_DIR to a local folder.',
};

/** The index of a project's symbols, imports and references. Queries see the state of the last `update`. */
export class CodeIndex extends EventEmitter<{ progress: [IndexProgress | undefined] }> {
  /** Whether an update has completed since the index was opened. */
  ready = false;
  /** Like `ready`, but for the import graph alone, which can be complete before the outlines. */
  hasGraph = false;
  readonly #indexer: Indexer;
  readonly #writes: IndexWriteQueue;
  readonly #closing = new AbortController();
  readonly #updates = new SerialTask(() => this.#recoverOnce(() => this.#update()));
  readonly #outlineUpdates = new SerialTask(() =>
    this.#recoverOnce(
      () => this.#addOutlines(),
      () => this.updateGraph(),
    ),
  );
  readonly #textUpdates = new SerialTask(() => this.runWithRecovery(() => this.#updateText()));
  #openIndex: { connection: IndexConnection; mirror: IndexMirror } | undefined;
  /** The files that may differ from their rows. */
  #dirtyPaths: Set<string> | 'all' = 'all';
  #forceNextUpdate = false;
  /** `unknown` until something asks for more than the graph. `together` saves the time of a separate pass for it. */
  #outlineOrder: 'unknown' | 'after graph' | 'together' = 'unknown';
  #diskFailureWarning: string | undefined;

  constructor(
    readonly files: ProjectFiles,
    private readonly options: IndexOptions,
  ) {
    super();
    this.#indexer = new Indexer(files);
    this.#writes = new IndexWriteQueue(files, options, this.#closing.signal, (progress) =>
      this.emit('progress', progress),
    );
    files.on('change', ({ added, changed, removed }) => this.#markDirty([...added, ...changed, ...removed]));
  }

  /** Brings the index in sync with the file listing. `force` parses and resolves everything again. */
  async update({ force = false } = {}): Promise<void> {
    this.#forceNextUpdate ||= force;
    if (this.#outlineOrder === 'unknown') this.#outlineOrder = 'together';
    const { lacksOutlines } = await this.#updates.run();
    if (lacksOutlines) await this.#outlineUpdates.run();
  }

  /** Like `update`, but only for the records and the import graph. It does not wait for outlines. */
  async updateGraph(): Promise<void> {
    await this.#updates.run();
  }

  /** Announces that `updateGraph` will be called, so that an `update` before it also builds the graph first. */
  planGraphUpdate(): void {
    this.#outlineOrder = 'after graph';
  }

  /** Announces that `updateText` will follow, so that an `update` before it reads each file once for both. */
  planTextUpdate(): void {
    this.#indexer.expectsText = true;
  }

  /** Runs `update`, then updates the full-text index, which only `suggest` needs. */
  async updateText(): Promise<void> {
    await this.update();
    await this.#textUpdates.run();
  }

  /** Runs a query. If it finds the index damaged, the index is rebuilt and the query runs once more. */
  runWithRecovery<Result>(query: () => Result | Promise<Result>): Promise<Result> {
    return this.#recoverOnce(query, () => this.update());
  }

  /** Undefined while nothing is being indexed. */
  get progress(): IndexProgress | undefined {
    return this.#writes.progress;
  }

  get database(): Database {
    return this.#tables.database;
  }

  /** A number that rises with every write to the database, by any process. */
  get revision(): number {
    return this.#tables.meta.read().revision;
  }

  get records(): ReadonlyMap<string, FileRecord> {
    return this.#ensureConnected().mirror.getRecords();
  }

  /** A cache key for the import graph: the same object until a file, edge, kind or entry point changes. */
  get graphIdentity(): object {
    const { mirror } = this.#ensureConnected();
    mirror.getRecords();
    return mirror.graphIdentity;
  }

  /** The entry points that manifests declare. */
  get entryPoints(): readonly EntryPoint[] {
    const { entryPoints } = this.#ensureConnected().mirror.projectLinks;
    return Object.keys(entryPoints)
      .sort()
      .flatMap((family) => entryPoints[family] ?? []);
  }

  get warnings(): string[] {
    const manifests = this.hasGraph ? this.#ensureConnected().mirror.projectLinks.warnings : [];
    return this.#diskFailureWarning ? [this.#diskFailureWarning, ...manifests] : manifests;
  }

  /** The index's folder and size on disk. The folder is undefined for an in-memory index. */
  get storage(): { folder: string | undefined; bytes: number } {
    const { folder } = this.#ensureConnected().connection;
    return { folder, bytes: folder ? measureIndexBytes(folder) : 0 };
  }

  /** Returns the hash of a file's gated text, as it was indexed. */
  getHash(path: string): string | undefined {
    return this.#tables.readHash(path);
  }

  /** With `hash`, returns the facts only if they are of that content. Another process may have indexed a newer one. */
  getFacts(path: string, hash?: string): FileFacts | undefined {
    return this.#tables.readFacts(path, hash);
  }

  /** Returns the files that may declare this name. The match ignores case, so callers must check the facts. */
  findFilesDeclaring(name: string): string[] {
    return this.#tables.findFilesWithName('declared', name).sort();
  }

  /** Returns the files that may use, import, export or extend this name. The match ignores case. */
  findFilesMentioning(name: string): string[] {
    return this.#tables.findFilesWithName('mentioned', name).sort();
  }

  /** Returns each file with the names of its symbols, one per line. */
  getDeclaredNames(paths: readonly string[], maxCharacters?: number): [path: string, names: string][] {
    return this.#tables.readDeclaredNames(paths, maxCharacters);
  }

  /** Returns each file with the names in it that may be other files' types, separated by spaces. */
  getUsedTypes(paths: readonly string[]): [path: string, names: string][] {
    return this.#tables.readUsedTypes(paths);
  }

  /** Returns a file's current outline without waiting for an update. Parses the file if its row is stale. */
  async getOutline(path: string, { trusted = false } = {}): Promise<OutlineResult> {
    const stamp = this.files.entries.get(path)?.stamp;
    const stored = stamp && this.#openIndex?.mirror.stamps.get(path) === stamp && this.getFacts(path);
    if (stored) return stored;
    return parseOutlineInPool(this.#indexer.quickPool, this.files.root, { path, trusted });
  }

  /** Parses a text that need not be on disk, such as an older version of the file. */
  parseOutline(path: string, text: string): Promise<OutlineResult> {
    return parseOutlineInPool(this.#indexer.quickPool, this.files.root, { path, text });
  }

  /** Loads the parser of the most common language, which the next save most likely needs. */
  warmUp(): Promise<void> {
    return this.#indexer.warmUp();
  }

  async idle(): Promise<void> {
    await Promise.all([this.#updates, this.#outlineUpdates, this.#textUpdates].map((task) => task.idle()));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.#indexer.close(), this.idle(), this.#writes.eviction]);
    if (this.ready) this.#openIndex?.connection.shortenLog();
    this.#disconnect();
  }

  get #tables(): IndexTables {
    return this.#ensureConnected().connection.tables;
  }

  #ensureConnected(): { connection: IndexConnection; mirror: IndexMirror } {
    this.#closing.signal.throwIfAborted();
    if (this.#openIndex) return this.#openIndex;
    const connection = new IndexConnection(this.files.root, this.#diskFailureWarning !== undefined);
    this.#openIndex = { connection, mirror: new IndexMirror(connection.tables) };
    return this.#openIndex;
  }

  #disconnect(): IndexConnection | undefined {
    const connection = this.#openIndex?.connection;
    connection?.close();
    this.#openIndex = undefined;
    this.#dirtyPaths = 'all';
    this.ready = this.hasGraph = false;
    return connection;
  }

  async #recoverOnce<Result>(work: () => Result | Promise<Result>, rebuild?: () => Promise<void>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      const failure = diagnoseIndexError(error, this.#openIndex?.connection.tables.database);
      if (!failure || this.#closing.signal.aborted) throw error;
      const cause = `The index is ${failure} (${getErrorMessage(error)})`;
      this.options.log?.(`${cause} and will be rebuilt.`);
      const connection = this.#disconnect();
      if (failure === 'damaged') await connection?.discard(this.#closing.signal);
      else this.#diskFailureWarning = `${cause}, so this process builds one in memory. ${ADVICE_BY_FAILURE[failure]}`;
    }
    await rebuild?.();
    try {
      return await work();
    } catch (error) {
      if (!diagnoseIndexError(error, this.#openIndex?.connection.tables.database)) throw error;
      throw new UserError(
        `The index failed again after a rebuild (${getErrorMessage(error)}). Delete ${this.#openIndex?.connection.folder ?? 'the cache folder'} and try again.`,
      );
    }
  }

  async #update(): Promise<{ lacksOutlines: boolean }> {
    // Fail instead of indexing an empty listing, so that the rows are still there once the rules are fixed.
    const { hasUnreadableRules, entries, warnings } = this.files.listing;
    if (hasUnreadableRules && entries.size === 0)
      throw new UserError(warnings[0] ?? 'Every file is held back until the error in the config is fixed.');
    const shouldRetryDisk = this.#forceNextUpdate && this.#diskFailureWarning !== undefined && this.ready;
    if (shouldRetryDisk) this.#diskFailureWarning = undefined;
    if (shouldRetryDisk || this.#openIndex?.connection.isReplaced) {
      await this.#writes.lastWrite;
      this.#disconnect();
    }
    const { connection, mirror } = this.#ensureConnected();
    const { tables } = connection;
    const findDifferences = (): IndexDifferences => {
      this.#markDirty(mirror.sync());
      return findIndexDifferences(this.files, mirror, this.#dirtyPaths);
    };
    if (this.#forceNextUpdate || !tables.hasSchema() || !isIndexInSync(tables, findDifferences())) {
      await this.#writeUnderLock(connection, async (onProgress) => {
        const force = this.#forceNextUpdate;
        const differences = findDifferences();
        [this.#forceNextUpdate, this.#dirtyPaths] = [false, new Set()];
        const graphFirst = !this.hasGraph && this.#outlineOrder !== 'together';
        await this.#indexer.applyDifferences(tables, differences, { force, graphFirst, onProgress });
        this.#markDirty(mirror.sync());
        if (force || !this.hasGraph) this.#writes.scheduleEviction(connection);
      });
    } else this.#dirtyPaths = new Set();
    const lacksOutlines = tables.listGraphOnlyPaths('all').length > 0;
    this.hasGraph = true;
    this.ready ||= !lacksOutlines;
    return { lacksOutlines };
  }

  /** Parses the files that were read only for the graph. That changes no edge, so the graph stays usable meanwhile. */
  async #addOutlines(): Promise<void> {
    const { connection, mirror } = this.#ensureConnected();
    await this.#writeUnderLock(connection, async (onProgress) => {
      await this.#indexer.addOutlines(connection.tables, 'all', onProgress);
      this.#markDirty(mirror.sync());
      this.#writes.scheduleEviction(connection);
    });
    this.ready = true;
  }

  async #updateText(): Promise<void> {
    const { connection } = this.#ensureConnected();
    const { tables } = connection;
    const { textRevision, revision } = tables.meta.read();
    if (textRevision === revision) return;
    await this.#writeUnderLock(connection, async (onProgress) => {
      this.#markDirty(this.#ensureConnected().mirror.sync());
      const textFiles = [...this.records.values()].filter(({ loc }) => loc > 0);
      await this.#indexer.indexText(tables, textFiles, onProgress);
      tables.meta.writeRevision((meta) => {
        meta.textRevision = meta.revision;
      });
      this.#writes.scheduleEviction(connection);
    });
  }

  async #writeUnderLock(connection: IndexConnection, work: IndexWrite): Promise<void> {
    try {
      await this.#writes.run(connection, work);
    } catch (error) {
      this.#dirtyPaths = 'all';
      throw error;
    }
  }

  #markDirty(paths: readonly string[] | 'all'): void {
    if (paths === 'all') this.#dirtyPaths = 'all';
    else if (this.#dirtyPaths !== 'all') for (const path of paths) this.#dirtyPaths.add(path);
  }
}
