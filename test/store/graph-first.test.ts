import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { getImportGraph } from '../../src/graph/queries.js';
import { summarizeGraph } from '../../src/graph/summary.js';
import { Project } from '../../src/workspace/project.js';
import { makeProject } from '../support/project.js';
import { PEM, TOKENS } from '../support/secrets.js';
import { openProject, utf16 } from '../support/workspace.js';

const TOKEN = TOKENS[2][1];
const PADDING = '  // A comment that makes the project large enough for a separate pass for the graph.\n'.repeat(220);

const FILES = {
  'package.json': '{"name":"top","workspaces":["kit"],"main":"src/m0.ts"}',
  'kit/package.json': '{"name":"kit","main":"index.js"}',
  'kit/index.js': "class Tool {}\nmodule.exports = { Tool, lazy: () => require('./missing') };\n",
  'src/cart.ts': "import { Tool } from 'kit';\nexport class Cart { total() { return useTax(); } }\n",
  'src/broken.ts': "import './cart';\nexport class Broken { a() { f( }\n",
  'src/wide.ts': utf16("import * as shop from './cart';\r\nexport let cart: shop.Cart;\r\n"),
  'src/secret.ts': `import * as shop from './cart';\nexport function f() {\n  const password = 'shop.Hunter2x9Qz';\n  return '${TOKEN}';\n}\n`,
  'src/remote.ts': `import('https://example.test/${TOKEN}');\n`,
  'src/Page.vue': "<script setup>import './cart'</script>",
  'composables/tax.ts': 'export function useTax() {}\n',
  'notes.txt': PEM,
  'README.md': '# Shop\n',
  'logo.png': Buffer.from([0x89, 0, 1]),
  'query.sql': 'SELECT 1;\n',
  'j/Till.java': 'package j;\nclass Till { Bag bag; }',
  'j/Bag.java': 'package j;\npublic class Bag {}',
  ...Object.fromEntries(
    Array.from({ length: 110 }, (_, n) => [
      `src/m${n}.ts`,
      `import { Cart } from './cart.js';\nimport './m${(n + 1) % 110}.js';\nexport function f${n}() {\n${PADDING}}\n`,
    ]),
  ),
};
const NUXT = { 'package.json': '{"name":"top","dependencies":{"nuxt":"3"}}', 'nuxt.config.ts': 'export default {};\n' };

function switchToNewCache() {
  process.env.CODEBASE_TUI_CACHE_DIR = mkdtempSync(join(process.env.TEST_SCRATCH, 'cache-'));
}

function open(root) {
  const project = new Project(root);
  onTestFinished(() => project.close());
  return project;
}

function readGraph(index) {
  const graph = getImportGraph(index);
  return { summary: summarizeGraph(graph), files: graph.listFiles().map(({ hash: _, ...record }) => record) };
}

function readAll(index) {
  const files = [...index.records].map(([path, record]) => [path, [record, index.getFacts(path)]]);
  return { ...readGraph(index), files: Object.fromEntries(files), users: index.findFilesMentioning('useTax') };
}

async function indexInOnePass(root) {
  switchToNewCache();
  const project = open(root);
  return { graph: await project.withIndex(readGraph), all: await project.withIndex(readAll) };
}

test.each([
  ['a project', FILES, false],
  ['a project with auto-imports', { ...FILES, ...NUXT }, true],
])(
  'the graph of %s is the same before its outlines exist, and so is the index afterwards',
  async (_, files, isNuxt) => {
    const { root } = makeProject(files);
    const expected = await indexInOnePass(root);
    switchToNewCache();
    const first = open(root);
    expect(await first.withIndex(readGraph, 'graph')).toEqual(expected.graph);
    expect(first.index.ready).toBe(false);
    expect(first.index.getFacts('src/cart.ts') !== undefined).toBe(isNuxt);
    expect(getImportGraph(first.index).getImports('src/cart.ts').includes('composables/tax.ts')).toBe(isNuxt);
    expect((await first.index.getOutline('src/cart.ts')).symbols[0].children[0].name).toBe('total');

    const phases = new Set();
    const second = open(root);
    second.index.on('progress', (progress) => phases.add(progress?.phase));
    expect(await second.withIndex(readAll)).toEqual(expected.all);
    expect([...phases]).toEqual(['parsing', undefined]);
    expect(await first.withIndex(readAll)).toEqual(expected.all);
  },
);

test('the graph follows changes while outlines are missing, including a framework that is added', async () => {
  const { root, write } = makeProject(FILES);
  switchToNewCache();
  const project = open(root);
  await project.withIndex(readGraph, 'graph');
  write({ 'src/m1.ts': "import './broken';\nuseTax();\n", 'src/new.ts': "import './m2';\n", ...NUXT });
  const graph = await project.withIndex(readGraph, 'graph');
  const all = await project.withIndex(readAll);
  expect({ graph, all }).toEqual(await indexInOnePass(root));
});

test('the graph can be read while the outlines are being added', async () => {
  const { root } = makeProject(FILES);
  switchToNewCache();
  const [writer, reader] = [open(root), open(root)];
  const graph = await writer.withIndex(readGraph, 'graph');
  const phases = [];
  reader.index.on('progress', (progress) => phases.push(progress?.phase));
  await reader.scan();
  const whileAdding = new Promise((resolve) =>
    writer.index.once('progress', () => resolve(Promise.all([writer, reader].map(readGraphNow)))),
  );
  async function readGraphNow({ index }) {
    await index.updateGraph();
    return { ready: index.ready, graph: readGraph(index) };
  }
  await writer.refresh();
  expect(await whileAdding).toEqual([
    { ready: false, graph },
    { ready: false, graph },
  ]);
  expect(phases).toEqual([]);
});

test('the pass for the graph stores no secret', async () => {
  switchToNewCache();
  const project = open(makeProject(FILES).root);
  await project.refresh({ extent: 'graph' });
  const { folder } = project.index.storage;
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
  expect(stored.join()).toContain('https://example.test/[REDACTED]');
  for (const secret of [TOKEN, 'Hunter2x9Qz']) expect(stored.join().includes(secret), secret).toBe(false);
});

test('a watching process goes on to add the outlines', async () => {
  switchToNewCache();
  const { root, text } = await openProject(FILES, { watch: true });
  expect(await text()).toContain('Key types: Cart');
  const other = open(root);
  await other.refresh({ extent: 'graph' });
  expect(other.index.ready).toBe(true);
});
