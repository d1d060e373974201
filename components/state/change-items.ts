// The rows of the Changes panel.
import { pluralize } from '../../src/base/format.js';
import { memoizeLast } from '../../src/base/memoize.js';
import type { ChangedFile } from '../../src/pane/protocol/rows.js';
import type { ChangesView, ListEntry } from '../../src/pane/protocol/views.js';
import { colorize, dim, joinSegments, plain, type StyledLine } from '../../src/pane/styled-line.js';
import { renderChangedFileLine } from '../changed-file-line.js';
import { wrapSegments } from '../text/fit.js';
import { createPathRenderer, type PathRenderer } from '../text/short-path.js';
import { type EntryItem, wrapEntries } from './entry-items.js';

/** From this many terminal rows on, a prompt or a problem may wrap. */
const MIN_ROWS_TO_WRAP = 20;
const CHECK_SEPARATOR = plain('   ');
const OTHER_TURNS_HEADING: ListEntry = { line: [dim('From other turns')], maxRows: 1 };

/** Returns the panel's screen rows: the prompt, the problems, the checks, any warnings, and then the files. */
export const buildChangeItems = memoizeLast(
  (changes: ChangesView | undefined, width: number, terminalRows: number): readonly EntryItem[] => {
    if (!changes) return [];
    const maxRows = terminalRows < MIN_ROWS_TO_WRAP ? 1 : 2;
    const { prompt, checks, notices, files, turn } = changes;
    const summary = [prompt, ...selectProblemEntries(changes, terminalRows)].flatMap((entry) =>
      entry ? { ...entry, maxRows } : [],
    );
    const items = wrapEntries([...summary, ...buildCheckEntries(checks, width, maxRows), ...notices], width, true);
    const renderPath = createPathRenderer(() => files.map(({ path }) => path));
    for (const [at, file] of files.entries()) {
      if (file.otherTurn && !files[at - 1]?.otherTurn) items.push(...wrapEntries([OTHER_TURNS_HEADING], width, false));
      items.push(new ChangedFileItem(file, turn, width, renderPath));
    }
    return items;
  },
);

/** Returns the id of a file's row, for the cursor. */
export function getChangedFileId({ path }: ChangedFile): string {
  return `file ${path}`;
}

/** Problems take at most about a quarter of the terminal, so that the files stay in sight. */
function selectProblemEntries({ problems, problemCount }: ChangesView, terminalRows: number): readonly ListEntry[] {
  const max = Math.max(2, Math.floor(terminalRows / 6));
  if (problemCount <= Math.min(max, problems.length)) return problems;
  const shown = problems.slice(0, max - 1);
  const line = [colorize('bad', `! and ${pluralize(problemCount - shown.length, 'more problem')}`)];
  return [...shown, { id: 'more problems', line, page: { kind: 'problems' } }];
}

/** The checks share one row if they fit, and Enter on it opens their page. */
function buildCheckEntries(checks: readonly StyledLine[], width: number, maxRows: number): ListEntry[] {
  const rows = wrapSegments(checks, CHECK_SEPARATOR, width);
  const lines = [...rows.slice(0, maxRows - 1), joinSegments(rows.slice(maxRows - 1), CHECK_SEPARATOR)];
  return lines
    .filter((line) => line.length > 0)
    .map((line, at) =>
      at === 0 ? { id: 'checks', line, maxRows: 1, page: { kind: 'checks' } } : { line, maxRows: 1 },
    );
}

/** A file's row. It is rendered only when it is on screen, because a turn can change thousands of files. */
class ChangedFileItem implements EntryItem {
  readonly isSelectable = true;

  constructor(
    private readonly file: ChangedFile,
    private readonly turn: number | undefined,
    private readonly width: number,
    private readonly renderPath: PathRenderer,
  ) {}

  get id(): string {
    return getChangedFileId(this.file);
  }

  get line(): StyledLine {
    return renderChangedFileLine(this.file, this.width, this.renderPath);
  }

  get entry(): ListEntry {
    const { file, turn } = this;
    const { path, isRead, status } = file;
    const readDiff = turn === undefined ? 'diff:turn' : `diff:turn:${file.otherTurn ?? turn}`;
    return {
      line: [],
      row: status === 'deleted' ? undefined : path,
      readTarget: { kind: 'diff', name: isRead ? readDiff : 'diff:unreviewed', path },
      changedFile: file,
    };
  }
}
