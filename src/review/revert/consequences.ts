// Finds what a revert would break, and what it cannot take back.
import { join } from 'node:path';
import { formatList } from '../../base/format.js';
import { joinPath } from '../../base/paths.js';
import type { DiffFile } from '../../context/sources/diff-model.js';
import { tryLstat } from '../../files/entry.js';
import type { ProjectFiles } from '../../files/project-files.js';
import type { Project } from '../../workspace/project.js';
import type { Problem } from '../findings/problem.js';
import { listBlindSpots } from '../history/checkpoint/tracked-paths.js';
import { listChangesBesideTurn } from '../history/queries.js';
import type { HistoryStore } from '../history/store.js';
import { describeInexactTurn, type Turn } from '../history/turn-log.js';
import { DiskView } from './disk.js';
import { isDuringTurns } from './folders.js';
import type { ComputedRevert } from './plan.js';

const MAX_NAMED_PATHS = 5;
/** How many entries of an ignored folder are checked for a change, nearest first. */
const MAX_CHECKED_ENTRIES = 100;

/** Returns the problems that the changes to `files` would create. The index must be current. */
export async function findFutureProblems(project: Project, files: readonly DiffFile[]): Promise<Problem[]> {
  const [{ computeFindings }, { createPreviewIndex }] = await Promise.all([
    import('../findings/findings.js'),
    import('./preview-index.js'),
  ]);
  const findings = await project.withIndex(
    async (index) => computeFindings(await createPreviewIndex(index, files), files, { problemsOnly: true }),
    'nothing',
  );
  return findings.problems;
}

/** Says where the history may have credited a turn with someone else's changes. */
export function describeUncertainty(store: HistoryStore, { turns, steps }: ComputedRevert): string[] {
  const uncertain = steps.flatMap(({ path, turn }) =>
    turn !== undefined && store.paths.get(path).getTurnWork(turn)?.isUncertain ? path : [],
  );
  return [
    ...turns.flatMap((turn) => describeInexactTurn(turn) ?? []),
    ...formatPaths('Another conversation may have made the changes to', [...new Set(uncertain)]),
  ];
}

/** Says what else changed during the turns, and stays as it is. */
export function describeWhatStays(store: HistoryStore, files: ProjectFiles, turns: readonly Turn[]): string[] {
  const disk = new DiskView(files.root);
  const hasChanged = (top: string): boolean => {
    const paths = [top];
    for (const path of paths) {
      const stats = tryLstat(join(files.root, path));
      if (stats && isDuringTurns(stats.ctimeMs, turns)) return true;
      if (stats?.isDirectory() && paths.length < MAX_CHECKED_ENTRIES)
        paths.push(...(disk.listChildren(path) ?? []).slice(0, MAX_CHECKED_ENTRIES));
    }
    return false;
  };
  const recorded = new Set(turns.flatMap(({ id }) => store.changes.listPathsOfTurn(id)));
  const ignored = files
    .listSkipped()
    .flatMap(({ path }) =>
      files.isGitIgnored(path.endsWith('/') ? joinPath(path.slice(0, -1), '_') : path) ? path : [],
    )
    .filter((path) => !recorded.has(path) && hasChanged(path.replace(/\/$/, '')));
  return [
    ...formatPaths('Ignored files are not recorded, so these changes stay:', ignored),
    ...formatPaths(
      'Changes could not be seen, and so stay, in',
      listBlindSpots(files).map(({ path }) => path),
    ),
    ...formatPaths('What a checkout, pull, merge or rebase brought in stays:', [
      ...new Set(turns.flatMap((turn) => listChangesBesideTurn(store, turn).fromGit)),
    ]),
  ];
}

function formatPaths(lead: string, paths: readonly string[]): string[] {
  return paths.length > 0 ? [`${lead} ${formatList(paths, MAX_NAMED_PATHS)}.`] : [];
}
