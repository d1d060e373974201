import { isDeepStrictEqual } from 'node:util';
import { sumBy } from '../../src/base/collections.js';
import type { ActionOutcome } from '../../src/pane/protocol/actions.js';
import type { ChildRowsChange, EngineMessage } from '../../src/pane/protocol/messages.js';
import { applyPatches, updatePatchBases } from '../../src/pane/view-patches.js';
import { showLatestChanges } from './first-screen.js';
import { goToFileHeading, openReader } from './reading.js';
import {
  addEffect,
  type ChildRows,
  type PaneOverlay,
  type PaneState,
  setDraft,
  setOverlay,
  showMessage,
} from './state.js';
import { revealRows } from './tree.js';

/** Updates the screen's state with an engine message: changed views and tree rows, or a finished action's outcome. */
export function applyEngineMessage(state: PaneState, message: EngineMessage & { type: 'view' | 'done' }): PaneState {
  if (message.type === 'done') return applyActionOutcome(state, message.actionId, message.outcome);
  const changes = applyPatches(state.patchBases, message.changes, message.patches);
  const cursors = { ...state.cursors };
  // A new query or document starts with a new cursor. So do a query's full results, unless the cursor was moved.
  const { query, isPartial } = state.view.findResults ?? {};
  if ('findResults' in changes && (changes.findResults?.query !== query || (isPartial && cursors.find?.index === 0)))
    cursors.find = undefined;
  if ('document' in changes && !isDeepStrictEqual(changes.document?.request, state.view.document?.request))
    cursors.reader = undefined;
  // Clear an error message in the footer once the errors in the header are resolved.
  const isErrorResolved =
    state.message?.isError && state.view.status?.errors.length && changes.status?.errors.length === 0;
  const [oldTurn, turn] = [state.view.status?.turn, changes.status?.turn];
  return {
    ...state,
    followsTurn: state.followsTurn || (oldTurn !== undefined && turn !== undefined && turn !== oldTurn),
    message: isErrorResolved ? undefined : state.message,
    view: { ...state.view, ...changes },
    patchBases: updatePatchBases(state.patchBases, changes),
    childRows: applyChildRowChanges(state.childRows, message.childRows),
    cursors,
    focus: state.focus === 'agent' && 'agent' in changes && !changes.agent ? 'resources' : state.focus,
  };
}

function applyChildRowChanges(current: ChildRows, changes: readonly ChildRowsChange[]): ChildRows {
  if (changes.length === 0) return current;
  const childRows = new Map(current);
  for (const [parent, rows] of changes) {
    if (rows) childRows.set(parent, rows);
    else childRows.delete(parent);
  }
  return childRows;
}

function applyActionOutcome(before: PaneState, actionId: number, outcome: ActionOutcome): PaneState {
  const { message, error, open, read, goToFile, reveal, suggestions, edit, copy, exitMessage } = outcome;
  const finished = before.pendingActions.find((pending) => pending.actionId === actionId);
  let state: PaneState = { ...before, pendingActions: before.pendingActions.filter((pending) => pending !== finished) };
  // The user expects such an action to change the rows, so that shows at once.
  if (finished?.blocksRowKeys) state = showLatestChanges(state);
  if (before.overlay?.kind === 'loadingSuggestions' && before.overlay.actionId === actionId)
    state = showSuggestions(state, before.overlay, suggestions);
  if (open) state = setOverlay(state, open);
  if (read && state.reader) state = openReader(state, read);
  if (goToFile !== undefined) state = goToFileHeading(state, goToFile);
  if (reveal) state = revealRows(state, reveal);
  if (edit) state = addEffect(state, { type: 'edit', ...edit });
  if (copy !== undefined) state = addEffect(state, { type: 'copy', text: copy });
  if (exitMessage !== undefined) state = addEffect(state, { type: 'quit', exitMessage });
  if (error !== undefined && finished?.noteDraft) state = setDraft(state, 'note', finished.noteDraft);
  if (error !== undefined) return showMessage(state, error, true);
  return message === undefined ? state : showMessage(state, message);
}

/** Opens the suggestions. In a larger one, the files that the user had unchecked stay unchecked. */
function showSuggestions(
  state: PaneState,
  { task, tokens, earlier }: PaneOverlay & { kind: 'loadingSuggestions' },
  suggestions: ActionOutcome['suggestions'],
): PaneState {
  const unchecked = new Set(earlier?.flatMap(({ path, chosen }) => (chosen ? [] : path)));
  const candidates = suggestions?.map((each) => ({ ...each, chosen: !unchecked.has(each.path) })) ?? earlier;
  const opened = setOverlay(state, candidates && { kind: 'suggestions', task, tokens, candidates });
  const countTokens = (list: typeof earlier = []): number => sumBy(list, (each) => each.tokens ?? 0);
  if (!earlier || countTokens(candidates) > countTokens(earlier)) return opened;
  return showMessage(opened, 'Nothing more matches the task, or fits the budget.');
}
