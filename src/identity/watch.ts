import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { startWatcher, type Watcher } from '../files/chokidar.js';
import type { Places } from './config.js';
import { destination, distrust } from './links.js';

/** Gathers the events of one save into one reload. */
const GATHER_MS = 20;
const RESCAN_MS = 2000;

/**
 * Tells when an identity file may have changed. It watches single folders, never a tree: the two identity
 * folders, the nearest existing folder above each, and those that links lead to. As they come and go it moves.
 */
export class IdentityWatch {
  readonly ready: Promise<void>;
  #work: Promise<void>;
  #watchers: Watcher[] = [];
  #watchedState = '';
  #gathering: NodeJS.Timeout | undefined;
  #rescans: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(
    private readonly places: Places,
    private readonly names: readonly string[],
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.ready = this.#work = this.#follow();
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#gathering);
    clearInterval(this.#rescans);
    await this.#work;
    await this.#stopWatchers();
  }

  #touched(): void {
    if (this.#closed) return;
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined;
      this.#work = this.#work.then(async () => {
        await this.#follow();
        if (!this.#closed) this.onChange();
      });
    }, GATHER_MS);
  }

  /** Repeats until nothing moved while the watchers were starting. */
  async #follow(): Promise<void> {
    try {
      while (!this.#closed) {
        const plan = planFor(this.places, this.names);
        if (plan.state === this.#watchedState) return;
        this.#watchedState = plan.state;
        await this.#stopWatchers();
        for (const [folder, children] of plan.folders) this.#watchers.push(await this.#start(folder, children));
      }
    } catch (error) {
      this.#failed(error);
    }
  }

  #start(folder: string, children: ReadonlySet<string>): Promise<Watcher> {
    return startWatcher([folder], {
      depth: 0,
      ignored: (path) => path !== folder && !children.has(basename(path).toLowerCase()),
      onEvent: () => this.#touched(),
      onError: (error) => this.#failed(error),
    });
  }

  #failed(error: unknown): void {
    if (this.#closed || this.#rescans) return;
    this.#rescans = setInterval(() => this.#touched(), RESCAN_MS);
    this.onError(error);
  }

  async #stopWatchers(): Promise<void> {
    await Promise.allSettled(this.#watchers.splice(0).map((watcher) => watcher.close()));
  }
}

interface Plan {
  /** Existing folders, each with the children that matter. Those are in lower case, as many disks ignore case. */
  folders: Map<string, Set<string>>;
  /** Differs when the watchers must be started anew, as for a folder that was removed and made again. */
  state: string;
}

function planFor(places: Places, names: readonly string[]): Plan {
  const folders = new Map<string, Set<string>>();
  const add = (path: string): void => {
    const parent = dirname(path);
    if (parent === path) return;
    const folder = destination(parent);
    if (folderStamp(folder)) folders.set(folder, (folders.get(folder) ?? new Set()).add(basename(path).toLowerCase()));
    else add(folder);
  };
  for (const source of ['project', 'global'] as const) {
    const trusted = (path: string): boolean => source === 'global' || !distrust(places, path);
    const folder = places[source];
    add(folder);
    if (!trusted(folder)) continue;
    add(destination(folder));
    for (const path of names.map((name) => join(folder, name))) {
      add(path);
      if (trusted(path)) add(destination(path));
    }
  }
  const state = JSON.stringify([...folders].map(([folder, children]) => [folder, folderStamp(folder), ...children]));
  return { folders, state };
}

function folderStamp(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
