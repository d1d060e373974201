import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hashContent } from '../../../base/hash.js';
import { tryOrUndefined } from '../../../base/try-or-undefined.js';
import { computeStamp, tryStat } from '../../../files/entry.js';
import { findWorkTree, type GitFolders, readGitFolders } from '../../../git/checkouts.js';
import { tryRunGit } from '../../../git/git.js';
import { listStashes, type Stash } from './stashes.js';

/** A git repository that holds files of the project: its own, a submodule or a nested clone. */
export interface Repository {
  /** Its project path. It is empty for the project's own, whose top may be above the root. */
  path: string;
  /** The absolute form of `path`, where git is run. */
  folder: string;
  git: GitFolders;
}

/** Where a repository stood at a checkpoint. */
export interface GitPosition {
  /** Changes whenever HEAD moves, a merge starts or ends, or the stash changes. */
  stamp: string;
  head?: string;
  /** The commit that a merge in progress brings in. */
  mergeHead?: string;
  /** The keys of the newest entries in HEAD's reflog, newest first. */
  latestEntries: string[];
  stashes: Stash[];
}

/** One move of HEAD. */
export interface ReflogEntry {
  key: string;
  commit: string;
  parents: string[];
  /** Such as `checkout: moving from main to fix`. */
  message: string;
}

const MAX_REFLOG_ENTRIES = 500;
/** Two entries can be identical, so a position is identified by several in a row. */
const ENTRIES_PER_POSITION = 3;
const STAMPED_FILES = ['HEAD', 'logs/HEAD', 'MERGE_HEAD', 'reftable/tables.list'];
/** Git writes the files first, then its index, and moves HEAD a moment later. */
const QUIET_MS = 100;
const MAX_WAIT_MS = 2000;
/** An older lock was left behind by a crash, or belongs to a commit that waits for its message. */
const MAX_LOCK_AGE_MS = 10_000;

/** Returns the project's repository, if it has one, and those at the `nested` project paths. */
export function listRepositories(root: string, nested: readonly string[]): Repository[] {
  return ['', ...nested].flatMap((path) => {
    const folder = join(root, path);
    const top = path === '' ? findWorkTree(root) : folder;
    const git = top && readGitFolders(top);
    return git ? { path, folder, git } : [];
  });
}

export function readPositionStamp({ git }: Repository): string {
  const paths = [...STAMPED_FILES.map((name) => join(git.own, name)), join(git.common, 'logs/refs/stash')];
  const allStats = paths.map((path) => tryStat(path));
  return String(allStats.map((stats) => stats && computeStamp(stats)));
}

/** Reads a repository's position, and the newest entries of HEAD's reflog, newest first. */
export async function readPosition(repository: Repository): Promise<{ position: GitPosition; reflog: ReflogEntry[] }> {
  const { folder, git } = repository;
  const stamp = readPositionStamp(repository);
  const format = ['-z', '--date=unix', '--format=%H%n%P%n%gd%n%gs', `--max-count=${MAX_REFLOG_ENTRIES}`];
  const [stashes, head, log = ''] = await Promise.all([
    listStashes(folder),
    tryRunGit(folder, ['rev-parse', '--quiet', '--verify', 'HEAD']),
    tryRunGit(folder, ['log', '--walk-reflogs', '--no-patch', ...format, 'HEAD', '--']),
  ]);
  const reflog = log
    .split('\0')
    .filter(Boolean)
    .map((row): ReflogEntry => {
      const [commit = '', parents = '', , message = ''] = row.split('\n');
      return { key: hashContent(row), commit, parents: parents.split(' '), message };
    });
  const mergeHead = tryOrUndefined(() => /^[\da-f]+/.exec(readFileSync(join(git.own, 'MERGE_HEAD'), 'utf8'))?.[0]);
  const latestEntries = reflog.slice(0, ENTRIES_PER_POSITION).map(({ key }) => key);
  return { position: { stamp, head, mergeHead, latestEntries, stashes }, reflog };
}

/** Returns the reflog's entries after a position, oldest first. There are none if the position has been pruned from it. */
export function listEntriesSince({ latestEntries }: GitPosition, reflog: readonly ReflogEntry[]): ReflogEntry[] {
  const isPosition = (_: ReflogEntry, at: number): boolean =>
    latestEntries.every((key, offset) => key === (reflog[at + offset]?.key ?? key));
  const count = latestEntries.length === 0 ? reflog.length : reflog.findIndex(isPosition);
  return reflog.slice(0, Math.max(0, count)).reverse();
}

/** Waits for a running checkout or merge. Its files could not be told from an agent's edits before HEAD has moved. */
export async function waitUntilGitIsQuiet(repositories: readonly Repository[]): Promise<void> {
  const isYoungerThan = (path: string, ms: number): boolean =>
    Math.abs(Date.now() - (tryStat(path)?.ctimeMs ?? 0)) < ms;
  const isBusy = ({ git }: Repository): boolean =>
    isYoungerThan(join(git.own, 'index.lock'), MAX_LOCK_AGE_MS) || isYoungerThan(join(git.own, 'index'), QUIET_MS);
  const deadline = Date.now() + MAX_WAIT_MS;
  while (repositories.some(isBusy) && Date.now() < deadline) await sleep(QUIET_MS / 4);
}
