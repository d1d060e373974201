// These tests run a watching process whose tree watcher reports nothing, as on a network mount.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TIMING } from '../../src/base/timing.js';
import * as chokidar from '../../src/files/chokidar.js';
import { Host } from '../../src/operations/host.js';
import { disablePolling } from '../support/polling.js';
import { makeProject } from '../support/project.js';

/** Linux's number for it. */
const FAT_FILE_SYSTEM = 0x4d44;

async function watchWithoutEvents({ root }, picks) {
  vi.spyOn(chokidar, 'startWatcher').mockResolvedValue({ close: async () => {} });
  const host = new Host(root);
  onTestFinished(async () => {
    await host.close();
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  const session = await host.session();
  await session.set(picks);
  await host.watch();
  await host.idle();
  return host;
}

async function readAnswers(host) {
  const { text } = await (await host.session()).context();
  return { text, graph: await host.graph.export(), skipped: host.project.files.listSkipped() };
}

/** Queries until no stamp is recent, so that the next change meets a process with every cache filled. */
async function fillCaches(host) {
  for (let round = 0; round < 2; round++) {
    await sleep(2 * TIMING.stampTick);
    await readAnswers(host);
  }
}

const CHANGES = [
  'chmod +x a.ts',
  'chmod -x a.ts',
  'echo more >> big.txt',
  'git checkout -q big.txt',
  'echo "let more;" >> nested/s.ts',
  'git add -f x.log',
  'git rm -q --cached x.log',
  'rm b.ts; ln -s a.ts b.ts',
  'ln -sfn lib link',
  'ln -sfn nowhere link',
  'ln -s .. parent',
  `echo '{"compilerOptions":{"paths":{"@/*":["./lib/*"]}}}' > tsconfig.json`,
  'echo "let one;" >> a.ts; git stash -q',
  'git stash pop -q',
  'touch -r a.ts time.log; sed s/one/two/ a.ts > new.log; cat new.log > a.ts; touch -r time.log a.ts',
  'git commit -qam second',
  'git checkout -qb other HEAD~1',
  'mv lib moved',
  'echo moved > .git/info/exclude',
  'git init -q clone; echo "let k;" > clone/k.ts',
  'rm -rf clone/.git',
  'rm b.ts; mkdir b.ts; echo "let d;" > b.ts/d.ts',
  'rm -rf .git',
];

test('after each kind of change, a picked diff, the graph and the skipped files equal those of a new process', async () => {
  disablePolling();
  const sources = { 'a.ts': "import '@/l';\n", 'b.ts': 'let b;\n', 'lib/l.ts': 'let l;\n', 'nested/s.ts': 'let s;\n' };
  const project = makeProject({ ...sources, '.gitignore': '*.log\ntsconfig.json\n', 'x.log': 'line\n' }, { git: true });
  project.sh('cd nested; git init -q; git add -A; git commit -qm first');
  project.sh('truncate -s 33M big.txt; ln -s nested link; git add -A 2>/dev/null; git commit -qm first');
  const host = await watchWithoutEvents(project, ['diff:work', 'lib']);
  for (const change of CHANGES) {
    await fillCaches(host);
    project.sh(change);
    const [live, cold] = [await readAnswers(host), new Host(project.root)];
    expect(live, change).toEqual(await readAnswers(cold).finally(() => cold.close()));
  }
});

test('a new file is seen on a disk where a folder keeps its times', async () => {
  disablePolling();
  const { statSync } = fs;
  vi.spyOn(fs, 'statSync').mockImplementation((...args) => {
    const stats = statSync(...args);
    return stats?.isDirectory() ? Object.assign(stats, { dev: -1, size: 0, mtimeMs: 1, ctimeMs: 1 }) : stats;
  });
  vi.spyOn(fs, 'statfsSync').mockReturnValue({ type: FAT_FILE_SYSTEM });
  syncBuiltinESMExports();
  const project = makeProject({ 'lib/a.ts': '' }, { git: true });
  const host = await watchWithoutEvents(project, ['lib']);
  await fillCaches(host);
  project.write({ 'lib/b.ts': 'export let added;\n' });
  expect(await host.tools.readSymbol('added')).toMatchObject({ file: 'lib/b.ts' });
});

test('context.md catches up with an edit although nothing asks for it', async () => {
  const project = makeProject({ 'a.ts': 'let one;\n' }, { git: true });
  await watchWithoutEvents(project, ['a.ts']);
  project.write({ 'a.ts': 'let two;\n' });
  // Skip the wait for the next comparison, which is longer on a busy machine.
  await sleep(2 * TIMING.stampTick);
  vi.spyOn(Date, 'now').mockImplementation(() => performance.timeOrigin + performance.now() + 60_000);
  await expect.poll(project.context).toContain('let two;');
});
