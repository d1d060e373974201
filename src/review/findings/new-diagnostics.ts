// Runs each language's checker after a change and before it, and reports the difference.
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { LIMITS } from '../../base/limits.js';
import { memoizeByKey } from '../../base/memoize.js';
import type { DiffFile } from '../../context/sources/diff-model.js';
import type { SymbolCatalog } from '../../graph/calls/symbol-catalog.js';
import type { Diagnostic, LineFilter } from '../../languages/problems/checker-types.js';
import type { ParsedChange } from '../diff/outlines.js';
import { findFilesToCheck, getSelectionKey, selectLines } from './checked-code.js';
import { FileChecker } from './file-checker.js';
import { isErrorSuppressed, isFixturePath, listAddedLines, type NamedProblem } from './problem.js';
import { createProjectViews } from './project-views.js';

/** An error from before the changes. It leaves out `confirm`, which would keep its syntax trees in memory. */
type OldError = Pick<Diagnostic, 'kind' | 'text'>;

const ALL_LINES: LineFilter = () => true;

/**
 * Reports the undefined names, wrong arguments, duplicates and disabled tests that the changes caused.
 * `unchecked` lists the files that were left out, because the run reached its limit on size or time.
 */
export async function findNewDiagnostics(
  catalog: SymbolCatalog,
  changes: readonly ParsedChange[],
): Promise<{ problems: NamedProblem[]; unchecked: string[] }> {
  const changesByPath = new Map(changes.map((change) => [change.file.path, change]));
  const files = changes.map(({ file }) => file);
  const views = createProjectViews(catalog, changes);
  const [before, after] = [new FileChecker(catalog.index, views.before), new FileChecker(catalog.index, views.after)];
  const listOldErrors = memoizeByKey(
    async (path): Promise<OldError[]> =>
      (await before.check(path, ALL_LINES)).map(({ kind, text }) => ({ kind, text })),
  );

  async function findNewInFile(path: string, text: string, names: readonly string[]): Promise<Diagnostic[]> {
    const change = changesByPath.get(path);
    const select = (): LineFilter => selectLines(catalog, { path, text, names }, change);
    const errors = await after.checkUnlessClean(path, getSelectionKey(names, change), select);
    const found = errors.filter((one) => !isUncertain(one, text, change));
    if (found.length === 0) return [];
    const old = await (change ? listOldErrors(path) : before.check(path, select()));
    const fresh: Diagnostic[] = [];
    for (const diagnostic of found) {
      const isSame = (other: OldError): boolean => other.text === diagnostic.text;
      if (old.some(isSame)) continue;
      // The code with the error may have moved here from another file.
      const sources = change ? files.filter((file) => removesLineWith(file, diagnostic.name)) : [];
      if ((await Promise.all(sources.map((file) => listOldErrors(file.path)))).flat().some(isSame)) continue;
      const hasNewTitle = diagnostic.kind === 'test disabled' && !change?.file.before?.text?.includes(diagnostic.name);
      // A test that was already disabled may only have been renamed.
      if (hasNewTitle && countDisabled(await after.check(path, ALL_LINES)) <= countDisabled(old)) continue;
      if (diagnostic.confirm?.() !== false) fresh.push(diagnostic);
    }
    return fresh;
  }

  const problems: NamedProblem[] = [];
  const unchecked: string[] = [];
  let remainingCharacters: number = LIMITS.checkedCharacters;
  for (const [path, names] of findFilesToCheck(catalog, views.after, changes)) {
    const text = after.canCheck(path) && !isFixturePath(path) ? views.after.readText(path) : undefined;
    if (!text) continue;
    // Half of the query's time is left for the other findings.
    if (text.length > remainingCharacters || catalog.remainingMs < LIMITS.queryMs / 2) {
      unchecked.push(path);
      continue;
    }
    remainingCharacters -= text.length;
    // In a pane, this thread also handles key presses.
    await yieldToEventLoop();
    for (const { kind, line, text: message, name } of await findNewInFile(path, text, names))
      problems.push({ kind, file: path, line, text: message, name });
  }
  return { problems, unchecked };
}

function removesLineWith({ hunks }: DiffFile, name: string): boolean {
  return hunks.some(({ lines }) => lines.some(({ sign, text }) => sign === '-' && text.includes(name)));
}

function countDisabled(diagnostics: readonly OldError[]): number {
  return diagnostics.filter(({ kind }) => kind === 'test disabled').length;
}

/** Whether an error is suppressed, may come from a redacted secret, or may be old in a file that did not parse. */
function isUncertain({ kind, line, endLine }: Diagnostic, text: string, change: ParsedChange | undefined): boolean {
  const isInRange = (other: { line: number }): boolean => other.line >= line && other.line <= endLine;
  if (change?.oldOutline?.partial && !listAddedLines(change.file).some(isInRange)) return true;
  if (kind === 'test disabled') return false;
  return !!change?.file.after?.redactions.some(isInRange) || isErrorSuppressed(text, line, endLine);
}
