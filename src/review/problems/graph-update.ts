// Brings the graph's problem records up to date. A problem is found by comparing the files as they are with baselines
// that lack its turn's work, and it is open for as long as that comparison still finds it.
import { isDeepStrictEqual } from 'node:util';
import { distinctBy, groupBy } from '../../base/collections.js';
import { readHead } from '../../git/head.js';
import type { CodeIndex } from '../../store/code-index.js';
import { computeFindings } from '../findings/findings.js';
import type { Problem } from '../findings/problem.js';
import type { History } from '../history/history.js';
import type { Baselines, ProblemRecord } from '../history/problem-table.js';
import { followTurnWork } from '../history/replay.js';
import type { HistoryStore } from '../history/store.js';
import type { Turn } from '../history/turn-log.js';
import {
  type ExaminedTurn,
  getLatestWarning,
  loadGraphProgress,
  type PendingWork,
  saveGraphProgress,
} from './graph-progress.js';
import { findMovedPath } from './moved-paths.js';
import { describeUnchecked, GRAPH_SOURCE, getProblemKey, getRecordId } from './open-problem.js';
import { createAffectedTest, describeDeclarations, selectDirectUsers, selectLikelyCauses } from './related-paths.js';

/** A problem that the graph found. All occurrences of one text in one file share a record. */
interface GraphRecord extends ProblemRecord {
  /** The paths whose baselines reproduce it. Undefined if that takes all of its turn's. */
  causes?: string[];
}

/** The occurrences of each problem, by `getProblemKey`. */
type Occurrences = Map<string, Problem[]>;

/** A closed problem returns if its fix is undone, as by `git stash pop` or a revert, within this many turns. */
const TURNS_UNTIL_FORGOTTEN = 10;

/** The declarations of each file when it was last examined in this process. */
const declarationsByIndex = new WeakMap<CodeIndex, Map<string, string>>();

/** One pass over the pending work. It computes without a lock, and then writes everything in one transaction. */
export class GraphUpdate {
  readonly #stored: ReadonlyMap<string, GraphRecord>;
  readonly #records: Map<string, GraphRecord>;
  readonly #newBaselines = new Map<number, Baselines>();
  /** The records that this pass has already compared with the files. */
  readonly #currentIds = new Set<string>();
  readonly #declarations: Map<string, string>;
  readonly #branch: string | undefined;
  readonly #latestTurn: number;

  constructor(
    private readonly history: History,
    private readonly store: HistoryStore,
    private readonly index: CodeIndex,
    private readonly pending: PendingWork,
  ) {
    this.#stored = new Map(store.problems.list<GraphRecord>(GRAPH_SOURCE).map((record) => [record.id, record]));
    this.#records = new Map(this.#stored);
    this.#declarations = declarationsByIndex.get(index) ?? new Map();
    declarationsByIndex.set(index, this.#declarations);
    this.#branch = readHead(index.files.root)?.branch;
    this.#latestTurn = store.turns.getLatest()?.id ?? 0;
  }

  async run(): Promise<void> {
    const { turns, progress } = this.pending;
    for (const { turn, lastChange, extent } of turns) {
      const paths = this.store.changes.listPathsOfTurn(turn.id);
      if (extent === 'changed paths') await this.#examineChangedPaths(turn, paths, lastChange);
      const outcome = extent === 'whole' ? await this.#examineWholeTurn(turn, paths, lastChange) : { extent };
      progress.examined[turn.id] = { lastChange, ...outcome };
    }
    await this.#verifyAffectedRecords();
    await this.#save();
  }

  /** Replaces the turn's records. If some of its work is on another branch, it must be examined again there. */
  async #examineWholeTurn(
    turn: Turn,
    paths: readonly string[],
    lastChange: number,
  ): Promise<Omit<ExaminedTurn, 'lastChange'>> {
    const { baselines, isComplete } = this.#deriveBaselines(turn, paths);
    const { occurrences, unchecked } = await this.#compare(baselines);
    const found = await this.#withoutLaterProblems(occurrences, lastChange);
    for (const record of this.#records.values()) {
      if (record.turn?.id !== turn.id || !isComplete) continue;
      if (found.has(getProblemKey(record)) || unchecked.includes(record.file)) continue;
      if (record.isSent || record.isDismissed) this.#setLines(record, []);
      else this.#records.delete(record.id);
    }
    await this.#openAll(turn, found, baselines);
    for (const path of paths) this.#declarations.set(path, describeDeclarations(this.index, path));
    return {
      extent: isComplete ? 'whole' : 'this branch',
      ...(unchecked.length > 0 && { warning: describeUnchecked(unchecked) }),
    };
  }

  /** Looks only at the files that were just saved. The end of the turn corrects what that misses or gets wrong. */
  async #examineChangedPaths(turn: Turn, paths: readonly string[], lastChange: number): Promise<void> {
    const saved = paths.filter((path) => this.pending.changedPaths.has(path));
    // A name that the turn added and then removed is in neither version of its file, so only its users show the break.
    const users = saved.flatMap((path) => {
      const [before, now] = [this.#declarations.get(path), describeDeclarations(this.index, path)];
      this.#declarations.set(path, now);
      return before === undefined || before === now ? [] : selectDirectUsers(this.index, path, paths);
    });
    const suspects = this.#deriveBaselines(turn, [...new Set([...saved, ...users])]).baselines;
    const candidates = (await this.#compare(suspects)).occurrences;
    for (const key of candidates.keys())
      if (this.#records.get(getRecordId(turn.id, key))?.lines.length) candidates.delete(key);
    if (candidates.size === 0) return;
    const causes = [...new Set([...suspects.keys(), ...[...this.#guessCauses(candidates, paths).values()].flat()])];
    const { baselines } = this.#deriveBaselines(turn, causes);
    const confirmed = await this.#withoutLaterProblems((await this.#compare(baselines)).occurrences, lastChange);
    await this.#openAll(turn, new Map([...confirmed].filter(([key]) => candidates.has(key))), baselines);
  }

  /** Opens the problems that `baselines` gave. Each keeps only the few that it needs, so that verifying it is cheap. */
  async #openAll(turn: Turn, found: Occurrences, baselines: Baselines): Promise<void> {
    const causes = this.#guessCauses(found, [...baselines.keys()]);
    const likely = selectBaselines(baselines, [...causes.values()].flat());
    const reproduced = likely.size === baselines.size ? found : (await this.#compare(likely)).occurrences;
    for (const [key, problems] of found) this.#open(turn, problems, reproduced.has(key) ? causes.get(key) : undefined);
    this.#addBaselines(turn.id, [...found.keys()].every((key) => reproduced.has(key)) ? likely : baselines);
  }

  async #verifyAffectedRecords(): Promise<void> {
    const { changedPaths } = this.pending;
    const unverified = [...this.#records.values()].filter(
      ({ id, isDismissed }) => !this.#currentIds.has(id) && !isDismissed,
    );
    if (unverified.length === 0 || changedPaths.size === 0) return;
    const isAffected = createAffectedTest(this.index, changedPaths);
    const affected = unverified.filter(
      (record) =>
        [record.file, ...(record.causes ?? [])].some((path) => changedPaths.has(path)) ||
        ((record.lines.length > 0 || !record.causes) && isAffected(record)),
    );
    for (const [turn, group] of groupBy(affected, (record) => record.turn?.id ?? 0)) {
      const paths = group.every(({ causes }) => causes) ? group.flatMap(({ causes }) => causes ?? []) : undefined;
      const baselines = new Map([
        ...this.store.problems.loadBaselines(turn, paths),
        ...(this.#newBaselines.get(turn) ?? []),
      ]);
      const records = this.#followMoves(turn, group, baselines);
      const { occurrences, unchecked } = await this.#compare(baselines);
      for (const record of records)
        if (!unchecked.includes(record.file)) this.#setLines(record, occurrences.get(getProblemKey(record)) ?? []);
    }
  }

  /** Gives the records and baselines the new paths of the files that have just been moved. */
  #followMoves(turn: number, records: GraphRecord[], baselines: Baselines): GraphRecord[] {
    const moves = new Map<string, string>();
    for (const path of new Set([...baselines.keys(), ...records.map(({ file }) => file)])) {
      const isGone = this.pending.changedPaths.has(path) && !this.index.files.entries.has(path);
      const target = isGone && findMovedPath(this.history, this.store, path, turn);
      if (!target) continue;
      moves.set(path, target);
      if (!baselines.has(path)) continue;
      baselines.set(target, baselines.get(path));
      this.#addBaselines(turn, selectBaselines(baselines, [target]));
      baselines.delete(path);
    }
    const move = (path: string): string => moves.get(path) ?? path;
    return records.map((record) => ({ ...record, file: move(record.file), causes: record.causes?.map(move) }));
  }

  #deriveBaselines({ id }: Turn, paths: readonly string[]): { baselines: Baselines; isComplete: boolean } {
    const baselines: Baselines = new Map();
    let isComplete = true;
    for (const { path, changes } of this.store.paths.load(paths)) {
      const { present, onOtherBranches } = followTurnWork(changes, id, this.store.readBytes);
      if (present) baselines.set(path, present.before);
      isComplete &&= onOtherBranches.length === 0;
    }
    return { baselines, isComplete };
  }

  /** Returns the problems that the files have now, and do not have with these baselines. */
  async #compare(baselines: Baselines): Promise<{ occurrences: Occurrences; unchecked: string[] }> {
    const changes = Array.from(baselines, ([path, before]) => ({ path, before }));
    const { files } = this.history.compareWithCurrentFiles(this.store, changes);
    if (files.length === 0) return { occurrences: new Map(), unchecked: [] };
    const { problems, unchecked = [] } = await computeFindings(this.index, files, { problemsOnly: true });
    return { occurrences: groupBy(problems, getProblemKey), unchecked };
  }

  /** Leaves out the problems that appeared only with the changes after a turn's last, which are someone else's. */
  async #withoutLaterProblems(found: Occurrences, lastChange: number): Promise<Occurrences> {
    if (found.size === 0) return found;
    const firstChanges = distinctBy(this.store.changes.listSince(lastChange + 1), ({ path }) => path);
    const later = await this.#compare(new Map(firstChanges.map(({ path, before }) => [path, before])));
    const getLocation = ({ file, line }: Problem): string => `${line} ${file}`;
    const locations = new Set([...later.occurrences.values()].flat().map(getLocation));
    return groupBy(
      [...found.values()].flat().filter((problem) => !locations.has(getLocation(problem))),
      getProblemKey,
    );
  }

  #guessCauses(found: Occurrences, paths: readonly string[]): Map<string, string[]> {
    return new Map(
      Array.from(found, ([key, [first]]) => [key, selectLikelyCauses(this.index, (first as Problem).file, paths)]),
    );
  }

  #open({ id, agent, conversation }: Turn, problems: Problem[], causes: string[] | undefined): void {
    const { kind, file, text } = problems[0] as Problem;
    const record = { source: GRAPH_SOURCE, kind, file, text, lines: [], turn: { id, agent, conversation }, causes };
    const recordId = getRecordId(id, getProblemKey(record));
    this.#setLines({ ...this.#records.get(recordId), ...record, id: recordId }, problems);
  }

  #setLines({ closedInTurn = this.#latestTurn, ...record }: GraphRecord, problems: readonly Problem[]): void {
    const lines = problems.map(({ line }) => line);
    this.#records.set(record.id, {
      ...record,
      lines,
      ...(lines.length > 0 ? { branch: this.#branch } : { closedInTurn }),
    });
    this.#currentIds.add(record.id);
  }

  #addBaselines(turn: number, baselines: Baselines): void {
    this.#newBaselines.set(turn, new Map([...(this.#newBaselines.get(turn) ?? []), ...baselines]));
  }

  #isForgotten({ closedInTurn, branch, isDismissed, turn }: GraphRecord): boolean {
    if (isDismissed) return !turn || !this.store.turns.get(turn.id);
    return branch === this.#branch && this.#latestTurn - (closedInTurn ?? this.#latestTurn) > TURNS_UNTIL_FORGOTTEN;
  }

  async #save(): Promise<void> {
    const { progress } = this.pending;
    for (const record of this.#records.values()) if (this.#isForgotten(record)) this.#records.delete(record.id);
    const toJson = (record?: GraphRecord): unknown => record && JSON.parse(JSON.stringify(record));
    const updated = [...this.#records.values()].filter(
      (record) => this.#currentIds.has(record.id) && !isDeepStrictEqual(toJson(record), this.#stored.get(record.id)),
    );
    const deletedIds = [...this.#stored.keys()].filter((id) => !this.#records.has(id));
    const hasNewBaselines = [...this.#newBaselines.values()].some(({ size }) => size > 0);
    const hasNewWarning = getLatestWarning(progress) !== getLatestWarning(loadGraphProgress(this.store));
    // A write to the history makes every pane reload its review, which is not worth it for the progress alone.
    if (updated.length + deletedIds.length === 0 && !hasNewBaselines && !hasNewWarning)
      return saveGraphProgress(this.store, progress);
    await this.history.writeDerived((store) =>
      store.database.transaction(() => {
        for (const [turn, baselines] of this.#newBaselines) {
          store.blobs.write(baselines.values());
          store.problems.saveBaselines(turn, baselines);
        }
        for (const record of updated) store.problems.save(record);
        store.problems.delete(deletedIds);
        if (deletedIds.length > 0) store.problems.deleteUnusedBaselines();
        saveGraphProgress(store, progress);
      }),
    );
  }
}

function selectBaselines(baselines: Baselines, paths: readonly string[]): Baselines {
  return new Map(paths.map((path) => [path, baselines.get(path)]));
}
