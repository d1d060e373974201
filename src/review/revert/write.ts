// The only code that writes to the user's files. docs/internals/revert.md explains the order of its steps.
import {
  chmodSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getErrorCode, getErrorMessage, UserError } from '../../base/errors.js';
import { pluralize } from '../../base/format.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { prepareStateFolder } from '../../files/state-folder.js';
import { renameWithRetry } from '../../files/write.js';
import { type FileState, isSameState, type PathChange, type RawBytes } from '../history/file-state.js';
import type { FolderChanges, LoggedRevert, RevertStep } from '../history/revert-log.js';
import type { HistoryStore } from '../history/store.js';
import { DiskView } from './disk.js';
import { finishRevert, getNeighborStagingPath, getStagingFolder } from './finish.js';
import { findObstacles } from './obstacles.js';
import { CHANGED_SINCE_SHOWN, listNetChanges, type RevertConflict } from './steps.js';

/** Everything that a revert is going to do. */
export interface PendingRevert extends Omit<LoggedRevert, 'id' | 'time'> {
  steps: readonly RevertStep[];
}

/**
 * Writes a revert. The caller must hold the history's lock, and have just taken a checkpoint. If a file is not as the
 * plan found it, this returns the conflicts and writes nothing. If a write fails, it throws, and can be undone.
 */
export async function writeRevert(
  store: HistoryStore,
  root: string,
  pending: PendingRevert,
): Promise<RevertConflict[]> {
  const { steps, ...details } = pending;
  const changes = listNetChanges(steps);
  const revert = store.database.durableTransaction(() => {
    store.blobs.write(steps.flatMap(({ before, after, inTurn }) => [before, after, inTurn?.before, inTurn?.after]));
    return store.reverts.add({ ...details, time: Date.now() }, steps);
  });
  const writer = new FileWriter(store, root);
  let conflicts: RevertConflict[] = [];
  let failure: unknown;
  try {
    writer.stage(changes);
    conflicts = findConflictsOnDisk(root, changes);
    if (conflicts.length === 0) await writer.replaceFiles(changes, revert.folders);
  } catch (error) {
    failure = error;
  }
  const unwritten = new Set(changes.flatMap(({ path }) => (writer.writtenPaths.has(path) ? [] : path)));
  try {
    finishRevert(store, root, revert, unwritten);
  } catch (error) {
    // The revert stays unfinished in the log, and the next checkpoint completes its record.
    if (!getErrorCode(error)?.startsWith('SQLITE_')) throw error;
    store.paths.clear();
  }
  if (failure) throw createFailureError(failure, writer, changes.length, revert);
  return conflicts;
}

function findConflictsOnDisk(root: string, changes: readonly PathChange[]): RevertConflict[] {
  const disk = new DiskView(root);
  const changed = changes.filter(({ path, before }) => !isSameState(disk.readState(path), before));
  return changed.length > 0
    ? changed.map(({ path }) => ({ path, reason: CHANGED_SINCE_SHOWN }))
    : findObstacles(disk, changes);
}

function createFailureError(cause: unknown, writer: FileWriter, total: number, { undoes }: LoggedRevert): UserError {
  const { currentPath, writtenPaths } = writer;
  const problem = `${currentPath} could not be written (${getErrorMessage(cause).replace(/, \w+( '.*)?$/s, '')}).`;
  const advice = undoes === null ? 'to put them back' : 'again for the rest';
  const outcome =
    writtenPaths.size === 0
      ? 'No file was changed.'
      : `${writtenPaths.size} of ${pluralize(total, 'file')} changed before that. Run \`codebase-tui revert --undo\` ${advice}.`;
  return new UserError(`${problem} ${outcome}`, { cause });
}

/** Replaces each file in one atomic step, and remembers how far it got. */
class FileWriter {
  readonly writtenPaths = new Set<string>();
  currentPath = '';
  readonly #stagedPaths = new Map<string, string>();

  constructor(
    private readonly store: HistoryStore,
    private readonly root: string,
  ) {}

  /** Writes every new file outside the listing first, so that a full disk stops the revert before it has changed any. */
  stage(changes: readonly PathChange[]): void {
    const folder = getStagingFolder(this.root);
    this.currentPath = changes[0]?.path ?? '';
    prepareStateFolder(this.root, dirname(folder));
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, 0o700);
    const disk = new DiskView(this.root);
    for (const [at, { path, before, after }] of changes.entries()) {
      if (!after) continue;
      this.currentPath = path;
      this.#stagedPaths.set(path, join(folder, String(at)));
      this.#createFile(join(folder, String(at)), after, before ? path : disk.findExistingParent(path));
    }
  }

  /** Deletions come first, because a deleted file or folder may be in the place of a restored one. */
  async replaceFiles(changes: readonly PathChange[], { removed, created }: FolderChanges): Promise<void> {
    for (const change of changes.filter(({ after }) => !after)) {
      unlinkSync(this.#verify(change));
      this.writtenPaths.add(change.path);
    }
    // A folder that is not empty after all stays.
    for (const { path } of removed.toReversed())
      if (new DiskView(this.root).isFolder(path)) tryOrUndefined(() => rmdirSync(join(this.root, path)));
    for (const { path, mode } of created) {
      if (new DiskView(this.root).isFolder(path)) continue;
      const folder = this.#verify({ path, before: undefined });
      mkdirSync(folder);
      if (mode !== undefined) chmodSync(folder, mode);
    }
    for (const change of changes.filter(({ after }) => after)) {
      await this.#moveIntoPlace(change);
      this.writtenPaths.add(change.path);
    }
  }

  async #moveIntoPlace(change: PathChange): Promise<void> {
    const { path, before, after } = change;
    try {
      await renameWithRetry(this.#stagedPaths.get(path) as string, this.#verify(change));
    } catch (error) {
      if (getErrorCode(error) !== 'EXDEV') throw error;
      const neighbor = getNeighborStagingPath(this.root, path);
      this.#createFile(neighbor, after as FileState, before ? path : dirname(path));
      await renameWithRetry(neighbor, this.#verify(change));
    }
  }

  /** Checks a path once more, right before it is written. Returns it as an absolute path. */
  #verify({ path, before }: Pick<PathChange, 'path' | 'before'>): string {
    this.currentPath = path;
    const disk = new DiskView(this.root);
    if (disk.findBlockingParent(path) !== undefined || !isSameState(disk.readStateIgnoringCase(path), before))
      throw new Error('it changed during the revert');
    return join(this.root, path);
  }

  /** The new file gets the owner of `ownerPath`, where that is allowed. */
  #createFile(file: string, state: FileState, ownerPath: string): void {
    const bytes = this.store.readBytes(state) as RawBytes;
    if (state.kind === 'link') symlinkSync(bytes, file);
    else writeFileSync(file, bytes, { flag: 'wx', mode: 0o600, flush: true });
    tryOrUndefined(() => {
      const { uid, gid } = lstatSync(join(this.root, ownerPath));
      lchownSync(file, process.getuid?.() === 0 ? uid : -1, gid);
    });
    // A file system without permissions gives every file the same mode, and may refuse to set it.
    if (state.kind !== 'link' && (lstatSync(file).mode & 0o7777) !== state.mode) chmodSync(file, state.mode);
  }
}
