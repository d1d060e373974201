import { codeOf } from '../../base/errors.js';
import { shortened } from '../../base/wording.js';
import { GitError } from '../../files/git.js';
import type { Database } from '../../files/sqlite.js';
import { stemsOf } from '../../store/text/words.js';
import { gitAnswer } from '../git-answer.js';
import { type LoggedCommit, readLog } from './log.js';

export interface Commit {
  subject: string;
  /** The stems of the subject, each between spaces. */
  stems: string;
  /** How many commits came after it. */
  age: number;
  /** Places in `History.paths`. */
  files: number[];
}

export interface History {
  /** Under the names that the files had at HEAD. */
  paths: string[];
  commits: Commit[];
}

const NO_HISTORY: History = { paths: [], commits: [] };

const LONGEST_SUBJECT = 300;
const SCHEMA = 'CREATE TABLE IF NOT EXISTS history (state TEXT NOT NULL, digest TEXT NOT NULL, log TEXT NOT NULL)';

/** Names HEAD, and changes whenever the history does. Undefined without git or a commit. */
export function historyState(root: string): Promise<string | undefined> {
  return gitAnswer(root, ['rev-parse', 'HEAD', '--is-shallow-repository']);
}

/** The project's recent commits, kept in the index for as long as `state` holds. */
export async function loadHistory(root: string, state: string | undefined, database: Database): Promise<History> {
  if (state === undefined) return NO_HISTORY;
  const kept = <Value>(sql: string, ...values: string[]): Value | undefined =>
    database.get("SELECT 1 FROM sqlite_schema WHERE name = 'history'")
      ? database.json<Value>(sql, ...values)
      : undefined;
  const current = kept<History>('SELECT digest FROM history WHERE state = ?', state);
  if (current) return current;
  try {
    const log = await readLog(root, state.slice(0, state.indexOf('\n')), kept('SELECT log FROM history') ?? []);
    const history = digest(log);
    keep(database, state, history, log);
    return history;
  } catch (error) {
    if (error instanceof GitError) return NO_HISTORY;
    throw error;
  }
}

function keep(database: Database, state: string, history: History, log: readonly LoggedCommit[]): void {
  try {
    database.transaction(() => {
      database.exec(SCHEMA);
      database.run('DELETE FROM history');
      database.run('INSERT INTO history VALUES (?, ?, ?)', state, JSON.stringify(history), JSON.stringify(log));
    });
  } catch (error) {
    // Another process is writing. The answer does not depend on this, so the next run may keep it instead.
    if (!codeOf(error)?.startsWith('SQLITE_BUSY')) throw error;
  }
}

function digest(log: readonly LoggedCommit[]): History {
  const movedTo = new Map<string, string>();
  const places = new Map<string, number>();
  const placeOf = (pathThen: string): number => {
    const path = movedTo.get(pathThen) ?? pathThen;
    if (!places.has(path)) places.set(path, places.size);
    return places.get(path) as number;
  };
  const commits: Commit[] = [];
  log.forEach(({ subject: whole, paths, moves }, age) => {
    const subject = shortened(whole, LONGEST_SUBJECT);
    if (paths.length > 0)
      commits.push({ subject, stems: ` ${stemsOf(subject).join(' ')} `, age, files: paths.map(placeOf) });
    for (const [from, to] of moves) movedTo.set(from, movedTo.get(to) ?? to);
  });
  return { paths: [...places.keys()], commits };
}
