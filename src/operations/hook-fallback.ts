// The work that a hook does in a process of its own when no server answers. The process then exits, so nothing is closed.
import type { Feedback, FeedbackRequest, PromptAnswer, PromptRequest, TurnRequest } from '../agents/requests.js';
import { memoizeByKey } from '../base/memoize.js';
import type { Project } from '../workspace/project.js';
import { answerPrompt, getTimeUntilRender } from './agents/prompt.js';
import { Host } from './host.js';
import type { AssistRequest } from './tools/assist.js';

const openProject = (root: string): Project => new Host(root, { scanOnce: true }).project;
/** The end of a turn and its feedback share one scan. */
const getProjectAtTurnEnd = memoizeByKey(openProject);

/** Returns the search assist text for a search that came back empty or truncated, if there are matches. */
export function assistSearchInProcess(request: AssistRequest & { root: string }): Promise<string | undefined> {
  return new Host(request.root, { scanOnce: true }).tools.assistSearch(request);
}

/** Prepares the context for a prompt, as a server does for a `prompt` request. */
export async function answerPromptInProcess(
  root: string,
  session: string,
  request: PromptRequest,
): Promise<PromptAnswer> {
  const host = new Host(root, {
    scanOnce: true,
    get indexTimeoutMs() {
      return getTimeUntilRender(request);
    },
  });
  host.project.index.planGraphUpdate();
  return answerPrompt(await host.session(session), request, (open) => open.writeContext());
}

/** Records a step of a turn, as a server does for a `turn` request. */
export async function answerTurnInProcess(root: string, session: string, request: TurnRequest): Promise<void> {
  const { answerTurnRequest } = await import('./agents/turn-events.js');
  await answerTurnRequest(request.kind === 'ends' ? getProjectAtTurnEnd(root) : openProject(root), session, request);
}

/** Returns the feedback on an ended turn, as a server does for a `feedback` request. */
export async function answerFeedbackInProcess(
  root: string,
  session: string,
  request: FeedbackRequest,
): Promise<Feedback | null> {
  const { answerFeedbackRequest } = await import('./agents/turn-events.js');
  const project = getProjectAtTurnEnd(root);
  await project.scan();
  return answerFeedbackRequest(project, session, request);
}
