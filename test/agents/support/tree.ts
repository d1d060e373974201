import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Every file, folder and link below a root, with its bytes and mode. */
export function treeOf(root, { without = ['.git'] } = {}) {
  const tree = {};
  const visit = (path) => {
    const full = join(root, path);
    const found = lstatSync(full);
    if (found.isSymbolicLink()) tree[path] = `link to ${readlinkSync(full)}`;
    else if (found.isFile()) tree[path] = `${found.mode} ${readFileSync(full, 'latin1')}`;
    else {
      tree[path] = 'folder';
      for (const name of readdirSync(full)) if (!without.includes(name)) visit(join(path, name));
    }
  };
  visit('');
  return tree;
}
