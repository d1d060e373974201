import { joinPath } from '../../../base/paths.js';
import { GitError } from '../../../git/git.js';
import type { FileState, PathChange, StateChange } from '../file-state.js';
import { listStepsByPath, type PathStep, type Segment, splitChanges } from '../git/attribution.js';
import { type GitPosition, type Repository, readPosition, readPositionStamp } from '../git/position.js';
import { readStashedChanges, type Stash } from '../git/stashes.js';
import { listGitSteps } from '../git/steps.js';
import type { BytesReader } from '../merge.js';

/** The position of each repository, by its project path. */
export type GitPositions = Record<string, GitPosition>;

/** What git did in the project's repositories since the last checkpoint. */
export interface GitProgress {
  positions: GitPositions;
  /** The project paths that other commits' content reached. */
  paths: string[];
  /** Splits those paths' changes by who made them. A path that is missing from the result counts as written by hand. */
  split(getChange: (path: string) => StateChange | undefined): Promise<Map<string, Segment[]>>;
  /** Reads the changes that the running turn has put in the stash. */
  readStashed(
    isWanted: (path: string) => boolean,
    getOnDisk: (path: string) => FileState | undefined,
  ): Promise<PathChange[]>;
}

export function hasGitMoved(repositories: readonly Repository[], last: GitPositions): boolean {
  return repositories.some((repository) => last[repository.path]?.stamp !== readPositionStamp(repository));
}

/** Reads what git did since the `last` positions. It runs git only in the repositories whose HEAD has moved. */
export async function readGitProgress(
  repositories: readonly Repository[],
  last: GitPositions,
  turnStart: number,
  readBytes: BytesReader,
): Promise<GitProgress> {
  const positions: GitPositions = {};
  const moved: { repository: Repository; stepsByPath: Map<string, PathStep[]> }[] = [];
  const newStashes: [Repository, Stash][] = [];
  const readRepository = async (repository: Repository): Promise<void> => {
    const before = last[repository.path];
    if (before) positions[repository.path] = before;
    if (before?.stamp === readPositionStamp(repository)) return;
    const { position, reflog } = await readPosition(repository);
    positions[repository.path] = position;
    for (const stash of position.stashes)
      if (stash.time > turnStart && before?.stashes.every(({ commit }) => commit !== stash.commit))
        newStashes.push([repository, stash]);
    const steps = before ? await listGitSteps(repository, [before, position], reflog, turnStart) : [];
    moved.push({ repository, stepsByPath: await listStepsByPath(repository.folder, steps) });
  };
  await Promise.all(repositories.map((repository) => readRepository(repository).catch(ignoreGitError)));

  const split: GitProgress['split'] = async (getChange) => {
    const segments = new Map<string, Segment[]>();
    for (const { repository, stepsByPath } of moved) {
      const changes = [...stepsByPath].flatMap(([path, steps]) => {
        const change = getChange(joinPath(repository.path, path));
        return change ? { ...change, path, steps } : [];
      });
      const found = await splitChanges(repository.folder, changes, readBytes).catch(ignoreGitError);
      for (const [path, chain] of found ?? []) segments.set(joinPath(repository.path, path), chain);
    }
    return segments;
  };
  const readStashed: GitProgress['readStashed'] = async (isWanted, getOnDisk) => {
    const changes: PathChange[] = [];
    for (const [repository, stash] of newStashes) {
      const toProjectPath = (path: string): string => joinPath(repository.path, path);
      const found = await readStashedChanges(
        repository.folder,
        stash,
        (path) => isWanted(toProjectPath(path)),
        (path) => getOnDisk(toProjectPath(path)),
        readBytes,
      ).catch(ignoreGitError);
      for (const change of found ?? []) changes.push({ ...change, path: toProjectPath(change.path) });
    }
    return changes;
  };
  const paths = moved.flatMap(({ repository, stepsByPath }) =>
    Array.from(stepsByPath.keys(), (path) => joinPath(repository.path, path)),
  );
  return { positions, paths, split, readStashed };
}

/** If git cannot say what it brought in, as after its objects were pruned, all changes stay up for review. */
export function ignoreGitError(error: unknown): undefined {
  if (error instanceof GitError) return undefined;
  throw error;
}
