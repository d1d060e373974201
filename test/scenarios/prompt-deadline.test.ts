import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../src/agents/server.js';
import { answerPrompt } from '../../src/operations/agents/prompt.js';
import { Host } from '../../src/operations/host.js';
import { startConversation } from '../agents/support/hooks.js';
import { makeProject } from '../support/project.js';

/** Makes a process spin forever when it opens a path that contains the text in the file `stall`. */
const STALL_SCRIPT = `
const fs = require('node:fs');
const stall = fs.readFileSync(__dirname + '/stall', 'utf8');
for (const name of stall ? ['openSync', 'readFileSync'] : []) {
  const original = fs[name];
  fs[name] = (path, ...rest) => {
    while (String(path).includes(stall));
    return original(path, ...rest);
  };
}`;

function makeSlowProject(agent) {
  const project = makeProject({ 'a.ts': 'export const a = "first of a";\n', 'b.ts': 'const b = 1;\n' }, { git: true });
  project.ok('connect', agent);
  project.commit();
  project.ok('summary', 'off');
  project.ok('enable', 'a.ts', 'b.ts');
  project.ok('note', 'Keep it short');
  project.ok('attach', 'build', { input: 'the build output\n' });
  const control = makeProject({ 'stall.cjs': STALL_SCRIPT, stall: '' });
  const env = { CODEBASE_TUI_EXTRA_WAIT: '', NODE_OPTIONS: `--require ${control.path('stall.cjs')}` };
  const chat = startConversation(project.root, agent, { env });
  return { ...project, chat, stallOn: (stall) => control.write({ stall }) };
}

const LATE_TEXT = 'Not ready in time for this prompt: text:build.';

test.each(['codex', 'claude'])('%s gets what is ready while a pick never ends, and the rest later', async (agent) => {
  const { chat, stallOn, write, ok } = makeSlowProject(agent);
  stallOn('.codebase/texts');
  write({ 'b.ts': 'const b = "before the prompt";\n' });
  const late = await chat.prompt();
  expect(late).toMatchObject({ statuses: [0], stderr: '', notice: expect.stringContaining(LATE_TEXT) });
  for (const expected of [LATE_TEXT, 'Keep it short', 'first of a']) expect(late.text).toContain(expected);

  write({ 'a.ts': 'export const a = "second of a";\n' });
  expect(ok('changes')).toContain('a.ts');
  expect(ok('changes')).not.toContain('b.ts');

  stallOn('');
  const next = await chat.prompt();
  expect(next.text).toContain('the build output');
  expect(next.text).not.toMatch(/Keep it short|No longer selected/);
  expect((await chat.prompt()).answers).toEqual([]);
});

test('a conversation keeps its copy of what is late, but not of what was unpicked', async () => {
  const { chat, stallOn, ok } = makeSlowProject('codex');
  await chat.prompt();
  ok('disable', 'b.ts');
  stallOn('.codebase/texts');
  expect((await chat.prompt()).text).toContain('disregard the earlier copies of:\n- b.ts\n\n');
  stallOn('');
  expect((await chat.prompt()).text).not.toContain('the build output');
});

test('a request to Gemini keeps the earlier context if nothing is ready', async () => {
  const { chat, stallOn } = makeSlowProject('gemini');
  await chat.prompt();
  stallOn('session.json');
  const { text } = await chat.prompt();
  expect(text).toMatch(/first of a.*Not ready in time for this prompt: the whole context\./s);
  stallOn('');
  expect((await chat.prompt()).text).not.toContain('Not ready');
});

test('the hook does the work itself if a server is too busy, and the server learns that it has left', async () => {
  const { chat, path } = makeSlowProject('codex');
  const prompt = vi.fn(() => new Promise(() => {}));
  onTestFinished((await startServer(path('.codebase'), { prompt })).close);
  const { text } = await chat.prompt();
  expect(text).toMatch(/the build output.*first of a/s);
  await expect.poll(prompt.mock.calls[0][1].hasLeft).toBe(true);
});

test('a server does not start a turn for a prompt that has gone on', async () => {
  const project = makeProject({ 'a.ts': 'const a = 1;\n' }, { git: true });
  project.commit();
  project.write({ 'a.ts': 'const a = 2;\n' });
  const host = new Host(project.root);
  onTestFinished(() => host.close());
  const session = await host.session();
  const answer = (deadline, hasLeft) =>
    answerPrompt(
      session,
      { turn: { kind: 'starts', agent: 'codex', conversation: 'c', time: Date.now() }, deadline },
      vi.fn(),
      { hasLeft: () => hasLeft },
    );
  await expect(answer(Date.now() - 1, false)).rejects.toThrow('has gone on');
  await expect(answer(Date.now() + 60_000, true)).rejects.toThrow('has gone on');
  expect(project.ok('changes')).toContain('a.ts');
});
