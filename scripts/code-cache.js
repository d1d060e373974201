// Puts V8's compiled code beside a CommonJS bundle, as compiling it anew would take a third of a quick command's time.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

/**
 * Moves the bundle at `path` to `.body.js`, and leaves a loader in its place. Another version of Node refuses the
 * compiled code and compiles the body as usual.
 */
export function addCodeCache(path) {
  const stem = path.replace(/\.cjs$/, '');
  // Code from a cache cannot use import(), so the loader lends its own.
  const body = readFileSync(path, 'utf8').replace(/(?<![\w$.])import\((?=")/g, '$$import(');
  const source = `(function(module,exports,require,__dirname,$import){${body}\n})`;
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  // The cache records the flags, and is only accepted under the same ones.
  setFlagsFromString('--lazy');
  writeFileSync(`${stem}.body.js`, source);
  writeFileSync(`${stem}.${process.platform}-${process.arch}.cache`, script.createCachedData());
  writeFileSync(path, loaderOf(basename(stem)));
}

function loaderOf(name) {
  return `const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');
const filename = __dirname + '/${name}.body.js';
const cache = __dirname + '/${name}.' + process.platform + '-' + process.arch + '.cache';
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext()(module, exports, require, __dirname, (path) => import(path));
`;
}
