import picomatch from 'picomatch';
import { getErrorMessage, UserError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { memoizeByKey } from '../base/memoize.js';
import { listAncestorFolders, selectPathsWithin } from '../base/paths.js';
import { runWithTimeLimit, TimeLimitError } from '../base/time-limit.js';

/** Matches a pattern for everything in one folder, such as `src/*` or `**`, and captures the folder. */
export const FOLDER_WILDCARD = /^(?:([^*?]*)\/)?\*\*?$/;

/** Whether a name contains glob syntax. */
export function isGlobPattern(name: string): boolean {
  return /[*?[{]|[+@!]\(/.test(name);
}

/** Returns the part of a pattern before its first segment with a wildcard, such as `src` for `src/*.ts`. */
export function getPatternBase(pattern: string): string {
  return picomatch.scan(pattern, { unescape: true }).base.replace(/\/$/, '');
}

/**
 * Matches a glob against sorted paths. Maps each matching path to what matched: the path itself, or a folder above it.
 * So `src/*` matches everything below `src`.
 */
export function matchPattern(pattern: string, sortedPaths: readonly string[]): Map<string, string> {
  return withPatternTimeout(pattern, () => {
    const base = findLiteralFolder(pattern, sortedPaths);
    const stripBase = (path: string): string => path.slice(base ? base.length + 1 : 0);
    const glob = picomatch(stripBase(pattern), { dot: true, windows: false });
    const isStar = stripBase(pattern) === '*';
    const matches = (path: string): boolean => (isStar ? !stripBase(path).includes('/') : glob(stripBase(path)));
    const folderMatches = memoizeByKey((folder) => folder.length > base.length && matches(folder));
    const found = new Map<string, string>();
    for (const path of selectPathsWithin(sortedPaths, base)) {
      const matched = matches(path) ? path : listAncestorFolders(path).find(folderMatches);
      if (matched !== undefined) found.set(path, matched);
    }
    return found;
  });
}

/** Returns the paths that match the regular expression `include` and do not match `exclude`. */
export function filterPaths(
  paths: readonly string[],
  include?: string | RegExp,
  exclude?: string | RegExp,
): readonly string[] {
  if (!include && !exclude) return paths;
  return withPatternTimeout([include, exclude].filter(Boolean).join(' or '), () => {
    const [includeRegex, excludeRegex] = [include, exclude].map((source) => source && new RegExp(source));
    const included = includeRegex ? paths.filter((path) => path.search(includeRegex) !== -1) : paths;
    return excludeRegex ? included.filter((path) => path.search(excludeRegex) === -1) : included;
  });
}

/** Finds the longest existing folder that a pattern starts with. It is matched literally, as it may have brackets. */
function findLiteralFolder(pattern: string, sortedPaths: readonly string[]): string {
  const isFolder = (path: string): boolean => (selectPathsWithin(sortedPaths, path)[0] ?? path) !== path;
  return listAncestorFolders(pattern).find(isFolder) ?? '';
}

function withPatternTimeout<Result>(pattern: string, work: () => Result): Result {
  try {
    return runWithTimeLimit(work, LIMITS.patternMs);
  } catch (error) {
    const cause =
      error instanceof TimeLimitError
        ? `takes more than ${LIMITS.patternMs / 1000} s`
        : `is not valid (${getErrorMessage(error)})`;
    throw new UserError(`The pattern ${pattern.slice(0, 200)} ${cause}. Simplify it.`);
  }
}
