import { leavesRoot } from '../../base/paths.js';
import { toProjectPath } from '../../files/project-path.js';
import type { Agent, LifecycleEvent, ModelRequestEvent, PromptEvent } from '../agent.js';
import { describeCaller, identifyForkParent, recordCall } from '../conversation/caller.js';
import { applyPayloadEvents, guessForkParent, syncTranscript } from '../conversation/follow-transcript.js';
import type { ConversationRecord } from '../conversation/records.js';
import type { AgentEdit } from '../conversation/state.js';
import { applyTurnRequest, createTurnRequest } from '../conversation/turn-requests.js';
import type { PromptAnswer, PromptDetails, TurnRequest } from '../requests.js';
import { buildSubagentBriefing, claimFirstBriefing } from './briefing.js';
import { deliverChanges, deliverWithRequest, getHeldRevision, loadHeldTexts } from './deliver.js';
import { reconcileDeliveries, resetHeldContext } from './reconcile.js';
import { addRevertNoticeToHint, createRevertNoticeRequest, recordRevertNotice } from './revert-notice.js';
import { type DeliveryTarget, getAnswerContext } from './target.js';

/** What the hook process provides for handling an event. */
interface HookEnvironment extends Pick<DeliveryTarget, 'capacity' | 'send'> {
  agent: Agent;
  /** Brings the context of the record's session up to date. */
  prepare(record: ConversationRecord, details: PromptDetails): Promise<PromptAnswer>;
}

const MAX_KNOWN_FILES = 300;

/** Delivers context, briefs a subagent, or records a reset, fork or activity. Returns the record if it changed. */
export async function handleHookEvent(
  hook: HookEnvironment,
  record: ConversationRecord,
  event: LifecycleEvent,
): Promise<ConversationRecord | undefined> {
  const { agent } = hook;
  switch (event.kind) {
    case 'prompt':
      return handlePrompt(hook, record, event, 'resumes');
    case 'request':
      return handleModelRequest(hook, record, event);
    case 'compacted': {
      // Compaction can happen in the middle of a turn, so the context cannot wait for the next prompt.
      const emptied = resetHeldContext(syncTranscript(agent, record, event).record);
      return handlePrompt(hook, emptied, { kind: 'prompt', conversation: record.id });
    }
    case 'emptied':
      return resetHeldContext(syncTranscript(agent, record, event).record);
    case 'started':
      // Nothing is sent yet, because the picks may change before the first prompt.
      return resetHeldContext(applyPayloadEvents(record, event));
    case 'forked': {
      const parent = guessForkParent(agent, record.mainRoot, event.usedTokens);
      const conversation = { ...record.conversation, turns: parent?.conversation.turns ?? [] };
      return applyPayloadEvents({ ...record, conversation, fork: { parent: parent?.id } }, event);
    }
    case 'activity':
      return applyPayloadEvents(record, event);
    case 'subagent':
      if (event.needsNewBriefing || (await claimFirstBriefing(record.mainRoot, agent.name, record.id)))
        await sendSubagentBriefing(hook, record, event.parent);
  }
  return undefined;
}

/** `unlessTyped` is what the event means for the turn if it is no new prompt of the user's. */
async function handlePrompt(
  hook: HookEnvironment,
  before: ConversationRecord,
  event: PromptEvent,
  unlessTyped?: 'resumes',
): Promise<ConversationRecord> {
  const { record: synced, edits } = syncTranscript(hook.agent, before, event);
  const joinsTurn = event.turn !== undefined && event.turn === synced.turn;
  const record = reconcileDeliveries(identifyForkParent(hook.agent, synced), joinsTurn);
  const kind = event.typed !== undefined && !joinsTurn ? 'starts' : unlessTyped;
  const turn = kind && createTurnRequest(hook.agent.name, record, kind);
  const details = buildPromptDetails(hook.agent, record, turn, event.typed);
  const answer = await prepareAnswer(hook, record, { ...details, heldRevision: getHeldRevision(record) }, edits);
  const sent = await deliverChanges(
    { ...hook, record: recordCall(record, details.conversation), answer },
    edits,
    joinsTurn,
  );
  return {
    ...applyTurnRequest(recordRevertNotice(recordHint(sent, answer), answer), turn),
    turn: event.turn ?? record.turn,
  };
}

async function handleModelRequest(
  hook: HookEnvironment,
  before: ConversationRecord,
  event: ModelRequestEvent,
): Promise<ConversationRecord | undefined> {
  // `looksLikeSubagent` is trusted only in a conversation whose earlier request did look like the main agent's.
  const opening = `${event.looksLikeSubagent ? '' : 'main '}${event.opening}`;
  const isSubagent = event.looksLikeSubagent && before.contextPrefix?.opening.startsWith('main ');
  if (isSubagent) return sendSubagentBriefing(hook, before);

  const startsTurn = event.turn !== before.turn && event.typed !== undefined;
  const record = startsTurn ? syncTranscript(hook.agent, before, event).record : applyPayloadEvents(before, event);
  const turn =
    event.turn === before.turn
      ? undefined
      : createTurnRequest(hook.agent.name, record, startsTurn ? 'starts' : 'resumes');
  const details = buildPromptDetails(hook.agent, record, turn, startsTurn ? event.typed : undefined);
  const heldTexts = loadHeldTexts(record, { ...event, opening });
  const answer = await prepareAnswer(hook, record, {
    ...details,
    heldRevision: heldTexts && record.heldContext.revision,
  });
  const target = { ...hook, record: recordCall(record, details.conversation), answer };
  const sent = await deliverWithRequest(target, { ...event, opening }, startsTurn, heldTexts);
  return { ...applyTurnRequest(recordRevertNotice(recordHint(sent, answer), answer), turn), turn: event.turn };
}

/** With a prompt that the user typed, the answer also tells about reverts. */
async function prepareAnswer(
  hook: HookEnvironment,
  record: ConversationRecord,
  details: PromptDetails,
  edits: readonly AgentEdit[] = [],
): Promise<PromptAnswer> {
  const reverts = details.text === undefined ? undefined : await createRevertNoticeRequest(record, edits);
  return addRevertNoticeToHint(await hook.prepare(record, { ...details, reverts }));
}

async function sendSubagentBriefing(
  hook: HookEnvironment,
  record: ConversationRecord,
  parent?: string,
): Promise<undefined> {
  const answer = await hook.prepare(record, buildPromptDetails(hook.agent, { ...record, id: parent || record.id }));
  const context = buildSubagentBriefing(getAnswerContext(answer));
  if (context) await hook.send([{ context }]);
}

function buildPromptDetails(
  agent: Agent,
  record: ConversationRecord,
  turn?: TurnRequest,
  typed?: string,
): PromptDetails {
  const conversation = describeCaller(agent, record, typed === undefined ? undefined : 'prompt');
  const details = { conversation, cwd: record.cwd, turn };
  if (typed === undefined) return { ...details, knownFiles: [] };
  const read = record.conversation.files
    .slice(-MAX_KNOWN_FILES)
    .map(({ path, read: lines }) => ({ path: toProjectPath(record.root, path), lines }))
    .filter(({ path, lines }) => lines.length > 0 && !leavesRoot(path));
  const hinted = (record.hints?.all ?? []).map(({ path, symbols }) => {
    return { path, lines: symbols.length > 0 ? symbols.map(({ lines }) => lines) : undefined };
  });
  return { ...details, text: typed, knownFiles: [...read, ...hinted] };
}

function recordHint(record: ConversationRecord, { hint }: PromptAnswer): ConversationRecord {
  if (!hint?.files.length) return record;
  // A hint that is added to each request disappears after its turn, so the next hint may name the same files.
  const all = record.contextPrefix ? [] : [...(record.hints?.all ?? []), ...hint.files].slice(-MAX_KNOWN_FILES);
  return { ...record, hints: { last: hint.files, all } };
}
