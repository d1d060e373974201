import { LIMITS } from '../base/limits.js';
import type { OpenSession } from '../session/session.js';
import type { ActionOutcome } from './protocol/actions.js';

/** Something that the user did in this pane and that the session's own undo history does not hold. */
export interface UndoStep {
  kind: 'mark' | 'revert';
  undo(): Promise<ActionOutcome>;
  /** Whether it has been undone in some other way. */
  isObsolete(): boolean;
}

/** Orders read marks and reverts among the changes to the session, so that `u` undoes whichever came last. */
export class UndoStack {
  #steps: (UndoStep & { sessionPosition: string })[] = [];

  /** Takes a getter, because the pane can switch sessions. */
  constructor(private readonly getSession: () => OpenSession) {}

  push(step: UndoStep): void {
    this.#steps = [...this.#steps, { ...step, sessionPosition: this.#sessionPosition }].slice(-LIMITS.undoSteps);
  }

  /** Undoes the latest step, unless the session has changed since. Then it undoes that change. */
  async undoLast({ includesMarks }: { includesMarks: boolean }): Promise<ActionOutcome> {
    const step = this.#steps.findLast((each) => (includesMarks || each.kind !== 'mark') && !each.isObsolete());
    if (!step || step.sessionPosition !== this.#sessionPosition)
      return { message: (await this.getSession().undo()) ? 'Undone. U redoes it.' : 'Nothing to undo.' };
    const outcome = await step.undo();
    if (outcome.error === undefined) this.#steps = this.#steps.filter((each) => each !== step);
    return outcome;
  }

  /** Identifies how far the session's undo history has come. Undoing a change returns to the position before it. */
  get #sessionPosition(): string {
    const { name, state } = this.getSession();
    return JSON.stringify([name, state.serialize().history?.slice(-2) ?? []]);
  }
}
