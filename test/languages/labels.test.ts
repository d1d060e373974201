import { describe, expect, it } from 'vitest';
import { isLabelKind } from '../../src/languages/facts.js';
import { findSymbolsByPath, flattenSymbols } from '../../src/languages/symbols.js';
import { outline, parse } from '../support/languages.js';

async function listLabels(path, text) {
  const symbols = flattenSymbols((await parse(path, text)).symbols);
  return symbols
    .filter(({ symbol }) => isLabelKind(symbol.kind))
    .map(({ symbol, nodePath }) => `${symbol.kind} ${nodePath}`);
}

describe('routes', () => {
  it.each([
    ['a.js', "shop.get('/carts', list);\nshop.post('/carts', auth, async () => {});", ['GET /carts', 'POST /carts']],
    ['a.ts', "new Hono()\n  .get('/a', (c) => c)\n  .put('/b', (c) => c);", ['GET /a', 'PUT /b']],
    ['a.ts', "const all = [\n{ path: 'till', component: Till }, { path: 'a.txt', size: 1 }];", ['all.till']],
    ['a.tsx', 'const App = () => (\n  <Route path="/till" element={<Till />} />\n);', ['App./till']],
    [
      'a.go',
      'package a\nfunc (s S) add() {\n\tr.GET("/a", h)\n\thttp.HandleFunc("POST /b", h)\n}',
      ['S.add.GET /a', 'S.add.POST /b'],
    ],
    ['a.js', "app.get(['/a', '/b'], list);\ncache.get(['/c'], load);", ['GET /a, /b']],
    ['a.cs', 'app.MapGet("/carts", () => 1);', ['GET /carts']],
    ['a.kt', 'fun Route.all() {\n  route("/v1") {\n    get("/a") { go() }\n  }\n}', ['all./v1', 'all./v1.GET /a']],
    ['a.rs', 'fn app() {\n    Router::new().route("/a", get(list));\n}', ['app./a']],
    [
      'a.php',
      "<?php\nRoute::prefix('admin')->group(function () {\n  Route::get('users', $f);\n});",
      ['admin', 'admin.GET users'],
    ],
    ['urls.py', 'urlpatterns = [\n    path("carts/", views.carts),\n]', ['urlpatterns.carts/']],
    ['a.rb', "get '/carts' do\n  render :carts\nend", ['GET /carts']],
    ['a.ex', 'defmodule R do\n  scope "/" do\n    get "/a", C, :index\n  end\nend', ['R./', 'R./.GET /a']],
  ])('are listed in %s: %j', async (path, text, routes) => {
    expect(await listLabels(path, text)).toEqual(routes.map((name) => `route ${name}`));
  });

  it.each([
    [
      'a.js',
      "axios.post('/carts', cart); const r = await api.get('/carts', options); seen.get('/a'); $.get('/a', () => {});",
    ],
    ['CartTest.php', "<?php\nfunction test_add() {\n  $this->post('/carts', ['id' => 1]);\n}"],
    ['a.go', 'package a\nfunc f() {\n\tres, _ := http.Post("/a", kind, body)\n\tclient.Get("/a", h)\n}'],
  ])('exclude HTTP client requests in %s', async (path, text) => {
    expect(await listLabels(path, text)).toEqual([]);
  });
});

describe('tests', () => {
  it.each([
    ['a.test.ts', "describe('cart', () => {\n  it.each([1])('adds', () => {});\n  pattern.test('a', () => {});\n});"],
    ['a_spec.rb', "RSpec.describe 'cart' do\n  let(:a) { 1 }\n  it 'adds' do\n    get '/a'\n  end\nend"],
    ['a.php', "<?php\ndescribe('cart', function () {\n  it('adds', fn () => 1);\n});"],
    ['a_spec.lua', 'describe("cart", function()\n  it("adds", function() end)\nend)'],
  ])('are named by their titles in %s', async (path, text) => {
    expect(await listLabels(path, text)).toEqual(['test cart', 'test cart.adds']);
  });

  it('are found by name only if no declaration has that name', async () => {
    const { symbols } = await parse(
      'a.test.ts',
      "function total() {}\ntest('total', () => {});\ntest('sum', () => {});",
    );
    expect(['total', 'sum'].map((name) => findSymbolsByPath(symbols, name).map(({ symbol }) => symbol.kind))).toEqual([
      ['function'],
      ['test'],
    ]);
  });
});

it('lists the declarations of a Rails model and schema', async () => {
  const model =
    'class Cart < Base\n  has_many :items\n  validates :total\n  scope :open, -> { where(a: 1) }\n  def a\n    log :a\n  end\nend';
  expect(await outline('cart.rb', model)).toEqual([
    ...['Cart class 1-8', 'Cart.items property 2-2', 'Cart.validates total block 3-3'],
    ...['Cart.open method 4-4', 'Cart.a method 5-7'],
  ]);
  const schema = 'Schema.define do\n  create_table "carts" do |t|\n    t.string "a"\n  end\nend';
  expect(await listLabels('schema.rb', schema)).toEqual(['block define', 'block define.create_table carts']);
});

it.each([
  ['a.py', '@app.get(\n    "/carts",  # all\n)\n@override\ndef carts(): pass', ['@app.get("/carts")']],
  ['a.ts', "@Controller('carts')\nexport class Carts {}", ["@Controller('carts')"]],
  ['A.java', '@SuppressWarnings("a") @Entity class A {}', ['@Entity']],
  ['a.rs', '#[allow(unused)]\n#[derive(Clone)]\nstruct A;', ['#[derive(Clone)]']],
  ['a.swift', '@MainActor\nclass A: @unchecked Sendable {}', ['@MainActor']],
])('lists decorators, except those meant for tools, in %s', async (path, text, decorators) => {
  expect((await parse(path, text)).symbols[0].decorators).toEqual(decorators);
});

it.each([
  ['main.py', 'app = FastAPI()', 'application'],
  ['main.ts', 'NestFactory.create(App);', 'application'],
  ['App.kt', 'class App : Application()', 'application'],
  ['carts.py', '@router.post("/")\ndef add(): pass', 'routes'],
  ['carts.js', "express.Router().get('/', () => {});", 'routes'],
  ['app/carts/page.tsx', 'export default 1;', 'page'],
  ['cart.py', '@mock.patch("a.b")\ndef total(): pass', undefined],
])('detects whether %s is a framework entry point', async (path, text, entry) => {
  expect((await parse(path, text)).entry).toBe(entry);
});
