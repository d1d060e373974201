import { expect, test } from 'vitest';
import { openPane } from '../support/terminal.js';
import { claude } from './drivers/claude.js';
import { codex } from './drivers/codex.js';
import { makeConnectedProject } from './support/connected.js';

const FILES = {
  'src/orders.ts': 'export function newOrder(item: string): string {\n  return item;\n}\n',
  'src/tax.ts': 'export function tax(net: number): number {\n  const rate = 7;\n  return net * rate;\n}\n',
  'db/seed.ts': "import { newOrder } from '../src/orders.js';\n\nnewOrder('tea');\n",
};

test.each([claude, codex])(
  'a turn of $name is read in the pane, answered with a note, and marked as read',
  async (driver) => {
    const { project, model, open } = await makeConnectedProject(driver, FILES);
    project.commit();
    const size = { columns: 60, rows: 32 };
    const pane = await openPane(project, size);
    const agent = await open();

    const orders = project.path('src/orders.ts');
    model.willCall(driver.read(orders));
    model.willCall(driver.edit(orders, 'newOrder', 'createOrder', FILES['src/orders.ts']));
    model.willCall(driver.shell("sed -i 's/= 7/= 19/; s/net . rate/net * rate * 1/' src/tax.ts"));
    // The model ends its turn, and does so again after the feedback.
    model.willCall(undefined);
    model.willReport(61_200);
    await agent.say('rename newOrder, and raise the tax');
    await pane.sees(/2 of 2 files unread[\s\S]*! db\/seed\.ts:3 +still calls newOrder[\s\S]*window 61\.2k\//);

    pane.type('r]');
    await pane.sees(/1\+ export function createOrder/);
    pane.type('r]jjvjnuse a named constant\r');
    await pane.sees(/✓ src\/orders\.ts[\s\S]*» use a named constant/);

    model.willCall(
      driver.shell("sed -i 's/rate/VAT/' src/tax.ts; sed -i 's/return item/return item.trim()/' src/orders.ts"),
    );
    model.willCall(driver.mcp('context', { action: 'done', names: ['1'] }));
    await agent.say('see my notes');
    expect(model.lastRequest()).toMatch(/src\/tax\.ts:2-3[\s\S]*use a named constant[\s\S]*const rate = 19/);
    await pane.sees('item.trim()');
    await pane.lacks('named constant');

    pane.type('qq');
    await pane.sees('exit 0');
    const again = await openPane(project, size);
    await again.sees('2 of 2 files unread');
    again.type('r');
    await again.sees(/1 {2}export function createOrder.*\n.*2− +return item;\n.*2\+ +return item\.trim\(\)/);
  },
);
