import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { treeOf } from '../agents/support/tree.js';
import { makeProject } from '../support/project.js';

/** With no agent of this machine in sight. */
const bare = { env: { ...process.env, PATH: '' } };
const oneLine = (words) => expect.stringMatching(new RegExp(`^.*${words}.*\n$`));

test('connecting twice and disconnecting gives back every byte and link', () => {
  const { root, path, ok, read } = makeProject({
    'AGENTS.md': '# Rules\r\nTabs.\r\n',
    '.mcp.json': '{"mcpServers":{"other":{"command":"true"}}}\n',
  });
  symlinkSync('AGENTS.md', path('CLAUDE.md'));
  const before = treeOf(root);
  expect(ok('connect', 'claude', '--dry-run')).toMatch(/change +\.mcp\.json/);
  expect(treeOf(root)).toEqual(before);

  expect(ok('connect', 'claude')).toMatch(/created +\.claude\/settings\.local\.json/);
  expect(ok('connect', 'claude')).not.toMatch(/created| changed/);
  expect(Object.keys(JSON.parse(read('.mcp.json')).mcpServers)).toEqual(['other', 'codebase']);
  ok('disconnect', 'claude');
  expect(treeOf(root)).toEqual(before);
});

test('with no name every detected agent is connected, and a broken one does not stop the others', () => {
  const { run, ok, read } = makeProject({ '.gemini/settings.json': '{ broken', '.codex/.keep': '' });
  const { status, stdout, stderr } = run('connect', bare);
  expect({ status, stderr }).toEqual({ status: 1, stderr: oneLine('settings.json could not be used') });
  expect(stdout).toContain('Codex is connected');
  expect(read('.gemini/settings.json')).toBe('{ broken');
  expect(ok('disconnect')).toContain('Codex is disconnected');
  expect(ok('disconnect')).toBe('No agent is connected.\n');
});

test('wrong use is said in one line', () => {
  const { run } = makeProject();
  expect(run('connect', bare)).toMatchObject({ status: 1, stderr: oneLine('No agent was found') });
  expect(run('connect', 'clod')).toMatchObject({ status: 2, stderr: oneLine('claude') });
  expect(run('connect', 'codex', '--session', '../x')).toMatchObject({ status: 2, stderr: oneLine('session') });
});

test('aider gets its flag, and the file exists for it', () => {
  const { ok, read } = makeProject({ 'a.ts': '' });
  expect(ok('connect', 'aider', '--session', 'pair')).toContain('aider --read .codebase/sessions/pair/context.md');
  expect(read('.codebase/sessions/pair/context.md')).toContain('revision');
});

test('doctor passes a sound setup, and names each thing that broke', () => {
  const { ok, run, read, write } = makeProject({ 'a.ts': 'export {};\n' });
  ok('connect', 'codex', bare);
  expect(ok('doctor', bare)).toMatch(/✓ codex .*No hook has run yet.*approve the hooks/);

  write({
    '.codex/hooks.json': read('.codex/hooks.json').replaceAll('/bin/codebase-tui.js', '/gone/bin/codebase-tui.js'),
    '.codebase/session.json': '{ damaged',
    'codebase.config.json': '{"budget": "much"}',
  });
  const { status, stdout } = run('doctor', '--json', bare);
  const problems = JSON.parse(stdout).checks.filter(({ state }) => state === 'problem');
  expect(status).toBe(1);
  for (const named of ['.codex/hooks.json', 'session.json', 'budget'])
    expect(JSON.stringify(problems)).toContain(named);
});
