import type { PanePage } from '../../src/pane/protocol/views.js';
import { toIdentityRowId } from '../../src/pane/row-id.js';
import { getCurrentEntry, getCurrentRow, getCurrentRowId, moveInActiveList, reconcileCursors } from './lists.js';
import { openReader, readCurrentItem } from './reading.js';
import type { PaneOverlay, PaneState } from './state.js';
import { addEffect, getActiveList, PANEL_NAMES, requestAction, setOverlay, showMessage, usesMouse } from './state.js';
import { jumpToRow } from './tree.js';

const REBUILDING_LABEL = 'rebuilding the graph';

/** Moves the focus to the next or previous panel, which enlarges it, and closes any open page. */
export function cycleFocus(state: PaneState, step: 1 | -1): PaneState {
  const panels = PANEL_NAMES.filter((panel) =>
    panel === 'changes' ? state.shownChanges : panel !== 'agent' || state.view.agent,
  );
  const focus = panels.at((panels.indexOf(state.focus) + step) % panels.length) ?? 'resources';
  return { ...setOverlay(state, undefined), focus };
}

/** Opens a page, or closes it if it is already open. */
export function togglePage(state: PaneState, overlay: PaneOverlay): PaneState {
  return setOverlay(state, state.overlay?.kind === overlay.kind ? undefined : overlay);
}

/** Handles Enter: opens a tree row's details or, in other lists, runs the entry's action, reads it or jumps to it. */
export function openCurrentItem(state: PaneState): PaneState {
  const list = getActiveList(state);
  const row = getCurrentRow(state);
  // An identity file, a note or a diff has no outline, so show its text.
  if (list === 'identity' || (list === 'resources' && (row?.kind === 'text' || row?.kind === 'skipped')))
    return readCurrentItem(state);
  if (list === 'resources') return row ? setOverlay(state, { kind: 'detail', row: row.id }) : state;
  const entry = getCurrentEntry(state);
  if (entry?.action) return requestAction(setOverlay(state, undefined), entry.action);
  if (entry?.page) return setOverlay(state, entry.page);
  if (entry?.readTarget) return openReader(state, entry.readTarget);
  return entry?.row === undefined ? state : jumpToRow(state, entry.row);
}

/** Returns what Enter does in the tree or on a page, for the footer. Undefined if that is nothing, or the same as `v`. */
export function getOpenLabel(state: PaneState): string | undefined {
  const entry = getCurrentEntry(state);
  if (entry?.action) return entry.actionLabel ?? 'confirm';
  if (entry) return entry.readTarget || entry.row !== undefined ? 'open' : undefined;
  const row = getCurrentRow(state);
  return row && row.kind !== 'text' && row.kind !== 'skipped' ? 'details' : undefined;
}

/** Handles Esc: closes the page, else returns to the first screen, else leaves `select` or dismisses the branch offer. */
export function goBack(state: PaneState): PaneState {
  if (state.overlay?.kind === 'help') return { ...state, ...state.overlay.previous };
  if (state.overlay) return setOverlay(state, undefined);
  if (state.focus !== 'resources' && state.focus !== 'changes') return { ...state, focus: 'resources' };
  if (state.mode === 'select') return quit(state);
  return state.view.status?.branchOffer ? requestAction(state, { kind: 'answerBranchOffer', answer: 'keep' }) : state;
}

/** Handles `g`: rebuilds the graph or, as the second key of `gg`, goes to the top of the list that the user was in. */
export function rebuildGraphOrGoToTop(state: PaneState): PaneState {
  const { focus, overlay, lastKey, focusBeforeGraph } = state;
  if (lastKey !== 'g' || !focusBeforeGraph) return { ...rebuildGraph(state), focusBeforeGraph: { focus, overlay } };
  return moveInActiveList(reconcileCursors({ ...state, ...focusBeforeGraph }), -Infinity, 'line');
}

/** Enlarges the Graph panel and requests a rebuild, unless one is already running. */
export function rebuildGraph(state: PaneState): PaneState {
  const focused: PaneState = { ...setOverlay(state, undefined), focus: 'graph' };
  if (state.pendingActions.some(({ label }) => label === REBUILDING_LABEL)) return focused;
  return requestAction(focused, { kind: 'rebuild' }, { label: REBUILDING_LABEL });
}

/** Turns mouse capture on or off. */
export function toggleMouse(state: PaneState): PaneState {
  const mouse = !usesMouse(state);
  const message = mouse ? 'Mouse capture is on.' : 'Mouse capture is off. M turns it back on.';
  return showMessage({ ...state, mouse }, message);
}

/** Exits the pane. In `select`, the unsaved picks are discarded. */
export function quit(state: PaneState): PaneState {
  return addEffect(state, { type: 'quit', exitMessage: state.mode === 'select' ? 'Nothing changed.' : undefined });
}

type RowActionKind = 'addDependencies' | 'edit' | 'toggleSecrets';

/** Asks the engine to run an action, such as edit, on the row under the cursor. `label` is shown while it runs. */
export function requestRowAction(state: PaneState, kind: RowActionKind, label?: string): PaneState {
  // An empty Identity panel has no row, and editing there creates the first identity file.
  const createsIdentityFile = kind === 'edit' && getActiveList(state) === 'identity';
  const row = getCurrentRowId(state) ?? (createsIdentityFile ? toIdentityRowId('') : undefined);
  if (row === undefined) return showMessage(state, 'Move the cursor to a file first.');
  return requestAction(state, { kind, row }, { label });
}

/** Asks the engine to add the preset under the cursor to the current picks, or to delete that preset. */
export function requestPresetAction(state: PaneState, kind: 'addPreset' | 'deletePreset'): PaneState {
  const action = getCurrentEntry(state)?.action;
  return action?.kind === 'loadPreset' ? requestAction(state, { kind, name: action.name }) : state;
}

/** Opens the help over the current screen, which is restored afterwards, or closes the help if it is open. */
export function showHelp(state: PaneState, page: PanePage): PaneState {
  if (state.overlay?.kind === 'help' && !state.reader) return goBack(state);
  const { overlay, reader, prompt, cursors } = state;
  const previous = { overlay, prompt, cursors, reader: reader && { ...reader, savedCursor: cursors.reader } };
  return setOverlay({ ...state, prompt: undefined }, { kind: 'help', page, previous });
}
