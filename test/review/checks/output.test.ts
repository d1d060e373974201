// The files in fixtures/check-output are what each tool printed for project.json there, a monorepo with one folder for
// each language: tsc 6.0, ESLint 9.39, Biome 2.6, Vitest 4.1, Jest 29.7, pyright 1.1.414, mypy 2.3, Ruff 0.16,
// pytest 9.1, Go 1.26 and Cargo 1.95.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OutputReader } from '../../../src/review/checks/read-output.js';
import { openReview } from '../support.js';

const readFixture = (name) => readFileSync(join(import.meta.dirname, '../../fixtures/check-output', name), 'utf8');

async function read(files, cwd, output) {
  const { root, host } = openReview(files, { git: false });
  await host.project.scan();
  return new OutputReader(host.project.files, cwd).readErrors(output.replaceAll('/project', root), 1);
}

const format = (errors) => errors.map(({ file, line, text }) => `${file}:${line} ${text}`);

const TSC = [
  "web/src/(shop)/my page.ts:1 TS2322: Type 'string' is not assignable to type 'number'.",
  "web/src/cart.ts:5 TS2345: Argument of type '{ cents: string; }' is not assignable to parameter of type '{ cents: number; }'.",
  "web/src/cart.ts:6 TS2322: Type 'number' is not assignable to type 'string'.",
];
const RUFF = [
  'py/shop/cart.py:1 F401 `os` imported but unused',
  'py/shop/cart.py:5 F821 Undefined name `missing`',
  'py/test_load.py:1 F401 `gone` imported but unused',
];
const GO_CALL = 'svc/cart/cart.go:6 not enough arguments in call to Total';

test.each([
  ['tsc', 'web', TSC],
  ['tsc-pretty', 'web', TSC],
  [
    'eslint',
    'web',
    [
      "web/src/lint.js:3 Unexpected 'debugger' statement (no-debugger)",
      "web/src/lint.js:4 'missing' is not defined (no-undef)",
    ],
  ],
  [
    'biome',
    'web',
    [
      'web/src/lint.js:3 This is an unexpected use of the debugger statement. (lint/suspicious/noDebugger)',
      'web/src/lint.js:4 Using == may be unsafe if you are relying on type coercion. (lint/suspicious/noDoubleEquals)',
      'web/src/lint.js:0 Formatter would have printed the following content: (format)',
    ],
  ],
  [
    'vitest',
    'web',
    [
      "web/src/load.test.js:1 Error: Cannot find module './gone.js' imported from web/src/load.test.js",
      'web/src/cart.test.js:5 adds: AssertionError: expected 2 to be 3 // Object.is equality',
      "web/src/half.js:1 halves: TypeError: Cannot read properties of null (reading 'cents')",
    ],
  ],
  ['jest', 'api', ['api/sum.test.js:3 sum › adds: expect(received).toBe(expected) // Object.is equality']],
  [
    'pyright',
    'py',
    [
      'py/shop/cart.py:5 "missing" is not defined (reportUndefinedVariable)',
      'py/shop/cart.py:12 Type "int" is not assignable to declared type "str"',
      `py/shop/cart.py:12 Argument of type "Literal['5']" cannot be assigned to parameter "cents" of type "int" in function "total"`,
    ],
  ],
  [
    'mypy',
    'py',
    [
      'py/shop/cart.py:5 Name "missing" is not defined  [name-defined]',
      'py/shop/cart.py:12 Incompatible types in assignment (expression has type "int", variable has type "str")  [assignment]',
      'py/shop/cart.py:12 Argument 1 to "total" has incompatible type "str"; expected "int"  [arg-type]',
    ],
  ],
  ['ruff', 'py', RUFF],
  ['ruff-concise', 'py', RUFF],
  [
    'pytest',
    'py',
    [
      "py/test_load.py:1 ERROR collecting test_load.py: ModuleNotFoundError: No module named 'gone'",
      'py/test_cart.py:6 test_adds: assert (1 + 1) == 3',
      "py/test_cart.py:10 test_halves: AttributeError: 'NoneType' object has no attribute 'cents'",
    ],
  ],
  ['go-build', 'svc', [GO_CALL, 'svc/cart/cart.go:6 undefined: missing']],
  ['go-vet', 'svc', [GO_CALL]],
  ['go-test', 'svc', ['svc/tax/tax_test.go:6 TestRate: got 7, want 19']],
  [
    'cargo-check',
    'rs/cart',
    [
      'rs/cart/src/lib.rs:4 E0425: cannot find value `missing` in this scope',
      'rs/cart/src/lib.rs:4 E0061: this function takes 1 argument but 0 arguments were supplied',
      'rs/cart/src/lib.rs:6 E0308: mismatched types',
    ],
  ],
  ['cargo-test', 'rs', ['rs/tax/src/lib.rs:4 adds: assertion `left == right` failed']],
])('the errors of %s, run in %s, are located', async (tool, cwd, expected) => {
  const [files, output] = [JSON.parse(readFixture('project.json')), readFixture(`${tool}.txt`)];
  expect(format(await read(files, cwd, output))).toEqual(expected);
  expect(format(await read(files, cwd, output.replaceAll('\n', '\r\n')))).toEqual(expected);
});

test('warnings count only if nothing else made the tool fail', async () => {
  const warning = 'a.ts:1:1: warning: unused\na.ts:1:1: note: declared here\n';
  expect(format(await read({ 'a.ts': '' }, '', warning))).toEqual(['a.ts:1 unused']);
  expect(format(await read({ 'a.ts': '' }, '', `${warning}error: linking failed\n`))).toEqual([
    ':0 failed with exit code 1',
  ]);
});

test("a script's own format is located, and Python's warnings are no errors", async () => {
  const output = 'a.py:2 too long\n  /project/a.py:3: DeprecationWarning: old\n';
  expect(format(await read({ 'a.py': '' }, '', output))).toEqual(['a.py:2 too long']);
});

test('a secret that a message quotes from its line is redacted', async () => {
  const files = { 'a.ts': "const dbPassword = 'x7Kq92mZpL4w';\n" };
  const errors = await read(files, '', `a.ts(1,7): error TS1: The value '"x7Kq92mZpL4w"' is no number.`);
  expect(format(errors)).toEqual(['a.ts:1 TS1: The value [REDACTED] is no number.']);
});

test('a failure outside the project is one error with the end of the log', async () => {
  const output = `${'noise\n'.repeat(100)}/usr/lib/x.py:3: error: broken in /project/a.ts\n`;
  const [{ file, log }, ...rest] = await read({ 'a.ts': '' }, '', output);
  expect([file, rest, log.split('\n').length]).toEqual(['', [], 40]);
  expect(log).toMatch(/error: broken in a\.ts$/);
});

test('no secret and nothing of a hidden file is shown', async () => {
  const token = `ghp_${'aB3dE5gH7jK9'.repeat(3)}`;
  const files = { '.aiignore': 'private/\n', 'private/plan.ts': 'merger', '.env': 'PIN=hunter2\n', 'a.ts': '' };
  const located = [
    `a.ts(1,1): error: bad ${token} from private/plan.ts`,
    'private/plan.ts(1,1): error: merger',
    '.env:1: PIN=hunter2',
  ];
  const hidden = ':0 reports an error in a hidden or withheld file';
  expect(format(await read(files, '', located.join('\n')))).toEqual([
    'a.ts:1 bad [REDACTED] from [hidden file]',
    hidden,
    hidden,
  ]);
  expect((await read(files, '', `sent ${token}\n.env:PIN=hunter2`))[0].log).toBe('sent [REDACTED]');
  expect((await read(files, '', 'merger\n  in /project/private/plan.ts'))[0].log).toMatch(
    /^\(The output names a hidden file/,
  );
});

test('a log that names a hidden file with spaces in its path is not shown', async () => {
  const files = { '.aiignore': 'my plans/\n', 'my plans/next year.py': 'merger' };
  const [{ log }] = await read(files, '', '  File "/project/my plans/next year.py", line 1\n    merger\nNameError');
  expect(log).toMatch(/^\(The output names a hidden file/);
});
