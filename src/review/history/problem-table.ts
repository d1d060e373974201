import type { Problem } from '../findings/problem.js';
import type { HistoryDatabase } from './database.js';
import { type FileState, parseState, serializeState } from './file-state.js';
import type { TurnOwner } from './turn-log.js';

/** A problem as the history keeps it. It outlives its turn, so it repeats whose turn that was. */
export interface ProblemRecord {
  id: string;
  /** `graph`, or the name of a check. */
  source: string;
  kind: Problem['kind'] | 'check';
  /** Empty for a failure that names no file. */
  file: string;
  text: string;
  /** Where it was last found. Empty while it is closed: fixed, or left behind on another branch. */
  lines: number[];
  /** Undefined if no turn has been recorded. */
  turn?: TurnOwner & { id: number };
  /** The branch on which it was last open. */
  branch?: string;
  /** The latest turn at the time when it was closed. */
  closedInTurn?: number;
  /** Whether its conversation has been told about it. */
  isSent?: boolean;
  isDismissed?: boolean;
}

/** The state that each of a turn's files would have without that turn. */
export type Baselines = Map<string, FileState | undefined>;

/** The problems that turns introduced, and the baselines that are needed to find them again. */
export class ProblemTable {
  constructor(private readonly database: HistoryDatabase) {}

  /** Returns the records of one source, or of all. Each source adds fields of its own to its records. */
  list<Record extends ProblemRecord = ProblemRecord>(source: string | null = null): Record[] {
    const sql =
      'SELECT json_group_array(json_array(json(details), sent, dismissed)) FROM problems WHERE ?1 IS NULL OR source = ?1';
    const rows = this.database.getJsonList<[Record, number, number]>(sql, source);
    return rows.map(([details, sent, dismissed]) => ({ ...details, isSent: sent > 0, isDismissed: dismissed > 0 }));
  }

  /** Adds or updates a record. It never changes the two flags, which another process may have set meanwhile. */
  save({ isSent, isDismissed, ...details }: ProblemRecord): void {
    const sql = 'INSERT INTO problems VALUES (?1, ?2, 0, 0, ?3) ON CONFLICT (id) DO UPDATE SET details = ?3';
    this.database.run(sql, details.id, details.source, JSON.stringify(details));
  }

  setFlag(flag: 'sent' | 'dismissed', ids: readonly string[]): void {
    const sql = `UPDATE problems SET ${flag} = 1 WHERE id IN (SELECT value FROM json_each(?))`;
    this.database.run(sql, JSON.stringify(ids));
  }

  delete(ids: readonly string[]): void {
    this.database.run('DELETE FROM problems WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids));
  }

  /** Returns a turn's baselines: those of `paths`, or all. */
  loadBaselines(turn: number, paths?: readonly string[]): Baselines {
    const sql = `SELECT json_group_array(json_array(path, state)) FROM baselines
      WHERE turn = ?1 AND (?2 IS NULL OR path IN (SELECT value FROM json_each(?2)))`;
    const rows = this.database.getJson<[string, string | null][]>(sql, turn, paths ? JSON.stringify(paths) : null);
    return new Map(rows?.map(([path, state]) => [path, parseState(state)]));
  }

  saveBaselines(turn: number, baselines: Baselines): void {
    for (const [path, state] of baselines)
      this.database.run('INSERT OR REPLACE INTO baselines VALUES (?, ?, ?)', turn, path, serializeState(state));
  }

  /** Deletes the baselines of the turns that have no record left. */
  deleteUnusedBaselines(): void {
    const turns = "SELECT ifnull(json_extract(details, '$.turn.id'), 0) FROM problems WHERE source = 'graph'";
    this.database.exec(`DELETE FROM baselines WHERE turn NOT IN (${turns})`);
  }
}
