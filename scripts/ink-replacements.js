// The private files of Ink that the build and the tests both replace. components/block-output.ts says why.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

const BLOCK_OUTPUT = JSON.stringify(fileURLToPath(new URL('../components/block-output.ts', import.meta.url)));

/** `replaces` is the start of the SHA-256 of the file that the replacement was written for. */
const REPLACEMENTS = {
  'renderer.js': { replaces: '05edd82d839770ff', code: `export { renderBlocks as default } from ${BLOCK_OUTPUT};` },
  'measure-text.js': { replaces: 'f646e9d5f3c4ec84', code: `export { measureBlock as default } from ${BLOCK_OUTPUT};` },
  // Only the two passes above used its result, for which it parsed every escape sequence of a changed block.
  'squash-text-nodes.js': { replaces: 'a66185343ca591a7', code: "export default () => '';" },
  'devtools.js': { replaces: 'e907bb28f6ef1bb4', code: '' },
};

export const INK_FILE = /[\\/]ink[\\/]build[\\/].+\.js$/;

/** Returns the code that replaces one of Ink's files, or undefined if it is not replaced. */
export function getInkReplacement(path) {
  const replacement = INK_FILE.test(path) ? REPLACEMENTS[basename(path)] : undefined;
  if (replacement && !createHash('sha256').update(readFileSync(path)).digest('hex').startsWith(replacement.replaces))
    throw new Error(`Ink's ${basename(path)} has changed. Check its replacement in scripts/ink-replacements.js.`);
  return replacement?.code;
}

/** Fails unless the files of a build include every one that is to be replaced. */
export function assertInkReplaced(files) {
  for (const name of Object.keys(REPLACEMENTS))
    if (!files.some((file) => INK_FILE.test(file) && basename(file) === name))
      throw new Error(`Ink no longer uses ${name}. Check its replacement in scripts/ink-replacements.js.`);
}
