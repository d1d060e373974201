import { readTurnActivity } from '../../agents/activity.js';
import type { Feedback, FeedbackRequest, TurnRequest } from '../../agents/requests.js';
import { PROMPT_TIMING } from '../../base/timing.js';
import { getReview } from '../../review/review.js';
import type { Project } from '../../workspace/project.js';
import { collectFeedback } from './feedback.js';

/** Records that a turn starts, resumes or ends, with the files as of the last scan. `prompt` is what the user typed. */
export async function recordTurnEvent(
  project: Project,
  session: string,
  request: TurnRequest,
  { prompt, deadline }: { prompt?: string; deadline: number },
): Promise<void> {
  const review = getReview(project, session);
  await review.migrate();
  await review.history.recordTurnEvent({ ...request, session, prompt, deadline }, (turn) =>
    readTurnActivity(project.root, turn),
  );
}

/** Records that a turn has ended, or that feedback has resumed it. */
export async function answerTurnRequest(
  project: Project,
  session: string,
  request: TurnRequest,
  earlyScan?: Promise<void>,
): Promise<void> {
  await project.scan(earlyScan);
  await recordTurnEvent(project, session, request, { deadline: request.time + PROMPT_TIMING.deadline });
}

/** Returns the feedback that continues a conversation's ended turn, or null if there is none. */
export async function answerFeedbackRequest(
  project: Project,
  session: string,
  { agent, conversation, canContinue, deadline }: FeedbackRequest,
  hasCallerLeft?: () => boolean,
): Promise<Feedback | null> {
  const options = { when: 'turn-end', canContinue, waitMs: deadline - Date.now(), hasCallerLeft } as const;
  return (await collectFeedback(project, session, { agent, conversation }, options)) ?? null;
}
