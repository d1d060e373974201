import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getErrorCode, getErrorMessage, UserError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { SerialTask } from '../../base/serial-task.js';
import { getHistorySignalPath } from '../../base/session-paths.js';
import { TIMING } from '../../base/timing.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { tryLstat } from '../../files/entry.js';
import { withLock } from '../../files/lock.js';
import { findExistingProjectStore, findProjectStore, isStoreReadOnly } from '../../files/project-store.js';
import { touchFile } from '../../files/write.js';
import type { Project } from '../../workspace/project.js';
import type { ComparisonResult } from '../diff/compare.js';
import { getProjectDiffs } from '../diffs.js';
import { deleteAbandonedHistories } from './abandoned.js';
import {
  forgetIgnoredFiles,
  isCheckpointDue,
  listProjectRepositories,
  takeCheckpoint,
} from './checkpoint/checkpoint.js';
import { hasPostponedFiles, readPostponedFiles } from './checkpoint/postponed.js';
import type { ReadLimits } from './checkpoint/read-files.js';
import { getHistoryPath, isDamagedDatabaseError, setDamagedHistoryAside } from './database.js';
import { cleanUpAfterGrowth, expireTurns, type HistoryLimits } from './expiry.js';
import { isSameState, type PathChange } from './file-state.js';
import { waitUntilGitIsQuiet } from './git/position.js';
import { migrateReviewFile, REVIEW_FILE_NAME } from './migrate-review-file.js';
import { type Audience, RecordedDiffBuilder } from './recorded-diff.js';
import { HistoryStore } from './store.js';
import { endInterruptedTurns, type TurnActivityReader } from './turn-bounds.js';
import { applyTurnEvent, claimEditedPaths, type TurnEvent } from './turn-events.js';

/** The files that exist before the first turn take at most this share of the size limit, which leaves room for turns. */
const FIRST_CHECKPOINT_RATIO = 0.75;
/** How long one round of reading postponed files keeps the lock. */
const BACKGROUND_READ_MS = 200;
/** The part of a prompt's time that is left for saving the checkpoint and for rendering the context. */
const TIME_AFTER_READING_MS = 1700;
const MIGRATION_READ_MS = 1500;

const SANDBOX_ADVICE = 'Check its permissions, or run this outside the sandbox.';

type HistoryWork<Result> = (store: HistoryStore) => Result | Promise<Result>;

const historiesByProject = new WeakMap<Project, History>();

/** Returns the project's `History`, creating it on first use. */
export function getHistory(project: Project): History {
  const history = historiesByProject.get(project) ?? new History(project);
  historiesByProject.set(project, history);
  return history;
}

/** Opens a project's history and runs all writes to it. Checkpoints see the files as of the project's last scan. */
export class History {
  /** Says where a damaged history was moved to, after this process has found one. */
  #damageNotice: string | undefined;
  #store: HistoryStore | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  readonly #refresh = new SerialTask(() => this.#checkpointIfDue());

  readonly #diffBuilder: RecordedDiffBuilder;

  constructor(private readonly project: Project) {
    this.#diffBuilder = new RecordedDiffBuilder(project.files);
    project.on('close', () => void this.#queue.then(() => this.#close()));
  }

  /** Returns the open history, or undefined if the project has none yet. */
  get store(): HistoryStore | undefined {
    if (this.#store && !this.#store.database.isReplaced) return this.#store;
    this.#close();
    const folder = findExistingProjectStore(this.project.root);
    return folder && tryLstat(getHistoryPath(folder)) ? this.#open(folder) : undefined;
  }

  /** Brings the history up to date with the files, if it has any turn. Returns it as `store` does. */
  refresh(): Promise<HistoryStore | undefined> {
    return this.#refresh.run();
  }

  /** Takes a checkpoint and applies a turn event. It reads files only for as long as the agent waits. */
  recordTurnEvent(event: TurnEvent, readActivity: TurnActivityReader): Promise<void> {
    const { files } = this.project;
    const deadline = event.deadline - TIME_AFTER_READING_MS;
    return this.write(async (store) => {
      const checkpointTime = Date.now();
      await this.checkpoint(store, deadline);
      await applyTurnEvent(store, getProjectDiffs(this.project), event, readActivity);
      store.database.setProperty('boundaryTime', checkpointTime);
      if (store.turns.listRunning().every(({ started }) => started === event.time)) forgetIgnoredFiles(store, files);
      if (event.kind === 'starts') expireTurns(store, this.#limits);
      if (event.kind === 'ends' && hasPostponedFiles(store) && !this.project.isWatched)
        await readPostponedFiles(store, files, this.#getFirstReadLimits(deadline));
    });
  }

  /** Applies what the transcripts say about the running turns. Call it after a checkpoint whose scan began at `scanTime`. */
  async applyTranscripts(readActivity: TurnActivityReader, scanTime: number): Promise<void> {
    const running = this.store?.turns.listRunning() ?? [];
    if (running.length < 2 && !running.some((turn) => readActivity(turn).interruptedAt)) return;
    await this.writeDerived((store) =>
      store.database.transaction(() => {
        claimEditedPaths(store, readActivity);
        endInterruptedTurns(store, this.project.root, readActivity, scanTime);
      }),
    );
  }

  /** Reads the files that no checkpoint has had time for, so that prompts need not. It stops once the project is not watched. */
  async readAhead(): Promise<void> {
    const { project } = this;
    if (this.store?.database.isCopy) return;
    if (!this.store?.turns.getLatest()) await this.#enqueue((store) => this.checkpoint(store, Date.now()));
    while (project.isWatched && this.store && hasPostponedFiles(this.store))
      await this.#enqueue((store) =>
        readPostponedFiles(store, project.files, this.#getFirstReadLimits(Date.now() + BACKGROUND_READ_MS)),
      );
  }

  /** Moves a session's review.json from release 0237e36 into the history, if there is one. */
  async migrate(sessionFolder: string, session: string): Promise<void> {
    const file = join(sessionFolder, REVIEW_FILE_NAME);
    if (!tryLstat(file)?.isFile()) return;
    await this.write(async (store) => {
      await this.checkpoint(store, Date.now() + MIGRATION_READ_MS);
      await migrateReviewFile(store, getProjectDiffs(this.project), file, session);
      for (const path of [file, join(sessionFolder, 'review.lock')]) rmSync(path, { force: true });
    });
  }

  /** Runs `work` while no other process or call writes to the history, which is created if needed. */
  write<Result>(work: HistoryWork<Result>): Promise<Result> {
    return this.writeDerived((store) => {
      if (store.database.isCopy) throw createReadOnlyError(store.database.folder);
      return work(store);
    });
  }

  /** Like `write`, for what any process could derive again. If the history is read-only, it lasts only for this process. */
  async writeDerived<Result>(work: HistoryWork<Result>): Promise<Result> {
    const result = await this.#enqueue(work);
    const signalPath = getHistorySignalPath(this.project.root);
    if (!this.#store?.database.isCopy && tryLstat(dirname(signalPath))?.isDirectory())
      await touchFile(signalPath).catch(() => undefined);
    return result;
  }

  /** Like `writeDerived`, for work that other processes need not be told about. */
  #enqueue<Result>(work: HistoryWork<Result>): Promise<Result> {
    const done = this.#queue.then(() => this.#writeWithLock(work));
    this.#queue = done.catch(() => undefined);
    return done;
  }

  /** Takes a checkpoint even if the project has had no turn. */
  recordFiles(): Promise<void> {
    return this.#enqueue((store) => this.checkpoint(store));
  }

  /** Takes a checkpoint. Call it inside `write`. */
  async checkpoint(store: HistoryStore, deadline: number = Number.POSITIVE_INFINITY): Promise<void> {
    if (store.reverts.getUnfinished())
      (await import('../revert/finish.js')).finishInterruptedRevert(store, this.project.root);
    const limits = store.turns.getLatest()
      ? { deadline, maxBytes: this.#limits.maxBytes }
      : this.#getFirstReadLimits(deadline);
    await takeCheckpoint(store, this.project.files, limits);
    cleanUpAfterGrowth(store);
  }

  buildDiff(store: HistoryStore, changes: readonly PathChange[], audience: Audience): ComparisonResult {
    const { files, warnings } = this.#diffBuilder.build(changes, audience, store.readBytes);
    return {
      files,
      warnings: this.#damageNotice && audience === 'user' ? [this.#damageNotice, ...warnings] : warnings,
    };
  }

  /** Compares the old side of each change with the file as it is now, which is what problems are about. */
  compareWithCurrentFiles(store: HistoryStore, changes: readonly Omit<PathChange, 'after'>[]): ComparisonResult {
    const recorded = store.files.load();
    const current = changes.map(({ path, before }) => ({ path, before, after: recorded.get(path)?.state }));
    const differing = current.filter(({ before, after }) => !isSameState(before, after));
    return this.buildDiff(store, differing, 'agent');
  }

  #close(): void {
    this.#store?.database.close();
    this.#store = undefined;
  }

  get #limits(): HistoryLimits {
    const { maxTurns = LIMITS.historyTurns, maxBytes = LIMITS.historyStoreBytes } =
      this.project.config.current.history ?? {};
    return { maxTurns, maxBytes };
  }

  #getFirstReadLimits(deadline: number): ReadLimits {
    return { deadline, maxBytes: this.#limits.maxBytes * FIRST_CHECKPOINT_RATIO };
  }

  async #checkpointIfDue(): Promise<HistoryStore | undefined> {
    await this.#queue;
    const { files } = this.project;
    // The old copy stays open for the callers that still hold it.
    if (this.#store?.database.isOutdatedCopy) this.#store = undefined;
    const { store } = this;
    if (!store?.turns.getLatest()) return store;
    if (isCheckpointDue(store, files)) {
      await waitUntilGitIsQuiet(listProjectRepositories(files));
      await this.recordFiles();
    }
    const postponed = hasPostponedFiles(store) ? store.changes.listPathsWithPostponedState() : [];
    const limits = { deadline: Number.POSITIVE_INFINITY, maxBytes: this.#limits.maxBytes };
    if (postponed.length > 0) await this.#enqueue((locked) => readPostponedFiles(locked, files, limits, postponed));
    return this.store;
  }

  async #writeWithLock<Result>(work: HistoryWork<Result>): Promise<Result> {
    const { store } = this;
    if (store?.database.isCopy) return work(store);
    const folder = store?.database.folder ?? findProjectStore(this.project.root);
    if (!store && isStoreReadOnly(folder)) throw createReadOnlyError(folder);
    try {
      if (!store) tryOrUndefined(deleteAbandonedHistories);
      return await withLock(join(folder, 'history.lock'), { waitMs: TIMING.historyLockWait }, async () =>
        work(this.store ?? this.#open(folder)),
      );
    } catch (error) {
      this.#store?.paths.clear();
      if (isDamagedDatabaseError(error)) this.#setDamagedAside(folder);
      throw explainStorageError(error, folder);
    }
  }

  #open(folder: string): HistoryStore {
    try {
      this.#store = new HistoryStore(folder);
    } catch (error) {
      if (isStoreReadOnly(folder))
        throw new UserError(`The history in ${folder} cannot be read (${getErrorMessage(error)}). ${SANDBOX_ADVICE}`);
      if (!isDamagedDatabaseError(error)) throw explainStorageError(error, folder);
      this.#setDamagedAside(folder);
      this.#store = new HistoryStore(folder);
    }
    return this.#store;
  }

  #setDamagedAside(folder: string): void {
    this.#close();
    this.#damageNotice = `The history of turns was damaged, so a new one starts. The old one is kept as ${setDamagedHistoryAside(folder)}.`;
  }
}

function createReadOnlyError(folder: string): UserError {
  return new UserError(`The history in ${folder} is read-only for this process. ${SANDBOX_ADVICE}`);
}

/** Turns a system or SQLite error into one that says what to do. */
function explainStorageError(error: unknown, folder: string): unknown {
  if (!getErrorCode(error)) return error;
  const message = `The history in ${folder} cannot be written (${getErrorMessage(error)}). Check that its disk is writable and not full.`;
  return new UserError(message, { cause: error });
}
