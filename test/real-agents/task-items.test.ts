import { expect, test } from 'vitest';
import { claude } from './drivers/claude.js';
import { codex } from './drivers/codex.js';
import { copilot } from './drivers/copilot.js';
import { gemini } from './drivers/gemini.js';
import { opencode, opencode2 } from './drivers/opencode.js';
import { pi } from './drivers/pi.js';
import { makeConnectedProject } from './support/connected.js';

const FILES = { 'cart.ts': 'export const cart = "CART_BODY";\n', 'tax.ts': 'export const tax = "TAX_BODY";\n' };

async function startTask(driver) {
  const setup = await makeConnectedProject(driver, FILES);
  setup.project.ok('enable', 'tax.ts');
  setup.project.ok('attach', 'tests', { input: 'FAILING_LOG\n' });
  const agent = await setup.open();
  await agent.say('why is @@cart.ts wrong?');
  const listSent = () => [...new Set(setup.model.lastRequest().match(/[A-Z]+_(BODY|LOG)/g))].sort();
  expect(listSent()).toEqual(['CART_BODY', 'FAILING_LOG', 'TAX_BODY']);
  return { ...setup, agent, listSent };
}

test.each([claude, codex, gemini, opencode, opencode2, copilot, pi])(
  'a new conversation in $name gets no task items until carry',
  async (driver) => {
    const { project, open, listSent } = await startTask(driver);
    const next = await open();
    await next.say('something else');
    expect(listSent()).toEqual(['TAX_BODY']);
    project.ok('carry');
    await next.say('and now');
    expect(listSent()).toEqual(['CART_BODY', 'FAILING_LOG', 'TAX_BODY']);
  },
);

test.each([claude, codex, opencode, opencode2, pi])('a fork in $name keeps the task items', async (driver) => {
  const { project, sandbox, agent, listSent } = await startTask(driver);
  const fork = await agent.fork(sandbox, project.root);
  await fork.say('go on');
  expect(listSent()).toEqual(['CART_BODY', 'FAILING_LOG', 'TAX_BODY']);
  expect(project.json('activity').conversations).toHaveLength(2);
  expect(project.json('list').resources.map(({ name }) => name)).toEqual(['tax.ts', 'text:tests', 'cart.ts']);
});
