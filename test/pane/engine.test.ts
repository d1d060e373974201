import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isLevelMark } from '../../src/pane/levels.js';
import { toChildRowId } from '../../src/pane/row-id.js';
import { openEngine } from './open-engine.js';

const CART = 'export class Cart {\n  total(): number {\n    return 1;\n  }\n  clear(): void {}\n}\n';

describe('rows', () => {
  test('estimates leave out binaries, whatever their names', async () => {
    const pane = await openEngine({ 'a/one.ts': CART, 'a/model.dat': '\0\x01'.repeat(9000), 'a/logo.png': 'x' });
    await pane.subscribe({ parentIds: ['', 'a/'] });
    await expect.poll(() => pane.rows('a/')?.map(({ tokens }) => tokens > 0)).toEqual([false, false, true]);
  });

  test('the estimate on an unpicked folder or file is within 20% of its cost once picked', async () => {
    const body = Array.from({ length: 80 }, (_, at) => `  total += price(${at});`).join('\n');
    const code = (at) => [`shop/m${at}.ts`, `${CART}export function sum${at}(total: number): void {\n${body}\n}\n`];
    const pane = await openEngine(
      Object.fromEntries([...Array.from({ length: 12 }, (_, at) => code(at)), ['z.ts', CART]]),
    );
    await expect.poll(() => pane.rows('')[0].tokens).toBeGreaterThan(0);
    const estimates = pane.rows('').map(({ tokens }) => tokens);
    await pane.act({ kind: 'toggleAll', rows: ['shop/', 'z.ts'] });
    expect(pane.rows('').map(({ estimated }) => estimated)).toEqual([undefined, undefined]);
    for (const [at, { tokens }] of pane.rows('').entries())
      expect(Math.abs(estimates[at] / tokens - 1)).toBeLessThan(0.2);
  });

  test('folders with one child share a row, which is picked and unpicked as one', async () => {
    const pane = await openEngine({ 'a/b/c/one.ts': CART, 'a/b/c/d/two.ts': CART, 'a-z.ts': CART });
    await pane.act({ kind: 'command', line: '/codebase enable a' });
    expect(pane.marks('')).toEqual(['a/b/c/ map', 'a-z.ts none']);
    await pane.act({ kind: 'toggle', row: pane.rows('')[0].id });
    expect(pane.project.json('list')).toMatchObject({ resources: [], excluded: [] });
    pane.project.write({ 'a/b/new.ts': CART });
    await expect.poll(() => pane.marks('')[0]).toBe('a/b/ none');
  });

  test("a command typed in the pane has the user's rights, so it can pick an ignored file", async () => {
    const pane = await openEngine({ 'a.ts': CART, '.gitignore': 'out.txt\n', 'out.txt': 'build output\n' });
    await pane.act({ kind: 'command', line: '/codebase enable out.txt' });
    expect(pane.project.context()).toContain('build output');
  });

  test('notes, pastes and diffs are listed first, and Space marks a note done', async () => {
    const pane = await openEngine({ 'a.ts': CART });
    await pane.act({ kind: 'note', text: 'keep the\nold route' });
    for (const text of ['FAIL one\rFAIL two\r', 'another']) await pane.act({ kind: 'attach', text });
    await pane.act({ kind: 'command', line: '/codebase enable diff:work' });
    const labels = ['note  keep the old route', 'text:paste', 'text:paste-2', 'diff:work', 'a.ts'];
    expect(pane.rows('').map(({ label }) => label)).toEqual(labels);
    expect(pane.view.status).toMatchObject({ picks: 3, notes: 1 });
    expect(pane.project.context()).toMatch(/FAIL one\n.*FAIL two/);
    await pane.act({ kind: 'toggle', row: pane.rows('')[0].id });
    expect(pane.project.context()).not.toContain('old route');
    await pane.act({ kind: 'undo' });
    expect(pane.project.context()).toContain('old route');
  });

  test('a picked symbol in a whole file keeps its size', async () => {
    const pane = await openEngine({ 'one.ts': CART });
    await pane.act({ kind: 'command', line: '/codebase enable one.ts one.ts#Cart' });
    await pane.subscribe({ parentIds: ['', 'one.ts'] });
    await expect.poll(() => pane.rows('')[0].estimated).toBeUndefined();
    await expect.poll(() => pane.rows('one.ts')?.[0].tokens).toBeGreaterThan(0);
  });

  test('a folder shows a level only if a pick covers it, not because its files are picked one by one', async () => {
    const pane = await openEngine({ 'a/one.ts': CART, 'b/one.ts': CART, 'b/two.md': 'x\n', 'c/one.ts': CART });
    await pane.act({ kind: 'command', line: '/codebase enable a/one.ts b/*' });
    expect(pane.marks('')).toEqual(['b/* whole', 'a/ mixed', 'b/ whole', 'c/ none']);
    await pane.act({ kind: 'toggle', row: 'b/' });
    expect(pane.marks('')).toEqual(['a/ mixed', 'b/ none', 'c/ none']);
  });

  test('a folder and a configured resource with the same name are picked separately', async () => {
    const config = { resources: { src: { type: 'fileTree', globs: ['*.md'] } } };
    const pane = await openEngine({ 'codebase.config.json': JSON.stringify(config), 'src/a.ts': CART, 'x.md': 'x\n' });
    await pane.act({ kind: 'toggle', row: 'src/' });
    expect(pane.marks('').slice(0, 2)).toEqual(['src none', 'src/ map']);
  });

  test('a symbol of a mapped file is picked whole, and one of a whole file cannot be left out', async () => {
    const pane = await openEngine({ 'a#b.ts': CART });
    const cart = toChildRowId('a#b.ts', 'Cart');
    await pane.subscribe({ parentIds: ['', 'a#b.ts', cart] });
    await pane.act({ kind: 'command', line: '/codebase enable --as map "a#b.ts"' });
    await pane.act({ kind: 'toggle', row: toChildRowId(cart, 'Cart.total') });
    expect(pane.marks(cart)).toEqual(['total whole', 'clear map']);
    await pane.act({ kind: 'cycleLevel', row: 'a#b.ts' });
    expect((await pane.act({ kind: 'toggle', row: toChildRowId(cart, 'Cart.clear') })).error).toContain('picked whole');
  });

  test('a range and a deleted symbol are shown under their file, and can be unpicked there', async () => {
    const pane = await openEngine({ 'a.ts': CART });
    await pane.subscribe({ parentIds: ['', 'a.ts'] });
    await pane.act({ kind: 'command', line: '/codebase enable "a.ts#L1-2" "a.ts#Cart"' });
    pane.project.write({ 'a.ts': 'export const x = 1;\nexport const y = 2;\n' });
    await expect.poll(() => pane.rows('a.ts').map(({ warning }) => warning)).toContain('missing');
    for (const { id } of pane.rows('a.ts').filter(({ mark }) => isLevelMark(mark)))
      await pane.act({ kind: 'toggle', row: id });
    expect(pane.view.status.picks).toBe(0);
  });

  test('a pick whose file was deleted can be removed', async () => {
    const pane = await openEngine({ 'a.ts': CART, 'b.ts': CART });
    await pane.act({ kind: 'toggle', row: toChildRowId('a.ts', 'Cart') });
    rmSync(pane.project.path('a.ts'));
    await expect.poll(() => pane.rows('')[0].warning).toBe('missing');
    await pane.act({ kind: 'toggle', row: pane.rows('')[0].id });
    expect(pane.marks('')).toEqual(['b.ts none']);
  });

  test('a change republishes only the affected folders', async () => {
    const pane = await openEngine({ 'a/one.ts': CART, 'b/one.ts': CART });
    await pane.subscribe({ parentIds: ['', 'a/', 'b/'] });
    pane.messages.length = 0;
    pane.project.write({ 'a/two.ts': CART });
    await expect.poll(() => pane.rows('a/')).toHaveLength(2);
    const sent = pane.messages.flatMap(({ childRows }) => childRows.map(([parent]) => parent));
    expect(new Set(sent)).toEqual(new Set(['', 'a/']));
  });
});

describe('find', () => {
  const looseMatches = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`c/o/r/s/${at}.md`, '']));

  test('ranks the closest match first, however many paths match loosely', async () => {
    const pane = await openEngine({ ...looseMatches, 'src/middleware/cors/index.ts': CART, 'Cafe\u0301.md': '' });
    expect((await pane.find('cors'))[0]).toBe('src/middleware/cors/');
    expect(pane.view.findResults.total).toBeGreaterThan(400);
    expect((await pane.find('crsidx'))[0]).toBe('src/middleware/cors/index.ts');
    expect(await pane.find('café')).toEqual(['Cafe\u0301.md']);
    expect(await pane.find('(*[')).toEqual([]);
  });

  test('shows the closest symbols at once, and all of them after a pause', async () => {
    const files = Array.from({ length: 12 }, (_, at) => [`f${at}.ts`, `export const zebra${'x'.repeat(at)} = 1;\n`]);
    const pane = await openEngine(Object.fromEntries(files));
    expect(await pane.find('zebra')).toHaveLength(12);
    const { matches, isPartial } = pane.messages.find(({ changes }) => changes?.findResults).changes.findResults;
    expect([isPartial, matches[0].row.label, matches.length < 12]).toEqual([true, 'f0.ts#zebra', true]);
  });

  test('accepts PATH:LINE, and picks those lines', async () => {
    const pane = await openEngine({ 'shop/cart.ts': CART });
    expect(await pane.find('./shop/cart.ts:2:7')).toEqual(['shop/cart.ts:2']);
    expect(await pane.find('cart:2-4')).toEqual(['shop/cart.ts:2-4']);
    await pane.act({ kind: 'toggle', row: pane.view.findResults.matches[0].row.id });
    expect(pane.picks()).toEqual(['shop/cart.ts#L2-4']);
  });

  test('lists text matches after names, or alone after a quote, and picks the code around every hit', async () => {
    const pane = await openEngine({ 'cart.ts': CART, 'return.md': 'No Returns.\n' });
    await pane.find('return');
    await expect.poll(pane.listMatches).toEqual(['return.md', 'cart.ts:3', 'return.md:1']);
    expect(await pane.find('"Return')).toEqual(['return.md:1']);
    expect(await pane.find("'return")).toEqual(['cart.ts:3', 'return.md:1']);
    const rows = pane.view.findResults.matches.map(({ row }) => row.id);
    expect((await pane.act({ kind: 'toggleAll', rows })).message).toContain('Added 2 picks');
    expect(pane.picks()).toEqual(['cart.ts#Cart.total', 'return.md#L1']);
    expect(pane.view.findResults.matches.map(({ row }) => row.mark)).toEqual(['whole', 'whole']);
    await pane.act({ kind: 'toggleAll', rows });
    expect(pane.picks()).toEqual([]);
  });

  test('finds a symbol by each form of its name, and follows edits', async () => {
    const pane = await openEngine({ 'cart.ts': CART, 'sum.ts': 'export function total(): void {}\n' });
    for (const query of ['Cart.total', 'cart total', 'cart.ts#tot']) {
      expect(await pane.find(query)).toEqual(['cart.ts#Cart.total']);
    }
    await pane.find('grandTot');
    pane.project.write({ 'sum.ts': 'export function grandTotal(): void {}\n' });
    await expect.poll(() => pane.view.findResults.matches.map(({ row }) => row.label)).toEqual(['sum.ts#grandTotal']);
  });
});

test('the graph panel points to a config that cannot be read', async () => {
  const pane = await openEngine({ 'tsconfig.json': '{ broken', 'one.ts': CART });
  await expect.poll(() => JSON.stringify(pane.view.graph.collapsedLines)).toContain('1 warning. Press ! for details.');
});

test("picks are listed by cost, and a command's hits show current marks", async () => {
  const pane = await openEngine({
    'a.ts': CART,
    'b.ts': CART.repeat(3),
    'use.ts': "import { Cart } from './a.js';\nexport function buy() {\n  new Cart().total();\n}\n",
  });
  const listEntries = () =>
    pane.view.page?.entries.flatMap(({ rowData }) =>
      rowData ? `${rowData.id.replace('\0', '#')} ${rowData.mark}` : [],
    );
  await pane.act({ kind: 'toggleAll', rows: ['a.ts', 'b.ts'] });
  await pane.subscribe({ page: { kind: 'picked' } });
  await expect.poll(listEntries).toEqual(['b.ts whole', 'a.ts whole']);
  await pane.subscribe({ page: (await pane.act({ kind: 'command', line: '/codebase callers a.ts#Cart.total' })).open });
  await expect.poll(listEntries).toEqual(['use.ts#buy none']);
  await pane.act({ kind: 'toggle', row: toChildRowId('use.ts', 'buy') });
  expect(listEntries()).toEqual(['use.ts#buy whole']);
});

test('after a switch of branch, one key restores the picks of that branch', async () => {
  const pane = await openEngine({ 'a.ts': CART, 'b.ts': CART });
  pane.project.commit();
  await pane.act({ kind: 'toggle', row: 'a.ts' });
  const offer = () => pane.view.status.branchOffer?.map(({ text }) => text).join('');
  pane.project.sh('git checkout -qb other');
  await expect.poll(offer).toContain('c clear picks for other');
  await pane.act({ kind: 'clear' });
  pane.project.sh('git checkout -q main');
  await expect.poll(offer).toContain('B restore 1 pick of main');
  expect(pane.picks()).toEqual([]);
  await pane.act({ kind: 'answerBranchOffer', answer: 'restore' });
  expect([pane.picks(), offer()]).toEqual([['a.ts'], undefined]);
});

test('a switch of session shows and changes only that session', async () => {
  const pane = await openEngine({ 'a.ts': CART, 'b.ts': CART });
  await pane.act({ kind: 'toggle', row: 'a.ts' });
  await pane.act({ kind: 'switchSession', name: 'second' });
  await pane.act({ kind: 'toggle', row: 'b.ts' });
  expect([pane.view.status.session, pane.marks('')]).toEqual(['second', ['a.ts none', 'b.ts whole']]);
  expect(pane.picks()).toEqual(['a.ts']);
  expect((await pane.act({ kind: 'switchSession', name: '../out' })).error).toBeDefined();
  expect(pane.view.status.session).toBe('second');
});

test('Identity names the files that the agent loads itself, with their sizes', async () => {
  const pane = await openEngine({ 'AGENTS.md': 'Be brief.\n'.repeat(40), 'a.ts': CART });
  expect(pane.view.identity.collapsedLines[0].map(({ text }) => text).join('')).toBe(
    'agent loads AGENTS.md ~100 tokens',
  );
});
