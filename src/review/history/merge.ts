// Applies a change to a file that has changed in other ways since. It works on bytes, so it keeps encodings and line ends.
import { computeLineEdits } from '../diff/edits.js';
import { createFileState, type FileState, isSameState, type RawBytes, type StateChange } from './file-state.js';
import { removePartOfWork } from './partial-work.js';
import { createLineEndConverter, findUniformLineEnd, joinRawText, type RawText, splitRawText } from './raw-text.js';

/** Returns a state's bytes, or undefined if they were not kept. */
export type BytesReader = (state: FileState) => RawBytes | undefined;

/**
 * Where the change and the target have edited the same lines: `keep` the target's, or `replace` them by the change's.
 * `split` is for a change that takes work out. It keeps the target's lines, except those that are a part of that work.
 */
export type ConflictRule = 'keep' | 'replace' | 'split';

/** The result of applying a change, with how many of its edits were applied, were already there, or conflicted. */
export interface MergeResult {
  state: FileState | undefined;
  applied: number;
  redundant: number;
  conflicts: number;
}

/** The lines of the common version from `start` up to `end`, counted from 0, and what one side has in their place. */
interface Replacement {
  side: 'target' | 'change';
  start: number;
  end: number;
  lines: readonly string[];
}

const NO_EDITS = { applied: 0, redundant: 0, conflicts: 0 };

/** Applies a change to `target`, as a three-way merge does. Edits to neighboring lines do not conflict. */
export function applyChange(
  { before, after }: StateChange,
  target: FileState | undefined,
  onConflict: ConflictRule,
  readBytes: BytesReader,
): MergeResult {
  if (isSameState(before, after)) return { ...NO_EDITS, state: target };
  if (isSameState(target, before)) return { ...NO_EDITS, state: after, applied: 1 };
  if (isSameState(target, after)) return { ...NO_EDITS, state: target, redundant: 1 };
  const conflict = { ...NO_EDITS, state: onConflict === 'replace' ? after : target, conflicts: 1 };
  if (onConflict === 'split' && before && !after && target && isPartOfNewFile(target, before, readBytes))
    return { ...conflict, state: undefined, applied: 1 };
  if (!before || !after || !target || [before, after, target].some(({ kind }) => kind === 'link')) return conflict;

  const merged = mergeContent(before, after, target, onConflict, readBytes);
  if (!merged) return conflict;
  const { state, ...counts } = merged;
  const isInexact = [before, after, target].some(({ kind }) => kind === 'inexact');
  let { mode } = target;
  if (before.mode !== after.mode) {
    counts[mode === before.mode ? 'applied' : mode === after.mode ? 'redundant' : 'conflicts']++;
    if (mode === before.mode || onConflict === 'replace') mode = after.mode;
  }
  return { ...counts, state: { ...state, kind: isInexact ? 'inexact' : 'file', mode } };
}

export function invertChange({ before, after }: StateChange): StateChange {
  return { before: after, after: before };
}

function isPartOfNewFile(state: FileState, newFile: FileState, readBytes: BytesReader): boolean {
  const [part, whole] = [state, newFile].map((each) => readRawText(each, readBytes)?.lines);
  return !!part && !!whole && removePartOfWork(part, whole, [])?.length === 0;
}

function readRawText(state: FileState, readBytes: BytesReader): RawText | undefined {
  const bytes = readBytes(state);
  return bytes && splitRawText(bytes);
}

/** Merges the bytes of three files. Returns undefined if they all differ, and their lines cannot be compared. */
function mergeContent(
  before: FileState,
  after: FileState,
  target: FileState,
  onConflict: ConflictRule,
  readBytes: BytesReader,
): (MergeResult & { state: FileState }) | undefined {
  if (before.content === after.content) return { ...NO_EDITS, state: target };
  if (target.content === before.content) return { ...NO_EDITS, state: after, applied: 1 };
  if (target.content === after.content) return { ...NO_EDITS, state: target, redundant: 1 };
  const [common, changed, current] = [before, after, target].map((state) => readRawText(state, readBytes));
  if (!common || !changed || !current) return undefined;
  if (common.separator !== current.separator || changed.separator !== current.separator) return undefined;

  const counts = { ...NO_EDITS };
  /** Counts one edit, and returns whether the result has the change's side of it. */
  const resolve = (original: string, ofTarget: string, ofChange: string): boolean => {
    if (ofChange === original) return false;
    const outcome = ofTarget === original ? 'applied' : ofTarget === ofChange ? 'redundant' : 'conflicts';
    counts[outcome]++;
    return outcome === 'applied' || onConflict === 'replace';
  };
  // If only the target has converted its line ends, the change gets them too. The other rules derive a baseline, which
  // must keep its own: undoing the conversion counts as work, and would not convert the baseline back.
  const adoptsLineEnds = onConflict === 'keep' && findUniformLineEnd(changed) === findUniformLineEnd(common);
  const convertLineEnd = createLineEndConverter(common, adoptsLineEnds ? current : common);
  const lines = common.lines.map(convertLineEnd);
  const replacements = [
    ...listReplacements('target', lines, current.lines),
    ...listReplacements('change', lines, changed.lines.map(convertLineEnd)),
  ];
  const runs: (readonly string[])[] = [];
  let copiedUpTo = 0;
  for (const group of groupOverlapping(replacements)) {
    const [ofTarget, ofChange] = [getSideLines(lines, group, 'target'), getSideLines(lines, group, 'change')];
    const [original, earlierConflicts] = [lines.slice(group.start, group.end), counts.conflicts];
    const isTaken = resolve(original.join(''), ofTarget.join(''), ofChange.join(''));
    const isSplit = onConflict === 'split' && counts.conflicts > earlierConflicts;
    const withoutPart = isSplit ? removePartOfWork(ofTarget, original, ofChange) : undefined;
    if (withoutPart) counts.applied++;
    runs.push(lines.slice(copiedUpTo, group.start), withoutPart ?? (isTaken ? ofChange : ofTarget));
    copiedUpTo = group.end;
  }
  runs.push(lines.slice(copiedUpTo));
  const { bom } = resolve(common.bom, current.bom, changed.bom) ? changed : current;
  return {
    ...counts,
    state: createFileState('file', target.mode, joinRawText({ ...current, bom, lines: runs.flat() })),
  };
}

function listReplacements(
  side: Replacement['side'],
  common: readonly string[],
  lines: readonly string[],
): Replacement[] {
  return computeLineEdits(common, lines).map(({ oldStart, oldCount, newStart, newCount }) => ({
    side,
    start: oldStart - 1,
    end: oldStart - 1 + oldCount,
    lines: lines.slice(newStart - 1, newStart - 1 + newCount),
  }));
}

interface ReplacementGroup {
  start: number;
  end: number;
  replacements: Replacement[];
}

/** Groups the replacements that share a line, or that insert at the same place. */
function groupOverlapping(replacements: Replacement[]): ReplacementGroup[] {
  const groups: ReplacementGroup[] = [];
  for (const replacement of replacements.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const { start, end } = replacement;
    const last = groups.at(-1);
    if (last && (start < last.end || (start === last.start && end === last.end))) {
      last.end = Math.max(last.end, end);
      last.replacements.push(replacement);
    } else groups.push({ start, end, replacements: [replacement] });
  }
  return groups;
}

/** Returns what one side has in place of a group's lines. */
function getSideLines(common: readonly string[], group: ReplacementGroup, side: Replacement['side']): string[] {
  const runs: (readonly string[])[] = [];
  let copiedUpTo = group.start;
  for (const replacement of group.replacements.filter((each) => each.side === side)) {
    runs.push(common.slice(copiedUpTo, replacement.start), replacement.lines);
    copiedUpTo = replacement.end;
  }
  return [...runs, common.slice(copiedUpTo, group.end)].flat();
}
