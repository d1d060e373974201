import { join } from 'node:path';
import type { PromptAnswer, RevertNoticeRequest } from '../../agents/requests.js';
import { tryLstat } from '../../files/entry.js';
import { getHistory } from '../../review/history/history.js';
import type { TurnOwner } from '../../review/history/turn-log.js';
import { findLostWork } from '../../review/revert/lost-work.js';
import type { Project } from '../../workspace/project.js';

/** Tells a conversation which of its changes are gone since its last prompt. Call it after the prompt's checkpoint. */
export async function buildRevertNotice(
  project: Project,
  { agent, conversation, time }: TurnOwner & { time: number },
  { since, edited, hasEnded, parent }: RevertNoticeRequest,
): Promise<PromptAnswer['reverts']> {
  // The prompt's checkpoint may be of this very millisecond.
  const until = Date.now() + 1;
  const { files } = project;
  const history = getHistory(project);
  const { store } = history;
  if (!store) return { until };
  const ownIds = store.turns.listIdsInConversation({ agent, conversation }, time);
  const forkedAt = store.turns.get(ownIds.at(-1) ?? 0)?.started ?? time;
  const inheritedIds = parent ? store.turns.listIdsInConversation({ agent, conversation: parent }, forkedAt) : [];
  const turnIds = [...ownIds, ...inheritedIds];
  const last = store.turns.get(turnIds[0] ?? 0);
  if (!last) return { until };

  const editedPaths = new Set(edited.map(({ path }) => path));
  // Without an end of the turn, as after Esc, what the user did next counts as the turn's own work.
  const lost = findLostWork(
    store,
    turnIds,
    since ?? last.started,
    ({ turn, path }) => !hasEnded && turn === last.id && !editedPaths.has(path),
  );
  const reported = new Set([...lost.rejected, ...lost.undone].map(({ path }) => path));
  // An edit that is undone within its turn never reaches a checkpoint, so only the transcript knows of it.
  const isUnchanged = (path: string): boolean =>
    last.note === null &&
    (store.files.load().has(path) || !tryLstat(join(project.root, path))) &&
    store.paths.get(path).changes.every(({ id }) => id < last.firstChange);
  const missingEdits = edited.flatMap(({ path, presence }) => {
    const isMissing = presence === 'missing' || (presence === 'unknown' && isUnchanged(path));
    return isMissing && !reported.has(path) && !files.getHiddenReason(path) && !files.isGitIgnored(path) ? path : [];
  });
  if (reported.size + lost.restored.length + missingEdits.length === 0) return { until };
  const { formatLostWorkNotice } = await import('../../review/revert/notice.js');
  const notice = formatLostWorkNotice(
    lost,
    missingEdits.sort(),
    (changes) => history.buildDiff(store, changes, 'agent').files,
  );
  return { notice, until };
}
