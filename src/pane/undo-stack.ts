import { LIMITS } from '../base/limits.js';
import { getHistory } from '../review/history/history.js';
import type { OpenSession } from '../session/session.js';
import { getUndoPosition } from '../session/undo-position.js';
import type { ActionOutcome } from './protocol/actions.js';

/** Read marks that the user has set in this pane. */
export interface MarkStep {
  undo(): Promise<ActionOutcome>;
  /** Whether they have been removed in some other way. */
  isObsolete(): boolean;
}

interface UndoOptions {
  includesMarks: boolean;
  undoRevert(): Promise<ActionOutcome>;
}

/** Orders read marks and the history's reverts among the changes to the session, so that `u` undoes whichever came last. */
export class UndoStack {
  #marks: (MarkStep & { time: number; undoPosition: string })[] = [];

  /** Takes a getter, because the pane can switch sessions. */
  constructor(private readonly getSession: () => OpenSession) {}

  push(step: MarkStep): void {
    const mark = { ...step, time: Date.now(), undoPosition: getUndoPosition(this.getSession()) };
    this.#marks = [...this.#marks, mark].slice(-LIMITS.undoSteps);
  }

  /** Undoes the latest mark or revert, unless the session has changed since. Then it undoes that change. */
  async undoLast({ includesMarks, undoRevert }: UndoOptions): Promise<ActionOutcome> {
    const session = this.getSession();
    const position = getUndoPosition(session);
    const mark = this.#marks.findLast((each) => includesMarks && !each.isObsolete());
    const [revert] = getHistory(session.project).store?.reverts.list() ?? [];
    if (revert?.undoPosition === position && revert.time > (mark?.time ?? 0)) return undoRevert();
    if (mark?.undoPosition !== position)
      return { message: (await session.undo()) ? 'Undone. U redoes it.' : 'Nothing to undo.' };
    const outcome = await mark.undo();
    this.#marks = this.#marks.filter((each) => each !== mark);
    return outcome;
  }
}
