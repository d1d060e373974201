// Sorts the errors of a run into those of the baseline, the check's earlier problems, and new problems.
import { readHead } from '../../git/head.js';
import type { Project } from '../../workspace/project.js';
import { findLastTurnWithWork } from '../history/queries.js';
import type { HistoryStore } from '../history/store.js';
import type { Turn } from '../history/turn-log.js';
import { getRecordId } from '../problems/open-problem.js';
import { type Authors, attributeErrors, findAuthors } from './attribution.js';
import type { CheckDefinition } from './definition.js';
import { type CheckError, type KnownError, matchErrors } from './error-matching.js';
import { type CheckBaseline, type CheckRecord, loadCheckValue } from './stored-results.js';

/** A run that gave a verdict. */
export interface CompletedRun {
  errors: CheckError[];
  /** The files that it was given, if it did not check the whole project. */
  paths?: ReadonlySet<string>;
  /** Whether the tool gave up at one of these errors, without checking the rest of the code. */
  hasStoppedEarly: boolean;
}

/** What is to be stored after a run. */
export interface RunComparison {
  /** All the records that the check has from now on. */
  records: CheckRecord[];
  baselineErrors: KnownError[];
  /** How many of the run's errors are in the baseline. */
  known: number;
}

const MAX_ABSENT_ERRORS = 10_000;

export async function compareRun(
  project: Project,
  store: HistoryStore,
  check: CheckDefinition,
  baseline: CheckBaseline | undefined,
  { errors, paths, hasStoppedEarly }: CompletedRun,
): Promise<RunComparison> {
  const branch = readHead(project.root)?.branch;
  const authors = baseline ? findAuthors(store, check, baseline) : guessAuthors(store, check);
  const stored = baseline ? store.problems.list<CheckRecord>(check.name) : [];
  // An error that no turn caused is shown as new until an agent works again, and is then part of its starting point.
  const isAgentAtWork = authors.turns.length > 0 || store.turns.listRunning().length > 0;
  const [oldRecords, oldErrors] = [[] as (CheckRecord & KnownError)[], [...(baseline?.errors ?? [])]];
  for (const record of stored) {
    const isAbsent = record.lines.length === 0;
    if (record.turn || !isAgentAtWork) oldRecords.push({ ...record, isAbsent });
    else oldErrors.push({ file: record.file, keys: record.keys, isAbsent });
  }
  const matches = matchErrors<KnownError | CheckRecord>(errors, [...oldErrors, ...oldRecords]);
  const matched = new Set(matches.values());
  const isCovered = ({ file }: KnownError): boolean => !paths || paths.has(file);

  const expected = oldErrors.filter((error) => !error.isAbsent && isCovered(error));
  const vanished = expected.filter((error) => !matched.has(error));
  if (authors.rule === 'all' && vanished.length > expected.length / 2)
    authors.rule = chooseRuleForMasking(store, authors, vanished);
  const causes = await attributeErrors(
    project,
    store,
    errors.filter((error) => !matches.has(error)),
    authors,
  );

  const records: CheckRecord[] = [];
  const baselineErrors: KnownError[] = [];
  const keepsUnattributed = baseline ? !isAgentAtWork : check.when === 'manual' && !hasStoppedEarly;
  for (const [at, error] of errors.entries()) {
    const [match, turn] = [matches.get(error), causes.get(error)];
    const { file, line, text, keys, lineHash, log } = error;
    const details = { file, lines: [line], text, keys, lineHash, log, branch };
    if (match && 'id' in match) records.push({ ...match, ...details });
    else if (turn || (!match && keepsUnattributed)) records.push({ ...createRecord(check, turn, at), ...details });
    else baselineErrors.push({ file, keys });
  }
  const known = baselineErrors.length;
  const isClean = records.every(({ isDismissed }) => isDismissed);
  const latestTurn = store.turns.getLatest()?.id ?? 0;
  for (const record of oldRecords.filter((old) => !matched.has(old))) {
    // A closed problem is kept while another error may mask it, while its branch is away, and so that its turn is told once.
    const isKept = !isClean || record.branch !== branch || record.turn?.id === latestTurn;
    if (isKept) records.push({ ...record, lines: [] });
  }
  const unreported = oldErrors.filter((error) => !matched.has(error));
  const absent = errors.length > 0 ? unreported.filter(isCovered).slice(0, MAX_ABSENT_ERRORS) : [];
  return {
    records,
    baselineErrors: [
      ...baselineErrors,
      ...unreported.filter((error) => !isCovered(error)),
      ...absent.map((error) => ({ ...error, isAbsent: true })),
    ],
    known,
  };
}

/**
 * Without a baseline, only the last turn's diff can tell which errors are new. That is not asked of the run that follows
 * the user's consent, whose errors all become the baseline.
 */
function guessAuthors(store: HistoryStore, check: CheckDefinition): Authors {
  const isFirstRun = check.when === 'turn-end' && !loadCheckValue(store, 'result', check);
  const turn = isFirstRun ? undefined : findLastTurnWithWork(store);
  return { turns: turn ? [turn] : [], otherChanges: [], rule: 'line' };
}

/**
 * Many tools stop at the first kind of error. So if most old errors have vanished, either a new error masks them, or
 * the turn fixed one that masked even older ones. The second is likely only if the turn changed an old error's file.
 */
function chooseRuleForMasking(
  store: HistoryStore,
  { turns }: Authors,
  vanished: readonly KnownError[],
): Authors['rule'] {
  const changed = new Set(turns.flatMap(({ id }) => store.changes.listPathsOfTurn(id)));
  return vanished.some(({ file }) => file === '' || changed.has(file)) ? 'line' : 'file';
}

function createRecord(
  { name }: CheckDefinition,
  turn: Turn | undefined,
  at: number,
): Pick<CheckRecord, 'id' | 'source' | 'kind' | 'turn'> {
  const owner = turn && { id: turn.id, agent: turn.agent, conversation: turn.conversation };
  return { id: getRecordId(turn?.id, `${name} ${Date.now()} ${at}`), source: name, kind: 'check', turn: owner };
}
