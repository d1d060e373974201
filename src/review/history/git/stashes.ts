// An agent can write and stash its work between two checkpoints. Only the stash then shows whose it is when it returns.
import { tryRunGit } from '../../../git/git.js';
import type { FileState, PathChange } from '../file-state.js';
import type { BytesReader } from '../merge.js';
import { type CommittedFile, diffCommits, readCommittedStates, type TreeEntry } from './committed-files.js';

/** An entry of `git stash list`. */
export interface Stash {
  commit: string;
  /** The commit that it was made on. */
  base: string;
  /** The commit that holds its untracked files, if it has any. */
  untracked: string | undefined;
  /** When it was made, rounded up to a whole second. */
  time: number;
}

const MAX_STASHES = 20;

/** Lists the latest stashes, oldest first. */
export async function listStashes(folder: string): Promise<Stash[]> {
  const format = ['--format=%ct %H %P', `--max-count=${MAX_STASHES}`];
  const log = await tryRunGit(folder, ['log', '--walk-reflogs', '--no-patch', ...format, 'refs/stash', '--']);
  return (log ? log.split('\n').reverse() : []).map((row) => {
    const [seconds, commit = '', base = '', , untracked] = row.split(' ');
    return { commit, base, untracked, time: (Number(seconds) + 1) * 1000 };
  });
}

/** Reads what a stash holds for the paths that pass `isWanted`. Paths are relative to `folder`. */
export async function readStashedChanges(
  folder: string,
  { commit, base, untracked }: Stash,
  isWanted: (path: string) => boolean,
  getOnDisk: (path: string) => FileState | undefined,
  readBytes: BytesReader,
): Promise<PathChange[]> {
  const entries = [
    ...(await diffCommits(folder, base, commit)),
    ...(untracked ? await diffCommits(folder, undefined, untracked) : []),
  ];
  const pairs = entries
    .filter(([path]) => isWanted(path))
    .map(([path, [from, to]]) => {
      const toFile = (entry?: TreeEntry): CommittedFile | undefined =>
        entry && { ...entry, path, onDisk: getOnDisk(path) };
      return { path, files: [toFile(from), toFile(to)] };
    });
  const allFiles = pairs.flatMap(({ files }) => files.filter((file) => file !== undefined));
  const states = await readCommittedStates(folder, allFiles, readBytes);
  return pairs.flatMap(({ path, files }) => {
    const [before, after] = files.map((file) => file && states.get(file));
    return files.every((file) => !file || states.has(file)) ? { path, before, after } : [];
  });
}
