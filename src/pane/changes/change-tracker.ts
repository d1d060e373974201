import { EventEmitter } from 'node:events';
import { getErrorMessage } from '../../base/errors.js';
import { SerialTask } from '../../base/serial-task.js';
import type { TurnOwner } from '../../review/history/turn-log.js';
import { getReview, type Review, type ReviewProgress } from '../../review/review.js';
import type { OpenSession } from '../../session/session.js';
import type { AgentTracker } from '../agent/agent-tracker.js';
import { PathWatch } from '../path-watch.js';
import { ChangeList } from './change-list.js';

interface ChangeEvents {
  /** The changes were loaded again, or git's state has changed. */
  change: [];
}

/** Follows the shown turn's changes and the unread ones, by watching the history and git. */
export class ChangeTracker extends EventEmitter<ChangeEvents> {
  /** It is computed only while an agent is connected. */
  progress: ReviewProgress | undefined;
  /** Why there is no progress. */
  error: string | undefined;
  readonly list = new ChangeList();
  /** The conversation that the user switched to. The next prompt in any conversation ends that choice. */
  selectedConversation: TurnOwner | undefined;
  /** The id of the project's latest turn, or 0 before the first. */
  #latestTurnId: number | undefined;
  #isRunning = false;
  readonly #loadTask = new SerialTask(() => this.#load());
  readonly #watch = new PathWatch(() => {
    void this.refresh();
    // An open diff and the branch offer must follow git even when no agent is connected.
    if (!this.agents.isConnected) this.emit('change');
  });

  /** Takes a getter, because the pane can switch sessions. */
  constructor(
    private readonly getSession: () => OpenSession,
    private readonly agents: AgentTracker,
  ) {
    super();
    agents.on('connection', () => {
      void this.refresh();
      // A failure is reported by the prompt that needs the history.
      if (agents.isConnected) this.review.history.readAhead().catch(() => undefined);
    });
  }

  get review(): Review {
    const { project, name } = this.getSession();
    return getReview(project, name);
  }

  start(): void {
    this.#isRunning = true;
    void this.refresh();
  }

  stop(): Promise<void> {
    this.#isRunning = false;
    this.#watch.stop();
    return this.#loadTask.idle();
  }

  /** Loads the changes again, after a change to the disk, to git or to a read mark. */
  refresh(): Promise<void> {
    return this.#loadTask.run();
  }

  /** Returns the numbers of the unread lines that the agent added to a file, provided that `text` is current. */
  findUnreadAddedLines(path: string, text: string): number[] {
    const file = this.progress?.unreviewed.files.find((each) => each.path === path);
    if (!file || file.status === 'added' || file.after?.text !== text) return [];
    return file.hunks.flatMap(({ lines }) => lines.flatMap(({ sign, newLine }) => (sign === '+' && newLine) || []));
  }

  async #load(): Promise<void> {
    if (!this.#isRunning) return;
    const { agents, progress: before } = this;
    try {
      this.progress = agents.isConnected ? await this.#loadProgress() : undefined;
      this.error = undefined;
      this.list.update(this.review, this.progress);
    } catch (error) {
      [this.progress, this.error] = [undefined, getErrorMessage(error)];
      this.list.update(this.review, undefined);
    }
    agents.shownOwner = this.selectedConversation ?? this.progress?.latestTurn;
    if (before?.latestTurn?.id !== this.progress?.latestTurn?.id) agents.refresh();
    if (before || this.progress || this.error) this.emit('change');
    const paths = await this.review.listWatchedPaths();
    if (this.#isRunning) this.#watch.setPaths(paths);
  }

  async #loadProgress(): Promise<ReviewProgress> {
    const { review } = this;
    const progress = await review.getProgress(this.selectedConversation);
    const previousId = this.#latestTurnId;
    this.#latestTurnId = review.history.store?.turns.getLatest()?.id ?? 0;
    if (!this.selectedConversation || (previousId ?? this.#latestTurnId) === this.#latestTurnId) return progress;
    this.selectedConversation = undefined;
    return review.getProgress();
  }
}
