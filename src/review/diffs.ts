import { compareCodeUnits } from '../base/paths.js';
import type { Diff, DiffFile } from '../context/sources/diff-model.js';
import { listFilesCreatedByConnect } from '../files/connected-files.js';
import type { Project } from '../workspace/project.js';
import { FileComparer, type FilePair } from './diff/compare.js';
import { addChangedSymbols } from './diff/outlines.js';
import type { Impact, ReviewFindings } from './findings/findings.js';
import type { ProblemLocation } from './findings/problem.js';
import { type DiffRange, resolveDiffRange } from './git/diff-range.js';
import { listPairsBetween, WorkTreeChanges } from './git/pairs.js';
import { GitState } from './git/state.js';
import { listSubmoduleChanges } from './git/submodules.js';

/** The prefix that marks a name as a diff, as in `diff:turn` or `diff:staged`. */
export const DIFF_PREFIX = 'diff:';

const diffsByProject = new WeakMap<Project, ProjectDiffs>();

/** Returns the project's `ProjectDiffs`, creating it on first use. */
export function getProjectDiffs(project: Project): ProjectDiffs {
  const diffs = diffsByProject.get(project) ?? new ProjectDiffs(project);
  diffsByProject.set(project, diffs);
  return diffs;
}

/** Computes a project's git diffs as of its last scan. Results are cached, so a repeat costs only what has changed. */
export class ProjectDiffs {
  readonly gitState: GitState;
  readonly workTree: WorkTreeChanges;
  readonly comparer: FileComparer;

  constructor(readonly project: Project) {
    this.gitState = new GitState(project.root);
    this.workTree = new WorkTreeChanges(project.files, this.gitState);
    this.comparer = new FileComparer(project.files);
  }

  /** Computes the diff that `spec`, the text after `diff:`, names. Changed symbols are left to `addSymbols`. */
  async read(spec: string): Promise<Diff> {
    const { title, from, to, commits, warnings } = await this.resolveRange(spec);
    const listed = await (to === 'disk'
      ? this.workTree.listPairsSince(from)
      : this.gitState.getCached(`pairs ${from} ${to}`, () => listPairsBetween(this.project.root, from, to)));
    const compared = await this.comparer.compare(this.#withoutConnectFiles(listed.pairs));
    const submodules = await this.#listSubmoduleChanges(from, to);
    const files = [...compared.files, ...submodules].sort((a, b) => compareCodeUnits(a.path, b.path));
    const allWarnings = [...warnings, ...listed.warnings, ...compared.warnings];
    return { name: DIFF_PREFIX + spec, title, files, commits, warnings: allWarnings };
  }

  /** Lists the paths whose files on disk may differ from a commit, without those that `connect` created. */
  async listChangedPaths(commit: string): Promise<string[]> {
    return this.#withoutConnectFiles((await this.workTree.listPairsSince(commit)).pairs).map(({ path }) => path);
  }

  resolveRange(spec: string): Promise<DiffRange> {
    return this.gitState.getCached(`range ${spec}`, () => resolveDiffRange(this.project.root, spec));
  }

  /** Returns the diff with the changed symbols of each file. */
  async addSymbols<Changes extends Pick<Diff, 'files'>>(diff: Changes): Promise<Changes> {
    const files = await this.project.withIndex(
      (index) => Promise.all(diff.files.map((file) => addChangedSymbols(index, file))),
      'nothing',
    );
    return { ...diff, files };
  }

  /** Returns what the changes to `files` broke, and which tests to run. Their new side must be the files on disk. */
  async getFindings(files: readonly DiffFile[], options?: { problemsOnly: boolean }): Promise<ReviewFindings> {
    if (files.length === 0) return { problems: [], unchanged_callers: [], tests: [] };
    const [{ computeFindings }] = await Promise.all([import('./findings/findings.js'), this.project.updateIndex()]);
    return this.project.withIndex((index) => computeFindings(index, files, options), 'nothing');
  }

  /** Like `getFindings`, but only for the unchanged callers and the tests. It takes the problems as given. See `computeImpact`. */
  async getImpact(
    files: readonly DiffFile[],
    problems: readonly ProblemLocation[],
    allFiles: readonly DiffFile[],
  ): Promise<Impact> {
    if (files.length === 0) return { unchanged_callers: [], tests: [] };
    const [{ computeImpact }] = await Promise.all([import('./findings/findings.js'), this.project.updateIndex()]);
    return this.project.withIndex((index) => computeImpact(index, files, problems, allFiles), 'nothing');
  }

  /** Leaves out the files that `connect` created, unless the user has added them to git. */
  #withoutConnectFiles(pairs: readonly FilePair[]): FilePair[] {
    const connectFiles = listFilesCreatedByConnect(this.project.root);
    return pairs.filter(({ path, untracked }) => !(untracked && connectFiles.has(path)));
  }

  async #listSubmoduleChanges(from: string, to: string): Promise<DiffFile[]> {
    const { root, files } = this.project;
    const changes = await this.gitState.getCached(`submodules ${from} ${to}`, () =>
      listSubmoduleChanges(root, from, to),
    );
    return changes.filter(({ path }) => !files.listing.exclusions.getExclusionReason(path, true));
  }
}
