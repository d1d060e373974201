import { UserError } from '../../base/errors.js';
import { truncate } from '../../base/format.js';
import { SerialTask } from '../../base/serial-task.js';
import type { Project } from '../../workspace/project.js';
import { CheckService } from '../checks/service.js';
import { getProjectDiffs } from '../diffs.js';
import { getHistory, type History } from '../history/history.js';
import type { ProblemRecord } from '../history/problem-table.js';
import type { HistoryStore } from '../history/store.js';
import type { TurnOwner } from '../history/turn-log.js';
import { findPendingWork, getLatestWarning, loadGraphProgress } from './graph-progress.js';
import {
  describeUnchecked,
  GRAPH_SOURCE,
  getOccurrenceKey,
  getProblemKey,
  getRecordId,
  type OpenProblem,
  selectRepeatsOfGraph,
  sortProblems,
  toOpenProblems,
} from './open-problem.js';

const servicesByProject = new WeakMap<Project, ProblemService>();

/** Returns the project's `ProblemService`, creating it on first use. */
export function getProblemService(project: Project): ProblemService {
  const service = servicesByProject.get(project) ?? new ProblemService(project);
  servicesByProject.set(project, service);
  return service;
}

/** Keeps the problems that turns introduced, from the graph and from checks. Every write signals a change of the history. */
export class ProblemService {
  readonly checks: CheckService;
  readonly #history: History;
  /** Before the first turn, the problems of the uncommitted changes. They are stored only when they are dismissed. */
  #uncommitted: ProblemRecord[] = [];
  #uncheckedUncommitted: string[] | undefined;
  #isExactUpdateDue = false;
  readonly #updateTask = new SerialTask(() => this.#updateGraphProblems());

  constructor(private readonly project: Project) {
    this.checks = new CheckService(project);
    this.#history = getHistory(project);
  }

  /**
   * Brings the graph's problems up to date with the last scan. It opens the index only if a change can matter.
   * A running turn is examined only in the files that have changed since the last update, unless `exact` is set.
   */
  update({ exact = false } = {}): Promise<void> {
    this.#isExactUpdateDue ||= exact;
    return this.#updateTask.run();
  }

  /** Returns the open problems as of the last update, sorted by location. */
  list(): OpenProblem[] {
    return sortProblems(this.#listWithRepeats());
  }

  /** Like `list`, but a check's problem waits for as long as the graph reports an error on its line. */
  listDistinct(): OpenProblem[] {
    const problems = this.list();
    const repeats = selectRepeatsOfGraph(problems);
    return problems.filter((problem) => !repeats.has(problem));
  }

  /** Returns a warning if the latest changes were too large for the graph to check all of them. */
  getGraphWarning(): string | undefined {
    const { store } = this.#history;
    return store?.turns.getLatest()
      ? getLatestWarning(loadGraphProgress(store))
      : this.#uncheckedUncommitted && describeUnchecked(this.#uncheckedUncommitted);
  }

  /** Returns the reasons why the list may be incomplete: the latest changes were too large, or a check gave no verdict. */
  listWarnings(): string[] {
    const ofGraph = this.getGraphWarning();
    const ofChecks = this.checks
      .list()
      .flatMap(({ name, allowed, state, detail }) =>
        allowed && state === 'error' ? `The check ${name} has no result. ${detail}` : [],
      );
    return [...(ofGraph ? [ofGraph] : []), ...ofChecks];
  }

  /** Returns the open problems of a conversation's turns that it has not been told about. */
  listUnsent({ agent, conversation }: TurnOwner): OpenProblem[] {
    const unsent = (this.#history.store?.problems.list() ?? []).filter(
      ({ turn, kind, lines, isSent, isDismissed }) =>
        !isSent &&
        !isDismissed &&
        lines.length > 0 &&
        kind !== 'test disabled' &&
        turn?.agent === agent &&
        turn.conversation === conversation,
    );
    const ids = new Set(unsent.map(({ id }) => id));
    return ids.size === 0 ? [] : this.listDistinct().filter(({ id }) => ids.has(id));
  }

  /** Closes problems for good. Throws, and changes nothing, if an id is not that of an open problem. */
  async dismiss(ids: readonly string[]): Promise<void> {
    const open = [...this.#listWithRepeats(), ...this.checks.list().flatMap(({ problems }) => problems)];
    const [openIds, wanted] = [new Set(open.map(({ id }) => id)), new Set(ids)];
    const unknown = ids.find((id) => !openIds.has(id));
    if (unknown !== undefined)
      throw new UserError(
        `No open problem has the id ${truncate(unknown, 20)}. Run \`codebase-tui problems\` to list them.`,
      );
    // The list shows only one of the problems that say the same, and the next must not take its place.
    const named = open.filter(({ id }) => wanted.has(id));
    const keys = new Set([...named, ...selectRepeatsOfGraph(open, named)].map(getOccurrenceKey));
    const allIds = open.flatMap((problem) => (keys.has(getOccurrenceKey(problem)) ? problem.id : []));
    await this.#history.write(({ problems }) => {
      for (const record of this.#uncommitted) if (wanted.has(record.id)) problems.save({ ...record, lines: [] });
      problems.setFlag('dismissed', allIds);
    });
  }

  #listWithRepeats(): OpenProblem[] {
    const { store } = this.#history;
    const stored = store?.problems.list() ?? [];
    const dismissedIds = new Set(stored.flatMap(({ id, isDismissed }) => (isDismissed ? id : [])));
    const ofGraph = [...stored, ...this.#uncommitted].filter(
      ({ id, source, file, lines }) =>
        source === GRAPH_SOURCE && lines.length > 0 && !dismissedIds.has(id) && this.project.files.entries.has(file),
    );
    const hasCheckProblems = stored.some(({ source, lines }) => source !== GRAPH_SOURCE && lines.length > 0);
    const hasTurns = !!store?.turns.getLatest();
    const ofChecks = (hasCheckProblems ? this.checks.list() : [])
      .flatMap(({ problems }) => problems)
      .filter(({ turn }) => turn !== null || !hasTurns);
    return [...ofGraph.flatMap(toOpenProblems), ...ofChecks];
  }

  async #updateGraphProblems(): Promise<void> {
    const exact = this.#isExactUpdateDue;
    this.#isExactUpdateDue = false;
    const store = await this.#history.refresh();
    this.#uncommitted = store?.turns.getLatest() ? [] : await this.#findUncommittedProblems();
    if (!store?.turns.getLatest() || !hasPendingWork(store, exact)) return;
    // A revert, or another process's checkpoint, can be in the history before the watcher has seen its files.
    if (this.project.isWatched) await this.project.scanPaths([...findPendingWork(store, exact).changedPaths]);
    const [{ GraphUpdate }] = await Promise.all([import('./graph-update.js'), this.project.updateIndex()]);
    // The files may have changed again while they were indexed.
    const current = await this.#history.refresh();
    if (!current) return;
    await this.project.withIndex(
      (index) => new GraphUpdate(this.#history, current, index, findPendingWork(current, exact)).run(),
      'nothing',
    );
  }

  async #findUncommittedProblems(): Promise<ProblemRecord[]> {
    const diffs = getProjectDiffs(this.project);
    if (!this.project.files.listing.isListedByGit) return [];
    const { problems, unchecked } = await diffs.getFindings((await diffs.read('work')).files, {
      problemsOnly: true,
    });
    this.#uncheckedUncommitted = unchecked;
    return problems.map(({ line, ...problem }) => ({
      ...problem,
      id: getRecordId(undefined, getProblemKey(problem)),
      source: GRAPH_SOURCE,
      lines: [line],
    }));
  }
}

function hasPendingWork(store: HistoryStore, exact: boolean): boolean {
  const { turns, changedPaths } = findPendingWork(store, exact);
  return turns.length > 0 || (changedPaths.size > 0 && store.problems.list(GRAPH_SOURCE).length > 0);
}
