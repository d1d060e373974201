import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { requestFromServer } from '../../src/agents/server.js';
import { PACKAGE_ROOT } from '../../src/base/package-files.js';
import { computeEnvironmentKey } from '../../src/files/environment-key.js';
import { connectMcpClient } from '../support/mcp.js';
import { startBinary } from '../support/processes.js';
import { makeProject } from '../support/project.js';
import { HAS_TMUX, openPane } from '../support/terminal.js';

const FILES = {
  'src/cart.ts': 'export function total(prices: number[]) {\n  return prices.length;\n}\n',
  'src/shop.ts': "import { total } from './cart';\nexport const checkout = () => total([]);\n",
  // Each of these causes a notice.
  'tsconfig.json': '{ "extends": "./missing.json" }',
  'codebase.config.json': '{ "allowSecrets": ["a"] }',
};

const requestCommand = (project, ...words) =>
  requestFromServer(project.path('.codebase'), 'command', {
    words,
    cwd: project.root,
    session: 'default',
    environmentKey: computeEnvironmentKey(),
  });

const waitForServer = (project) => expect.poll(() => requestCommand(project, 'symbol', 'total')).toBeTruthy();

/** Starts `watch`. `runAndCheckServed` runs a command, and adds whether that server answered it. */
async function startWatch(project) {
  const server = startBinary(project, ['watch', '--verbose']);
  await waitForServer(project);
  let marks = 0;
  /** Counts the answers in the log, after waiting for a marker which shows that all earlier lines have arrived. */
  const countAnswers = async () => {
    const mark = `mark${marks++}`;
    await expect.poll(() => requestCommand(project, 'find', mark)).toBeTruthy();
    await expect.poll(() => server.stderr).toContain(mark);
    return server.stderr.match(/^Answered a command: (?!find mark)/gm).length;
  };
  const runAndCheckServed = async (run) => {
    const before = await countAnswers();
    return { ...(await run()), served: (await countAnswers()) > before };
  };
  return { server, runAndCheckServed };
}

test('a command prints the same whether a server answers it or not', async () => {
  const project = makeProject(FILES, { git: true });
  project.commit();
  project.write({ 'src/cart.ts': FILES['src/cart.ts'].replace('length', 'length + 1') });
  const answered = [
    ['symbol', 'total'],
    ['--json', '-C', project.root, 'callers', 'total', { cwd: '/' }],
    ['outline', 'cart.ts', { cwd: project.path('src') }],
    ['item', 'src/cart.ts', 'absent'],
    ['search', 'prices'],
    ['find', 'zebra'],
    ['callees', 'checkout'],
    ['impact'],
    ['graph', 'summary'],
    ['suggest', 'total of the cart is wrong'],
  ];
  const declined = [
    ['symbol', 'absent'],
    ['symbol'],
    ['graph'],
    ['find', 'total', '--limit', '0'],
    ['symbol', '--help'],
  ];
  const standalone = [...answered, ...declined].map((words) => project.run(...words));
  expect(new Set(standalone.map(({ status }) => status))).toEqual(new Set([0, 1, 2]));
  expect(standalone[0].stderr).toMatch(/allowSecrets.*\n.*tsconfig/);
  const { runAndCheckServed } = await startWatch(project);
  for (const [at, words] of [...answered, ...declined].entries()) {
    const result = await runAndCheckServed(() => project.run(...words));
    expect({ words, ...result }).toEqual({ words, ...standalone[at], served: at < answered.length });
  }
});

test('an answer reflects a change made just before it', async () => {
  const project = makeProject(FILES, { git: true });
  const { runAndCheckServed } = await startWatch(project);
  for (const path of ['src/first.ts', 'src/deep/second.ts']) {
    const result = await runAndCheckServed(() => {
      project.write({ [path]: FILES['src/shop.ts'].replace('./', path.includes('deep') ? '../' : './') });
      return project.run('impact', 'src/cart.ts');
    });
    expect(result).toMatchObject({ stdout: expect.stringContaining(path), served: true });
  }
  project.write({ '.aiignore': 'cart.ts\n' });
  expect(project.run('symbol', 'total')).toMatchObject({ status: 1, stdout: '' });
});

test('with other settings, another build or a stopped server, a command does the work itself', async () => {
  const project = makeProject(FILES, { git: true });
  const standalone = project.run('symbol', 'total');
  const { server, runAndCheckServed } = await startWatch(project);
  const withVariables = (more) => () => project.run('symbol', 'total', { env: { ...process.env, ...more } });
  expect(await runAndCheckServed(withVariables({ GIT_PAGER: 'cat', TERM: 'dumb' }))).toEqual({
    ...standalone,
    served: true,
  });
  for (const name of ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL'])
    expect(await runAndCheckServed(withVariables({ [name]: project.path('none') }))).toEqual({
      ...standalone,
      served: false,
    });

  const copy = makeProject();
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(PACKAGE_ROOT, name), copy.path(name), { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), copy.path('node_modules'));
  const otherBuild = () => ({ stdout: project.sh(`node '${copy.path('bin/codebase-tui.js')}' symbol total 2>&-`) });
  expect(await runAndCheckServed(otherBuild)).toEqual({ stdout: standalone.stdout, served: false });

  server.child.kill('SIGSTOP');
  expect(project.run('symbol', 'total')).toEqual(standalone);
});

test.runIf(HAS_TMUX)('the pane answers too', async () => {
  const project = makeProject(FILES, { git: true });
  const { stdout } = project.run('callers', 'total');
  await openPane(project);
  await expect.poll(() => requestCommand(project, 'callers', 'total')).toMatchObject({ stdout, exitCode: 0 });
});

test('the socket of an MCP server runs nothing that writes, and reads no other project', async () => {
  const [project, other] = [makeProject(FILES, { git: true }), makeProject({ 'far.ts': 'export let far;\n' })];
  await (await connectMcpClient(project)).client.listTools();
  await waitForServer(project);
  const session = project.read('.codebase/session.json');
  const refused = [
    ['enable', 'src/cart.ts'],
    ['show'],
    ['graph'],
    ['search', 'total', '--apply'],
    ['suggest', 'total', '--session', 'copy', '--from', 'default'],
    ['-C', other.root, 'symbol', 'far'],
    [],
  ];
  for (const words of refused) expect([words, await requestCommand(project, ...words)]).toEqual([words, null]);
  expect(await requestCommand(project, 'outline', other.path('far.ts'))).toMatchObject({ stdout: '', exitCode: 1 });
  expect(await requestCommand(project, 'suggest', 'total', '--session', 'new')).toMatchObject({ exitCode: 0 });
  expect(project.read('.codebase/session.json')).toBe(session);
  expect(existsSync(project.path('.codebase/sessions'))).toBe(false);
});
