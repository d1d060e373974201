import { type PickRequest, UNDELIVERED } from '../picks/picks.js';
import { addPicks } from './edits.js';
import type { ChoicesChange, SessionChoices } from './format.js';
import type { SessionModel } from './model.js';
import { buildAddNoteChange } from './notes.js';
import type { PickOptions, PickResolver } from './pick-resolver.js';
import { findReviewNoteFields } from './tasks/review-notes.js';
import { addTaskItems } from './tasks/visibility.js';

/** Options for a new note. */
export interface NoteOptions extends PickOptions {
  /** The file, symbol or lines that the note is on. */
  on?: PickRequest;
  /** Picks to add in the same undo step. */
  picks?: readonly PickRequest[];
  /** Set for a note that was written in a review, of one file or of the last turn. */
  review?: { path?: string };
}

/**
 * Resolves what a new note is on, its picks and whom it is for. Returns a function that builds the change, so that the
 * session is locked only for that.
 */
export async function resolveNewNote(
  model: SessionModel,
  resolver: PickResolver,
  text: string,
  { on, picks = [], review, ...options }: NoteOptions,
): Promise<(choices: SessionChoices) => Promise<ChoicesChange>> {
  const { state } = model;
  const subject = on === undefined ? undefined : await resolver.resolveForNote(on, options);
  const added = await resolver.resolve(picks, options);
  const fields = options.forTask ? { task: UNDELIVERED } : await findReviewNoteFields(model, subject, review);
  return async (choices) => {
    const withPicks = options.forTask
      ? addTaskItems(choices.picks, added, UNDELIVERED)
      : state.mergeVisiblePicks(await addPicks(state.picks, added, model));
    return buildAddNoteChange({ ...choices, picks: withPicks }, text, subject, fields);
  };
}
