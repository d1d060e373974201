import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../base/collections.js';
import { getErrorMessage } from '../../base/errors.js';
import { SerialTask } from '../../base/serial-task.js';
import type { CheckStatus } from '../../review/checks/service.js';
import { getProjectDiffs } from '../../review/diffs.js';
import type { OpenProblem } from '../../review/problems/open-problem.js';
import { getProblemService, type ProblemService } from '../../review/problems/service.js';
import type { Project } from '../../workspace/project.js';
import type { ChangeTracker } from './change-tracker.js';
import { type Impact, ImpactTracker, MAX_FILES_TO_REANALYZE, NO_IMPACT } from './impact-tracker.js';

/** How long the disk must be idle before the impact is computed, which would be stale at once while the agent writes. */
const IMPACT_DEBOUNCE_MS = 400;

/** One or more problems with the same text in one file. */
export interface MergedProblem extends OpenProblem {
  ids: readonly string[];
}

/** Follows what the changes broke and what they reach: the open problems, the checks and the impact. */
export class ProblemTracker extends EventEmitter<{ change: [] }> {
  open: readonly OpenProblem[] = [];
  checks: readonly CheckStatus[] = [];
  impact: Impact = NO_IMPACT;
  /** Names the files that were too large to check. */
  warning: string | undefined;
  /** Why the problems could not be listed. */
  error: string | undefined;
  /** Why the checks that the user last started in this pane could not be run. */
  checkError: string | undefined;
  #isStopped = false;
  #impactTimer: NodeJS.Timeout | undefined;
  readonly #problemsTask = new SerialTask(() => this.#loadProblems());
  readonly #impactTask = new SerialTask(() => this.#loadImpact());
  readonly #impactTracker = new ImpactTracker();

  constructor(
    private readonly project: Project,
    private readonly changes: ChangeTracker,
  ) {
    super();
    changes.on('change', () => void this.#problemsTask.run());
  }

  /** Lists, allows, runs and cancels checks. This tracker follows whatever it writes. */
  get service(): ProblemService {
    return getProblemService(this.project);
  }

  /** The problems, with repeats in one file merged into the first and counted, as in `still calls foo ×3`. */
  get merged(): MergedProblem[] {
    const groups = groupBy(this.open, ({ source, file, text }) => `${source}\n${file}\n${text}`);
    return Array.from(groups.values(), (group) => {
      const first = group[0] as OpenProblem;
      const text = group.length > 1 ? `${first.text} ×${group.length}` : first.text;
      return { ...first, text, ids: [...new Set(group.map(({ id }) => id))] };
    });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#impactTimer);
  }

  /** Lets checks run without blocking other actions. Their progress arrives through the history. */
  followCheckRun(run: Promise<void>): void {
    this.checkError = undefined;
    run.catch((error: unknown) => this.#publish('checkError', `The checks could not run: ${getErrorMessage(error)}`));
  }

  async dismiss(ids: readonly string[]): Promise<void> {
    await this.service.dismiss(ids);
    this.#publish('open', this.service.listDistinct());
  }

  /** The graph's problems and the impact need the index, which the user may have turned off. */
  get #usesGraph(): boolean {
    return !this.#isStopped && !!this.changes.progress && this.project.options.graph !== false;
  }

  async #loadProblems(): Promise<void> {
    clearTimeout(this.#impactTimer);
    // If indexing fails, the header reports that.
    if (this.#usesGraph) await this.service.update().catch(() => undefined);
    if (this.#isStopped) return;
    const { progress } = this.changes;
    try {
      this.#publish('open', progress ? this.service.listDistinct() : []);
      this.#publish('checks', progress ? this.service.checks.list() : []);
      this.#publish('warning', progress && this.service.getGraphWarning());
      this.#publish('error', undefined);
    } catch (error) {
      this.#publish('error', getErrorMessage(error));
    }
    this.#impactTimer = setTimeout(() => void this.#impactTask.run(), IMPACT_DEBOUNCE_MS);
  }

  async #loadImpact(): Promise<void> {
    const { latestTurn, turn } = this.changes.progress ?? {};
    // Examining a small turn as a whole now leaves nothing for the hook at its end to wait for.
    const isSmallTurn = latestTurn && turn && turn.files.length <= MAX_FILES_TO_REANALYZE;
    if (this.#usesGraph && isSmallTurn) await this.service.update({ exact: true }).catch(() => undefined);
    const { progress } = this.changes;
    const updating = this.#usesGraph && progress && this.#impactTracker.update(getProjectDiffs(this.project), progress);
    this.#publish('impact', updating ? await updating.catch(() => NO_IMPACT) : NO_IMPACT);
  }

  #publish<Field extends 'open' | 'checks' | 'impact' | 'warning' | 'error' | 'checkError'>(
    field: Field,
    value: this[Field],
  ): void {
    if (isDeepStrictEqual(value, this[field])) return;
    this[field] = value;
    this.emit('change');
  }
}
