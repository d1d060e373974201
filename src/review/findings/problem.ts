import type { DiffFile } from '../../context/sources/diff-model.js';
import { readUngatedText } from '../../files/read.js';
import type { Diagnostic } from '../../languages/problems/checker-types.js';

/** Something that a change certainly broke, or a test that it disabled, with its location. */
export interface Problem {
  kind: 'removed symbol' | 'unresolved import' | 'cycle' | 'syntax' | Diagnostic['kind'];
  file: string;
  line: number;
  /** Printed after the location, such as `still calls newOrder`. It stays the same while the code around it changes. */
  text: string;
}

/** The kind and place of a problem, whether the graph or a check found it. */
export type ProblemLocation = Pick<Problem, 'file' | 'line'> & { kind: string };

/** A problem, with the name that it is about. */
export type NamedProblem = Problem & { name: string };

/** The text of a line that a change added, with its number in the new version. */
export type AddedLine = { text: string; line: number };

const FIXTURE_PATH =
  /(^|\/)_*(fixtures?|testdata|test[-_]?(data|cases|files)|snapshots?|templates?|baselines|corpus|dist|tests\/ui)_*\//i;
const SUPPRESSION_MARKER =
  /@ts-(expect-error|ignore)|type: ?ignore|\b(pyright|ty): ?ignore|noqa: ?.*F821|pylint: ?disable=.*(no-|undefined-|unexpected-|too-many-function)|import\/no-unresolved|\b(webpackIgnore|vite-ignore)\b|\bhasattr\(|\btypeof \S+ [!=]==? ['"]/;
const GUARD_BLOCK = /^\s*(try\b|with .*\b(raises|assertRaises\w*|suppress)\(|if .*(hasattr\(|version|PY\d|typeof ))/;

/** Whether a path is in a folder of fixtures, templates or bundles, where code is broken on purpose or only ever copied. */
export function isFixturePath(path: string): boolean {
  return FIXTURE_PATH.test(path);
}

/** Creates a check for whether a line of a file tolerates a missing name, as an optional or suppressed import does. */
export function createGuardedLineCheck(root: string, path: string): (line: number, kind: 'import' | 'use') => boolean {
  let lines: string[] | undefined;
  return (line, kind) => {
    // The text is never shown, and gating it would take longer than the rest of the check.
    lines ??= readUngatedText(root, path)?.split('\n') ?? [];
    const above = lines.slice(0, line).reverse();
    if (above.slice(0, 2).some((text) => SUPPRESSION_MARKER.test(text))) return true;
    const indent = above[0]?.search(/\S/) ?? 0;
    const opener = above.find((text) => text.trim() && text.search(/\S/) < indent) ?? '';
    // A `try` makes an import optional, but does not excuse a broken call.
    return GUARD_BLOCK.test(opener) && (kind === 'import' || !/^\s*try\b/.test(opener));
  };
}

/** Whether a comment or a feature test, on the lines from `line` to `endLine` or just above, tolerates an error there. */
export function isErrorSuppressed(text: string, line: number, endLine: number): boolean {
  const lines = text.split('\n');
  let first = line - 1;
  // A directive applies to the next line of code, even with other comments in between.
  while (/^\s*(\/\/|\{?\/\*|$)/.test(lines[first - 1] ?? 'none')) first--;
  return lines.slice(first, endLine).some((one) => SUPPRESSION_MARKER.test(one));
}

/** Returns the lines that a change added, numbered as in the new text. */
export function listAddedLines({ hunks }: DiffFile): AddedLine[] {
  return hunks.flatMap(({ lines }) =>
    lines.flatMap(({ sign, text, newLine = 0 }) => (sign === '+' ? { text, line: newLine } : [])),
  );
}
