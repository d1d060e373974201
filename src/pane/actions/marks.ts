import { pluralize } from '../../base/format.js';
import type { DiffFile } from '../../review/review.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';
import { type DiffDocument, UNREAD_DIFF } from '../reader/diff-document.js';

/** Marks one file of the open review as read, or as unread again. */
export async function setFileRead(
  model: PaneModel,
  document: DiffDocument,
  action: PaneAction & { kind: 'markRead' },
): Promise<ActionOutcome> {
  const files = document.getShownFiles([action]);
  if (action.isRead) {
    await model.changes.review.markAsRead(files);
    await showMarks(model, document, files);
  } else await removeMarks(model, document, files);
  return {};
}

/** Marks the files that the open review showed as read. The unread changes also show the work on other branches. */
export async function markAllShownFiles(
  model: PaneModel,
  document: DiffDocument,
  action: PaneAction & { kind: 'markAllRead' },
): Promise<ActionOutcome> {
  const files = document.getShownFiles(action.files);
  const { review } = model.changes;
  await (document.diff?.name === UNREAD_DIFF ? review.markAllAsRead(files) : review.markAsRead(files));
  await showMarks(model, document, files);
  return {
    message:
      files.length > 0
        ? `Marked ${pluralize(files.length, 'file')} as read. u undoes it.`
        : 'Everything is marked as read.',
  };
}

async function showMarks(model: PaneModel, document: DiffDocument, files: readonly DiffFile[]): Promise<void> {
  document.setMarked(files, true);
  const undo = async (): Promise<ActionOutcome> => {
    await removeMarks(model, document, files);
    return { goToFile: files[0]?.path };
  };
  if (files.length > 0)
    model.undoStack.push({ undo, isObsolete: () => !files.every((file) => document.isMarked(file)) });
  await model.changes.refresh();
}

async function removeMarks({ changes }: PaneModel, document: DiffDocument, files: readonly DiffFile[]): Promise<void> {
  await changes.review.undoLastMark(files);
  document.setMarked(files, false);
  await changes.refresh();
}
