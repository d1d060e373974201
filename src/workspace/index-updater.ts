import { EventEmitter } from 'node:events';
import { getErrorMessage } from '../base/errors.js';
import { settlesWithin } from '../base/serial-task.js';
import type { CodeIndex } from '../store/code-index.js';

/** What an update waits for: the import graph alone, or the outlines too. */
export type IndexExtent = 'graph' | 'index';

/** Runs index updates, and tracks their duration and their last error. Emits `update` when one ends. */
export class IndexUpdater extends EventEmitter<{ update: [] }> {
  error: string | undefined;
  /** The latest update, and the time since which updates have been running without a break. */
  readonly #running = new Map<IndexExtent, { done: Promise<void>; since: number }>();

  constructor(readonly index: CodeIndex) {
    super();
  }

  update(extent: IndexExtent = 'index', force: boolean = false): Promise<void> {
    const done = extent === 'graph' ? this.index.updateGraph() : this.index.update({ force });
    const since = (this.#running.get(extent) ?? this.#running.get('index'))?.since ?? performance.now();
    this.#running.set(extent, { done, since });
    const finish = (error?: string): void => {
      if (this.#running.get(extent)?.done === done) this.#running.delete(extent);
      this.error = error;
      this.emit('update');
    };
    done.then(
      () => finish(),
      (error) => finish(`Indexing failed: ${getErrorMessage(error)}`),
    );
    return done;
  }

  async updateWithin(ms: number, extent: IndexExtent): Promise<boolean> {
    const done = this.update(extent);
    const waitMs = (this.#running.get(extent)?.since ?? 0) + ms - performance.now();
    if (!(await settlesWithin(done, waitMs))) return false;
    await done;
    return true;
  }
}
