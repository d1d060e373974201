import { describe, expect, test } from 'vitest';
import { getFindingsAfter, getProblemsAfter } from './problems/support.js';

const TS = {
  'loan.ts':
    'export function lend(days: number) {\n  return days;\n}\nexport class Shelf {\n  count() {\n    return 1;\n  }\n}\n',
  'index.ts': "export * from './loan';\n",
  'desk.ts':
    "import { lend, Shelf } from './index';\n\nlend(1);\nexport const size = (shelf: Shelf) => shelf.count();\n",
};
const PY = {
  'lib/__init__.py': '',
  'lib/loan.py':
    'def lend(days):\n    return days\n\nclass Shelf:\n    def count_all(self):\n        return 1\n    def show(self):\n        return self.count_all()\n',
  'lib/desk.py': 'from lib import loan\n\nloan.lend(1)\n',
};
const GO = {
  'go.mod': 'module lib\n',
  'loan.go': 'package lib\n\nfunc lend() int { return 1 }\n\nfunc min(a, b int) int { return a }\n',
  'desk.go': 'package lib\n\nfunc serve() int { return lend() }\n\nfunc least() int { return min(1, 2) }\n',
};
const RUST = {
  'Cargo.toml': '[package]\nname = "lib"\n',
  'src/lib.rs': 'mod loan;\n\nfn serve() {\n    loan::lend();\n}\n',
  'src/loan.rs': 'pub fn lend() {}\n',
};
const JAVA = {
  'lib/Loan.java': 'package lib;\nclass Loan {\n  static int lend() { return 1; }\n}\n',
  'lib/Desk.java': 'package lib;\nclass Desk {\n  int serve() { return Loan.lend(); }\n}\n',
};

describe('a problem is reported for', () => {
  test.each([
    ['a renamed function', TS, { 'loan.ts': ['lend', 'borrow'] }, 'removed symbol: desk.ts:3 still calls lend'],
    [
      'a removed export',
      TS,
      { 'loan.ts': ['export function', 'function'] },
      'removed symbol: desk.ts:3 still calls lend',
    ],
    ['a renamed method', TS, { 'loan.ts': ['count', 'length'] }, 'removed symbol: desk.ts:4 still calls count'],
    [
      'a call through a module',
      PY,
      { 'lib/loan.py': ['lend', 'borrow'] },
      'removed symbol: lib/desk.py:3 still calls lend',
    ],
    [
      'a call on self',
      PY,
      { 'lib/loan.py': ['count_all', 'size'] },
      'removed symbol: lib/loan.py:8 still calls count_all',
    ],
    [
      'a removed import',
      PY,
      { 'lib/desk.py': ['from lib import loan', ''] },
      'removed symbol: lib/desk.py:3 still uses loan',
    ],
    ['a Go package', GO, { 'loan.go': ['lend', 'borrow'] }, 'removed symbol: desk.go:3 still calls lend'],
    ['a deleted Go file', GO, { 'loan.go': null }, 'removed symbol: desk.go:3 still calls lend'],
    ['a Rust path', RUST, { 'src/loan.rs': ['lend', 'borrow'] }, 'removed symbol: src/lib.rs:4 still calls lend'],
    [
      'a Java method',
      JAVA,
      { 'lib/Loan.java': ['lend', 'borrow'] },
      'removed symbol: lib/Desk.java:3 still calls lend',
    ],
    ['a deleted file', TS, { 'index.ts': null }, 'unresolved import: desk.ts:1 still imports ./index, which is gone'],
    [
      'a mistyped import',
      TS,
      { 'desk.ts': ['./index', './indx'] },
      'unresolved import: desk.ts:1 imports ./indx, which does not exist',
    ],
    [
      'a mistyped module',
      PY,
      { 'lib/desk.py': ['\n\n', '\nfrom lib.fees import fee\n'] },
      'unresolved import: lib/desk.py:2 imports lib.fees, which does not exist',
    ],
    [
      'a new cycle',
      TS,
      { 'loan.ts': [/^/, "import { size } from './desk';\n"] },
      'cycle: loan.ts:1 now imports desk.ts, which imports it back, through index.ts',
    ],
    [
      'a deleted top-level module',
      { 'fees.py': 'def fee():\n    pass\n', 'main.py': 'from fees import fee\n' },
      { 'fees.py': null },
      'unresolved import: main.py:1 still imports fees, which is gone',
    ],
    [
      'a deleted file behind an alias',
      {
        'tsconfig.json': '{"compilerOptions":{"paths":{"@/*":["./src/*"]}}}',
        'src/fees.ts': 'export {};\n',
        'src/a.ts': "import '@/fees';\n",
      },
      { 'src/fees.ts': null },
      'unresolved import: src/a.ts:1 still imports @/fees, which is gone',
    ],
    ['a missing bracket', TS, { 'loan.ts': ['return days;', 'return (days;'] }, 'syntax: loan.ts:2 no longer parses'],
    ['a missing colon', PY, { 'lib/loan.py': ['(days):', '(days)'] }, 'syntax: lib/loan.py:1 no longer parses'],
  ])('%s', async (_, files, changes, problem) => {
    expect(await getProblemsAfter(files, changes)).toEqual([problem]);
  });
});

describe('no problem is reported for', () => {
  const LEND = /export function lend.*?\n}\n/s;
  test.each([
    ['a rename with its callers', TS, { 'loan.ts': ['lend', 'borrow'], 'desk.ts': [/lend/g, 'borrow'] }],
    [
      'a move behind the same index',
      TS,
      { 'loan.ts': [LEND, ''], 'index.ts': [/$/, 'export const lend = (days) => 1;\n'] },
    ],
    ['a name that a library may provide', TS, { 'loan.ts': [LEND, "export * from 'loans';\n"] }],
    [
      'a method that a library may provide',
      TS,
      { 'loan.ts': [/Shelf {.*/s, "Shelf extends Base {}\nimport { Base } from 'shelves';\n"] },
    ],
    ['a function that a library provides', TS, { 'loan.ts': [LEND, "export { lend } from 'loans';\n"] }],
    [
      'a function that moved between scripts',
      { 'a.js': 'function show() {}\nshow();\n', 'b.js': '' },
      { 'a.js': 'show();\n', 'b.js': 'function show() {}\n' },
    ],
    [
      'a deleted file of a Go package that never resolved',
      {
        'main.go': 'package main\n\nimport "example.com/app/cmd"\n',
        'cmd/a.go': 'package cmd\n',
        'cmd/b.go': 'package cmd\n',
      },
      { 'cmd/b.go': null },
    ],
    [
      'a function that moved into a callback',
      { 'a.ts': "import 'x';\nfunction show() {}\nsuite('a', () => {\n  show();\n});\n" },
      { 'a.ts': "import 'x';\nsuite('a', () => {\n  function show() {}\n  it('b', () => show());\n});\n" },
    ],
    ['a removed helper that shadowed a built-in', GO, { 'loan.go': [/func min.*/, ''] }],
    ['a function that a macro defines', RUST, { 'src/loan.rs': 'make!(lend);\n' }],
    ['a module that defines names dynamically', PY, { 'lib/loan.py': ['lend(days)', '__getattr__(days)'] }],
    [
      'an optional import',
      PY,
      { 'lib/desk.py': [/$/, 'try:\n    from .fast import run\nexcept ImportError:\n    pass\n'] },
    ],
    ['an import of build output', { ...TS, '.gitignore': 'made/\n' }, { 'desk.ts': [/$/, "import './made/api';\n"] }],
    ['an import that was broken before', { 'a.ts': "import './gone';\n" }, { 'a.ts': [/$/, 'export {};\n'] }],
    ['a file that was broken before', { 'a.ts': 'let a = (;\n' }, { 'a.ts': [/$/, 'let b;\n'] }],
    ['a broken fixture', TS, { 'test/fixtures/bad.ts': 'let a = (;\n' }],
    ['a cycle of type imports', TS, { 'loan.ts': [/^/, "import type { size } from './desk';\n"] }],
    [
      'a cycle that existed before',
      {
        'a.ts': "import { b } from './b';\nexport const a = 1;\n",
        'b.ts': "import { a } from './a';\nexport const b = 1;\n",
      },
      { 'a.ts': ["'./b'", "'./b.js'"] },
    ],
  ])('%s', async (_, files, changes) => {
    expect(await getProblemsAfter(files, changes)).toEqual([]);
  });
});

test('the callers of a changed signature are listed unless they were edited, with the tests that reach it', async () => {
  const files = {
    ...TS,
    'kiosk.ts': "import { lend } from './loan';\nexport function quick() {\n  return lend(\n    1,\n  );\n}\n",
    'test/flow.test.ts': "import { quick } from '../kiosk';\nquick();\n",
    'test/other.test.ts': "import { Shelf } from '../loan';\nnew Shelf();\n",
  };
  const changes = { 'loan.ts': ['days: number', 'days: string'], 'kiosk.ts': ['1,', "'1',"] };
  expect(await getFindingsAfter(files, changes)).toEqual({
    problems: [],
    unchanged_callers: [{ file: 'desk.ts', line: 3, of: 'loan.ts#lend' }],
    tests: ['test/flow.test.ts'],
  });
  expect((await getFindingsAfter(files, { 'loan.ts': ['return days', 'return 2'] })).unchanged_callers).toEqual([]);
});

test('a mention of a removed name is listed even if it is not a certain problem', async () => {
  const files = { 'loan.rb': 'class Loan\n  def late_fee\n  end\nend\n', 'show.html.erb': '<%= @loan.late_fee %>\n' };
  expect(await getFindingsAfter(files, { 'loan.rb': ['late_fee', 'penalty'] })).toMatchObject({
    problems: [],
    unread: [{ of: 'late_fee', files: ['show.html.erb'] }],
  });
});

test('a call that is certainly wrong is a problem, and not an unchanged caller', async () => {
  expect(await getFindingsAfter(TS, { 'loan.ts': ['days: number', 'days: number, fee: number'] })).toMatchObject({
    problems: [{ kind: 'arguments', file: 'desk.ts', line: 3, text: 'lend needs 2 arguments, got 1' }],
    unchanged_callers: [],
  });
});

test.each([
  ['a new signature', ['text: string', 'text: number']],
  ['a rename', ['parse', 'read']],
])('after %s, a common word is listed only where it may be the function', async (_, change) => {
  const files = {
    'query.ts': 'export function parse(text: string) {}\nexport const other = 1;\n',
    'config.ts': "import { other } from './query';\nJSON.parse('1');\nrun('git rev-parse', 'parse');\n",
    'yaml.ts': "import { other } from './query';\nimport { parse } from 'yaml';\nparse('');\n",
    'unrelated.ts': 'export const read = (schema) => schema.parse(1);\n',
    'package-lock.json': '{ "packages": { "node_modules/parse": { "bin": "parse" } } }\n',
    'release.sh': 'git rev-parse HEAD\n',
    'ci.yml': 'steps: ["parse"]\n',
    'notes.md': 'We parse it with `JSON.parse(text)`.\n',
    'README.md': 'Call `parse(text)`.\n',
    'page.html': '<p>{{ parse(text) }}</p>\n',
    'spy.test.ts': "import * as module from './query';\nvi.spyOn(module, 'parse');\n",
  };
  const { unread } = await getFindingsAfter(files, { 'query.ts': change });
  expect(unread.flatMap(({ files }) => files).sort()).toEqual(['README.md', 'page.html', 'spy.test.ts']);
});

describe('the tests of broken code are listed after the rename of', () => {
  const files = {
    ...TS,
    'test/flow.test.ts': "import { size } from '../desk';\nsize(null);\n",
    'test/direct.test.ts': "import { lend } from '../loan';\nlend(1);\n",
  };
  test.each([
    ['a function', files, { 'loan.ts': ['lend', 'borrow'] }, ['test/direct.test.ts', 'test/flow.test.ts']],
    [
      'a function whose old name stays in a comment',
      files,
      { 'loan.ts': ['export function lend', '// Was lend.\nexport function borrow'] },
      ['test/direct.test.ts', 'test/flow.test.ts'],
    ],
    ['a method', files, { 'loan.ts': ['count', 'length'] }, ['test/flow.test.ts']],
    ['a file', files, { 'loan.ts': null, 'credit.ts': TS['loan.ts'] }, ['test/direct.test.ts', 'test/flow.test.ts']],
    [
      'a Python function',
      { ...PY, 'tests/test_flow.py': 'from lib import desk\n' },
      { 'lib/loan.py': ['lend', 'borrow'] },
      ['tests/test_flow.py'],
    ],
    [
      'a Go function',
      { ...GO, 'flow_test.go': 'package lib\n\nfunc TestFlow() { lend() }\n' },
      { 'loan.go': ['lend', 'borrow'] },
      ['flow_test.go'],
    ],
  ])('%s', async (_, project, changes, tests) => {
    expect((await getFindingsAfter(project, changes)).tests).toEqual(expect.arrayContaining(tests));
  });
});
