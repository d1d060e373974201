import { formatList } from '../../base/format.js';
import { hashContent } from '../../base/hash.js';
import { compareCodeUnits } from '../../base/paths.js';
import type { ProblemRecord } from '../history/problem-table.js';

/** The `source` of the problems that the import graph proves. */
export const GRAPH_SOURCE = 'graph';

/** A problem that is neither fixed nor dismissed, as `problems --json` prints it. */
export interface OpenProblem extends Pick<ProblemRecord, 'id' | 'kind' | 'file' | 'text' | 'source'> {
  /** 0 for a failure that names no line. */
  line: number;
  /** The turn that introduced it. Null before the first turn. */
  turn: number | null;
  /** The end of a check's output, for a failure that names no file. */
  log?: string;
  /** Set if the check's files have changed since it ran, so that the problem may be gone. */
  stale?: true;
}

const ID_LENGTH = 8;
const MAX_NAMED_PATHS = 3;

/** Identifies a problem of the graph wherever its lines are. */
export function getProblemKey({ file, text }: Pick<ProblemRecord, 'file' | 'text'>): string {
  return `${file}\0${text}`;
}

/** Equal for the problems that say the same about one line. Failures without a file are told apart by their check. */
export function getOccurrenceKey({ file, line, text, source }: OpenProblem): string {
  return `${line}\0${getProblemKey({ file: file || `\0${source}`, text })}`;
}

/** Returns the short id by which the user dismisses a problem. */
export function getRecordId(turn: number | undefined, key: string): string {
  return hashContent(`${turn}\0${key}`, ID_LENGTH);
}

/** Returns one problem for each line of a record. */
export function toOpenProblems({ id, kind, file, lines, text, source, turn }: ProblemRecord): OpenProblem[] {
  return lines.map((line) => ({ kind, file, line, text, source, turn: turn?.id ?? null, id }));
}

/** Sorts problems by location. One that two checks report, or that a later turn introduced again, is listed once. */
export function sortProblems(problems: readonly OpenProblem[]): OpenProblem[] {
  const oldestFirst = problems.toSorted((a, b) => (a.turn ?? 0) - (b.turn ?? 0));
  const latest = new Map(oldestFirst.map((one) => [getOccurrenceKey(one), one]));
  return [...latest.values()].sort((a, b) => compareCodeUnits(a.file, b.file) || a.line - b.line);
}

/** Returns the checks' problems on the lines where the graph reports an error. They nearly always say the same in other words. */
export function selectRepeatsOfGraph(problems: readonly OpenProblem[], graph = problems): Set<OpenProblem> {
  const getLocation = ({ file, line }: OpenProblem): string => `${file}:${line}`;
  const errors = graph.filter(({ kind }) => kind !== 'check' && kind !== 'test disabled' && kind !== 'cycle');
  const locations = new Set(errors.map(getLocation));
  return new Set(problems.filter((problem) => problem.kind === 'check' && locations.has(getLocation(problem))));
}

/** Formats a problem as in `db/seed.ts:40 still calls newOrder`. A check's problem ends with its name, in brackets. */
export function formatProblem({
  file,
  line,
  text,
  source = GRAPH_SOURCE,
}: Pick<OpenProblem, 'file' | 'line' | 'text'> & { source?: string }): string {
  const location = file && (line > 0 ? `${file}:${line} ` : `${file} `);
  return `${location}${text}${source === GRAPH_SOURCE ? '' : ` [${source}]`}`;
}

/** Words the warning about the files that the graph did not check. */
export function describeUnchecked(paths: readonly string[]): string {
  const list = formatList(paths, MAX_NAMED_PATHS);
  return `The changes are too large to check in full. Run your compiler to find wrong names and arguments in ${list}.`;
}
