import type { PaneMode } from '../../src/pane/protocol/requests.js';
import { getCurrentDocument } from '../state/reader-rows.js';
import { isTyping, type PanelName, type PaneState } from '../state/state.js';

/** A part of the screen that has its own keys. It decides which key groups apply. */
export type KeyContext =
  PanelName | 'page' | 'presets' | 'sessions' | 'suggestions' | 'reader' | 'diff' | 'find' | 'prompt';

/** One row of the key table: the keys, what they do, and how the help and the footer describe them. */
export interface KeyBinding {
  keys: readonly string[];
  description: string;
  run(state: PaneState): PaneState;
  /** The footer label for each context in which the footer offers the key. A function's label depends on the row. */
  hint?: Partial<Record<KeyContext, string | ((state: PaneState) => string | undefined)>>;
  /** Hints with a lower order come first, and are dropped last from a narrow footer. */
  hintOrder?: number;
  /** When this is false, the key falls through to the next binding. */
  when?(state: PaneState): boolean;
  /** When this is false, the footer omits the key, though it still works. */
  showsHint?(state: PaneState): boolean;
  onlyInMode?: PaneMode;
  /** The key acts on the row under the cursor, so it is queued until the engine has sent the rows. */
  needsRows?: boolean;
}

/** A section of the help: key bindings that apply in the same contexts. */
export interface KeyGroup {
  title: string;
  contexts: readonly KeyContext[];
  bindings: readonly KeyBinding[];
}

/** Returns the part of the screen that has the keyboard. */
export function getKeyContext(state: PaneState): KeyContext {
  const { prompt, reader, overlay, focus } = state;
  if (isTyping(state)) return prompt?.kind === 'find' ? 'find' : 'prompt';
  if (reader) return reader.target.kind === 'diff' || getCurrentDocument(state)?.diff ? 'diff' : 'reader';
  if (overlay?.kind === 'loadingSuggestions') return 'suggestions';
  if (overlay?.kind === 'suggestions' || overlay?.kind === 'presets' || overlay?.kind === 'sessions')
    return overlay.kind;
  return overlay ? 'page' : focus;
}
