import { TIMING } from './timing.js';

/**
 * Postpones background work while a command is being answered on the same thread, and briefly afterwards, since
 * commands often come in a row. No work is postponed for longer than `TIMING.longestDelay`.
 */
export class AnswerPriority {
  readonly #postponed = new Set<() => void>();
  #runningAnswers = 0;
  #quietTimer: NodeJS.Timeout | undefined;
  #deadlineTimer: NodeJS.Timeout | undefined;

  async runAnswer<Result>(answer: () => Promise<Result>): Promise<Result> {
    this.#runningAnswers++;
    try {
      return await answer();
    } finally {
      this.#runningAnswers--;
      clearTimeout(this.#quietTimer);
      this.#quietTimer = setTimeout(() => {
        this.#quietTimer = undefined;
        if (this.#runningAnswers === 0) this.flush();
      }, TIMING.answerQuiet).unref();
    }
  }

  /** Runs `work` now, or postpones it. A function that is postponed several times runs once. */
  runInBackground(work: () => void): void {
    if (this.#runningAnswers === 0 && !this.#quietTimer) work();
    else {
      this.#postponed.add(work);
      this.#deadlineTimer ??= setTimeout(() => this.flush(), TIMING.longestDelay).unref();
    }
  }

  /** Runs the postponed work now. */
  flush(): void {
    clearTimeout(this.#deadlineTimer);
    this.#deadlineTimer = undefined;
    const postponed = [...this.#postponed];
    this.#postponed.clear();
    for (const work of postponed) work();
  }
}
