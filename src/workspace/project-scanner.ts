import { EventEmitter } from 'node:events';
import { SerialTask } from '../base/serial-task.js';
import type { LiveConfig } from '../config/live-config.js';
import type { ProjectFiles } from '../files/project-files.js';
import { createIdentityAccessCheck } from '../identity/access-check.js';
import { IdentityManager } from '../identity/manager.js';

interface ProjectScannerEvents {
  /** The config or its error changed. */
  config: [];
  /** While watching: the listing and the identity files have caught up with a changed config. */
  configApplied: [];
  /** While watching: an identity file changed, or could not be read. */
  identity: [];
}

/** Reads a project's config, file listing and identity files from the disk, in that order. */
export class ProjectScanner extends EventEmitter<ProjectScannerEvents> {
  /** Replaced when the identity settings change. */
  identity: IdentityManager;
  hasScanned = false;
  readonly scanTask = new SerialTask(async () => {
    await this.reloadConfig();
    await this.files.rescan();
    await this.loadIdentity();
    this.hasScanned = true;
  });
  /** Set while watching. */
  #watchedIdentity: IdentityManager | undefined;

  constructor(
    readonly config: LiveConfig,
    readonly files: ProjectFiles,
  ) {
    super();
    this.identity = this.#createIdentityManager();
  }

  /** Has the same result as `scanTask`, and is faster in a process that has scanned before. With `events`, it compares no other files. */
  async sync(eventPaths: Iterable<string> = [], scope: 'all' | 'events' = 'all'): Promise<void> {
    await this.reloadConfig();
    await (scope === 'all' ? this.files.sync(eventPaths) : this.files.recheck(eventPaths));
    await this.loadIdentity();
  }

  async reloadConfig(): Promise<void> {
    const before = this.config.current;
    if (!(await this.config.reload())) return;
    this.emit('config');
    if (JSON.stringify(before.identity ?? {}) !== JSON.stringify(this.config.current.identity ?? {})) {
      void this.identity.unwatch();
      this.identity = this.#createIdentityManager();
    }
    if (!this.#watchedIdentity) return;
    await Promise.all([this.watchIdentity(), this.files.recheck([])]);
    this.emit('configApplied');
  }

  async loadIdentity(): Promise<void> {
    await this.identity.load(this.files.root);
  }

  async watchIdentity(): Promise<void> {
    const { identity, files } = this;
    if (identity === this.#watchedIdentity) return;
    this.#watchedIdentity = identity;
    identity.on('identity:changed', () => this.emit('identity')).on('identity:error', () => this.emit('identity'));
    await identity.load(files.root);
    // During the load, the watcher may have been closed, or the config may have replaced this manager.
    if (identity === this.#watchedIdentity && identity === this.identity) await identity.watch(files.root);
  }

  async unwatchIdentity(): Promise<void> {
    this.#watchedIdentity = undefined;
    await this.identity.unwatch();
  }

  #createIdentityManager(): IdentityManager {
    const checkAccess = createIdentityAccessCheck(this.files, () => this.config.trustedIdentity);
    return new IdentityManager(this.config.current.identity, checkAccess);
  }
}
