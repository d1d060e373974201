import {
  getChecksLabel,
  hasUnreadFiles,
  isOnProblem,
  moveOneRow,
  openReview,
  requestNextCheckStep,
} from '../state/changes.js';
import { moveInActiveList } from '../state/lists.js';
import * as navigation from '../state/navigation.js';
import * as picking from '../state/picking.js';
import * as prompt from '../state/prompt.js';
import * as reading from '../state/reading.js';
import { addEffect, PANEL_NAMES, requestAction } from '../state/state.js';
import { foldCurrentRow, unfoldCurrentRow } from '../state/tree.js';
import type { KeyContext, KeyGroup } from './binding.js';
import { CHANGES_KEYS } from './changes-keys.js';
import { buildHelpPage } from './help.js';
import { READER_KEYS } from './reader-keys.js';
import { TYPING_KEYS } from './typing-keys.js';

const BROWSING_CONTEXTS: readonly KeyContext[] = [...PANEL_NAMES, 'page', 'presets', 'sessions'];
const NON_TYPING_CONTEXTS: readonly KeyContext[] = [...BROWSING_CONTEXTS, 'reader', 'diff', 'suggestions'];

/** All key bindings. They drive key dispatch, the footer, the help and docs/keys.md. The first that matches wins. */
// biome-ignore format: one binding per line reads as a table
export const KEY_TABLE: readonly KeyGroup[] = [
  {
    title: 'Move',
    contexts: NON_TYPING_CONTEXTS,
    bindings: [
      { keys: ['down', 'j'], description: 'Move down', needsRows: true, run: (s) => moveOneRow(s, 1) },
      { keys: ['up', 'k'], description: 'Move up', needsRows: true, run: (s) => moveOneRow(s, -1) },
      { keys: ['pgdn', 'ctrl-f'], description: 'Move a screen down', needsRows: true, run: (s) => moveInActiveList(s, 1, 'screen') },
      { keys: ['pgup', 'ctrl-b'], description: 'Move a screen up', needsRows: true, run: (s) => moveInActiveList(s, -1, 'screen') },
      { keys: ['ctrl-d'], description: 'Move half a screen down', needsRows: true, run: (s) => moveInActiveList(s, 0.5, 'screen') },
      { keys: ['ctrl-u'], description: 'Move half a screen up', needsRows: true, run: (s) => moveInActiveList(s, -0.5, 'screen') },
      { keys: ['home'], description: 'Go to the first row', needsRows: true, run: (s) => moveInActiveList(s, -Infinity, 'line') },
      { keys: ['end', 'G'], description: 'Go to the last row', needsRows: true, run: (s) => moveInActiveList(s, Infinity, 'line') },
    ],
  },
  ...CHANGES_KEYS,
  {
    title: 'Tree',
    contexts: ['resources'],
    bindings: [
      { keys: ['right', 'l'], description: 'Unfold a folder, or a file into its symbols', needsRows: true, run: unfoldCurrentRow },
      { keys: ['left', 'h'], description: 'Fold, or go to the parent', needsRows: true, run: foldCurrentRow },
    ],
  },
  {
    title: 'In presets',
    contexts: ['presets'],
    bindings: [
      { keys: ['space'], description: 'Add the preset to the current picks', onlyInMode: 'pane', needsRows: true, hint: { presets: 'add' },
        run: (s) => navigation.requestPresetAction(s, 'addPreset') },
      { keys: ['n'], description: 'Save the current picks as a preset', onlyInMode: 'pane', hint: { presets: 'new' },
        run: (s) => prompt.openPrompt(s, 'presetName') },
      { keys: ['D'], description: 'Delete the preset (asks first)', onlyInMode: 'pane', needsRows: true, hint: { presets: 'delete' },
        run: (s) => navigation.requestPresetAction(s, 'deletePreset') },
    ],
  },
  {
    title: 'In sessions',
    contexts: ['sessions'],
    bindings: [
      { keys: ['n'], description: 'Start a new session', onlyInMode: 'pane', hint: { sessions: 'new' },
        run: (s) => prompt.openPrompt(s, 'sessionName') },
    ],
  },
  {
    title: 'Pick',
    contexts: BROWSING_CONTEXTS,
    bindings: [
      { keys: ['space'], description: 'Pick or unpick; mark a note done; switch an identity file on or off', needsRows: true,
        hint: { resources: picking.getToggleLabel, agent: picking.getToggleLabel, graph: picking.getToggleLabel,
          page: picking.getToggleLabel, identity: 'on/off' }, hintOrder: 10, showsHint: picking.canPick, run: picking.togglePick },
      { keys: ['m'], description: 'Cycle the level: tree, map, whole', needsRows: true, hint: { resources: 'level' }, hintOrder: 45,
        showsHint: picking.hasLevels, run: picking.cycleLevel },
      { keys: ['/'], description: 'Find a path, a symbol or text, or run a command', hint: { resources: 'find' }, hintOrder: 42,
        run: (s) => prompt.openPrompt(s, 'find') },
      { keys: ['a'], description: 'Pick or unpick the whole project. In a list, the current section', needsRows: true,
        hint: { page: 'pick all' }, showsHint: picking.canPick, run: picking.toggleAllPicks },
      { keys: ['o'], description: 'List the picks, largest first', hint: { resources: 'picked' }, hintOrder: 60,
        run: (s) => navigation.togglePage(s, { kind: 'picked' }) },
      { keys: ['c'], description: 'Clear all picks', run: (s) => requestAction(s, { kind: 'clear' }) },
      { keys: ['enter'], description: 'Save the picks and exit', onlyInMode: 'select', hint: { resources: 'confirm', page: 'confirm' },
        hintOrder: 5, run: (s) => requestAction(s, { kind: 'saveSelection' }, { label: 'saving' }) },
    ],
  },
  {
    title: 'View',
    contexts: BROWSING_CONTEXTS,
    bindings: [
      { keys: ['v'], description: 'View the file, diff or folder contents in the reader', needsRows: true, hintOrder: 20,
        hint: { resources: 'view', graph: 'view', page: 'view', identity: 'view', context: 'search' },
        showsHint: picking.canRead, run: reading.readCurrentItem },
      { keys: ['J'], description: 'Scroll the preview down', run: (s) => reading.scrollPreview(s, 1) },
      { keys: ['K'], description: 'Scroll the preview up', run: (s) => reading.scrollPreview(s, -1) },
      { keys: ['g'], description: 'Rebuild the graph and show its summary. `gg` goes to the first row', onlyInMode: 'pane',
        hint: { resources: 'graph', graph: 'rebuild' }, hintOrder: 60, run: navigation.rebuildGraphOrGoToTop },
      { keys: ['enter'], description: 'Show outline, imports, importers and callers. In a list, go to the item', onlyInMode: 'pane',
        needsRows: true, hintOrder: 48, run: navigation.openCurrentItem,
        hint: { resources: navigation.getOpenLabel, agent: navigation.getOpenLabel, graph: 'go to', identity: 'view', page: navigation.getOpenLabel, presets: 'load', sessions: 'switch' } },
      { keys: ['tab'], description: 'Enlarge the next panel. The last one shows the full context', onlyInMode: 'pane', hintOrder: 55,
        hint: { changes: 'tree', resources: 'panel', agent: 'panel', graph: 'panel', identity: 'panel', context: 'panel' },
        run: (s) => navigation.cycleFocus(s, 1) },
      { keys: ['shift-tab'], description: 'Enlarge the previous panel', onlyInMode: 'pane', run: (s) => navigation.cycleFocus(s, -1) },
      { keys: ['!'], description: 'List errors, secrets, and reduced or skipped files', onlyInMode: 'pane',
        run: (s) => navigation.togglePage(s, { kind: 'notices' }) },
    ],
  },
  {
    title: 'Agent',
    contexts: BROWSING_CONTEXTS,
    bindings: [
      { keys: ['r'], description: 'Review unread changes. If there are none, the last turn or the branch', onlyInMode: 'pane', hintOrder: 1,
        hint: { changes: 'review', resources: 'review', agent: 'review' }, showsHint: hasUnreadFiles, run: openReview },
      { keys: ['t'], description: 'List the turns with their prompts', onlyInMode: 'pane', hintOrder: 43,
        hint: { changes: 'turns', resources: 'turns', agent: 'turns' }, showsHint: (s) => !!s.view.status?.turn,
        run: (s) => navigation.togglePage(s, { kind: 'turns' }) },
      { keys: ['E'], description: "Run the project's checks, or cancel them. The first time, it asks to allow them", onlyInMode: 'pane', hintOrder: 41,
        hint: { changes: getChecksLabel, resources: getChecksLabel, agent: getChecksLabel }, run: requestNextCheckStep },
      { keys: ['w'], description: 'Switch to the next conversation, in any worktree', onlyInMode: 'pane', hintOrder: 43,
        hint: { changes: 'next conversation', resources: 'next conversation', agent: 'next conversation' },
        showsHint: (s) => !!s.view.agent?.conversationCount,
        run: (s) => requestAction({ ...s, followsTurn: true }, { kind: 'switchConversation' }, { blocksRowKeys: true }) },
      { keys: ['n'], description: 'Write a note for the agent', onlyInMode: 'pane', needsRows: true,
        hint: { changes: 'note', resources: 'note' }, hintOrder: 40, run: prompt.openNotePrompt },
      { keys: ['N'], description: 'Write a note that asks the agent to fix the problems', onlyInMode: 'pane', hint: { changes: 'ask to fix', page: 'ask to fix' }, hintOrder: 7,
        showsHint: isOnProblem, run: (s) => requestAction(s, { kind: 'noteProblems' }) },
      { keys: ['A'], description: 'Pick everything that the agent read or edited', onlyInMode: 'pane', hint: { agent: 'pick all' }, hintOrder: 49,
        run: (s) => requestAction(s, { kind: 'pickAgentFiles' }) },
      { keys: ['W'], description: "Switch to the agent's git worktree, or back", onlyInMode: 'pane',
        run: (s) => requestAction(s, { kind: 'followAgent' }) },
      { keys: ['H'], description: 'Turn hints (likely files for each prompt) on or off', onlyInMode: 'pane', run: (s) => requestAction(s, { kind: 'toggleHints' }) },
      { keys: ['C'], description: 'Connect the installed agents', onlyInMode: 'pane',
        run: (s) => requestAction(s, { kind: 'connect' }, { label: 'connecting' }) },
    ],
  },
  {
    title: 'Context',
    contexts: BROWSING_CONTEXTS,
    bindings: [
      { keys: ['s'], description: 'Suggest picks for a task that you type or paste', onlyInMode: 'pane', hint: { resources: 'suggest' },
        hintOrder: 30, run: (s) => prompt.openPrompt(s, 'task') },
      { keys: ['b'], description: "Pick this git branch's diff and related code", onlyInMode: 'pane', hint: { resources: 'branch' }, hintOrder: 60,
        run: (s) => requestAction(s, { kind: 'pickBranch' }, { label: 'reading the branch' }) },
      { keys: ['B'], description: 'Restore the picks last used on this git branch', onlyInMode: 'pane',
        run: (s) => requestAction(s, { kind: 'answerBranchOffer', answer: 'restore' }) },
      { keys: ['I'], description: 'Bring the task items of the last conversation into the new one', onlyInMode: 'pane',
        run: (s) => requestAction(s, { kind: 'carry' }) },
      { keys: ['d'], description: 'Pick the row and the declarations that it uses', onlyInMode: 'pane', needsRows: true, hintOrder: 60,
        hint: { resources: 'deps' }, showsHint: picking.hasLevels, run: (s) => navigation.requestRowAction(s, 'addDependencies', 'following imports') },
      { keys: ['p'], description: 'Load, add, save or delete a preset', onlyInMode: 'pane',
        run: (s) => navigation.togglePage(s, { kind: 'presets' }) },
      { keys: ['S'], description: 'Switch to another session', onlyInMode: 'pane', run: (s) => navigation.togglePage(s, { kind: 'sessions' }) },
      { keys: ['O'], description: 'Include or exclude the graph summary in the context', onlyInMode: 'pane',
        hint: { graph: 'send on/off' }, hintOrder: 60, run: (s) => requestAction(s, { kind: 'toggleSummary' }) },
      { keys: ['+', '='], description: 'Raise the token budget', onlyInMode: 'pane', run: (s) => requestAction(s, { kind: 'stepBudget', step: 1 }) },
      { keys: ['-'], description: 'Lower the token budget', onlyInMode: 'pane', run: (s) => requestAction(s, { kind: 'stepBudget', step: -1 }) },
      { keys: ['e'], description: 'Edit the file or identity file in $EDITOR', onlyInMode: 'pane', needsRows: true,
        hint: { identity: 'edit' }, run: (s) => navigation.requestRowAction(s, 'edit') },
      { keys: ['y'], description: 'Copy the context to the clipboard', onlyInMode: 'pane', hint: { context: 'copy' }, hintOrder: 10,
        run: (s) => requestAction(s, { kind: 'copy' }) },
      { keys: ['x'], description: "Allow sending this file's secrets, or stop allowing it", onlyInMode: 'pane', needsRows: true,
        run: (s) => navigation.requestRowAction(s, 'toggleSecrets') },
    ],
  },
  ...READER_KEYS,
  {
    title: 'In suggestions',
    contexts: ['suggestions'],
    bindings: [
      { keys: ['enter'], description: 'Pick the checked suggestions, and save the task as a note', onlyInMode: 'pane', needsRows: true,
        hint: { suggestions: 'accept' }, run: picking.acceptSuggestions },
      { keys: ['space'], description: 'Check or uncheck the suggestion', onlyInMode: 'pane', needsRows: true, hint: { suggestions: 'check' },
        run: picking.toggleCandidate },
      { keys: ['a'], description: 'Check all, or none', onlyInMode: 'pane', needsRows: true, hint: { suggestions: 'all' },
        run: picking.toggleAllCandidates },
      { keys: ['v'], description: 'View the file', onlyInMode: 'pane', needsRows: true, hint: { suggestions: 'view' }, run: reading.readCurrentItem },
      { keys: ['+', '='], description: 'Suggest more: about twice as many tokens, up to the budget', onlyInMode: 'pane', needsRows: true,
        hint: { suggestions: 'more' }, run: picking.requestMoreSuggestions },
      { keys: ['m'], description: 'Cycle its level', onlyInMode: 'pane', needsRows: true, hint: { suggestions: 'level' },
        run: picking.cycleCandidateLevel },
    ],
  },
  ...TYPING_KEYS,
  {
    title: 'General',
    contexts: NON_TYPING_CONTEXTS,
    bindings: [
      { keys: ['u'], description: "Undo the last revert or change to the picks or notes, even the agent's. Also a read mark, while changes are on screen", onlyInMode: 'pane',
        run: (s) => requestAction(s, { kind: 'undo', includesMarks: s.shownChanges !== undefined }, { blocksRowKeys: s.reader !== undefined }) },
      { keys: ['U', 'ctrl-r'], description: 'Redo', onlyInMode: 'pane', run: (s) => requestAction(s, { kind: 'redo' }) },
      { keys: ['M'], description: 'Turn mouse capture on or off', run: navigation.toggleMouse },
      { keys: ['esc'], description: 'Go back', run: navigation.goBack, hintOrder: 98,
        hint: { agent: 'back', graph: 'back', identity: 'back', context: 'back', page: 'back', presets: 'back',
          sessions: 'back', suggestions: 'discard' } },
      { keys: ['q'], description: 'Quit', hint: { changes: 'quit', resources: 'quit' }, hintOrder: 90, run: navigation.quit },
      { keys: ['?'], description: 'Show this help', hint: { changes: 'help', resources: 'help', reader: 'help', diff: 'help' }, hintOrder: 99,
        run: (s) => navigation.showHelp(s, buildHelpPage(KEY_TABLE, s)) },
    ],
  },
  {
    title: 'Anywhere',
    contexts: [...NON_TYPING_CONTEXTS, 'find', 'prompt'],
    bindings: [
      { keys: ['ctrl-c'], description: 'Quit', run: navigation.quit },
      { keys: ['ctrl-z'], description: 'Suspend to the shell', run: (s) => addEffect(s, { type: 'suspend' }) },
      { keys: ['ctrl-l'], description: 'Redraw the screen', run: (s) => addEffect(s, { type: 'repaint' }) },
    ],
  },
];
