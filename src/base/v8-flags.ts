// V8's optimizing compilers are tuned for programs that run for minutes. In a run of seconds on few cores they take
// a third of the CPU time for code that is finished before it pays. Flags belong to the process, not to a thread.

const IS_NODE_20 = process.versions.node.startsWith('20.');
/** Later versions have a quicker compiler in between, and no such flag. */
const BYTECODE_BUDGET = { patient: 600_000, usual: 67_584 };

/** Whether functions must run ten times as long as usual before they are optimized. */
export function optimizeLate(late: boolean): void {
  if (IS_NODE_20)
    process
      .getBuiltinModule('node:v8')
      .setFlagsFromString(`--interrupt-budget=${BYTECODE_BUDGET[late ? 'patient' : 'usual']}`);
}

const GRAMMAR_BYTES = 'codebase-tui: grammar bytes';
const BYTES_WORTH_OPTIMIZING = 6_000_000;

/** Tells the workers that start from now on how much source they will give to tree-sitter. */
export function announceGrammarBytes(bytes: number): void {
  process.getBuiltinModule('node:worker_threads').setEnvironmentData(GRAMMAR_BYTES, bytes);
}

/** Optimizing a grammar takes seconds, which only megabytes of source repay. After Node 20 it also takes hundreds of megabytes. */
export function tuneForGrammars(): void {
  const bytes = Number(process.getBuiltinModule('node:worker_threads').getEnvironmentData(GRAMMAR_BYTES) ?? 0);
  if (IS_NODE_20 && bytes >= BYTES_WORTH_OPTIMIZING) return;
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
}
