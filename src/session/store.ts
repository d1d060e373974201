import { EventEmitter } from 'node:events';
import { getErrorMessage } from '../base/errors.js';
import { NotSavedError } from '../files/write.js';
import type { SessionModel } from './model.js';
import { RenameTracker } from './rename-tracker.js';
import { SessionFile } from './session-file.js';

/** Changes a session's state in place, and returns whether anything changed. */
export type StateMutation = () => boolean | Promise<boolean>;

/** Keeps a session's state in sync with session.json. Emits `save` after every attempt to save. */
export class SessionStore extends EventEmitter<{ save: [] }> {
  readonly file: SessionFile;
  readonly renames: RenameTracker;
  /** A notice about how the session was opened. The next change clears it. */
  startNotice: string | undefined;
  /** Why the last save failed. The next successful save clears it. */
  saveError: string | undefined;

  constructor(
    readonly model: SessionModel,
    /** A draft lives in memory and is never written. */
    readonly isDraft: boolean,
  ) {
    super();
    this.file = new SessionFile(model.root, model.name);
    this.renames = new RenameTracker(model.project.files, this.file.paths.folder);
  }

  /** Loads the state from the file, or else from its backup. Returns false if the session was never saved. */
  load(): boolean {
    const { state } = this.model;
    this.file.loadInto(state);
    const restoreNotice = this.file.exists ? undefined : this.file.restoreInto(state);
    if (restoreNotice && state.picks.length > 0) this.startNotice = restoreNotice;
    return this.file.exists || restoreNotice !== undefined;
  }

  /** Reads the file again, and updates the picks of files that were renamed. */
  async reload(): Promise<void> {
    if (this.isDraft) return;
    const { state } = this.model;
    this.file.loadInto(state);
    const applyRenames = !this.file.loadError && this.renames.detectRenames(state);
    if (!applyRenames) return;
    // If the save fails, the picks show as missing and `saveError` says why.
    await this.save(() => {
      state.rewritePicks(applyRenames);
      return true;
    })
      // A new file at an old path must not be taken for the moved one again.
      .then(() => this.renames.recordPickedPaths(state))
      .catch(() => undefined);
  }

  /** Locks the file, reloads it, applies `change` and saves, so that no change by another process is lost. */
  async save(change: StateMutation): Promise<boolean> {
    if (this.isDraft) return change();
    try {
      const changed = await this.file.withLock(() => this.#saveLocked(change));
      this.saveError = undefined;
      return changed;
    } catch (error) {
      if (error instanceof NotSavedError) this.saveError = getErrorMessage(error);
      throw error;
    } finally {
      this.emit('save');
    }
  }

  async #saveLocked(change: StateMutation): Promise<boolean> {
    const { file } = this;
    const { state } = this.model;
    file.loadInto(state);
    const before = state.serialize();
    try {
      const changed = await change();
      if (changed || state.branch !== before.branch || !file.exists || file.loadError) {
        const damagedFileNotice = await file.save(state);
        this.startNotice = damagedFileNotice ?? (changed ? undefined : this.startNotice);
      }
      return changed;
    } catch (error) {
      state.deserialize(before);
      throw error;
    }
  }
}
