import { getErrorCode } from './errors.js';

/** Synchronous work was interrupted at its time limit. */
export class TimeLimitError extends Error {}

let context: { work?: () => unknown } | undefined;

/**
 * Runs synchronous work, and interrupts it with a `TimeLimitError` after `ms`. A regular expression can backtrack
 * almost forever, and only the timeout of a vm script can stop that. No `finally` block in the work runs then.
 */
export function runWithTimeLimit<Result>(work: () => Result, ms: number): Result {
  const vm = process.getBuiltinModule('node:vm');
  context ??= vm.createContext();
  context.work = work;
  try {
    return vm.runInContext('work()', context, { timeout: ms });
  } catch (error) {
    throw getErrorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new TimeLimitError() : error;
  } finally {
    context.work = undefined;
  }
}
