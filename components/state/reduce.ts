import type { EngineMessage } from '../../src/pane/protocol/messages.js';
import { findKeyBinding } from '../keys/lookup.js';
import { KEY_TABLE } from '../keys/table.js';
import { PICK_ALL_MATCHES_KEYS } from '../keys/typing-keys.js';
import type { TerminalColors } from '../text/theme.js';
import { applyEngineMessage } from './engine-messages.js';
import { getCurrentFindItem, getFindQuery } from './find-items.js';
import { syncPinnedPicks, syncShownChanges } from './first-screen.js';
import { reconcileCursors } from './lists.js';
import { handleMouseEvent } from './mouse.js';
import { getCurrentPage } from './pages.js';
import { getCurrentDocument } from './reader-rows.js';
import { isConfirmingRevert } from './reverting.js';
import type { PaneState, TerminalSize, UserInput } from './state.js';
import { getActiveList, isTyping, requestAction, setOverlay, showMessage } from './state.js';
import { getFlattenedTree } from './tree.js';
import { insertText } from './typing.js';

/** An input to the screen's reducer. `idle` says that the user's last input was a moment ago. */
export type PaneEvent =
  | UserInput
  | EngineMessage
  | { type: 'colors'; colors: TerminalColors }
  | { type: 'resize'; size: TerminalSize }
  | { type: 'idle' };

/** The screen's reducer. It applies an event, then any queued input that can now run. */
export function reducePaneState(state: PaneState, event: PaneEvent): PaneState {
  const changed = reconcileCursors(syncShownChanges(applyEvent(state, event)));
  const pinned = syncPinnedPicks(changed);
  return replayTypeahead(pinned === changed ? changed : reconcileCursors(pinned));
}

function applyEvent(state: PaneState, event: PaneEvent): PaneState {
  switch (event.type) {
    case 'resize':
      return { ...state, size: event.size };
    case 'colors':
      return { ...state, colors: { ...state.colors, ...event.colors } };
    case 'idle':
      return { ...state, isUserActive: false };
    case 'reset': {
      const emptied = {
        ...state,
        view: {},
        childRows: new Map(),
        cursors: {},
        shownChanges: undefined,
        pinnedPicks: [],
      };
      return { ...setOverlay(emptied, undefined), focus: 'resources', isUserActive: false, followsTurn: true };
    }
    case 'failed':
      return showMessage(state, event.message, true);
    case 'view':
    case 'done':
      return applyEngineMessage(state, event);
    default:
      if (bypassesTypeahead(state, event)) return handleInput({ ...state, typeahead: [] }, event);
      return { ...state, typeahead: [...state.typeahead, event] };
  }
}

/** Runs queued input in order, stopping at a key that must wait for rows. Fast typing thus acts like slow typing. */
function replayTypeahead(start: PaneState): PaneState {
  let state = start;
  for (let [input] = state.typeahead; input && !mustWaitForRows(state, input); [input] = state.typeahead) {
    state = reconcileCursors(handleInput({ ...state, typeahead: state.typeahead.slice(1) }, input));
  }
  return state;
}

function handleInput(before: PaneState, input: UserInput): PaneState {
  const state = { ...before, message: undefined, isUserActive: true, followsTurn: false };
  if (input.type === 'mouse') return { ...handleMouseEvent(state, input), lastKey: undefined };
  if (input.type === 'paste') return { ...handlePaste(state, input.text), lastKey: undefined };
  const { key } = input;
  const binding = findKeyBinding(KEY_TABLE, state, key);
  if (binding) return { ...binding.run(state), lastKey: key === 'g' && state.lastKey === 'g' ? undefined : key };
  const text = key === 'space' ? ' ' : key;
  if (isTyping(state)) return [...text].length === 1 ? { ...insertText(state, text), lastKey: undefined } : state;
  if (!key.startsWith('alt-') || WORD_EDITING_KEYS.includes(key)) return state;
  // Esc followed quickly by a key arrives as Alt with that key.
  const keys = ['esc', key.slice('alt-'.length)].map((each): UserInput => ({ type: 'key', key: each }));
  return { ...state, typeahead: [...keys, ...state.typeahead] };
}

/** macOS sends these for Option with an arrow or Delete. Splitting them would run the `b` and `d` commands. */
const WORD_EDITING_KEYS = ['alt-b', 'alt-f', 'alt-d'];

function handlePaste(state: PaneState, text: string): PaneState {
  if (isTyping(state)) return insertText(state, text);
  if (state.mode === 'select') return showMessage(state, 'Paste ignored. Press / first.');
  return requestAction(state, { kind: 'attach', text }, { label: 'attaching' });
}

/** Keys that quit or cancel never wait for the engine. */
function bypassesTypeahead(state: PaneState, input: UserInput): boolean {
  if (input.type !== 'key') return false;
  if (input.key === 'esc' && isConfirmingRevert(state) && !getCurrentDocument(state)) return true;
  return input.key === 'ctrl-c' || (state.overlay?.kind === 'loadingSuggestions' && ['esc', 'q'].includes(input.key));
}

/** Whether the key acts on rows that have not arrived yet. */
function mustWaitForRows(state: PaneState, input: UserInput): boolean {
  if (input.type !== 'key' || !findKeyBinding(KEY_TABLE, state, input.key)?.needsRows) return false;
  if (state.pendingActions.some(({ blocksRowKeys }) => blocksRowKeys)) return true;
  const list = getActiveList(state);
  if (list === 'reader') return getCurrentDocument(state) === undefined;
  if (list === 'resources') return !getFlattenedTree(state).complete;
  if (list === 'page' || list === 'context') return getCurrentPage(state) === undefined;
  if (list === 'changes') return false;
  if (list !== 'find') return state.view[list]?.entries === undefined;
  const runsCommand = input.key === 'enter' && getCurrentFindItem(state)?.command !== undefined;
  if (runsCommand || getFindQuery(state) === undefined) return false;
  const { query, isPartial = false } = state.view.findResults ?? {};
  // Only the key that picks all matches needs more than those on screen.
  return query !== getFindQuery(state) || (isPartial && PICK_ALL_MATCHES_KEYS.includes(input.key));
}
