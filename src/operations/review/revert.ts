import { readTurnActivity } from '../../agents/activity.js';
import { findAgentOfShell } from '../../agents/shell-markers.js';
import { escapeControlCharacters } from '../../base/control-characters.js';
import { UsageError, UserError } from '../../base/errors.js';
import { formatList, pluralize } from '../../base/format.js';
import { getHistory } from '../../review/history/history.js';
import type { Turn } from '../../review/history/turn-log.js';
import { planRevert, type RevertPreview, type RevertRequest } from '../../review/revert/revert.js';
import type { Problem } from '../../review/review.js';
import type { OpenSession } from '../../session/session.js';
import { getUndoPosition } from '../../session/undo-position.js';
import type { Project } from '../../workspace/project.js';
import type { Report, Scope } from '../scope.js';
import { loadCurrentHistory } from './current-history.js';

export type { FileSelection, RevertRequest } from '../../review/revert/revert.js';

/** What a revert did or would do, as `revert --json` prints it. */
export interface RevertResult extends RevertPreview {
  /** Whether the files were written. */
  applied: boolean;
  /** Whether an agent is in the middle of a turn, and may write these files again. */
  agent_working: boolean;
}

/** A revert that is ready for the user's confirmation. */
export interface PreparedRevert {
  preview: RevertResult;
  /** Writes exactly what the preview lists. A file that has changed since is a conflict, and then nothing is written. */
  apply(options?: { reason?: string }): Promise<RevertResult>;
}

/** What to revert, as the command's arguments or a program's options. By default, the last turn. */
export interface RevertTarget {
  /** Only these files or folders. */
  paths?: readonly string[];
  turn?: number | string;
  hunk?: string;
  /** This turn and every later one. */
  to?: number | string;
  undo?: boolean;
}

const MAX_LISTED_FILES = 40;
const MAX_NAMED_TURNS = 5;
export const AGENT_WORKING_WARNING = 'The agent is still working, and may write these files again.';

/** The `revert` command: takes back an agent's work, or undoes that. */
export async function revert(
  scope: Scope,
  input: RevertTarget & { dryRun?: boolean; reason?: string },
): Promise<Report<RevertResult>> {
  if (scope.options.caller !== 'user')
    throw new UsageError('Only you can revert. Run `codebase-tui revert` in a shell.');
  const request = toRevertRequest(input, scope.cwd);
  if (input.undo && input.reason !== undefined) throw new UsageError('An undo takes no --reason.');
  const session = await scope.session({ lenient: true });
  if (!input.dryRun) assertNotAgentShell(session.project);
  const prepared = await prepareRevert(session, request);
  const json = input.dryRun ? prepared.preview : await prepared.apply({ reason: input.reason });
  const text = formatRevertLines(json, request.kind === 'undo')
    .map(escapeControlCharacters)
    .join('\n');
  return { json, text, exitCode: json.conflicts.length > 0 ? 1 : 0 };
}

/** Works out a revert for the user to confirm. With `problems: false`, it does not look for what the revert breaks. */
export async function prepareRevert(
  session: OpenSession,
  request: RevertRequest,
  options?: { problems?: boolean },
): Promise<PreparedRevert> {
  const { project, name } = session;
  await loadCurrentHistory(session);
  const plan = await planRevert(project, name, request, options);
  const preview = { ...plan.preview, applied: false, agent_working: listWorkingTurns(project).length > 0 };
  const apply: PreparedRevert['apply'] = async (details) => {
    const conflicts = await plan.apply({ ...details, undoPosition: getUndoPosition(session) });
    return { ...preview, conflicts, applied: conflicts.length === 0 };
  };
  return { preview, apply };
}

export function toRevertRequest({ paths, turn, hunk, to, undo }: RevertTarget, cwd?: string): RevertRequest {
  if ([turn, hunk, to, undo || undefined].filter((value) => value !== undefined).length > 1)
    throw new UsageError('Pass only one of --turn, --hunk, --to and --undo.');
  if (paths?.includes('')) throw new UsageError('A path is empty. Name a file or a folder, or pass no path.');
  if (hunk !== undefined && paths?.length) throw new UsageError('Pass either --hunk or paths, not both.');
  if (hunk !== undefined) return { kind: 'hunk', id: hunk };
  if (undo) return { kind: 'undo', paths, cwd };
  return to === undefined ? { kind: 'turn', turn, paths, cwd } : { kind: 'to', turn: to, paths, cwd };
}

/** Formats a problem that does not exist yet, as in `a.ts:3 would still call save`. */
export function formatFutureProblem({ file, line, text }: Problem): string {
  const wording = text.replace(/^(still |now |no longer )?(call|use|import|parse)s\b/, 'would $1$2');
  return `${file}:${line} ${wording}`;
}

function listWorkingTurns(project: Project): Turn[] {
  const running = getHistory(project).store?.turns.listRunning() ?? [];
  return running.filter((turn) => !readTurnActivity(project.root, turn).isIdle);
}

/** An agent's variables also reach terminals that it did not open, so they count only while that agent is working here. */
function assertNotAgentShell(project: Project): void {
  const found = findAgentOfShell(process.env, () => listWorkingTurns(project));
  if (!found) return;
  throw new UserError(
    `This shell belongs to ${found.agent} (${found.variable} is set), and only the user reverts. Ask them to run it in their own terminal.`,
  );
}

function formatRevertLines(result: RevertResult, isUndo: boolean): string[] {
  const { turns, files, conflicts, problems, warnings, applied } = result;
  const formatSection = (title: string, rows: readonly string[]): string[] => {
    const rest = rows.length - MAX_LISTED_FILES;
    const shown = [...rows.slice(0, MAX_LISTED_FILES), ...(rest > 0 ? [`and ${rest} more`] : [])];
    return rows.length > 0 ? [title, ...shown.map((row) => `  ${row}`)] : [];
  };
  if (conflicts.length > 0)
    return [
      ...formatSection(
        `Nothing was changed, because of ${pluralize(conflicts.length, 'conflict')}:`,
        conflicts.map(({ path, reason }) => `${path}: ${reason}`),
      ),
      ...(files.length > 0 ? ['To go on with the other files, name them.'] : []),
    ];
  if (files.length === 0)
    return [
      isUndo ? 'The files are already as they were before that revert.' : 'Nothing is left to revert there.',
      ...warnings,
    ];
  const source =
    turns.length > 0
      ? ` of ${turns.length > 1 ? 'turns' : 'turn'} ${formatList(turns.map(String), MAX_NAMED_TURNS)}`
      : '';
  const verb = isUndo ? (applied ? 'Put back' : 'Would put back') : applied ? 'Reverted' : 'Would revert';
  const sections = [
    formatSection(
      `${verb} ${pluralize(files.length, 'file')}${source}:`,
      files.map(({ path, action }) => `${action.padEnd(8)} ${path}`),
    ),
    applied
      ? formatSection(
          'New problems',
          problems.map(({ file, line, text }) => `${file}:${line} ${text}`),
        )
      : formatSection('Problems that this would create', problems.map(formatFutureProblem)),
    [
      ...warnings,
      ...(result.agent_working ? [AGENT_WORKING_WARNING] : []),
      ...(isUndo
        ? []
        : applied
          ? ['To undo this: codebase-tui revert --undo']
          : ['Ignored files, commits and anything outside the project stay as they are.']),
    ],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}
