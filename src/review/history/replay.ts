// Derives from one path's changes and marks what is unread, and what one turn did. Both work the same way: a baseline
// follows everyone else's changes, so that the difference from it is only the work in question.
import type { Change } from './change-log.js';
import { type FileState, isSameState, type StateChange } from './file-state.js';
import type { Mark } from './marks.js';
import { applyChange, type BytesReader, type ConflictRule, invertChange, type MergeResult } from './merge.js';

/** Work on a file, as the change from a baseline that lacks it, with the turns that took part. */
export interface Work extends StateChange {
  turns: ReadonlySet<number>;
}

/** Work that has left the file, and counts again if it returns. */
export interface AbsentWork extends Work {
  /** The branch that has it, if it left by a checkout. Otherwise it was undone. */
  branch?: string;
}

/** The unread work on one path. */
export interface UnreadWork {
  /** Undefined if the file on disk has none. */
  present: Work | undefined;
  onOtherBranches: AbsentWork[];
}

/** What one turn did to one path. */
export interface TurnWork extends StateChange {
  /** What the file would be after the turn without the parts that were reverted. */
  afterReverts: FileState | undefined;
  /** Whether a turn that ran at the same time may have done some of it. */
  isUncertain: boolean;
}

/** Undone work is remembered only this far back, because each is tried on every later change. */
const MAX_UNDONE_WORK = 5;
const MAX_EARLIER_FORMS = 20;

export function findUnreadWork(changes: readonly Change[], marks: readonly Mark[], readBytes: BytesReader): UnreadWork {
  const replay = new Replay(changes[0]?.before, readBytes);
  for (const change of changes) {
    replay.addChange(change, change.origin === 'agent' || change.origin === 'carried' || !!change.isUndo);
    for (const mark of marks) if (mark.change === change.id) replay.addMark(mark, change);
  }
  return { present: replay.work, onOtherBranches: replay.absent.filter(({ branch }) => branch !== undefined) };
}

/** Returns undefined if the turn left the file as it found it. */
export function findTurnWork(changes: readonly Change[], turn: number, readBytes: BytesReader): TurnWork | undefined {
  const isOwn = (change: Change): boolean => change.origin === 'agent' && change.turn === turn;
  const [first, last] = [changes.findIndex(isOwn), changes.findLastIndex(isOwn)];
  const replay = new Replay(changes[first]?.before, readBytes);
  for (const change of changes.slice(first, last + 1))
    replay.addChange(change, isOwn(change) || (!!change.isUndo && change.turn === turn));
  if (!replay.work) return undefined;
  const { before, after } = replay.work;
  const afterReverts = changes
    .slice(last + 1)
    .flatMap((change) => (change.turn === turn && change.inTurn) || [])
    .reduce((state, revert) => applyChange(revert, state, 'replace', readBytes).state, after);
  return { before, after, afterReverts, isUncertain: changes.some((change) => isOwn(change) && change.isUncertain) };
}

/** Follows a turn's work on a path through all later changes. `present.before` is today's file without that work. */
export function followTurnWork(changes: readonly Change[], turn: number, readBytes: BytesReader): UnreadWork {
  const isOwn = (change: Change): boolean => change.origin === 'agent' && change.turn === turn;
  const sinceFirst = changes.slice(changes.findIndex(isOwn));
  const replay = new Replay(sinceFirst[0]?.before, readBytes);
  for (const change of sinceFirst) replay.addChange(change, isOwn(change));
  return { present: replay.work, onOtherBranches: replay.absent.filter(({ branch }) => branch !== undefined) };
}

/** Follows a file and its baseline through a path's changes. */
class Replay {
  absent: AbsentWork[] = [];
  #baseline: FileState | undefined;
  #current: FileState | undefined;
  #turns = new Set<number>();
  readonly #seenTurns = new Set<number>();
  /** The turns that began before a mark, so that the baseline may hold some of their work. */
  #markedTurns: ReadonlySet<number> = new Set();
  /** The work as it was before each of its latest changes, latest first. Another branch may have it in such a form. */
  #earlierForms: Work[] = [];
  /** How many of those were replaced since anyone else changed the file. */
  #uncheckedForms = 0;

  constructor(
    start: FileState | undefined,
    private readonly readBytes: BytesReader,
  ) {
    [this.#baseline, this.#current] = [start, start];
  }

  get work(): Work | undefined {
    const [before, after] = [this.#baseline, this.#current];
    return isSameState(before, after) ? undefined : { before, after, turns: new Set(this.#turns) };
  }

  /** Moves the file on. Unless the change is part of the work, the baseline moves with it. */
  addChange({ before, after, origin, turn, leftBranch }: Change, isWork: boolean): void {
    // The chain has a gap where the file was ignored for a while.
    if (!isSameState(before, this.#current)) this.#followOtherChange(before);
    if (!this.work) this.#turns.clear();
    const isWhollyInWork = turn !== undefined && this.#turns.has(turn) && !this.#markedTurns.has(turn);
    if (turn !== undefined) this.#seenTurns.add(turn);
    // The baseline already lacks what such a revert takes out. A merge could restore deleted lines to it a second time.
    if (!isWork && origin === 'revert' && isWhollyInWork) this.#current = after;
    else if (!isWork) this.#followOtherChange(after, leftBranch, origin === 'revert');
    else {
      const { work } = this;
      if (work) this.#earlierForms = [work, ...this.#earlierForms].slice(0, MAX_EARLIER_FORMS);
      if (work) this.#uncheckedForms++;
      this.#current = after;
      if (turn !== undefined) this.#turns.add(turn);
    }
  }

  addMark(mark: Mark, { turn }: Change): void {
    this.#earlierForms = [];
    this.#markedTurns = new Set(this.#seenTurns);
    if (mark.scope === 'all') this.absent = [];
    if (mark.scope === 'diff') {
      this.#baseline = applyChange(mark, this.#baseline, 'replace', this.readBytes).state;
      if (turn !== undefined) this.#turns.delete(turn);
    } else {
      this.#baseline = mark.after;
      // The change may have been extended between the moment that it was shown and the mark.
      this.#turns = new Set(turn === undefined ? [] : [turn]);
    }
  }

  /** What a revert takes out is not set aside, because an undo is logged as work. */
  #followOtherChange(state: FileState | undefined, leftBranch?: string, isRevert: boolean = false): void {
    const [work, previous] = [this.work, this.#current];
    this.#setAsideWorkThatAgentUndid();
    [this.#baseline, this.#current] = [state, state];
    // Lines that were edited on top of the work still count as part of it. Those of another branch do not.
    const onConflict = leftBranch === undefined && state ? 'replace' : 'split';
    const removal = work && applyChange(invertChange(work), state, onConflict, this.readBytes);
    if (removal) this.#baseline = removal.state;
    if (!this.work) this.#turns.clear();
    if (removal?.conflicts && onConflict === 'split')
      this.#earlierForms.some((form) => this.#restoreIfPresent(form, undefined));
    this.absent = this.absent
      .toReversed()
      .filter((earlier) => !this.#restoreIfPresent(earlier, previous))
      .reverse();
    if (!work || !removal || isRevert) return;
    if (removal.redundant + (onConflict === 'split' ? removal.conflicts : 0) > 0)
      this.#setAside({ ...work, branch: leftBranch });
  }

  /** An agent may stash or delete its earlier work, which the user then brings back. Looking costs a merge, so it waits until now. */
  #setAsideWorkThatAgentUndid(): void {
    const isUndone = (form: Work): boolean =>
      (form.after && !this.#current) ||
      applyChange(invertChange(form), this.#current, 'keep', this.readBytes).redundant > 0;
    const undone = this.#earlierForms.slice(0, this.#uncheckedForms).find(isUndone);
    if (undone) this.#setAside(undone);
    this.#uncheckedForms = 0;
  }

  #setAside(work: AbsentWork): void {
    this.absent.push(work);
    const undone = this.absent.filter(({ branch }) => branch === undefined);
    if (undone.length > MAX_UNDONE_WORK) this.absent = this.absent.filter((each) => each !== undone[0]);
  }

  /** Takes work out of the baseline if the file has more of it than `previous` had. Returns whether it has all of it. */
  #restoreIfPresent(work: Work, previous: FileState | undefined): boolean {
    const removeFrom = (state: FileState | undefined, rule: ConflictRule = 'split'): MergeResult =>
      applyChange(invertChange(work), state, rule, this.readBytes);
    const { applied, redundant, conflicts } = removeFrom(this.#current);
    const isWhole = redundant + conflicts === 0;
    if (applied === 0 || (!isWhole && applied <= removeFrom(previous).applied)) return false;
    // The baseline can lack a part of these lines already, which looks like a conflict.
    this.#baseline = removeFrom(this.#baseline, conflicts === 0 && this.#baseline ? 'replace' : 'split').state;
    for (const turn of work.turns) this.#turns.add(turn);
    return isWhole;
  }
}
