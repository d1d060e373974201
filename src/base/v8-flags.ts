// V8's optimizing compilers are tuned for programs that run for minutes. In a run of seconds on few cores they take
// a third of the CPU time for code that is finished before it pays. Flags belong to the process, not to a thread.
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const OWN_PROCESS = 'codebase-tui: own process';
const IS_NODE_20 = process.versions.node.startsWith('20.');
/** For Node 20 only: later versions have a faster mid-tier compiler. */
const OPTIMIZER_FLAGS = {
  delayed: '--interrupt-budget=600000 --max-inlined-bytecode-size-cumulative=100',
  usual: '--interrupt-budget=67584 --max-inlined-bytecode-size-cumulative=920',
};

/** Allows V8 flags to be set in this process and its threads. Only our executables call it, never the library. */
export const markOwnProcess = (): void => setEnvironmentData(OWN_PROCESS, true);
export const isOwnProcess = (): boolean => getEnvironmentData(OWN_PROCESS) === true;

/** Switches whether V8 waits ten times as long as usual before it optimizes a function, and then inlines little. */
export function setDelayedOptimization(isDelayed: boolean): void {
  if (IS_NODE_20) setFlags(OPTIMIZER_FLAGS[isDelayed ? 'delayed' : 'usual']);
}

/** By this time the code cache has been saved. If it were saved under other flags, the next start would reject it. */
const STARTED_MS = 5000;

/**
 * Makes V8 collect garbage sooner, for a long-running process. By default a heap may grow to four times its live
 * data, and a branch switch rebuilds data that grows with the repository: the listing, the records and the graph.
 */
export function limitHeapGrowth(): void {
  setTimeout(() => setFlags('--heap-growing-percent=30'), STARTED_MS).unref();
}

/**
 * Turns off V8's memory reducer for the threads that start from now on. It collects garbage several times about 8 s
 * after a thread has gone idle, and a pane's threads do that once, and sooner, themselves.
 */
export function disableMemoryReducer(): void {
  setFlags('--no-memory-reducer');
}

const GRAMMAR_BYTES = 'codebase-tui: grammar bytes';
const BYTES_WORTH_OPTIMIZING = 6_000_000;

/** Tells the workers that start from now on how much source they will give to tree-sitter. */
export function setExpectedParseBytes(bytes: number): void {
  setEnvironmentData(GRAMMAR_BYTES, bytes);
}

/**
 * Turns off the optimization of WebAssembly grammars, unless megabytes of source will be parsed on Node 20. It takes
 * seconds, and on later versions also hundreds of megabytes.
 */
export function configureWasmOptimization(): void {
  const bytes = Number(getEnvironmentData(GRAMMAR_BYTES) ?? 0);
  if (IS_NODE_20 && bytes >= BYTES_WORTH_OPTIMIZING) return;
  setFlags('--no-wasm-tier-up --no-wasm-dynamic-tiering');
}

function setFlags(flags: string): void {
  if (isOwnProcess()) process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}
