import { existsSync, statSync } from 'node:fs';
import type { Agent, TurnEndEvent } from '../../src/agents/agent.js';
import { takeNewWorktreeNotices } from '../../src/agents/connect/worktree-connections.js';
import { applyPayloadEvents } from '../../src/agents/conversation/follow-transcript.js';
import { type ConversationRecord, writeConversationRecord } from '../../src/agents/conversation/records.js';
import {
  applyTurnRequest,
  createFeedbackRequest,
  createTurnRequest,
} from '../../src/agents/conversation/turn-requests.js';
import { describeLateRewind } from '../../src/agents/delivery/rewind-notice.js';
import type { Feedback, PromptAnswer, TurnRequest } from '../../src/agents/requests.js';
import { requestFromServer } from '../../src/agents/server.js';
import { getHistorySignalPath, getSessionPaths } from '../../src/base/session-paths.js';
import { TURN_END_TIMING } from '../../src/base/timing.js';
import type { HookCall } from './call.js';
import { setHookDeadline } from './deadline.js';

/** Records the end of a conversation's turn, and continues the turn if it has caused problems. */
export async function handleTurnEnd(call: HookCall, record: ConversationRecord, event: TurnEndEvent): Promise<void> {
  const { agent, send } = call;
  const { root, session } = record;
  setHookDeadline(TURN_END_TIMING.deadline);
  if (event.kind !== 'feedback') await endTurn(agent, record, event);
  if (event.kind === 'stopped') return;
  const rewindNotice = record.runningTurn && describeLateRewind(agent, record);
  const worktreeNotices = await takeNewWorktreeNotices(record.mainRoot, agent);
  const feedback = await requestFeedback(agent, record, event.canContinue);
  const notice = [rewindNotice, ...worktreeNotices, feedback?.notice].filter(Boolean).join('\n');
  if (notice) await send([{ continuation: feedback?.text, notice }]);
  // This comes after the reply, because the problems already count as sent. The agent goes on once the hook exits.
  if (feedback) await recordTurnStep(root, session, createTurnRequest(agent.name, record, 'resumes'));
}

async function endTurn(agent: Agent, before: ConversationRecord, event: TurnEndEvent): Promise<void> {
  const request = { ...createTurnRequest(agent.name, before, 'ends'), isContinuation: event.isContinuation };
  // The record is saved first, because the history looks there for the files that the agent has edited.
  await writeConversationRecord(agent.name, applyTurnRequest(applyPayloadEvents(before, event), request));
  await endTurnInFormerCheckout(before, request);
  await recordTurnStep(before.root, before.session, request);
}

/** Has a server look for the turn's problems, or does so in this process if none answers. */
async function requestFeedback(
  { name }: Agent,
  { id, root, session }: ConversationRecord,
  canContinue: boolean,
): Promise<Feedback | null> {
  const { feedbackWait, shortFeedbackWait, answerMargin } = TURN_END_TIMING;
  const waitMs = canContinue ? feedbackWait : shortFeedbackWait;
  const request = createFeedbackRequest({ agent: name, conversation: id }, canContinue, waitMs);
  const served = await requestFromServer(
    getSessionPaths(root, session).folder,
    'feedback',
    request,
    waitMs + answerMargin,
  );
  return served === undefined
    ? (await import('../cli/main.js')).answerFeedbackInProcess(root, session, request)
    : served;
}

/** If the agent has moved to another checkout during its turn, ends the turn in the one where it started. */
export async function endTurnInFormerCheckout(
  { root, session, runningTurn }: ConversationRecord,
  request: TurnRequest,
): Promise<void> {
  if (!runningTurn || runningTurn.root === root || !existsSync(runningTurn.root)) return;
  await recordTurnStep(runningTurn.root, session, { ...request, kind: 'ends' });
}

/** Returns a message for the user if a prompt should have started a turn, but that was not recorded. */
export function describeUnrecordedTurn(root: string, request: TurnRequest | undefined, answer: PromptAnswer): string[] {
  if (request?.kind !== 'starts') return [];
  // An answer that the hook made up at the deadline knows nothing of the turn.
  const isMissing =
    answer.readyContext &&
    (statSync(getHistorySignalPath(root), { throwIfNoEntry: false })?.mtimeMs ?? 0) < request.time;
  const cause = answer.turnError ?? (isMissing ? 'It took too long.' : undefined);
  return cause
    ? [`codebase-tui could not record the start of this turn, so its review may not be exact. ${cause}`]
    : [];
}

/** Has a server record a step of a turn, or does so in this process if none answers. */
async function recordTurnStep(root: string, session: string, request: TurnRequest): Promise<void> {
  if ((await requestFromServer(getSessionPaths(root, session).folder, 'turn', request)) !== undefined) return;
  await (await import('../cli/main.js')).answerTurnInProcess(root, session, request);
}
