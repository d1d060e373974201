// Decides what a request reverts, and works out the whole result without writing anything.
import { groupBy } from '../../base/collections.js';
import { UserError } from '../../base/errors.js';
import { truncate } from '../../base/format.js';
import { memoizeByKey } from '../../base/memoize.js';
import { collectFolders, isWithin, listAncestorFolders } from '../../base/paths.js';
import type { Diff, DiffFile } from '../../context/sources/diff-model.js';
import { resolveTypedPath } from '../../files/project-path.js';
import type { PathChange } from '../history/file-state.js';
import { listRemainingTurnChanges, listTurnsOfSession, listTurnWork } from '../history/queries.js';
import type { FolderChanges, LoggedRevert, RevertStep } from '../history/revert-log.js';
import type { HistoryStore } from '../history/store.js';
import type { Turn } from '../history/turn-log.js';
import type { Review } from '../review.js';
import { DiskView } from './disk.js';
import { findFoldersToRevert, findFoldersToUndo } from './folders.js';
import { getShownChange, listTurnHunks } from './hunks.js';
import { findObstacles } from './obstacles.js';
import { listNetChanges, type RevertConflict, StepList } from './steps.js';
import { type FileSelection, takeBackTurnWork, takeBackUnreadWork, undoSteps } from './take-back.js';

/** Limits a request to some files or folders, as the user typed them in `cwd`. */
interface PathFilter {
  paths?: readonly string[];
  cwd?: string;
}

/** What to revert. */
export type RevertRequest =
  /** By default, the last turn that has something left to take back. */
  | ({ kind: 'turn'; turn?: number | string } & PathFilter)
  /** A turn and every later one. */
  | ({ kind: 'to'; turn: number | string } & PathFilter)
  /** A hunk, by the id that `changes --json` prints. */
  | { kind: 'hunk'; id: string }
  /** Parts of a turn's diff or of the unread diff, exactly as `Review` returned it. */
  | { kind: 'shown'; diff: Pick<Diff, 'turn' | 'files'>; selections: readonly FileSelection[] }
  | ({ kind: 'undo' } & PathFilter);

/** The complete result of a request. It holds raw bytes, so it must not leave `src/review`. */
export interface ComputedRevert {
  steps: readonly RevertStep[];
  conflicts: RevertConflict[];
  folders: FolderChanges;
  /** The turns that it takes work from or gives work back to, latest first. */
  turns: Turn[];
  undoes?: LoggedRevert;
}

/** Plans one request against the history and the disk. */
export class RevertPlanner {
  readonly #disk: DiskView;
  readonly #list: StepList;
  readonly #turnIds = new Set<number>();
  readonly #listRemainingFiles = memoizeByKey((turn: number) =>
    this.#buildFiles(listRemainingTurnChanges(this.store, turn)),
  );
  /** For each author since a turn started, maps the old path of each file that they moved to the new one. */
  readonly #listMovesSince = memoizeByKey((turn: number) => {
    const changes = this.store.changes.listCreationsAndDeletions(this.store.turns.get(turn)?.firstChange ?? 0);
    return Array.from(groupBy(changes, (change) => `${change.origin} ${change.turn}`).values(), (group) => {
      const files = this.#buildFiles(listNetChanges(group));
      return new Map(files.flatMap(({ from, path }) => (from ? [[from, path]] : [])));
    });
  });

  constructor(
    private readonly review: Review,
    private readonly store: HistoryStore,
    private readonly root: string,
    private readonly session: string,
  ) {
    this.#disk = new DiskView(root);
    this.#list = new StepList((path) => this.#disk.readState(path), store.readBytes);
  }

  plan(request: RevertRequest): ComputedRevert {
    const undoes = request.kind === 'undo' ? this.#addUndo(request) : undefined;
    if (request.kind === 'hunk') this.#addHunk(request.id);
    else if (request.kind === 'shown') this.#addSelections(request.diff, request.selections);
    else if (request.kind !== 'undo') this.#addTurns(this.#selectTurns(request), request);

    const list = this.#list;
    for (const { path, reason } of findObstacles(this.#disk, listNetChanges(list.steps)))
      list.addConflict(path, reason);
    list.checkBytes();
    const ids = new Set([...this.#turnIds, ...list.steps.flatMap(({ turn }) => turn ?? [])]);
    const turns = this.store.turns.list().filter(({ id }) => ids.has(id));
    const folders = undoes
      ? findFoldersToUndo(this.#disk, list.steps, undoes.folders)
      : findFoldersToRevert(this.#disk, list.steps, turns);
    return { steps: list.steps, conflicts: list.conflicts, folders, turns, undoes };
  }

  #selectTurns({ kind, turn: id }: { kind: 'turn' | 'to'; turn?: number | string }): Turn[] {
    if (id !== undefined) {
      const turn = this.review.requireTurn(this.store, id);
      return kind === 'to' ? this.store.turns.list().filter((later) => later.id >= turn.id) : [turn];
    }
    const last = listTurnsOfSession(this.store, this.session).find((turn) => {
      const trial = new StepList((path) => this.#disk.readState(path), this.store.readBytes);
      return this.#listRemainingFiles(turn.id).some((file) => {
        this.#takeBack(trial, turn.id, { file });
        return trial.steps.length + trial.conflicts.length > 0;
      });
    });
    if (!last) throw new UserError('No turn has changes left to revert. Run `codebase-tui turns` to list the turns.');
    return [last];
  }

  #addTurns(turns: readonly Turn[], filter: PathFilter): void {
    const listPaths = ({ id }: Turn): string[] => listTurnWork(this.store, id).map(({ path }) => path);
    const isSelected = this.#createPathCheck(filter, turns.flatMap(listPaths), (typed, matches) => {
      const other = this.store.turns.list().find((turn) => listPaths(turn).some(matches));
      const subject = turns.length > 1 ? 'Those turns' : `Turn ${turns[0]?.id}`;
      const advice = other
        ? `Turn ${other.id} did: add \`--turn ${other.id}\`.`
        : 'Run `codebase-tui turns` to list the files.';
      return `${subject} did not change ${typed}. ${advice}`;
    });
    for (const { id } of turns) {
      const files = this.#listRemainingFiles(id);
      const selected = files.filter(({ path, from = path }) => isSelected(path) || isSelected(from));
      this.#addSelections(
        { turn: id, files },
        selected.map((file) => ({ file })),
      );
    }
  }

  /** A hunk that has been reverted already adds nothing. */
  #addHunk(id: string): void {
    const findHunk = (turn: number, files: readonly DiffFile[]): FileSelection | undefined => {
      for (const file of files) {
        const hunk = listTurnHunks(turn, file, this.store.readBytes).find((each) => each.id === id);
        if (hunk) return { file, part: hunk.lines ?? 'rest' };
      }
      return undefined;
    };
    for (const { id: turn } of this.store.turns.list()) {
      const files = this.#listRemainingFiles(turn);
      const selection = findHunk(turn, files);
      if (selection) this.#addSelections({ turn, files }, [selection]);
      if (selection || findHunk(turn, this.#buildFiles(listTurnWork(this.store, turn)))) return;
    }
    throw new UserError(
      `No turn has a hunk ${truncate(id, 20)}. It may have changed. Run \`codebase-tui changes --json\` to list the hunks.`,
    );
  }

  #addSelections({ turn, files }: Pick<Diff, 'turn' | 'files'>, selections: readonly FileSelection[]): void {
    if (selections.some(({ file }) => Object.values(getShownChange(file)).every((state) => !state)))
      throw new UserError("Only an agent's turns can be reverted, and this diff comes from git. Use git to undo it.");
    if (turn !== undefined) this.#turnIds.add(turn);
    for (const selection of [...selections, ...findFilesInTheWay(files, selections)]) {
      if (turn === undefined) takeBackUnreadWork(this.#list, this.store, selection);
      else this.#takeBack(this.#list, turn, selection);
    }
  }

  #takeBack(list: StepList, turn: number, selection: FileSelection): void {
    takeBackTurnWork(list, this.store, turn, selection, (path) => {
      const newPath = this.#listMovesSince(turn).reduce((current, moves) => moves.get(current) ?? current, path);
      return newPath !== path && list.getState(newPath) ? newPath : undefined;
    });
  }

  #addUndo(filter: PathFilter): LoggedRevert {
    const [revert] = this.store.reverts.list();
    if (!revert) throw new UserError('There is no revert to undo.');
    const steps = this.store.reverts.listSteps(revert);
    const paths = steps.map(({ path }) => path);
    const isSelected = this.#createPathCheck(filter, paths, (typed) => `The last revert did not change ${typed}.`);
    undoSteps(
      this.#list,
      steps.filter(({ path }) => isSelected(path)),
    );
    return revert;
  }

  /** Creates a check for the typed paths. Throws if one of them matches none of `available`. */
  #createPathCheck(
    { paths = [], cwd }: PathFilter,
    available: readonly string[],
    describeMiss: (typed: string, matches: (path: string) => boolean) => string,
  ): (path: string) => boolean {
    if (paths.length === 0) return () => true;
    const known = new Set(available.flatMap(listPathAndFolders));
    // Accents can be encoded in two ways. Most disks take both for one name, but on Linux they can be two files.
    const spellings = new Map(Array.from(known, (path) => [path.normalize(), path]));
    const respell = (path: string): string => (known.has(path) ? path : (spellings.get(path.normalize()) ?? path));
    const selected = new Set(
      paths.map((typed) => {
        const candidates = resolveTypedPath(this.root, typed, cwd).map(respell);
        // A name that exists in the current folder never means a file at the root.
        const found = candidates.find((path) => known.has(path) || this.#disk.getStats(path));
        if (found !== undefined && known.has(found)) return found;
        const missing = (found ?? (candidates[0] as string)).normalize();
        throw new UserError(describeMiss(typed, (path) => isWithin(missing, path.normalize())));
      }),
    );
    return (path) => listPathAndFolders(path).some((each) => selected.has(each));
  }

  #buildFiles(changes: readonly PathChange[]): DiffFile[] {
    return this.review.history.buildDiff(this.store, changes, 'user').files;
  }
}

/** Where a file replaced a folder or a folder replaced a file, the old one can return only if the new one goes. */
function findFilesInTheWay(files: readonly DiffFile[], selections: readonly FileSelection[]): FileSelection[] {
  const selected = new Set(selections.map(({ file }) => file.path));
  const restored = new Set(
    selections.flatMap(({ file: { path, from, after }, part }) =>
      !after ? path : from && !Array.isArray(part) ? from : [],
    ),
  );
  const restoredFolders = collectFolders(restored);
  const isInTheWay = ({ path }: DiffFile): boolean =>
    restoredFolders.has(path) || listAncestorFolders(path).some((folder) => restored.has(folder));
  return files.flatMap((file) => (file.after && !selected.has(file.path) && isInTheWay(file) ? { file } : []));
}

function listPathAndFolders(path: string): string[] {
  return [path, ...listAncestorFolders(path)];
}
