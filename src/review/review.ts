import { UserError } from '../base/errors.js';
import { truncate } from '../base/format.js';
import { getHistorySignalPath, getSessionPaths } from '../base/session-paths.js';
import type { Diff, DiffFile } from '../context/sources/diff-model.js';
import { findWorkTree } from '../git/checkouts.js';
import type { Project } from '../workspace/project.js';
import type { ComparisonResult } from './diff/compare.js';
import { DIFF_PREFIX, getProjectDiffs, type ProjectDiffs } from './diffs.js';
import { getHistory, type History } from './history/history.js';
import { addMarks, isMarkedAsRead, markAbsentWork, removeMarks } from './history/marking.js';
import type { PathHistory } from './history/path-histories.js';
import {
  type AbsentUnreadWork,
  countAbsentUnreadWork,
  describeAbsentUnreadWork,
  findLastTurnWithWork,
  listRemainingTurnChanges,
  listUnreadChanges,
} from './history/queries.js';
import type { Audience } from './history/recorded-diff.js';
import type { HistoryStore } from './history/store.js';
import { describeInexactTurn, type Turn, type TurnOwner } from './history/turn-log.js';

export type { Diff, DiffFile, DiffHunk } from '../context/sources/diff-model.js';
export type { ReviewFindings } from './findings/findings.js';
export type { Problem } from './findings/problem.js';

/** The state of a review, for the user: the diffs of the latest turn and of the unread changes. */
export interface ReviewProgress {
  /** The latest turn's changes, even if there are none. Without a turn, the changes since HEAD. */
  turn: Diff;
  latestTurn?: Turn;
  unreviewed: Diff;
  absentUnread?: AbsentUnreadWork;
  since: 'prompt' | 'HEAD' | 'nothing';
}

export const NO_BASELINE_WARNING =
  'There is nothing to compare with: this is not a git repository, and no agent has received a prompt here. Run `git init` or `codebase-tui connect`.';

const reviewsByProject = new WeakMap<Project, Map<string, Review>>();

/** Returns the review of a session, creating it on first use. */
export function getReview(project: Project, session: string): Review {
  const bySession = reviewsByProject.get(project) ?? new Map<string, Review>();
  const review = bySession.get(session) ?? new Review(project, session);
  reviewsByProject.set(project, bySession.set(session, review));
  return review;
}

/** A session's diffs by name, and what has been read. Turns and marks belong to the project, but each session has its own latest turn. */
export class Review {
  readonly history: History;
  readonly #diffs: ProjectDiffs;

  constructor(
    private readonly project: Project,
    private readonly session: string,
  ) {
    this.history = getHistory(project);
    this.#diffs = getProjectDiffs(project);
  }

  /** Brings the history up to date, and returns it. Returns undefined until the project has had a turn. */
  async loadHistory(): Promise<HistoryStore | undefined> {
    await this.project.scanIfUnwatched();
    await this.migrate();
    const store = await this.history.refresh();
    return store?.turns.getLatest() ? store : undefined;
  }

  /** Moves what an earlier release stored for this session into the history. */
  migrate(): Promise<void> {
    return this.history.migrate(getSessionPaths(this.project.root, this.session).folder, this.session);
  }

  /** Returns the diff with this name, such as `diff:work`. With `symbols: false`, no file is parsed. */
  async getDiff(name: string, { symbols = true, audience = 'agent' as Audience } = {}): Promise<Diff> {
    const diff = await this.#readDiff(name.slice(DIFF_PREFIX.length), audience);
    return symbols ? this.#diffs.addSymbols({ ...diff, name }) : { ...diff, name };
  }

  /** With `conversation`, the latest turn is that conversation's, if it has had one here. */
  async getProgress(conversation?: TurnOwner): Promise<ReviewProgress> {
    const store = await this.loadHistory();
    const latestTurn =
      store && ((conversation && store.turns.getLatestInConversation(conversation)) ?? this.getLatestTurn(store));
    // These run in sequence, so that each version is read and gated only once.
    const turn = await this.getTurnDiff(store, latestTurn, 'user');
    const unreviewed = await this.#getUnreadDiff(store, 'user');
    const since = store ? 'prompt' : this.#hasGit ? 'HEAD' : 'nothing';
    return { turn, latestTurn, unreviewed, absentUnread: store && countAbsentUnreadWork(store), since };
  }

  /** Returns the paths that the user has marked as read since a turn started. */
  listPathsMarkedSince({ started }: Turn): string[] {
    return this.history.store?.marks.listPathsMarkedSince(started) ?? [];
  }

  /** Returns the id of the latest turn that changed a path. */
  findLatestTurnOfPath(path: string): number | undefined {
    return this.history.store?.paths.get(path).changes.findLast(({ origin }) => origin === 'agent')?.turn ?? undefined;
  }

  /** Returns this session's latest turn, or the project's if the session has had none. */
  getLatestTurn({ turns }: HistoryStore): Turn | undefined {
    return turns.getLatestInSession(this.session) ?? turns.getLatest();
  }

  /** Returns a turn by the id that the user typed. Throws if there is none. */
  requireTurn(store: HistoryStore | undefined, id: string | number): Turn {
    const turn = /^\d{1,15}$/.test(String(id)) ? store?.turns.get(Number(id)) : undefined;
    if (turn) return turn;
    throw new UserError(
      `There is no turn ${truncate(String(id), 20)}. It may have expired. Run \`codebase-tui turns\` to list the turns.`,
    );
  }

  /** Returns what is left of a turn's changes after reverts. Without a turn, it returns the uncommitted changes. */
  async getTurnDiff(store: HistoryStore | undefined, turn: Turn | undefined, audience: Audience): Promise<Diff> {
    const name = `${DIFF_PREFIX}turn`;
    if (!store || !turn) return { name, title: 'uncommitted changes', commits: [], ...(await this.#compareWithHead()) };
    const { files, warnings } = this.history.buildDiff(store, listRemainingTurnChanges(store, turn.id), audience);
    const allWarnings = [describeInexactTurn(turn) ?? [], warnings].flat();
    return { name, title: 'changes in the last turn', turn: turn.id, commits: [], files, warnings: allWarnings };
  }

  /** Marks the versions in `files` as read, even if the files on disk have changed since. */
  async markAsRead(files: readonly DiffFile[]): Promise<void> {
    const read = this.findReadFiles(files);
    const unread = files.filter((file) => !read.has(file));
    if (!(await this.loadHistory())) await this.history.recordFiles();
    await this.history.write((store) => addMarks(store, unread));
  }

  /** Marks the unread `files` that were shown, and all unread work on other branches. */
  async markAllAsRead(files: readonly DiffFile[]): Promise<void> {
    await this.markAsRead(files);
    await this.history.write(markAbsentWork);
  }

  /** Removes each file's latest mark. */
  undoLastMark(files: readonly Pick<DiffFile, 'path' | 'from'>[]): Promise<void> {
    return this.history.write((store) => removeMarks(store, files));
  }

  isRead(file: DiffFile): boolean {
    return this.findReadFiles([file]).size > 0;
  }

  /** Returns those of the files whose changes the user has marked as read. */
  findReadFiles(files: readonly DiffFile[]): Set<DiffFile> {
    const histories = this.history.store?.paths.load(files.map(({ path }) => path)) ?? [];
    return new Set(files.filter((file, at) => histories[at] && isMarkedAsRead(histories[at], file)));
  }

  /** Returns those of the files that a conversation running at the same time may have changed: in a turn, or else while unread. */
  findUncertainFiles(files: readonly DiffFile[], turn: number | undefined): Set<DiffFile> {
    const histories = this.history.store?.paths.load(files.map(({ path }) => path)) ?? [];
    const isUncertain = ({ changes, unread }: PathHistory): boolean =>
      changes.some(
        (change) =>
          change.isUncertain &&
          (turn === undefined ? unread.present?.turns.has(change.turn ?? 0) : change.turn === turn),
      );
    return new Set(files.filter((_, at) => histories[at] && isUncertain(histories[at])));
  }

  /** Returns the absolute paths outside the project's files that a diff depends on. They change with the branch. */
  async listWatchedPaths(): Promise<string[]> {
    const { gitState } = this.#diffs;
    if (findWorkTree(this.project.root)) await gitState.refresh().catch(() => undefined);
    return [getHistorySignalPath(this.project.root), ...gitState.paths];
  }

  get #hasGit(): boolean {
    return this.project.files.listing.isListedByGit;
  }

  async #readDiff(spec: string, audience: Audience): Promise<Diff> {
    const [isTurn, id] = /^turn(?::(.*))?$/s.exec(spec) ?? [];
    if (!isTurn && spec !== 'unreviewed') {
      await this.project.scanIfUnwatched();
      return this.#diffs.read(spec);
    }
    const store = await this.loadHistory();
    if (!isTurn) return this.#getUnreadDiff(store, audience);
    if (id !== undefined) {
      const turn = this.requireTurn(store, id);
      return { ...(await this.getTurnDiff(store, turn, audience)), title: `changes in turn ${turn.id}` };
    }
    // A prompt like "review @@diff:turn" starts a turn itself, so turns without changes are passed over.
    const turn = store && (findLastTurnWithWork(store, this.session) ?? this.getLatestTurn(store));
    return this.getTurnDiff(store, turn, audience);
  }

  async #getUnreadDiff(store: HistoryStore | undefined, audience: Audience): Promise<Diff> {
    const diff = { name: `${DIFF_PREFIX}unreviewed`, title: 'changes not yet reviewed', commits: [] };
    if (!store) return { ...diff, ...(await this.#compareWithHeadAndMarks()) };
    const { files, warnings } = this.history.buildDiff(store, listUnreadChanges(store), audience);
    const absent = audience === 'user' ? describeAbsentUnreadWork(countAbsentUnreadWork(store)) : [];
    return { ...diff, files, warnings: [...absent, ...warnings] };
  }

  async #compareWithHead(): Promise<ComparisonResult> {
    if (!this.#hasGit) return { files: [], warnings: [NO_BASELINE_WARNING] };
    const { files, warnings } = await this.#diffs.read('work');
    return { files, warnings };
  }

  /** Without turns, the uncommitted changes are under review, and a marked file is compared with its marked version. */
  async #compareWithHeadAndMarks(): Promise<ComparisonResult> {
    const { files, warnings } = await this.#compareWithHead();
    const read = this.findReadFiles(files);
    const unread = files.filter((file) => !read.has(file));
    const { store } = this.history;
    const edited = (store?.paths.load(unread.map(({ path }) => path)) ?? []).filter(({ marks }) => marks.length > 0);
    if (!store || edited.length === 0) return { files: unread, warnings };
    await this.history.recordFiles();
    const changes = edited.map(({ path, marks }) => ({ path, before: marks.at(-1)?.after }));
    const sinceMarks = new Map(
      this.history.compareWithCurrentFiles(store, changes).files.map((file) => [file.path, file]),
    );
    return { files: unread.map((file) => sinceMarks.get(file.path) ?? file), warnings };
  }
}
