import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { detectLanguage } from '../../../src/languages/detect.js';
import { parseFileExcerpt } from '../../../src/languages/parse.js';
import { listExportedTypes } from '../../../src/languages/symbols.js';
import { extractGraphExcerpt } from '../../../src/languages/typescript/parser/excerpt.js';
import { listUsedTypeNames } from '../../../src/languages/used-types.js';
import { parse } from '../../support/languages.js';
import { TOKENS } from '../../support/secrets.js';

const parseExcerpt = (path, text) => parseFileExcerpt(detectLanguage(path, text), path, text);

function pickGraphFacts(path, text, parsed) {
  const isTest = detectLanguage(path, text).isTest(path);
  return {
    imports: parsed.imports.filter(({ form }) => form !== 'global').map(({ line: _, ...rest }) => rest),
    entry: parsed.entry,
    types: isTest ? [] : listExportedTypes(parsed.symbols).map(({ name }) => name),
    usedTypes: isTest ? [] : listUsedTypeNames(parsed, () => text),
  };
}

/** Statements that each add an import or a route, wherever they stand. */
const STATEMENTS = [
  "const { Cart } = require('./a')",
  "require /* why */ ('./a')",
  "import('./a').then(() => { other() })",
  "import(pick(() => { return 'a' }))",
  "require(pick(function () { return 'a' }))",
  'import(`./locales/${code}.js`)',
  "define(['./a', 'b'], function (a, b) { a(); return b })",
  "requirejs(['./a'], () => {})",
  "require.resolve('./a')",
  "require.context('./pages', true, /\\.js$/)",
  "path.join(__dirname, 'a.js')",
  "new URL('./a.js', import.meta.url)",
  "import.meta.glob('./pages/*.js')",
  "new Worker ('./a.js')",
  "new SharedWorker('./a.js')",
  "importScripts('./a.js')",
  "fork('./a.js')",
  "context.audioWorklet.addModule('./a.js')",
  "vi.mock('./a', () => { other() })",
  "jest.requireActual('./a')",
  "jest.unstable_mockModule('./a', make)",
  "app.get(['/loans', '/debts'], list)",
  "navigator.serviceWorker.register('./a.js')",
  "definePageMeta({ layout: 'admin' })",
  "setPageLayout('admin')",
  "resolveComponent('Knob')",
  "@Component({ templateUrl: './a.html' }) class Page {}",
  "@Component({ styleUrls: ['./a.css'] }) class Page {}",
  "app.get('/loans', () => {})",
  "app.get(\n  // all of them\n  '*', list)",
  "router['post']('', save)",
  "server.handle('GET /loans', list)",
  "app.route('/loans')",
  "Route.get('loans', list)",
  "add({ path: 'loans', component: Loans })",
  "add({ url: '/loans', handler() {} })",
];

const POSITIONS = [
  (code) => `${code};`,
  (code) => `function f() { before(); ${code}; after() }`,
  (code) => `const é = '😀'\nconst f = () => {\n  before()\n  if (x) { try { ${code} } catch {} }\n  after()\n}\n`,
  (code) => `class A { a() { before() } b = 1; static { ${code} } c() { ${code} } d() {} }`,
  (code) => `(function () { before(); ${code}; })()`,
  (code) => `const o = { a() { before() }, b() { switch (x) { case 1: ${code} } } }`,
  (code) => `describe('a', () => { it('b', () => { before() }); it('c', () => { ${code} }) })`,
];

test.each(STATEMENTS)('an excerpt keeps %s', async (code) => {
  for (const path of ['a.js', 'a.ts', 'a.test.ts']) {
    for (const text of POSITIONS.map((wrap) => wrap(code))) {
      const whole = pickGraphFacts(path, text, await parse(path, text));
      expect(path === 'a.test.ts' || whole.entry === 'routes' || whole.imports.length > 0, text).toBe(true);
      expect(pickGraphFacts(path, text, await parseExcerpt(path, text)), `${path}: ${text}`).toEqual(whole);
    }
  }
});

test.each([
  [
    'a.ts',
    "import type { A } from './a'; import { type B, c } from './b'; export * as d from './d'; import e = require('e')",
  ],
  ['a.ts', "interface A { a: 1; b: import('./b').B; c: 2 }\nfunction f(a: typeof import('./a')) { g() }"],
  ['a.ts', "export function f() {}\ndeclare module './a' { interface A {} }"],
  ['a.d.ts', '/** A. */\n/// <reference path="./b.d.ts" />\nexport declare class A { a(): void }'],
  [
    'a.js',
    "/** @import { A } from './a' */\nfunction f() { g(); /** @type {import('./b').B} */ let b; h() /** @type {import('./c')} */ }",
  ],
  ['a.ts', 'class A {}\nenum B { b }\ntype C = 1\ninterface D {}\nexport { A, B as E }\nexport default D'],
  [
    'a.ts',
    'export const A = schema({})\ntype A = 1\nexport function B() {}\ninterface B {}\nexport const { C } = x\ntype C = 1',
  ],
  [
    'a.ts',
    '@Injectable()\nexport class A { @Input() a = 1 }\nexport const B = class {}\nexport namespace N { export class C {} }',
  ],
  ['a.js', 'class A {}\nvar b = 1, B = exports.B = class {}\nmodule.exports = { A }'],
  ['a.js', "define(['./b'], function (B) { function f() {} class A extends B.Base {} return A })"],
  ['a.js', "module.exports = { ...require('./a'), b: require('./b').b }\nf()"],
  ['a.tsx', 'import * as shop from \'./shop\'\nexport const A = (a: shop.Cart) => { f(); return <Route path="a" /> }'],
  ['bin/run', "#!/usr/bin/env node\nf()\nawait import('./a.js')"],
])('an excerpt of %s agrees with the whole file: %s', async (path, text) => {
  const whole = pickGraphFacts(path, text, await parse(path, text));
  expect(whole.imports.length + whole.types.length).toBeGreaterThan(0);
  expect(pickGraphFacts(path, text, await parseExcerpt(path, text))).toEqual(whole);
});

test.each([
  ['a syntax error in code that would be cut', "import './a'\nfunction f() { g( }"],
  ['an application starter', 'function f() { express() }'],
  ['a route decorator', "class A { @Get() a() {} @app.get('/a') b() {} }"],
  ['an escaped letter', "function f() { requir\\u0065('./a') }"],
  ['a secret in the excerpt', `import 'https://example.test/${TOKENS[2][1]}'`],
  ['minified code', `export class A {} ${'f();'.repeat(20_000)}`],
])('a script with %s is parsed whole', async (_, text) => {
  expect(await parseExcerpt('a.ts', text)).toBeUndefined();
});

test('an excerpt has no unrelated code or comments', () => {
  const text = `// Noise.\nimport a from './a';\nconst b = noise();\nexport class C { d() { noise() } e() { noise(); import('./e') } }`;
  expect(
    extractGraphExcerpt(text, 'ts', false)
      .replace(/[\s;]+/g, ' ')
      .trim(),
  ).toBe("import a from './a' export class C { e() { import('./e') } }");
});

test("the excerpts of this project's own scripts agree with the whole files", async () => {
  const paths = ['src', 'components', 'scripts', 'test/languages'].flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) => (/\.[jt]sx?$/.test(name) ? `${folder}/${name}` : [])),
  );
  let compared = 0;
  for (const path of paths) {
    const text = readFileSync(path, 'utf8');
    const excerpt = await parseExcerpt(path, text);
    if (!excerpt) continue;
    expect(pickGraphFacts(path, text, excerpt), path).toEqual(pickGraphFacts(path, text, await parse(path, text)));
    compared++;
  }
  expect(compared).toBeGreaterThan(0.9 * paths.length);
}, 60_000);
