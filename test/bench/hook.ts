// Measures how long the hooks delay a prompt when there is nothing to send, and the end of a turn that edited one file:
//   npm run measure -- hook [--repo DIR] [--runs N] [--against PACKAGE]
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { PACKAGE_ROOT } from '../../src/base/package-files.js';
import { formatShellCommand } from '../../src/base/shell.js';
import { type HookedAgent, listHookCommands, runHook } from '../agents/support/hooks.js';
import { generateSources } from '../agents/support/sources.js';
import { ClaudeTranscript, CodexTranscript } from '../agents/support/transcripts.js';

interface HookCase {
  name: string;
  target?: number;
  run: () => Promise<{ stdout: string; stderr: string; ms: number }>;
}

type TimedHookCase = HookCase & { times: number[] };

const TARGETS: Record<HookedAgent, number> = { codex: 2.5, gemini: 2.5, claude: 4 };
const TURN_END_TARGET = 5;
const TRANSCRIPT_BYTES = 50_000_000;
/** Each turn adds this to the transcript, besides its prompt and its answer. */
const TOOL_OUTPUT = 'a line of output\n'.repeat(1200);

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { repo: text, against: text, runs: { ...text, default: '40' } } });
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'hook-bench-')));
process.env.TEST_SCRATCH = scratch;
// Extra certificates slow down every start of Node, which would make the ratios look better than they are.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, HOME: scratch, TMPDIR: scratch };
const servers: ChildProcess[] = [];

try {
  const cases: HookCase[] = [
    {
      name: 'node -e 0',
      run: () => withTiming(() => runHook(`exec ${formatShellCommand([process.execPath])} -e 0`, '', { env })),
    },
  ];
  for (const [label, folder] of Object.entries({ '': PACKAGE_ROOT, ' (other)': values.against })) {
    if (!folder) continue;
    const spawnOptions = await prepareProject(folder);
    for (const [agent, target] of Object.entries(TARGETS))
      cases.push({ name: agent + label, target, run: createPromptRunner(spawnOptions, agent as HookedAgent) });
    if (!label) cases.push({ name: 'end of a turn', target: TURN_END_TARGET, run: createTurnEndRunner(spawnOptions) });
  }
  await compareCases(cases.map((entry) => ({ ...entry, times: [] })));
} finally {
  await Promise.all(servers.map((server) => server.kill() && once(server, 'exit')));
  rmSync(scratch, { recursive: true });
}

/** Creates a connected project and starts `watch`, using the package in `folder`. Returns its spawn options. */
async function prepareProject(folder: string) {
  const root = mkdtempSync(join(scratch, 'project-'));
  const spawnOptions = { cwd: root, env: { ...env, CODEBASE_TUI_CACHE_DIR: `${root}-cache` } };
  const executable = join(folder, 'bin', 'codebase-tui.js');
  const runProduct = (...args: string[]) =>
    execFileSync(process.execPath, [executable, ...args], { ...spawnOptions, encoding: 'utf8' });
  execFileSync('git', values.repo ? ['clone', '-q', values.repo, root] : ['init', '-q', root]);
  for (const [path, source] of Object.entries(generateSources('picked', 45, 30))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), source);
  }
  for (const agent of Object.keys(TARGETS)) runProduct('connect', agent);
  runProduct('index');
  runProduct('enable', '--as', 'whole', 'picked');
  console.log(`${JSON.parse(runProduct('list', '--json')).tokens} tokens picked`);
  servers.push(spawn(process.execPath, [executable, 'watch'], { ...spawnOptions, stdio: 'ignore' }));
  while (!readdirSync(join(root, '.codebase')).some((name) => name.startsWith('server-'))) await pause(50);
  return spawnOptions;
}

async function compareCases(cases: TimedHookCase[]) {
  // Run the cases in rotation, so that load affects them equally. The first turns deliver the context and warm up.
  for (let turn = -3; turn < Number(values.runs); turn++) {
    for (const { name, run, times } of cases) {
      const { stdout, stderr, ms } = await run();
      if (turn >= 0) times.push(ms);
      if (stderr || (turn >= 0 && !name.startsWith('gemini') && stdout))
        throw new Error(`${name} printed unexpected output: ${stderr}${stdout}`);
    }
  }
  const percentile = ({ times }: TimedHookCase, share: number) =>
    times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? Number.NaN;
  const bareNode = cases[0] as TimedHookCase;
  console.log(`Of ${values.runs} prompts: the median, and the tenth percentile, which a busy machine moves less`);
  for (const entry of cases) {
    const figures = [0.5, 0.1].map((share) => {
      const ms = percentile(entry, share);
      return `${ms.toFixed(1).padStart(6)} ms ${(ms / percentile(bareNode, share)).toFixed(2)}x`;
    });
    console.log(`${entry.name.padEnd(15)} ${figures.join('  ')}${entry.target ? `  target ${entry.target}x` : ''}`);
  }
}

/** Returns a function that simulates a turn of Codex which edits one function, and times only the hook at its end. */
function createTurnEndRunner(spawnOptions: { cwd: string; env: NodeJS.ProcessEnv }) {
  const { cwd } = spawnOptions;
  const fire = (event: string) => {
    const [command = ''] = listHookCommands(cwd, 'codex', event);
    return runHook(command, { hook_event_name: event, session_id: 'editing', cwd, prompt: 'go on' }, spawnOptions);
  };
  let edits = 0;
  const edit = () => writeFileSync(join(cwd, 'edited.ts'), `export function count() {\n  return ${edits++};\n}\n`);
  edit();
  return async () => {
    await fire('UserPromptSubmit');
    edit();
    return withTiming(() => fire('Stop'));
  };
}

async function withTiming<Result>(run: () => Promise<Result>) {
  const start = performance.now();
  return { ...(await run()), ms: performance.now() - start };
}

/**
 * Returns a function that simulates one prompt and times its hooks. Like the agent, it fires the events in order, and
 * runs the hooks of each event in parallel.
 */
function createPromptRunner(spawnOptions: { cwd: string; env: NodeJS.ProcessEnv }, agent: HookedAgent) {
  const options = { ...spawnOptions, shell: agent === 'gemini' ? 'bash' : '/bin/sh' };
  const events = agent === 'gemini' ? ['BeforeAgent', 'BeforeModel'] : ['UserPromptSubmit'];
  const commandsByEvent = new Map(events.map((event) => [event, listHookCommands(spawnOptions.cwd, agent, event)]));
  const transcript = agent === 'codex' ? new CodexTranscript() : new ClaudeTranscript();
  const row = `${JSON.stringify({ type: 'other', text: TOOL_OUTPUT })}\n`;
  appendFileSync(transcript.path, row.repeat(TRANSCRIPT_BYTES / row.length));
  const messages: { role: string; content: string }[] = [];

  async function runHooks() {
    const results = [];
    for (const [event, commands] of commandsByEvent) {
      const fields = { prompt_id: randomUUID(), hook_event_name: event, cwd: spawnOptions.cwd, prompt: 'go on' };
      const payload = { ...transcript.fields, ...fields, llm_request: { messages } };
      results.push(...(await Promise.all(commands.map((command) => runHook(command, payload, options)))));
    }
    return { results };
  }

  return async () => {
    if (transcript instanceof CodexTranscript) transcript.start();
    messages.push({ role: 'user', content: 'go on' });
    const { results, ms } = await withTiming(runHooks);
    const pieces = results.flatMap(
      ({ stdout }) => (stdout && JSON.parse(stdout).hookSpecificOutput?.additionalContext) || [],
    );
    transcript.prompt('go on', pieces);
    appendFileSync(transcript.path, row);
    transcript.answer();
    messages.push({ role: 'model', content: 'ok' });
    return {
      ms,
      stdout: results.map(({ stdout }) => stdout).join(''),
      stderr: results.map(({ stderr }) => stderr).join(''),
    };
  };
}
