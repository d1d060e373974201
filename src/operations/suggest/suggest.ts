import { escapeControlCharacters } from '../../base/control-characters.js';
import { formatList, pluralize } from '../../base/format.js';
import { UNDO_ADVICE } from '../code/apply.js';
import type { Report, Scope } from '../scope.js';
import { applySuggestions, type Suggestion, type SuggestionList, suggestForTask } from './suggestions.js';

const INDENT = ' '.repeat(7);
const MAX_LISTED_RANGES = 4;
const MAX_LISTED_SYMBOLS = 3;

/** The `suggest` command: ranks the code that a task is likely to need, and with `--apply` picks it. */
export async function suggest(
  scope: Scope,
  { task, limit, tokens, apply }: { task: readonly string[]; limit?: number; tokens?: number; apply?: boolean },
): Promise<Report<SuggestionList>> {
  const session = await scope.session();
  const { project, budget, state } = session;
  // A read-only scope scans the project to open its draft.
  const isScanned = scope.options.readOnly;
  const json = await suggestForTask(project, task.join(' '), { limit, tokens, budget, state, isScanned });
  if (json.files.length === 0) return { json, text: 'No file matches. Try words from the code, a symbol or a path.' };
  const included = json.files.filter(({ picks }) => picks.length > 0);
  const leftOut = json.files.filter(({ picks }) => picks.length === 0).map(({ path }) => `${INDENT}${path}`);
  const total = included.reduce((sum, { tokens }) => sum + tokens, 0);
  const status = formatApplyStatus(apply ? await applySuggestions(session, json.files) : undefined);
  const rows = [
    ...(included.length > 0 ? [...included.flatMap(formatSuggestionRows), ''] : []),
    ...(leftOut.length > 0 ? ['Left out:', ...leftOut, ''] : []),
    included.length > 0 ? `${pluralize(total, 'token')}. ${status}` : 'Nothing fits. Allow more tokens.',
  ];
  return { json, text: rows.map(escapeControlCharacters).join('\n') };
}

/** The `hints` command: shows or sets whether each prompt is sent with a guess at the files that it is about. */
export async function hints(scope: Scope, { state }: { state?: 'on' | 'off' }): Promise<Report<{ hints: boolean }>> {
  const session = await scope.session();
  if (state) await session.setHints(state === 'on');
  const { hints } = session.state;
  const text = hints ? 'Hints are on: a prompt about code gets up to 300 tokens of likely files.' : 'Hints are off.';
  return { json: { hints }, text };
}

/** Formats one suggested file as rows: its level, path and tokens, then its line ranges, then the reasons. */
export function formatSuggestionRows({ level, path, reasons, lines, symbols, tokens }: Suggestion): string[] {
  const isPartial = level !== 'whole' && lines.length > 0;
  const allRanges = lines.map(([start, end]) => `${start}-${end}`);
  const ranges = formatList(allRanges, MAX_LISTED_RANGES);
  const names = symbols.length > 0 ? `: ${formatList(symbols, MAX_LISTED_SYMBOLS)}` : '';
  return [
    `${(isPartial ? 'part' : level).padEnd(INDENT.length)}${path}  (${pluralize(tokens, 'token')})`,
    ...(isPartial ? [`${INDENT}  ${level === 'map' ? 'its map, and ' : ''}lines ${ranges}${names}`] : []),
    `${INDENT}  ${reasons.join('; ')}`,
  ];
}

/** Says whether applying the suggestions changed the picks. `changed` is undefined without `--apply`. */
export function formatApplyStatus(changed: boolean | undefined): string {
  if (changed === undefined) return 'Add --apply to pick these.';
  return changed ? `Picked. ${UNDO_ADVICE}` : 'All of these were picked already.';
}
