import { currentEntry } from '../state/lists.js';
import type { State } from '../state/state.js';
import type { Binding, Place } from './binding.js';
import { KEY_TABLE } from './table.js';

export interface Hint {
  key: string;
  word: string;
}

export function bindingFor(state: State, key: string): Binding | undefined {
  return bindingsOf(state).find(({ keys }) => keys.includes(key));
}

/** What the footer offers here, the most useful first. */
export function hintsOf(state: State): Hint[] {
  const place = placeOf(state);
  const { row, action } = currentEntry(state) ?? {};
  const onPlainText = (place === 'page' || place === 'presets') && row === undefined && !action;
  return bindingsOf(state)
    .filter(({ needsRows }) => !(needsRows && onPlainText))
    .flatMap(({ keys: [key], hint }) => (key && hint?.[place] ? [{ key, word: hint[place] }] : []));
}

function bindingsOf(state: State): Binding[] {
  const place = placeOf(state);
  return KEY_TABLE.filter(({ places }) => places.includes(place))
    .flatMap(({ bindings }) => bindings)
    .filter(({ only }) => (only ?? state.mode) === state.mode);
}

function placeOf({ prompt, overlay, focus }: State): Place {
  if (prompt) return prompt.kind === 'find' ? 'find' : 'prompt';
  if (overlay?.kind === 'proposal' || overlay?.kind === 'awaited') return 'proposal';
  if (overlay?.kind === 'presets') return 'presets';
  return overlay ? 'page' : focus;
}
