import { describe, expect, it } from 'vitest';
import { outline, parse, resolveImports } from '../support/languages.js';

const emptyFiles = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
const listTargets = async (files) => (await resolveImports(files)).edges.map((edge) => edge.split(' ')[2]);
const findUses = async (path, text, name) => (await parse(path, text)).references.filter((one) => one.name === name);

describe('an alias', () => {
  it.each([
    [
      'vite.config.ts',
      "export default { resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } } }",
    ],
    [
      'vite.config.js',
      "const src = resolve(__dirname, 'src'); export default { resolve: { alias: [{ find: /^@\\//, replacement: src + '/' }] } }",
    ],
    ['vue.config.js', "module.exports = { chainWebpack(c) { c.resolve.alias.set('@', dir('src')) } }"],
    ['build/webpack.base.js', "config.resolve.alias['@'] = path.join(__dirname, '..', 'src')"],
    ['babel.config.js', "module.exports = { plugins: [['module-resolver', { alias: { '@': './src' } }]] }"],
    ['jest.config.js', "module.exports = { moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' } }"],
    ['package.json', '{ "jest": { "moduleNameMapper": { "^@/(.*)$": "<rootDir>/src/$1" } } }'],
    ['package.json', '{ "_moduleAliases": { "@": "src" } }'],
    ['.babelrc', '{ "plugins": [["module-resolver", { "alias": { "@": "./src" } }]] }'],
    ['deno.jsonc', '{ "imports": { "@/": "./src/" } } // by prefix'],
  ])('is read from %s', async (config, text) => {
    const { edges } = await resolveImports({
      [config]: text,
      'src/a/main.js': "import '@/tax.js'; import '@scope/tax';",
      'src/tax.js': '',
    });
    expect(edges.filter((edge) => edge.startsWith('src'))).toEqual(['src/a/main.js -> src/tax.js']);
  });

  it.each([
    ['webpack.config.js', "module.exports = { resolve: { modules: [resolve(__dirname, 'src'), 'node_modules'] } }"],
    ['babel.config.js', "module.exports = { plugins: [['module-resolver', { root: ['./src'] }]] }"],
    ['deno.json', '{ "importMap": "./maps/all.json" }'],
  ])('can be a folder or a separate map that %s names', async (config, text) => {
    const files = { [config]: text, 'maps/all.json': '{ "imports": { "ui/": "../src/ui/" } }', 'src/ui/b.js': '' };
    const { edges, unresolved } = await resolveImports({ ...files, 'a.js': "import 'ui/b.js'; import 'react';" });
    expect([edges, unresolved]).toEqual([['a.js -> src/ui/b.js'], []]);
  });

  it('is unresolved only if it maps to a missing project file', async () => {
    const { unresolved } = await resolveImports({
      'deno.json': '{ "imports": { "$std/": "jsr:/@std/", "~/": "./src/" } }',
      'vite.config.js': "export default { resolve: { alias: { react: 'preact/compat' } } }",
      'a.ts': "import '$std/path'; import 'react'; import '~/gone.ts';",
    });
    expect(unresolved).toEqual(['a.ts: ~/gone.ts']);
  });

  it('resolves to a member of a Deno workspace by name', async () => {
    const files = {
      'deno.json': '{ "workspace": ["tax"] }',
      'tax/deno.json': '{ "name": "@shop/tax", "exports": "./mod.ts" }',
    };
    expect(await listTargets({ ...files, 'tax/mod.ts': '', 'a.ts': "import '@shop/tax';" })).toEqual(['tax/mod.ts']);
  });
});

describe('a file that is named without an import', () => {
  const files = emptyFiles(
    'src/job.ts',
    'src/a.html',
    'src/a.css',
    'src/views/a.js',
    'src/views/b.js',
    'src/views/deep/c.js',
  );

  it.each([
    ["new Worker(new URL('job.js', import.meta.url))", ['job.ts']],
    ["read(join(__dirname, 'views', 'a.js')); join(__dirname, 'gone'); join(root, 'a.css')", ['views/a.js']],
    ["import.meta.glob(['./views/**/*.js', '!**/b.js'])", ['views/a.js', 'views/deep/c.js']],
    ["importScripts('./views/a.js'); fork('./job.js')", ['job.ts', 'views/a.js']],
    ["context.audioWorklet.addModule('./job.js')", ['job.ts']],
    ["navigator.serviceWorker.register('./job.js')", ['job.ts']],
    ["import.meta.glob('/src/*.css')", ['a.css']],
    ["require.context('./views', false, /\\.js$/)", ['views/a.js', 'views/b.js']],
    ['import(`./views/deep/${name}.js`)', ['views/deep/c.js']],
    ["@Component({ templateUrl: 'a.html', styleUrls: ['./a.css'] }) class A {}", ['a.css', 'a.html']],
  ])('is found by %s', async (text, expected) => {
    const project = { ...files, 'src/main.ts': text };
    expect(await listTargets(project)).toEqual(expected.map((path) => `src/${path}`));
    expect((await resolveImports(project)).unresolved).toEqual([]);
  });

  it('is an entry point when index.html loads it', async () => {
    const { entryPoints } = await resolveImports({
      'package.json': '{}',
      'index.html': '<script type="module" src="/src/a.js">',
      'src/a.js': "import 'b';",
    });
    expect(entryPoints).toEqual([{ path: 'src/a.js', reason: 'script in index.html' }]);
  });
});

describe('auto-imports', () => {
  const files = {
    ...emptyFiles('components/cart/CartRow.vue', 'components/form/Input.vue', 'components/Unused.vue'),
    'composables/cart.ts': 'export const useCart = () => 1;',
    'server/utils/money.ts': 'export function format() {}',
    'utils/money.ts': 'export function format() {}',
    'pages/a.vue':
      '<script setup>\nuseCart();\n</script>\n<template><cart-row /><LazyFormInput :a="format(1)" /></template>',
  };

  it('are followed in Nuxt', async () => {
    expect(await listTargets({ ...files, 'nuxt.config.ts': '' })).toEqual([
      ...['components/cart/CartRow.vue', 'components/form/Input.vue', 'composables/cart.ts', 'utils/money.ts'],
    ]);
  });

  it('are not resolved without Nuxt or a plugin', async () => {
    expect(await resolveImports(files)).toMatchObject({ edges: [], unresolved: [] });
  });
});

describe('markup', () => {
  it('imports the files of its blocks', async () => {
    const text = '<template src="./a.html" />\n<style src="./a.css" />\n<!--\n<script src="./b.js" />\n-->';
    expect(await listTargets({ 'a.vue': text, ...emptyFiles('a.html', 'a.css', 'b.js') })).toEqual(['a.css', 'a.html']);
  });

  it('references the methods in Vue options, and members of imports', async () => {
    const text =
      '<template>\n<a @click="pay(tax.rate())" />\n</template>\n<script>\nimport tax from "./tax";\nexport default { methods: { pay() {} } }\n</script>';
    expect(await findUses('a.vue', text, 'pay')).toEqual([
      { name: 'pay', kind: 'call', line: 2, receiver: 'default.methods' },
    ]);
    expect(await findUses('a.vue', text, 'rate')).toEqual([{ name: 'rate', kind: 'call', line: 2, receiver: 'tax' }]);
  });

  it('is parsed in Astro, with the front matter as its script', async () => {
    const text =
      "---\nimport Row from './Row.astro';\nconst rows: string[] = [];\n---\n{rows.map(() => <Row />)}\n<script>\nimport './a.ts';\n</script>";
    expect(await listTargets({ 'a.astro': text, ...emptyFiles('Row.astro', 'a.ts') })).toEqual(['Row.astro', 'a.ts']);
    expect(await findUses('a.astro', text, 'Row')).toEqual([{ name: 'Row', kind: 'call', line: 5 }]);
  });
});

it('outlines the code inside components, stores and factories', async () => {
  const text = `const Till = memo(() => {
  const pay = useCallback(() => {}, []);
  const rows = items.map(() => ({ open() {} }));
  return <a onClick={pay} />;
});
const useCart = create()(persist((set) => ({ size: 0, add: () => {} })));
function Drawer() {
  this.open = function () {};
  return { close() {} };
}`;
  expect((await outline('a.jsx', text)).map((line) => line.replace(/ [\d-]+$/, ''))).toEqual([
    ...['Till function', 'Till.pay function', 'useCart constant', 'useCart.add method'],
    ...['Drawer function', 'Drawer.open method', 'Drawer.close method'],
  ]);
  expect(await findUses('a.jsx', text, 'pay')).toEqual([{ name: 'pay', kind: 'value', line: 4 }]);
});

it.each([
  ['a.py', 'def f(cart):\n    Thread(target=cart.pay)', '?'],
  ['a.ts', 'function f(cart) { rows.map(cart.pay); }', '?'],
  ['a.go', 'package a\nfunc f() {\n\tcart := load()\n\trun(cart.pay)\n}', '?'],
  ['a.kt', 'fun f() = run(Cart::pay)', 'Cart'],
  ['a.rb', 'class A\n  before_save :pay\nend', 'this'],
  ['a.rb', 'carts.each(&:pay)', '?'],
  ['a.php', "<?php run([Shop\\Cart::class, 'pay']);", 'Cart'],
])('records a method that is passed as a value in %s', async (path, text, receiver) => {
  expect(await findUses(path, text, 'pay')).toMatchObject([{ receiver }]);
});

describe('Python', () => {
  const files = emptyFiles('shop/__init__.py', 'shop/tax.py', 'shop/urls.py', 'shop/main.py', 'config.py');

  it('follows dotted names in strings, but not the names of files or hosts', async () => {
    const settings =
      'A = ["shop.tax.Rate", "shop.urls", "shop.main:app", "config.json", "shop.log", "shop.example.com"]';
    expect(await listTargets({ ...files, 'settings.py': settings })).toEqual([
      'shop/main.py',
      'shop/tax.py',
      'shop/urls.py',
    ]);
    expect(await findUses('a.py', settings, 'Rate')).toMatchObject([{ receiver: 'shop.tax' }]);
  });

  it.each([
    ['pyproject.toml', '[tool.setuptools]\npackage-dir = { store = "shop" }'],
    ['setup.py', 'setup(package_dir={"store": "shop"})'],
    ['setup.cfg', '[options]\npackage_dir =\n    store = shop'],
  ])('finds a package that %s maps to a differently named folder', async (manifest, text) => {
    expect(await listTargets({ ...files, [manifest]: text, 'a.py': 'import store.tax' })).toEqual(['shop/tax.py']);
  });
});

it('links a Rails route table to its controllers and actions', async () => {
  const routes =
    "App.routes.draw do\n  get '/', to: 'home#index'\n  namespace :admin do\n    resources :carts, only: [:show] do\n      post :pay, on: :member\n    end\n  end\nend";
  const controllers = ['app/controllers/admin/carts_controller.rb', 'app/controllers/home_controller.rb'];
  const rails = { Gemfile: "gem 'rails'", 'config/application.rb': 'class A < Rails::Application; end' };
  expect(await listTargets({ ...rails, ...emptyFiles(...controllers), 'config/routes.rb': routes })).toEqual(
    controllers,
  );
  expect(await findUses('config/routes.rb', routes, 'show')).toMatchObject([
    { receiver: 'Admin.CartsController', line: 4 },
  ]);
  expect(await findUses('config/routes.rb', routes, 'pay')).toMatchObject([{ receiver: 'Admin.CartsController' }]);
  expect(await findUses('config/routes.rb', routes, 'destroy')).toEqual([]);
});

it.each([
  ['a.ts', 'const a = "é€";\n\nconst b = ;\n'],
  ['a.py', 'a = 1\n\nb = (1 2)\n'],
])('reports the line of the first syntax error in %s', async (path, text) => {
  expect((await parse(path, text)).errorLine).toBe(3);
});

it.each([
  ['a.js', "app.route({ method: 'GET', url: '/loans', handler });", 'GET /loans route 1-1'],
  ['a.test.js', 'describe(Cart.name, () => {});', 'Cart test 1-1'],
  ['a.test.js', "QUnit.test('lends', () => {});", 'lends test 1-1'],
  ['a.jsx', 'function A() { const pay = useEffectEvent(() => {}); }', 'A.pay function 1-1'],
])('outlines %s with %j', async (path, text, entry) => {
  expect(await outline(path, text)).toContain(entry);
});
