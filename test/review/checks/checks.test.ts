import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runSlashCommand } from '../../../commands/cli/run-slash-command.js';
import { openWorkspace } from '../../../src/index.js';
import { check } from '../../../src/operations/review/check.js';
import { problems } from '../../../src/operations/review/problems.js';
import { openReview, reopenReview } from '../support.js';
import { openWithChecks, script, TYPES } from './support.js';

const OLD = '// BAD old\n';
const FILES = { 'a.ts': OLD, 'b.ts': 'export function total() {}\n', 'c.ts': '// use total\n' };
const MARK = script("require('fs').appendFileSync('runs.log', 'x')");

async function openAllowed(files = FILES, checks = undefined) {
  const project = openWithChecks(files, checks);
  await project.allow();
  return project;
}

describe('consent', () => {
  test('is needed for any run, and only a shell, the pane or a program can give it', async () => {
    const { root, path, write, runOperation, runCheck, start, stop } = openWithChecks(FILES, { mark: MARK });
    const { json, text } = await runOperation(check);
    expect(json.checks).toMatchObject([
      { name: 'mark', command: MARK.command, allowed: false, state: 'not run', problems: [] },
    ]);
    expect(text).toMatch(/appendFileSync[\s\S]+outside the agent's sandbox/);
    await expect(runCheck({ allow: true }, 'agent')).rejects.toThrow('Only the user');
    await expect(runSlashCommand('/codebase check --allow', { root, caller: 'user' })).rejects.toThrow('needs a shell');
    await start();
    write({ 'a.ts': '' });
    await stop();
    expect(existsSync(path('runs.log'))).toBe(false);
  });

  test('lapses with a changed definition, with --deny, and in a copy of the project', async () => {
    const { root, path, write, runCheck } = await openAllowed(FILES, { mark: MARK, other: MARK });
    cpSync(root, `${root}-copy`, { recursive: true });
    expect((await reopenReview(`${root}-copy`).runOperation(check)).json.checks.map(({ allowed }) => allowed)).toEqual([
      false,
      false,
    ]);
    write({ 'codebase.config.json': JSON.stringify({ checks: { mark: { ...MARK, files: ['*'] }, other: MARK } }) });
    expect((await runCheck()).map(({ state }) => state)).toEqual(['not run', 'passed']);
    await runCheck({ deny: true });
    await runCheck();
    expect(readFileSync(path('runs.log'), 'utf8')).toBe('xxx');
  });
});

describe('only new errors are problems', () => {
  test('wherever the old ones have moved, and they are sent once and stay until fixed', async () => {
    const { sh, write, start, stop, list, runCheck } = await openAllowed();
    expect(await runCheck({ list: true })).toMatchObject([{ state: 'failed', known: 1, problems: [], stale: false }]);
    await start();
    sh('mv a.ts moved.ts');
    write({ 'moved.ts': `\n\n${OLD}`, 'c.ts': '// use total\n// BAD new\n' });
    expect((await stop()).text).toMatch(/1 new problem.*\n- c\.ts:2 BAD new \[types\]$/);
    write({ 'c.ts': '\n// use total\n// BAD new\n' });
    expect(await runCheck({ list: true })).toMatchObject([{ stale: true, problems: [{ line: 3, stale: true }] }]);
    expect(await stop()).toBeUndefined();
    await start();
    expect(await list()).toEqual(['1: c.ts:3 BAD new [types]']);
    write({ 'c.ts': '' });
    expect([await stop(), await list()]).toEqual([undefined, []]);
  });

  test('including a second copy of an old one', async () => {
    const { write, start, stop, list } = await openAllowed({ 'a.ts': `// 1\n${OLD}// 2\n` });
    await start();
    write({ 'a.ts': `${OLD}\n// 1\n${OLD}// 2\n` });
    await stop();
    expect(await list()).toEqual(['1: a.ts:1 BAD old [types]']);
  });

  test('after a new error has masked the old ones', async () => {
    const { write, start, stop, list } = await openAllowed();
    await start();
    write({ 'c.ts': '// SYNTAX here\n' });
    expect((await stop()).text).toContain('SYNTAX here');
    write({ 'c.ts': '' });
    expect([await stop(), await list()]).toEqual([undefined, []]);
  });

  test('also if the error that masks the old ones is on a line that the turn did not write', async () => {
    const code = "const isOpen = !require('fs').readFileSync('c.ts', 'utf8').includes('}');";
    const report = "console.log(isOpen ? 'c.ts:1: not closed' : 'a.ts:1: old'); process.exit(1);";
    const { write, start, stop } = await openAllowed(
      { ...FILES, 'c.ts': '/* {\n}\n*/\n' },
      { types: script(code + report) },
    );
    await start();
    write({ 'c.ts': '/* {\n*/\n' });
    expect((await stop()).text).toContain('c.ts:1 not closed');
  });

  test('after the turn has fixed an old error that masked others', async () => {
    const { write, start, stop } = await openAllowed({ ...FILES, 'd.ts': '// SYNTAX here\n' });
    await start();
    write({ 'd.ts': '' });
    expect(await stop()).toBeUndefined();
  });

  test.each([0, 1])("and not the user's, made after %i turns and seen by the same run", async (turns) => {
    const { write, prompt, endTurn, stop, list } = await openAllowed({
      ...FILES,
      'e.ts': 'export function tax() {}\n',
      'f.ts': '// use tax\n',
    });
    if (turns) await prompt().then(() => endTurn());
    write({ 'd.ts': '// BAD mine\n', 'e.ts': '' });
    await prompt();
    write({ 'b.ts': '// BAD theirs\n' });
    await stop();
    expect(await list()).toEqual([`${turns + 1}: b.ts:1 BAD theirs [types]`, `${turns + 1}: c.ts:1 use total [types]`]);
  });

  test("and `check` shows the user's own until an agent works again", async () => {
    const { write, start, stop, list, runCheck } = await openAllowed();
    await start().then(() => stop());
    write({ 'd.ts': '// BAD mine\n' });
    expect([(await runCheck())[0].problems, await list()]).toMatchObject([[{ file: 'd.ts', turn: null }], []]);
    await start();
    write({ 'e.ts': '' });
    expect([await stop(), await runCheck({ list: true })]).toMatchObject([undefined, [{ known: 2, problems: [] }]]);
  });
});

test("a check's problem is hidden on another branch, and can be dismissed", async () => {
  const { sh, write, commit, start, stop, list, runCheck, runOperation } = await openAllowed();
  await start();
  sh('git checkout -qb work');
  write({ 'c.ts': '// BAD new\n' });
  commit('work');
  await stop();
  sh('git checkout -q -');
  expect(await list()).toEqual([]);
  await runCheck();
  sh('git checkout -q work');
  await runCheck();
  expect(await list()).toEqual(['1: c.ts:1 BAD new [types]']);
  await runOperation(problems, { dismiss: ['all'] });
  expect((await runCheck())[0].problems).toEqual([]);
});

describe('a tool that stops before it checks the code', () => {
  const printAndFail = (output, rest) => script(`console.log(${JSON.stringify(output)}); process.exit(1)`, rest);

  test.each([
    'a.go:3:8: module lookup disabled by GOPROXY=off',
    'a.go:15:12: pattern build/*: no matching files found',
    'a.go:3:8: golang.org/x/crypto@v0.31.0: Get "https://proxy.test/": dial tcp: no such host',
    'go: go.mod requires go >= 1.26.0 (running go 1.22.1; GOTOOLCHAIN=local)',
    'mypy.ini:2: error: Error importing plugin "django"  [misc]\nFound 1 error in 1 file (errors prevented further checking)',
    "error TS2688: Cannot find type definition file for 'node'.",
    'error: failed to get `serde` as a dependency of package `shop v0.1.0`',
  ])('has no verdict: %s', async (output) => {
    const checks = { build: printAndFail(output), tests: printAndFail(output, { when: 'manual' }) };
    const { runCheck } = await openAllowed({ 'a.go': '', 'mypy.ini': '' }, checks);
    const log = expect.stringContaining(output.split('\n')[0].slice(-12));
    const expected = {
      state: 'error',
      detail: expect.stringContaining('before it checks the code'),
      log,
      problems: [],
    };
    expect(await runCheck()).toMatchObject([expected, expected]);
  });

  test("still reports a turn's own fatal error, until it is fixed", async () => {
    const files = { 'a.go': '', 'out.log': 'a.go:1:1: module lookup disabled\n' };
    const build = script("console.log(require('fs').readFileSync('out.log', 'utf8')); process.exit(1)");
    const { write, start, stop, list, runCheck } = await openAllowed(files, { build });
    await start();
    write({ 'b.go': 'import "typo"\n', 'out.log': `${files['out.log']}b.go:1:8: no required module provides typo\n` });
    expect((await stop()).text).toContain('b.go:1 no required module');
    expect(await runCheck({ list: true })).toMatchObject([{ state: 'failed' }]);
    write({ 'b.go': '', ...files });
    await stop();
    expect(await list()).toEqual([]);
    expect(await runCheck({ list: true })).toMatchObject([{ state: 'error', log: 'a.go:1 module lookup disabled' }]);
  });

  test('is not started through npx if its package is not installed', async () => {
    const { runOperation } = openReview({ 'web/package.json': JSON.stringify({ devDependencies: { jest: '29' } }) });
    await runOperation(check, { allow: true });
    expect((await runOperation(check)).json.checks).toMatchObject([
      { state: 'error', detail: "jest is not installed for web. Install the project's dependencies." },
    ]);
  });
});

test('a failure without a location is one problem with its log', async () => {
  const code = "if (require('fs').existsSync('d.ts')) { console.error('the build is sad'); process.exit(3); }";
  const { write, start, stop } = await openAllowed(FILES, { build: script(code) });
  await start();
  write({ 'd.ts': '' });
  expect((await stop()).text).toMatch(/\n- failed with exit code 3 \[build\]\n {4}the build is sad$/);
});

test('two checks that fail alike are two problems, but one error that both report is one', async () => {
  const build = script("process.exit(require('fs').existsSync('d.ts') ? 1 : 0)");
  const { write, start, stop, list, runOperation } = await openAllowed(FILES, {
    a: build,
    b: build,
    c: TYPES,
    d: TYPES,
  });
  await start();
  write({ 'd.ts': '// BAD new\n' });
  expect((await stop()).text).toMatch(/3 new problems[\s\S]+\[a\][\s\S]+\[b\][\s\S]+BAD new/);
  await runOperation(problems, { dismiss: ['all'] });
  expect(await list()).toEqual([]);
});

describe('an error on a line that the graph also reports', () => {
  async function openBroken() {
    const project = await openAllowed(FILES);
    await project.start();
    project.write({ 'd.ts': "import { total } from './b';\ntotal(1); // BAD call\n// BAD other\n" });
    return { ...project, sent: await project.stop() };
  }

  test("is sent only if it outlasts the graph's", async () => {
    const { sent, write, stop } = await openBroken();
    expect(sent.text).toMatch(
      /2 new problems.*\n- d\.ts:2 total takes 0 arguments, got 1\n- d\.ts:3 BAD other \[types\]$/,
    );
    write({ 'd.ts': "import { total } from './b';\ntotal(); // BAD call\n// BAD other\n" });
    expect((await stop()).text).toMatch(/1 new problem.*\n- d\.ts:2 BAD call \[types\]$/);
  });

  test("is dismissed with the graph's", async () => {
    const { runOperation, list } = await openBroken();
    const open = (await runOperation(problems)).json.problems;
    await runOperation(problems, { dismiss: [open.find(({ source }) => source === 'graph').id] });
    expect(await list()).toEqual(['1: d.ts:3 BAD other [types]']);
  });
});

test("a check that had nothing to run on at first still finds a turn's error", async () => {
  const { write, start, stop } = await openAllowed({}, { types: { ...TYPES, command: [...TYPES.command, '{files}'] } });
  await start();
  write({ 'a.ts': '// BAD new\n' });
  expect((await stop()).text).toContain('a.ts:1 BAD new');
});

test('a program can allow checks, and list and dismiss their problems', async () => {
  const { root, write } = openWithChecks(FILES);
  const workspace = await openWorkspace(root);
  onTestFinished(() => workspace.close());
  expect(await workspace.checks.allow()).toMatchObject([{ allowed: true, known: 1 }]);
  write({ 'd.ts': '// BAD new\n' });
  await workspace.checks.run(['types']);
  const [problem] = await workspace.problems.list();
  expect(problem).toMatchObject({ file: 'd.ts', line: 1, source: 'types', turn: null });
  expect(await workspace.problems.dismiss([problem.id])).toEqual([]);
  await expect(workspace.checks.run(['type'])).rejects.toThrow('There is no check named type. Did you mean');
});

test('at the end of a turn, only the turn-end checks whose files it changed run', async () => {
  const checks = {
    go: { ...MARK, files: ['**/*.go'] },
    manual: { ...MARK, when: 'manual' },
    ts: { ...MARK, files: ['*.ts', '!a.ts'] },
  };
  const { path, write, start, stop } = await openAllowed(FILES, checks);
  const runs = [];
  for (const file of ['a.ts', 'b.ts']) {
    await start();
    write({ [file]: '' });
    await stop();
    runs.push(readFileSync(path('runs.log'), 'utf8').length);
  }
  expect(runs).toEqual([2, 3]);
});

test('a result that outlasts the wait goes with the next prompt', async () => {
  const { write, start, stop, list } = await openAllowed();
  await start();
  write({ 'c.ts': '// BAD late\n' });
  expect(await stop('one', { waitMs: 0 })).toBeUndefined();
  await expect.poll(list, { timeout: 30_000 }).toHaveLength(1);
  expect((await start()).text).toContain('c.ts:1 BAD late');
});

describe('placeholders', () => {
  const echo = (placeholder, rest) => ({
    command: [process.execPath, join('..', 'echo.cjs'), placeholder],
    cwd: 'web',
    ...rest,
  });
  const ECHO = { 'echo.cjs': "require('fs').writeFileSync('../args.log', JSON.stringify(process.argv.slice(2)))" };

  test('{files} is one argument for each changed file, which neither a shell nor an option parser can misread', async () => {
    const { path, write, start, stop } = await openAllowed(
      { ...ECHO, 'web/a.ts': '' },
      { echo: echo('{files}', { files: ['**/*.ts'] }) },
    );
    expect(JSON.parse(readFileSync(path('args.log')))).toEqual(['a.ts']);
    await start();
    write({ 'web/--fix.ts': '1', 'web/a b;$(id).ts': '2', 'web/notes.md': '3', 'outside.ts': '4' });
    await stop();
    expect(JSON.parse(readFileSync(path('args.log')))).toEqual(['./--fix.ts', 'a b;$(id).ts']);
  });

  test('{tests} is the affected tests, and without any the check does not run', async () => {
    const files = {
      ...ECHO,
      'web/a.ts': 'export const a = 1;',
      'web/a.test.ts': "import { a } from './a';\ntest('a', () => a);",
      'web/b.test.ts': "test('b', () => 1);",
    };
    const { path, write, runCheck } = await openAllowed(files, { tests: echo('{tests}', { when: 'manual' }) });
    expect(await runCheck()).toMatchObject([{ state: 'not run', detail: expect.stringContaining('no changed file') }]);
    write({ 'web/a.ts': 'export const a = 2;' });
    expect(await runCheck()).toMatchObject([{ state: 'passed' }]);
    expect(JSON.parse(readFileSync(path('args.log')))).toEqual(['a.test.ts']);
  });

  test('the old errors of files that a run was not given stay old', async () => {
    const { write, start, stop, list } = await openAllowed(FILES, {
      types: { ...TYPES, command: [...TYPES.command, '{files}'] },
    });
    for (const change of [{ 'c.ts': '// BAD new\n' }, { 'a.ts': `${OLD.trim()} // edited\n` }]) {
      await start();
      write(change);
      await stop();
    }
    expect(await list()).toEqual(['1: c.ts:1 BAD new [types]']);
  });
});
