import { expect, test } from 'vitest';
import { formatGraphSummary } from '../../src/graph/summary-text.js';
import { openProject } from '../support/workspace.js';

const createFiles = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

const FERRY = {
  'ferry/app.py': 'from fastapi import FastAPI\nfrom ferry.api import trips\napp = FastAPI()\n',
  'ferry/api/trips.py': 'from ferry.core.models import Trip\n@router.get("/trips")\ndef trips() -> Trip: pass\n',
  'ferry/core/models.py': `${[...'ABCDEFG'].map((name) => `class Draft${name}: pass\n`).join('')}class Trip: pass\n`,
  'ferry/core/fares.py': 'from ferry.core.models import Trip\ndef fare(trip: Trip): pass\n',
  'bin/backup': '#!/bin/sh\necho\n',
  'examples/demo.py': 'if __name__ == "__main__":\n    pass\n',
  ...createFiles(30, (n) => [`ferry/migrations/m${n}.py`, 'class Migration: pass\n']),
  ...createFiles(20, (n) => [`locales/l${n}.py`, 'WORDS = {}\n']),
};

test('entry points start with the application, and a file that nothing imports comes last', async () => {
  const { workspace } = await openProject(FERRY);
  const paths = (await workspace.graph.entry()).entryPoints.map(({ path }) => path);
  expect(paths.slice(0, 4)).toEqual(['ferry/app.py', 'ferry/api/trips.py', 'bin/backup', 'examples/demo.py']);
  expect(paths.slice(4)).toContain('ferry/core/fares.py');
  expect(paths.join()).not.toContain('migrations');
  expect(formatGraphSummary(await workspace.graph.summary())).not.toMatch(/Entry points:.*locales/);
});

test('a package called samples is not an example', async () => {
  const main = 'class Main { public static void main(String[] args) {} }\n';
  const { workspace } = await openProject({ gradlew: '#!/bin/sh\n', 'src/main/java/io/samples/Main.java': main });
  expect((await workspace.graph.entry()).entryPoints[0].path).toBe('src/main/java/io/samples/Main.java');
});

test('modules and key types are ordered by weight, and reflect an edit that changes no import', async () => {
  const { workspace, project } = await openProject(FERRY);
  const { modules, types } = await workspace.graph.summary();
  const folders = modules.map(({ folder }) => folder);
  expect(folders.indexOf('ferry/core')).toBeLessThan(folders.indexOf('locales'));
  expect(types[0]).toEqual({ name: 'Trip', path: 'ferry/core/models.py' });
  for (const path of ['ferry/api/trips.py', 'ferry/core/fares.py'])
    project.write({ [path]: FERRY[path].replaceAll('Trip', 'DraftG') });
  expect((await workspace.graph.summary()).types[0].name).toBe('DraftG');
});

test('an ordinary edit changes only counts', async () => {
  const { workspace, project } = await openProject(FERRY);
  const formatWithoutCounts = async () =>
    formatGraphSummary(await workspace.graph.summary()).replace(/\d[\d.,]*k?/g, '');
  const before = await formatWithoutCounts();
  project.write({ 'ferry/core/models.py': `class Unused: pass\n${FERRY['ferry/core/models.py']}${'\n'.repeat(2000)}` });
  expect(await formatWithoutCounts()).toBe(before);
});

test('every programming language is counted, and the unanalyzed ones are named', async () => {
  const { workspace } = await openProject({
    'a.zig': 'const a = 1;\n',
    'b.zig': 'const b = 1;\n',
    'c.lua': 'local c = 1\n',
    'd.py': 'd = 1\n',
    'README.md': '# Notes\n',
  });
  expect(formatGraphSummary(await workspace.graph.summary())).toMatch(
    /4 lines of code: zig 2, lua 1, python 1\n.*\nUnsupported.*: zig\nOutlines only.*: lua\n/,
  );
});

test("a script's key types count the files that import them by name, through a barrel or as a member", async () => {
  const { workspace, project } = await openProject({
    'src/shop/types.ts': 'export class Bag {}\nexport interface Cart {}\nexport type Till = 1;\n',
    'src/shop/index.ts': "export * from './types';\n",
    'src/a.ts': "import type { Till as Desk } from './shop/types';\n",
    'src/b.ts': "import { type Cart, type Till } from './shop';\n",
    'src/c.ts': "import * as shop from './shop';\nlet till: shop.Till;\n",
    ...createFiles(4, (n) => [`src/other${n}.ts`, "import { Bag } from 'library';\n"]),
    ...createFiles(4, (n) => [`src/a${n}.test.ts`, "import { Bag } from './shop';\n"]),
  });
  const listKeyTypes = async () => (await workspace.graph.summary()).types.map(({ name }) => name);
  expect(await listKeyTypes()).toEqual(['Till', 'Cart', 'Bag']);
  project.write(createFiles(6, (n) => [`src/new${n}.ts`, "import { Box } from './shop';\n"]));
  expect(await listKeyTypes()).toEqual(['Till', 'Cart', 'Bag']);
  project.write({ 'src/shop/types.ts': 'export class Box {}\nexport interface Cart {}\nexport type Till = 1;\n' });
  expect(await listKeyTypes()).toEqual(['Box', 'Till', 'Cart']);
});
