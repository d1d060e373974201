// Takes lines of a change back. A diff shows decoded and redacted text, so only its line numbers are used here.
import type { DiffEdit } from '../../context/sources/diff-model.js';
import { createFileState, type FileState, type StateChange } from '../history/file-state.js';
import type { BytesReader } from '../history/merge.js';
import { createLineEndConverter, joinRawText, type RawText, splitRawText } from '../history/raw-text.js';

/** A change between two texts whose lines can be mixed. A missing file counts as an empty text. */
export interface TextChange extends StateChange {
  oldText: RawText;
  newText: RawText;
}

/** Lines of a change: removed ones by their number in the old text, and added ones by theirs in the new. */
export interface LineSelection {
  removed: ReadonlySet<number>;
  added: ReadonlySet<number>;
}

/** Splits both sides of a change into lines. Returns undefined for links, binaries, and bytes that were not kept. */
export function readTextChange({ before, after }: StateChange, readBytes: BytesReader): TextChange | undefined {
  const [first, second] = [before ?? after, after ?? before].map((state) => {
    const bytes = state && state.kind !== 'link' ? readBytes(state) : undefined;
    return bytes && splitRawText(bytes);
  });
  if (!first || !second || first.separator !== second.separator) return undefined;
  const [oldText, newText] = [before ? first : { ...first, lines: [] }, after ? second : { ...second, lines: [] }];
  return { before, after, oldText, newText };
}

/** Returns the new side of a change without the selected added lines, and with the selected removed ones. */
export function revertLines(
  change: TextChange,
  edits: readonly DiffEdit[],
  { removed, added }: LineSelection,
): FileState | undefined {
  const { before, after, oldText, newText } = change;
  const isEverything = edits.every(
    (edit) =>
      listOldLines(edit).every((line) => removed.has(line)) && listNewLines(edit).every((line) => added.has(line)),
  );
  if (isEverything && (!before || !after)) return before;
  if (isEverything && before && after && !hasUnshownByteChanges(change, edits)) return { ...before, mode: after.mode };

  // If the change converted all line ends, a restored line gets the new kind, so that the file does not mix them.
  const convertLineEnd = createLineEndConverter(oldText, newText);
  const runs: (readonly string[])[] = [];
  let copiedUpTo = 0;
  for (const edit of edits) {
    const restored = listOldLines(edit).flatMap((line) =>
      removed.has(line) ? convertLineEnd(getLine(oldText, line)) : [],
    );
    const newLines = listNewLines(edit);
    // The restored lines take the place of the first line that goes.
    const at = Math.max(
      0,
      newLines.findIndex((line) => added.has(line)),
    );
    const keep = (lines: number[]): string[] =>
      lines.flatMap((line) => (added.has(line) ? [] : getLine(newText, line)));
    runs.push(
      newText.lines.slice(copiedUpTo, edit.newStart - 1),
      keep(newLines.slice(0, at)),
      restored,
      keep(newLines.slice(at)),
    );
    copiedUpTo = edit.newStart - 1 + edit.newCount;
  }
  runs.push(newText.lines.slice(copiedUpTo));
  return createMixedState(change, after ?? before, { ...newText, lines: runs.flat() });
}

/** Returns the old side of a change with only its edited lines: without a new mode, line ends, BOM or redacted values. */
export function revertAllButLines(change: TextChange, edits: readonly DiffEdit[]): FileState {
  const { oldText, newText } = change;
  const runs: (readonly string[])[] = [];
  let copiedUpTo = 0;
  for (const { oldStart, oldCount, newStart, newCount } of edits) {
    runs.push(
      oldText.lines.slice(copiedUpTo, oldStart - 1),
      newText.lines.slice(newStart - 1, newStart - 1 + newCount),
    );
    copiedUpTo = oldStart - 1 + oldCount;
  }
  runs.push(oldText.lines.slice(copiedUpTo));
  return createMixedState(change, change.before ?? change.after, { ...oldText, lines: runs.flat() });
}

/** Whether bytes outside the edited lines differ, as when the line ends or a redacted value changed. */
export function hasUnshownByteChanges(change: TextChange, edits: readonly DiffEdit[]): boolean {
  return revertAllButLines(change, edits).content !== change.after?.content;
}

export function listOldLines({ oldStart, oldCount }: DiffEdit): number[] {
  return Array.from({ length: oldCount }, (_, at) => oldStart + at);
}

export function listNewLines({ newStart, newCount }: DiffEdit): number[] {
  return Array.from({ length: newCount }, (_, at) => newStart + at);
}

export function getLine({ lines }: RawText, line: number): string {
  return lines[line - 1] as string;
}

function createMixedState({ before, after }: StateChange, modeSource: FileState | undefined, text: RawText): FileState {
  const isInexact = before?.kind === 'inexact' || after?.kind === 'inexact';
  return createFileState(isInexact ? 'inexact' : 'file', modeSource?.mode ?? 0, joinRawText(text));
}
