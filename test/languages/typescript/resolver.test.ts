import { describe, expect, it } from 'vitest';
import { typescript } from '../../../src/languages/typescript/index.js';
import { resolveImports } from '../../support/languages.js';

const json = JSON.stringify;
const importing = (...specifiers) => specifiers.map((specifier) => `import '${specifier}';`).join('\n');
const emptyFiles = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
const listTargets = ({ edges }) => edges.map((edge) => edge.split(' -> ')[1]);

describe('relative imports', () => {
  it('resolves a compiled file name to its source without a tsconfig', async () => {
    const files = emptyFiles(
      'a.ts',
      'B.tsx',
      'c.mts',
      'd.model.ts',
      'e/index.js',
      'f.ts',
      'f.js',
      'f/index.ts',
      'G.vue',
      'h.json',
    );
    const result = await resolveImports({
      ...files,
      'main.ts': importing('./a.js', './B.js', './c.mjs', './d.model.js', './e', './f', './G', './h'),
    });
    expect(listTargets(result)).toEqual([
      'B.tsx',
      'G.vue',
      'a.ts',
      'c.mts',
      'd.model.ts',
      'e/index.js',
      'f.ts',
      'h.json',
    ]);
  });

  it('finds assets, and never leaves the root or guesses', async () => {
    const main = importing(
      './a.css',
      './b.svg?raw',
      'raw-loader!./c.txt',
      './gone',
      '../project/a.css',
      './A.css',
      './node_modules/x',
    );
    const result = await resolveImports({ ...emptyFiles('a.css', 'b.svg', 'c.txt', 'other/gone.ts'), 'main.ts': main });
    expect(listTargets(result)).toEqual(['a.css', 'b.svg', 'c.txt']);
    expect(result.unresolved).toEqual(['main.ts: ./gone', 'main.ts: ../project/a.css', 'main.ts: ./A.css']);
  });

  it('links an importer to the script that runs as well as to its types', async () => {
    const { edges } = await resolveImports({
      ...emptyFiles('a.js', 'a.d.ts'),
      'b.js': importing('./a.js'),
      'c.ts': importing('./a'),
    });
    expect(edges).toEqual(['b.js -> a.d.ts', 'b.js -> a.js', 'c.ts -> a.d.ts', 'c.ts -> a.js']);
  });

  it('links a test to the modules that it mocks, and to their files in __mocks__', async () => {
    const { edges, unresolved } = await resolveImports({
      ...emptyFiles('a.ts', 'b.ts', 'c.ts', '__mocks__/a.ts', '__mocks__/b.ts'),
      'x.test.ts':
        "vi.mock('./a');\njest.mock('./b', () => jest.requireActual('./c'));\njest.mock('./virtual', () => 1);",
    });
    expect(listTargets({ edges })).toEqual(
      ['__mocks__/a.ts', 'a.ts', 'b.ts', 'c.ts'].map((path) => `${path} (dynamic)`),
    );
    expect(unresolved).toEqual([]);
  });

  it('honors rootDirs and moduleSuffixes', async () => {
    const config = json({ compilerOptions: { rootDirs: ['src', 'gen'], moduleSuffixes: ['.ios', ''] } });
    const files = { ...emptyFiles('gen/api.ts', 'src/ui.ts', 'src/ui.ios.ts'), 'tsconfig.json': config };
    expect(listTargets(await resolveImports({ ...files, 'src/main.ts': importing('./api', './ui') }))).toEqual([
      'gen/api.ts',
      'src/ui.ios.ts',
      'src/ui.ts',
    ]);
  });
});

describe('configs', () => {
  it('takes aliases from the referenced config that includes the file', async () => {
    const config = (folder) =>
      `\ufeff{ // ${folder}\n"compilerOptions": {"paths": {"~/*": ["./${folder}/*"],},}, "include": ["${folder}/**/*.ts"],}`;
    const { edges } = await resolveImports({
      'tsconfig.json': json({
        files: [],
        references: [{ path: './tsconfig.web.json' }, { path: './tsconfig.api.json' }],
      }),
      'tsconfig.web.json': config('web'),
      'tsconfig.api.json': config('api'),
      ...emptyFiles('web/log.ts', 'api/log.ts'),
      'web/main.ts': importing('~/log'),
      'api/main.ts': importing('~/log'),
    });
    expect(edges).toEqual(['api/main.ts -> api/log.ts', 'web/main.ts -> web/log.ts']);
  });

  it('extends files, workspace packages and installed packages', async () => {
    const result = await resolveImports({
      'package.json': json({ workspaces: ['tools/*'] }),
      'tools/config/package.json': json({ name: '@x/config' }),
      'tools/config/base.json': json({ compilerOptions: { paths: { '@/*': ['${configDir}/src/*'] } } }),
      'node_modules/strict/tsconfig.json': json({ compilerOptions: { baseUrl: '../../app/lib' } }),
      'app/shared.json': json({ extends: ['@x/config/base', 'strict', 'not-installed'] }),
      'app/jsconfig.json': json({ extends: './shared' }),
      'app/main.js': importing('@/a', '@/logo.svg', 'b'),
      ...emptyFiles('app/src/a.js', 'app/src/logo.svg', 'app/lib/b.js'),
    });
    expect([listTargets(result), result.warnings]).toEqual([['app/lib/b.js', 'app/src/a.js', 'app/src/logo.svg'], []]);
  });

  it.each([
    ['{\n"compilerOptions": {,', /^tsconfig.json: it is not valid JSON \(.* on line 2\)/],
    [json({ extends: './base.json' }), /extends \.\/base.json, which does not exist/],
    [json({ extends: './tsconfig.json' }), /circular "extends" of tsconfig\.json/],
  ])('warns about the config %j and still resolves imports', async (config, warning) => {
    const result = await resolveImports({ 'tsconfig.json': config, 'a.ts': importing('./b'), 'b.ts': '' });
    expect([result.edges, result.warnings]).toEqual([['a.ts -> b.ts'], [expect.stringMatching(warning)]]);
  });

  it('tolerates fields of the wrong type', async () => {
    const result = await resolveImports({
      'tsconfig.json': json({
        extends: 1,
        references: [null, 2],
        include: {},
        compilerOptions: { paths: { a: 1, 'b/*/*': [''] }, baseUrl: [] },
      }),
      'package.json': json({
        name: 1,
        workspaces: ['', 2],
        main: {},
        bin: [null],
        exports: 3,
        imports: 'x',
        dependencies: [],
      }),
      'a.ts': importing('./b', 'a', '#c', 'b/1/2', 'constructor'),
      'b.ts': '',
    });
    expect(result.edges).toEqual(['a.ts -> b.ts']);
  });

  it('leaves circular "imports" entries unresolved', async () => {
    const manifest = json({ imports: { '#a': '#b', '#b': '#a' } });
    expect((await resolveImports({ 'package.json': manifest, 'a.ts': importing('#a') })).unresolved).toEqual([
      'a.ts: #a',
    ]);
  });

  it('distinguishes an external package from an alias to a missing file', async () => {
    const { unresolved, edges } = await resolveImports({
      'tsconfig.json': json({ compilerOptions: { paths: { '@app/*': ['./src/*'] } } }),
      'package.json': json({ dependencies: { '@app/sdk': '1' }, imports: { '#fetch': { node: 'undici' } } }),
      'src/main.ts': importing(
        'fs',
        'node:test',
        'react',
        '@app/sdk',
        '#fetch',
        'virtual:pwa',
        '@app/gone',
        '@/x',
        '#y',
        'widgets/a',
      ),
      ...emptyFiles('src/react.ts', 'src/widgets/a.ts'),
    });
    expect([edges, unresolved.map((line) => line.split(' ')[1])]).toEqual([
      [],
      ['@app/gone', '@/x', '#y', 'widgets/a'],
    ]);
  });
});

describe('workspaces', () => {
  const geometry = {
    'package.json': json({ workspaces: ['libs/*'] }),
    'libs/geo/package.json': json({
      name: '@x/geo',
      bin: { geo: 'out/cli.js' },
      exports: { './area': { types: './out/area.d.ts', default: './out/area.js' }, './css/*': './styles/*' },
      imports: { '#pi': './out/pi.js' },
    }),
    'libs/geo/tsconfig.json': json({ compilerOptions: { rootDir: 'code', outDir: 'out' } }),
    'libs/geo/code/area.ts': importing('#pi'),
    'libs/geo/code/cli.ts': importing('@x/geo/area'),
    ...emptyFiles('libs/geo/code/pi.ts', 'libs/geo/styles/a.css'),
    'app.ts': importing('@x/geo/area', '@x/geo/css/a.css', '@x/geo/code/pi'),
  };

  it.each([
    ['unbuilt', {}],
    [
      'built and installed',
      emptyFiles('libs/geo/out/area.js', 'libs/geo/out/area.d.ts', 'libs/geo/out/pi.js', 'node_modules/@x/geo/area.js'),
    ],
  ])('resolves exports and imports to source when %s', async (_, built) => {
    const { edges, unresolved, entryPoints } = await resolveImports({ ...geometry, ...built });
    expect(edges).toEqual([
      'app.ts -> libs/geo/code/area.ts',
      'app.ts -> libs/geo/styles/a.css',
      'libs/geo/code/area.ts -> libs/geo/code/pi.ts',
      'libs/geo/code/cli.ts -> libs/geo/code/area.ts',
    ]);
    expect(unresolved).toEqual(['app.ts: @x/geo/code/pi']);
    expect(entryPoints).toEqual([
      { path: 'libs/geo/code/cli.ts', reason: 'bin in libs/geo/package.json' },
      { path: 'libs/geo/code/area.ts', reason: 'exports in libs/geo/package.json' },
    ]);
  });

  it('links what an install would link, and nothing else', async () => {
    const member = (name, more = {}) => ({
      [`p/${name}/package.json`]: json({ name, version: '2.0.0', main: 'dist/index.js', ...more }),
      [`p/${name}/src/index.ts`]: '',
    });
    const result = await resolveImports({
      'pnpm-workspace.yaml': 'packages:\n  # ours\n  - \'p/*\'\n  - "!p/skipped"\ncatalog:\n  - vendor/*\n',
      ...member('plain'),
      ...member('bundled', { main: 'dist/bundled.cjs.js' }),
      ...member('skipped'),
      ...member('pinned'),
      'vendor/local/package.json': json({ name: 'other', main: 'lib/main' }),
      ...emptyFiles('vendor/local/lib/main.js', 'vendor/local/src/main.js'),
      'package.json': json({ dependencies: { pinned: '^1.0.0', local: 'file:vendor/local', lost: 'workspace:*' } }),
      'app.ts': importing('plain', 'bundled', 'skipped', 'pinned', 'local', 'lost'),
    });
    expect(listTargets(result)).toEqual(['p/bundled/src/index.ts', 'p/plain/src/index.ts', 'vendor/local/lib/main.js']);
    expect(result.unresolved).toEqual(['app.ts: lost']);
  });

  it.each([
    [['src'], 'p/src/index.ts'],
    [['index.ts', 'src'], 'p/index.ts'],
  ])('infers the source root of a build that includes %j', async (include, source) => {
    const result = await resolveImports({
      'package.json': json({ workspaces: { packages: ['p'] } }),
      'p/package.json': json({ name: 'p', main: 'dist/index.js' }),
      'p/tsconfig.json': json({ include, compilerOptions: { outDir: 'dist' } }),
      ...emptyFiles('p/index.ts', 'p/src/index.ts'),
      'app.ts': importing('p'),
    });
    expect(listTargets(result)).toEqual([source]);
  });

  it('picks the export by how the module is loaded', async () => {
    const manifest = json({ name: 'dual', exports: { import: './a.mjs', require: './a.cjs' } });
    const { edges } = await resolveImports({
      'package.json': manifest,
      ...emptyFiles('a.mjs', 'a.cjs'),
      'b.js': "import 'dual';",
      'c.js': "require('dual');",
    });
    expect(edges).toEqual(['b.js -> a.mjs', 'c.js -> a.cjs']);
  });
});

it('detects tests and tool configs by their paths', () => {
  const tests = ['a.test.ts', 'a.spec.jsx', '__tests__/a.js', 'test/a.js', 'integration-tests/a.ts'];
  const configs = ['vite.config.ts', 'web/.eslintrc.cjs', 'karma.conf.js'];
  const all = [...tests, ...configs, 'src/latest.ts', 'src/app.config.ts', 'config.ts', 'contests/spec.ts'];
  expect([all.filter(typescript.isTest), all.filter(typescript.isConfig)]).toEqual([tests, configs]);
});
