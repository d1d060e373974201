import type { RequestHandlers, TurnRequest } from '../agents/requests.js';
import { startServer } from '../agents/server.js';
import type { RenderedContext } from '../context/rendered-context.js';
import { getUserStateFolder } from '../files/user-folders.js';
import type { OpenSession } from '../session/session.js';
import { watchSession } from '../session/watch-session.js';
import { answerPrompt } from './agents/prompt.js';
import { watchInterrupts } from './agents/watch-interrupts.js';

/** Keeps a session's context up to date and answers hooks and delegated commands. Returns a function to stop. */
export async function serveSession(session: OpenSession, command: RequestHandlers['command']): Promise<() => void> {
  const stopWatching = watchSession(session.writer);
  const handlers: RequestHandlers = {
    revision: () => session.project.scan().then(async () => (await getCurrentContext(session)).revision),
    async prompt(request, caller) {
      assertSameHistory(request.turn);
      return answerPrompt(session, request, getCurrentContext, caller);
    },
    async turn(request, { earlyScan }) {
      assertSameHistory(request);
      const { answerTurnRequest } = await import('./agents/turn-events.js');
      await answerTurnRequest(session.project, session.name, request, earlyScan);
      return null;
    },
    async feedback(request, { hasLeft }) {
      assertSameHistory(request);
      const { answerFeedbackRequest } = await import('./agents/turn-events.js');
      return answerFeedbackRequest(session.project, session.name, request, hasLeft);
    },
    command,
  };
  const server = await startServer(session.file.paths.folder, handlers, () => session.project.scan());
  const stopWatchingInterrupts = watchInterrupts(session);
  return () => {
    stopWatchingInterrupts();
    stopWatching();
    server.close();
  };
}

/** Throws if this process would record a turn in another folder than the caller. The caller then does it itself. */
function assertSameHistory(turn: Pick<TurnRequest, 'stateFolder'> | undefined): void {
  if (turn && turn.stateFolder !== getUserStateFolder()) throw new Error('The caller has another state folder.');
}

/** Brings the context up to date with the last scan, and returns it. */
async function getCurrentContext({ writer }: OpenSession): Promise<RenderedContext> {
  await writer.idle();
  return writer.getCurrent();
}
