// Runs one check, and stores its result and its problems in the history.
import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { formatNumber, pluralize } from '../../base/format.js';
import { hashContent } from '../../base/hash.js';
import { LIMITS } from '../../base/limits.js';
import { leavesRoot } from '../../base/paths.js';
import { tryStat } from '../../files/entry.js';
import { withLock } from '../../files/lock.js';
import { toProjectPath } from '../../files/project-path.js';
import type { Project } from '../../workspace/project.js';
import { getHistory } from '../history/history.js';
import type { HistoryStore } from '../history/store.js';
import { formatProblem } from '../problems/open-problem.js';
import { readRecordedStates } from './attribution.js';
import { hashInputs, hashStamps, readStamps, selectInputPaths } from './check-files.js';
import { type CompletedRun, compareRun } from './compare-run.js';
import type { CheckDefinition } from './definition.js';
import { type ExpandedCommand, expandCommand } from './expand-command.js';
import { OutputReader } from './read-output.js';
import { type ProcessEnd, runProcess } from './run-process.js';
import { findMissingPackageTool, hasFatalError, isToolMissing } from './setup-failures.js';
import { type CheckResult, loadCheckValue, saveCheckValue } from './stored-results.js';

/** A run without a verdict. It leaves the baseline and the problems as they were. */
type IncompleteRun = Pick<CheckResult, 'state' | 'detail' | 'log'>;

const CANCEL_POLL_MS = 200;
/** The time that a run may take besides its command. */
const OVERHEAD_MS = 60_000;
const MAX_FATAL_ERRORS_SHOWN = 3;

/** Runs a check. If another process is running it, this waits for that, and runs it again only if files have changed. */
export async function runCheck(project: Project, check: CheckDefinition, controller: AbortController): Promise<void> {
  const history = getHistory(project);
  const lockPath = join(
    await history.write(({ database }) => database.folder),
    `check-${hashContent(check.name)}.lock`,
  );
  const waitMs = check.timeout * 1000 + OVERHEAD_MS;
  let hasWaited = false;
  const onWait = (): void => {
    hasWaited = true;
  };
  await withLock(lockPath, { waitMs, onWait, signal: controller.signal }, async () => {
    const store = await recordCurrentFiles(project);
    if (hasWaited && loadCheckValue(store, 'result', check)?.stamps === hashStamps(readStamps(check, project.files)))
      return;
    await history.write((locked) =>
      saveCheckValue(locked, 'running', check, { pid: process.pid, expires: Date.now() + waitMs }),
    );
    const poll = setInterval(
      () => loadCheckValue(history.store, 'running', check)?.isCanceled && controller.abort(),
      CANCEL_POLL_MS,
    );
    try {
      await runAndStore(project, store, check, controller.signal);
    } finally {
      clearInterval(poll);
      await history.write((locked) => saveCheckValue(locked, 'running', check, undefined));
    }
  });
}

async function runAndStore(
  project: Project,
  store: HistoryStore,
  check: CheckDefinition,
  signal: AbortSignal,
): Promise<void> {
  const history = getHistory(project);
  const baseline = loadCheckValue(store, 'baseline', check);
  const start = { firstChange: store.changes.nextId, inputs: hashInputs(check, readRecordedStates(store)) };
  const stampsAtStart = readStamps(check, project.files);
  const run = await runCommands(project, check, await expandCommand(project, store, check, baseline), signal);
  if (signal.aborted) return;
  const current = await recordCurrentFiles(project);
  // A check that writes a log or a cache into the project must not make its own result stale.
  const stampsNow = readStamps(check, project.files);
  for (const path of selectInputPaths(check, [...stampsAtStart.keys(), ...stampsNow.keys()]))
    stampsNow.set(path, stampsAtStart.get(path));
  const stamps = hashStamps(stampsNow);
  if ('state' in run)
    return history.write((locked) => {
      if (!baseline) locked.problems.delete(locked.problems.list(check.name).map(({ id }) => id));
      saveCheckValue(locked, 'result', check, { ...run, stamps });
    });

  const { records, baselineErrors, known } = await compareRun(project, current, check, baseline, run);
  const hasProblems = records.some(({ lines }) => lines.length > 0);
  const failedPaths = hasProblems ? [...(run.paths ?? [])] : [];
  const state = run.errors.length > 0 ? 'failed' : 'passed';
  const result: Omit<CheckResult, 'stamps'> =
    run.hasStoppedEarly && !hasProblems
      ? describeEarlyStop(run)
      : { state, known, log: run.errors.find(({ log }) => log)?.log };
  const keptIds = new Set(records.map(({ id }) => id));
  await history.write((locked) =>
    locked.database.transaction(() => {
      locked.problems.delete(locked.problems.list(check.name).flatMap(({ id }) => (keptIds.has(id) ? [] : id)));
      for (const record of records) locked.problems.save(record);
      saveCheckValue(locked, 'baseline', check, { ...start, errors: baselineErrors, failedPaths });
      saveCheckValue(locked, 'result', check, { ...result, stamps });
    }),
  );
}

/** A tool that stops at an old error cannot find a new one, so the lack of new errors must not look like a pass. */
function describeEarlyStop({ errors }: CompletedRun): IncompleteRun {
  const lines = errors
    .slice(0, MAX_FATAL_ERRORS_SHOWN)
    .map(({ file, line, text, log }) => log ?? formatProblem({ file, line, text }));
  if (errors.length > lines.length) lines.push(`and ${pluralize(errors.length - lines.length, 'more error')}`);
  return {
    state: 'error',
    detail: 'An error from before stops it before it checks the code. Fix that error, or install what is missing.',
    log: lines.join('\n'),
  };
}

/** Takes a checkpoint of the files as they are now, even in a process that otherwise scans only once. */
async function recordCurrentFiles(project: Project): Promise<HistoryStore> {
  await (project.isWatched ? project.scan() : project.rescan());
  const history = getHistory(project);
  await history.recordFiles();
  return history.store as HistoryStore;
}

async function runCommands(
  { root, files }: Project,
  check: CheckDefinition,
  { commands, paths }: ExpandedCommand,
  signal: AbortSignal,
): Promise<CompletedRun | IncompleteRun> {
  const cwd = resolve(root, check.cwd);
  if (!tryStat(cwd)?.isDirectory() || leavesRoot(toProjectPath(root, realpathSync.native(cwd))))
    return { state: 'error', detail: `Its cwd, ${check.cwd}, is not a folder in the project. Fix that value.` };
  const missingTool = findMissingPackageTool(check, cwd);
  if (missingTool) {
    const where = check.cwd ? ` for ${check.cwd}` : '';
    return { state: 'error', detail: `${missingTool} is not installed${where}. Install the project's dependencies.` };
  }
  if (commands.length === 0)
    return { state: 'not run', detail: 'There is no changed file or affected test to give it.' };
  const reader = new OutputReader(files, check.cwd);
  const deadline = Date.now() + check.timeout * 1000;
  let errors: CompletedRun['errors'] = [];
  let hasStoppedEarly = false;
  for (const command of commands) {
    const { end, output } = await runProcess({ command, cwd, timeoutMs: deadline - Date.now() }, signal);
    if (end.kind !== 'exited') return { state: 'error', detail: describeEnd(check, end), log: reader.readLog(output) };
    const found = end.code === 0 ? [] : reader.readErrors(output, end.code);
    const log = found[0]?.log;
    if (log !== undefined && isToolMissing(output, end.code))
      return {
        state: 'error',
        detail: 'A program that it needs is not installed. Install it, or change the command.',
        log,
      };
    errors = errors.concat(found);
    hasStoppedEarly ||= found.length > 0 && hasFatalError(output);
  }
  if (errors.length <= LIMITS.checkErrors) return { errors, paths, hasStoppedEarly };
  return {
    state: 'error',
    detail: `It reported more than ${formatNumber(LIMITS.checkErrors)} errors. Give it fewer files or rules.`,
  };
}

function describeEnd(
  { command: [program], timeout }: CheckDefinition,
  end: Exclude<ProcessEnd, { kind: 'exited' }>,
): string {
  switch (end.kind) {
    case 'not found':
      return `${program} was not found. Install it, or change the command.`;
    case 'not started':
      return `${program} could not be started (${end.cause}). Check that it is an executable program.`;
    case 'killed':
      return `It crashed or was killed (${end.cause}). Run the command yourself to see why.`;
    case 'timed out':
      return `It was stopped after ${timeout} s. Raise its timeout, if it needs longer.`;
    case 'too much output':
      return `It was stopped after ${LIMITS.checkOutputBytes >> 20} MiB of output. Make it print less.`;
    case 'canceled':
      return 'It was stopped by a signal. Run it again.';
  }
}
