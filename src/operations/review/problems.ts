import { groupBy } from '../../base/collections.js';
import { escapeControlCharacters } from '../../base/control-characters.js';
import { UsageError } from '../../base/errors.js';
import { FEEDBACK_MODES, type FeedbackMode } from '../../base/feedback-modes.js';
import { pluralize } from '../../base/format.js';
import { readFeedbackMode, saveFeedbackMode } from '../../review/problems/feedback-setting.js';
import { formatProblem, type OpenProblem } from '../../review/problems/open-problem.js';
import { getProblemService } from '../../review/problems/service.js';
import type { OpenSession } from '../../session/session.js';
import type { Report, Scope } from '../scope.js';
import { describeUnreachableHistory, loadCurrentHistory } from './current-history.js';

const FEEDBACK_DESCRIPTIONS: Readonly<Record<FeedbackMode, string>> = {
  'turn-end': 'An agent that ends its turn with new problems is asked to fix them.',
  'next-prompt': 'An agent is told about its new problems with your next prompt.',
  off: 'Agents are not told about problems.',
};

/** The `problems` command: lists the open problems, after dismissing those with the given ids, or `all`. */
export async function problems(
  scope: Scope,
  { dismiss = [] }: { dismiss?: readonly string[] },
): Promise<Report<{ problems: OpenProblem[] }>> {
  if (dismiss.length > 0 && scope.options.caller === 'agent')
    throw new UsageError('Only the user can dismiss a problem. Fix it, or say why it is intended.');
  const session = await scope.session();
  const service = getProblemService(session.project);
  const before = await loadOpenProblems(session);
  const ids = dismiss.includes('all') ? before.map(({ id }) => id) : dismiss;
  if (ids.length > 0) await service.dismiss(ids);
  const open = service.list();
  const lines = [
    ...(dismiss.length > 0 ? [`Dismissed ${pluralize(before.length - open.length, 'problem')}.`] : []),
    ...formatProblemsByTurn(open),
  ];
  const warnings = [...describeUnreachableHistory(session), ...service.listWarnings()];
  return { json: { problems: open }, text: lines.map(escapeControlCharacters).join('\n'), warnings };
}

/** The `feedback` command: shows or sets when an agent is told about the problems that it caused. */
export async function feedback(
  scope: Scope,
  { mode }: { mode?: FeedbackMode },
): Promise<Report<{ feedback: FeedbackMode }>> {
  if (mode !== undefined && !FEEDBACK_MODES.includes(mode))
    throw new UsageError(`${mode} is not a feedback mode. Use one of: ${FEEDBACK_MODES.join(', ')}.`);
  const { project } = await scope.host();
  if (mode) await saveFeedbackMode(project, mode);
  const current = readFeedbackMode(project);
  return { json: { feedback: current }, text: `Feedback: ${current}. ${FEEDBACK_DESCRIPTIONS[current]}` };
}

/** Returns the open problems of the files as they are on disk. */
export async function loadOpenProblems(session: OpenSession): Promise<OpenProblem[]> {
  await loadCurrentHistory(session);
  const service = getProblemService(session.project);
  await service.update({ exact: true });
  return service.list();
}

/** Formats a problem with its id, and below it its log. */
export function formatProblemLines(problem: OpenProblem): string[] {
  const row = `  ${problem.id}  ${formatProblem(problem)}${problem.stale ? ' (stale)' : ''}`;
  return [row, ...(problem.log?.split('\n') ?? []).map((line) => `      ${line}`)];
}

function formatProblemsByTurn(open: readonly OpenProblem[]): string[] {
  if (open.length === 0) return ['No open problems.'];
  const latestFirst = open.toSorted((a, b) => (b.turn ?? 0) - (a.turn ?? 0));
  return [...groupBy(latestFirst, ({ turn }) => turn)].flatMap(([turn, group]) => [
    `${turn === null ? 'Uncommitted changes' : `Turn ${turn}`}: ${pluralize(group.length, 'problem')}`,
    ...group.flatMap(formatProblemLines),
  ]);
}
