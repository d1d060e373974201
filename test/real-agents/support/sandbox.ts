import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { inject, onTestFinished } from 'vitest';
import { formatShellCommand } from '../../../src/base/shell.js';
import { getUserStateFolder } from '../../../src/files/user-folders.js';
import { makeProject } from '../../support/project.js';
import { openTerminal } from '../../support/terminal.js';
import { startModel } from './model.js';

const PORT = 8471;
export const MODEL_URL = `http://127.0.0.1:${PORT}`;
export const FAKE_API_KEY = 'made-up-key';

export const getInstalledPath = (path) => join(inject('programs'), path);

/** Creates a home folder and a mock model, with functions that start a program which can reach nothing else. */
export async function makeSandbox(cwd, variables = {}) {
  const home = makeProject();
  // The agent's hooks and the test's commands share one history.
  for (const folder of [getUserStateFolder(), home.path('.local/state')]) mkdirSync(folder, { recursive: true });
  symlinkSync(getUserStateFolder(), home.path('.local/state/codebase-tui'));
  const model = await startModel(home.path('model.sock'));
  onTestFinished(() => model.close());

  function enclose(command, env) {
    const enclosed = [process.execPath, join(import.meta.dirname, 'enclosed.js'), home.path('model.sock'), PORT];
    // A process namespace of its own, so that whatever the agent starts ends with it.
    const namespaces = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];
    return {
      args: [...namespaces, ...enclosed, ...command].map(String),
      env: {
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
        HOME: home.root,
        PWD: cwd,
        TMPDIR: process.env.TEST_SCRATCH,
        SHELL: '/bin/bash',
        CODEBASE_TUI_CACHE_DIR: process.env.CODEBASE_TUI_CACHE_DIR,
        CODEBASE_TUI_EXTRA_WAIT: process.env.CODEBASE_TUI_EXTRA_WAIT,
        ...variables,
        ...env,
      },
    };
  }

  function start(command, more) {
    const { args, env } = enclose(command, more);
    const child = spawn('unshare', args, { cwd, env });
    const closed = once(child, 'close');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await closed;
    });
    return openJsonChannel(child, closed);
  }

  /** Starts the program in a terminal, for tests of an agent's interactive screen. */
  function startOnScreen(command, more) {
    const { args, env } = enclose(command, { TERM: 'xterm-256color', LANG: 'C.UTF-8', ...more });
    const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    home.write({ 'start.sh': `exec ${formatShellCommand(['env', '-i', ...settings, 'unshare', ...args])}\n` });
    const terminal = openTerminal(cwd, { columns: 120, rows: 40 });
    terminal.enter(formatShellCommand(['sh', home.path('start.sh')]));
    return terminal;
  }
  return { cwd, home, model, start, startOnScreen };
}

/** Exchanges JSON messages with a child process, one per line. */
function openJsonChannel(child, closed) {
  const heard = [];
  let output = '';
  const progress = new EventEmitter();
  let ended = false;
  child.stderr.on('data', (chunk) => {
    output += chunk;
  });
  createInterface({ input: child.stdout }).on('line', (line) => {
    output += `${line}\n`;
    if (line.startsWith('{"')) heard.push(JSON.parse(line));
    progress.emit('change');
  });
  closed.then(() => {
    ended = true;
    progress.emit('change');
  });

  let lastId = 0;
  const program = {
    write: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    /** Takes the first message that matches, waiting for one if need be. */
    async take(matches) {
      while (!heard.some(matches)) {
        if (ended) throw new Error(`The agent ended early:\n${output.slice(-4000)}`);
        await once(progress, 'change');
      }
      return heard.splice(heard.findIndex(matches), 1)[0];
    },
    /** A JSON-RPC call. */
    async call(method, params) {
      const id = ++lastId;
      program.write({ jsonrpc: '2.0', id, method, params });
      const { result, error } = await program.take((message) => message.id === id && !message.method);
      if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
      return result;
    },
    async finish() {
      child.stdin.end();
      await closed;
      return output;
    },
  };
  return program;
}
