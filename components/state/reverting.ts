// The keys that revert an agent's work. Each opens a confirmation, and only Enter in that writes files.
import { groupBy } from '../../src/base/collections.js';
import type { DocumentLine, RevertSubject, SelectedChanges } from '../../src/pane/document.js';
import { getCurrentFileHeading } from './file-headings.js';
import { getCurrentDocument, getCurrentLine, getReaderLayout, getSelectedLines } from './reader-rows.js';
import { clearSelection, closeReader, isSelecting, openReader } from './reading.js';
import { NO_FILE_MESSAGE } from './reviewing.js';
import { getPromptText, type PaneState, requestAction, showMessage } from './state.js';

/** Opens the confirmation of a revert over any screen, with a prompt for the reason. */
export function openRevertConfirmation(state: PaneState, subject: RevertSubject): PaneState {
  const serial = state.nextActionId;
  const opened = openReader({ ...state, nextActionId: serial + 1 }, { kind: 'revert', serial, subject });
  return { ...opened, prompt: { kind: 'revertReason', before: '', after: '' } };
}

export function isConfirmingRevert({ reader, prompt }: PaneState): boolean {
  return reader?.target.kind === 'revert' && prompt?.kind === 'revertReason';
}

/** Closes the confirmation, and applies its revert if that has no conflict. */
export function confirmRevert(state: PaneState): PaneState {
  const { reader, prompt } = state;
  const closed = cancelRevert(state);
  if (reader?.target.kind !== 'revert' || !prompt || !getCurrentDocument(state)?.canRevert)
    return showMessage(closed, 'Nothing was reverted.');
  const action = { kind: 'revert', serial: reader.target.serial, reason: getPromptText(prompt).trim() } as const;
  return requestAction(clearSelection(closed), action, { label: 'reverting', blocksRowKeys: true });
}

export function cancelRevert(state: PaneState): PaneState {
  return { ...(isConfirmingRevert(state) ? closeReader(state) : state), prompt: undefined };
}

/** Asks to revert the selected changes or, without a selection, the hunk at the cursor. */
export function revertHunkOrLines(state: PaneState): PaneState {
  const subject = isSelecting(state) ? getSelectedChanges(state) : getHunkAtCursor(state);
  if (subject) return openRevertConfirmation(state, subject);
  const hint = getCurrentDocument(state)?.canRevert ? ' X reverts the file.' : '';
  return showMessage(
    state,
    `${isSelecting(state) ? 'Select a changed line' : 'Move the cursor to a hunk'} first.${hint}`,
  );
}

export function revertFile(state: PaneState): PaneState {
  const { path, file } = getCurrentFileHeading(state)?.line ?? {};
  if (!file || path === undefined) return showMessage(state, NO_FILE_MESSAGE);
  return openRevertConfirmation(state, { kind: 'file', path, version: file.version });
}

/** Asks to revert the turn that the diff shows. In a diff of several, it is the last that changed the file at the cursor. */
export function revertTurn(state: PaneState): PaneState {
  const { turn } = getCurrentDocument(state) ?? {};
  if (turn !== undefined) return openRevertConfirmation(state, { kind: 'turn', turn });
  const { path } = (getCurrentFileHeading(state) ?? getReaderLayout(state).headings[0])?.line ?? {};
  return path === undefined
    ? showMessage(state, NO_FILE_MESSAGE)
    : openRevertConfirmation(state, { kind: 'lastTurnOfFile', path });
}

/** Returns the hunk that the cursor is in or next to. */
export function getHunkAtCursor(state: PaneState): RevertSubject | undefined {
  const { path, file } = getCurrentFileHeading(state)?.line ?? {};
  const current = getCurrentLine(state);
  const line = current?.folded?.first ?? current?.number ?? current?.anchorLine;
  if (!file || path === undefined || current?.path !== path || line === undefined) return undefined;
  const side = (current.folded?.kind ?? current.kind) === 'removed' ? 'old' : 'new';
  return { kind: 'hunk', path, version: file.version, side, line };
}

function getSelectedChanges(state: PaneState): RevertSubject | undefined {
  const linesByPath = groupBy(getSelectedLines(state), ({ path }) => path);
  const files = getReaderLayout(state).headings.flatMap(({ line: { path = '', file } }): SelectedChanges | [] => {
    const lines = linesByPath.get(path) ?? [];
    const [removed, added] = [listLineNumbers(lines, 'removed'), listLineNumbers(lines, 'added')];
    return file && removed.length + added.length > 0 ? { path, version: file.version, removed, added } : [];
  });
  return files.length > 0 ? { kind: 'lines', files } : undefined;
}

function listLineNumbers(lines: readonly DocumentLine[], change: 'added' | 'removed'): number[] {
  return lines.flatMap(({ kind, number = [], folded }) => {
    if (folded?.kind !== change) return kind === change ? number : [];
    return Array.from({ length: folded.last - folded.first + 1 }, (_, at) => folded.first + at);
  });
}
