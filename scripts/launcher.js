// Our executables start through a launcher, which uses the code cache and can allow V8 flags. The library does neither.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

/** A code cache is valid only under the flags that it was saved with, so these are set before it is read. */
const SET_FLAGS = `
  const flags = require('./src/base/v8-flags.ts');
  flags.markOwnProcess();
  if (require('./src/base/node-code-cache.ts').getCommandName() === 'pane') flags.disableMemoryReducer();`;

/** Moves the CommonJS bundle at `path` to `.body.js`, and leaves its launcher in its place. */
export async function addLauncher(path, { setsFlags }) {
  const body = path.replace(/\.cjs$/, '.body.js');
  // A vm.Script cannot use import(), so the launcher passes its own in.
  const code = readFileSync(path, 'utf8').replace(/(?<![\w$.])import\((?=")/g, '$$import(');
  // Regular expressions and tagged templates can still hold non-ASCII. One such character doubles the cost of reading.
  const ascii = code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(body, `(function(module,exports,require,__dirname,$import){${ascii}\n})`);
  const contents = `
    const { join } = require('node:path');
    const folder = join(require('./src/files/user-folders.ts').getUserCacheFolder(), 'v8');
    ${setsFlags ? SET_FLAGS : ''}
    require('node:module').enableCompileCache?.(folder);
    const run = require('./src/base/node-code-cache.ts').runWithCodeCache(join(__dirname, '${basename(body)}'), folder);
    run(module, exports, require, __dirname, (path) => import(path));`;
  await build({ stdin: { contents, resolveDir: '.' }, outfile: path, bundle: true, platform: 'node' });
}
