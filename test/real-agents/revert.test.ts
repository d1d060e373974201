import { expect, test } from 'vitest';
import { BIN } from '../support/project.js';
import { openPane } from '../support/terminal.js';
import { claude } from './drivers/claude.js';
import { codex } from './drivers/codex.js';
import { copilot } from './drivers/copilot.js';
import { gemini } from './drivers/gemini.js';
import { opencode, opencode2 } from './drivers/opencode.js';
import { pi } from './drivers/pi.js';
import { makeConnectedProject } from './support/connected.js';
import { submit } from './support/screen.js';

const FILES = {
  'src/tax.ts': 'export const RATE = 7;\n\nexport const CURRENCY = "EUR";\n',
  'src/visits.ts': 'export function countVisits() {}\n',
  'src/route.ts': "import * as visits from './visits.js';\n\nvisits.countVisits();\n",
};
const SHELL_EDITS =
  "sed -i s/EUR/USD/ src/tax.ts; echo 'export function saveVisit() {}' >> src/visits.ts; echo 'visits.saveVisit();' >> src/route.ts";
const REJECTION = /The user rejected.*saveVisit.*USD.*visits belong in analytics/s;

test.each([claude, codex])('a turn of $name is reverted in the pane, and the model is told why', async (driver) => {
  const { project, model, openScreen } = await makeConnectedProject(driver, FILES);
  project.commit();
  const pane = await openPane(project, { columns: 80, rows: 40 });
  const agent = await openScreen();
  async function say(text) {
    await submit(agent, text);
    await expect.poll(() => project.json('turns').turns[0]).toMatchObject({ prompt: text, ended: expect.any(String) });
  }
  const tax = project.path('src/tax.ts');
  model.willCall(driver.read(tax));
  model.willCall(driver.edit(tax, '= 7', '= 19', FILES['src/tax.ts']));
  await say('raise the tax');
  model.willCall(driver.shell(SHELL_EDITS));
  await say('save visits');

  await pane.sees(/3 of 3 files unread[\s\S]*"save visits"/);
  pane.type('r');
  await pane.sees('saveVisit() {}');
  pane.type(']]]');
  await pane.sees(/›.*export function saveVisit/);
  pane.type('x');
  await pane.sees(/Revert this hunk[\s\S]*src\/route\.ts:4 would still call saveVisit/);
  pane.press('Escape');
  await pane.lacks('Revert this hunk');
  pane.type('T');
  await pane.sees(/Revert turn 2[\s\S]*3 files of turn 2/);
  expect(pane.screen()).not.toContain('would still');
  pane.enter('visits belong in analytics');
  await pane.sees('Reverted changes in 3 files');
  expect(project.sh('git diff --name-only')).toBe('src/tax.ts\n');
  expect(project.read('src/tax.ts')).toBe(FILES['src/tax.ts'].replace('= 7', '= 19'));

  await say('try again');
  expect(model.lastRequest()).toMatch(REJECTION);
});

test.each([claude, codex, gemini, opencode, opencode2, copilot, pi])(
  '$name cannot revert from its shell, and is told once what the user reverted',
  async (driver) => {
    const { project, model, open } = await makeConnectedProject(driver, FILES);
    const agent = await open();
    model.willCall(driver.shell(SHELL_EDITS));
    model.willCall(driver.shell(`'${process.execPath}' '${BIN}' revert 2>&1`));
    await agent.say('save visits');
    expect(model.lastRequest()).toContain(`This shell belongs to ${driver.connectAs ?? driver.name}`);
    await expect.poll(() => project.json('turns').turns[0].ended).not.toBeNull();
    project.ok('revert', '--reason', 'visits belong in analytics');

    await agent.say('try again');
    expect(model.lastRequest()).toMatch(REJECTION);
    await agent.say('go on');
    // Gemini CLI and opencode keep nothing that a hook adds.
    const copies = [gemini, opencode, opencode2].includes(driver) ? 0 : 1;
    expect(model.lastRequest().match(/The user rejected/g) ?? []).toHaveLength(copies);
  },
);
