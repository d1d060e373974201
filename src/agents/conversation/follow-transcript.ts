import { basename, resolve } from 'node:path';
import type { Agent, ConversationRef } from '../agent.js';
import { applyTranscriptRead } from '../delivery/delivery-state.js';
import type { ConversationEvent } from './events.js';
import { type ConversationRecord, getRecordPath, listRecordFiles, readConversationRecord } from './records.js';
import { type AgentEdit, applyConversationEvents, type ConversationTurn } from './state.js';
import { type PendingToolCalls, readNewTranscriptRows } from './transcript.js';

/** An updated record, with the model's own edits since its last delivery. Edits hold text, so no record stores them. */
interface RecordUpdate {
  record: ConversationRecord;
  edits: AgentEdit[];
}

const MAX_FORK_CANDIDATES = 5;

/** Applies a transcript's new rows to a record. `path` differs if the agent has moved the file or started another. */
export function followTranscript(
  agent: Agent,
  before: ConversationRecord,
  path: string | undefined = before.transcript?.path,
  calls: PendingToolCalls = new Map(),
): RecordUpdate {
  if (!path || !agent.readRow) return { record: before, edits: [] };
  const isOtherFile = before.transcript !== undefined && basename(before.transcript.path) !== basename(path);
  const record = isOtherFile ? followTranscript(agent, before).record : before;
  const offset = isOtherFile ? 0 : (record.transcript?.offset ?? 0);
  const read = readNewTranscriptRows(path, offset, agent.readRow, calls);
  const transcript = { path, offset: read?.offset ?? offset };
  const delivery = applyTranscriptRead(record.delivery, read);
  if (!read) return { record: { ...record, transcript, delivery }, edits: [] };

  const { events, restarted } = read;
  const startsOver = restarted && events.some(({ kind }) => kind === 'turn');
  const turns = startsOver ? [] : (loadForkParentTurns(agent, record, events) ?? record.conversation.turns);
  const conversation = { ...record.conversation, turns, ...(restarted && { rows: [] }) };
  const parent = events.find((event) => event.kind === 'branched')?.parent;
  const fork = parent && parent !== record.id ? { ...record.fork, parent } : record.fork;
  return applyEventsToRecord({ ...record, conversation, transcript, delivery, fork }, events);
}

/** Applies the transcript's new rows to a record, and then the events in the hook's payload. */
export function syncTranscript(agent: Agent, before: ConversationRecord, ref: ConversationRef): RecordUpdate {
  const followed = followTranscript(agent, before, ref.transcript || undefined);
  const { record } = applyEventsToRecord(followed.record, ref.events ?? []);
  const edits = followed.edits.filter(({ turn }) => record.conversation.turns.some(({ id }) => id === turn));
  return { record, edits };
}

/** Applies only the events in the hook's payload. The transcript is left for the next prompt, which needs its edits. */
export function applyPayloadEvents(record: ConversationRecord, ref: ConversationRef): ConversationRecord {
  const { transcript: path, events = [] } = ref;
  const isSameFile = path && basename(record.transcript?.path ?? path) === basename(path);
  const transcript = isSameFile ? { path, offset: record.transcript?.offset ?? 0 } : record.transcript;
  // A move names a row that may not have been read yet, and would then count as a rewind to the start.
  const others = events.filter(({ kind }) => kind !== 'moved');
  return applyEventsToRecord({ ...record, transcript }, others).record;
}

/**
 * Guesses a fork's parent, whose turns it inherits: the only recent conversation with the same number of tokens in use.
 * The fork's own transcript replaces the guess as soon as it exists.
 */
export function guessForkParent(agent: Agent, mainRoot: string, usedTokens?: number): ConversationRecord | undefined {
  const candidates = listRecordFiles(mainRoot, agent.name)
    .slice(0, MAX_FORK_CANDIDATES)
    .flatMap(({ path }) => readConversationRecord(mainRoot, path) ?? [])
    .map((record) => followTranscript(agent, record).record)
    .filter(({ conversation }) => usedTokens !== undefined && conversation.usedTokens === usedTokens);
  return candidates.length === 1 ? candidates[0] : undefined;
}

function applyEventsToRecord(record: ConversationRecord, events: readonly ConversationEvent[]): RecordUpdate {
  const resolved = events.map((event) =>
    'path' in event ? { ...event, path: resolve(record.cwd, event.path) } : event,
  );
  const { conversation, edits } = applyConversationEvents(record.conversation, resolved);
  const isEmptied = events.some(({ kind }) => kind === 'emptied');
  const hints = isEmptied && record.hints ? { ...record.hints, all: [] } : record.hints;
  return { record: { ...record, conversation, hints }, edits };
}

/** Loads the turns that a fork inherits, if its transcript refers to its parent's instead of copying them. */
function loadForkParentTurns(
  agent: Agent,
  { mainRoot, id }: ConversationRecord,
  events: ConversationEvent[],
): ConversationTurn[] | undefined {
  const fork = events.find((event) => event.kind === 'branched');
  if (!fork?.parent || fork.parent === id) return undefined;
  const parent = readConversationRecord(mainRoot, getRecordPath(mainRoot, agent.name, fork.parent));
  // A parent that has since been rewound has different turns under the same ordinals.
  if (!parent?.transcript?.path.endsWith(`${fork.base}.jsonl`) || parent.transcript.offset === 0) return [];
  return followTranscript(agent, parent).record.conversation.turns;
}
