import { pluralize } from '../../base/format.js';
import { getBaseName } from '../../base/paths.js';
import { GRAPH_SOURCE } from '../../review/problems/open-problem.js';
import type { PaneModel } from '../model.js';
import type { ListEntry, PanePage } from '../protocol/views.js';
import { colorize, dim, plain } from '../styled-line.js';
import { createRemarkEntry } from '../views/entries.js';
import type { MergedProblem } from './problem-tracker.js';

const MAX_PATH_CHARACTERS = 24;
const MAX_LISTED_PROBLEMS = 500;

/** Builds the row of a problem. It opens its file at its line or, if it has none, the page with its log. */
export function buildProblemEntry({ ids, file, line, text, source, stale }: MergedProblem): ListEntry {
  // Shorten a long path, so that the problem's text fits beside it.
  const path = file.length <= MAX_PATH_CHARACTERS ? file : getBaseName(file);
  const location = file && `${path}${line > 0 ? `:${line}` : ''}  `;
  const origin = source === GRAPH_SOURCE ? '' : ` [${source}${stale ? ', stale' : ''}]`;
  return {
    id: `problem ${ids[0]}`,
    line: [colorize('bad', '! '), plain(location), colorize('bad', text), dim(origin)],
    hangingIndent: 2,
    problemIds: ids,
    ...(file ? { readTarget: { kind: 'row', row: file, line: line || undefined } } : { page: { kind: 'problems' } }),
  };
}

/** Builds the page that lists the open problems, with the logs of the checks that failed without naming a file. */
export function buildProblemsPage({ problems: { merged: problems } }: PaneModel): PanePage {
  if (problems.length === 0) return { title: 'Problems', entries: [createRemarkEntry('No open problems.')] };
  const entries = problems
    .slice(0, MAX_LISTED_PROBLEMS)
    .flatMap((problem) => [{ ...buildProblemEntry(problem), page: undefined }, ...buildLogEntries(problem.log)]);
  const rest = problems.length - MAX_LISTED_PROBLEMS;
  if (rest > 0) entries.push(createRemarkEntry(`and ${pluralize(rest, 'more problem')}`));
  return { title: 'Problems', caption: pluralize(problems.length, 'problem'), entries };
}

/** Returns a dim, indented entry for each line of a check's output. */
export function buildLogEntries(log: string | undefined): ListEntry[] {
  return (log?.trimEnd().split('\n') ?? []).map((line) => createRemarkEntry(`  ${line.replaceAll('\t', '  ')}`));
}
