import { formatNumber, pluralize } from '../../base/format.js';
import { isSameState } from '../../review/history/file-state.js';
import { countAbsentUnreadWork, describeAbsentUnreadWork, listTurnWork } from '../../review/history/queries.js';
import type { HistoryStore } from '../../review/history/store.js';
import type { Turn } from '../../review/history/turn-log.js';
import type { PaneModel } from '../model.js';
import type { ListEntry, PanePage } from '../protocol/views.js';
import { bold, colorize, dim, joinSegments, plain, type StyledLine } from '../styled-line.js';
import { createRemarkEntry } from '../views/entries.js';
import { buildPromptEntry } from './changes-view.js';

/** Builds the page that lists the turns with their prompts, latest first. */
export async function buildHistoryPage({ changes }: PaneModel): Promise<PanePage> {
  const store = await changes.review.loadHistory();
  if (!store) return { title: 'Turns', entries: [createRemarkEntry('No agent has received a prompt here yet.')] };
  const turns = store.turns.list();
  const entries = turns.flatMap((turn): ListEntry[] => {
    const entry = buildPromptEntry(turn);
    const number = `${turn.id} `;
    const details = [plain(' '.repeat(number.length)), ...renderTurnDetails(store, turn)];
    return [
      { ...entry, line: [bold(number), ...entry.line], hangingIndent: number.length },
      { line: details, hangingIndent: number.length },
    ];
  });
  const absent = describeAbsentUnreadWork(countAbsentUnreadWork(store)).map(createRemarkEntry);
  return { title: 'Turns', caption: pluralize(turns.length, 'turn'), entries: [...entries, ...absent] };
}

function renderTurnDetails(store: HistoryStore, { id, agent, started, ended, note }: Turn): StyledLine {
  const work = listTurnWork(store, id);
  const reverted = work.filter(({ before, afterReverts }) => isSameState(before, afterReverts)).length;
  const unread = store.paths.load(work.map(({ path }) => path)).filter((history) => history.isUnreadInTurn(id)).length;
  return joinSegments([
    dim(work.length === 0 ? 'no changes' : `${pluralize(work.length, 'file')} changed`),
    unread > 0 && colorize('accent', `${formatNumber(unread)} unread`),
    reverted > 0 && colorize('warn', `${formatNumber(reverted)} reverted`),
    ended === null && colorize('accent', 'running'),
    note === 'unrecorded start' && colorize('warn', 'start not recorded'),
    dim(`${agent} ${formatStartTime(new Date(started))}`),
  ]);
}

/** Formats a local time as in `09:30`, with the date in front unless it is today. */
function formatStartTime(time: Date): string {
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString('sv', { dateStyle: isToday ? undefined : 'short', timeStyle: 'short' });
}
