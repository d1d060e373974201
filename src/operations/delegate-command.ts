import type { CommandOutput } from '../agents/requests.js';
import { requestFromServer } from '../agents/server.js';
import { listServerAddresses } from '../agents/server-address.js';
import { findRoot } from '../base/root.js';
import { DEFAULT_SESSION, getSessionPaths } from '../base/session-paths.js';
import { computeEnvironmentKey } from '../files/environment-key.js';

export type { CommandOutput, CommandRequest } from '../agents/requests.js';

/** Has a running pane, `watch` or MCP server run the command, and returns its output. Undefined if none can. */
export async function delegateCommandToServer(
  words: readonly string[],
  { root, session = process.env.CODEBASE_SESSION || DEFAULT_SESSION }: { root?: string; session?: string },
): Promise<CommandOutput | undefined> {
  try {
    const { folder } = getSessionPaths(findRoot(root), session);
    if (listServerAddresses(folder).length === 0) return undefined;
    const request = { words, cwd: process.cwd(), session, environmentKey: computeEnvironmentKey() };
    return (await requestFromServer(folder, 'command', request)) ?? undefined;
  } catch {
    // The command then runs in this process, hits the same error and reports it.
    return undefined;
  }
}
