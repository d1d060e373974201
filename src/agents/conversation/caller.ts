import { formatConversationId } from '../../base/conversation-id.js';
import type { CallingConversation } from '../../session/tasks/ownership.js';
import type { Agent } from '../agent.js';
import { followTranscript } from './follow-transcript.js';
import { type ConversationRecord, listRecordFiles, readConversationRecord } from './records.js';

/** A shorter id is a counter or one of our placeholders, and so says nothing about where a turn comes from. */
const MIN_UNIQUE_ID_LENGTH = 8;

/** Describes a conversation to its session, which decides from this what task items it gets. */
export function describeCaller(
  agent: Agent,
  record: ConversationRecord,
  input?: CallingConversation['input'],
): CallingConversation {
  const id = formatConversationId(agent.name, record.id);
  const { fork, hasPrompted = record.deliveredTokens > 0 } = record;
  const forkOf = fork?.parent && !fork.hasInherited ? formatConversationId(agent.name, fork.parent) : undefined;
  return { id, input, forkOf, isNew: !hasPrompted && !fork && listAnsweredTurns(record).length === 0 };
}

/**
 * Finds a fork's parent that the hook's input does not name. It is the conversation that has the fork's latest inherited
 * turn. Only a conversation that has turns before its first prompt, or that announced itself as a fork, is looked up.
 */
export function identifyForkParent(agent: Agent, record: ConversationRecord): ConversationRecord {
  const mayBeFork = record.fork ? !record.fork.parent && !record.fork.hasInherited : !record.hasPrompted;
  const turns = mayBeFork ? listAnsweredTurns(record) : [];
  if (turns.length === 0) return record;
  const others = listRecordFiles(record.mainRoot, agent.name)
    .flatMap(({ path }) => readConversationRecord(record.mainRoot, path) ?? [])
    .flatMap((other) => (other.id === record.id ? [] : followTranscript(agent, other).record));
  for (const turn of turns.toReversed()) {
    const holders = others.filter(({ conversation }) => conversation.turns.some(({ id }) => id === turn));
    // Other forks of the parent have the turn too.
    const parent = holders.find(({ fork }) => !holders.some(({ id }) => id === fork?.parent));
    if (parent) return { ...record, fork: { parent: parent.id } };
  }
  return record.fork ? { ...record, fork: { hasInherited: true } } : record;
}

/** Updates a record for a call that the session has been told about. */
export function recordCall(
  record: ConversationRecord,
  { input, forkOf, isNew }: CallingConversation,
): ConversationRecord {
  const fork = forkOf ? { ...record.fork, hasInherited: true } : record.fork;
  return { ...record, fork, hasPrompted: input === 'prompt' || !isNew };
}

function listAnsweredTurns({ conversation }: ConversationRecord): string[] {
  return conversation.turns.flatMap(({ id, answered }) => (answered && id.length >= MIN_UNIQUE_ID_LENGTH ? id : []));
}
