import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { compareCodeUnits } from '../../base/paths.js';
import type { DiffFile } from '../../context/sources/diff-model.js';
import { NameResolver } from '../../graph/calls/name-resolver.js';
import { SymbolCatalog } from '../../graph/calls/symbol-catalog.js';
import type { SubjectMentions } from '../../graph/mentions/mention.js';
import type { CodeIndex } from '../../store/code-index.js';
import { type ParsedChange, parseChange } from '../diff/outlines.js';
import { findAffectedTests } from './affected-tests.js';
import { findNewCycles } from './cycles.js';
import { findNewDiagnostics } from './new-diagnostics.js';
import type { Problem, ProblemLocation } from './problem.js';
import { findRemainingReferences } from './remaining-references.js';
import { findRemovedSymbolProblems } from './removed-symbols.js';
import { findNewSyntaxErrors } from './syntax.js';
import { findSignatureChanges, findUnchangedCallers, type UnchangedCaller } from './unchanged-callers.js';
import { findUnresolvedImportProblems } from './unresolved-imports.js';

/** What some changes reach: the callers of changed signatures, and the tests to run. */
export interface Impact {
  unchanged_callers: UnchangedCaller[];
  /** The tests to run, most closely related first. */
  tests: string[];
}

/** A review's problems, unchanged callers, affected tests and remaining mentions, as `changes --json` prints them. */
export interface ReviewFindings extends Impact {
  /** Only the problems that these changes certainly caused. */
  problems: Problem[];
  /** The files that were not checked for undefined names, wrong arguments and duplicates, because of a limit. */
  unchecked?: string[];
  /** Mentions of a removed name or a changed function that the graph cannot confirm as references. */
  unread?: SubjectMentions[];
}

/** Finds the problems, unchanged callers, remaining mentions and affected tests of changes that are already indexed. */
export async function computeFindings(
  index: CodeIndex,
  files: readonly DiffFile[],
  { problemsOnly = false } = {},
): Promise<ReviewFindings> {
  const changes = await Promise.all(files.map((file) => parseChange(index, file)));
  const names = new NameResolver(new SymbolCatalog(index));
  const found = await findProblems(names, changes);
  if (problemsOnly) return { ...found, unchanged_callers: [], tests: [] };
  const impact = await findImpact(names, changes, found.problems, files);
  await yieldToEventLoop();
  const reported = [...found.problems, ...impact.unchanged_callers];
  const unread = findRemainingReferences(names, changes, findSignatureChanges(names, changes), reported);
  return { ...found, ...impact, ...(unread.length > 0 && { unread }) };
}

/**
 * Finds only the unchanged callers and affected tests, for changes whose problems are already known. `files` can be
 * a part of `allFiles`, whose edits decide which calls are unchanged.
 */
export async function computeImpact(
  index: CodeIndex,
  files: readonly DiffFile[],
  problems: readonly ProblemLocation[],
  allFiles: readonly DiffFile[],
): Promise<Impact> {
  const changes = await Promise.all(files.map((file) => parseChange(index, file)));
  return findImpact(new NameResolver(new SymbolCatalog(index)), changes, problems, allFiles);
}

async function findProblems(
  names: NameResolver,
  changes: readonly ParsedChange[],
): Promise<Pick<ReviewFindings, 'problems' | 'unchecked'>> {
  const { index } = names.catalog;
  const removedSymbols = findRemovedSymbolProblems(names, changes);
  const { problems: found, unchecked } = await findNewDiagnostics(names.catalog, changes);
  // The use of a removed symbol is also an undefined name.
  const diagnostics = found.filter(
    ({ kind, file, name }) =>
      kind !== 'undefined name' || !removedSymbols.some((one) => one.file === file && one.name === name),
  );
  const problems = sortUniqueByLocation([
    ...findNewSyntaxErrors(changes),
    ...findUnresolvedImportProblems(index, changes),
    ...[...removedSymbols, ...diagnostics].map(({ kind, file, line, text }) => ({ kind, file, line, text })),
    ...findNewCycles(index, changes),
  ]);
  return { problems, ...(unchecked.length > 0 && { unchecked }) };
}

async function findImpact(
  names: NameResolver,
  changes: readonly ParsedChange[],
  problems: readonly ProblemLocation[],
  allFiles: readonly DiffFile[],
): Promise<Impact> {
  const files = changes.map(({ file }) => file);
  // In a pane, this thread also handles key presses.
  await yieldToEventLoop();
  const callers = findUnchangedCallers(names, findSignatureChanges(names, changes), allFiles);
  const unchanged_callers = sortUniqueByLocation(callers).filter(
    ({ file, line }) =>
      !problems.some((problem) => problem.kind === 'arguments' && problem.file === file && problem.line === line),
  );
  await yieldToEventLoop();
  const brokenPaths = problems.map(({ file }) => file);
  return { unchanged_callers, tests: findAffectedTests(names, files, brokenPaths) };
}

function sortUniqueByLocation<Item extends { file: string; line: number }>(items: readonly Item[]): Item[] {
  const distinct = new Map(items.map((item) => [JSON.stringify(item), item]));
  return [...distinct.values()].sort((a, b) => compareCodeUnits(a.file, b.file) || a.line - b.line);
}
