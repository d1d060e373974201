import type { Turn } from '../../review/history/turn-log.js';
import type { PaneModel } from '../model.js';
import type { ChangesView, ListEntry } from '../protocol/views.js';
import { colorize, dim, plain } from '../styled-line.js';
import { renderCheckStates } from './checks.js';
import { buildProblemEntry } from './problems.js';

/** More than the tallest pane gives to problems. The Problems page lists the rest. */
const MAX_PROBLEMS = 30;

/** Builds the Changes panel's data. Undefined while there is no change, no problem and no warning about changes. */
export function buildChangesView({ changes, problems }: PaneModel): ChangesView | undefined {
  const [{ merged }, error] = [problems, changes.error ?? problems.error];
  const { turn, unreviewed, latestTurn, absentUnread, since } = changes.progress ?? {};
  const warnings = since === 'prompt' ? new Set([...(turn?.warnings ?? []), ...(unreviewed?.warnings ?? [])]) : [];
  const notices: ListEntry[] = [
    ...(error ? [{ line: [colorize('bad', error)] }] : []),
    ...[...warnings, ...(problems.warning ? [problems.warning] : [])].map((warning) => ({
      line: [colorize('warn', warning)],
    })),
  ].map((entry) => ({ ...entry, hangingIndent: 0 }));
  if (changes.list.rows.length + merged.length + notices.length === 0) return undefined;
  return {
    turn: latestTurn?.id,
    prompt: latestTurn && buildPromptEntry(latestTurn),
    problems: merged.slice(0, MAX_PROBLEMS).map(buildProblemEntry),
    problemCount: merged.length,
    checks: renderCheckStates(problems.checks),
    notices,
    hasAbsentUnread: !!absentUnread && absentUnread.filesOnOtherBranches + absentUnread.expiredFiles > 0,
    files: changes.list.rows,
  };
}

/** Builds the row of a turn's prompt, which opens the turn in the review. */
export function buildPromptEntry({ id, prompt }: Turn): ListEntry {
  return {
    id: `turn ${id}`,
    line: [prompt ? plain(`"${prompt}"`) : dim('(prompt not recorded)')],
    hangingIndent: 1,
    readTarget: { kind: 'diff', name: `diff:turn:${id}` },
    turn: id,
  };
}
