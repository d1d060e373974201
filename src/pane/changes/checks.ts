import { pluralize } from '../../base/format.js';
import { formatShellCommand } from '../../base/shell.js';
import { CHECK_CONSENT_WARNING, type CheckStatus } from '../../review/checks/service.js';
import type { PaneModel } from '../model.js';
import type { CheckStep, PaneAction } from '../protocol/actions.js';
import type { ListEntry, PanePage } from '../protocol/views.js';
import { bold, colorize, dim, plain, type StyledLine } from '../styled-line.js';
import { createRemarkEntry } from '../views/entries.js';
import { buildLogEntries, buildProblemEntry } from './problems.js';

const MAX_PROBLEMS_PER_CHECK = 50;

/** Returns what the key for checks does next. Undefined if the project has none. */
export function getNextCheckStep(checks: readonly CheckStatus[]): CheckStep | undefined {
  if (checks.length === 0) return undefined;
  if (checks.some(({ running }) => running)) return 'cancel';
  return checks.some(({ allowed }) => allowed) ? 'run' : 'allow';
}

/** Renders the checks' states for the Changes panel, such as `✗ types 3 new errors`. Those without consent share one. */
export function renderCheckStates(checks: readonly CheckStatus[]): StyledLine[] {
  const hasFailed = ({ state, problems }: CheckStatus): number => Number(state === 'error' || problems.length > 0);
  const allowed = checks.filter((check) => check.allowed).sort((a, b) => hasFailed(b) - hasFailed(a));
  const unallowed = checks.filter((check) => !check.allowed).map(({ name }) => name);
  const states = allowed.map(renderCheckState);
  return unallowed.length > 0 ? [...states, [dim(`· checks not allowed yet: ${unallowed.join(', ')}`)]] : states;
}

/** Builds the page that lists each check with its command and its last result. */
export function buildChecksPage({ problems }: PaneModel): PanePage {
  const checks = problems.service.checks.list();
  if (checks.length === 0)
    return { title: 'Checks', entries: [createRemarkEntry('No checks yet. Add "checks" to codebase.config.json.')] };
  const entries = checks.flatMap((check): ListEntry[] => [
    { line: [] },
    { id: check.name, line: renderCheckState(check), ...getCheckAction(check) },
    buildCommandEntry(check),
    ...(check.allowed ? buildResultEntries(check) : []),
  ]);
  return { title: 'Checks', entries: entries.slice(1) };
}

/** Builds the page that asks for consent. Its action comes last, so that the cursor reaches it only past every command. */
export function buildConsentPage(checks: readonly CheckStatus[]): PanePage {
  const commands = checks.flatMap((check): ListEntry[] => [
    {
      line: [
        bold(check.name),
        dim(check.when === 'manual' ? '  runs when you ask' : '  runs now, and after each turn'),
      ],
    },
    buildCommandEntry(check),
  ]);
  const action = { kind: 'allowChecks', ids: checks.map(({ id }) => id) } as const;
  const entries = [
    { line: [colorize('warn', CHECK_CONSENT_WARNING)], hangingIndent: 0 },
    { line: [] },
    ...commands,
    { line: [] },
    {
      line: [bold(`Allow ${checks.length === 1 ? 'this command' : `these ${checks.length} commands`}`)],
      action,
      actionLabel: 'allow',
    },
  ];
  return { title: 'Allow checks?', entries };
}

function getCheckAction({ name, allowed, running }: CheckStatus): { action: PaneAction; actionLabel: string } {
  const step = running ? 'cancel' : allowed ? 'run' : 'allow';
  return { action: { kind: 'controlChecks', step, name }, actionLabel: step };
}

function buildCommandEntry({ command, cwd }: CheckStatus): ListEntry {
  return { line: [dim('  $ '), plain(formatShellCommand(command)), dim(cwd && `  (in ${cwd})`)], hangingIndent: 4 };
}

function buildResultEntries({ detail, log, known = 0, problems }: CheckStatus): ListEntry[] {
  const located = problems.filter(({ file }) => file);
  const rest = located.length - MAX_PROBLEMS_PER_CHECK;
  const remarks = [
    rest > 0 && `and ${pluralize(rest, 'more error')}`,
    known > 0 && `Not listed: ${pluralize(known, 'error')} from before.`,
    detail,
  ];
  return [
    ...located.slice(0, MAX_PROBLEMS_PER_CHECK).map((problem) => buildProblemEntry({ ...problem, ids: [problem.id] })),
    ...remarks.flatMap((text) => (text ? { ...createRemarkEntry(`  ${text}`), hangingIndent: 2 } : [])),
    ...buildLogEntries(log),
  ];
}

function renderCheckState({ name, allowed, running, state, stale, problems, known = 0 }: CheckStatus): StyledLine {
  if (running) return [colorize('accent', `… ${name} running`)];
  if (!allowed || state === 'not run') return [dim(`· ${name} ${allowed ? 'not run' : 'not allowed yet'}`)];
  const staleness = dim(stale ? ' (stale)' : '');
  if (state === 'error') return [colorize('bad', `✗ ${name} could not run`), staleness];
  if (problems.length > 0) return [colorize('bad', `✗ ${name} ${pluralize(problems.length, 'new error')}`), staleness];
  return [
    colorize(stale ? 'dim' : 'good', `✓ ${name}`),
    dim(known > 0 ? ` but ${pluralize(known, 'old error')}` : ''),
    staleness,
  ];
}
