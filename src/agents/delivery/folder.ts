import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { STATE_FOLDER } from '../../selection/session-paths.js';

/** Holds what hooks and `connect` recorded. Every change of an agent's status changes a file directly in it. */
export function deliveryFolder(root: string): string {
  return join(root, STATE_FOLDER, 'delivery');
}

/** Creates the folder, hidden from git. A cloned repository could bring a link in its place, which is refused. */
export function makeDeliveryFolder(root: string): string {
  const folder = deliveryFolder(root);
  for (const step of [dirname(folder), folder]) {
    const found = lstatSync(step, { throwIfNoEntry: false });
    if (!found) mkdirSync(step, { recursive: true });
    else if (!found.isDirectory()) throw new UserError(`${step} is not a plain folder. Remove it.`);
  }
  const ignoreFile = join(dirname(folder), '.gitignore');
  if (!existsSync(ignoreFile)) writeWhole(ignoreFile, '*\n');
  return folder;
}

/** An atomic write that, unlike `replaceFile`, loads no library and replaces a link rather than follow it. */
export function writeWhole(path: string, text: string): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { flag: 'wx' });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Undefined when the file is missing or damaged: whatever is kept here can be done without. */
export function readJson(path: string): unknown {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isFile() ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}
