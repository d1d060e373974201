import { pluralize } from '../../base/format.js';
import type { PaneModel } from '../model.js';
import type { ActionOutcome, PaneAction } from '../protocol/actions.js';

/** Marks files of the Changes panel as read or unread. With `includesAbsent`, also the work on other branches. */
export async function markChangedFiles(
  { changes, undoStack }: PaneModel,
  { files: rows, isRead, includesAbsent }: PaneAction & { kind: 'markChangedFiles' },
): Promise<ActionOutcome> {
  const { review, list, progress } = changes;
  const files = list.getShownFiles(rows);
  if (includesAbsent) await review.markAllAsRead(files);
  else await (isRead ? review.markAsRead(files) : review.undoLastMark(files));
  const undo = async (): Promise<ActionOutcome> => {
    await review.undoLastMark(files);
    await changes.refresh();
    return { message: `Marked ${pluralize(files.length, 'file')} as unread again.` };
  };
  if (isRead && files.length > 0)
    undoStack.push({ undo, isObsolete: () => review.findReadFiles(files).size < files.length });
  await changes.refresh();
  if (!includesAbsent) return {};
  const absent = progress?.absentUnread?.filesOnOtherBranches ?? 0;
  if (files.length === 0 || absent > 0) return { message: 'Everything is marked as read, on all branches.' };
  return { message: `Marked ${pluralize(files.length, 'file')} as read. u undoes it.` };
}
