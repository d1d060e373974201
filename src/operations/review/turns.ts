import { escapeControlCharacters } from '../../base/control-characters.js';
import { pluralize } from '../../base/format.js';
import { describeFileChange } from '../../context/sources/diff.js';
import { isSameState } from '../../review/history/file-state.js';
import { countAbsentUnreadWork, describeAbsentUnreadWork, listTurnWork } from '../../review/history/queries.js';
import type { Audience } from '../../review/history/recorded-diff.js';
import type { HistoryStore } from '../../review/history/store.js';
import { describeInexactTurn, type Turn } from '../../review/history/turn-log.js';
import type { DiffFile, Review } from '../../review/review.js';
import type { Report, Scope } from '../scope.js';
import { describeUnreachableHistory, loadCurrentHistory } from './current-history.js';

/** A turn, as `turns --json` prints it. */
export interface TurnSummary extends Pick<Turn, 'id' | 'agent' | 'conversation' | 'prompt'> {
  /** An ISO 8601 time. */
  started: string;
  /** Null while the turn is running. */
  ended: string | null;
  /** How many of its files are unread. */
  unread: number;
  files: TurnFile[];
  /** Why the turn may not be exact. */
  note?: string;
}

/** A file that a turn changed. */
export interface TurnFile extends Pick<DiffFile, 'path' | 'status' | 'from' | 'added' | 'removed'> {
  /** What the line counts do not show, such as `binary` or `no longer executable`. */
  note?: string;
  /** Set if a turn that ran at the same time may have made the change. */
  uncertain?: true;
  /** Set if the whole change has been reverted. */
  reverted?: true;
}

const MAX_FILES_PER_TURN = 10;

/** The `turns` command: lists the turns with their files, latest first. */
export async function turns(scope: Scope, { limit }: { limit?: number }): Promise<Report<{ turns: TurnSummary[] }>> {
  const session = await scope.session({ lenient: true });
  const { review, store } = await loadCurrentHistory(session);
  if (!store) {
    const warnings = describeUnreachableHistory(session);
    const advice = 'No agent has received a prompt here. Run `codebase-tui connect` to record turns.';
    return { json: { turns: [] }, text: warnings.length > 0 ? 'No turns can be shown.' : advice, warnings };
  }
  const summaries = store.turns
    .list()
    .slice(0, limit)
    .map((turn) => summarizeTurn(review, store, turn, getAudience(scope)));
  const absent = describeAbsentUnreadWork(countAbsentUnreadWork(store));
  const lines = [...summaries.flatMap(formatTurn), ...(absent.length > 0 ? ['', ...absent] : [])];
  return { json: { turns: summaries }, text: lines.map(escapeControlCharacters).join('\n') };
}

export function getAudience({ options }: Scope): Audience {
  return options.caller === 'user' ? 'user' : 'agent';
}

export function toTurnFile({ path, status, from, added, removed, brief, remark }: DiffFile): TurnFile {
  const note = [brief, remark].filter(Boolean).join(', ');
  return { path, status, ...(from && { from }), added, removed, ...(note && { note }) };
}

function summarizeTurn(review: Review, store: HistoryStore, turn: Turn, audience: Audience): TurnSummary {
  const { id, agent, conversation, prompt, started, ended } = turn;
  const note = turn.note === 'migrated' ? 'It was recorded by an earlier release.' : describeInexactTurn(turn);
  const allWork = listTurnWork(store, id);
  const workByPath = new Map(allWork.map((work) => [work.path, work]));
  const files = review.history.buildDiff(store, allWork, audience).files.map((file): TurnFile => {
    const { isUncertain, before, afterReverts } = workByPath.get(file.path) ?? {};
    return {
      ...toTurnFile(file),
      ...(isUncertain && { uncertain: true }),
      ...(isSameState(before, afterReverts) && { reverted: true }),
    };
  });
  const unread = store.paths.load(files.map(({ path }) => path)).filter((history) => history.isUnreadInTurn(id)).length;
  const times = { started: formatTime(started), ended: ended === null ? null : formatTime(ended) };
  return { id, agent, conversation, prompt, ...times, unread, files, ...(note && { note }) };
}

function formatTime(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+/, '');
}

function formatTurn({ id, agent, prompt, started, ended, unread, files, note }: TurnSummary): string[] {
  const time = new Date(started).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const states = [
    files.length === 0 ? 'no changes' : pluralize(files.length, 'file'),
    unread > 0 && `${unread} unread`,
    ended === null && 'running',
  ];
  const rest = files.length - MAX_FILES_PER_TURN;
  return [
    `Turn ${id}  ${time}  ${agent}  ${states.filter(Boolean).join(', ')}`,
    ...(prompt ? [`  "${prompt}"`] : []),
    ...(note ? [`  ${note}`] : []),
    ...files.slice(0, MAX_FILES_PER_TURN).map((file) => `    ${formatTurnFile(file)}`),
    ...(rest > 0 ? [`    and ${pluralize(rest, 'more file')}: codebase-tui changes --turn ${id}`] : []),
  ];
}

/** Formats a file as in `a.ts (renamed from b.ts, +2 -1)`. */
export function formatTurnFile({ note, uncertain, reverted, ...file }: TurnFile): string {
  const remark = [uncertain && 'maybe by another conversation', reverted && 'reverted'].filter(Boolean).join(', ');
  return `${file.path} (${describeFileChange({ ...file, brief: note, remark })})`;
}
