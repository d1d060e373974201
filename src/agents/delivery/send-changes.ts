import { toProjectPath } from '../../files/project-path.js';
import { storeContextText } from '../../files/text-store.js';
import type { ConversationRecord } from '../conversation/records.js';
import type { AgentEdit } from '../conversation/state.js';
import { applyManifest, storeSentTexts } from './manifest.js';
import { planDelivery } from './plan.js';
import { recordSentDelivery } from './reconcile.js';
import { countTotalTokens, formatSentNotice } from './sent-notice.js';
import { invalidateSummary } from './summary-resend.js';
import { buildUserNotice, type DeliveryTarget, getAnswerContext } from './target.js';

/** Sends the parts of the context that the conversation lacks, followed by the hint. Returns the updated record. */
export async function sendChanges(
  target: DeliveryTarget,
  { edits, joinsTurn, wantsSummary }: { edits: readonly AgentEdit[]; joinsTurn: boolean; wantsSummary: boolean },
): Promise<ConversationRecord> {
  const { record } = target;
  const { parts } = record.heldContext;
  const held = wantsSummary ? invalidateSummary(parts) : parts;
  const hint = target.answer.hint ? `${target.answer.hint.text}\n` : '';
  const context = getAnswerContext(target.answer);
  const projectEdits = edits.map((edit) => ({ ...edit, path: toProjectPath(record.root, edit.path) }));
  const options = { canSendRestLater: true, reservedLength: hint.length, edits: projectEdits };
  const { manifest, pieces, unsentParts, overflowNotice } = planDelivery(target, context, held, options);

  const texts = [...pieces.slice(0, -1), (pieces.at(-1) ?? '') + hint].filter(Boolean);
  const tokens = countTotalTokens(texts);
  const notices = pieces.length > 0 ? { overflowNotice, sentNotice: formatSentNotice(record, manifest, tokens) } : {};
  const forUser = buildUserNotice(target, notices);
  const replies = texts.map((text, index) => ({ context: text, ...(index === 0 && forUser) }));
  await target.send(replies.length === 0 && forUser.notice ? [forUser] : replies);

  const heldContext = { ...record.heldContext, revision: context.revision, unsentParts };
  const sent = { ...record, heldContext, deliveredTokens: record.deliveredTokens + tokens };
  if (pieces.length === 0) return sent;
  await storeSentTexts(context, manifest);
  const id = await storeContextText(JSON.stringify(manifest));
  const heldAfter = { ...heldContext, parts: applyManifest(parts, manifest) };
  return recordSentDelivery({ ...sent, heldContext: heldAfter }, id, joinsTurn);
}
