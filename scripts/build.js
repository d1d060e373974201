// Builds dist/. With --types it also writes the library's type declarations.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { O200K_TOKEN_SPLIT_REGEX as WORD_PATTERN } from 'gpt-tokenizer/encodingParams/constants';
import { writeDeclarations } from './declarations.js';
import { assertInkReplaced, getInkReplacement, INK_FILE } from './ink-replacements.js';
import { addLauncher } from './launcher.js';
import { collectLicenses } from './licences.js';
import { buildTokenTable, VOCABULARY } from './token-table.js';
import { wasmImports } from './wasm-imports.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

const WORKER = 'index-worker.cjs';

/** Each bundle loads only what its job needs. A dynamic import of another bundle's entry stays an import. */
const BUNDLES = {
  'commands/cli/start.ts': 'start.cjs',
  'commands/cli/main.ts': 'cli.cjs',
  'commands/hook/main.ts': 'hook.cjs',
  'commands/mcp/serve.ts': 'mcp.mjs',
  'commands/pane/open.tsx': 'pane.mjs',
  'commands/pane/engine-worker.ts': 'engine-worker.cjs',
  'src/store/worker.ts': WORKER,
  'src/files/encodings.ts': 'encodings.cjs',
  'src/languages/problems/checkers.ts': 'checkers.mjs',
  'src/session/terminal-screen.ts': 'terminal-screen.mjs',
  'src/review/checks/supervisor.ts': 'check-supervisor.cjs',
  'src/index.ts': 'index.js',
};

const listGrammars = (folder, names) => names.map((name) => `node_modules/${folder}/tree-sitter-${name}.wasm`);
const GRAMMARS = [
  ...listGrammars('@vscode/tree-sitter-wasm/wasm', ['bash', 'c-sharp', 'go', 'java', 'php', 'python', 'ruby', 'rust']),
  ...listGrammars('@tree-sitter-grammars/tree-sitter-kotlin', ['kotlin']),
  ...listGrammars('@cursorless/tree-sitter-wasms/out', ['dart', 'elixir', 'hcl', 'lua', 'scala', 'swift']),
];

const separateBundles = {
  name: 'separate-bundles',
  setup(builder) {
    const stem = (path) => path.replace(/\.[jt]sx?$/, '');
    const outputs = new Map(Object.entries(BUNDLES).map(([entry, output]) => [stem(resolve(entry)), output]));
    builder.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const output = kind === 'dynamic-import' && outputs.get(stem(resolve(resolveDir, path)));
      return output ? { path: `./${output}`, external: true } : undefined;
    });
  },
};

const replaceInkFiles = {
  name: 'replace-ink-files',
  setup(builder) {
    builder.onLoad({ filter: INK_FILE }, ({ path }) => ({ contents: getInkReplacement(path) }));
  },
};

const DEFINE_REQUIRE = "import{createRequire as $require}from'node:module';const require=$require(import.meta.url);";

function bundle(entry, output) {
  const commonJs = output.endsWith('.cjs');
  const library = output === 'index.js';
  return build({
    entryPoints: [entry],
    outfile: `dist/${output}`,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    format: commonJs ? 'cjs' : 'esm',
    mainFields: ['module', 'main'],
    // The library shares its user's zod. The programs carry a trimmed copy, which loads faster.
    external: Object.keys(manifest.dependencies).filter((name) => library || name !== 'zod'),
    minifyWhitespace: !library,
    minifySyntax: true,
    define: {
      'process.env.NODE_ENV': '"production"',
      ...(commonJs && { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' }),
    },
    banner: commonJs ? {} : { js: `${DEFINE_REQUIRE}${library ? "require('../bin/check-node.js');" : ''}` },
    plugins: [separateBundles, replaceInkFiles, wasmImports],
    // These load the command bundle with require, because import() cannot see the exports behind its launcher.
    supported: { 'dynamic-import': output !== 'hook.cjs' && output !== 'start.cjs' },
    metafile: true,
    logLevel: 'warning',
  });
}

const withTypes = process.argv.includes('--types');
mkdirSync('dist', { recursive: true });
// A quick build keeps the types, which a project that links to this checkout still needs.
for (const name of readdirSync('dist')) if (withTypes || name !== 'types') rmSync(`dist/${name}`, { recursive: true });
const bundles = await Promise.all(Object.entries(BUNDLES).map(([entry, output]) => bundle(entry, output)));
for (const grammar of GRAMMARS) cpSync(grammar, `dist/grammars/${basename(grammar)}`);

writeFileSync('dist/o200k.table', buildTokenTable());
writeFileSync('dist/o200k.pattern', JSON.stringify([WORD_PATTERN.source, WORD_PATTERN.flags]));

// The index version is a hash of the code that fills the index, so that no build reads another's.
const indexCode = [
  `dist/${WORKER}`,
  'dist/encodings.cjs',
  'src/store/tables.ts',
  'src/store/link-tables.ts',
  'src/store/meta-table.ts',
  'src/store/text/text-index.ts',
  ...GRAMMARS,
];
const indexHash = indexCode.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'));
writeFileSync('dist/index-version', String(indexHash.digest().readUInt32BE() >>> 1 || 1));

await addLauncher('dist/cli.cjs', { setsFlags: true });
for (const name of ['engine-worker.cjs', 'hook.cjs']) await addLauncher(`dist/${name}`, { setsFlags: false });

const bundled = bundles.flatMap(({ metafile }) =>
  Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs)),
);
assertInkReplaced(bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', collectLicenses([...bundled, ...GRAMMARS, VOCABULARY]));

if (withTypes) await writeDeclarations('src/index.ts', 'dist/types', Object.keys(manifest.dependencies));
