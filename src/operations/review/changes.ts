import { escapeControlCharacters } from '../../base/control-characters.js';
import { UsageError, UserError } from '../../base/errors.js';
import { formatList, pluralize } from '../../base/format.js';
import { formatMentionRows } from '../../graph/mentions/mention-text.js';
import { getProjectDiffs } from '../../review/diffs.js';
import { listChangesBesideTurn, listRemainingTurnChanges, listTurnWork } from '../../review/history/queries.js';
import type { Audience } from '../../review/history/recorded-diff.js';
import { describeUnchecked, formatProblem, type OpenProblem } from '../../review/problems/open-problem.js';
import { type IdentifiedHunk, listLineHunks, listTurnHunks } from '../../review/revert/hunks.js';
import {
  type Diff,
  type DiffFile,
  getReview,
  NO_BASELINE_WARNING,
  type Problem,
  type ReviewFindings,
} from '../../review/review.js';
import type { OpenSession } from '../../session/session.js';
import type { Report, Scope } from '../scope.js';
import { describeUnreachableHistory, loadCurrentHistory } from './current-history.js';
import { loadOpenProblems } from './problems.js';
import { formatTurnFile, getAudience, type TurnFile, toTurnFile } from './turns.js';

/** A changed file, as `changes --json` prints it. */
export interface ChangedFile extends TurnFile, Pick<DiffFile, 'symbols'> {
  /** `line` is the hunk's first changed line in the new file, or 1 for a hunk that is about the whole file. */
  hunks: { id: string; line: number }[];
}

/** What changed during or after a turn, but not by its agent. Each field is absent if it would be empty. */
interface OtherChanges {
  between_turns?: string[];
  reverted?: string[];
  other_turns?: string[];
  /** One line about what a checkout, pull, merge or rebase brought in. */
  from_git?: string;
}

/** A comparison with a commit has only the graph's problems, which belong to no turn and have no id. */
interface ChangesFindings extends Omit<ReviewFindings, 'problems'> {
  problems: (Problem | OpenProblem)[];
}

/** The result of `changes`. */
export interface ChangesResult extends ChangesFindings, OtherChanges {
  /** `the last prompt`, `the prompt of turn ID`, `HEAD`, or the revision that was named. */
  since: string;
  turn?: number;
  files: ChangedFile[];
}

interface LoadedChanges {
  since: string;
  diff: Diff;
  findings: ChangesFindings;
  others?: OtherChanges;
  uncertainPaths?: ReadonlySet<string>;
}

const MAX_LISTED_SYMBOLS = 6;
const MAX_LISTED_OTHER_FILES = 20;

/** The `changes` command: reports what a turn changed, or what changed since a commit, what broke, and the tests to run. */
export async function changes(
  scope: Scope,
  input: { since?: string; turn?: string | number },
): Promise<Report<ChangesResult>> {
  if (input.since !== undefined && input.turn !== undefined)
    throw new UsageError('Pass either --since or --turn, not both.');
  const session = await scope.session();
  const { since, diff, findings, others, uncertainPaths } = await (input.since === undefined
    ? loadTurnChanges(session, input.turn, getAudience(scope))
    : loadGitChanges(session, input.since, `diff:since:${input.since}`));
  // The findings have updated the index, which leaves only the old version of each file to parse for symbols.
  const { files } = await getProjectDiffs(session.project).addSymbols(diff);
  const { store } = getReview(session.project, session.name).history;
  const listHunks = (file: DiffFile): IdentifiedHunk[] =>
    store && diff.turn !== undefined ? listTurnHunks(diff.turn, file, store.readBytes) : listLineHunks(0, file);
  const toChangedFile = (file: DiffFile): ChangedFile => ({
    ...toTurnFile(file),
    ...(uncertainPaths?.has(file.path) && { uncertain: true }),
    symbols: file.symbols,
    hunks: listHunks(file).map(({ id, line }) => ({ id, line })),
  });
  const json = { since, turn: diff.turn, files: files.map(toChangedFile), ...others, ...findings };
  const text = formatChangesLines(json, diff.warnings.length > 0)
    .map(escapeControlCharacters)
    .join('\n');
  const warnings = [
    ...(input.since ? [] : describeUnreachableHistory(session)),
    ...diff.warnings,
    ...(json.unchecked ? [describeUnchecked(json.unchecked)] : []),
  ];
  return { json, text, warnings };
}

async function loadGitChanges({ project, name }: OpenSession, since: string, diffName: string): Promise<LoadedChanges> {
  await project.scan();
  const review = getReview(project, name);
  const diff = await review.getDiff(diffName, { symbols: false });
  return { since, diff, findings: await getProjectDiffs(project).getFindings(diff.files) };
}

async function loadTurnChanges(
  session: OpenSession,
  id: string | number | undefined,
  audience: Audience,
): Promise<LoadedChanges> {
  const { files } = session.project;
  const { review, store } = await loadCurrentHistory(session);
  const turn = id === undefined ? store && review.getLatestTurn(store) : review.requireTurn(store, id);
  if (!store || !turn) {
    if (!files.listing.isListedByGit) throw new UserError(NO_BASELINE_WARNING);
    const uncommitted = await loadGitChanges(session, 'HEAD', 'diff:work');
    return { ...uncommitted, findings: { ...uncommitted.findings, problems: await loadOpenProblems(session) } };
  }
  const diff = await review.getTurnDiff(store, turn, audience);
  const { betweenTurns, reverted, byOtherTurns, fromGit } = listChangesBesideTurn(store, turn);
  const listShown = (paths: string[]): string[] | undefined => {
    const shown = paths.filter(
      (path) => audience === 'user' || !(files.getHiddenReason(path) || files.isGitIgnored(path)),
    );
    return shown.length > 0 ? shown : undefined;
  };
  const others = {
    between_turns: listShown(betweenTurns),
    reverted: listShown(reverted),
    other_turns: listShown(byOtherTurns),
    from_git:
      fromGit.length > 0
        ? `A checkout, pull, merge or rebase changed ${pluralize(fromGit.length, 'file')}.`
        : undefined,
  };
  const uncertainPaths = new Set(
    listTurnWork(store, turn.id).flatMap(({ path, isUncertain }) => (isUncertain ? path : [])),
  );
  const current = review.history.compareWithCurrentFiles(store, listRemainingTurnChanges(store, turn.id));
  const findings = {
    ...(await getProjectDiffs(session.project).getFindings(current.files)),
    problems: (await loadOpenProblems(session)).filter((problem) => id === undefined || problem.turn === turn.id),
  };
  return {
    since: id === undefined ? 'the last prompt' : `the prompt of turn ${turn.id}`,
    diff,
    findings,
    others,
    uncertainPaths,
  };
}

/** `hasWarnings` means that something may have changed without being listed. */
function formatChangesLines(result: ChangesResult, hasWarnings: boolean): string[] {
  const { since, turn, files, problems, unchanged_callers, tests, unread = [] } = result;
  const formatSection = (title: string, rows: readonly string[]): string[] =>
    rows.length > 0 ? ['', title, ...rows.map((row) => `  ${row}`)] : [];
  const formatPaths = (title: string, paths: readonly string[] = []): string[] => {
    const rest = paths.length - MAX_LISTED_OTHER_FILES;
    return formatSection(title, [
      ...paths.slice(0, MAX_LISTED_OTHER_FILES),
      ...(rest > 0 ? [`and ${pluralize(rest, 'more file')}`] : []),
    ]);
  };
  const formatFileRow = (file: ChangedFile): string =>
    `${formatTurnFile(file)}${file.symbols.length > 0 ? `: ${formatList(file.symbols, MAX_LISTED_SYMBOLS)}` : ''}`;
  const otherLines = [
    ...formatPaths('Changed by other conversations', result.other_turns),
    ...formatPaths('Edited between turns', result.between_turns),
    ...formatPaths('Reverted', result.reverted),
    ...(result.from_git ? ['', result.from_git] : []),
  ];
  const problemLines = formatSection(
    'Problems',
    problems.map((problem) => {
      const isOfOtherTurn = 'turn' in problem && problem.turn !== null && problem.turn !== turn;
      return `${formatProblem(problem)}${isOfOtherTurn ? ` (turn ${problem.turn})` : ''}`;
    }),
  );
  if (files.length === 0 && otherLines.length > 0)
    return [`Turn ${turn} has no changes to show.`, ...otherLines, ...problemLines];
  if (files.length === 0)
    return [
      hasWarnings ? `No changes can be shown since ${since}.` : `Nothing has changed since ${since}.`,
      ...problemLines,
    ];
  const callerRows = unchanged_callers.map(({ file, line, of }) => `${file}:${line} calls ${of}`);
  return [
    ...formatSection(`${pluralize(files.length, 'file')} changed since ${since}`, files.map(formatFileRow)),
    ...otherLines,
    ...problemLines,
    ...formatSection('Unchanged callers of a changed signature', callerRows),
    ...formatSection('Possible remaining references', formatMentionRows(unread)),
    ...formatSection('Tests to run', tests),
  ].slice(1);
}
