import { escapeRegExp } from '../../../base/escape-regexp.js';
import { tryLstat } from '../../../files/entry.js';
import { toAbsolutePath } from '../../../files/project-path.js';
import { foldSpelling } from '../../../files/spelling.js';
import type { ResolverProject } from '../../language.js';

/**
 * Returns an import's target as the listing spells it, if it differs only in case or Unicode form and the disk ignores
 * that, as most on macOS and Windows do. On other disks such an import is broken. `base` is a folder above the target
 * whose spelling is known to be right.
 */
export function findListedSpelling(project: ResolverProject, base: string, target: string): string | undefined {
  const written = target.replace(/\.[cm]?jsx?$/, '');
  const depth = written.split('/').length;
  for (const path of project.listPaths(base, buildOtherSpellingPattern(written))) {
    const start = path.split('/').slice(0, depth).join('/');
    const listed = [start, start.replace(/(?:\.d)?\.\w+$/, '')].find(
      (one) => foldSpelling(one) === foldSpelling(written),
    );
    if (listed === undefined || listed === written) continue;
    if (tryLstat(toAbsolutePath(project.root, written + path.slice(listed.length))))
      return listed + target.slice(written.length);
  }
  return undefined;
}

/**
 * Builds a pattern for the paths that may start with another spelling of `written`. It is narrow, because every new file
 * that it matches makes all imports resolve again.
 */
function buildOtherSpellingPattern(written: string): RegExp {
  const anySpelling = written.normalize().replace(/([a-z](?!\p{M}))|([ -~](?!\p{M}))|./gisu, (_, letter, other) => {
    if (letter) return `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
    return other ? escapeRegExp(other) : '[^/]{0,4}';
  });
  return new RegExp(`^(?!${escapeRegExp(written)}[./])${anySpelling}(?:[./]|$)`);
}
