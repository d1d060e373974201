// Builds the lines that a review shows for one changed file.
import { sumBy } from '../../base/collections.js';
import { pluralize, truncate } from '../../base/format.js';
import { buildHunks, DIFF_CONTEXT_LINES } from '../../context/sources/diff-hunks.js';
import type { DiffEdit, DiffFile, DiffHunk } from '../../context/sources/diff-model.js';
import type { MovedBlock } from '../../review/diff/moved-blocks.js';
import { getEditsIgnoringWhitespace } from '../../review/diff/whitespace.js';
import type { DocumentLine, FileHeading } from '../document.js';
import { colorize, dim, joinWords, renderLineCounts } from '../styled-line.js';
import { insertAnnotations, type LineAnnotation } from './annotations.js';
import { createRemarkLine, toDisplayText } from './lines.js';

/** Everything that decides how a file of a diff is shown. */
export interface FileOptions {
  isRead: boolean;
  /** Show only the heading. */
  isCollapsed: boolean;
  isUncertain: boolean;
  isUnfolded: boolean;
  contextLines: number;
  /** The file's edits with their symbol names, once it has been parsed. */
  namedEdits?: readonly DiffEdit[];
  movedBlocks?: readonly MovedBlock[];
  annotations?: readonly LineAnnotation[];
}

const LINE_KIND_BY_SIGN = { '+': 'added', '-': 'removed' } as const;
/** Beside other changes, fewer changed lines than this are not worth the row that folds them. */
const MIN_FOLDED_LINES = 3;
const MAX_QUOTED_CHARACTERS = 80;
const MAX_LINES_ABOVE_CALLERS = 15;

/** Returns a file's heading, what changed besides its lines, and its hunks with their folds and annotations. */
export function buildDiffFileLines(file: DiffFile, options: FileOptions): DocumentLine[] {
  const { path } = file;
  if (options.isCollapsed) return [buildFileHeading(file, options, false)];
  const folded = buildFoldedBody(file, options);
  const hasFolds = folded.some(({ kind }) => kind === 'fold');
  const body =
    hasFolds && options.isUnfolded ? buildBody(file, buildHunks(file, options.contextLines), options) : folded;
  const annotations = (options.annotations ?? []).map((each) => moveCallerToChange(each, file.edits));
  return [
    buildFileHeading(file, options, hasFolds),
    ...listWarnings(file, options).map((text): DocumentLine => ({ ...toDisplayText(text), kind: 'warning', path })),
    ...insertAnnotations(body, annotations),
    { ...createRemarkLine(''), path },
  ];
}

/** Identifies the content that a diff shows of a file. */
export function getShownVersion({ after }: DiffFile): string {
  return after?.id ?? '';
}

function buildFileHeading(file: DiffFile, { isRead, isUncertain }: FileOptions, hasFolds: boolean): DocumentLine {
  const { path, from, status } = file;
  const statusLabel = status === 'added' ? 'new' : status === 'deleted' && 'deleted';
  const counts = joinWords(
    isUncertain && colorize('warn', '?'),
    statusLabel && dim(statusLabel),
    renderLineCounts(file),
  );
  const heading: FileHeading = { counts, isRead, hasFolds, version: getShownVersion(file) };
  return { ...toDisplayText(from ? `${from} → ${path}` : path), kind: 'file', path, file: heading };
}

function listWarnings({ remark, before, after }: DiffFile, { isUncertain }: FileOptions): string[] {
  const [hadNewline, hasNewline] = [before, after].map((version) =>
    version?.text ? version.text.endsWith('\n') : undefined,
  );
  return [
    remark,
    hadNewline === true && hasNewline === false && 'no longer ends with a newline',
    hadNewline === false && hasNewline === true && 'now ends with a newline',
    isUncertain && 'author uncertain: another conversation worked here at the same time',
  ].filter((text) => typeof text === 'string');
}

function buildFoldedBody(file: DiffFile, options: FileOptions): DocumentLine[] {
  const { path, brief, edits } = file;
  const toFoldLine = (text: string): DocumentLine => ({ ...toDisplayText(text), kind: 'fold', path, isLandmark: true });
  if (brief && edits.length === 0)
    return [{ ...createRemarkLine(brief.startsWith('only ') ? brief : `Not shown: ${brief}.`), path }];
  if (brief) return [toFoldLine(`${pluralize(countChangedLines(edits), 'changed line')} (${brief})`)];
  const significantEdits = getEditsIgnoringWhitespace(file);
  const getHunks = (shown: readonly DiffEdit[], context: number): DiffHunk[] =>
    shown === edits && context === DIFF_CONTEXT_LINES
      ? file.hunks
      : buildHunks({ ...file, edits: [...shown] }, context);
  const hunks = getHunks(significantEdits, options.contextLines).filter(({ lines }) =>
    lines.some(({ sign, text }) => sign !== ' ' && text.trim() !== ''),
  );
  const countShown = (sign: string): number =>
    sumBy(hunks, ({ lines }) => sumBy(lines, (line) => Number(line.sign === sign)));
  const hidden = Math.max(file.added - countShown('+'), file.removed - countShown('-'));
  const foldsWhitespace = hidden >= (hunks.length === 0 ? 1 : MIN_FOLDED_LINES);
  const body = buildBody(file, foldsWhitespace ? hunks : getHunks(edits, options.contextLines), options);
  const whitespaceFold = foldsWhitespace ? [toFoldLine(`${pluralize(hidden, 'line')} changed only in whitespace`)] : [];
  return [...whitespaceFold, ...foldMovedBlocks(body, options.movedBlocks ?? [])];
}

function countChangedLines(edits: readonly DiffEdit[]): number {
  return sumBy(edits, ({ oldCount, newCount }) => oldCount + newCount);
}

function buildBody(
  { path, status }: DiffFile,
  hunks: readonly DiffHunk[],
  { namedEdits = [] }: FileOptions,
): DocumentLine[] {
  let nextEdit = 0;
  return hunks.flatMap((hunk, at) => {
    let symbol: string | undefined;
    for (
      let edit = namedEdits[nextEdit];
      edit && edit.oldStart <= hunk.oldStart + hunk.oldCount;
      edit = namedEdits[++nextEdit]
    )
      if (edit.oldStart + edit.oldCount >= hunk.oldStart) symbol ??= edit.symbol;
    const header: DocumentLine = {
      ...toDisplayText(symbol ?? ''),
      kind: 'hunk',
      path,
      anchorLine: Math.max(1, hunk.newStart),
    };
    const omitsHeader = at === 0 && (!symbol || status === 'added' || status === 'deleted');
    return [...(omitsHeader ? [] : [header]), ...buildHunkLines(path, hunk)];
  });
}

/** Converts a hunk's lines. With more context, hunks merge, and `]` still stops where each of them began. */
export function buildHunkLines(
  path: string,
  { lines, newStart }: Pick<DiffHunk, 'lines' | 'newStart'>,
): DocumentLine[] {
  const last = lines.findLast(({ newLine }) => newLine)?.newLine ?? Math.max(1, newStart - 1);
  let [next, lastChange] = [newStart, Number.NEGATIVE_INFINITY];
  return lines.map(({ sign, text, oldLine, newLine }, at): DocumentLine => {
    // With a spread at its start, V8 would give each line a hidden class of its own.
    const line: DocumentLine = { path, number: newLine ?? oldLine, ...toDisplayText(text) };
    if (newLine === undefined) line.anchorLine = Math.max(1, Math.min(next, last));
    else next = newLine + 1;
    if (sign === ' ') return Object.assign(line, { oldNumber: oldLine });
    if (at - lastChange > 2 * DIFF_CONTEXT_LINES + 1) line.isLandmark = true;
    lastChange = at;
    return Object.assign(line, { kind: LINE_KIND_BY_SIGN[sign] });
  });
}

/** Replaces the lines of each moved block by one line, which says where they went or came from. */
function foldMovedBlocks(lines: DocumentLine[], blocks: readonly MovedBlock[]): DocumentLine[] {
  if (blocks.length === 0) return lines;
  const blocksByStart = new Map(blocks.map((block) => [`${LINE_KIND_BY_SIGN[block.sign]} ${block.first}`, block]));
  let open: MovedBlock | undefined;
  return lines.flatMap((line): DocumentLine | [] => {
    const { kind, number = 0, anchorLine = number, path, text, isLandmark } = line;
    if (open && kind === LINE_KIND_BY_SIGN[open.sign] && number <= open.last) return [];
    open = blocksByStart.get(`${kind} ${number}`);
    if (!open) return line;
    const { sign, first, last, otherPath, otherLine } = open;
    const place = otherPath === path ? `line ${otherLine}` : `${otherPath}:${otherLine}`;
    const summary = `${pluralize(last - first + 1, 'line')} moved ${sign === '-' ? 'to' : 'here from'} ${place}`;
    return {
      ...toDisplayText(`${summary}: ${truncate(text.trim(), MAX_QUOTED_CHARACTERS)}`),
      kind: 'fold',
      path,
      anchorLine,
      folded: { kind: LINE_KIND_BY_SIGN[sign], first, last },
      isLandmark,
    };
  });
}

/** Places the callers of a function under its first change, because a hunk may not show the line that declares it. */
function moveCallerToChange(annotation: LineAnnotation, edits: readonly DiffEdit[]): LineAnnotation {
  const { line, below = 0 } = annotation;
  const edit = line.kind === 'caller' && edits.find(({ newStart, newCount }) => newStart + newCount > below);
  if (!edit) return annotation;
  const last = edit.newStart + edit.newCount - 1;
  return { ...annotation, below: last - below < MAX_LINES_ABOVE_CALLERS ? last : Math.max(below, edit.newStart) };
}
