import { expect, test } from 'vitest';
import { proposeChecks } from '../../../src/review/checks/proposals.js';
import { openReview } from '../support.js';

async function propose(files) {
  const { host } = openReview(files, { git: false });
  await host.project.scan();
  return proposeChecks(host.project.files);
}

const summarize = (checks) =>
  Object.entries(checks).map(([name, { command, when }]) => `${name}: ${command.join(' ')}${when ? ` (${when})` : ''}`);
const packageJson = (name, ...dependencies) =>
  JSON.stringify({ name, devDependencies: Object.fromEntries(dependencies.map((one) => [one, '*'])) });

test('each language in a monorepo gets its tools, in its folder', async () => {
  const checks = await propose({
    'web/package.json': packageJson('web', 'typescript', 'vitest'),
    'web/tsconfig.json': '// comment\n{}',
    'svc/go.mod': 'module shop\n',
    'rs/Cargo.toml': '[workspace]\n',
    'rs/cart/Cargo.toml': '[package]\n',
    'py/pyproject.toml': '[tool.mypy]\nfiles = ["src"]\n[tool.ruff]\n[tool.pytest.ini_options]\n',
    'py/.venv/bin/mypy': '',
    'examples/demo/go.mod': 'module demo\n',
  });
  expect(summarize(checks)).toEqual([
    'tsc:web: npx --no-install tsc --noEmit',
    'vitest:web: npx --no-install vitest run {tests} (manual)',
    'go:svc: go build -gcflags=-e -o /dev/null ./...',
    'go-vet:svc: go vet ./...',
    'go-test:svc: go test ./... (manual)',
    'cargo:rs: cargo check --workspace --all-targets --keep-going',
    'cargo-test:rs: cargo test --workspace (manual)',
    'mypy:py: .venv/bin/mypy',
    'ruff:py: ruff check --no-fix',
    'pytest:py: pytest {tests} (manual)',
  ]);
  expect(checks['cargo:rs']).toMatchObject({ cwd: 'rs', files: ['rs/**/*.rs', 'rs/**/Cargo.toml'] });
});

test('a tsconfig.json that selects no files is passed over for those that do', async () => {
  const checks = await propose({
    'package.json': packageJson('top', 'typescript'),
    'tsconfig.json': '{ "compilerOptions": {} }',
    'app/package.json': packageJson('app', 'core'),
    'app/tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.node.json" }, { "path": "../core" }] }',
    'core/package.json': packageJson('core'),
    'core/tsconfig.json': '{}',
    'core/tests/tsconfig.json': '{}',
  });
  expect(summarize(checks)).toEqual([
    'tsc-node:app: npx --no-install tsc --noEmit -p tsconfig.node.json',
    'tsc:core: npx --no-install tsc --noEmit',
    'tsc:core/tests: npx --no-install tsc --noEmit',
  ]);
  expect(checks['tsc-node:app'].files.map((glob) => glob.split('/')[0])).toEqual(['app', 'core']);
});

test.each(['', 'null', '[1', '{"devDependencies": 5}'])('a package.json of %j proposes nothing', async (text) => {
  expect(await propose({ 'package.json': text, 'tsconfig.json': text })).toEqual({});
});

test('a tsconfig.json beside its own src is proposed, although there are packages below it', async () => {
  const checks = await propose({
    'package.json': packageJson('top', 'typescript'),
    'tsconfig.json': '{ "exclude": ["site"] }',
    'src/index.ts': '',
    'site/package.json': packageJson('site'),
    'site/tsconfig.json': '{}',
    'demo/react/tsconfig.json': '{}',
  });
  expect(Object.keys(checks)).toEqual(['tsc', 'tsc:site']);
});
