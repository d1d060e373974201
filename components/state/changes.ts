// The key handlers of the Changes panel.
import type { ChangedFile } from '../../src/pane/protocol/rows.js';
import { getChangedFileId } from './change-items.js';
import { findSlotByName } from './layout.js';
import { getCurrentEntry, getListItems, moveInActiveList } from './lists.js';
import { openReader } from './reading.js';
import { openRevertConfirmation } from './reverting.js';
import { getActiveList, type PaneState, requestAction, setCursor, setOverlay, showMessage } from './state.js';

const NO_CHANGED_FILE_MESSAGE = 'Move the cursor to a changed file first.';

/** Returns the changed file under the cursor. */
export function getCurrentChangedFile(state: PaneState): ChangedFile | undefined {
  return getCurrentEntry(state)?.changedFile;
}

/** Whether the Changes panel lists a file that is unread. */
export function hasUnreadFiles({ shownChanges }: PaneState): boolean {
  return shownChanges?.files.some(({ isRead }) => !isRead) ?? false;
}

/** Moves the cursor by one row. The Changes panel and the tree below it act as one list. */
export function moveOneRow(state: PaneState, step: 1 | -1): PaneState {
  const [from, to] = step > 0 ? (['changes', 'resources'] as const) : (['resources', 'changes'] as const);
  const moved = moveInActiveList(state, step, 'line');
  const [before, after] = [state.cursors[from], moved.cursors[from]];
  const isAtEdge = getActiveList(state) === from && before?.index === after?.index && before?.top === after?.top;
  const slot = isAtEdge && findSlotByName(state, to);
  if (!slot) return moved;
  const items = getListItems(state, to, slot);
  const index = step > 0 ? 0 : items.findLastIndex(({ isSelectable }) => isSelectable);
  return items[index] ? setCursor({ ...state, focus: to }, to, { id: items[index].id, index, top: 0 }) : moved;
}

/** Opens the review: at the changed file or turn under the cursor, or else at the unread changes. */
export function openReview(state: PaneState): PaneState {
  const target = getCurrentEntry(state)?.readTarget;
  const isAtFile = getCurrentChangedFile(state)?.isRead === false || !hasUnreadFiles(state);
  const opensTarget = target?.kind === 'diff' && (isAtFile || getActiveList(state) === 'page');
  return openReader(state, opensTarget ? target : { kind: 'diff' });
}

/** Marks the file under the cursor as read and moves to the next unread file, or marks it as unread again. */
export function toggleChangedFileRead(state: PaneState): PaneState {
  const file = getCurrentChangedFile(state);
  if (!file) return showMessage(state, NO_CHANGED_FILE_MESSAGE);
  const files = state.shownChanges?.files ?? [];
  const next = file.isRead ? undefined : files.slice(files.indexOf(file) + 1).find(({ isRead }) => !isRead);
  const cursor = { index: 0, top: 0, ...state.cursors.changes, id: getChangedFileId(next ?? file), isPinned: false };
  const index = cursor.index + files.indexOf(next ?? file) - files.indexOf(file);
  const action = { kind: 'markChangedFiles', files: [file], isRead: !file.isRead } as const;
  return requestAction(setCursor(state, 'changes', { ...cursor, index }), action, { blocksRowKeys: true });
}

/** Marks the listed files as read, and the unread work on other branches. */
export function markAllChangedFilesRead(state: PaneState): PaneState {
  const files = (state.shownChanges?.files ?? []).filter(({ isRead }) => !isRead);
  return requestAction(
    state,
    { kind: 'markChangedFiles', files, isRead: true, includesAbsent: true },
    { blocksRowKeys: true },
  );
}

export function isOnProblem(state: PaneState): boolean {
  return getCurrentEntry(state)?.problemIds !== undefined;
}

export function dismissCurrentProblem(state: PaneState): PaneState {
  const ids = getCurrentEntry(state)?.problemIds;
  if (!ids) return showMessage(state, 'Move the cursor to a problem first.');
  return requestAction(state, { kind: 'dismissProblems', ids }, { blocksRowKeys: true });
}

/** Whether the Changes panel has something that marking all as read would clear. */
export function canMarkAllRead(state: PaneState): boolean {
  return hasUnreadFiles(state) || state.shownChanges?.hasAbsentUnread === true;
}

/** Returns what `E` does, for the footer. */
export function getChecksLabel({ view }: PaneState): string | undefined {
  return view.status?.checkStep && `${view.status.checkStep} checks`;
}

/** Cancels the checks if any is running, else runs them, else asks to allow them. */
export function requestNextCheckStep(state: PaneState): PaneState {
  const step = state.view.status?.checkStep;
  return step ? requestAction(state, { kind: 'controlChecks', step }) : setOverlay(state, { kind: 'checks' });
}

/** Returns the turn that the cursor's row belongs to. In the Changes panel, that is the turn on screen by default. */
export function getCurrentTurn(state: PaneState): number | undefined {
  const { turn, changedFile } = getCurrentEntry(state) ?? {};
  return turn ?? changedFile?.otherTurn ?? (getActiveList(state) === 'changes' ? state.shownChanges?.turn : undefined);
}

/** Whether the cursor is on a file that a recorded turn changed. */
export function canRevertFile(state: PaneState): boolean {
  return getCurrentChangedFile(state) !== undefined && getCurrentTurn(state) !== undefined;
}

export function revertCurrentFile(state: PaneState): PaneState {
  const file = getCurrentChangedFile(state);
  return file ? revertCurrentTurn(state, [file.path]) : showMessage(state, NO_CHANGED_FILE_MESSAGE);
}

/** Asks to revert the turn under the cursor, or only these paths of it. */
export function revertCurrentTurn(state: PaneState, paths?: string[]): PaneState {
  const turn = getCurrentTurn(state);
  if (turn === undefined) return showMessage(state, "Only an agent's turn can be reverted. Press t to list the turns.");
  return openRevertConfirmation(state, { kind: 'turn', turn, paths });
}
