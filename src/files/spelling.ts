import { readdirSync } from 'node:fs';
import { memoizeByKey } from '../base/memoize.js';
import { getBaseName, getParentFolder, joinPath } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { tryLstat } from './entry.js';

/** Returns a key that is the same for all spellings of a path on a disk that ignores case and Unicode normalization. */
export function foldSpelling(path: string): string {
  return path.normalize().toLowerCase();
}

/**
 * Creates a function that returns a project path as its folders spell it, or the path itself if they have no such
 * name. A stat cannot tell, because on most macOS and Windows disks it succeeds for any spelling.
 */
export function createDiskSpellingLookup(
  root: string,
  readFolder: (folder: string) => string[] | undefined = (folder) =>
    tryOrUndefined(() => readdirSync(`${root}/${folder}`)),
): (path: string) => string {
  const readNames = memoizeByKey((folder) => new Set(readFolder(folder)));
  const getFoldedNames = memoizeByKey(
    (folder) => new Map(Array.from(readNames(folder), (name) => [foldSpelling(name), name])),
  );
  const getFolderSpelling = memoizeByKey((folder): string => folder && getSpelling(folder));
  const getSpelling = (path: string): string => {
    const [parent, name] = [getParentFolder(path), getBaseName(path)];
    const folder = getFolderSpelling(parent);
    if (readNames(folder).has(name)) return folder === parent ? path : joinPath(folder, name);
    const diskName = getFoldedNames(folder).get(foldSpelling(name));
    return diskName === undefined ? path : joinPath(folder, diskName);
  };
  return getSpelling;
}

/** Whether a project path exists under exactly this spelling, which it does not after a rename of only the case. */
export function existsAsSpelled(root: string, path: string): boolean {
  return tryLstat(`${root}/${path}`) !== undefined && createDiskSpellingLookup(root)(path) === path;
}
