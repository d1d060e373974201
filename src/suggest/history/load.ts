import { statSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorCode } from '../../base/errors.js';
import type { Database } from '../../files/sqlite.js';
import { findWorkTree, type GitFolders, readGitFile, readGitFolders } from '../../git/checkouts.js';
import { GitError, tryRunGit } from '../../git/git.js';
import { buildHistoryIndex, CommitHistory, type HistoryIndex } from './history.js';
import { type HistoryTip, type LoggedCommit, readCommitLog } from './log.js';

const SCHEMA = 'CREATE TABLE IF NOT EXISTS history (state TEXT NOT NULL, digest TEXT NOT NULL, log TEXT NOT NULL)';

/** Reads the HEAD hash and a shallow clone's stamp, the history's cache key. Undefined without git or a commit. */
export async function readHistoryTip(root: string): Promise<HistoryTip | undefined> {
  const top = findWorkTree(root);
  const folders = top && readGitFolders(top);
  const head = folders && (readLooseHead(folders) ?? (await tryRunGit(root, ['rev-parse', 'HEAD'])));
  if (!head) return undefined;
  const stats = statSync(join(folders.common, 'shallow'), { throwIfNoEntry: false });
  return { head, shallow: stats && `${stats.size} ${stats.mtimeMs}` };
}

/** Loads the project's recent commits. They are cached in the index database until `tip` changes. */
export async function loadHistory(root: string, database: Database, tip?: HistoryTip): Promise<CommitHistory> {
  if (!tip) return new CommitHistory();
  const state = JSON.stringify(tip);
  const readCached = <Value>(sql: string, ...values: string[]): Value | undefined =>
    database.get("SELECT 1 FROM sqlite_schema WHERE name = 'history'")
      ? database.getJson<Value>(sql, ...values)
      : undefined;
  const cachedIndex = readCached<HistoryIndex>('SELECT digest FROM history WHERE state = ?', state);
  if (cachedIndex) return new CommitHistory(cachedIndex);
  try {
    const log = await readCommitLog(root, tip, readCached('SELECT log FROM history') ?? []);
    const index = buildHistoryIndex(log);
    cacheHistory(database, state, index, log);
    return new CommitHistory(index);
  } catch (error) {
    if (error instanceof GitError) return new CommitHistory();
    throw error;
  }
}

/** Reads HEAD's hash without starting git. Undefined if the branch has no file of its own, as when refs are packed. */
function readLooseHead({ own, common }: GitFolders): string | undefined {
  const head = readGitFile(join(own, 'HEAD'));
  const ref = /^ref: (refs\/heads\/\S+)$/.exec(head)?.[1];
  return /^[\da-f]{40,64}$/.exec(ref ? readGitFile(join(common, ref)) : head)?.[0];
}

function cacheHistory(database: Database, state: string, index: HistoryIndex, log: readonly LoggedCommit[]): void {
  try {
    database.transaction(() => {
      database.exec(SCHEMA);
      database.run('DELETE FROM history');
      database.run('INSERT INTO history VALUES (?, ?, ?)', state, JSON.stringify(index), JSON.stringify(log));
    });
  } catch (error) {
    // Another process is writing. The result does not depend on the cache, so leave it to a later run.
    if (!getErrorCode(error)?.startsWith('SQLITE_BUSY')) throw error;
  }
}
