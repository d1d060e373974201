import type { PromptAnswer, PromptRequest, ServerCaller } from '../../agents/requests.js';
import { getErrorMessage } from '../../base/errors.js';
import { settlesWithin } from '../../base/serial-task.js';
import { PROMPT_TIMING } from '../../base/timing.js';
import type { RenderedContext } from '../../context/rendered-context.js';
import { describeReducedPicks } from '../../session/mentions/picked-notice.js';
import type { MentionMessages } from '../../session/prompt-mentions.js';
import type { OpenSession } from '../../session/session.js';
import { getConversationContext, receiveTaskItems } from '../../session/tasks/prompt-context.js';
import { renderWithFirstGraph, startFirstGraph } from './first-graph.js';

/** The time that an answer needs to reach the hook. */
const ANSWER_MARGIN_MS = 200;

/** How long a prompt waits for the problems of a turn that has not been examined yet. */
const FEEDBACK_WAIT_MS = 1500;

/**
 * Prepares a session for a prompt: records the start of the turn, picks its prompt mentions, and computes a hint.
 * `refreshContext` brings the context up to date, which a server and a hook's own process do differently.
 */
export async function answerPrompt(
  session: OpenSession,
  request: PromptRequest,
  refreshContext: (session: OpenSession) => Promise<RenderedContext>,
  { hasLeft: hasCallerLeft, earlyScan }: Partial<ServerCaller> = {},
): Promise<PromptAnswer> {
  const { text = '', cwd, knownFiles, deadline, conversation, heldRevision } = request;
  const getTimeLeft = (): number => deadline - ANSWER_MARGIN_MS - Date.now();
  await session.project.scan(earlyScan);
  // The agent may be at work by now, and its edits must not become part of the turn's start.
  if (Date.now() > deadline || hasCallerLeft?.()) throw new Error('The prompt has gone on without this answer.');
  // The checkpoint comes first, because rendering is synchronous and could hold it up until after the deadline.
  const recording = recordTurnOfPrompt(session, request);
  startFirstGraph(session);
  await settlesWithin(recording, getTimeUntilRender(request));
  const taskNotices = await receiveTaskItems(session, conversation);
  let mentions: MentionMessages = { forUser: [], forModel: '', pickNames: [] };
  if (/@@|＠＠/.test(text)) {
    const { pickPromptMentions } = await import('../../session/prompt-mentions.js');
    mentions = await pickPromptMentions(session, text, cwd, getTimeUntilRender(request), conversation.id);
  }
  const rendered = await renderWithFirstGraph(session, () => refreshContext(session), getTimeLeft);
  const context = await getConversationContext(session, conversation.id, rendered);
  const { revision } = context;
  const turnError = (await settlesWithin(recording, getTimeLeft())) ? await recording : 'It took too long.';
  const reverts = turnError ? undefined : await findReverts(session, request, mentions.forUser);
  const notices = [...taskNotices, ...mentions.forUser, ...describeReducedPicks(rendered, mentions.pickNames)];
  let answer: PromptAnswer = { revision, notices, turnError, reverts, warnings: collectWarnings(session) };
  if (text !== '' && session.state.hints) {
    const { computePromptHint, HINT_TIMEOUT_MS } = await import('../suggest/hints.js');
    answer.hint = await computePromptHint(session, text, knownFiles, Math.min(HINT_TIMEOUT_MS, getTimeLeft()));
  }
  answer = await addFeedback(addModelMessage(answer, mentions.forModel), session, request, hasCallerLeft);
  return revision === heldRevision && !answer.hint && !reverts?.notice ? answer : { ...answer, context };
}

/** Adds a text that the model must get with this prompt, before any guess at its files. */
function addModelMessage(answer: PromptAnswer, message: string): PromptAnswer {
  if (message === '') return answer;
  const { text, files = [] } = answer.hint ?? {};
  return { ...answer, hint: { text: text ? `${message}\n${text}` : message, files, isRequired: true } };
}

/** Adds the problems that the conversation has not been told about. It comes last, because they then count as sent. */
async function addFeedback(
  answer: PromptAnswer,
  { project, name }: OpenSession,
  { turn, deadline }: PromptRequest,
  hasCallerLeft?: () => boolean,
): Promise<PromptAnswer> {
  const waitMs = Math.min(FEEDBACK_WAIT_MS, deadline - 2 * ANSWER_MARGIN_MS - Date.now());
  if (turn?.kind !== 'starts' || answer.turnError || waitMs <= 0) return answer;
  const { collectFeedback } = await import('./feedback.js');
  const options = { when: 'next-prompt', waitMs, hasCallerLeft } as const;
  const { notices = [] } = answer;
  try {
    const feedback = await collectFeedback(project, name, turn, options);
    if (!feedback) return answer;
    // Gemini CLI and opencode repeat this in each request of the turn, also after the model has fixed the problems.
    const message = `As of the start of this turn, ${feedback.text}`;
    return addModelMessage({ ...answer, notices: [...notices, feedback.notice] }, message);
  } catch (error) {
    return { ...answer, notices: [...notices, `codebase-tui could not look for problems: ${getErrorMessage(error)}`] };
  }
}

/** Returns how many more milliseconds a prompt can wait for other work before its context has to be rendered. */
export function getTimeUntilRender({ deadline }: PromptRequest): number {
  return deadline - (PROMPT_TIMING.deadline - PROMPT_TIMING.renderStart) - Date.now();
}

/** A failure is added to `notices`. The conversation is then told with its next prompt. */
async function findReverts(
  { project }: OpenSession,
  { turn, reverts }: PromptRequest,
  notices: string[],
): Promise<PromptAnswer['reverts']> {
  if (!turn || !reverts) return undefined;
  try {
    return await (await import('./revert-notice.js')).buildRevertNotice(project, turn, reverts);
  } catch (error) {
    notices.push(`codebase-tui could not look for reverted changes: ${getErrorMessage(error)}`);
    return undefined;
  }
}

/** Returns the notices, without those that only repeat another, as when one error also makes the index fail. */
function collectWarnings({ project, notices }: OpenSession): string[] {
  const all = [...new Set([...project.notices, ...notices])];
  return all.filter((warning) => !all.some((cause) => cause !== warning && warning.endsWith(cause)));
}

/** Returns why it failed, if it did. The prompt waits for this, or the agent's first edit could be in the checkpoint. */
async function recordTurnOfPrompt(
  { project, name }: OpenSession,
  { turn, text, deadline }: PromptRequest,
): Promise<string | undefined> {
  if (!turn) return undefined;
  const { recordTurnEvent } = await import('./turn-events.js');
  return recordTurnEvent(project, name, turn, { prompt: text, deadline }).then(() => undefined, getErrorMessage);
}
