import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { suggestForTask } from '../../src/operations/suggest/suggestions.js';
import { Project } from '../../src/workspace/project.js';
import { makeProject } from '../support/project.js';

const SHOP = {
  'src/cart.ts': 'export class Cart {\n  total() {\n    return 0;\n  }\n}\n',
  'src/invoice.ts': '// Rounds the amounts of an invoice.\nexport function roundAmount(n: number) {\n  return n;\n}\n',
  'src/checkout.ts':
    "import { roundAmount } from './invoice';\nexport const pay = () => roundAmount(roundAmount(1));\n",
  'src/cors/index.ts': 'export function cors(origin: string) {\n  return origin;\n}\n',
  'src/cors/index.test.ts': "import { cors } from './index';\nit('answers a preflight', () => cors('*'));\n",
  'src/mail.ts': 'export function send() {}\n',
  'test/flows.test.ts': "import { pay } from '../src/checkout';\nit('takes a coupon', pay);\n",
  'README.md': 'An invoice has amounts. The cart has a total.\n',
};

const suggestPaths = (project, task, ...flags) => project.json('suggest', task, ...flags).files.map(({ path }) => path);

describe('ranking, with no git history', () => {
  const project = makeProject(SHOP);

  test('other forms of a word match, and each file has a score, a level and reasons', () => {
    const { files } = project.json('suggest', 'invoices are rounded wrongly');
    expect(files[0]).toMatchObject({ path: 'src/invoice.ts', level: 'whole' });
    expect(files[0].reasons).toContain('its name matches "invoices"');
    expect(files.map(({ score }) => score)).toEqual(files.map(({ score }) => score).sort((a, b) => b - a));
    expect(files.filter(({ reasons }) => reasons.length === 0)).toEqual([]);
    expect(files.map(({ path }) => path)).not.toContain('src/mail.ts');
  });

  test('a declaration comes before its uses', () => {
    expect(suggestPaths(project, 'roundAmount loses cents').slice(0, 2)).toEqual(['src/invoice.ts', 'src/checkout.ts']);
  });

  test('a word that only a test has leads to the file under test', () => {
    const source = project.json('suggest', 'preflight fails').files.find(({ path }) => path === 'src/cors/index.ts');
    expect(source.reasons).toEqual(['its test src/cors/index.test.ts has "preflight"']);
    expect(suggestPaths(project, 'coupons')).toContain('src/checkout.ts');
  });

  test('--limit shortens the list, and must be a positive number', () => {
    expect(suggestPaths(project, 'invoice cart total', '--limit', '1')).toHaveLength(1);
    expect(project.run('suggest', 'invoice', '--limit', '0').status).toBe(2);
  });

  test.each(['invoice" OR "x', 'NEAR(invoice, *)', "invoice'; DROP TABLE text_files; --", '(invoice [a-z \\ ^'])(
    'query syntax is treated as plain text: %s',
    (task) => expect(suggestPaths(project, task)[0]).toBe('src/invoice.ts'),
  );

  test('a task that matches nothing says so, and an empty one is a usage error', () => {
    expect(JSON.parse(project.run('suggest', 'zeppelin', '--json').stdout).files).toEqual([]);
    expect(project.run('suggest', 'zeppelin').stdout).toContain('No file matches');
    expect(project.run('suggest', '  ').status).toBe(2);
  });

  test('a very long task is ranked', () => {
    const task = `invoices are rounded\n${'x'.repeat(30_000)}\n${'a.b/'.repeat(10_000)}${'.'.repeat(20_000)}x`;
    expect(suggestPaths(project, task)[0]).toBe('src/invoice.ts');
  });
});

describe('stack traces', () => {
  const project = makeProject({
    'src/a/parse.ts': 'export function one() {\n  throw 1;\n}\n',
    'src/b/parse.ts': 'export function two() {\n  throw 2;\n}\n',
    'src/errors.ts': '// TypeError: cannot read the properties of undefined\nexport class TypeError {}\n',
    'src/router.ts': 'export const route = 1;\n',
    'app/views.py': 'def show():\n    pass\n',
    'app/models.py': 'def load():\n    pass\n',
    'java/com/shop/Cart.java': 'package com.shop;\nclass Cart {}\n',
    'java/com/old/Cart.java': 'package com.old;\nclass Cart {}\n',
  });
  const ERROR = 'TypeError: Cannot read properties of undefined';

  test.each([
    [
      'Node',
      `${ERROR}\n    at f (/srv/app/src/b/parse.ts:2:9)\n    at g (/srv/app/src/router.ts:1:1)`,
      'src/b/parse.ts',
    ],
    ['Windows', `${ERROR}\n    at f (C:\\app\\src\\b\\parse.ts:2:9)`, 'src/b/parse.ts'],
    ['built code', `${ERROR}\n    at f (file:///srv/app/dist/b/parse.js:2:9)`, 'src/b/parse.ts'],
    [
      'a package',
      `${ERROR}\n  at f (/a/node_modules/x/router.js:1:1)\n  at g (/a/src/a/parse.ts:2:1)`,
      'src/a/parse.ts',
    ],
    ['Java', `${ERROR}\n\tat com.shop.Cart.total(Cart.java:2)`, 'java/com/shop/Cart.java'],
    [
      'Python',
      `Traceback (most recent call last):\n  File "/srv/app/views.py", line 2, in f\n  File "/srv/app/models.py", line 2, in g\n${ERROR}`,
      'app/models.py',
    ],
  ])('the innermost frame of the project comes first: %s', (_, trace, path) => {
    const [first] = project.json('suggest', trace).files;
    expect(first.path).toBe(path);
    expect(first.reasons[0]).toMatch(/^named in the task/);
  });
});

test.each([
  ['a module', 'Totals are wrong\nI call shop.billing.ledger.post and get no answer', 'shop/billing/ledger.py'],
  ['a one-word symbol', 'it hangs in `settle()`', 'shop/queue.py'],
])('%s that the task writes as code leads to its file', (_, task, path) => {
  const project = makeProject({
    'shop/billing/ledger.py': 'def post():\n    pass\n',
    'shop/billing/archive/ledger.py': 'def post():\n    pass\n',
    'shop/queue.py': 'def settle():\n    pass\n',
    'shop/worker.py': '# We settle, settle and settle.\nsettled = True\n',
  });
  expect(suggestPaths(project, task).slice(0, 1)).toEqual([path]);
});

test('edits, new files and deletions appear in the next result', () => {
  const project = makeProject(SHOP);
  expect(suggestPaths(project, 'invoice')).toContain('src/invoice.ts');
  project.write({ 'src/mail.ts': 'export function sendInvoice() {}\n', 'src/new.ts': '// invoice\n' });
  project.sh('rm src/invoice.ts');
  const paths = suggestPaths(project, 'invoice');
  expect(paths).toEqual(expect.arrayContaining(['src/mail.ts', 'src/new.ts']));
  expect(paths).not.toContain('src/invoice.ts');
});

test('commit subjects lead to their files, through moves and as HEAD goes forward and back', () => {
  const project = makeProject(SHOP, { git: true });
  expect(suggestPaths(project, 'newsletter bounces')).toEqual([]);
  project.commit('start');
  expect(suggestPaths(project, 'newsletter bounces')).toEqual([]);
  project.write({ 'src/mail.ts': 'export function send(to: string) {}\n' });
  project.commit('Retry bounced newsletters');
  expect(suggestPaths(project, 'newsletter bounces')).toEqual(['src/mail.ts']);
  project.sh('mkdir lib && git mv src/mail.ts lib');
  project.commit('tidy');
  expect(suggestPaths(project, 'newsletter bounces')).toEqual(['lib/mail.ts']);
  project.sh('git reset -q --hard HEAD~2');
  expect(suggestPaths(project, 'newsletter bounces')).toEqual([]);
});

test('secrets are neither matched nor quoted, and one in a commit subject is not stored', () => {
  const token = `ghp_${'Zq8'.repeat(4)}${'k3Vd9XwP2mTb'}${'R7yNc4LsH1fG'}`;
  const project = makeProject(
    { '.env': 'MAILER_PASSWORD=zebra\n', 'mailer.ts': 'export const a = 1;\n' },
    { git: true },
  );
  project.commit(`Rotate ${token}`);
  expect(suggestPaths(project, 'zebra')).toEqual([]);
  const output = project.ok('suggest', 'rotate', '--json');
  expect(output).toContain('mailer.ts');
  expect(output).not.toContain(token);
  const options = { recursive: true, withFileTypes: true } as const;
  const stored = readdirSync(process.env.CODEBASE_TUI_CACHE_DIR, options)
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join('');
  expect([stored.includes('Rotate [REDACTED]'), stored.includes(token)]).toEqual([true, false]);
});

test('a word that occurs only in a redacted value is not found there', () => {
  const token = `ghp_${'Zq8'.repeat(4)}${'k3Vd9XwP2mTb'}${'R7yNc4LsH1fG'}`;
  const project = makeProject({
    'mailer.ts': `export const mailerUrl = 'smtp://bot:zebra-${token}@mail.internal';\n`,
    'zoo.ts': '// zebra\n',
  });
  const { reasons } = project.json('suggest', 'mailer zebra').files.find(({ path }) => path === 'mailer.ts');
  expect(reasons.join()).toContain('mailer');
  expect(reasons.join()).not.toContain('zebra');
});

describe('history in a shallow or partial clone', () => {
  function createClone(flag) {
    const origin = makeProject(SHOP, { git: true });
    origin.commit('Start');
    origin.write({ 'src/mail.ts': 'export function send(to: string) {}\n' });
    origin.commit('Retry bounced newsletters');
    origin.write({ 'src/mail.ts': 'export function send(to: string[]) {}\n' });
    origin.commit('Throttle campaigns');
    origin.sh('git config uploadpack.allowFilter true');
    const clone = makeProject({});
    clone.sh(`git clone -q ${flag} "file://${origin.root}" .`);
    return clone;
  }

  test('the boundary commit of a shallow clone matches no file until the clone is deepened', () => {
    const clone = createClone('--depth 2');
    expect(suggestPaths(clone, 'campaigns')).toEqual(['src/mail.ts']);
    expect(suggestPaths(clone, 'newsletters')).toEqual([]);
    clone.sh('git fetch -q --deepen 1');
    expect(suggestPaths(clone, 'newsletters')).toEqual(['src/mail.ts']);
  });

  test.each([
    ['blob:none', ['src/mail.ts']],
    ['tree:0', []],
  ])('nothing is fetched into a clone made with --filter=%s', (filter, paths) => {
    const clone = createClone(`--filter=${filter}`);
    const listPacks = () => readdirSync(join(clone.root, '.git/objects/pack'));
    const before = listPacks();
    expect(suggestPaths(clone, 'newsletters')).toEqual(paths);
    expect(suggestPaths(clone, 'invoices')[0]).toBe('src/invoice.ts');
    expect(listPacks()).toEqual(before);
  });
});

describe('--apply', () => {
  test('adds the picks as one change, and never lowers a level', () => {
    const project = makeProject(SHOP);
    project.ok('enable', 'src/mail.ts', 'README.md');
    const before = project.json('list').resources;
    project.ok('suggest', 'invoices are rounded wrongly', '--apply');
    expect(project.context()).toContain('// Complete contents of file: src/invoice.ts');
    expect(project.json('list').resources).toEqual(expect.arrayContaining(before));
    project.ok('undo');
    expect(project.json('list').resources).toEqual(before);
  });
});

test('a running process ranks by the current files and commits', async () => {
  const files = makeProject({ 'a.ts': 'export const voucher = 1;\n', 'b.ts': 'export const b = 1;\n' }, { git: true });
  files.commit('start');
  const project = new Project(files.root);
  onTestFinished(() => project.close());
  const listPaths = async (task) => (await suggestForTask(project, task, { budget: 0 })).files.map(({ path }) => path);
  expect(await listPaths('voucher')).toEqual(['a.ts']);

  files.write({ 'a.ts': 'export const a = 1;\n\nexport const coupon = 2;\n', 'c.ts': 'export const voucher = 1;\n' });
  expect(await listPaths('voucher')).toEqual(['c.ts']);
  expect((await suggestForTask(project, 'coupon', { budget: 0 })).files).toMatchObject([{ lines: [[1, 3]] }]);

  for (const [word, afterCommit] of [
    ['zeppelin', 'true'],
    ['blimp', 'git pack-refs --all'],
    ['glider', 'git checkout -q --detach'],
  ]) {
    expect(await listPaths(word)).toEqual([]);
    files.sh(`echo >> b.ts && git commit -qm 'Add a ${word}' b.ts && ${afterCommit}`);
    expect(await listPaths(word)).toEqual(['b.ts']);
  }
});
