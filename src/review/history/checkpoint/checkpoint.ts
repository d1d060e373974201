import type { ProjectFiles } from '../../../files/project-files.js';
import type { NewChange } from '../change-log.js';
import { type FileState, isPostponed, isSameState } from '../file-state.js';
import type { RecordedFile } from '../file-table.js';
import { listRepositories, type Repository } from '../git/position.js';
import { applyChange } from '../merge.js';
import type { HistoryStore } from '../store.js';
import type { Turn } from '../turn-log.js';
import { compareWithDisk, type DiskDifference } from './compare-disk.js';
import { type GitPositions, hasGitMoved, readGitProgress } from './git-progress.js';
import { readOuterRulesKey } from './ignore-changes.js';
import { recoverFromCommit } from './postponed.js';
import type { ReadLimits } from './read-files.js';
import { carryUnreadOverRenames } from './renames.js';
import { findSuspectPaths, isTrackedPath } from './tracked-paths.js';

/** What the last checkpoint saw besides the files. */
interface CheckpointContext {
  positions: GitPositions;
  outerRulesKey: string;
}

export function listProjectRepositories({ root, listing }: ProjectFiles): Repository[] {
  return listRepositories(root, listing.nestedRepositories);
}

/** Whether a checkpoint could find anything new. It writes nothing, and so needs no lock. */
export function isCheckpointDue(store: HistoryStore, files: ProjectFiles): boolean {
  return (
    findSuspectPaths(files, store.files.load()).size > 0 ||
    hasGitMoved(listProjectRepositories(files), loadContext(store)?.positions ?? {}) ||
    store.changes.listUnsealedIgnoreFileChanges().length > 0
  );
}

/** Records how the files, as of the last scan, differ from the last checkpoint, and who changed them. */
export async function takeCheckpoint(store: HistoryStore, files: ProjectFiles, limits: ReadLimits): Promise<void> {
  const last = loadContext(store);
  const running = store.turns.listRunning();
  const repositories = listProjectRepositories(files);
  const outerRulesKey = readOuterRulesKey(files, repositories);
  const turnStart = running.at(-1)?.started ?? Number.POSITIVE_INFINITY;
  const git = await readGitProgress(repositories, last?.positions ?? {}, turnStart, store.readBytes);

  const recorded = store.files.load();
  const gitPaths = git.paths.filter((path) => !files.listing.exclusions.isOwnFile(path));
  const difference = await compareWithDisk(store, files, new Set([...findSuspectPaths(files, recorded), ...gitPaths]), {
    ...limits,
    boundaryTime: store.database.getProperty<number>('boundaryTime') ?? 0,
    haveOuterRulesChanged: outerRulesKey !== last?.outerRulesKey,
    isTurnRunning: running.length > 0,
  });
  // Before the first turn there is nothing that a change could be compared with.
  if (!store.turns.getLatest()) difference.changes.clear();
  const lost = [...difference.changes.keys()].flatMap((path): [string, RecordedFile][] => {
    const record = recorded.get(path);
    return record && isPostponed(record.state) ? [[path, record]] : [];
  });
  for (const [path, before] of await recoverFromCommit(store, files.root, last?.positions['']?.head, new Map(lost)))
    difference.changes.set(path, { before, after: difference.changes.get(path)?.after });

  const getState = (path: string): FileState | undefined =>
    (difference.records.has(path) ? difference.records : recorded).get(path)?.state;
  const segments = await git.split((path) => {
    const state = getState(path);
    return store.turns.getLatest() && (difference.changes.get(path) ?? { before: state, after: state });
  });
  const author = getAuthor(running);
  const changes = [...new Set([...difference.changes.keys(), ...segments.keys()])].flatMap((path) => {
    const chain = segments.get(path) ?? [{ ...(difference.changes.get(path) as NewChange), isFromGit: false }];
    return chain.map(
      ({ isFromGit, ...change }): NewChange => ({ ...change, path, ...(isFromGit ? { origin: 'git' } : author) }),
    );
  });
  const isCovered = (path: string): boolean => !files.listing.exclusions.isOwnFile(path) && !files.isGitIgnored(path);
  // Stashed work is logged as written and taken out again, so that it is unread if it returns.
  for (const { path, ...stashed } of await git.readStashed(isCovered, getState)) {
    const onDisk = getState(path);
    const { state: withWork } = applyChange(stashed, onDisk, 'replace', store.readBytes);
    if (isPostponed(onDisk) || isSameState(onDisk, withWork)) continue;
    changes.push(
      { path, before: onDisk, after: withWork, ...author },
      { path, before: withWork, after: onDisk, ...author, isSeparate: true },
    );
  }
  const context: CheckpointContext = { positions: git.positions, outerRulesKey };
  if (difference.records.size + changes.length > 0 || JSON.stringify(context) !== JSON.stringify(last))
    saveCheckpoint(store, difference.records, carryUnreadOverRenames(store, changes), context);
}

/** Stops covering the files that git has come to ignore. They are covered until their turn ends, so that it lists them. */
export function forgetIgnoredFiles(store: HistoryStore, files: ProjectFiles): void {
  const recorded = store.files.load();
  if (recorded.size === files.entries.size) return;
  const ignored = [...recorded.keys()].filter((path) => !isTrackedPath(files, path) && files.isGitIgnored(path));
  if (ignored.length > 0) store.files.update(new Map(ignored.map((path) => [path, undefined])), () => {});
}

/** Where turns overlap, the latest gets the change until a transcript shows otherwise. */
function getAuthor(running: readonly Turn[]): Pick<NewChange, 'origin' | 'turn' | 'candidates'> {
  const ids = running.map(({ id }) => id);
  return ids.length === 0
    ? { origin: 'user' }
    : { origin: 'agent', turn: ids[0], candidates: ids.length > 1 ? ids : undefined };
}

function loadContext({ database }: HistoryStore): CheckpointContext | undefined {
  return database.getProperty<CheckpointContext>('checkpoint');
}

function saveCheckpoint(
  store: HistoryStore,
  records: DiskDifference['records'],
  changes: readonly NewChange[],
  context: CheckpointContext,
): void {
  store.files.update(records, () => {
    store.blobs.write(changes.flatMap(({ before, after }) => [before, after]));
    for (const change of changes) store.changes.append(change);
    store.database.setProperty('checkpoint', context);
    if ([...records.values()].some((record) => isPostponed(record?.state)))
      store.database.setProperty('hasPostponedFiles', true);
  });
}
