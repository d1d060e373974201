// The fixtures are what users have stored. They are never edited: a new format gets a folder of its own.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject } from '../support/project.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/v1/${name}`, import.meta.url), 'utf8');
const picksOf = ({ resources }) => resources.map(({ name, level }) => `${name} ${level}`);

const project = makeProject({
  'codebase.config.json': fixture('codebase.config.json'),
  '.codebase/session.json': fixture('session.json'),
  'persona/SOUL.md': 'soul text',
  'persona/USER.md': 'user text',
  'README.md': 'readme text\n',
  'DRAFT.md': 'draft text\n',
  'src/cart.ts': 'export class Cart {\n  total() {\n    return 7;\n  }\n}\n',
  'src/old.ts': 'export function retired() {}\n',
  'src/hidden.ts': 'export function concealed() {}\n',
  'lib/money.ts': 'export type Money = number;\n\nconst third = 3;\nconst fourth = 4;\n',
});

test('a version 1 session opens whole', () => {
  const listing = project.json('list');
  expect(picksOf(listing)).toEqual([
    'notes whole',
    'src map',
    '*.json tree',
    'src/cart.ts#Cart.total whole',
    'lib/money.ts#Money whole',
    'lib/money.ts#L3-4 whole',
  ]);
  expect(listing).toMatchObject({ budget: 24_000, excluded: ['src/old.ts'] });
  expect([listing.resources[3].by, listing.resources[4].dependencyOf]).toEqual(['agent', ['src']]);
  const context = project.ok('show', 'context');
  expect(context).toMatch(/soul text.*readme text.*type Money.*fourth.*return 7/s);
  expect(context).not.toMatch(/user text|draft text|retired|concealed/);
  expect(project.json('undo')).toMatchObject({ budget: 16_000, resources: [{ name: 'notes' }] });
});

test('a version 1 config opens whole', () => {
  expect(picksOf(project.json('list', '--session', 'second'))).toEqual(['lib tree', 'code/cart map']);
  expect(picksOf(project.json('preset', 'load', 'money', '--session', 'second'))).toEqual([
    'lib whole',
    'src/cart.ts#Cart map',
  ]);
});
