import type { HistoryDatabase } from './database.js';
import { type PathChange, parseState, serializeState } from './file-state.js';

/** The record that the user has read a file's changes. */
export interface Mark extends PathChange {
  /** The id of the last change that the user saw, or 0 before the path's first change. */
  change: number;
  /**
   * What was read: the `file` up to its state `after`, only the `diff` from `before` to `after`, or `all` of the path,
   * including its unread work on other branches.
   */
  scope: 'file' | 'diff' | 'all';
  /** The id of the `FileVersion` that was shown, by which a git diff recognizes it. Empty for a deleted file. */
  version: string;
}

type MarkRow = [id: number, path: string, change: number, Mark['scope'], string | null, string | null, version: string];

/** The marks of a project. Each path keeps all of its own, so that they can be undone one by one. */
export class MarkTable {
  constructor(private readonly database: HistoryDatabase) {}

  add({ path, change, scope, before, after, version }: Mark): void {
    const values = [path, change, scope, serializeState(before), serializeState(after), version, Date.now()];
    this.database.run('INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)', ...values);
  }

  deleteLatest(path: string): void {
    this.database.run('DELETE FROM marks WHERE id = (SELECT max(id) FROM marks WHERE path = ?)', path);
  }

  /** Ties a path's marks to a change that was added to the log after them. */
  moveTo(path: string, change: number): void {
    this.database.run('UPDATE marks SET change = ? WHERE path = ?', change, path);
  }

  /** Returns the marks of the paths, oldest first. */
  listForPaths(paths: readonly string[]): Mark[] {
    const sql = `SELECT json_group_array(json_array(id, path, change, scope, before, after, version)) FROM marks
      WHERE path IN (SELECT value FROM json_each(?))`;
    const rows = this.database.getJsonList<MarkRow>(sql, JSON.stringify(paths)).sort(([a], [b]) => a - b);
    return rows.map(([, path, change, scope, before, after, version]) => {
      return { path, change, scope, before: parseState(before), after: parseState(after), version };
    });
  }

  listPathsMarkedSince(time: number): string[] {
    return this.database.getJsonList<string>('SELECT json_group_array(DISTINCT path) FROM marks WHERE time >= ?', time);
  }

  /** Deletes the marks of expired changes. A recent mark stays, because it may belong to a file in a git diff. */
  deleteExpired(firstChangeId: number, time: number): void {
    this.database.run('DELETE FROM marks WHERE change < ? AND time < ?', firstChangeId, time);
  }
}
