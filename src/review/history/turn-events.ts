// Applies an agent's turn events to the log. Each runs right after a checkpoint, and is safe to run twice.
import { truncate } from '../../base/format.js';
import { applySecretsGate } from '../../secrets/gate.js';
import type { ProjectDiffs } from '../diffs.js';
import { getExpiredTurns } from './expiry.js';
import type { HistoryStore } from './store.js';
import {
  adoptUserChanges,
  endInterruptedTurns,
  endTurnAtNextPrompt,
  type TurnActivity,
  type TurnActivityReader,
} from './turn-bounds.js';
import type { Turn, TurnOwner } from './turn-log.js';
import { findTurnThatCreatedWorktree, listChangesSinceHead, listTurnsOfMainCheckout } from './uncommitted-work.js';

/** A step in a conversation that starts or ends the agent's work. */
export interface TurnEvent extends TurnOwner {
  /** A user's prompt `starts` a turn. A prompt that the agent wrote itself `resumes` the last one. */
  kind: 'starts' | 'resumes' | 'ends';
  session: string;
  /** When the hook was called, in milliseconds since 1970. */
  time: number;
  /** When the agent stops waiting for it. */
  deadline: number;
  /** What the user typed. */
  prompt?: string;
  /** When the conversation's last turn started, if its hooks have not seen it end. */
  runningSince?: number;
  /** Set if a hook made the agent go on after the turn's last end. */
  isContinuation?: boolean;
}

const MAX_PROMPT_CHARACTERS = 200;
/** A secret that starts in the first line of a prompt is recognized from this much of it. */
const MAX_GATED_CHARACTERS = 20_000;

/** Adds, ends or reopens the turn of the event's conversation, and ends the other turns whose agents have stopped. */
export async function applyTurnEvent(
  store: HistoryStore,
  diffs: ProjectDiffs,
  event: TurnEvent,
  readActivity: TurnActivityReader,
): Promise<void> {
  const { turns, changes, database } = store;
  const { kind, agent, conversation, session, time } = event;
  if (kind === 'starts' && turns.getLatestInConversation(event)?.started === time) return;
  // If the agent did not wait for the checkpoint, that may hold its first edits.
  const isLate = Date.now() > event.deadline;
  const { root } = diffs.project;
  const runningSince = event.runningSince ?? findUnreportedPrompt(store, event, readActivity);
  await addMissedWork(store, diffs, { ...event, runningSince });
  database.transaction(() => {
    claimEditedPaths(store, readActivity, turns.getLatestInConversation(event));
    endInterruptedTurns(store, root, readActivity, time);
    const own = turns.getLatestInConversation(event);
    if (kind === 'starts') {
      for (const turn of turns.listRunning()) {
        if (turn.id === own?.id) endTurnAtNextPrompt(store, root, turn, time, readActivity(turn));
        else if (readActivity(turn).isIdle) turns.setEnded(turn, time);
      }
      const firstChange = isLate ? changes.findFirstIdSince(time) : changes.nextId;
      const start = { prompt: summarizePrompt(event.prompt ?? ''), started: time, ended: null, firstChange };
      const turn = turns.add({ agent, conversation, session, ...start, note: isLate ? 'unrecorded start' : null });
      if (isLate) adoptUserChanges(store, root, turn, time);
    } else if (own && (kind === 'resumes' || own.ended === null)) {
      turns.setEnded(own, kind === 'ends' ? Date.now() : null);
    } else if (own?.ended && hasWorkedSince(own.ended, event, readActivity(own))) {
      adoptUserChanges(store, root, own, own.ended + 1);
      turns.setEnded(own, Date.now());
    }
    changes.seal();
  });
}

/** At an end that follows another end, returns the time of the prompt between them, which reached no hook. */
function findUnreportedPrompt(
  { turns }: HistoryStore,
  event: TurnEvent,
  readActivity: TurnActivityReader,
): number | undefined {
  const last = turns.getLatestInConversation(event);
  if (event.kind !== 'ends' || event.isContinuation || !last?.ended) return undefined;
  const { promptedAt = 0, answeredAt = 0 } = readActivity(last);
  return promptedAt > last.ended && answeredAt >= promptedAt ? promptedAt : undefined;
}

/** Whether an agent went on after its turn had ended: because of another hook, or after a silence that was taken for the end. */
function hasWorkedSince(ended: number, event: TurnEvent, { answeredAt = 0, interruptedAt }: TurnActivity): boolean {
  return !!event.isContinuation || answeredAt > ended || (event.runningSince !== undefined && !interruptedAt);
}

/** While turns overlap, gives each the changes to the files that its transcript shows it editing. */
export function claimEditedPaths(
  { turns, changes }: HistoryStore,
  readActivity: TurnActivityReader,
  ending?: Turn,
): void {
  const running = turns.listRunning();
  const claimants =
    running.length > 1
      ? running
      : running.filter((turn) => turn.id === ending?.id && changes.hasOverlap(turn.firstChange));
  for (const turn of claimants) changes.claim(turn.id, turn.firstChange, readActivity(turn).editedPaths);
}

/** Adds the work that came before the event but is not in the log: a turn whose start is missing, or a review under way. */
async function addMissedWork(store: HistoryStore, diffs: ProjectDiffs, event: TurnEvent): Promise<void> {
  const { turns, changes, blobs, marks } = store;
  const isFirst = !turns.getLatest();
  const missed = findMissedTurn(store, diffs.project.root, event);
  const hasMarks = isFirst && event.kind === 'starts' && marks.listPathsMarkedSince(0).length > 0;
  if (!missed && !hasMarks) return;
  const uncommitted = isFirst ? await listChangesSinceHead(store, diffs, missed?.started) : [];
  store.database.transaction(() => {
    const turn = missed && turns.add({ ...missed, firstChange: changes.findFirstIdSince(missed.started) });
    if (turn) adoptUserChanges(store, diffs.project.root, turn, turn.started);
    blobs.write(uncommitted.map(({ before }) => before));
    for (const change of uncommitted) {
      const id = changes.nextId;
      changes.append({ ...change, origin: turn ? 'agent' : 'carried', turn: turn?.id });
      if (changes.nextId > id) marks.moveTo(change.path, id);
    }
  });
}

function findMissedTurn(
  store: HistoryStore,
  root: string,
  event: TurnEvent,
): Omit<Turn, 'id' | 'firstChange'> | undefined {
  const { agent, conversation, session, runningSince: started } = event;
  const lastKnownStart = Math.max(
    store.turns.getLatestInConversation(event)?.started ?? 0,
    getExpiredTurns(store).lastStarted,
  );
  if (started !== undefined && started > lastKnownStart) {
    const inMain = listTurnsOfMainCheckout(root).find(
      (turn) => turn.conversation === conversation && turn.started === started,
    );
    return {
      agent,
      conversation,
      session,
      started,
      ended: null,
      prompt: inMain?.prompt ?? '',
      note: 'unrecorded start',
    };
  }
  const creator = store.turns.getLatest() ? undefined : findTurnThatCreatedWorktree(root);
  return creator && { ...creator, ended: creator.ended ?? event.time, note: 'unrecorded start' };
}

function summarizePrompt(prompt: string): string {
  const gated = applySecretsGate('prompt', prompt.slice(0, MAX_GATED_CHARACTERS).trim());
  const [firstLine = ''] = ('text' in gated ? gated.text : '(withheld as secret)').split(/[\r\n]/, 1);
  return truncate(firstLine.trim(), MAX_PROMPT_CHARACTERS);
}
