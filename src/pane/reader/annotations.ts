import { groupBy } from '../../base/collections.js';
import { pluralize, truncate } from '../../base/format.js';
import { memoizeLast } from '../../base/memoize.js';
import { normalizeSymbolPath } from '../../languages/symbols.js';
import { getPickPath } from '../../picks/picks.js';
import { formatProblem, type OpenProblem } from '../../review/problems/open-problem.js';
import { getCalledPath, type Impact } from '../changes/impact-tracker.js';
import type { DocumentLine } from '../document.js';
import type { PaneModel } from '../model.js';
import { toGroupRowId } from '../row-subject.js';
import { toDisplayText } from './lines.js';

/** A note, a problem or a caller that is shown in a file. It has no `below` if it is about the whole file or deleted code. */
export interface LineAnnotation {
  path: string;
  /** The number of the line under which it is shown. */
  below?: number;
  line: DocumentLine;
}

const MAX_CALLERS_PER_FUNCTION = 5;
/** Quoting a call takes reading its file, so only this many functions have their calls quoted. */
const MAX_QUOTED_FUNCTIONS = 20;
const MAX_QUOTED_CHARACTERS = 100;

/** Returns the problems, the unchanged callers of changed signatures and the user's open notes, by file. */
export async function collectAnnotations(model: PaneModel): Promise<Map<string, LineAnnotation[]>> {
  const { picks, choices } = model.session.state;
  const { open: problems, impact } = model.problems;
  const annotate = (path: string, below: number | undefined, line: DocumentLine): LineAnnotation => ({
    path,
    below,
    line: { ...line, path, anchorLine: below },
  });
  const annotations = problems
    .map(({ file, line, text, source }) =>
      annotate(file, line || undefined, {
        ...toDisplayText(formatProblem({ file: '', line, text, source })),
        kind: 'problem',
      }),
    )
    .concat(buildCallerAnnotations(model, problems, impact));
  for (const { name, text, on } of choices.notes ?? []) {
    const path = on && getPickPath(on);
    if (!on || !path || !picks.some((pick) => pick.name === name)) continue;
    const [span] = on.kind === 'path' ? [] : await model.locatePick(on);
    const row = toGroupRowId({ name, kind: 'note' });
    for (const line of text.split('\n'))
      annotations.push(annotate(path, span?.lines[1], { ...toDisplayText(line), kind: 'note', row }));
  }
  return groupBy(annotations, ({ path }) => path);
}

/** Inserts each annotation after its line. Annotations whose line is not shown go at the top. */
export function insertAnnotations(lines: DocumentLine[], annotations: readonly LineAnnotation[] = []): DocumentLine[] {
  if (annotations.length === 0) return lines;
  const remaining = groupBy(annotations, ({ below }) => below);
  const annotated = lines.flatMap((line) => {
    const own = line.number === undefined || line.kind === 'removed' ? undefined : remaining.get(line.number);
    if (own) remaining.delete(line.number);
    return own ? [line, ...own.map((each) => each.line)] : line;
  });
  const unanchored = [...remaining.values()]
    .flat()
    .map(({ below, line }) => (below === undefined ? line : { ...line, text: `line ${below}: ${line.text}` }));
  return [...unanchored, ...annotated];
}

/** Lists the calls under the function that they call. A call that is certainly wrong is a problem, and is left out. */
const buildCallerAnnotations = memoizeLast(
  (model: PaneModel, problems: readonly OpenProblem[], impact: Impact): LineAnnotation[] => {
    const broken = new Set(problems.map(({ file, line }) => `${file}:${line}`));
    const callers = impact.unchanged_callers.filter(({ file, line }) => !broken.has(`${file}:${line}`));
    return [...groupBy(callers, ({ of }) => of)].flatMap(([of, calls], at) => {
      const path = getCalledPath({ of });
      const name = of.slice(path.length + 1);
      const declared = model.getIndexedSymbols(path).find(({ nodePath }) => normalizeSymbolPath(nodePath) === name);
      const lines = calls.slice(0, MAX_CALLERS_PER_FUNCTION).map(({ file, line }): DocumentLine => {
        const code = at < MAX_QUOTED_FUNCTIONS ? quoteLine(model, file, line) : '';
        return {
          ...toDisplayText(`unchanged caller ${file}:${line}  ${code}`.trim()),
          kind: 'caller',
          path: file,
          anchorLine: line,
        };
      });
      const below = declared?.symbol.startLine;
      const rest = pluralize(calls.length - lines.length, 'more unchanged caller');
      if (calls.length > lines.length)
        lines.push({ text: `and ${rest}. C lists all.`, kind: 'caller', path, anchorLine: below });
      return lines.map((line) => ({ path, below, line }));
    });
  },
);

function quoteLine(model: PaneModel, path: string, line: number): string {
  const read = model.readFileText(path);
  return truncate(('text' in read && read.text.split('\n', line)[line - 1]?.trim()) || '', MAX_QUOTED_CHARACTERS);
}
