// Builds the package when npm installs or packs a checkout.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const run = (...args) => execFileSync(process.execPath, args, { cwd: root, stdio: ['ignore', 2, 2] });

// A global install of a folder only links it, and installs none of its packages.
if (!existsSync(join(root, 'node_modules', 'esbuild'))) {
  const here = ['--global=false', '--location=project', `--prefix=${root}`];
  const quietly = ['--no-audit', '--no-fund', '--loglevel=error'];
  run(process.env.npm_execpath, 'ci', '--include=dev', '--ignore-scripts', '--dry-run=false', ...here, ...quietly);
}
run('scripts/build.js', '--types');
