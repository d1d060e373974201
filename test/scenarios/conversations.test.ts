// Calls the hook with the payloads and transcripts of the agents that report the least about a conversation.
import { appendFileSync, copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.js';

const FILES = { 'cart.ts': 'export const cart = "CART_BODY";\n', 'tax.ts': 'export const tax = "TAX_BODY";\n' };

function makeConnectedProject(...agents) {
  const project = makeProject(FILES, { git: true });
  const home = makeProject();
  for (const agent of agents) project.ok('connect', agent);
  function callHook(agent, payload) {
    const input = JSON.stringify({ cwd: project.root, ...payload });
    const output = project.ok('hook', agent, { input, env: { ...process.env, COPILOT_HOME: home.root } });
    return output.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }
  const promptCodex = (prompt) =>
    callHook('codex', { hook_event_name: 'UserPromptSubmit', session_id: 'one', prompt })[0];
  return { project, home, callHook, promptCodex };
}

const appendRows = (path, rows) => appendFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));

test('the end of a turn in pi is not taken for a rewind', () => {
  const { project, home, callHook } = makeConnectedProject('pi');
  project.ok('enable', 'cart.ts');
  const ref = { session: 'one', transcript: home.path('one.jsonl') };
  let leaf = null;
  function append(id, row) {
    appendRows(ref.transcript, [{ id, parentId: leaf, ...row }]);
    leaf = id;
  }
  const sent = ['a', 'b', 'c'].map((turn) => {
    const [{ context: content } = {}] = callHook('pi', { event: 'prompt', ...ref, leaf, turn, typed: 'go on' });
    append(`prompt-${turn}`, { message: { role: 'user' } });
    if (content) append(`context-${turn}`, { type: 'custom_message', content });
    append(`answer-${turn}`, { message: { role: 'assistant' } });
    callHook('pi', { event: 'turnEnded', ...ref, leaf, canContinue: true });
    return content;
  });
  expect(sent).toEqual([expect.stringContaining('CART_BODY'), undefined, undefined]);
});

test('Copilot CLI shows the user a miss, but no line for an ordinary delivery', () => {
  const { project, callHook } = makeConnectedProject('copilot');
  project.ok('enable', 'tax.ts');
  expect(callHook('copilot', { sessionId: 'one', prompt: 'hello' })).toEqual([
    { additionalContext: expect.stringContaining('TAX_BODY') },
  ]);
  const miss = expect.stringContaining('@@crat.ts was not sent');
  expect(callHook('copilot', { sessionId: 'one', prompt: 'see @@crat.ts' })).toEqual([
    { type: 'progress', message: miss },
    { additionalContext: miss },
  ]);
});

test('a fork in Copilot CLI keeps the task items, and is sent nothing again', () => {
  const { project, home, callHook } = makeConnectedProject('copilot');
  const [parent, fork] = ['parent', 'fork'].map((id) => {
    mkdirSync(home.path(`session-state/${id}`), { recursive: true });
    return join(home.root, 'session-state', id, 'events.jsonl');
  });
  const { additionalContext } = callHook('copilot', { sessionId: 'parent', prompt: '@@cart.ts' }).at(-1);
  appendRows(parent, [
    { type: 'user.message', id: 'first-prompt', data: { content: '@@cart.ts', transformedContent: additionalContext } },
    { type: 'assistant.message', data: {} },
  ]);
  callHook('copilot', { sessionId: 'parent', transcriptPath: parent, stopReason: 'end_turn' });
  copyFileSync(parent, fork);
  expect(JSON.stringify(callHook('copilot', { sessionId: 'fork', prompt: 'go on' }))).not.toContain('cart.ts');
  expect(project.json('list').resources).toMatchObject([{ name: 'cart.ts', task: 'delivered' }]);
});

test('a fork in opencode gets the task items of its parent, and another conversation does not', () => {
  const { callHook } = makeConnectedProject();
  const request = (sessionID, typed, forkOf) =>
    callHook('opencode', { event: 'request', sessionID, forkOf, opening: 'first', turn: 'first', typed })[0].context;
  expect(request('parent', 'see @@cart.ts')).toContain('CART_BODY');
  expect(request('other', 'hello')).not.toContain('CART_BODY');
  expect(request('fork', 'go on', 'parent')).toContain('CART_BODY');
});

test('doctor compares each conversation with its own context', () => {
  const { project, callHook, promptCodex } = makeConnectedProject('codex', 'copilot');
  promptCodex('see @@cart.ts');
  callHook('copilot', { sessionId: 'one', prompt: 'see @@tax.ts' });
  const listStates = () => project.ok('doctor').match(/(?<=current revision is )\w+/g);
  expect(listStates()).toEqual(['sent', 'sent']);
  project.write({ 'cart.ts': 'export {};\n' });
  expect(listStates()).toEqual(['pending', 'sent']);
});

test('a name after a paste of a megabyte is sent', () => {
  const { promptCodex } = makeConnectedProject('codex');
  const { hookSpecificOutput } = promptCodex(`${'a line of a long log\n'.repeat(50_000)}why? See @@cart.ts`);
  expect(hookSpecificOutput.additionalContext).toContain('CART_BODY');
});

test('the user is told if the budget cuts a name', () => {
  const { project, promptCodex } = makeConnectedProject('codex');
  project.write({ 'long.md': 'a line of many ordinary words\n'.repeat(3000) });
  project.ok('budget', '2000');
  expect(promptCodex('see @@cart.ts').systemMessage).not.toContain('no room');
  expect(promptCodex('see @@long.md').systemMessage).toContain('The budget has no room for all of long.md.');
});
