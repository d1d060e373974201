import type { ContextParts } from '../../context/part.js';
import { computeTextId, loadText, storeContextText } from '../../files/text-store.js';
import type { ModelRequestEvent } from '../agent.js';
import type { ContextPrefix, ConversationRecord } from '../conversation/records.js';
import { applyManifest, storeSentTexts } from './manifest.js';
import { planDelivery } from './plan.js';
import { countTotalTokens, formatSentNotice } from './sent-notice.js';
import { invalidateSummary } from './summary-resend.js';
import { type DeliveryNotices, type DeliveryTarget, getAnswerContext } from './target.js';

/** The context prefix and the later changes to add to one model request, with a user notice and the updated record. */
export interface RequestTexts {
  record: ConversationRecord;
  prefix: ContextPrefix;
  /** The copy of the context that goes at the start of the request. */
  prefixText: string;
  /** The changes since that copy, which go at the end. */
  changes?: string;
  /** Tells the user what is new, if anything. */
  notices?: DeliveryNotices;
}

/** Every request pays for the changes in full. Once they exceed this share of the prefix, a new prefix is cheaper. */
const MAX_CHANGES_SHARE = 0.25;
const MIN_REBUILD_LENGTH = 8000;

/** Returns the existing context prefix with the changes since it was built, or a new prefix if it cannot be reused. */
export async function buildRequestTexts(
  target: DeliveryTarget,
  { opening, canAppend }: ModelRequestEvent,
  wantsSummary: boolean,
): Promise<RequestTexts> {
  const { record } = target;
  const { contextPrefix: prefix, heldContext } = record;
  const prefixText = prefix?.opening === opening ? loadText(prefix.textId) : undefined;
  const context = getAnswerContext(target.answer);
  if (!prefix || prefixText === undefined) return rebuildPrefix(target, context, opening);

  const held = wantsSummary ? invalidateSummary(heldContext.parts) : heldContext.parts;
  const { manifest, pieces, unsentParts } = planDelivery(target, context, held);
  const [changes] = pieces;
  const maxChangesLength = canAppend ? Math.max(MIN_REBUILD_LENGTH, prefixText.length * MAX_CHANGES_SHARE) : 0;
  const isTooLong = (changes?.length ?? 0) > maxChangesLength || unsentParts > 0;
  // A prefix that is rebuilt from an incomplete context would lose what is not ready, so new picks wait at the end.
  const hasOtherPicks = !target.answer.readyContext && prefix.picksHash !== hashPicks(context);
  const havePicksChanged = manifest.removed.length > 0 || hasOtherPicks;
  if (isTooLong || havePicksChanged || manifest.replacesAll) return rebuildPrefix(target, context, opening);

  const changesTokens = countTotalTokens(pieces);
  const deliveredTokens = record.deliveredTokens + Math.max(0, changesTokens - prefix.changesTokens);
  return {
    record: { ...record, deliveredTokens, heldContext: { ...heldContext, revision: context.revision, unsentParts } },
    prefix: { ...prefix, changesId: changes && (await storeContextText(changes)), changesTokens },
    prefixText,
    changes,
    notices: { sentNotice: changes && formatSentNotice(record, manifest, changesTokens) },
  };
}

async function rebuildPrefix(target: DeliveryTarget, context: ContextParts, opening: string): Promise<RequestTexts> {
  const { record } = target;
  const { revision } = context;
  const fullText = context.parts.map(({ text }) => text).join('');
  const fits = fullText.length <= target.capacity.pieceLength;
  const capacity = fits ? { pieces: 1, pieceLength: Number.POSITIVE_INFINITY } : target.capacity;
  const { manifest, pieces, unsentParts, overflowNotice } = planDelivery({ ...target, capacity }, context, []);
  const prefixText = fits ? fullText : pieces.join('');
  const tokens = fits ? context.tokens : countTotalTokens(pieces);
  await storeSentTexts(context, manifest);
  const textId = await storeContextText(prefixText);
  const heldContext = { deliveriesKey: '', parts: applyManifest([], manifest), revision, unsentParts };
  const isNew = record.heldContext.revision !== revision || record.contextPrefix?.opening !== opening;
  return {
    record: { ...record, heldContext, deliveredTokens: record.deliveredTokens + (isNew ? tokens : 0) },
    prefix: { textId, length: prefixText.length, opening, picksHash: hashPicks(context), changesTokens: 0 },
    prefixText,
    notices: isNew ? { overflowNotice, sentNotice: formatSentNotice(record, manifest, tokens) } : undefined,
  };
}

function hashPicks({ picks }: ContextParts): string {
  return computeTextId(picks.join('\n'));
}
