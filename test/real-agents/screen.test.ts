// Behavior that only the agents' interactive screens have.
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { countCopies, generateSources } from '../agents/support/sources.js';
import { makeProject } from '../support/project.js';
import { claude } from './drivers/claude.js';
import { codex } from './drivers/codex.js';
import { copilot } from './drivers/copilot.js';
import { gemini } from './drivers/gemini.js';
import { opencode, opencode2 } from './drivers/opencode.js';
import { pi } from './drivers/pi.js';
import { makeConnectedProject } from './support/connected.js';
import { submit, TYPING_MS } from './support/screen.js';

const FILES = generateSources('shop', 3, 30);

async function submitAndWait(terminal, model, text) {
  const turns = model.turns.length;
  await submit(terminal, text);
  await expect.poll(() => model.turns.length > turns || terminal.screen()).toBe(true);
}

test.each([claude, codex, gemini, opencode, opencode2, copilot, pi])(
  'the file menu of $name lets @@NAME through, and both the user and the model learn of a miss',
  async (driver) => {
    const { project, model, openScreen } = await makeConnectedProject(driver, FILES);
    project.ok('index');
    const terminal = await openScreen();
    await submitAndWait(terminal, model, 'compare @@shop/m1.ts, @@nowhere and @@shop0_3 with @@shop2_7');
    await terminal.sees(/@@nowhere was not sent/);
    expect(model.lastRequest()).toContain('@@nowhere was not sent');
    expect(model.turns).toHaveLength(1);
    expect(model.lastRequest().match(/(?<=\| export function )shop\w+/g)).toEqual(['shop0_3', 'shop2_7']);
    expect(countCopies(model.lastRequest(), { picked: FILES['shop/m1.ts'] })).toEqual([1]);
  },
);

test.each([claude, copilot])('a long paste in $name starts a turn, and gets its @@ names', async (driver) => {
  const { project, model, openScreen } = await makeConnectedProject(driver, FILES);
  const terminal = await openScreen();
  terminal.paste('TypeError: a line of a long log\n'.repeat(400));
  await submitAndWait(terminal, model, ' @@shop/m1.ts is why');
  expect(countCopies(model.lastRequest(), { picked: FILES['shop/m1.ts'] })).toEqual([1]);
  expect(project.json('turns').turns).toHaveLength(1);
});

test.each([copilot, pi])('a command on the screen of $name is answered with no model call', async (driver) => {
  const { model, openScreen } = await makeConnectedProject(driver, FILES);
  const terminal = await openScreen();
  await submit(terminal, '/codebase enable m2.ts');
  await terminal.sees(/shop\/m2\.ts/);
  expect(model.turns).toEqual([]);
});

test.each([claude, gemini, copilot])(
  "after Esc in $name, the turn ends, and later edits are the user's",
  async (driver) => {
    const { project, model, openScreen } = await makeConnectedProject(driver, { 'a.md': 'a\n', 'mine.md': 'mine\n' });
    const terminal = await openScreen();
    model.willCall(driver.shell('echo agent >> a.md; until [ -e never ]; do sleep 0.2; done'));
    await submit(terminal, 'work');
    await expect.poll(() => project.read('a.md')).toContain('agent');
    await pause(TYPING_MS);
    terminal.press('Escape');
    if (driver === copilot) await pause(TYPING_MS / 3).then(() => terminal.press('Escape'));
    await expect.poll(() => project.json('turns').turns[0].ended !== null || terminal.screen()).toBe(true);
    project.sh('echo mine | tee -a a.md mine.md');
    await submitAndWait(terminal, model, 'go on');
    expect(project.json('turns').turns).toMatchObject([{ files: [] }, { files: [{ path: 'a.md', added: 1 }] }]);
  },
);

test('a fork in Copilot CLI keeps the task items, and gets no second copy', async () => {
  const { project, model, openScreen } = await makeConnectedProject(copilot, FILES);
  const terminal = await openScreen();
  await submitAndWait(terminal, model, 'why @@shop/m1.ts is slow');
  await expect.poll(() => project.json('turns').turns[0].ended).not.toBeNull();
  await submit(terminal, '/fork');
  await terminal.sees(/Forked from/);
  await submitAndWait(terminal, model, 'go on');
  expect(model.lastRequest().match(/\[codebase-tui revision/g)).toHaveLength(1);
  expect(project.json('activity').conversations).toHaveLength(2);
  expect(project.json('list').resources).toMatchObject([{ name: 'shop/m1.ts', task: 'delivered' }]);
});

test('the end of a turn in Claude Code says that a new sibling worktree has no hooks', async () => {
  const { project, model, openScreen } = await makeConnectedProject(claude, FILES);
  project.commit();
  const terminal = await openScreen();
  model.willCall(claude.shell(`git worktree add -q -b job ${makeProject().path('job')}`));
  await submitAndWait(terminal, model, 'make a worktree');
  await terminal.sees(/The worktree .*job\s+has\s+no\s+hooks/s);
});

test('after Esc and after /rewind, Claude Code is sent the lost context again', async () => {
  const { project, model, state, openScreen } = await makeConnectedProject(claude, FILES);
  const copies = (path) => countCopies(model.lastRequest(), { [path]: FILES[path] });
  const terminal = await openScreen();
  async function say(text) {
    await submitAndWait(terminal, model, text);
    await expect.poll(() => project.json('activity').conversations[0].state).toBe('waiting');
  }

  project.ok('enable', '--as', 'whole', 'shop/m0.ts');
  model.willStall();
  await submitAndWait(terminal, model, 'never mind');
  await terminal.sees(/codebase-tui sent the context/);
  terminal.press('Escape');
  await terminal.lacks(/codebase-tui sent the context/);
  expect(state()).toBe('pending');
  terminal.press('C-u');
  await say('first');
  expect([copies('shop/m0.ts'), state()]).toEqual([[1], 'sent']);

  project.ok('enable', '--as', 'whole', 'shop/m1.ts');
  await say('regretted');
  await submit(terminal, '/rewind');
  await terminal.sees(/\(current\)/);
  terminal.press('Up');
  await pause(TYPING_MS);
  terminal.press('Enter');
  await terminal.sees(/Restore conversation/);
  await pause(TYPING_MS);
  terminal.press('Enter');
  await terminal.lacks(/Restore conversation/);
  terminal.press('C-u');
  await say('third');
  expect([copies('shop/m1.ts'), state()]).toEqual([[0], 'pending']);
  await terminal.sees(/after the rewind, this answer was written without the current.*shop\/m1\.ts/s);
  await say('fourth');
  expect([copies('shop/m0.ts'), copies('shop/m1.ts'), state()]).toEqual([[1], [1], 'sent']);
});
