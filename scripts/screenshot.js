// Makes docs/pane.svg: starts the built pane in tmux on a copy of this repository, presses keys and draws the screen.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { terminalSvg } from './terminal-svg.js';

const SIZE = { columns: 120, rows: 30 };
const repository = fileURLToPath(new URL('..', import.meta.url));
const bin = join(repository, 'bin', 'codebase-tui.js');
const scratch = mkdtempSync(join(tmpdir(), 'screenshot-'));
const cwd = join(scratch, 'codebase-tui');
const env = {
  PATH: process.env.PATH,
  LC_ALL: 'C.UTF-8',
  HOME: scratch,
  CODEBASE_TUI_CACHE_DIR: join(scratch, 'cache'),
};
const run = (program, args, input) => execFileSync(program, args, { cwd, env, input, encoding: 'utf8' });
const tmux = (...args) => run('tmux', ['-u', '-S', join(scratch, 'socket'), '-f', '/dev/null', ...args]);
const product = (...args) => run(process.execPath, [bin, ...args]);

try {
  prepareProject();
  const size = ['-x', String(SIZE.columns), '-y', String(SIZE.rows)];
  tmux('set', '-g', 'status', 'off', ';', 'new-session', '-d', ...size, process.execPath, bin);
  await screenShows(/entry /);
  tmux('send-keys', '-l', '/src/graph/cycles.ts\r');
  await screenShows(/✓ sent[\s\S]*Preview.*cycles\.ts/);
  writeFileSync(join(repository, 'docs', 'pane.svg'), await terminalSvg(tmux('capture-pane', '-p', '-e', '-N'), SIZE));
  console.log('Wrote docs/pane.svg');
} finally {
  tmux('start-server', ';', 'kill-server');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}

/** A project with picks at every level, an identity file, and an agent whose hook has taken the context. */
function prepareProject() {
  for (const name of ['bin', 'commands', 'components', 'docs', 'src', 'package.json', 'tsconfig.json']) {
    cpSync(join(repository, name), join(cwd, name), { recursive: true });
  }
  mkdirSync(join(scratch, '.codebuddy'));
  writeFileSync(join(scratch, '.codebuddy', 'USER.md'), 'I read diffs, so keep each change small.\n');
  writeFileSync(join(scratch, '.codebuddy', 'SOUL.md'), 'Say what you checked, and what you did not.\n');
  product('enable', '--as', 'tree', 'docs');
  product('enable', 'src/graph', 'src/selection', 'src/graph/cycles.ts', 'src/graph/import-graph.ts');
  product('connect', 'codex');
  writeFileSync(join(cwd, '.gitignore'), '.*\n');
  const prompt = { hook_event_name: 'UserPromptSubmit', session_id: 'screenshot', cwd, prompt: 'Hello' };
  run(process.execPath, [bin, 'hook', 'codex'], JSON.stringify(prompt));
}

async function screenShows(pattern) {
  for (const started = Date.now(); !pattern.test(tmux('capture-pane', '-p')); await delay(50)) {
    if (Date.now() - started > 60_000)
      throw new Error(`The pane never showed ${pattern}:\n${tmux('capture-pane', '-p')}`);
  }
}
