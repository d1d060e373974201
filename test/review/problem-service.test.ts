import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../src/base/limits.js';
import { changes } from '../../src/operations/review/changes.js';
import { feedback, problems } from '../../src/operations/review/problems.js';
import { countTokens } from '../../src/tokens/count.js';
import { openReview, reopenReview } from './support.js';
import { addTurnHelpers } from './turn-support.js';

const PRICE = 'export function label() {\n  return 1;\n}\nexport const currency = "EUR";\n';
const RENAMED = PRICE.replace('label', 'caption');
const CART = "import { label } from './price';\nexport const line = () => label();\n";
const FILES = { 'price.ts': PRICE, 'cart.ts': CART, 'other.ts': 'export const other = 1;\n' };
const BROKEN = ['1: cart.ts:2 still calls label'];

const open = (files = FILES) => addTurnHelpers(openReview(files));

async function openBroken(files) {
  const project = open(files);
  await project.start();
  project.write({ 'price.ts': RENAMED });
  return { ...project, sent: await project.stop() };
}

describe('a problem', () => {
  test('stays through marks, commits, later turns and a restart, and follows its lines until it is fixed', async () => {
    const { root, review, write, commit, start, stop, list, runOperation } = await openBroken();
    await review.markAllAsRead((await review.getProgress()).unreviewed.files);
    commit('work');
    await start();
    write({ 'cart.ts': `// One\n// Two\n${CART}` });
    await stop();
    expect(await addTurnHelpers(reopenReview(root)).list()).toEqual(['1: cart.ts:4 still calls label']);
    expect((await runOperation(changes)).text).toContain('cart.ts:4 still calls label (turn 1)');
    expect((await runOperation(changes, { turn: 2 })).json.problems).toEqual([]);
    write({ 'cart.ts': CART.replaceAll('label', 'caption') });
    expect(await list()).toEqual([]);
  });

  test('outlives its turn, and the versions that only the turn needed', async () => {
    const config = { 'codebase.config.json': '{ "history": { "maxTurns": 1 } }' };
    const { review, write, start, stop, list } = await openBroken({ ...FILES, ...config });
    for (const step of [1, 2]) {
      await start();
      await review.history.write(({ blobs }) => blobs.deleteUnused());
      write({ 'cart.ts': '\n'.repeat(step) + CART });
      await stop();
    }
    expect(review.history.store.turns.get(1)).toBeUndefined();
    expect(await list()).toEqual(['1: cart.ts:4 still calls label']);
  });

  test('is hidden on another branch, and returns with its own, or from a stash', async () => {
    const { sh, commit, list } = await openBroken();
    sh('git stash -q');
    expect(await list()).toEqual([]);
    sh('git stash pop -q && git checkout -qb work');
    expect(await list()).toEqual(BROKEN);
    commit('work');
    sh('git checkout -q -');
    expect(await list()).toEqual([]);
    sh('git checkout -q work');
    expect(await list()).toEqual(BROKEN);
  });

  test('is found when its branch returns, if the turn ended on another', async () => {
    const { sh, write, commit, start, stop, list } = open();
    await start();
    sh('git checkout -qb work');
    write({ 'price.ts': RENAMED });
    commit('work');
    sh('git checkout -q -');
    expect(await stop()).toBeUndefined();
    sh('git checkout -q work');
    expect(await list()).toEqual(BROKEN);
  });

  test('follows a move of its file', async () => {
    const { sh, start, stop, list } = await openBroken();
    await start();
    sh('mv cart.ts basket.ts');
    expect(await stop()).toBeUndefined();
    expect(await list()).toEqual(['1: basket.ts:2 still calls label']);
  });

  test('survives a moment in which its file does not parse', async () => {
    const { write, list } = await openBroken();
    write({ 'cart.ts': `${CART}function (` });
    await list();
    write({ 'cart.ts': CART });
    expect(await list()).toEqual(BROKEN);
  });

  test('can be dismissed by the user only, and for good', async () => {
    const { write, list, runOperation } = await openBroken();
    const [{ id }] = (await runOperation(problems)).json.problems;
    await expect(runOperation(problems, { dismiss: [id] }, 'agent')).rejects.toThrow('Only the user');
    await expect(runOperation(problems, { dismiss: [id, 'x'] })).rejects.toThrow('No open problem has the id x.');
    expect(await list()).toEqual(BROKEN);
    expect((await runOperation(problems, { dismiss: [id] })).text).toContain('Dismissed 1 problem.');
    write({ 'cart.ts': `\n${CART}` });
    expect(await list()).toEqual([]);
  });

  test('belongs to no turn before the first prompt', async () => {
    const { write, list, runOperation } = open();
    write({ 'price.ts': RENAMED });
    expect(await list()).toEqual(['null: cart.ts:2 still calls label']);
    await runOperation(problems, { dismiss: ['all'] });
    expect(await list()).toEqual([]);
  });
});

describe("is not the agent's", () => {
  test('if it was there before the turn', async () => {
    const { write, start, stop, list } = open();
    write({ 'price.ts': RENAMED });
    await start();
    write({ 'price.ts': `${RENAMED}export const more = 2;\n`, 'cart.ts': `\n${CART}` });
    expect([await stop(), await list()]).toEqual([undefined, []]);
  });

  test('if the user caused it after a turn that nothing has examined yet', async () => {
    const { write, prompt, endTurn, list } = open({ ...FILES, 'cart.ts': 'export const line = () => 1;\n' });
    await prompt();
    write({ 'price.ts': RENAMED });
    await endTurn();
    write({ 'cart.ts': "import { gone } from './gone';\nexport const line = () => gone();\n" });
    expect(await list()).toEqual([]);
  });

  test('if a merge during the turn brought it in', async () => {
    const { sh, write, commit, start, stop, list } = open();
    sh('git checkout -qb theirs');
    write({ 'price.ts': RENAMED });
    commit('theirs');
    sh('git checkout -q -');
    await start();
    sh('git merge -q theirs');
    write({ 'price.ts': `${RENAMED}export const more = 2;\n` });
    expect([await stop(), await list()]).toEqual([undefined, []]);
  });
});

test('a save during a turn examines only that file, and finds and closes its problems', async () => {
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`m${at}.ts`, `export const a = ${at};\n`]));
  const { review, write, prompt, listAfterSave } = open(FILES);
  await prompt();
  write({ ...many, 'late.ts': "import './gone';\n" });
  expect(await listAfterSave()).toHaveLength(1);
  write({ 'late.ts': '' });
  const buildDiff = vi.spyOn(review.history, 'buildDiff');
  expect(await listAfterSave()).toEqual([]);
  write({ 'price.ts': RENAMED });
  expect(await listAfterSave()).toEqual(BROKEN);
  write({ 'cart.ts': CART.replaceAll('label', 'caption') });
  expect(await listAfterSave()).toEqual([]);
  const compared = new Set(buildDiff.mock.calls.flatMap(([, list]) => list.map(({ path }) => path)));
  expect(compared).toEqual(new Set(['late.ts', 'price.ts', 'cart.ts']));
});

describe('feedback', () => {
  test('sends each problem once, to the conversation that caused it', async () => {
    const { sent, start, stop } = await openBroken();
    expect(sent.text).toBe(
      'codebase-tui found 1 new problem after your changes. Fix it, or say why it is intended:\n- cart.ts:2 still calls label',
    );
    expect(sent.notice).toContain('feedback off');
    expect([await stop(), await start(), await start('two')]).toEqual([undefined, undefined, undefined]);
  });

  test('continues a turn at most twice, and keeps the rest for the next prompt', async () => {
    const { write, start, stop } = open();
    await start();
    const replies = [];
    for (const name of ['a', 'b', 'c']) {
      write({ [`${name}.ts`]: `import './no-${name}';\n` });
      replies.push((await stop())?.text.split('\n').slice(1));
    }
    expect(replies).toEqual([[expect.stringContaining('a.ts:1')], [expect.stringContaining('b.ts:1')], undefined]);
    expect(await start('two')).toBeUndefined();
    expect((await start()).text).toContain('c.ts:1');
  });

  test.each([
    ['next-prompt', {}, true],
    ['turn-end', { canContinue: false }, true],
    ['off', {}, false],
  ])('set to %s, with %o, does not continue a turn', async (mode, options, isSentLater) => {
    const { write, start, stop, runOperation } = open();
    expect((await runOperation(feedback, { mode })).json).toEqual({ feedback: mode });
    await start();
    write({ 'price.ts': RENAMED });
    expect(await stop('one', options)).toBeUndefined();
    expect(!!(await start())?.text.includes('still calls label')).toBe(isSentLater);
  });

  test('follows the config, and leaves out a problem that was fixed before the next prompt', async () => {
    const { sent, write, start } = await openBroken({ ...FILES, 'codebase.config.json': '{"feedback":"next-prompt"}' });
    write({ 'price.ts': PRICE });
    expect([sent, await start()]).toEqual([undefined, undefined]);
  });

  test('reaches a conversation whose turn ended without an event', async () => {
    const { write, start } = open();
    await start();
    write({ 'price.ts': RENAMED });
    expect((await start()).text).toContain('cart.ts:2');
  });

  test('takes at most 500 tokens', async () => {
    const callers = Object.fromEntries(Array.from({ length: 80 }, (_, at) => [`${'注文'.repeat(5)}${at}.ts`, CART]));
    const { sent } = await openBroken({ ...FILES, ...callers });
    expect(countTokens(sent.text)).toBeLessThanOrEqual(500);
    expect(sent.text).toMatch(/found 81 new problems[\s\S]+\nand \d+ more problems/);
  });

  test('does not open the index for a turn without changes, or at a prompt with nothing to send', async () => {
    const { root } = await openBroken();
    const { host, start, stop } = addTurnHelpers(reopenReview(root));
    const updateIndex = vi.spyOn(host.project, 'updateIndex');
    expect([await start(), await stop()]).toEqual([undefined, undefined]);
    expect(updateIndex).not.toHaveBeenCalled();
  });
});

describe('checking again', () => {
  const CALLER = `${CART}export const more = () => label();\n`;

  test('finds a problem in a file that was clean, once a file that it depends on changes', async () => {
    const { write, start, list } = open({ ...FILES, 'cart.ts': '' });
    await start();
    write({ 'cart.ts': CART, 'price.ts': PRICE.replace('label()', 'label(size?: number)') });
    expect(await list()).toEqual([]);
    write({ 'price.ts': PRICE.replace('label()', 'label(size: number)') });
    expect(await list()).toEqual(['1: cart.ts:2 label needs 1 argument, got 0']);
  });

  test('names the files beyond the limit, and keeps the problems that they already have', async () => {
    const { write, start, list, runOperation } = open();
    await start();
    write({ 'cart.ts': CALLER.replace('more = () => label()', 'more = () => label(1)') });
    const expected = ['1: cart.ts:3 label takes 0 arguments, got 1'];
    expect(await list()).toEqual(expected);
    const { checkedCharacters } = LIMITS;
    onTestFinished(() => void Object.assign(LIMITS, { checkedCharacters }));
    Object.assign(LIMITS, { checkedCharacters: CALLER.length + 10 });
    write({ 'another.ts': 'export const another = "a text";\n' });
    expect(await list()).toEqual(expected);
    const warning = expect.stringMatching(/^The changes are too large to check in full\..* in cart\.ts\.$/);
    expect((await runOperation(problems)).warnings).toEqual([warning]);
    expect(await runOperation(changes)).toMatchObject({ json: { unchecked: ['cart.ts'] }, warnings: [warning] });
  });
});

test('a removed symbol is found although another process has indexed the change first', async () => {
  const { root, host, review, write, start, stop } = open();
  await host.project.withIndex((index) => index.records);
  await start();
  write({ 'price.ts': RENAMED });
  await reopenReview(root).host.project.refresh();
  await host.project.rescan();
  expect((await review.getDiff('diff:turn')).files).toMatchObject([{ symbols: ['caption', 'label'] }]);
  expect((await stop()).text).toContain('cart.ts:2 still calls label');
});
