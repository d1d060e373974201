import { moveInActiveList } from '../state/lists.js';
import { toggleAllPicks, togglePick } from '../state/picking.js';
import * as prompt from '../state/prompt.js';
import { readCurrentItem } from '../state/reading.js';
import type { PaneState } from '../state/state.js';
import { eraseText, insertText, moveCaret } from '../state/typing.js';
import type { KeyGroup } from './binding.js';

export const PICK_ALL_MATCHES_KEYS: readonly string[] = ['shift-tab', 'alt-a'];

const NEXT_MATCH_KEYS = ['down', 'ctrl-n'];
const PREVIOUS_MATCH_KEYS = ['up', 'ctrl-p'];
const isNavigatingMatches = ({ lastKey = '' }: PaneState): boolean =>
  [...NEXT_MATCH_KEYS, ...PREVIOUS_MATCH_KEYS, 'space'].includes(lastKey);

/** The part of `KEY_TABLE` for the find line and the other prompts. */
// biome-ignore format: one binding per line reads as a table
export const TYPING_KEYS: readonly KeyGroup[] = [
  {
    title: 'In find',
    contexts: ['find'],
    bindings: [
      { keys: ['enter'], description: 'Go to the match, or run the command', needsRows: true, run: prompt.submitPrompt },
      { keys: ['tab'], description: 'Pick or unpick the match', needsRows: true, hint: { find: 'pick' }, hintOrder: 1, run: togglePick },
      { keys: ['space'], description: 'Pick or unpick the match, right after moving to it', needsRows: true, when: isNavigatingMatches,
        run: togglePick },
      { keys: ['ctrl-v'], description: 'View the match in the reader', needsRows: true, hint: { find: 'view' }, run: readCurrentItem },
      { keys: PICK_ALL_MATCHES_KEYS, description: 'Pick or unpick all the matches', needsRows: true, hint: { find: 'all' },
        run: toggleAllPicks },
      { keys: NEXT_MATCH_KEYS, description: 'Next match', needsRows: true, run: (s) => moveInActiveList(s, 1, 'line') },
      { keys: PREVIOUS_MATCH_KEYS, description: 'Previous match', needsRows: true, run: (s) => moveInActiveList(s, -1, 'line') },
      { keys: ['pgdn'], description: 'Move a screen down', needsRows: true, run: (s) => moveInActiveList(s, 1, 'screen') },
      { keys: ['pgup'], description: 'Move a screen up', needsRows: true, run: (s) => moveInActiveList(s, -1, 'screen') },
    ],
  },
  {
    title: 'While typing',
    contexts: ['find', 'prompt'],
    bindings: [
      { keys: ['enter'], description: 'Submit', run: prompt.submitPrompt },
      { keys: ['esc'], description: 'Cancel. A task or a note is kept as a draft', run: prompt.closePrompt },
      { keys: ['tab'], description: 'In a note: attach it to the file under the cursor', when: (s) => s.prompt?.omitsSubject === true,
        hint: { prompt: 'attach file' }, run: prompt.toggleNoteSubject },
      { keys: ['tab'], description: 'In a note on code: detach it from the code', when: (s) => s.prompt?.on !== undefined,
        hint: { prompt: 'detach' }, run: prompt.toggleNoteSubject },
      { keys: ['left', 'ctrl-b'], description: 'Move one character left', run: (s) => moveCaret(s, -1, 'character') },
      { keys: ['right', 'ctrl-f'], description: 'Move one character right', run: (s) => moveCaret(s, 1, 'character') },
      { keys: ['alt-b', 'ctrl-left', 'alt-left'], description: 'Move one word left', run: (s) => moveCaret(s, -1, 'word') },
      { keys: ['alt-f', 'ctrl-right', 'alt-right'], description: 'Move one word right', run: (s) => moveCaret(s, 1, 'word') },
      { keys: ['home', 'ctrl-a'], description: 'Move to the start', run: (s) => moveCaret(s, -1, 'line') },
      { keys: ['end', 'ctrl-e'], description: 'Move to the end', run: (s) => moveCaret(s, 1, 'line') },
      { keys: ['backspace'], description: 'Erase the previous character', run: prompt.eraseBackOrClose },
      { keys: ['delete', 'ctrl-d'], description: 'Erase the next character', run: (s) => eraseText(s, 1, 'character') },
      { keys: ['alt-backspace', 'ctrl-backspace'], description: 'Erase the previous word', run: (s) => eraseText(s, -1, 'word') },
      { keys: ['alt-d', 'ctrl-delete'], description: 'Erase the next word', run: (s) => eraseText(s, 1, 'word') },
      { keys: ['ctrl-w'], description: 'Erase back to a space', run: (s) => eraseText(s, -1, 'bigWord') },
      { keys: ['ctrl-u'], description: 'Erase to the start', run: (s) => eraseText(s, -1, 'line') },
      { keys: ['ctrl-k'], description: 'Erase to the end', run: (s) => eraseText(s, 1, 'line') },
      { keys: ['ctrl-y'], description: 'Paste the last erased text', run: (s) => insertText(s, s.drafts.erased ?? '') },
    ],
  },
];
