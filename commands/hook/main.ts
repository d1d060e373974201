// The entry point of `codebase-tui hook AGENT`. It is a separate bundle, because it runs before every prompt.
import { adoptConnection, type EarlyConnection } from '../../src/agents/server.js';
import { escapeControlCharacters } from '../../src/base/control-characters.js';
import { getErrorMessage } from '../../src/base/errors.js';
import { type HookCall, readHookCall } from './call.js';
import { setHookDeadline } from './deadline.js';
import { handleHookCall, reportHookError } from './handle.js';
import { writeAll } from './stdio.js';

/** Limits a slash command. A prompt has a much earlier deadline, and the end of a turn a later one. */
const DEADLINE_MS = 25_000;

let call: HookCall | undefined;

/** Reports an error and exits with 0. Agents treat other codes as a failure, or as an order to block the prompt. */
async function exitWithError(error: unknown): Promise<never> {
  try {
    writeAll(2, `codebase-tui hook: ${escapeControlCharacters(getErrorMessage(error))}\n`);
    if (call) await reportHookError(call, getErrorMessage(error));
  } finally {
    process.exit(0);
  }
}

/** Runs the hook with the words after `hook`, and exits the process. */
export async function runHook(words: readonly string[], connection?: EarlyConnection): Promise<never> {
  process.on('uncaughtException', exitWithError);
  setHookDeadline(DEADLINE_MS);
  if (connection) adoptConnection(connection);
  try {
    call = readHookCall(words);
    await handleHookCall(call);
  } catch (error) {
    await exitWithError(error);
  }
  // Indexing may still be running after its deadline, and must not delay the prompt.
  process.exit(0);
}
