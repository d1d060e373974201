import { getCurrentFileHeading } from '../state/file-headings.js';
import { moveInActiveList } from '../state/lists.js';
import { openNotePrompt, openPrompt } from '../state/prompt.js';
import {
  canShowSideBySide,
  getCurrentDocument,
  getCurrentLine,
  getReaderLayout,
  isSideBySide,
} from '../state/reader-rows.js';
import * as reading from '../state/reading.js';
import { isSelecting } from '../state/reading.js';
import * as reverting from '../state/reverting.js';
import { isConfirmingRevert } from '../state/reverting.js';
import * as review from '../state/reviewing.js';
import type { PaneState } from '../state/state.js';
import type { KeyGroup } from './binding.js';

const isSearching = (state: PaneState): boolean => state.reader?.search !== undefined && !isSelecting(state);
const isBrowsing = (state: PaneState): boolean => !isSelecting(state);
const canRevert = (state: PaneState): boolean => getCurrentDocument(state)?.canRevert === true;
const isOnCode = (state: PaneState): boolean => isBrowsing(state) && getCurrentLine(state)?.number !== undefined;
const isInDiffFile = (state: PaneState): boolean => isBrowsing(state) && getCurrentFileHeading(state) !== undefined;
const hasUnreadFiles = (state: PaneState): boolean =>
  getReaderLayout(state).headings.some(({ line }) => !line.file?.isRead);
const getMarkLabel = (state: PaneState): string =>
  getCurrentFileHeading(state)?.line.file?.isRead ? 'mark unread' : 'mark read';

/** The part of `KEY_TABLE` for the reader and the review. */
// biome-ignore format: one binding per line reads as a table
export const READER_KEYS: readonly KeyGroup[] = [
  {
    title: 'In a review',
    contexts: ['diff'],
    bindings: [
      { keys: ['r'], description: 'Mark the file as read and go to the next, or mark it unread', onlyInMode: 'pane', needsRows: true,
        hint: { diff: getMarkLabel }, hintOrder: 12, showsHint: isInDiffFile, run: review.toggleRead },
      { keys: ['R'], description: 'Mark all files as read', onlyInMode: 'pane', needsRows: true,
        hint: { diff: 'all read' }, hintOrder: 40, showsHint: (s) => isBrowsing(s) && hasUnreadFiles(s), run: review.markAllAsRead },
      { keys: ['x'], description: 'Revert the selected lines, or the hunk (asks first)', onlyInMode: 'pane', needsRows: true, hintOrder: 16,
        hint: { diff: 'revert' }, showsHint: (s) => canRevert(s) && (isSelecting(s) || !!reverting.getHunkAtCursor(s)), run: reverting.revertHunkOrLines },
      { keys: ['X'], description: 'Revert the file (asks first)', onlyInMode: 'pane', needsRows: true, hintOrder: 17,
        hint: { diff: 'revert file' }, showsHint: (s) => canRevert(s) && isInDiffFile(s), run: reverting.revertFile },
      { keys: ['T'], description: 'Revert the turn. Among unread changes, the last that changed the file (asks first)', onlyInMode: 'pane',
        needsRows: true, hintOrder: 19, hint: { diff: 'revert turn' }, showsHint: (s) => canRevert(s) && isBrowsing(s), run: reverting.revertTurn },
      { keys: ['z'], description: "Unfold or fold the file's whitespace, moved and generated changes", needsRows: true,
        hint: { diff: 'unfold' }, hintOrder: 2, showsHint: (s) => getCurrentLine(s)?.kind === 'fold', run: (s) => review.adjustCurrentFile(s, 'toggleFolds') },
      { keys: ['+', '='], description: "Show more lines around the file's changes", needsRows: true,
        hint: { diff: 'context' }, hintOrder: 45, showsHint: isInDiffFile, run: (s) => review.adjustCurrentFile(s, 'moreContext') },
      { keys: ['-'], description: 'Show fewer lines around them', needsRows: true, run: (s) => review.adjustCurrentFile(s, 'lessContext') },
      { keys: ['|'], description: 'Switch between one column and side by side', when: canShowSideBySide, hintOrder: 56,
        hint: { diff: (s) => (isSideBySide(s) ? 'one column' : 'side by side') }, showsHint: isBrowsing, run: review.toggleSideBySide },
      { keys: ['tab'], description: 'Switch diff: unread changes, this turn, this branch', onlyInMode: 'pane', needsRows: true,
        hint: { diff: 'other diff' }, hintOrder: 55, showsHint: isBrowsing, run: (s) => review.cycleDiffScope(s, 1) },
      { keys: ['shift-tab'], description: 'Switch to the previous diff', onlyInMode: 'pane', needsRows: true,
        run: (s) => review.cycleDiffScope(s, -1) },
    ],
  },
  {
    title: 'Confirming a revert',
    contexts: ['prompt'],
    bindings: [
      { keys: ['enter'], description: 'Revert, and tell the agent the reason that you typed', when: isConfirmingRevert, needsRows: true,
        hint: { prompt: 'revert' }, showsHint: canRevert, run: reverting.confirmRevert },
      { keys: ['esc'], description: 'Cancel', when: isConfirmingRevert, hint: { prompt: 'cancel' }, run: reverting.cancelRevert },
      { keys: ['down', 'pgdn'], description: 'Scroll down', when: isConfirmingRevert, run: (s) => reading.scrollPreview(s, 1) },
      { keys: ['up', 'pgup'], description: 'Scroll up', when: isConfirmingRevert, run: (s) => reading.scrollPreview(s, -1) },
    ],
  },
  {
    title: 'In the reader',
    contexts: ['reader', 'diff'],
    bindings: [
      { keys: [']'], description: 'Next hunk, symbol or section', needsRows: true, hint: { reader: 'symbol', diff: 'hunk' }, hintOrder: 11,
        showsHint: (s) => isBrowsing(s) && getReaderLayout(s).hasLandmarks, run: (s) => reading.jumpToLandmark(s, 1) },
      { keys: ['['], description: 'Previous hunk, symbol or section', needsRows: true, run: (s) => reading.jumpToLandmark(s, -1) },
      { keys: ['}'], description: 'Next file', needsRows: true, hint: { diff: 'file' },
        showsHint: (s) => isBrowsing(s) && getReaderLayout(s).headings.length > 1, run: (s) => reading.jumpToFile(s, 1) },
      { keys: ['{'], description: 'Previous file', needsRows: true, run: (s) => reading.jumpToFile(s, -1) },
      { keys: ['g'], description: 'Go to the first line', needsRows: true, run: (s) => moveInActiveList(s, -Infinity, 'line') },
      { keys: ['/'], description: 'Search. `:30` goes to that line', needsRows: true, hint: { reader: 'search', diff: 'search' },
        showsHint: isBrowsing, run: (s) => openPrompt(s, 'search') },
      { keys: ['n'], description: 'During a search: next match', when: isSearching, needsRows: true, hintOrder: 1,
        hint: { reader: 'next', diff: 'next' }, run: (s) => reading.goToNextMatch(s, 1) },
      { keys: ['N'], description: 'During a search: previous match', when: isSearching, needsRows: true,
        run: (s) => reading.goToNextMatch(s, -1) },
      { keys: ['v', 'V'], description: 'Start or cancel a selection of lines', needsRows: true, hintOrder: 20,
        hint: { reader: 'select', diff: 'select' }, showsHint: isBrowsing, run: reading.toggleSelection },
      { keys: ['shift-down'], description: 'Extend the selection down', needsRows: true, run: (s) => reading.extendSelection(s, 1) },
      { keys: ['shift-up'], description: 'Extend the selection up', needsRows: true, run: (s) => reading.extendSelection(s, -1) },
      { keys: ['space'], description: 'Pick the selection. Without one, pick or unpick the enclosing symbol, or mark a note done',
        needsRows: true, hint: { reader: 'pick' }, hintOrder: 10, showsHint: reading.canPickInReader, run: reading.pickInReader },
      { keys: ['n', 'c'], description: 'Write a note on the selection or the line', onlyInMode: 'pane', needsRows: true, hintOrder: 15,
        hint: { reader: 'note', diff: 'note' }, run: openNotePrompt },
      { keys: ['enter'], description: 'From a diff, a map or a list, open the whole file at this line', needsRows: true,
        hint: { reader: 'open', diff: 'open' }, hintOrder: 23, showsHint: (s) => isBrowsing(s) && review.canOpenFile(s), run: review.openFileAtCursor },
      { keys: ['d'], description: 'Go to the definition of a name on this line. Esc comes back', needsRows: true, hintOrder: 46,
        hint: { reader: 'definition', diff: 'definition' }, showsHint: isOnCode, run: (s) => reading.followNameAtCursor(s, 'goToDefinition') },
      { keys: ['C'], description: 'List the callers of the function on this line, or around it', needsRows: true, hintOrder: 47,
        hint: { reader: 'callers', diff: 'callers' }, showsHint: isOnCode, run: (s) => reading.followNameAtCursor(s, 'listCallers') },
      { keys: ['y'], description: 'Copy the selection or the line', needsRows: true, hint: { reader: 'copy', diff: 'copy' },
        showsHint: isSelecting, run: reading.copySelection },
      { keys: ['e'], description: 'Edit the file at this line', onlyInMode: 'pane', needsRows: true, hint: { reader: 'edit' }, hintOrder: 60,
        showsHint: (s) => isBrowsing(s) && !!reading.getCursorFileLine(s), run: reading.editAtCursor },
      { keys: ['esc'], description: 'Cancel the selection, end the search, or close the reader', hintOrder: 18,
        hint: { reader: 'back', diff: 'back' }, run: reading.escapeReader },
      { keys: ['q', 'left', 'h'], description: 'Close the reader', run: reading.closeReader },
    ],
  },
];
