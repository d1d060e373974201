import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getErrorMessage } from '../base/errors.js';
import { CONFIG_FILE } from '../base/root.js';
import { SerialTask } from '../base/serial-task.js';
import { TIMING } from '../base/timing.js';
import { EventBatch } from '../files/event-batch.js';
import { Heartbeat } from '../files/heartbeat.js';
import { getUserConfigPath } from '../files/user-folders.js';
import { watchPaths } from '../files/watch-paths.js';
import { TreeWatcher } from '../files/watch-tree.js';
import { enableBackgroundMode } from '../store/worker-pool.js';
import type { IndexUpdater } from './index-updater.js';
import type { ProjectScanner } from './project-scanner.js';

/** The events of a project: its state changed (`change`), its inputs on disk changed (`disk`), or indexing ended. */
export interface ProjectEvents {
  /** The config, the identity files, the index or the notices changed. */
  change: [];
  /** While watching: an input of the contexts changed on disk. */
  disk: [];
  /** While watching: the index has caught up with a change on disk. */
  indexed: [];
}

/** Only in `watching` are events expected. `stale` means that some may have been lost. */
type WatcherPhase = 'starting' | 'watching' | 'stale' | 'polling' | 'closed';

const NEXT_PHASES: Record<WatcherPhase, readonly WatcherPhase[]> = {
  starting: ['starting', 'watching', 'stale', 'polling', 'closed'],
  watching: ['starting', 'stale', 'polling', 'closed'],
  stale: ['starting', 'polling', 'closed'],
  polling: ['closed'],
  closed: [],
};

/**
 * Updates a project's listing and index in the background as files change, and polls if watching fails. Events can be
 * late or lost, so an answer calls `sync` first, and the files are also compared with the disk from time to time.
 */
export class ProjectWatcher extends EventEmitter<ProjectEvents> {
  #phase: WatcherPhase = 'starting';
  readonly #tree: TreeWatcher;
  readonly #batch = new EventBatch(() => this.#runInBackground(this.#eventTask.run()));
  readonly #eventTask = new SerialTask(() => this.#trackScanError(this.#processEvents()));
  readonly #setupTask = new SerialTask(() => this.#trackScanError(this.#setUpWatches()));
  readonly #heartbeat = new Heartbeat(() => this.#runInBackground(this.#onBeat()));
  readonly #backgroundWork = new Set<Promise<unknown>>();
  #stopWatchingConfig: (() => void) | undefined;
  #watchError: string | undefined;
  #scanError: string | undefined;
  #indexFailed = false;
  #pollTimer: NodeJS.Timeout | undefined;
  #warmUp: Promise<void> | undefined;

  constructor(
    private readonly scanner: ProjectScanner,
    /** Without it, the index is not updated. */
    private readonly indexUpdater?: IndexUpdater,
    private readonly log?: (message: string) => void,
  ) {
    super();
    this.#tree = new TreeWatcher(scanner.files, {
      onPathEvent: (path) => this.#batch.add(path),
      onEventsLost: () => this.#restart(),
      onFailure: (reason) => this.#fallBackToPolling(reason),
    });
  }

  /** Why the last scan failed, or else why the watcher has fallen back to polling. */
  get error(): string | undefined {
    return this.#scanError ?? this.#watchError;
  }

  async start(): Promise<void> {
    const { scanner } = this;
    enableBackgroundMode();
    await scanner.scanTask.run();
    if (this.#phase === 'closed') return;
    scanner.on('configApplied', () => this.#propagateChanges());
    scanner.on('identity', () => {
      this.emit('change');
      this.emit('disk');
    });
    scanner.files.on('change', () => this.#propagateChanges());
    scanner.files.on('listed', () => {
      this.#runInBackground(Promise.all([scanner.loadIdentity(), this.#setupTask.run()]));
      this.emit('change');
      this.#propagateChanges();
    });
    this.#propagateChanges();
    this.#stopWatchingConfig = watchPaths([getUserConfigPath()], () => this.#batch.add(CONFIG_FILE));
    await Promise.all([scanner.watchIdentity(), this.#setupTask.run()]);
  }

  /** Applies every change made before this call. With `events`, only the settings and the files that had an event. */
  async sync(scope: 'all' | 'events' = 'all'): Promise<void> {
    this.#restartIfRootReplaced();
    await this.#trackScanError(this.scanner.sync(this.#batch.drain(), scope));
  }

  async idle(): Promise<void> {
    do {
      if (this.#isWatching) await this.#flushEvents().catch(() => undefined);
      await Promise.all(this.#backgroundWork);
    } while (this.#phase !== 'closed' && (this.#backgroundWork.size > 0 || (this.#isWatching && this.#batch.size > 0)));
  }

  async close(): Promise<void> {
    this.#tryEnter('closed');
    this.#heartbeat.stop();
    clearInterval(this.#pollTimer);
    this.#stopWatchingConfig?.();
    await Promise.all([this.#tree.close(), this.scanner.unwatchIdentity()]);
    this.#batch.drain();
  }

  /** Moves to a phase. Returns false, and changes nothing, if it cannot follow the current one. */
  #tryEnter(phase: WatcherPhase): boolean {
    if (!NEXT_PHASES[this.#phase].includes(phase)) return false;
    this.#phase = phase;
    return true;
  }

  get #isWatching(): boolean {
    return this.#phase === 'watching';
  }

  get #hasScanFailed(): boolean {
    return this.#scanError !== undefined || this.scanner.files.listing.hasRetryableFailure;
  }

  /** Processes the queued events now, along with those that the system is about to deliver. */
  async #flushEvents(): Promise<void> {
    this.#restartIfRootReplaced();
    await nextTurn();
    await nextTurn();
    await this.#eventTask.run();
  }

  /** Even without events, this checks the config files and the ignore files, which can be outside the project. */
  async #processEvents(): Promise<void> {
    const eventPaths = this.#batch.drain();
    if (this.#phase === 'closed') return;
    await this.scanner.reloadConfig();
    const { files } = this.scanner;
    if (this.#heartbeat.isComparisonDue && !this.#hasScanFailed)
      await this.#heartbeat.runComparison(() => files.sync(eventPaths));
    else await files.recheck(eventPaths);
  }

  async #onBeat(): Promise<void> {
    // Let pending events arrive first, so that they end up in one batch.
    await nextTurn();
    if (this.#phase === 'closed' || this.#setupTask.busy || this.#eventTask.busy) return;
    this.#restartIfRootReplaced();
    if (this.#heartbeat.isRetryDue(this.#hasScanFailed || this.#indexFailed)) {
      await this.#trackScanError(this.scanner.scanTask.run());
      await this.#setupTask.run();
      this.#propagateChanges();
    } else if (this.#isWatching && !this.#scanError && this.#batch.size === 0) await this.#eventTask.run();
  }

  #restartIfRootReplaced(): void {
    if (this.#isWatching && this.#tree.isRootReplaced) this.#restart();
  }

  #restart(): void {
    this.#tryEnter('stale');
    this.#runInBackground(this.#setupTask.run());
  }

  /** Starts the watches, then scans for what changed while they were starting. */
  async #setUpWatches(): Promise<void> {
    if ((this.#isWatching && !this.#tree.needsStart()) || !this.#tryEnter('starting')) return;
    await this.#tree.start().catch((error) => this.#fallBackToPolling(getErrorMessage(error)));
    if (this.#phase === 'closed') return this.#tree.close();
    await this.scanner.sync();
    this.#tryEnter('watching');
  }

  #fallBackToPolling(reason: string | undefined): void {
    if (!this.#tryEnter('polling')) return;
    this.#watchError =
      reason &&
      `The watcher failed (${reason}), so changes are found by a rescan every ${TIMING.rescan / 1000} s. Raise the system's limit on watches, then restart.`;
    this.emit('change');
    this.#runInBackground(this.#tree.close());
    const poll = (): void => this.#runInBackground(this.sync());
    this.#pollTimer = setInterval(poll, TIMING.rescan);
  }

  async #trackScanError(scan: Promise<void>): Promise<void> {
    const before = this.#scanError;
    try {
      await scan;
      this.#scanError = undefined;
    } catch (error) {
      this.#scanError = `Could not scan for changes: ${getErrorMessage(error)}`;
      throw error;
    } finally {
      if (this.#scanError !== before) this.emit('change');
    }
  }

  /** Passes a change in the listing on to the index, and through `disk` to the contexts. */
  #propagateChanges(): void {
    const { indexUpdater } = this;
    if (this.#phase === 'closed') return;
    if (indexUpdater) {
      if (!indexUpdater.index.hasGraph)
        this.#runInBackground(indexUpdater.update('graph').then(() => this.emit('indexed')));
      const updated = indexUpdater.update();
      void Promise.allSettled([updated]).then(([{ status }]) => (this.#indexFailed = status === 'rejected'));
      const indexed = updated.then(() => (this.#warmUp ??= indexUpdater.index.warmUp()));
      this.#runInBackground(indexed.finally(() => this.emit('indexed')));
    }
    this.emit('disk');
  }

  /** Tracks work for `idle`. Errors are only logged, since scans and the index have their own notices. */
  #runInBackground(work: Promise<unknown>): void {
    const tracked = work
      .catch((error) => this.#phase === 'closed' || this.log?.(getErrorMessage(error)))
      .finally(() => this.#backgroundWork.delete(tracked));
    this.#backgroundWork.add(tracked);
  }
}
