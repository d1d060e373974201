import { EventEmitter } from 'node:events';
import { join, resolve } from 'node:path';
import { AnswerPriority } from '../base/answer-priority.js';
import { leavesRoot } from '../base/paths.js';
import { findRoot } from '../base/root.js';
import { TIMING } from '../base/timing.js';
import { LiveConfig } from '../config/live-config.js';
import type { ConfigInput } from '../config/schema.js';
import { computeStamp, tryStat } from '../files/entry.js';
import type { ExclusionOptions } from '../files/exclusions.js';
import { ProjectFiles } from '../files/project-files.js';
import { toProjectPath } from '../files/project-path.js';
import { preloadSqliteBinding } from '../files/sqlite.js';
import { expandHome, getUserCacheFolder, getUserStateFolder } from '../files/user-folders.js';
import type { IdentityManager } from '../identity/manager.js';
import { formatIdentityFailure } from '../identity/read.js';
import { CodeIndex } from '../store/code-index.js';
import { getIndexFolderInCache } from '../store/location.js';
import type { IndexProgress } from '../store/records.js';
import { FileReader } from './file-reader.js';
import { type IndexExtent, IndexUpdater } from './index-updater.js';
import { ProjectScanner } from './project-scanner.js';
import type { ProjectEvents, ProjectWatcher } from './watcher.js';

/** Options for a project: config overrides, graph and scan switches, the index timeout, log and progress handlers. */
export interface ProjectOptions {
  /** Trusted settings that override the config files. */
  config?: ConfigInput;
  /** False leaves the graph summary out of contexts, and indexes only when a query needs it. */
  graph?: boolean;
  /** Receives a line about each notable event in the background. */
  log?(message: string): void;
  /** For a short-lived command: scans the disk only once, unless the project is watched. */
  scanOnce?: boolean;
  /** How long writing a context waits for the index. By default there is no limit. */
  indexTimeoutMs?: number;
  onProgress?(progress: IndexProgress | undefined): void;
}

/** A root folder's files, config, identity files and index, kept in sync with the disk and read on demand. */
export class Project extends EventEmitter<ProjectEvents & { close: [] }> {
  readonly config: LiveConfig;
  readonly files: ProjectFiles;
  readonly index: CodeIndex;
  readonly reader: FileReader;
  readonly priority: AnswerPriority = new AnswerPriority();
  readonly #scanner: ProjectScanner;
  readonly #indexUpdater: IndexUpdater;
  #watcher: ProjectWatcher | undefined;
  #codeProject: Project | undefined;
  #isClosed = false;

  constructor(
    readonly root: string,
    readonly options: ProjectOptions = {},
    /** For an `autoIndexPath` project: the root and config that named it, whose ignore rules also apply. */
    caller?: { root: string; config: LiveConfig },
  ) {
    super();
    const config = new LiveConfig(root, options.config);
    const ownFolders = [getUserCacheFolder(), getUserStateFolder()]
      .map((folder) => toProjectPath(root, folder))
      .filter((path) => path !== '' && !leavesRoot(path));
    this.config = config;
    const getExclusionOptions = (): ExclusionOptions => ({
      ignore: config.ignore,
      ownFolders,
      callerProject: caller && { root: caller.root, ignore: caller.config.ignore },
    });
    const storedListingFile = options.scanOnce ? join(getIndexFolderInCache(root), 'listing.json') : undefined;
    this.files = new ProjectFiles(root, getExclusionOptions, storedListingFile);
    this.#scanner = new ProjectScanner(config, this.files).on('config', () => this.emit('change'));
    this.index = new CodeIndex(this.files, { maxCacheBytes: () => config.current.maxCacheBytes, log: options.log });
    this.#indexUpdater = new IndexUpdater(this.index).on('update', () => this.emit('change'));
    this.reader = new FileReader(this.index, config);
    if (options.onProgress) this.index.on('progress', options.onProgress);
  }

  get identity(): IdentityManager {
    return this.#scanner.identity;
  }

  /** The project's current errors and warnings, as lines for the user. */
  get notices(): string[] {
    const { config, files, identity, index } = this;
    const identityErrors = identity.getFaults().map(formatIdentityFailure);
    return [...this.#errors, ...config.warnings, ...files.listing.warnings, ...identityErrors, ...index.warnings];
  }

  /** Whether a query here returns quickly, and with the result that another process would compute itself. */
  get canServeOtherProcesses(): boolean {
    const { config, index } = this;
    if (this.#errors.length > 0 || config.current.autoIndexPath !== undefined) return false;
    return index.ready && index.storage.folder !== undefined;
  }

  get isWatched(): boolean {
    return this.#watcher !== undefined && !this.#isClosed;
  }

  get indexTimeoutMs(): number {
    return this.#watcher ? TIMING.indexTimeout : (this.options.indexTimeoutMs ?? Number.POSITIVE_INFINITY);
  }

  /**
   * Runs a query on the index, and is the only way to do so: a damaged index is rebuilt and the query is retried.
   * `sync` says what to bring in sync with the disk first. `graph` does not wait for outlines, and `files` and `nothing` do not wait for indexing.
   */
  async withIndex<Result>(
    query: (index: CodeIndex) => Result | Promise<Result>,
    sync: IndexExtent | 'files' | 'nothing' = 'index',
  ): Promise<Result> {
    if (sync !== 'nothing') await (sync === 'files' ? this.scan() : this.refresh({ extent: sync }));
    return this.index.runWithRecovery(() => query(this.index));
  }

  /** Brings the files and the index in sync with the disk. `force` rebuilds the index from scratch. */
  async refresh({ force = false, extent = 'index' }: { force?: boolean; extent?: IndexExtent } = {}): Promise<void> {
    // Loads SQLite while git is listing the files.
    setImmediate(preloadSqliteBinding);
    await (this.#watcher && force ? this.rescan() : this.scan());
    await this.#indexUpdater.update(extent, force);
  }

  /**
   * Syncs the config, listing and identity files with the disk. Every answer starts with this. After an `earlyScan` that
   * began once the question was asked, it reads only the settings again, since a hook records its own before it asks.
   */
  async scan(earlyScan?: Promise<void>): Promise<void> {
    if (earlyScan) await earlyScan;
    if (this.#watcher) await this.#watcher.sync(earlyScan ? 'events' : 'all');
    else if (!this.options.scanOnce || !this.#scanner.hasScanned) await this.rescan();
  }

  /** Like `scan`, but leaves a watched project to its watcher. For work that also runs in the background after a save. */
  async scanIfUnwatched(): Promise<void> {
    if (!this.#watcher) await this.scan();
  }

  /** Like `scan`, for a caller that depends only on these paths. A watched project compares no others with the disk. */
  async scanPaths(paths: readonly string[]): Promise<void> {
    if (!this.#watcher) return this.scan();
    const changed = paths.filter((path) => {
      const stats = tryStat(`${this.root}/${path}`);
      return (stats && computeStamp(stats)) !== this.files.entries.get(path)?.stamp;
    });
    if (changed.length > 0) await this.files.recheck(changed);
  }

  /** Like `scan`, but always lists the project again. */
  rescan(): Promise<void> {
    return this.#scanner.scanTask.run();
  }

  reloadConfig(): Promise<void> {
    return this.#scanner.reloadConfig();
  }

  /** Brings the index in sync with the current listing, without scanning the disk. */
  updateIndex(force: boolean = false): Promise<void> {
    return this.#indexUpdater.update('index', force);
  }

  /** Updates the index, but returns false once indexing has been running for `ms`. Throws if the update fails. */
  waitForIndex(ms: number, extent: IndexExtent = 'index'): Promise<boolean> {
    return this.#indexUpdater.updateWithin(ms, extent);
  }

  /** Keeps the project in sync with the disk until `close`. It does not wait for the first index. */
  async watch(): Promise<void> {
    const { ProjectWatcher } = await import('./watcher.js');
    if (this.#watcher || this.#isClosed) return;
    const { graph, log } = this.options;
    if (graph !== false) this.index.planGraphUpdate();
    this.#watcher = new ProjectWatcher(this.#scanner, graph === false ? undefined : this.#indexUpdater, log);
    for (const event of ['change', 'disk', 'indexed'] as const) this.#watcher.on(event, () => this.emit(event));
    await this.#watcher.start();
  }

  /** Resolves when no work is in progress. */
  async idle(): Promise<void> {
    await this.#watcher?.idle();
    this.priority.flush();
    await Promise.all([this.#scanner.scanTask.idle(), this.index.idle(), this.#codeProject?.idle()]);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.emit('close');
    await Promise.all([this.#watcher?.close(), this.index.close(), this.#codeProject?.close()]);
    await this.idle();
  }

  /** Returns the project that answers code queries: this one, unless `autoIndexPath` names another folder. */
  async getCodeProject(): Promise<Project> {
    await this.reloadConfig();
    const { autoIndexPath, maxCacheBytes } = this.config.current;
    const root = autoIndexPath === undefined ? this.root : findRoot(resolve(this.root, expandHome(autoIndexPath)));
    if (root === this.root) return this;
    if (this.#codeProject?.root !== root) {
      void this.#codeProject?.close();
      const options = { ...this.options, scanOnce: false, config: { autoIndexPath: root, maxCacheBytes } };
      this.#codeProject = new Project(root, options, { root: this.root, config: this.config });
    }
    return this.#codeProject;
  }

  get #errors(): string[] {
    const errors = [this.config.loadError, this.#indexUpdater.error, this.#watcher?.error];
    return errors.filter((error) => error !== undefined);
  }
}
