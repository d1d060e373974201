import { type HistoryDatabase, IS_IGNORE_FILE } from './database.js';
import {
  type FileState,
  isSameState,
  type PathChange,
  POSTPONED,
  parseState,
  type StateChange,
  serializeState,
} from './file-state.js';

/**
 * Who made a change: an `agent` during a turn, the `user` between turns, `git` by bringing in other commits, or a
 * `revert`. A `carried` change is unread work that came from another path, or from before the first turn.
 */
export type ChangeOrigin = 'agent' | 'user' | 'git' | 'revert' | 'carried';

/** A change to one path, before it is in the log. */
export interface NewChange extends PathChange {
  origin: ChangeOrigin;
  /** The turn that made the change. For a revert, the turn that it takes back. */
  turn?: number;
  /** For a change by `git checkout`: the branch or commit that was checked out before. */
  leftBranch?: string;
  /** If several turns were running: all their ids. `turn` is then the latest, until a transcript shows otherwise. */
  candidates?: number[];
  /** For a revert: the same change to the file as `turn` left it. The file on disk may then stay as it is. */
  inTurn?: StateChange;
  /** Set if a `revert` change puts the turn's work back. */
  isUndo?: boolean;
  /** Set if it must not extend the path's last change. It is not stored. */
  isSeparate?: boolean;
}

/** A change to one path in the log. */
export interface Change extends NewChange {
  id: number;
  /** Whether another turn than `turn` may have made it. */
  isUncertain: boolean;
}

type ChangeRow = [
  id: number,
  path: string,
  before: string | null,
  after: string | null,
  origin: ChangeOrigin,
  turn: number | null,
  leftBranch: string | null,
  candidates: number[] | null,
  claims: number[] | null,
  turnBefore: string | null,
  turnAfter: string | null,
  isUndo: number | null,
];

const SELECT_ROWS =
  'SELECT json_group_array(json_array(id, path, before, after, origin, turn, leftBranch, json(candidates), json(claims), turnBefore, turnAfter, isUndo)) FROM changes';

/** The changes that the checkpoints found, in order. A path's changes form a chain: each starts where the last ended. */
export class ChangeLog {
  constructor(private readonly database: HistoryDatabase) {}

  /** The id that the next change will get. */
  get nextId(): number {
    return (this.database.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'changes'")?.seq ?? 0) + 1;
  }

  /** The id of the first change since a turn last started or ended. */
  get firstUnsealedId(): number {
    return this.database.getProperty<number>('firstUnsealedChange') ?? 0;
  }

  /** Keeps the changes so far from being extended by later ones. */
  seal(): void {
    this.database.setProperty('firstUnsealedChange', this.nextId);
  }

  /** Adds a change. Repeated saves of a file by one author extend one change, unless that is sealed or marked. */
  append(change: NewChange): void {
    const { path, before, after, origin, turn = null, leftBranch = null, candidates, inTurn, isUndo } = change;
    if (isSameState(before, after) && !inTurn) return;
    const canExtend = (origin === 'agent' || origin === 'user') && !change.isSeparate;
    const last = canExtend ? this.#findExtendable(change) : undefined;
    if (last) this.database.run('DELETE FROM changes WHERE id = ?', last.id);
    const start = last ? last.before : before;
    if (last && isSameState(start, after)) return;
    this.database.run(
      'INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?)',
      ...[path, serializeState(start), serializeState(after), Date.now(), origin, turn, leftBranch],
      candidates ? JSON.stringify(candidates) : null,
      ...[serializeState(inTurn?.before), serializeState(inTurn?.after), isUndo ? 1 : null],
    );
  }

  listForPaths(paths: readonly string[]): Change[] {
    return this.#select('path IN (SELECT value FROM json_each(?))', JSON.stringify(paths));
  }

  /** Returns the changes from one id up to another that the turn's agent did not make, and all reverts of the turn. */
  listBesideTurn(turn: number, firstId: number, endId: number): Change[] {
    const isBeside = "id >= ?2 AND id < ?3 AND NOT (origin = 'agent' AND turn = ?1)";
    return this.#select(`(${isBeside}) OR (turn = ?1 AND origin = 'revert')`, turn, firstId, endId);
  }

  /** Returns the changes that were found at `time` or later. It reads only those. */
  listFoundSince(time: number): Change[] {
    return this.#select('id > ifnull((SELECT id FROM changes WHERE time < ? ORDER BY id DESC LIMIT 1), 0)', time);
  }

  listCreationsAndDeletions(firstId: number): Change[] {
    return this.#select('id >= ? AND (before IS NULL OR after IS NULL)', firstId);
  }

  /** Returns the changes to `.gitignore` files since a turn last started or ended. */
  listUnsealedIgnoreFileChanges(): Change[] {
    return this.#select(`id >= ? AND ${IS_IGNORE_FILE}`, this.firstUnsealedId);
  }

  /** Returns the changes from this id on. */
  listSince(firstId: number): Change[] {
    return this.#select('id >= ?', firstId);
  }

  /** Returns the changes that created a file within `ms` of the change with this id. */
  listCreationsNear(id: number, ms: number): Change[] {
    return this.#select('before IS NULL AND abs(time - (SELECT time FROM changes WHERE id = ?)) <= ?', id, ms);
  }

  /** Maps each turn to the id of the last change that its agent made, or to 0 if it made none. */
  findLastIdsByTurn(): Map<number, number> {
    const lastId = "SELECT ifnull(max(id), 0) FROM changes WHERE turn = turns.id AND origin = 'agent'";
    return new Map(
      this.database.getJson<[number, number][]>(`SELECT json_group_array(json_array(id, (${lastId}))) FROM turns`),
    );
  }

  listPathsOfTurn(turn: number): string[] {
    return this.#selectPaths("turn = ? AND origin = 'agent'", turn);
  }

  /** Returns the paths that can have unread changes, among the changes before `endId`. */
  listReviewablePaths(endId: number = Number.MAX_SAFE_INTEGER): string[] {
    return this.#selectPaths("id < ? AND origin IN ('agent', 'carried')", endId);
  }

  /** Returns the paths that changed to bytes which no checkpoint has read yet. */
  listPathsWithPostponedState(): string[] {
    return this.#selectPaths('after LIKE ?', `% ${POSTPONED}%`);
  }

  /** Replaces a postponed state by the one that was read or recovered later. */
  replaceState(path: string, postponed: FileState, state: FileState): void {
    const values = [serializeState(state), path, serializeState(postponed)];
    this.database.run('UPDATE changes SET after = ? WHERE path = ? AND after = ?', ...values);
  }

  /** Gives changes to a turn, or without one to the user. */
  setAuthor(changes: readonly Change[], turn: number | undefined): void {
    const sql = 'UPDATE changes SET origin = ?, turn = ? WHERE id IN (SELECT value FROM json_each(?))';
    this.database.run(sql, turn ? 'agent' : 'user', turn ?? null, JSON.stringify(changes.map(({ id }) => id)));
  }

  /** Returns the id of the first change that was found at `time` or later. */
  findFirstIdSince(time: number): number {
    return (
      this.database.get<{ id: number | null }>('SELECT min(id) AS id FROM changes WHERE time >= ?', time)?.id ??
      this.nextId
    );
  }

  /** Whether any change from this id on was found while several turns were running. */
  hasOverlap(firstId: number): boolean {
    return this.database.get('SELECT 1 FROM changes WHERE id >= ? AND candidates IS NOT NULL', firstId) !== undefined;
  }

  /** Records that a turn's transcript shows edits to these paths, which settles who changed them while turns overlapped. */
  claim(turn: number, firstId: number, paths: readonly string[]): void {
    const sql = `UPDATE changes SET turn = ?1, claims = json_insert(ifnull(claims, '[]'), '$[#]', CAST(?1 AS INTEGER))
      WHERE id >= ?2 AND path IN (SELECT value FROM json_each(?3))
        AND ?1 IN (SELECT value FROM json_each(candidates)) AND ?1 NOT IN (SELECT value FROM json_each(claims))`;
    this.database.run(sql, turn, firstId, JSON.stringify(paths));
  }

  deleteBefore(id: number): void {
    this.database.run('DELETE FROM changes WHERE id < ?', id);
  }

  #findExtendable({ path, before, origin, turn, candidates }: NewChange): Change | undefined {
    const [last] = this.#select(
      `id = (SELECT max(id) FROM changes WHERE path = ?1) AND id >= ?2 AND claims IS NULL
        AND NOT EXISTS (SELECT 1 FROM marks WHERE marks.path = ?1 AND change = changes.id)`,
      path,
      this.firstUnsealedId,
    );
    const hasSameAuthor = last?.origin === origin && last.turn === turn && `${last.candidates}` === `${candidates}`;
    return hasSameAuthor && isSameState(last.after, before) ? last : undefined;
  }

  #select(condition: string, ...values: (string | number)[]): Change[] {
    const rows = this.database.getJsonList<ChangeRow>(`${SELECT_ROWS} WHERE ${condition}`, ...values);
    return rows.map(parseChangeRow).sort((a, b) => a.id - b.id);
  }

  #selectPaths(condition: string, value: string | number): string[] {
    const sql = `SELECT json_group_array(DISTINCT path) FROM changes WHERE ${condition}`;
    return this.database.getJsonList<string>(sql, value);
  }
}

function parseChangeRow(row: ChangeRow): Change {
  const [id, path, before, after, origin, turn, leftBranch, candidates, claims, turnBefore, turnAfter, isUndo] = row;
  return {
    id,
    path,
    before: parseState(before),
    after: parseState(after),
    origin,
    turn: turn ?? undefined,
    leftBranch: leftBranch ?? undefined,
    candidates: candidates ?? undefined,
    inTurn: origin === 'revert' ? { before: parseState(turnBefore), after: parseState(turnAfter) } : undefined,
    isUndo: isUndo === 1,
    isUncertain: candidates !== null && claims?.length !== 1,
  };
}
