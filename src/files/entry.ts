import { constants, lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { getErrorCode, getErrorMessage } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { leavesRoot } from '../base/paths.js';
import { TIMING } from '../base/timing.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { toProjectPath } from './project-path.js';

/** The size, stamp and link target of a listed file. A change creates a new entry, so entries compare by identity. */
export interface FileEntry {
  size: number;
  /** Changes with every write, even one that keeps the size and restores the modification time. */
  stamp: string;
  /** The numbers behind the stamp, which `isEntryCurrent` compares without building a string. */
  mtimeMs?: number;
  ctimeMs?: number;
  ino?: number;
  isExecutable: boolean;
  /** The stamp was taken so soon after a write that another write could leave it unchanged. */
  isRacy?: boolean;
  /** For a symbolic link, the project path of its target. */
  target?: string;
}

/** What is at a path: a file, a folder, something to skip (with the reason), or nothing. */
export type PathInspection = FileEntry | { skip: string } | 'folder' | undefined;

/** Checks what is at a project path. A link counts as a file only if its target is a file inside the root. */
export function inspectPath(root: string, path: string): PathInspection {
  const absolute = `${root}/${path}`;
  try {
    const stats = lstatSync(absolute, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return inspectLink(root, absolute);
    return stats && (stats.isDirectory() ? 'folder' : toFileEntry(stats));
  } catch (error) {
    return getErrorCode(error) === 'ENOTDIR' ? undefined : { skip: describeFileError(error) };
  }
}

/** Whether the file at a project path is certainly unchanged since its entry was made. */
export function isEntryCurrent(root: string, path: string, entry: FileEntry): boolean {
  if (entry.isRacy) return false;
  if (entry.target !== undefined) {
    const found = inspectPath(root, path);
    return isFileEntry(found) && found.stamp === entry.stamp && found.target === entry.target;
  }
  const { size, mtimeMs, ctimeMs, ino } = tryLstat(`${root}/${path}`) ?? {};
  return size === entry.size && mtimeMs === entry.mtimeMs && ctimeMs === entry.ctimeMs && ino === entry.ino;
}

export function isFileEntry(inspection: PathInspection): inspection is FileEntry {
  return typeof inspection === 'object' && 'stamp' in inspection;
}

/** Converts stats to an entry, or to the reason to skip a special or oversized file. */
export function toFileEntry(stats: Stats): FileEntry | { skip: string } {
  if (!stats.isFile()) return { skip: 'not a regular file' };
  if (stats.size > LIMITS.fileBytes) return { skip: `too large: its size is over ${LIMITS.fileBytes >> 20} MiB` };
  const { size, mtimeMs, ctimeMs, ino } = stats;
  const isExecutable = (stats.mode & constants.S_IXUSR) !== 0;
  const entry = { size, stamp: computeStamp(stats), mtimeMs, ctimeMs, ino, isExecutable };
  return getMsUntilStampIsStable(stats) > 0 ? { ...entry, isRacy: true } : entry;
}

/** Returns how much is left of the file system's clock tick in which the file was last written. */
export function getMsUntilStampIsStable(stats: Stats): number {
  return Math.max(0, getStampTick(stats) - Math.abs(Date.now() - stats.ctimeMs));
}

/** Returns how long the clock of a file's file system can stand still, in milliseconds. */
export function getStampTick({ ctimeMs }: Stats): number {
  return ctimeMs % 1000 === 0 ? TIMING.coarseStampTick : TIMING.stampTick;
}

/** Combines a file's size, times and inode into a string that changes whenever the file does. */
export function computeStamp({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  // Small integers print several times faster than fractions. They may overflow, since only a change has to show.
  return `${size} ${(mtimeMs * 1000) | 0} ${(ctimeMs * 1000) | 0} ${(ctimeMs / 1e6) | 0} ${ino}`;
}

/** Like `statSync`, but returns undefined on any error. */
export function tryStat(path: string): Stats | undefined {
  return tryOrUndefined(() => statSync(path, { throwIfNoEntry: false }));
}

/** Like `lstatSync`, but returns undefined on any error. */
export function tryLstat(path: string): Stats | undefined {
  return tryOrUndefined(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Describes a file system error in a few words, without an absolute path. */
export function describeFileError(error: unknown): string {
  const code = getErrorCode(error);
  if (code === 'EACCES' || code === 'EPERM') return 'unreadable: permission denied';
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'missing';
  return code === 'ELOOP' ? 'link loop' : `unreadable: ${code ?? getErrorMessage(error)}`;
}

function inspectLink(root: string, absolute: string): PathInspection {
  try {
    const target = toProjectPath(root, realpathSync.native(absolute));
    if (leavesRoot(target)) return { skip: 'link that leaves the root' };
    const stats = statSync(absolute);
    if (stats.isDirectory()) return { skip: `link to the folder ${target || '.'}, which is listed under its own name` };
    const entry = toFileEntry(stats);
    return 'skip' in entry ? entry : { ...entry, target };
  } catch (error) {
    return { skip: getErrorCode(error) === 'ENOENT' ? 'broken link' : describeFileError(error) };
  }
}
