import { expect, test } from 'vitest';
import { getProblemsAfter, getProblemsWith } from './support.js';

const FILES = {
  'loan.ts': `export interface Terms { days: number; fee?: number }
export interface Lender { lend(): void }
export type Page<T> = { items: T[] };
export enum State { Open, Closed }
export class Shelf {
  books: Terms[] = [];
  constructor(readonly label: string) {}
  count(): number { return 1; }
  static create(): Shelf { return new Shelf(''); }
}
export class Rack extends Shelf { height = 1; }
export abstract class Store { abstract open(): void }
export function lend(terms: Terms, note?: string): Promise<Shelf> { return null!; }
export function find(id: number): void;
export function find(a: string, b: string, c: string): void;
export function find(...all: unknown[]) {}
export function finish(result: void) {}
export function isRack(shelf: Shelf): shelf is Rack { return true; }
export const limits = { books: 3 };
export type Format = 'paper' | 'audio';
export interface Renewal extends Terms { fee: number; format?: Format }
export function renew(format: Format, done?: (shelf: Shelf) => void) { return new Rack(''); }
export class Overdue extends Error { private days = 1; }
`,
  'index.ts': "export * from './loan';\n",
  'fees.ts': 'export function lateFee(days: number) { return days; }\nexport function createImageBitmap() {}\n',
  'legacy.js': 'export function pad(text, width) {}\nexport class Queue { push() {} }\n',
  'common.js': 'module.exports = make();\n',
  'desk.ts': `import { find, finish, isRack, lend, type Lender, limits, type Format, Overdue, type Page, Rack, renew, type Renewal, Shelf, State, Store, type Terms } from './index';
import * as loan from './loan';
declare const shelf: Shelf;
`,
};

test.each([
  ["import { borrow } from './index';", 'undefined name: ./index does not export borrow'],
  ["import fees from './fees';", 'undefined name: ./fees does not export default'],
  ["export { borrow } from './loan';", 'undefined name: ./loan does not export borrow'],
  ['loan.borrow();', 'undefined name: loan does not export borrow'],
  ['let due: loan.Due;', 'undefined name: loan does not export Due'],
  ['lateFee(1);', 'undefined name: lateFee is not defined'],
  ['shelf.size;', 'undefined name: Shelf has no member size'],
  ['Shelf.create().clear();', 'undefined name: Shelf has no member clear'],
  ['(await lend({ days: 1 })).size;', 'undefined name: Shelf has no member size'],
  ['for (const book of shelf.books) book.title;', 'undefined name: Terms has no member title'],
  ['function show({ title }: Terms) {}', 'undefined name: Terms has no member title'],
  ['State.Lost;', 'undefined name: State has no member Lost'],
  ['limits.films;', 'undefined name: limits has no member films'],
  ['class Box extends Rack { show() { return this.width; } }', 'undefined name: Box has no member width'],
  ['lend({ days: 1, weeks: 2 });', 'undefined name: Terms has no member weeks'],
  ['class Bank implements Lender {}', 'undefined name: Bank does not implement Lender.lend'],
  [
    'const bank = class Bank implements Lender { [Symbol.iterator]() {} };',
    'undefined name: Bank does not implement Lender.lend',
  ],
  ["function show(books: Shelf['books']) { return books[0].title; }", 'undefined name: Terms has no member title'],
  ['class Shop extends Store {}', 'undefined name: Shop does not implement Store.open'],
  ['lend();', 'arguments: lend needs at least 1 argument, got 0'],
  ['shelf.count(1);', 'arguments: count takes 0 arguments, got 1'],
  ['new Rack();', 'arguments: Rack needs 1 argument, got 0'],
  ["find('a', 'b');", 'arguments: find has no overload with 2 arguments'],
  ['let page: Page;', 'arguments: Page needs 1 type argument, got 0'],
  ['shelf.count<string>();', 'arguments: count takes 0 type arguments, got 1'],
  ['const terms: Terms = { fee: 1 };', 'arguments: Terms needs a value for days'],
  ['const renewal: Renewal = { days: 1 };', 'arguments: Renewal needs a value for fee'],
  ["const brief: Omit<Renewal, 'days'> = {};", 'arguments: the object needs a value for fee'],
  [
    "type Brief = Pick<Terms, 'fee'>;\ndeclare const brief: Brief;\nbrief.days;",
    'undefined name: Brief has no member days',
  ],
  ['type Fees = Record<Format, number>;\nconst fees: Fees = { paper: 1 };', 'arguments: Fees needs a value for audio'],
  ['shelf.books = [{ fee: 1 }];', 'arguments: Terms needs a value for days'],
  ['function f(terms: string | Terms) {}\nf({ days: 1, weeks: 1 });', 'undefined name: Terms has no member weeks'],
  ['(page: Page<Terms>) => page.items[0].title;', 'undefined name: Terms has no member title'],
  ["const { borrow } = await import('./loan');", 'undefined name: ./loan does not export borrow'],
  ['roundToCents(1);', 'undefined name: roundToCents is not defined'],
  ['lend(14);', 'arguments: Number has no member days, which Terms requires'],
  ['lend(shelf);', 'arguments: Shelf has no member days, which Terms requires'],
  ["renew('video');", "undefined name: 'video' is not one of the values of Format"],
  ["(renewal: Renewal) => renewal.format === 'video';", "undefined name: 'video' is not one of the values of Format"],
  ['lend({ days: 1 }).count();', 'undefined name: Promise has no member count'],
  ['shelf.books.size;', 'undefined name: Array has no member size'],
  ['new Overdue().since;', 'undefined name: Overdue has no member since'],
  ['new Overdue().days;', 'undefined name: Overdue.days is private'],
  ['shelf.label();', 'arguments: label is not a function'],
  ['shelf.books.map((book) => book.title);', 'undefined name: Terms has no member title'],
  ["renew('paper', (done) => done.size);", 'undefined name: Shelf has no member size'],
  ["renew('paper').size;", 'undefined name: Rack has no member size'],
  ["renew('paper', (a, b) => {});", 'arguments: the function needs 2 arguments, but its callers pass at most 1'],
  [
    'class Bank implements Lender { lend(days: number) {} }',
    'arguments: lend needs 1 argument, but its callers pass at most 0',
  ],
  ['class Box extends Shelf { override open() {} }', 'undefined name: Shelf has no member open'],
  ['shelf instanceof Terms;', 'undefined name: Terms is only a type, but is used as a value'],
  ['const a = 1;\nfunction a() {}', 'duplicate: a is declared twice'],
  ["import { lend } from './loan';", 'duplicate: lend is declared twice'],
  ['function lend() {}', 'duplicate: lend is declared twice'],
  ['class Box { open() {} open() {} }', 'duplicate: open is declared twice'],
  ['export default 1;\nexport default 2;', 'duplicate: default is exported twice'],
  ["it.skip('lends', () => {});", 'test disabled: skips the test "lends"'],
  ["describe.only.each([1])('lends', () => {});", 'test disabled: runs only the test "lends"'],
])('%s is a problem', async (code, problem) => {
  expect(await getProblemsWith(FILES, 'desk.ts', code)).toEqual([problem]);
});

test.each([
  'if (shelf instanceof Rack) shelf.height;',
  'if (isRack(shelf)) { const same = shelf; same.height; }',
  "if ('height' in shelf) shelf.height;",
  'function show(shelf: any, lend: () => void) { lend(); return shelf.size; }',
  'class Box extends Map { show() { return this.size; } }\ninterface Bag { [key: string]: 1 }\n({} as Bag).any;',
  'interface Box { a: 1 }\ninterface Box { b: 1 }\nclass Box { show() { return this.b; } }',
  'finish(); find(1); lend(...args); shelf.toString(); Shelf.name;',
  'const some: Partial<Terms> = {};\nconst more: Terms = { ...some };',
  'type Loose = Partial<Terms> & { id: 1 };\nconst loose: Loose = { id: 1 };',
  "interface Open { [key: string]: unknown; id: 1 }\nconst rest: Omit<Open, 'x'> = { other: 1 };",
  "function f(format: Format | (string & {})) {}\nf('video');",
  "const wide = { format: 'paper' };\nwide.format === 'video';",
  "interface A { kind: 'a' }\ninterface B { kind: 'b' }\n(one: A | B) => one.kind === 'b';",
  "shelf.label.red; shelf.books.findLast(Boolean); new Overdue().cause; new Overdue()['days'];",
  'declare const all: Shelf[];\nall.filter(isRack).map((rack) => rack.height);\nall.find((one) => one instanceof Rack)?.height;',
  'declare const all: Shelf[];\nif (all.every(isRack)) all.forEach((rack) => rack.height);',
  'function wrap(one: Shelf) { if (!isRack(one)) throw 1; return { one }; }\nwrap(shelf).one.height;',
  'async function later(): Promise<Shelf> { return lend({ days: 1 }); }',
  "import { Map } from 'immutable';\n(one: Map<1, 1>) => one.length;",
  '// @ts-expect-error\nlend();',
  "lend(\n  { days: 1 },\n  '',\n  // @ts-expect-error\n  3,\n);",
  "import { pad } from './legacy';\npad('a');",
  "import { anything } from './common';",
  'createImageBitmap(); gtag(); someGlobal.run(); requestIdleCallback();',
  'class Box { private constructor() {} }\n// @ts-expect-error\nconst box = new Box();\nbox.size;',
  'const Terms = 1;\nfunction f(a: 1): void;\nfunction f() {}\nnamespace f {}\nvar v;\nvar v;',
  "it.skipIf(slow)('lends', () => {});\ntest.skip(slow, 'why');",
])('%s is no problem', async (code) => {
  expect(await getProblemsWith(FILES, 'desk.ts', code)).toEqual([]);
});

test('a name that a module augmentation adds is no problem', async () => {
  const files = {
    ...FILES,
    'more.ts': "export {};\ndeclare module './loan' {\n  interface Terms { title: string }\n}\n",
  };
  expect(await getProblemsWith(files, 'desk.ts', "lend({ days: 1, title: '' });")).toEqual([]);
});

test('JavaScript may pass any number of arguments, but not use a name that does not exist', async () => {
  const code =
    "import { pad, trim, Queue } from './legacy.js';\npad();\nconst queue = new Queue();\nqueue.size;\nqueue.drain();";
  expect(await getProblemsWith(FILES, 'app.js', code)).toEqual([
    'undefined name: ./legacy.js does not export trim',
    'undefined name: Queue has no member drain',
  ]);
});

test('a component is checked against its props', async () => {
  const code =
    'const Card = (props: { title: string; children: any }) => null;\nexport const a = <Card key="1" name="a">b</Card>;';
  expect(await getProblemsWith(FILES, 'card.tsx', code)).toEqual([
    'arguments: Card has no prop name',
    'arguments: Card needs a value for title',
  ]);
});

test.each([
  ['Card.vue', '<template><p/></template>\n<script setup lang="ts">\nCODE\n</script>\n'],
  ['Card.svelte', '<p/>\n<script lang="ts">\nCODE\n</script>\n'],
  ['page.astro', '---\n\nCODE\n---\n<p/>\n'],
])('%s is checked like a script', async (path, frame) => {
  const files = { ...FILES, [path]: frame.replace('CODE', "import * as fees from './fees';\nfees.lateFee(1);") };
  expect(await getProblemsAfter(files, { 'fees.ts': ['days: number', 'days: number, rate: number'] })).toEqual([
    `arguments: ${path}:4 lateFee needs 2 arguments, got 1`,
  ]);
  expect(await getProblemsAfter(files, { 'fees.ts': ['lateFee', 'penalty'] })).toEqual([
    `removed symbol: ${path}:4 still calls lateFee`,
  ]);
});

test.each([
  [
    'a removed field',
    'shelf.books[0].fee;',
    ['; fee?: number', ''],
    'undefined name: desk.ts:4 Terms has no member fee',
  ],
  ['a new required field', 'lend({ days: 1 });', ['fee?', 'fee'], 'arguments: desk.ts:4 Terms needs a value for fee'],
  [
    'a new constructor parameter',
    "new Shelf('');",
    ['label: string) {}', 'label: string, size: 1) {}'],
    'arguments: desk.ts:4 Shelf needs 2 arguments, got 1',
  ],
  ['a removed enum member', 'State.Closed;', [', Closed', ''], 'undefined name: desk.ts:4 State has no member Closed'],
  ['a removed key', 'limits.books;', ['books: 3', 'films: 3'], 'undefined name: desk.ts:4 limits has no member books'],
])('%s breaks an unchanged file', async (_, code, change, problem) => {
  const files = { ...FILES, 'desk.ts': FILES['desk.ts'] + code };
  expect(await getProblemsAfter(files, { 'loan.ts': change })).toContain(problem);
});

test('a removed `export *` breaks the files that imported through it', async () => {
  const files = { ...FILES, 'desk.ts': "import { lend } from './index';\n" };
  expect(await getProblemsAfter(files, { 'index.ts': ['./loan', './fees'] })).toEqual([
    'undefined name: desk.ts:1 ./index does not export lend',
  ]);
});

test('an error from before the change is not reported, wherever its code moves', async () => {
  const broken = "import { lateFee } from './fees';\nlateFee();\nit.skip('a', () => {});\n";
  const files = { ...FILES, 'a.ts': broken, 'b.ts': 'export const b = 1;\n' };
  expect(await getProblemsAfter(files, { 'a.ts': `\n\n${broken.replace("'a'", "'renamed'")}` })).toEqual([]);
  expect(await getProblemsAfter(files, { 'a.ts': null, 'c.ts': broken })).toEqual([]);
  expect(await getProblemsAfter(files, { 'a.ts': 'export {};\n', 'b.ts': [/$/, broken] })).toEqual([]);
});

test('a renamed variable breaks the uses that were left behind', async () => {
  const files = {
    'a.ts': 'export function total(cents: number) {\n  const tax = 1;\n  return { sum: cents, tax };\n}\n',
  };
  expect(await getProblemsAfter(files, { 'a.ts': ['(cents', '(amount'] })).toEqual([
    'undefined name: a.ts:3 cents is not defined',
  ]);
});

test('a test may use private members, and leave out arguments and fields that have no type', async () => {
  const code =
    "import { Overdue } from './loan';\nconst make = (a, b) => new Overdue().days;\nmake(1);\nclass Fake { constructor() { this.calls = 0; } }";
  expect(await getProblemsWith(FILES, 'loan.test.ts', code)).toEqual([]);
});

test.each([
  ['a new required field', ['fee?', 'fee'], 'arguments: app.ts:2 Terms needs a value for fee'],
  ['a removed field', ['; fee?: number', ''], 'undefined name: app.ts:2 Terms has no member fee'],
  ['a removed string', [" | 'audio'", ''], "undefined name: app.ts:3 'audio' is not one of the values of Format"],
])('%s breaks a file that does not import its type', async (_, change, problem) => {
  const files = {
    'types.ts': "export interface Terms { days: number; fee?: number }\nexport type Format = 'paper' | 'audio';\n",
    'desk.ts': `import type { Format, Terms } from './types';
export function lend(terms: Terms): Terms { return terms; }
export const desk = { order(format: Format) {} };
`,
    'app.ts': "import { desk, lend } from './desk';\nlend({ days: 1 }).fee;\ndesk.order('audio');\n",
  };
  expect(await getProblemsAfter(files, { 'types.ts': change })).toEqual([problem]);
});

test('a component is checked against the props of its `FC` type', async () => {
  const code =
    'const Card: React.FC<{ size: \'small\' }> = (props) => props.title;\nexport const a = <Card size="big" />;';
  expect(await getProblemsWith(FILES, 'card.tsx', code)).toEqual([
    'undefined name: the object has no member title',
    "undefined name: 'big' is not one of the allowed values",
  ]);
});

test.each([
  { 'package.json': '{ "devDependencies": { "@types/vscode-webview": "1" } }' },
  { 'tsconfig.json': '{ "compilerOptions": { "types": ["node", "./worker.d.ts"] } }' },
  { 'page.html': '<script>function acquireEditor() {}</script>' },
])('an undeclared function may be a global in a project with %j', async (files) => {
  expect(await getProblemsWith({ ...FILES, ...files }, 'desk.ts', 'acquireEditor();')).toEqual([]);
});

test('CommonJS may not call a name that a module with plain exports lacks', async () => {
  const files = { ...FILES, 'plain.js': 'module.exports = { pad() {} };\nexports.cut = () => {};\n' };
  const code = `const { pad, trim, wrap } = require('./plain');
const plain = require('./plain');
pad(trim(plain.cut(), plain.fill(), require('./common').any()));
if (wrap) wrap();`;
  expect(await getProblemsWith(files, 'app.js', code)).toEqual([
    'undefined name: ./plain does not export trim',
    'undefined name: ./plain does not export fill',
  ]);
});

test('a bundle that is committed in dist has no problems', async () => {
  const code = "/** @typedef {import('./client.js')} Client */\nrequire('./bundled');";
  expect(await getProblemsWith(FILES, 'dist/index.js', code)).toEqual([]);
  expect(await getProblemsWith(FILES, 'lib/index.js', code)).not.toEqual([]);
});
