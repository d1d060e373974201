import { getSessionPaths } from '../../base/session-paths.js';
import type { ContextParts } from '../../context/part.js';
import { toProjectPath } from '../../files/project-path.js';
import { isPickedNotice } from '../../session/mentions/picked-notice.js';
import type { HookCapacity, HookReply } from '../agent.js';
import type { ConversationRecord } from '../conversation/records.js';
import type { PromptAnswer } from '../requests.js';

/** Where a prompt's delivery goes: the conversation's record, the hook's capacity, the prepared answer, and `send`. */
export interface DeliveryTarget {
  record: ConversationRecord;
  capacity: HookCapacity;
  answer: PromptAnswer;
  send(replies: readonly HookReply[]): Promise<void>;
}

/** The lines that tell the user what a delivery contained, and what did not fit in it. */
export interface DeliveryNotices {
  sentNotice?: string;
  overflowNotice?: string;
}

/** Returns the context of an answer, or what was ready in its place. */
export function getAnswerContext({ readyContext, context = readyContext }: PromptAnswer): ContextParts {
  if (!context) throw new Error('The answer has no context, although the conversation does not hold it.');
  return context;
}

/** Returns the project-relative path of context.md, where the model can read whatever was not sent. */
export function getContextFilePath({ root, session }: ConversationRecord): string {
  return toProjectPath(root, getSessionPaths(root, session).context);
}

/** Joins the answer's notices and the delivery's own into one message for the user, if there are any. */
export function buildUserNotice(
  { answer: { notices = [] } }: DeliveryTarget,
  { sentNotice, overflowNotice }: DeliveryNotices = {},
): Pick<HookReply, 'notice' | 'isRoutine'> {
  const notice = [...notices, overflowNotice ?? sentNotice].filter(Boolean).join('\n');
  const isRoutine = notice !== '' && !overflowNotice && notices.every(isPickedNotice);
  return isRoutine ? { notice, isRoutine } : { notice: notice || undefined };
}
