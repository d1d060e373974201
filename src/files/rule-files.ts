import { accessSync, constants, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { leavesRoot } from '../base/paths.js';
import { TIMING } from '../base/timing.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { decodeText } from './decode.js';
import { computeStamp, describeFileError, toFileEntry, tryLstat, tryStat } from './entry.js';
import { toAbsolutePath, toProjectPath } from './project-path.js';
import { RuleFileFinder, type StoredMissingNames } from './rule-file-finder.js';

/** The files of one kind in a folder, such as an agent's policies. */
interface FolderList {
  folder: string;
  suffix: string;
  paths: string[];
}

/** What `hasChanged` compares with the disk, in a form that can be stored. */
export interface StoredRuleFiles {
  stamps: [path: string, stamp: string | undefined][];
  folderLists: [key: string, list: FolderList][];
  missingNames: StoredMissingNames;
}

/** Reads a listing's ignore files, and detects changes to them. Links may lead anywhere, as the text is never shown. */
export class RuleFiles {
  /** A message for each file that exists but cannot be read. */
  readonly errors = new Set<string>();
  /** Whether git skips one of the files: a link, an unreadable file, or UTF-16 as PowerShell's `>` writes it. */
  hasFileSkippedByGit = false;
  /** The tracked ignore files that a sparse checkout has left out. They count as unreadable. */
  readonly notCheckedOut = new Set<string>();
  readonly finder = new RuleFileFinder();
  readonly #stamps = new Map<string, string | undefined>();
  readonly #folderLists = new Map<string, FolderList>();
  /** When the listing began. A file that was written since may have been read before or after that write. */
  readonly startedAt: number = Date.now();

  constructor(private readonly root: string) {}

  /** Whether a tracked file has changed, so that the listing may be stale. */
  get hasChanged(): boolean {
    return (
      [...this.#stamps].some(([path, stamp]) => stamp !== getStampOrEmpty(tryStat(path))) ||
      this.finder.hasNewFile ||
      [...this.#folderLists.values()].some(
        ({ folder, suffix, paths }) => !isDeepStrictEqual(paths, listPathsWithSuffix(folder, suffix)),
      )
    );
  }

  serialize(): StoredRuleFiles {
    return { stamps: [...this.#stamps], folderLists: [...this.#folderLists], missingNames: this.finder.serialize() };
  }

  restore({ stamps, folderLists, missingNames }: StoredRuleFiles): void {
    for (const [path, stamp] of stamps) this.#stamps.set(path, stamp);
    for (const [key, list] of folderLists) this.#folderLists.set(key, list);
    this.finder.restore(missingNames);
  }

  /** Like `read`, for an ignore file that any folder can have. It is faster, since most folders have none. */
  readInFolder(folder: string, name: string): string | undefined {
    const path = toAbsolutePath(folder, name);
    if (this.finder.findNames(folder, [name]).length > 0) return this.read(path);
    return this.notCheckedOut.has(path) ? this.recordError(path, 'outside the sparse checkout') : '';
  }

  /** Reads and tracks the file at an absolute path. Returns '' if there is none, and undefined if it cannot be read. */
  read(path: string): string | undefined {
    this.track(path);
    const linkStats = tryLstat(path);
    if (!linkStats || linkStats.isDirectory()) return '';
    try {
      const stats = statSync(path);
      if (stats.isCharacterDevice()) return '';
      const entry = toFileEntry(stats);
      if ('skip' in entry) return this.recordError(path, entry.skip);
      const bytes = readFileSync(path);
      this.hasFileSkippedByGit ||= linkStats.isSymbolicLink() || bytes.includes(0);
      return decodeText(bytes) ?? this.recordError(path, 'not text');
    } catch (error) {
      return this.recordError(path, describeReadError(error));
    }
  }

  /**
   * Records an error, and returns false, if a folder may hold rules that cannot be seen: it is a broken link, or we
   * lack permission. Another user's folder passes, because this user's agents cannot read it either.
   */
  checkFolderAccess(folder: string): boolean {
    const owner = tryLstat(folder)?.uid;
    if (owner === undefined || owner !== (process.getuid?.() ?? owner)) return true;
    try {
      if (statSync(folder).isDirectory()) accessSync(folder, constants.R_OK | constants.X_OK);
      return true;
    } catch (error) {
      this.recordError(folder, describeReadError(error));
      return false;
    }
  }

  /** Tracks changes to a file that git or another reader takes rules from, whether or not it exists. */
  track(path: string): void {
    if (this.#stamps.has(path)) return;
    const stats = tryStat(path);
    // Git may have read it just before this write.
    const isRacy = stats && stats.ctimeMs > this.startedAt - TIMING.stampTick && stats.ctimeMs < Date.now() + 1;
    this.#stamps.set(path, isRacy ? undefined : getStampOrEmpty(stats));
  }

  /** Returns the sorted paths of a folder's files whose names end with `suffix`, and tracks changes to that list. */
  listFolder(folder: string, suffix: string): string[] {
    const paths = listPathsWithSuffix(folder, suffix);
    const key = join(folder, `*${suffix}`);
    if (!this.#folderLists.has(key)) this.#folderLists.set(key, { folder, suffix, paths });
    return paths;
  }

  /** Records that a file's rules cannot be used, and why. */
  recordError(path: string, cause: string): undefined {
    const relativePath = toProjectPath(this.root, path);
    this.hasFileSkippedByGit = true;
    this.errors.add(
      `${leavesRoot(relativePath) ? path : relativePath} cannot be read (${cause}), so files that it could hide are held back. Fix or remove it.`,
    );
    return undefined;
  }
}

function describeReadError(error: unknown): string {
  return describeFileError(error).replace('unreadable: ', '').replace('missing', 'a broken link');
}

function listPathsWithSuffix(folder: string, suffix: string): string[] {
  const names = (tryStat(folder) && tryOrUndefined(() => readdirSync(folder))) ?? [];
  return names
    .filter((name) => name.endsWith(suffix) && !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name));
}

function getStampOrEmpty(stats: Stats | undefined): string {
  return stats?.isFile() ? computeStamp(stats) : '';
}
