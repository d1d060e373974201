import { collectFeedback } from '../../src/operations/agents/feedback.js';
import { problems } from '../../src/operations/review/problems.js';
import { formatProblem } from '../../src/review/problems/open-problem.js';
import { getProblemService } from '../../src/review/problems/service.js';

/** Adds functions to an open review that list its problems, and that start and stop turns with feedback, as hooks do. */
export function addTurnHelpers(opened) {
  const { host, runOperation, prompt, endTurn } = opened;
  const service = getProblemService(host.project);
  const format = (list) => list.map((problem) => `${problem.turn}: ${formatProblem(problem)}`);
  const collect = (when, conversation, options) =>
    collectFeedback(host.project, 'default', { agent: 'codex', conversation }, { when, waitMs: 30_000, ...options });
  /** Whether each conversation's last stop got feedback, so that its agent went on. */
  const wasContinued = {};
  return {
    ...opened,
    list: async () => format((await runOperation(problems)).json.problems),
    /** Lists the problems as a pane does after a save. */
    listAfterSave: async () => {
      await host.project.scan();
      await service.update();
      return format(service.list());
    },
    async start(conversation = 'one') {
      wasContinued[conversation] = false;
      await prompt(conversation);
      return collect('next-prompt', conversation);
    },
    async stop(conversation = 'one', options) {
      await endTurn(conversation, { isContinuation: wasContinued[conversation] });
      const feedback = await collect('turn-end', conversation, options);
      wasContinued[conversation] = feedback !== undefined;
      return feedback;
    },
  };
}
