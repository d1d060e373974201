import { describe, expect, test } from 'vitest';
import { countCopies, generateSources } from '../agents/support/sources.js';
import { claude } from './drivers/claude.js';
import { codex } from './drivers/codex.js';
import { copilot } from './drivers/copilot.js';
import { gemini } from './drivers/gemini.js';
import { opencode, opencode2 } from './drivers/opencode.js';
import { pi } from './drivers/pi.js';
import { makeConnectedProject } from './support/connected.js';
import { getRequestText } from './support/model.js';

const KEPT = generateSources('kept', 2, 30);
const EDITED = generateSources('edited', 1, 30);
const FILES = { ...KEPT, ...EDITED, '.codebuddy/SOUL.md': 'Mind the tabs.\n' };

async function startWithPicks(driver, options) {
  const setup = await makeConnectedProject(driver, FILES, options);
  const { project, model } = setup;
  project.ok('enable', '--as', 'whole', 'kept', 'edited');
  return {
    ...setup,
    save: (old, text, path = 'edited/m0.ts') => project.write({ [path]: project.read(path).replace(old, text) }),
    copies: () => countCopies(model.lastRequest(), KEPT),
  };
}

const makeAgentEdit = async (driver, { project, model }, agent) => {
  model.willCall(driver.read(project.path('edited/m0.ts')));
  model.willCall(driver.edit(project.path('edited/m0.ts'), 'n < 20 &&', 'n < 2020 &&', project.read('edited/m0.ts')));
  await agent.say('edit it');
  expect(project.read('edited/m0.ts')).toContain('2020');
};

const expectActivity = ({ project }) =>
  expect
    .poll(() => project.json('activity').conversations[0])
    .toMatchObject({
      state: 'waiting',
      tokens: { used: 1001, delivered: expect.toSatisfy((tokens) => tokens > 1500 && tokens < 3000) },
      files: [{ path: 'edited/m0.ts', read: [[1, 30]], edited: true }],
    });

describe.each([claude, codex, copilot, pi])('$name', (driver) => {
  test('a save arrives as a diff, and its own edit as one line', async () => {
    const setup = await startWithPicks(driver);
    const { project, model, save, copies, state } = setup;
    const agent = await setup.open();
    await agent.say('first');
    save('n < 10 &&', 'n < 1010 &&');
    await agent.say('second');
    expect(model.lastRequest()).toMatch(/^@@ -9,5 \+9,5 @@\n.*\n.*\n-.*n < 10 &&.*\n\+.*n < 1010 &&/m);
    expect(model.lastRequest()).toMatch(/Applies to your copy from revision \w+\. Without it, read the file/);

    await makeAgentEdit(driver, setup, agent);
    await expectActivity(setup);
    await agent.say('fourth');
    expect(model.lastRequest()).toContain('edited/m0.ts is now your copy with your own edits');
    expect([copies(), model.lastRequest().match(/```diff\n--- edited/g).length]).toEqual([[1], 1]);
    await expect.poll(state).toBe('sent');
    expect(project.json('activity').conversations[0].tokens.window).toBeGreaterThan(100_000);
    expect(project.ok('doctor')).not.toContain('transcript');
  });

  test('the context is resent after an automatic compaction', async () => {
    const { model, open, copies } = await startWithPicks(driver);
    const agent = await open();
    await agent.say('first');
    await agent.say('second');
    model.willReport(990_000, driver.shell('true'));
    await agent.say(driver.longPrompt ?? 'fill the window');
    const deliveries = () => model.lastRequest().match(/delivery \w+/g);
    // Copilot CLI compacts in the background, so on a busy machine more prompts can come first.
    await expect.poll(() => agent.say('go on').then(model.lastRequest)).toMatch(driver.summary);
    await agent.say('last');
    expect(model.lastRequest()).toMatch(driver.summary);
    expect([copies(), deliveries().length]).toEqual([[1], 1]);
  });
});

test.each([claude, codex, pi])('a fork in $name gets no second copy', async (driver) => {
  const { project, sandbox, model, open, save, copies } = await startWithPicks(driver);
  const agent = await open();
  await agent.say('first');
  const fork = await agent.fork(sandbox, project.root);
  save('n < 10 &&', 'n < 1010 &&');
  for (const prompt of ['second', 'third']) await fork.say(prompt);
  expect([copies(), model.lastRequest().match(/n < 1010/g).length]).toEqual([[1], 1]);
  expect(project.json('activity').conversations).toHaveLength(2);
});

test.each([codex, pi])('after a rewind in $name the lost context is resent at once', async (driver) => {
  const { model, open, save, copies } = await startWithPicks(driver);
  const agent = await open();
  await agent.say('first');
  save('n < 10 &&', 'n < 1010 &&');
  await agent.say('regretted');
  await agent.rewind();
  await agent.say('third');
  expect(model.lastRequest()).not.toContain('regretted');
  expect([copies(), model.lastRequest().match(/n < 1010/g).length]).toEqual([[1], 1]);
});

test.each([gemini, opencode, opencode2])(
  'the start of a request of $name stays the same through an edit',
  async (driver) => {
    const setup = await startWithPicks(driver);
    const { model, save, state } = setup;
    const agent = await setup.open();
    const messagesOf = (request) =>
      [request.systemInstruction, ...(request.contents ?? request.messages)].map((one) => JSON.stringify(one));
    await agent.say('first');
    const first = messagesOf(model.turns.at(-1));
    save('n < 10 &&', 'n < 1010 &&');
    await agent.say('second');
    const second = messagesOf(model.turns.at(-1));
    expect(second.slice(0, first.length)).toEqual(first);
    expect(second.at(-1)).toMatch(/```diff.*n < 1010/);

    await makeAgentEdit(driver, setup, agent);
    const last = messagesOf(model.turns.at(-1));
    expect(last.slice(0, second.length - 1)).toEqual(second.slice(0, -1));
    expect([last.at(-1).includes('n < 2020'), state(), setup.copies()]).toEqual([true, 'sent', [1]]);
    await expectActivity(setup);
  },
);

test.each([claude, codex, gemini, opencode, opencode2, copilot])(
  'a subagent of $name gets the identity files and the names of the picks',
  async (driver) => {
    const { model, open, project } = await startWithPicks(driver);
    const agent = await open();
    await agent.say('first');
    model.willCall(driver.delegate('a task of its own'));
    await agent.say('delegate');
    const subagents = () =>
      model.turns.map(getRequestText).find((text) => text.includes('its own') && !text.includes('export function'));
    await expect.poll(subagents).toMatch(/Mind the tabs.*Picked as the context: .*kept/s);
    expect(subagents().match(/Mind the tabs/g)).toHaveLength(1);
    expect(project.json('activity').conversations).toHaveLength(1);
  },
);

test("Claude Code in a worktree gets that worktree's text, from the hooks and from the tools", async () => {
  const { project, model, open, save, copies, state } = await startWithPicks(claude);
  project.commit();
  const agent = await open();
  model.willCall({ name: 'EnterWorktree', args: { name: 'job' } });
  await agent.say('first');
  save('n < 10 &&', 'n < 1010 &&', '.claude/worktrees/job/edited/m0.ts');
  await agent.say('second');
  expect([copies(), model.lastRequest().includes('n < 1010')]).toEqual([[1], true]);
  await expect.poll(state).toBe('sent');
  expect(project.json('activity').conversations[0].worktree).toBe(project.path('.claude/worktrees/job'));

  project.write({ '.claude/worktrees/job/only.ts': 'export const onlyHere = 4711;\n' });
  model.willCall(claude.mcp('read_symbol', { name: 'onlyHere' }));
  await agent.say('third');
  expect(model.lastRequest()).toContain('onlyHere = 4711');
});

test.each([claude, codex])('$name and its tools follow CODEBASE_SESSION', async (driver) => {
  const { project, model, open, copies } = await startWithPicks(driver, { variables: { CODEBASE_SESSION: 'review' } });
  project.ok('enable', '--as', 'whole', 'edited', '--session', 'review');
  const agent = await open();
  await agent.say('first');
  model.willCall(driver.mcp('context', {}));
  await agent.say('second');
  expect([copies(), model.lastRequest().match(/edited0_7\(/g).length]).toEqual([[0], 2]);
});

test("Copilot CLI runs Claude Code's hooks, and that does not count as sent", async () => {
  const { project, sandbox, state, copies } = await startWithPicks(claude);
  await (await copilot.open(sandbox, project.root)).say('first');
  expect([copies(), state(), project.json('activity').conversations]).toEqual([[0], 'pending', []]);
});
