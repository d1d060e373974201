import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { memoizeByKey } from '../../base/memoize.js';
import { getPackageVersion, PACKAGE_ROOT } from '../../base/package-files.js';
import { CONFIG_FILE, findRoot } from '../../base/root.js';
import { DEFAULT_SESSION } from '../../base/session-paths.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { findAllOnPath, findOnPath } from '../../files/find-program.js';
import type { ServerCommand } from './file-spec.js';

/** How an agent can start codebase-tui: by name, without a shell or by absolute path, and with which flags and session. */
export interface LaunchCommands {
  /** `codebase-tui` if it is installed on PATH, so that settings files can be committed. Otherwise `absolute`. */
  program: string[];
  /** Like `program`, but for use without a shell. Windows cannot start a shim without one. */
  spawnable: string[];
  /** The full paths of Node and of our executable. */
  absolute: string[];
  /** `-C` and `--session`, each only if it is needed. */
  flags: string[];
  server: ServerCommand;
  session: string;
  /** Whether hooks can rely on a POSIX shell. On Windows it comes with Git. */
  hasShell: boolean;
}

/** Matches folders that are on PATH for only one command or one shell. */
const TEMPORARY_PATH_FOLDER = /node_modules|_npx|fnm_multishells|[\\/]xfs-/;
const VERSION_TIMEOUT_MS = 15_000;

const getProgramVersion = memoizeByKey(readProgramVersion);

/** Determines how an agent's settings should start this installation of codebase-tui for a project and session. */
export function getLaunchCommands(root: string, session: string = DEFAULT_SESSION): LaunchCommands {
  const executable = join(PACKAGE_ROOT, 'bin', 'codebase-tui.js');
  // A link such as /opt/homebrew/bin/node survives an upgrade, unlike the versioned path that it points to.
  const nodeLink = findPermanentOnPath('node');
  const isSameNode = nodeLink && realpathSync(nodeLink) === realpathSync(process.execPath);
  const absolute = [isSameNode ? nodeLink : process.execPath, executable];
  const program = isOnPath(executable) ? ['codebase-tui'] : absolute;
  const isWindows = process.platform === 'win32';
  const spawnable = isWindows ? absolute : program;
  const flags = [...(isRootAutoDetected(root) ? [] : ['-C', root]), ...getSessionFlags(session)];
  const [command = '', ...args] = [...spawnable, 'mcp', ...flags];
  const hasShell = !isWindows || Boolean(process.env.CLAUDE_CODE_GIT_BASH_PATH || findOnPath('git'));
  return { program, spawnable, absolute, flags, server: { command, args }, session, hasShell };
}

/** Returns the flags that select a session on the command line. The default session needs none. */
export function getSessionFlags(session: string): string[] {
  return session === DEFAULT_SESSION ? [] : ['--session', session];
}

function findPermanentOnPath(program: string): string | undefined {
  return findAllOnPath(program).find((path) => !TEMPORARY_PATH_FOLDER.test(path));
}

/**
 * Returns whether `codebase-tui` on PATH is this installation. npm on Windows, pnpm, Volta and asdf install a shim,
 * which has to be run to find out.
 */
function isOnPath(executable: string): boolean {
  const found = findPermanentOnPath('codebase-tui');
  if (!found) return false;
  if (realpathSync(found).endsWith('codebase-tui.js')) return realpathSync(found) === realpathSync(executable);
  return getProgramVersion(found) === getPackageVersion();
}

/** Returns the version of the program with this name on PATH, or undefined if there is none or it does not say. */
export function getInstalledVersion(name: string): string | undefined {
  const program = findOnPath(name);
  return program && getProgramVersion(program);
}

export function isVersionAtLeast(version: string, minimum: string): boolean {
  return version.localeCompare(minimum, 'en', { numeric: true }) >= 0;
}

/** Runs a program with `--version`, and returns the first version number that it prints. */
function readProgramVersion(program: string): string | undefined {
  // Windows starts a .cmd file only through its shell.
  const shell = process.platform === 'win32';
  const options = { shell, timeout: VERSION_TIMEOUT_MS, input: '' };
  // Loaded here, because every hook imports this file.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync(shell ? `"${program}"` : program, ['--version'], options);
  return /\d+\.\d+\.\d+/.exec(String(stdout))?.[0];
}

/** Returns whether `-C` can be omitted, which keeps the settings valid after a move or in another worktree. */
function isRootAutoDetected(root: string): boolean {
  const hasMarker = ['.git', '.jj', CONFIG_FILE].some((marker) => existsSync(join(root, marker)));
  return hasMarker && tryOrUndefined(() => findRoot(undefined, root)) === root;
}
