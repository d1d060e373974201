import type { CommandOutput } from '../agents/requests.js';
import { connectAhead, type EarlyConnection, requestFromServer } from '../agents/server.js';
import { listServerAddresses } from '../agents/server-address.js';
import { findRoot } from '../base/root.js';
import { DEFAULT_SESSION, getSessionPaths } from '../base/session-paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { computeEnvironmentKey } from '../files/environment-key.js';

export type { CommandOutput, CommandRequest } from '../agents/requests.js';

/** The values of `-C` and `--session`. */
export interface SessionLocation {
  root?: string;
  session?: string;
}

/** Has a running pane, `watch` or MCP server run the command, and returns its output. Undefined if none can. */
export async function delegateCommandToServer(
  words: readonly string[],
  { root, session = process.env.CODEBASE_SESSION || DEFAULT_SESSION }: SessionLocation,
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

/** Asks a running server to scan the disk for a hook that is about to load. A hook's `CODEBASE_SESSION` outranks its flag. */
export async function requestEarlyScan({ root, session }: SessionLocation): Promise<EarlyConnection | undefined> {
  const folder = tryOrUndefined(() => getSessionPaths(findRoot(root), process.env.CODEBASE_SESSION || session).folder);
  return folder === undefined ? undefined : connectAhead(folder);
}
