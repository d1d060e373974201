import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { resolveFileName } from '../../src/files/bare-names.js';
import { ProjectFiles } from '../../src/files/project-files.js';
import { openReview } from '../review/support.js';
import { resolveImports } from '../support/languages.js';
import { makeProject } from '../support/project.js';
import { openProject } from '../support/workspace.js';

/** Makes stats below `root` succeed for any case and normalization of a name, as they do on macOS. */
function ignoreSpelling(root) {
  const fold = (name) => name.normalize().toLowerCase();
  const respell = (path) => {
    if (typeof path !== 'string' || !path.startsWith(`${root}/`) || fs.existsSync(path)) return path;
    const folder = respell(dirname(path));
    const names = fs.existsSync(folder) && fs.statSync(folder).isDirectory() ? fs.readdirSync(folder) : [];
    return join(folder, names.find((name) => fold(name) === fold(basename(path))) ?? basename(path));
  };
  for (const name of ['lstatSync', 'statSync']) {
    const original = fs[name];
    vi.spyOn(fs, name).mockImplementation((path, ...rest) => original(respell(path), ...rest));
  }
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
}

async function listProject(files, setup) {
  const project = makeProject(files, { git: true });
  project.sh(setup);
  ignoreSpelling(project.root);
  const listed = new ProjectFiles(project.root, () => ({ ignore: [] }));
  await listed.sync();
  await vi.waitUntil(async () => {
    const before = listed.listing;
    await listed.sync();
    return listed.listing === before;
  });
  return { ...project, listed };
}

test.each([
  ['tracked', 'git config core.ignorecase true; git add -A'],
  ['tracked, with core.ignorecase off', 'git config core.ignorecase false; git add -A'],
  ['untracked', 'git config core.ignorecase true'],
])('a rename that changes only the case replaces the old name (%s)', async (_, setup) => {
  const { sh, listed } = await listProject({ 'Menu.ts': '', 'Views/Home/page.ts': '' }, setup);
  sh('mv Menu.ts menu.ts');
  await listed.sync();
  expect(listed.paths).toEqual(['Views/Home/page.ts', 'menu.ts']);
  sh('mv Views views');
  await listed.sync();
  expect(listed.paths).toEqual(['menu.ts', 'views/Home/page.ts']);
  sh('mv menu.ts Menu.ts');
  await listed.sync();
  expect(listed.paths).toEqual(['Menu.ts', 'views/Home/page.ts']);
});

test('a name that is decomposed on disk is listed once, and its events are applied', async () => {
  const [composed, decomposed] = ['NFC', 'NFD'].map((form) => 'résumé.md'.normalize(form));
  // The exclude rule stands in for git on macOS, which does not report the decomposed name as untracked.
  const setup = `git add -A; mv ${composed} ${decomposed}; echo ${decomposed} >> .git/info/exclude`;
  const { write, listed } = await listProject({ [composed]: '' }, setup);
  write({ [decomposed]: 'text' });
  await listed.recheck([decomposed]);
  expect([...listed.entries].map(([path, { size }]) => [path, size])).toEqual([[composed, 4]]);
});

test('an ignored file does not take the place of a deleted one whose name differs in case', async () => {
  const { root, sh } = makeProject({ '.gitignore': 'notes.md\n', 'NOTES.md': '' }, { git: true });
  sh('git add -Af; rm NOTES.md; touch notes.md');
  const isCaseSensitive = !fs.existsSync(join(root, 'NOTES.md'));
  const listed = new ProjectFiles(root, () => ({ ignore: [] }));
  await listed.rescan();
  expect(listed.entries.has('notes.md')).toBe(!isCaseSensitive);
});

test('a diff shows a rename that git has not seen, with its edit', async () => {
  const text = 'one\ntwo\nthree\nfour\n';
  const { sh, review } = openReview({ 'Menu.txt': text });
  sh('git config core.ignorecase true; mv Menu.txt menu.txt; echo five >> menu.txt');
  const { files } = await review.getDiff('diff:work');
  expect(files).toMatchObject([{ path: 'menu.txt', from: 'Menu.txt', added: 1, removed: 0 }]);
});

test('a typed path may have any spelling that the disk accepts', async () => {
  const path = `${'Café'.normalize('NFC')}/${'Résumé.md'.normalize('NFD')}`;
  const { listed } = await listProject({ [path]: '', 'src/Menu.ts': '' }, 'git add -A');
  const listedPath = listed.paths[0];
  expect(listed.findPath('SRC/menu.ts')).toBe('src/Menu.ts');
  expect(listed.findPath('café/résumé.md')).toBe(listedPath);
  expect(resolveFileName(listed, 'Résumé.md'.normalize('NFC'))).toBe(listedPath);
});

test('a typed path in the wrong case is found only on a disk that ignores case', async () => {
  const { root } = makeProject({ 'Menu.ts': '' });
  const listed = new ProjectFiles(root, () => ({ ignore: [] }));
  await listed.rescan();
  expect(listed.findPath('menu.ts')).toBe(fs.existsSync(join(root, 'menu.ts')) ? 'Menu.ts' : undefined);
});

test('a picked file stays in the context after a rename that changes only the case', async () => {
  const { root, session, sh, text } = await openProject({ 'Menu.ts': 'let menu;\n' }, { git: true });
  sh('git config core.ignorecase true; git add -A; git commit -qm first');
  ignoreSpelling(root);
  await session.enable(['Menu.ts']);
  sh('mv Menu.ts menu.ts');
  expect(await text()).toMatch(/menu\.ts.*let menu;/s);
});

test('an import with other case or accents resolves only on a disk that ignores them', async () => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/ui/Button.tsx': '',
    'src/Forms/index.ts': '',
    'src/cafe\u0301.ts': '',
    'src/main.ts': "import './UI/button.js'; import '@/forms'; import './caf\u00e9'; import './ui/menu';",
  };
  const { root } = makeProject(files);
  const ignoresCase = fs.existsSync(`${root}/SRC`);
  if (!ignoresCase) expect((await resolveImports(files, root)).edges).toEqual([]);
  ignoreSpelling(root);
  const { edges, unresolved } = await resolveImports(files, root);
  expect(edges.map((edge) => edge.split(' -> ')[1])).toEqual([
    'src/Forms/index.ts',
    'src/cafe\u0301.ts',
    'src/ui/Button.tsx',
  ]);
  expect(unresolved).toEqual(['src/main.ts: ./ui/menu']);
});
