// The two ways to deliver the context. Each returns the new record, which the caller saves afterwards, so a hook that
// dies in between repeats a delivery and never skips one. The code that sends is loaded only when needed.
import { loadText, loadTextCheckingLength, storeContextText } from '../../files/text-store.js';
import type { ModelRequestEvent } from '../agent.js';
import type { ConversationRecord } from '../conversation/records.js';
import type { AgentEdit } from '../conversation/state.js';
import type { RequestTexts } from './context-prefix.js';
import { getSummaryResendTime } from './summary-resend.js';
import { buildUserNotice, type DeliveryTarget } from './target.js';

type HeldTexts = Omit<RequestTexts, 'record'>;

/** Returns the revision of which a conversation lacks nothing, if there is one. The record must be reconciled. */
export function getHeldRevision(record: ConversationRecord): string | undefined {
  const { revision, unsentParts } = record.heldContext;
  return unsentParts === 0 && getSummaryResendTime(record) === record.summaryResendTime ? revision : undefined;
}

/** Sends the context parts that a reconciled record lacks. For agents that keep hook output in history. */
export async function deliverChanges(
  target: DeliveryTarget,
  edits: readonly AgentEdit[],
  joinsTurn: boolean,
): Promise<ConversationRecord> {
  const { record, answer } = target;
  if (answer.context || answer.readyContext) {
    const summaryResendTime = getSummaryResendTime(record);
    const wantsSummary = summaryResendTime !== record.summaryResendTime;
    const { sendChanges } = await import('./send-changes.js');
    return sendChanges({ ...target, record: { ...record, summaryResendTime } }, { edits, joinsTurn, wantsSummary });
  }
  const forUser = buildUserNotice(target);
  if (forUser.notice) await target.send([forUser]);
  return record;
}

/**
 * Adds the context to one model request. For agents that keep none of it in their history. A provider's prompt cache
 * holds while requests start with the same bytes, so the prefix stays unchanged and later changes go at the end.
 */
export async function deliverWithRequest(
  target: DeliveryTarget,
  request: ModelRequestEvent,
  startsTurn: boolean,
  heldTexts: HeldTexts | undefined,
): Promise<ConversationRecord> {
  const hint = request.canAppend || target.answer.hint?.isRequired ? target.answer.hint : undefined;
  const isUnchanged = heldTexts && target.record.heldContext.revision === target.answer.revision;
  const summaryResendTime = isUnchanged ? target.record.summaryResendTime : getSummaryResendTime(target.record);
  const wantsSummary = summaryResendTime !== target.record.summaryResendTime;
  const unchanged: RequestTexts | undefined = isUnchanged ? { ...heldTexts, record: target.record } : undefined;
  const { record, prefix, prefixText, changes, notices } =
    unchanged ?? (await (await import('./context-prefix.js')).buildRequestTexts(target, request, wantsSummary));
  // A hint is repeated in every request of its turn.
  const earlierHintId = startsTurn ? undefined : target.record.contextPrefix?.hintId;
  const hintId = hint ? await storeContextText(hint.text) : earlierHintId;
  const hintText = hint?.text ?? (hintId && loadText(hintId));
  const tail = request.canAppend ? [changes, hintText].join('') || undefined : undefined;
  const context = request.canAppend ? prefixText : [prefixText, hintText].join('');
  await target.send([{ context, tail, ...buildUserNotice(target, notices) }]);
  const hintTokens = hint ? (await import('./sent-notice.js')).countTotalTokens([hint.text]) : 0;
  const deliveredTokens = record.deliveredTokens + hintTokens;
  return { ...record, deliveredTokens, summaryResendTime, contextPrefix: { ...prefix, hintId } };
}

/** Loads the texts of the previous request, if they are still in the text store and would do for the same revision. */
export function loadHeldTexts(record: ConversationRecord, request: ModelRequestEvent): HeldTexts | undefined {
  const prefix = record.contextPrefix;
  if (prefix?.opening !== request.opening || getSummaryResendTime(record) !== record.summaryResendTime)
    return undefined;
  const prefixText = loadTextCheckingLength(prefix.textId, prefix.length);
  const changes = prefix.changesId && request.canAppend ? loadText(prefix.changesId) : undefined;
  if (prefixText === undefined || (prefix.changesId && !changes)) return undefined;
  return { prefix, prefixText, changes };
}
