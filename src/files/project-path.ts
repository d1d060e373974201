import { realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { UserError } from '../base/errors.js';
import { leavesRoot } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';

/** Converts an absolute path to one relative to the root, with `/` separators. The result may leave the root. */
export function toProjectPath(root: string, absolute: string): string {
  // This runs for every file that is read, and `relative` is slow.
  if (sep === '/' && absolute.startsWith(`${root}/`) && !/\/\.{0,2}(\/|$)/.test(absolute))
    return absolute.slice(root.length + 1);
  return relative(root, absolute).split(sep).join('/');
}

/** Converts a normalized project path to an absolute one. It runs for every folder, so it avoids the slower `join`. */
export function toAbsolutePath(folder: string, path: string): string {
  if (path === '') return folder;
  return `${folder}${folder.endsWith(sep) ? '' : sep}${sep === '/' ? path : path.replaceAll('/', sep)}`;
}

/** Returns the project paths that a typed path can mean: from `cwd`, then from the root. Throws if all are outside. */
export function resolveTypedPath(root: string, typed: string, cwd: string = root): string[] {
  const candidates = [cwd, root].flatMap((base) => {
    const absolute = resolve(base, typed);
    const path = toProjectPath(root, absolute);
    // The root may be reached through a link, as /tmp is on macOS.
    const inside = leavesRoot(path) ? toProjectPath(root, resolveLinksIfPossible(absolute)) : path;
    return leavesRoot(inside) ? [] : [inside];
  });
  if (candidates.length === 0) throw new UserError(`${typed} is outside the project. Use a path inside its root.`);
  return [...new Set(candidates)];
}

/** Returns the real path, or the path itself if it cannot be resolved. */
export function resolveLinksIfPossible(path: string): string {
  return tryOrUndefined(() => realpathSync.native(path)) ?? path;
}
