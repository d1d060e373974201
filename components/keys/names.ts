import type { Key } from 'ink';

const SPECIAL: readonly (readonly [keyof Key, string])[] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'pgup'],
  ['pageDown', 'pgdn'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['escape', 'esc'],
  ['backspace', 'backspace'],
  ['delete', 'delete'],
];

const CHARACTERS: Readonly<Record<string, string>> = { ' ': 'space', '\r': 'enter', '\n': 'enter', '\t': 'tab' };

/** The names of the keys in one piece of input. Fast typing arrives as one string, such as `jjj`. */
export function keyNames(input: string, key: Key): string[] {
  if (key.tab) return [key.shift ? 'shift-tab' : 'tab'];
  const special = SPECIAL.find(([flag]) => key[flag])?.[1];
  const names = special ? [special] : key.ctrl ? [`ctrl-${input}`] : [...input].map(nameOfCharacter);
  // Nothing is bound to Alt, and Esc with a key hard on its heels looks the same.
  return key.meta ? ['esc', ...names] : names;
}

/** What a key types into a prompt, if anything. */
export function textOfKey(name: string): string | undefined {
  if (name === 'space') return ' ';
  return [...name].length === 1 ? name : undefined;
}

function nameOfCharacter(character: string): string {
  const code = character.charCodeAt(0);
  return CHARACTERS[character] ?? (code < 32 ? `ctrl-${String.fromCharCode(code + 96)}` : character);
}
