import type { HistoryDatabase } from './database.js';
import { type PathChange, parseState, type StateChange, serializeState } from './file-state.js';

/** One change that a revert makes to one path. A file with the work of several turns gets one step for each. */
export interface RevertStep extends PathChange {
  /** The turn whose work it takes back. */
  turn?: number;
  /** The same change to the file as that turn left it, without later edits. */
  inTurn?: StateChange;
}

/** The folders that a revert removes, with their modes, and those that it creates. Each list has parents first. */
export interface FolderChanges {
  removed: { path: string; mode: number }[];
  created: { path: string; mode?: number }[];
}

/** A revert or an undo. Its steps are stored apart. */
export interface LoggedRevert {
  id: number;
  /** In milliseconds since 1970. */
  time: number;
  /** For an undo, the id of the revert that it undoes. */
  undoes: number | null;
  /** What the user typed, redacted. */
  reason: string | null;
  folders: FolderChanges;
  /** How far the session's undo history had come. It tells the pane's `u` whether picks have changed since. */
  undoPosition: string;
}

type State = string | null;
type StepRow = [id: number, path: string, State, State, turn: number | null, State, State];

/** The reverts that can be undone, and the one that is being written. */
export class RevertLog {
  constructor(private readonly database: HistoryDatabase) {}

  /** Returns the revert whose writes have begun but are not in the change log. Outside the lock, it may still be running. */
  getUnfinished(): LoggedRevert | undefined {
    return this.#select('NOT isFinished')[0];
  }

  /** Returns the finished reverts, latest first. */
  list(): LoggedRevert[] {
    return this.#select('isFinished');
  }

  /** Returns a revert's steps in the order in which they apply. */
  listSteps({ id }: LoggedRevert): RevertStep[] {
    const sql = `SELECT json_group_array(json_array(id, path, before, after, turn, turnBefore, turnAfter))
      FROM revertSteps WHERE revert = ?`;
    const rows = this.database.getJsonList<StepRow>(sql, id).sort(([a], [b]) => a - b);
    return rows.map(([, path, before, after, turn, turnBefore, turnAfter]) => ({
      path,
      before: parseState(before),
      after: parseState(after),
      turn: turn ?? undefined,
      inTurn: { before: parseState(turnBefore), after: parseState(turnAfter) },
    }));
  }

  /** Adds an unfinished revert. */
  add(revert: Omit<LoggedRevert, 'id'>, steps: readonly RevertStep[]): LoggedRevert {
    const { time, undoes, reason, folders, undoPosition } = revert;
    const values = [time, undoes, reason, JSON.stringify(folders), undoPosition];
    const id = this.database.run('INSERT INTO reverts VALUES (NULL, ?, ?, ?, ?, ?, FALSE)', ...values);
    for (const { path, before, after, turn = null, inTurn } of steps) {
      const states = [before, after, inTurn?.before, inTurn?.after].map(serializeState);
      this.database.run('INSERT INTO revertSteps VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)', id, path, turn, ...states);
    }
    return { id, ...revert };
  }

  setFinished({ id }: LoggedRevert): void {
    this.database.run('UPDATE reverts SET isFinished = TRUE WHERE id = ?', id);
  }

  /** Deletes a revert's steps for these paths, and the revert with its last step. */
  deleteSteps(id: number, paths: Iterable<string>): void {
    const sql = 'DELETE FROM revertSteps WHERE revert = ? AND path IN (SELECT value FROM json_each(?))';
    this.database.run(sql, id, JSON.stringify([...paths]));
    this.database.run(
      'DELETE FROM reverts WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM revertSteps WHERE revert = ?1)',
      id,
    );
  }

  deleteBefore(time: number): void {
    this.database.run('DELETE FROM reverts WHERE isFinished AND time < ?', time);
    this.database.run('DELETE FROM revertSteps WHERE revert NOT IN (SELECT id FROM reverts)');
  }

  #select(condition: string): LoggedRevert[] {
    const sql = `SELECT id, time, undoes, reason, folders, undoPosition FROM reverts WHERE ${condition} ORDER BY id DESC`;
    return this.database
      .all<Omit<LoggedRevert, 'folders'> & { folders: string }>(sql)
      .map((row) => ({ ...row, folders: JSON.parse(row.folders) as FolderChanges }));
  }
}
