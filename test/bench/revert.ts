// Measures how a revert's time grows with its size:
//   npm run measure -- revert [--runs N]
// Needs Linux and python3.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../../src/base/package-files.js';
import { runInterleaved, timeCommand } from './speed/command.js';
import { median, parseRuns, type ReportRow, runAndReport } from './speed/report.js';

const BIN = join(PACKAGE_ROOT, 'bin', 'codebase-tui.js');
const SIZES = [2000, 200];
const { values } = parseArgs({
  options: { runs: { type: 'string', default: '5' } },
});
const runs = parseRuns(values.runs);
const scratch = mkdtempSync(join(tmpdir(), 'revert-'));
const env = { CODEBASE_TUI_CACHE_DIR: join(scratch, 'cache'), XDG_STATE_HOME: join(scratch, 'state') };

/** Runs `work` between the hooks that start and end a turn. */
function runTurn(cwd: string, work: () => void): void {
  const fireHook = (event: string) =>
    execFileSync(process.execPath, [BIN, 'hook', 'codex'], {
      cwd,
      input: JSON.stringify({ hook_event_name: event, session_id: 'bench', cwd, prompt: 'Go on' }),
    });
  fireHook('UserPromptSubmit');
  work();
  fireHook('Stop');
}

/** Creates a project whose last turn changed `count` files: it edited half of them, and created or deleted the rest. */
function createProject(count: number): string {
  const root = mkdtempSync(join(scratch, 'project-'));
  const getPath = (n: number) => join(root, 'src', `group${n % 50}`, `part${n}.ts`);
  const write = (n: number, step: number) => {
    const functions = Array.from({ length: 20 }, (_, at) => `export const part${n}x${at} = ${at === 9 ? step : at};\n`);
    mkdirSync(dirname(getPath(n)), { recursive: true });
    writeFileSync(getPath(n), functions.join(''));
  };
  const numbers = Array.from({ length: count }, (_, n) => n);
  execFileSync('git', ['init', '-q'], { cwd: root });
  for (const n of numbers) if (n % 4 !== 0) write(n, 1);
  // An empty turn first, so that every file's content has been read.
  runTurn(root, () => {});
  runTurn(root, () => {
    for (const n of numbers) n % 4 === 1 ? rmSync(getPath(n)) : write(n, 2);
  });
  return root;
}

async function measureGrowth(): Promise<ReportRow[]> {
  Object.assign(process.env, env);
  const roots = SIZES.map(createProject);
  const rows: ReportRow[] = [];
  for (const flags of [[], ['--no-graph']]) {
    const jobs = roots.map((cwd, at) => async () => {
      const run = (...args: string[]) => timeCommand({ argv: [process.execPath, BIN, ...args], cwd, env });
      if (flags.length === 0) await run('graph');
      const sample = await run('revert', '--json', ...flags);
      const { applied, files } = JSON.parse(sample.output) as { applied: boolean; files: unknown[] };
      if (!applied || files.length !== SIZES[at]) throw new Error(`The revert wrote ${files.length} files`);
      await run('revert', '--undo', '--no-graph');
      return sample;
    });
    const [large, small] = (await runInterleaved(runs, jobs)).map(median);
    const label = `\`${['revert', ...flags].join(' ')}\` of ${SIZES[0]} files`;
    rows.push({ label, ours: large, against: [`${SIZES[1]} files`, small], max: 10 });
  }
  return rows;
}

try {
  await runAndReport('Reverts', { growth: measureGrowth }, undefined, () => {});
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
