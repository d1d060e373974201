import { join } from 'node:path';
import { UsageError } from './errors.js';

export const STATE_FOLDER = '.codebase';
export const DEFAULT_SESSION = 'default';

export interface SessionPaths {
  folder: string;
  session: string;
  context: string;
  /** context.json, which holds the context as `ContextParts`. */
  parts: string;
  /** An empty file in a worktree. It makes a session that was never saved start as a copy of the main checkout's. */
  inherit: string;
}

/** Returns the paths of a session's files. Throws if the name is not valid. */
export function getSessionPaths(root: string, name: string = DEFAULT_SESSION): SessionPaths {
  if (!isSessionName(name)) {
    throw new UsageError(
      `"${name}" is not a valid session name. Use up to 64 letters, digits, dots, dashes and underscores.`,
    );
  }
  const folder = name === DEFAULT_SESSION ? join(root, STATE_FOLDER) : join(root, STATE_FOLDER, 'sessions', name);
  return {
    folder,
    session: join(folder, 'session.json'),
    context: join(folder, 'context.md'),
    parts: join(folder, 'context.json'),
    inherit: join(folder, '.inherit'),
  };
}

export function isSessionName(name: string): boolean {
  // The Unicode pattern takes a millisecond to compile, which a hook should not pay for a plain name.
  return /^\w[\w.-]{0,63}$/.test(name) || /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u.test(name);
}

/** Returns the file that is touched after each change to the turns or marks. The history itself may not exist yet, so this is watched. */
export function getHistorySignalPath(root: string): string {
  return join(root, STATE_FOLDER, 'history.signal');
}
