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

/** Follows the impact of the latest turn and of the unread changes. In a large review, a save costs only that file. */
export class ImpactTracker {
  #impact = NO_IMPACT;
  #analyzed: ReadonlyMap<string, DiffFile> = new Map();

  async update(diffs: ProjectDiffs, { turn, unreviewed }: ReviewProgress): Promise<Impact> {
    const files = distinctBy([...turn.files, ...unreviewed.files], ({ path }) => path);
    const current = new Map(files.map((file) => [file.path, file]));
    const saved = files.filter((file) => this.#analyzed.get(file.path) !== file);
    const hasLostFiles = [...this.#analyzed.keys()].some((path) => !current.has(path));
    if (saved.length === 0 && !hasLostFiles) return this.#impact;
    const isWhole = hasLostFiles || files.length <= MAX_FILES_TO_REANALYZE;
    const kept = isWhole ? NO_IMPACT : this.#impact;
    const problems = getProblemService(diffs.project)
      .list()
      .filter(({ source }) => source === GRAPH_SOURCE);
    const found = await diffs.getImpact(isWhole ? files : saved, problems);
    const savedPaths = new Set(saved.map(({ path }) => path));
    const callers = [
      ...kept.unchanged_callers.filter(
        ({ file, of }) => !savedPaths.has(file) && !savedPaths.has(of.slice(0, of.indexOf('#'))),
      ),
      ...found.unchanged_callers.filter(({ file }) => isWhole || savedPaths.has(file) || !current.has(file)),
    ];
    const tests = [...new Set([...found.tests, ...kept.tests])].filter((path) => diffs.project.files.entries.has(path));
    this.#analyzed = current;
    this.#impact = { unchanged_callers: callers, tests };
    return this.#impact;
  }
}
