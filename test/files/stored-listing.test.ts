import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TIMING } from '../../src/base/timing.js';
import * as candidates from '../../src/files/candidates.js';
import { ProjectFiles } from '../../src/files/project-files.js';
import { makeProject } from '../support/project.js';

function openStoredProject() {
  const files = { 'a.ts': '', 'lib/l.ts': '', 'lib/.gitignore': 'gen.ts\n', 'lib/gen.ts': '', 'nested/s.ts': '' };
  const project = makeProject(
    { ...files, '.gitignore': '*.log\nout/\n', 'logs/x.log': '', 'out/kept.ts': '' },
    { git: true },
  );
  project.sh('cd nested; git init -q; git add -A; git commit -qm first');
  project.sh(
    'mkdir -p empty/deep; ln -s a.ts link.ts; git add -A 2>/dev/null; git add -f out/kept.ts; git commit -qm first',
  );
  const home = makeProject();
  vi.stubEnv('HOME', home.root);
  const gitListings = vi.spyOn(candidates, 'addCandidates');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    gitListings.mockRestore();
  });
  const file = makeProject().path('listing.json');
  async function list(storedFile, ignore = []) {
    const files = new ProjectFiles(project.root, () => ({ ignore }), storedFile);
    await files.rescan();
    const stamps = files.paths.map((path) => [path, files.entries.get(path).stamp]);
    return {
      stamps,
      skipped: files.listSkipped(),
      warnings: files.listing.warnings,
      nested: files.listing.nestedRepositories,
    };
  }
  async function store() {
    await sleep(2 * TIMING.stampTick);
    await list(file);
  }
  return { ...project, file, list, store, gitListings };
}

test('the next process runs no git, and still sees an edit', async () => {
  const { sh, file, list, store, gitListings } = openStoredProject();
  await store();
  sh('echo more >> a.ts; echo 1 >> logs/x.log; truncate -s 33M lib/l.ts');
  gitListings.mockClear();
  const restored = await list(file);
  expect(gitListings).not.toHaveBeenCalled();
  expect(restored).toEqual(await list());
});

test.each([
  'touch new.ts',
  'touch empty/deep/new.ts',
  'touch logs/new.ts',
  'touch nested/new.ts',
  'mv lib moved',
  'rm a.ts; mkdir a.ts; touch a.ts/in.ts',
  'rm -r out',
  'ln -sfn nowhere link.ts',
  ': > lib/.gitignore',
  'echo "*" > lib/.aiignore',
  'git add -f logs/x.log',
  'git rm -q --cached out/kept.ts',
  'cd nested; touch .git/x; git rm -q --cached s.ts; echo s.ts > .git/info/exclude',
  'rm -rf nested/.git',
  'git rm -q --cached a.ts; echo a.ts > .git/info/exclude',
  'git sparse-checkout set lib',
  `mkdir ~/.claude; echo '{"permissions":{"deny":["Read(**/l.ts)"]}}' > ~/.claude/settings.json`,
  `mkdir lib/.claude; echo '{"permissions":{"deny":["Read(**/l.ts)"]}}' > lib/.claude/settings.json`,
  'mkdir -p ~/.gemini/policies; echo broken > ~/.gemini/policies/a.toml',
  'rm -rf .git',
])('a stored listing gives the result of a new one after `%s`', async (change) => {
  const { sh, file, list, store } = openStoredProject();
  await store();
  const before = await list(file);
  expect(existsSync(file)).toBe(true);
  sh(change);
  await sleep(2 * TIMING.stampTick);
  const after = await list(file);
  expect(after).toEqual(await list());
  expect(after).not.toEqual(before);
});

test('a listing is not reused with other rules or if it is damaged, and no hidden name is stored', async () => {
  const { file, list, store, write } = openStoredProject();
  await store();
  expect(await list(file, ['a.ts'])).toEqual(await list(undefined, ['a.ts']));
  writeFileSync(file, readFileSync(file, 'utf8').slice(0, 200));
  expect(await list(file)).toEqual(await list());
  write({ '.aiignore': 'merger*', 'merger-plan.md': '' });
  await store();
  expect(readFileSync(file, 'utf8')).not.toContain('merger');
});

test('a listing is not stored if a folder changed while git was listing it', async () => {
  const { file, store, write, gitListings } = openStoredProject();
  gitListings.mockImplementationOnce(async (...args) => {
    await candidates.addCandidates(...args);
    write({ 'lib/late.ts': '' });
    await sleep(2 * TIMING.stampTick);
  });
  await store();
  expect(existsSync(file)).toBe(false);
});
