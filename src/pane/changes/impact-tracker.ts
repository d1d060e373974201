import { distinctBy } from '../../base/collections.js';
import type { ProjectDiffs } from '../../review/diffs.js';
import type { Impact } from '../../review/findings/findings.js';
import { GRAPH_SOURCE } from '../../review/problems/open-problem.js';
import { getProblemService } from '../../review/problems/service.js';
import type { DiffFile, ReviewProgress } from '../../review/review.js';

export type { Impact };

export const NO_IMPACT: Impact = { unchanged_callers: [], tests: [] };

/** Up to this many files are all analyzed again after a save, which also drops the tests that no longer apply. */
export const MAX_FILES_TO_REANALYZE = 20;

/** In a larger review, the tests of files that have left it are dropped once those files make up this share. */
const MAX_LOST_RATIO = 0.1;

/** Follows the impact of the unread changes and of the latest turn. In a large review, a save costs only that file. */
export class ImpactTracker {
  #impact = NO_IMPACT;
  #analyzed: ReadonlyMap<string, DiffFile> = new Map();
  /** How many files have left the review since all were analyzed. */
  #lostCount = 0;

  async update(diffs: ProjectDiffs, { turn, unreviewed }: ReviewProgress): Promise<Impact> {
    const files = distinctBy([...unreviewed.files, ...turn.files], ({ path }) => path);
    const current = new Map(files.map((file) => [file.path, file]));
    const lost = [...this.#analyzed.keys()].filter((path) => !current.has(path));
    const saved = files.filter((file) => this.#analyzed.get(file.path) !== file).map(({ path }) => path);
    const changed = new Set([...saved, ...lost]);
    if (changed.size === 0) return this.#impact;
    const lostCount = this.#lostCount + lost.length;
    const isWhole = files.length <= MAX_FILES_TO_REANALYZE || lostCount >= MAX_LOST_RATIO * files.length;
    const kept = isWhole ? NO_IMPACT : this.#impact;
    // A save may have edited or moved a call, so the function that it calls is looked at again.
    const called = kept.unchanged_callers.filter(({ file }) => changed.has(file)).map(getCalledPath);
    const stale = new Set([...changed, ...called]);
    const problems = getProblemService(diffs.project)
      .list()
      .filter(({ source }) => source === GRAPH_SOURCE);
    const found = await diffs.getImpact(isWhole ? files : files.filter(({ path }) => stale.has(path)), problems, files);
    const keptCallers = kept.unchanged_callers.filter((caller) => !stale.has(getCalledPath(caller)));
    const tests = [...new Set([...found.tests, ...kept.tests])].filter((path) => diffs.project.files.entries.has(path));
    this.#analyzed = current;
    this.#lostCount = isWhole ? 0 : lostCount;
    this.#impact = { unchanged_callers: [...keptCallers, ...found.unchanged_callers], tests };
    return this.#impact;
  }
}

/** Returns the path of the file that declares the called function. A private name has a `#` of its own. */
export function getCalledPath({ of }: { of: string }): string {
  return of.replace(/#[^#]*(\.#[^#]*)?$/, '');
}
