import { getUserStateFolder } from '../../files/user-folders.js';
import type { TurnOwner } from '../../review/history/turn-log.js';
import type { FeedbackRequest, TurnRequest } from '../requests.js';
import type { ConversationRecord } from './records.js';

/** Creates the request to record a step of a conversation's turn. */
export function createTurnRequest(agent: string, record: ConversationRecord, kind: TurnRequest['kind']): TurnRequest {
  const { id: conversation, runningTurn } = record;
  return {
    kind,
    agent,
    conversation,
    time: Date.now(),
    runningSince: runningTurn?.started,
    stateFolder: getUserStateFolder(),
  };
}

/** Creates the request for the feedback on a conversation's ended turn. */
export function createFeedbackRequest(owner: TurnOwner, canContinue: boolean, waitMs: number): FeedbackRequest {
  return { ...owner, canContinue, deadline: Date.now() + waitMs, stateFolder: getUserStateFolder() };
}

/** Updates a record for a request that has been made, whether or not it succeeded. */
export function applyTurnRequest(record: ConversationRecord, request: TurnRequest | undefined): ConversationRecord {
  if (request?.kind === 'ends') return { ...record, runningTurn: undefined, unendedTurns: 0 };
  if (!request) return record;
  if (request.kind === 'resumes') {
    const lastTimes = { ...record.conversation.lastTimes, interrupted: undefined };
    const runningTurn = record.runningTurn ?? { root: record.root };
    return { ...record, conversation: { ...record.conversation, lastTimes }, runningTurn };
  }
  const conversation = { ...record.conversation, editedInTurn: [] };
  const unendedTurns = record.runningTurn ? (record.unendedTurns ?? 0) + 1 : 0;
  return { ...record, conversation, unendedTurns, runningTurn: { started: request.time, root: record.root } };
}
