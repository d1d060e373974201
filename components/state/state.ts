import type { NoteTarget, ReadTarget } from '../../src/pane/document.js';
import type { PaneAction, Suggestion } from '../../src/pane/protocol/actions.js';
import type { PageRequest, PaneMode } from '../../src/pane/protocol/requests.js';
import type { PaneRow, RowMark } from '../../src/pane/protocol/rows.js';
import type { ChangesView, PanePage, PaneView } from '../../src/pane/protocol/views.js';
import type { RowId } from '../../src/pane/row-id.js';
import type { PatchBases } from '../../src/pane/view-patches.js';
import type { TerminalColors } from '../text/theme.js';
import type { ListCursor } from './cursor.js';

/** The panels in the order that Tab visits them. */
export const PANEL_NAMES = ['changes', 'resources', 'agent', 'graph', 'identity', 'context'] as const;
export type PanelName = (typeof PANEL_NAMES)[number];

/** Every list that has its own cursor. */
export type ListName = PanelName | 'find' | 'page' | 'reader';

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface ScreenPoint {
  x: number;
  y: number;
}

/** A suggested file, and whether the user has chosen it. `tokens` is unknown once the user has changed its level. */
export interface SuggestionCandidate extends Omit<Suggestion, 'tokens'> {
  tokens?: number;
  chosen: boolean;
}

/** The page that covers the panels until Esc: an engine page, the suggestions, or the help and what it covers. */
export type PaneOverlay =
  | PageRequest
  | { kind: 'help'; page: PanePage; previous: Pick<PaneState, 'overlay' | 'reader' | 'prompt' | 'cursors'> }
  /** `tokens` is the size that the user asked for, and `earlier` the smaller suggestion that it replaces. */
  | {
      kind: 'loadingSuggestions';
      task: string;
      actionId: number;
      tokens?: number;
      earlier?: readonly SuggestionCandidate[];
    }
  | { kind: 'suggestions'; task: string; tokens?: number; candidates: readonly SuggestionCandidate[] };

/** The footer's text input: its purpose (find, task, note, search or a name), and the text around the caret. */
export interface PromptState {
  kind: 'find' | 'task' | 'presetName' | 'sessionName' | 'note' | 'search' | 'revertReason';
  /** The text before and after the caret. */
  before: string;
  after: string;
  /** What a note is attached to, unless `omitsSubject` is set. */
  on?: NoteTarget;
  omitsSubject?: boolean;
  /** The find line to restore when this prompt closes, if the reader was opened from it. */
  suspendedFind?: PromptState;
}

/** The open reader. It covers everything else, which is unchanged when it closes. */
interface ReaderState {
  target: ReadTarget;
  /** The id of the row at which the selection began. */
  selectionAnchor?: string;
  search?: string;
  /** The position of the current search match, such as `2 of 3 matches`. */
  matchPosition?: string;
  /** The reader that this one was opened from. Its `savedCursor` is restored on return. */
  previous?: ReaderState;
  savedCursor?: ListCursor;
}

export type MouseInput = { type: 'mouse'; action: 'press' | 'drag' | 'wheelUp' | 'wheelDown' } & ScreenPoint;
export type UserInput = { type: 'key'; key: string } | { type: 'paste'; text: string } | MouseInput;

/** A side effect that the reducer requests: run an engine action, open the editor, copy, quit, suspend or repaint. */
export type PaneEffect =
  | { type: 'action'; actionId: number; action: PaneAction }
  | { type: 'edit'; file: string; line?: number }
  | { type: 'copy'; text: string }
  | { type: 'quit'; exitMessage?: string }
  | { type: 'suspend' | 'repaint' };

/** An action that the engine has not finished. */
interface PendingAction {
  actionId: number;
  /** Shown in the footer while a slow action runs. */
  label?: string;
  /** The mark that a row is expected to get, shown before the engine confirms it. */
  optimisticMark?: { row: RowId; mark: RowMark };
  /** Keys that act on rows wait for this action, because it changes which rows there are. */
  blocksRowKeys?: boolean;
  /** A note's text, restored as a draft if saving the note fails. */
  noteDraft?: string;
}

/** The loaded children of each tree row. */
export type ChildRows = ReadonlyMap<RowId, readonly PaneRow[]>;

/** The screen's immutable state: engine data, focus, cursors, the open page, reader and prompt, and pending work. */
export interface PaneState {
  mode: PaneMode;
  size: TerminalSize;
  colors: TerminalColors;
  /** Whether the pane captures the mouse. Undefined until the user toggles it. */
  mouse?: boolean;
  /** Whether diffs are shown side by side. Until the user toggles it, the width decides. */
  prefersSideBySide?: boolean;
  view: PaneView;
  /** The changes on screen. They lag behind `view.changes` while new rows would move the ones that the user is browsing. */
  shownChanges?: ChangesView;
  /** The picks that are repeated at the top of the tree, because their own rows were out of sight. */
  pinnedPicks: readonly PaneRow[];
  /** Whether the user has pressed a key or used the mouse within the last moment. */
  isUserActive: boolean;
  /** Whether there has been no input since the latest turn started, so that the cursor may move to its changes. */
  followsTurn: boolean;
  patchBases: PatchBases;
  childRows: ChildRows;
  unfolded: ReadonlySet<RowId>;
  focus: PanelName;
  cursors: Partial<Record<ListName, ListCursor>>;
  overlay?: PaneOverlay;
  reader?: ReaderState;
  prompt?: PromptState;
  /** Text that was left unsubmitted with Esc, and the text that Ctrl-Y restores. */
  drafts: Partial<Record<'task' | 'note' | 'erased', string>>;
  lastKey?: string;
  /** The focus before `g`, restored if a second `g` makes it `gg`. */
  focusBeforeGraph?: Pick<PaneState, 'focus' | 'overlay'>;
  /** Shown until the next key, so that no timer is needed. */
  message?: { text: string; isError: boolean };
  pendingActions: readonly PendingAction[];
  nextActionId: number;
  /** Input that is queued until the rows that it acts on have arrived. */
  typeahead: readonly UserInput[];
  effects: readonly PaneEffect[];
}

export function createInitialState(mode: PaneMode, size: TerminalSize): PaneState {
  return {
    mode,
    size,
    colors: {},
    drafts: {},
    view: {},
    patchBases: {},
    pinnedPicks: [],
    isUserActive: false,
    followsTurn: true,
    childRows: new Map(),
    unfolded: new Set(),
    focus: 'resources',
    cursors: {},
    pendingActions: [],
    nextActionId: 1,
    typeahead: [],
    effects: [],
  };
}

/** Queues a side effect, which the store performs after the reducer returns. */
export function addEffect(state: PaneState, effect: PaneEffect): PaneState {
  return { ...state, effects: [...state.effects, effect] };
}

/** Sends an action to the engine, and records it as pending until the engine replies. */
export function requestAction(state: PaneState, action: PaneAction, options?: Partial<PendingAction>): PaneState {
  const actionId = state.nextActionId;
  const pendingActions = [...state.pendingActions, { ...options, actionId }];
  return addEffect({ ...state, pendingActions, nextActionId: actionId + 1 }, { type: 'action', actionId, action });
}

/** Shows a message in the footer until the next key. */
export function showMessage(state: PaneState, text: string, isError: boolean = false): PaneState {
  return { ...state, message: { text, isError } };
}

/** Opens a page over the panels or, with undefined, closes it. Either way, the reader closes. */
export function setOverlay(state: PaneState, overlay: PaneOverlay | undefined): PaneState {
  return setCursor({ ...state, overlay, reader: undefined }, 'page', undefined);
}

/** Opens, replaces or closes the reader, and resets its cursor. */
export function setReader(state: PaneState, reader: ReaderState | undefined): PaneState {
  return setCursor({ ...state, reader }, 'reader', undefined);
}

/** Changes fields of the reader's state, if the reader is open. */
export function updateReader(state: PaneState, change: Partial<ReaderState>): PaneState {
  return state.reader ? { ...state, reader: { ...state.reader, ...change } } : state;
}

/** Saves or clears text to restore later: an unsubmitted task or note, or the erased text that Ctrl-Y inserts. */
export function setDraft(state: PaneState, name: keyof PaneState['drafts'], text: string | undefined): PaneState {
  return { ...state, drafts: { ...state.drafts, [name]: text } };
}

export function getPromptText({ before, after }: PromptState): string {
  return before + after;
}

/** Returns the list that the movement keys act on. */
export function getActiveList(state: PaneState): ListName {
  return state.reader ? 'reader' : getListBehindReader(state);
}

/** Returns the list that is active when the reader is closed. */
export function getListBehindReader(state: PaneState): ListName {
  if (getFindPrompt(state)) return 'find';
  return state.overlay ? 'page' : state.focus;
}

/** Whether the pane captures the mouse. It does not until the config has loaded. */
export function usesMouse({ mouse, view: { status } }: PaneState): boolean {
  return mouse ?? (status !== undefined && status.mouse !== false);
}

export function setCursor(state: PaneState, name: ListName, cursor: ListCursor | undefined): PaneState {
  return { ...state, cursors: { ...state.cursors, [name]: cursor } };
}

/** Whether keys go to a prompt. The find line stays open, but inactive, while one of its matches is in the reader. */
export function isTyping({ prompt, reader }: PaneState): boolean {
  return prompt !== undefined && !(reader && prompt.kind === 'find');
}

/** Returns the find line if it is open, even while another prompt covers it. */
export function getFindPrompt({ prompt }: PaneState): PromptState | undefined {
  return prompt?.kind === 'find' ? prompt : prompt?.suspendedFind;
}
