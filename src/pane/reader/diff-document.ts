import { sumBy } from '../../base/collections.js';
import { UserError } from '../../base/errors.js';
import { abbreviateNumber, pluralize } from '../../base/format.js';
import { memoizeByObject } from '../../base/memoize.js';
import { DIFF_CONTEXT_LINES } from '../../context/sources/diff-hunks.js';
import { findMovedBlocks, type MovedBlock } from '../../review/diff/moved-blocks.js';
import { getFileWithSymbols } from '../../review/diff/outlines.js';
import { getProjectDiffs } from '../../review/diffs.js';
import { formatProblem } from '../../review/problems/open-problem.js';
import type { Diff, DiffFile } from '../../review/review.js';
import type { DiffAdjustment, DocumentLine, ShownFile } from '../document.js';
import type { PaneModel } from '../model.js';
import { collectAnnotations, type LineAnnotation } from './annotations.js';
import { DiffSections } from './diff-sections.js';
import { createRemarkLine, toDisplayText } from './lines.js';
import type { DocumentContent } from './row-document.js';

/** The pick name of the diff of unread changes. */
export const UNREAD_DIFF = 'diff:unreviewed';
const TURN_DIFF = 'diff:turn';
const DIFF_TITLES: Readonly<Record<string, string>> = {
  [UNREAD_DIFF]: 'Unread changes',
  [TURN_DIFF]: 'This turn',
  'diff:branch': 'This branch',
};
const MAX_PROBLEMS = 5;
/** The numbers of unchanged lines that `+` and `-` step through. The last shows any file whole. */
const CONTEXT_STEPS = [DIFF_CONTEXT_LINES, 10, 30, 10_000_000];
/** In a larger diff, only moves within a file are found, so that a save does not cost a search of all files. */
const MAX_FILES_FOR_MOVES_BETWEEN_FILES = 300;

/** One open view of a diff. It remembers what it showed, because a mark or a revert applies to that and not to the disk. */
export class DiffDocument {
  #diff: Diff | undefined;
  readonly #sections = new DiffSections();
  /** The paths that may have to be shown differently, even if their changes are the same. */
  #stalePaths = new Set<string>();
  /** The diff's files when the sections were last updated. */
  #builtFiles: readonly DiffFile[] | undefined;
  #historyRevision: number | undefined;
  /** Files marked as read in this view. Each keeps its heading, so that the mark can be removed again. */
  readonly #markedFiles = new Map<string, DiffFile>();
  readonly #contextSteps = new Map<string, number>();
  readonly #unfoldedPaths = new Set<string>();

  /** With `showsOneFile`, the document holds only the file at `startPath`. */
  constructor(
    private readonly model: PaneModel,
    private name: string | undefined,
    private readonly startPath: string | undefined,
    private readonly showsOneFile: boolean,
  ) {}

  /** The diff as of the last `update`. */
  get diff(): Diff | undefined {
    return this.#diff;
  }

  /** Reads the diff again. */
  async update(): Promise<void> {
    this.name ??= await this.#findFirstNonEmptyDiff();
    const { name } = this;
    this.#diff = await this.#readDiff(name).catch((error: unknown) => {
      if (error instanceof UserError) return { name, title: name, files: [], commits: [], warnings: [error.message] };
      throw error;
    });
  }

  /** Parses the new files whose hunks have no symbol names yet. Returns undefined if there are none. */
  loadSymbolNames(): Promise<unknown> | undefined {
    const diff = this.#diff;
    if (!diff || diff.files === this.#builtFiles) return undefined;
    const only = this.#findOnlyFile(diff);
    const unnamed = (only ? [only] : diff.files).filter(
      (file) => this.#sections.getFile(file.path) !== file && !getFileWithSymbols(file),
    );
    if (unnamed.length === 0) return undefined;
    return getProjectDiffs(this.model.project)
      .addSymbols({ ...diff, files: unnamed })
      .then(() => {
        for (const { path } of unnamed) this.#stalePaths.add(path);
      });
  }

  async buildContent(): Promise<DocumentContent> {
    const annotations = await collectAnnotations(this.model);
    const diff = this.#diff as Diff;
    const only = this.#findOnlyFile(diff);
    this.#markWrittenPathsStale();
    if (diff.files !== this.#builtFiles || this.#stalePaths.size + annotations.size > 0)
      this.#updateSections(diff, annotations);
    const lines = this.#sections.getLines(only ? [] : this.#buildPreamble(diff));
    const getSourceText = ({ path = '', kind }: DocumentLine): string | undefined =>
      this.#sections.getFile(path)?.[kind === 'removed' ? 'before' : 'after']?.text;
    const [caption, start] = [
      formatDiffTotals(only ? [only] : diff.files),
      this.#sections.findStart(this.startPath ?? ''),
    ];
    return { ...this.#describeDiff(diff), caption, diff: diff.name, lines, start, getSourceText };
  }

  /** Returns the files as the screen showed them. Throws if one has changed too often since. */
  getShownFiles(shown: readonly ShownFile[]): DiffFile[] {
    return shown.map((each) => this.#sections.getShownFile(each));
  }

  /** Records which files were marked as read, or as unread again, in this view. */
  setMarked(files: readonly DiffFile[], isRead: boolean): void {
    for (const file of files) {
      this.#stalePaths.add(file.path);
      if (isRead) this.#markedFiles.set(file.path, file);
      else this.#markedFiles.delete(file.path);
    }
  }

  isMarked(file: DiffFile): boolean {
    return this.#markedFiles.get(file.path) === file;
  }

  /** Changes how much of a file is shown. Returns a message that describes the result. */
  adjust(path: string, adjustment: DiffAdjustment): string | undefined {
    this.#stalePaths.add(path);
    if (adjustment === 'toggleFolds') {
      if (!this.#unfoldedPaths.delete(path)) this.#unfoldedPaths.add(path);
      return undefined;
    }
    const step = (this.#contextSteps.get(path) ?? 0) + (adjustment === 'moreContext' ? 1 : -1);
    const clamped = Math.max(0, Math.min(step, CONTEXT_STEPS.length - 1));
    this.#contextSteps.set(path, clamped);
    if (clamped === CONTEXT_STEPS.length - 1) return 'Showing the whole file. - shows less.';
    return `Showing ${CONTEXT_STEPS[clamped]} lines around each change.`;
  }

  #readDiff(name: string): Promise<Diff> {
    return this.model.changes.review.getDiff(name, { symbols: false, audience: 'user' });
  }

  async #findFirstNonEmptyDiff(): Promise<string> {
    for (const name of Object.keys(DIFF_TITLES)) {
      const diff = await this.#readDiff(name).catch(() => undefined);
      if (diff?.files.length) return name;
    }
    return TURN_DIFF;
  }

  #findOnlyFile({ files }: Diff): DiffFile | undefined {
    return this.showsOneFile ? files.find(({ path }) => path === this.startPath) : undefined;
  }

  /** A mark, or a transcript that settles who changed a file, alters how it is shown but not its changes. */
  #markWrittenPathsStale(): void {
    const histories = this.model.changes.review.history.store?.paths;
    const revision = histories?.latestRevision ?? 0;
    for (const path of histories?.listWrittenSince(this.#historyRevision ?? revision) ?? []) this.#stalePaths.add(path);
    this.#historyRevision = revision;
  }

  #updateSections(diff: Diff, annotations: ReadonlyMap<string, readonly LineAnnotation[]>): void {
    const { review } = this.model.changes;
    const collapsed = new Map(diff.name === UNREAD_DIFF ? this.#markedFiles : []);
    for (const { path } of collapsed.size > 0 ? diff.files : []) collapsed.delete(path);
    const allFiles = collapsed.size > 0 ? diff.files.concat([...collapsed.values()]) : diff.files;
    const only = this.#findOnlyFile(diff);
    const files = only ? [only] : allFiles;
    const movedBlocks =
      allFiles.length <= MAX_FILES_FOR_MOVES_BETWEEN_FILES ? getMovesBetweenFiles(allFiles) : undefined;
    const decorated = [...annotations.keys(), ...(movedBlocks?.keys() ?? [])];
    const stalePaths = new Set([...this.#stalePaths, ...decorated]);
    // A file that has annotations or moves now is looked at again next time, in case it has lost them.
    [this.#stalePaths, this.#builtFiles] = [new Set(decorated), diff.files];
    this.#sections.update(files, stalePaths, (outdated) => {
      const [readFiles, uncertainFiles] = [
        review.findReadFiles(outdated),
        review.findUncertainFiles(outdated, diff.turn),
      ];
      return outdated.map((file) => ({
        isRead: collapsed.has(file.path) || readFiles.has(file),
        isCollapsed: collapsed.has(file.path),
        isUncertain: uncertainFiles.has(file),
        isUnfolded: this.#unfoldedPaths.has(file.path),
        contextLines: CONTEXT_STEPS[this.#contextSteps.get(file.path) ?? 0] as number,
        namedEdits: getFileWithSymbols(file)?.edits,
        movedBlocks: movedBlocks ? movedBlocks.get(file.path) : getMovesWithinFile(file),
        annotations: annotations.get(file.path),
      }));
    });
  }

  #describeDiff({ name, turn }: Diff): Pick<DocumentContent, 'title' | 'prompt' | 'turn' | 'canRevert'> {
    const { store } = this.model.changes.review.history;
    const prompt = turn === undefined ? undefined : store?.turns.get(turn)?.prompt;
    const canRevert = turn !== undefined || (name === UNREAD_DIFF && store?.turns.getLatest() !== undefined);
    return { title: DIFF_TITLES[name] ?? (turn === undefined ? name : `Turn ${turn}`), prompt, turn, canRevert };
  }

  #buildPreamble({ name, title, turn, files, commits, warnings }: Diff): DocumentLine[] {
    const problems = this.model.problems.merged.filter(
      (problem) => name === UNREAD_DIFF || name === TURN_DIFF || problem.turn === turn,
    );
    const emptyMessage = name === UNREAD_DIFF ? 'There are no unread changes.' : `There are no ${title}.`;
    const lines = warnings.map(createRemarkLine);
    if (files.length === 0 && warnings.length === 0)
      lines.push(createRemarkLine(`${emptyMessage} Tab shows another diff.`));
    for (const { id, message } of commits)
      lines.push(createRemarkLine(`${id.slice(0, 7)} ${message.split('\n', 1)[0]}`));
    for (const problem of problems.slice(0, MAX_PROBLEMS))
      lines.push({
        ...toDisplayText(formatProblem(problem)),
        kind: 'problem',
        path: problem.file || undefined,
        anchorLine: problem.line || undefined,
      });
    const rest = problems.length - MAX_PROBLEMS;
    if (rest > 0) lines.push(createRemarkLine(`and ${pluralize(rest, 'more problem')} on the first screen`));
    return lines.length > 0 ? [...lines, createRemarkLine('')] : [];
  }
}

/** The preview opens a new document for each file of the same diff. */
const getMovesBetweenFiles = memoizeByObject(findMovedBlocks);

const getMovesWithinFile = memoizeByObject((file: DiffFile): MovedBlock[] | undefined =>
  findMovedBlocks([file]).get(file.path),
);

const formatDiffTotals = memoizeByObject((files: readonly DiffFile[]): string | undefined => {
  const [added, removed] = [sumBy(files, (file) => file.added), sumBy(files, (file) => file.removed)];
  return files.length > 0 ? `+${abbreviateNumber(added)} −${abbreviateNumber(removed)} lines` : undefined;
});
