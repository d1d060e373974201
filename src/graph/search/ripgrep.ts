import { spawn, spawnSync } from 'node:child_process';
import { appendToGroup } from '../../base/collections.js';
import { getErrorCode, getErrorMessage, UsageError, UserError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { loadDependency } from '../../base/package-files.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { batchPathsForCommandLine } from './batches.js';

const FLAGS = ['--no-config', '--no-messages', '--color=never', '--text'];
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Runs ripgrep for one search. All runs of an instance share the time limit of a query. */
export class Ripgrep {
  readonly #deadline = AbortSignal.timeout(LIMITS.queryMs);

  constructor(private readonly folder: string) {}

  /** Runs ripgrep and returns its output. `input` is its standard input, which the path `-` reads. */
  async run(args: readonly string[], input?: Buffer): Promise<string> {
    const flags = [...FLAGS, ...args];
    const child = spawn(getRipgrepPath(), flags, { cwd: this.folder, signal: this.#deadline, windowsHide: true });
    const [out, err]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk: Buffer) => out.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => err.push(chunk));
    // Ignore write errors, since ripgrep exits without reading its input when it rejects the pattern.
    child.stdin.on('error', () => undefined).end(input);
    return new Promise((resolve, reject) => {
      child.on('error', (error) => reject(this.#toUserError(error)));
      child.on('close', (status) => {
        const errorOutput = Buffer.concat(err).toString().trim();
        if (status === 2 && errorOutput) reject(createInvalidPatternError(errorOutput));
        else if (status === null) reject(this.#toUserError(new Error('it was stopped')));
        else resolve(Buffer.concat(out).toString());
      });
    });
  }

  #toUserError(error: Error): UserError {
    if (!this.#deadline.aborted)
      return new UserError(`Could not run ripgrep (${error.message}). Reinstall codebase-tui.`);
    const seconds = LIMITS.queryMs / 1000;
    return new UserError(`The search timed out after ${seconds} s. Use a simpler pattern or fewer files.`);
  }
}

/**
 * Finds the lines on disk that match any of the patterns, by path. It is synchronous, like the graph queries.
 * Returns undefined if ripgrep, an optional dependency, is missing or fails.
 */
export function findMatchingLinesSync(
  patterns: readonly string[],
  paths: readonly string[],
  { folder, flags, timeoutMs }: { folder: string; flags: readonly string[]; timeoutMs: number },
): Map<string, { number: number; text: string }[]> | undefined {
  const deadline = performance.now() + timeoutMs;
  const format = ['--with-filename', '--line-number', '--no-heading', '--null', '--path-separator=/', '--file=-'];
  const found = new Map<string, { number: number; text: string }[]>();
  if (!tryOrUndefined(getRipgrepPath)) return undefined;
  for (const batch of batchPathsForCommandLine(paths)) {
    const args = [...FLAGS, ...format, ...flags, '--', ...batch.map((path) => `./${path}`)];
    const { stdout, stderr, error } = spawnSync(getRipgrepPath(), args, {
      cwd: folder,
      input: patterns.join('\n'),
      encoding: 'utf8',
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout: Math.max(1, Math.ceil(deadline - performance.now())),
      windowsHide: true,
    });
    if (getErrorCode(error) === 'ETIMEDOUT') throw new UserError('The query timed out. Try a narrower query.');
    if (error || stderr) return undefined;
    for (const [, path = '', number, text = ''] of stdout.matchAll(/\.\/([^\0]+)\0(\d+):([^\n]*)\n/gy))
      appendToGroup(found, path, { number: Number(number), text: text.replace(/\r$/, '') });
  }
  return found;
}

function getRipgrepPath(): string {
  try {
    return loadDependency<{ rgPath: string }>('@vscode/ripgrep').rgPath;
  } catch (error) {
    const cause = getErrorMessage(error);
    throw new UserError(`ripgrep is missing (${cause}). Install codebase-tui with its optional dependencies.`);
  }
}

function createInvalidPatternError(errorOutput: string): UsageError {
  const cause = /^error: (.*)/m.exec(errorOutput)?.[1] ?? errorOutput.replace(/^rg: /, '').split('\n')[0];
  return new UsageError(`The regular expression is not valid: ${cause}. Fix it, or search for it as plain text.`);
}
