// These tests query a watching process immediately after a change, without waiting for the watcher.
import { renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as candidates from '../../src/files/candidates.js';
import * as chokidar from '../../src/files/chokidar.js';
import { Host } from '../../src/operations/host.js';
import { changes } from '../../src/operations/review/changes.js';
import { Scope } from '../../src/operations/scope.js';
import { makeProject } from '../support/project.js';

async function watchProject(files, { git = true, before = 'true', hasEvents = false } = {}) {
  const project = makeProject(files, { git });
  project.sh(before);
  const host = new Host(project.root);
  onTestFinished(() => host.close());
  onTestFinished(() => vi.restoreAllMocks());
  if (!hasEvents) vi.spyOn(chokidar, 'startWatcher').mockResolvedValue({ close: async () => {} });
  await host.watch();
  const listings = vi.spyOn(candidates, 'addCandidates');
  const paths = () => host.project.withIndex(({ files }) => files.paths, 'files');
  /** Whether a query makes git list the whole project. */
  const causesListing = async (query = paths) => {
    listings.mockClear();
    await query();
    return listings.mock.calls.length > 0;
  };
  const waitUntilSettled = () => expect.poll(causesListing).toBe(false);
  await host.idle();
  await waitUntilSettled();
  return { ...project, host, paths, causesListing, waitUntilSettled };
}

async function getState({ project, graph }) {
  return { graph: await graph.export(), skipped: project.files.listSkipped(), paths: project.files.paths };
}

describe('when no event arrives', () => {
  test('an edit, a new file and a deletion show at once, with no new listing', async () => {
    const { host, write, sh, causesListing } = await watchProject({ 'src/a.ts': '', 'src/b.ts': '', 'src/c.ts': '' });
    write({ 'src/a.ts': "import './[new]';\n", 'src/[new].ts': "import './c';\n" });
    sh('rm src/b.ts');
    let graph: object | undefined;
    expect(await causesListing(async () => (graph = await host.graph.export()))).toBe(false);
    expect(graph).toMatchObject({
      files: [{ path: 'src/[new].ts' }, { path: 'src/a.ts' }, { path: 'src/c.ts' }],
      edges: [{ to: 'src/c.ts' }, { to: 'src/[new].ts' }],
    });
  });

  test('a new file that a rule hides is not listed, and one that fixes a broken link adds the link', async () => {
    const rules = { '.gitignore': '*.log\n', '.aiignore': '*.csv\n', 'a.ts': '' };
    const { write, sh, paths } = await watchProject(rules, { before: 'ln -s later.ts link.ts' });
    for (const name of ['a.log', 'a.csv']) {
      write({ [name]: '' });
      expect(await paths()).not.toContain(name);
    }
    write({ 'later.ts': '' });
    expect(await paths()).toContain('link.ts');
    sh('rm later.ts');
    expect(await paths()).not.toContain('link.ts');
  });

  test('a file is seen in a folder that was empty or held only ignored files', async () => {
    const files = { '.gitignore': '*.log\n', 'logs/a.log': '' };
    const { write, paths, causesListing } = await watchProject(files, { before: 'mkdir -p empty/deep' });
    write({ 'logs/b.log': '' });
    expect(await causesListing()).toBe(false);
    write({ 'empty/deep/a.ts': '', 'logs/b.ts': '' });
    expect(await paths()).toEqual(['.gitignore', 'empty/deep/a.ts', 'logs/b.ts']);
  });

  test('a tracked file that a rule ignores is seen when it returns', async () => {
    const files = { '.gitignore': 'out\n', 'out/a.js': '' };
    const { sh, paths } = await watchProject(files, { before: 'git add -f out' });
    sh('rm out/a.js');
    expect(await paths()).not.toContain('out/a.js');
    sh('touch out/a.js');
    expect(await paths()).toContain('out/a.js');
  });

  test('ignore files that are not listed themselves take effect', async () => {
    const files = { '.gitignore': '.aiignore\n', 'lib/a.ts': '', 'tmp/.gitignore': '*\n', 'tmp/b.ts': '' };
    const { write, paths, waitUntilSettled } = await watchProject(files);
    write({ 'lib/.aiignore': 'a.ts\n' });
    expect(await paths()).toEqual(['.gitignore']);
    await waitUntilSettled();
    write({ 'tmp/.gitignore': '.gitignore\n' });
    expect(await paths()).toEqual(['.gitignore', 'tmp/b.ts']);
  });

  test('a file that was too large is listed once it has shrunk', async () => {
    const { sh, paths } = await watchProject({ 'a.ts': '' }, { before: 'truncate -s 40M big.txt' });
    sh('echo small > big.txt');
    expect(await paths()).toContain('big.txt');
  });

  test('an edit is seen among more than 10,000 files', async () => {
    const before = 'mkdir many; cd many; seq -f %g.txt 10050 | xargs touch';
    const { host, write } = await watchProject({ 'a.ts': 'export let one;\n' }, { before });
    write({ 'a.ts': 'export let two;\n' });
    expect(await host.tools.readSymbol('two')).toMatchObject({ file: 'a.ts' });
  });

  test('a picked diff and `changes` have the latest edits', async () => {
    const { host, write } = await watchProject({ 'a.ts': '' }, { before: 'git add -A; git commit -qm start' });
    const session = await host.session();
    await session.set(['diff:work']);
    write({ 'a.ts': 'let edited;\n' });
    expect((await session.context()).text).toContain('+let edited;');
    write({ 'b.ts': 'let added;\n' });
    const { json } = await changes(new Scope({ caller: 'user', host }), {});
    expect(json.files.map(({ path }) => path)).toEqual(['a.ts', 'b.ts']);
  });

  test('a write that causes no event is seen', async () => {
    const [{ host, path }, elsewhere] = [await watchProject({ 'a.ts': 'export let one;\n' }), makeProject()];
    elsewhere.sh(`ln '${path('a.ts')}' twin; echo 'export let two;' >> twin`);
    expect(await host.tools.readSymbol('two')).toMatchObject({ file: 'a.ts' });
  });
});

describe('with or without events', () => {
  test.each([
    [true, true],
    [true, false],
    [false, true],
    [false, false],
  ])(
    'immediately after any sequence of changes, a query equals a cold run (git: %s, events: %s)',
    async (git, hasEvents) => {
      const start = {
        'keep.ts': "import './a';\n",
        'lib/keep.ts': '',
        'lib/deep/keep.ts': '',
        '.gitignore': '*.log\n',
      };
      const project = await watchProject(start, { git, hasEvents, before: 'mkdir empty; ln -s lib/b.ts link.ts' });
      const path = fc.constantFrom('a.ts', 'b.ts', 'a.log', 'lib/b.ts', 'lib/index.ts', 'lib/deep/c.ts', 'empty/d.ts');
      const content = fc.constantFrom("import './b';", "import './lib';", "export * from '../a';", '');
      const rules = fc.constantFrom('.gitignore', 'lib/.aiignore');
      const script = fc.constantFrom(
        'mkdir -p new/deep',
        'rm -rf new',
        'mv lib moved; cp -a moved lib; rm -r moved',
        'mkdir -p inner; cd inner; git init -q; mkdir -p dist',
        git ? 'git add -Af -- . :!inner' : 'mkdir -p dist',
      );
      const change = fc.oneof(
        { weight: 14, arbitrary: fc.tuple(fc.constant('write'), path, content) },
        { weight: 6, arbitrary: fc.tuple(fc.constant('remove'), path) },
        { weight: 4, arbitrary: fc.tuple(fc.constant('rename'), path, path) },
        { weight: 2, arbitrary: fc.tuple(fc.constant('write'), rules, fc.constantFrom('deep/', 'b.ts', '*.log')) },
        { weight: 2, arbitrary: fc.tuple(fc.constant('reshape'), script) },
      );
      let fileCount = 0;
      const actions = {
        write: (file, text) => project.write({ [file]: `${text}\n` }),
        remove: (file) => rmSync(project.path(file), { force: true }),
        rename: (from, to) => project.read(from) !== undefined && renameSync(project.path(from), project.path(to)),
        // Once the listing is current again, each folder gets a file that only the folder's stamp can reveal.
        async reshape(commands) {
          project.sh(commands);
          await project.waitUntilSettled();
          project.sh(`for it in new/deep lib/deep inner/dist; do [ ! -d $it ] || touch $it/n${fileCount++}.ts; done`);
        },
      };
      await fc.assert(
        fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (changes) => {
          for (const [action, ...args] of changes) await actions[action](...args);
          const live = await getState(project.host);
          const cold = new Host(project.root, { scanOnce: true });
          expect(live).toEqual(await getState(cold).finally(() => cold.close()));
        }),
        { seed: 7, numRuns: 50, endOnFailure: true },
      );
    },
  );
});
