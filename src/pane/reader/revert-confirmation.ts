// Plans the revert that a key asked for, and lists its consequences for the user to confirm.
import { sumBy } from '../../base/collections.js';
import { UserError } from '../../base/errors.js';
import { formatList, formatNumber, pluralize } from '../../base/format.js';
import { buildHunks, DIFF_CONTEXT_LINES } from '../../context/sources/diff-hunks.js';
import type { DiffFile, DiffHunk, DiffLine } from '../../context/sources/diff-model.js';
import {
  AGENT_WORKING_WARNING,
  formatFutureProblem,
  type PreparedRevert,
  prepareRevert,
  type RevertRequest,
  type RevertResult,
} from '../../operations/review/revert.js';
import type { DocumentLine, RevertSubject, SelectedChanges } from '../document.js';
import type { PaneModel } from '../model.js';
import type { DiffDocument } from './diff-document.js';
import { buildHunkLines } from './diff-file-lines.js';
import { createRemarkLine, toDisplayText } from './lines.js';
import type { DocumentContent } from './row-document.js';

/** A revert that waits for its confirmation. It has no plan if it cannot be applied. */
export interface RevertConfirmation {
  content: DocumentContent;
  plan?: PreparedRevert;
}

/** A subject as a request, with what the confirmation says about it. */
interface ResolvedSubject {
  request: RevertRequest;
  noun: string;
  /** The changed lines that go, if they are not whole files. */
  parts?: readonly { file: DiffFile; part: DiffLine[] }[];
}

const MAX_LISTED_ROWS = 200;
const ACTION_LABELS = { restore: 'restore ', remove: 'delete  ', recreate: 'recreate' } as const;

/** Works out a revert without writing anything. `getDiff` returns the review that the subject was chosen in. */
export async function prepareConfirmation(
  model: PaneModel,
  subject: RevertSubject,
  getDiff: () => DiffDocument,
): Promise<RevertConfirmation> {
  const { request, noun, parts = [] } = resolveSubject(model, subject, getDiff);
  const plan = await prepareRevert(model.session, request);
  const { preview } = plan;
  const canRevert = preview.conflicts.length === 0 && preview.files.length > 0;
  const quoted = parts.flatMap(({ file, part }) => buildHunkLines(file.path, { lines: part, newStart: 1 }));
  const lines = [
    ...buildConsequenceLines(preview),
    ...buildSection('These changes are taken back', canRevert ? quoted : []),
    ...(canRevert && request.kind !== 'shown'
      ? [createRemarkLine('Ignored files, commits and anything outside the project stay as they are.')]
      : []),
  ];
  const turn =
    request.kind === 'shown' ? undefined : model.changes.review.history.store?.turns.get(preview.turns[0] ?? 0);
  const getSourceText = ({ path, kind }: DocumentLine): string | undefined =>
    parts.find(({ file }) => file.path === path)?.file[kind === 'removed' ? 'before' : 'after']?.text;
  const title = `${canRevert ? 'Revert' : 'Cannot revert'} ${noun}`;
  return {
    content: { title, prompt: turn?.prompt, canRevert, lines, getSourceText },
    plan: canRevert ? plan : undefined,
  };
}

function resolveSubject(model: PaneModel, subject: RevertSubject, getDiff: () => DiffDocument): ResolvedSubject {
  if (subject.kind === 'turn') {
    const { turn, paths } = subject;
    const noun = `${paths ? `${formatList(paths, 1)} in ` : ''}turn ${turn}`;
    return { request: { kind: 'turn', turn, paths, cwd: model.project.root }, noun };
  }
  if (subject.kind === 'lastTurnOfFile') {
    const { changes = [], unread } = model.changes.review.history.store?.paths.get(subject.path) ?? {};
    const turn = changes.findLast(
      (change) => change.origin === 'agent' && (unread?.present?.turns.has(change.turn ?? 0) ?? true),
    )?.turn;
    if (turn === undefined) throw new UserError(`No recorded turn changed ${subject.path}.`);
    return resolveSubject(model, { kind: 'turn', turn }, getDiff);
  }
  const document = getDiff();
  const diff = document.diff ?? { files: [] };
  if (subject.kind === 'lines') {
    const files = document.getShownFiles(subject.files);
    const parts = files.map((file, at) => ({
      file,
      part: selectChangedLines(file, subject.files[at] as SelectedChanges),
    }));
    return {
      request: { kind: 'shown', diff, selections: parts },
      noun: pluralize(
        sumBy(parts, ({ part }) => part.length),
        'line',
      ),
      parts,
    };
  }
  const file = document.getShownFiles([subject])[0] as DiffFile;
  if (subject.kind === 'file') return { request: { kind: 'shown', diff, selections: [{ file }] }, noun: file.path };
  const parts = [{ file, part: findNearestHunk(file, subject)?.lines.filter(({ sign }) => sign !== ' ') ?? [] }];
  return { request: { kind: 'shown', diff, selections: parts }, noun: 'this hunk', parts };
}

function selectChangedLines(file: DiffFile, { removed, added }: SelectedChanges): DiffLine[] {
  const [oldLines, newLines] = [new Set(removed), new Set(added)];
  const lines = buildHunks(file, 0)
    .flatMap((hunk) => hunk.lines)
    .filter(({ oldLine = 0, newLine = 0 }) => oldLines.has(oldLine) || newLines.has(newLine));
  // Without regard to whitespace, a comparison can take other lines for the changed ones.
  if (lines.length < oldLines.size + newLines.size)
    throw new UserError(
      'These lines are among folded changes of whitespace. Press z to unfold those, and select again.',
    );
  return lines;
}

function findNearestHunk(file: DiffFile, { side, line }: RevertSubject & { kind: 'hunk' }): DiffHunk | undefined {
  const getDistance = ({ [`${side}Start` as const]: start, [`${side}Count` as const]: count }: DiffHunk): number =>
    Math.max(0, start - line, line - (start + count - 1));
  return buildHunks(file, DIFF_CONTEXT_LINES).sort((a, b) => getDistance(a) - getDistance(b))[0];
}

/** Lists what matters most first, because a small pane shows only the first lines. */
function buildConsequenceLines({
  files,
  conflicts,
  problems,
  warnings,
  turns,
  agent_working,
}: RevertResult): DocumentLine[] {
  const toLine = (kind: DocumentLine['kind'], text: string): DocumentLine => ({ ...toDisplayText(text), kind });
  if (conflicts.length > 0)
    return buildSection(
      `Nothing can be written, because of ${pluralize(conflicts.length, 'conflict')}`,
      conflicts.map(({ path, reason }) => toLine('problem', `${path}: ${reason}`)),
    );
  if (files.length === 0) return [createRemarkLine('Nothing is left to revert there.')];
  const allWarnings = [...(agent_working ? [AGENT_WORKING_WARNING] : []), ...warnings];
  const source =
    turns.length > 0 ? ` of ${turns.length > 1 ? 'turns' : 'turn'} ${formatList(turns.map(String), 5)}` : '';
  return [
    ...buildSection(
      `This would create ${pluralize(problems.length, 'problem')}`,
      problems.map((problem) => toLine('problem', formatFutureProblem(problem))),
    ),
    ...buildSection(
      undefined,
      allWarnings.map((text) => toLine('warning', text)),
    ),
    ...buildSection(
      `${pluralize(files.length, 'file')}${source}`,
      files.map(({ path, action }) => toLine('item', `${ACTION_LABELS[action]} ${path}`)),
    ),
  ];
}

function buildSection(title: string | undefined, rows: readonly DocumentLine[]): DocumentLine[] {
  if (rows.length === 0) return [];
  const heading: DocumentLine[] = title === undefined ? [] : [{ text: title, kind: 'heading' }];
  const rest = rows.length > MAX_LISTED_ROWS ? [`and ${formatNumber(rows.length - MAX_LISTED_ROWS)} more`] : [];
  return [...heading, ...rows.slice(0, MAX_LISTED_ROWS), ...[...rest, ''].map(createRemarkLine)];
}
