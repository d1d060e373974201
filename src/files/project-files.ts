import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../base/errors.js';
import { collectFolders, listAncestorFolders } from '../base/paths.js';
import { SerialTask } from '../base/serial-task.js';
import { formatDidYouMean } from '../base/similar-names.js';
import { findWorkTree } from '../git/checkouts.js';
import { DiskComparer } from './disk-comparer.js';
import { type FileEntry, inspectPath, isFileEntry } from './entry.js';
import type { ExclusionOptions } from './exclusions.js';
import { findIncrementalChanges } from './incremental-changes.js';
import {
  affectsListing,
  createEmptyListing,
  type FileListing,
  listFiles,
  listSkippedFiles,
  type SkippedFile,
} from './list.js';
import { resolveTypedPath } from './project-path.js';
import { createDiskSpellingLookup } from './spelling.js';
import { restoreCandidates, storeListing } from './stored-listing.js';

/** The paths that a scan found added, changed and removed. */
export interface FileChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

interface ProjectFileEvents {
  change: [FileChanges];
  /** The set of listed files, or the ignore rules, may have changed. */
  listed: [];
}

/** A project's files as of the last scan, without those that ignore rules hide. */
export class ProjectFiles extends EventEmitter<ProjectFileEvents> {
  #listing: FileListing;
  #listedWith: [options: ExclusionOptions, workTree: string | undefined] | undefined;
  #paths: readonly string[] | undefined;
  #folders: ReadonlySet<string> | undefined;
  #links: string[] = [];
  #pendingPaths = new Set<string>();
  /** Ignored files that have caused events, such as logs. Further events for them do not cause a new listing. */
  #knownIgnoredPaths = new Set<string>();
  #needsFullScan = true;
  #needsComparison = false;
  readonly #comparer = new DiskComparer(this);
  readonly #scan = new SerialTask(() => this.#applyPendingChanges());

  constructor(
    readonly root: string,
    private readonly getOptions: () => ExclusionOptions,
    /** Where short-lived processes share their first listing. */
    private readonly storedListingFile?: string,
  ) {
    super();
    this.#listing = createEmptyListing(root, getOptions());
  }

  get entries(): ReadonlyMap<string, FileEntry> {
    return this.#listing.entries;
  }

  /** The file paths, sorted. It stays the same array until a file is added or removed. */
  get paths(): readonly string[] {
    this.#paths ??= [...this.entries.keys()].sort();
    return this.#paths;
  }

  get folders(): ReadonlySet<string> {
    this.#folders ??= collectFolders(this.paths);
    return this.#folders;
  }

  get listing(): Readonly<FileListing> {
    return this.#listing;
  }

  /** Whether a path is a listed file, or a folder that contains one. */
  has(path: string): boolean {
    return this.entries.has(path) || this.folders.has(path);
  }

  listSkipped(): SkippedFile[] {
    return listSkippedFiles(this.root, this.#listing);
  }

  /**
   * Returns why nobody may see a file's name or text: an ignore file, the config or an agent's settings hide it.
   * This also works for unlisted files: deleted ones, those that git ignores, and those outside the root.
   */
  getHiddenReason(path: string): string | undefined {
    return this.#listing.exclusions.getReasonForAnyPath(path);
  }

  /** Whether git ignores a project path, which need not exist. A file that git tracks is never ignored. */
  isGitIgnored(path: string): boolean {
    return !this.entries.has(path) && this.#listing.gitRules.rules.getIgnoreReason(path) !== undefined;
  }

  /** Lists the project again, and compares every file with the disk. */
  rescan(): Promise<void> {
    this.#needsFullScan = true;
    return this.#scan.run();
  }

  /** Has the same result as `rescan`, but lists the project again only if the stamps show a need for it. */
  sync(eventPaths: Iterable<string> = []): Promise<void> {
    this.#needsComparison = true;
    return this.recheck(eventPaths);
  }

  /** Compares only the given paths, and the ignore rules, with the disk. */
  recheck(eventPaths: Iterable<string>): Promise<void> {
    for (const eventPath of eventPaths) this.#pendingPaths.add(this.#listing.composedPaths.get(eventPath) ?? eventPath);
    return this.#scan.run();
  }

  /** Resolves a typed path to a listed file or folder, trying it from `cwd` and then from the root. */
  findPath(inputPath: string, cwd?: string): string | undefined {
    const candidates = resolveTypedPath(this.root, inputPath, cwd);
    const exact = candidates.find((path) => path === '' || this.has(path));
    return exact ?? candidates.flatMap((path) => this.#listOtherSpellings(path)).find((path) => this.has(path));
  }

  /** Resolves a typed path to a listed file. Throws with the reason if there is none. */
  requireFile(inputPath: string, cwd?: string): string {
    const path = this.findPath(inputPath, cwd);
    if (path === undefined) throw this.createNotFoundError(inputPath, cwd);
    if (!this.entries.has(path)) throw new UserError(`${inputPath} is a folder. Name a file in it.`);
    return path;
  }

  /** Creates the error for a name that matches nothing. It says why the path is skipped, or suggests similar names. */
  createNotFoundError(inputPath: string, cwd?: string, otherNames: readonly string[] = []): UserError {
    const present = resolveTypedPath(this.root, inputPath, cwd).find((path) => inspectPath(this.root, path));
    if (present === undefined) {
      const suggestion = formatDidYouMean(inputPath, [...otherNames, ...this.folders, ...this.paths]);
      const hint = suggestion || ' Run `codebase-tui files` to list the files.';
      return new UserError(`Nothing matches "${inputPath}".${hint}`);
    }
    const coversPath = ({ path }: SkippedFile): boolean =>
      path === present || (path.endsWith('/') && `${present}/`.startsWith(path));
    const reason = this.listSkipped().find(coversPath)?.reason ?? 'it contains no project files';
    return new UserError(`${inputPath} is skipped: ${reason}. Run \`codebase-tui files\` to list the files.`);
  }

  /** Lists how else a typed path may be listed: with accents encoded differently, or in any case that the disk accepts. */
  #listOtherSpellings(path: string): string[] {
    const onDisk = createDiskSpellingLookup(this.root)(path);
    const isSameFile = onDisk.normalize() === path.normalize() || inspectPath(this.root, path) !== undefined;
    // Git on macOS lists a decomposed name as composed.
    return isSameFile ? [onDisk, onDisk.normalize()] : [];
  }

  async #applyPendingChanges(): Promise<void> {
    const [before, options, eventPaths] = [this.#listing, this.getOptions(), this.#pendingPaths];
    const isListingStale =
      !isDeepStrictEqual([options, findWorkTree(this.root)], this.#listedWith) || before.ruleFiles.hasChanged;
    // The comparison needs current rules, or it could walk through a folder that has just been ignored.
    const isFullScan = this.#needsFullScan || (this.#needsComparison && (isListingStale || before.hasRetryableFailure));
    if (this.#needsComparison && !isFullScan)
      for (const path of this.#comparer.findChangedPaths()) eventPaths.add(path);
    [this.#pendingPaths, this.#needsFullScan, this.#needsComparison] = [new Set(), false, false];
    const rulesChanged = isListingStale || [...eventPaths].some(affectsListing);
    if (isFullScan || rulesChanged) this.#knownIgnoredPaths.clear();
    const changes =
      (isFullScan || rulesChanged ? undefined : await this.#tryIncrementalUpdate(eventPaths)) ??
      (await this.#relist(eventPaths, isFullScan, options).catch((error) => {
        // The event paths were consumed, so only a full scan can recover.
        this.#needsFullScan = true;
        throw error;
      }));
    const pathsChanged = changes.added.length + changes.removed.length > 0;
    if (pathsChanged || changes.changed.length > 0) this.emit('change', changes);
    const warningsChanged = !isDeepStrictEqual(this.#listing.warnings, before.warnings);
    if (rulesChanged || pathsChanged || warningsChanged) this.emit('listed');
  }

  /** Applies the events without a new listing. Returns undefined if that is not safe. */
  async #tryIncrementalUpdate(eventPaths: ReadonlySet<string>): Promise<FileChanges | undefined> {
    const known = { links: this.#links, ignored: this.#knownIgnoredPaths };
    const found = await findIncrementalChanges(this, eventPaths, known);
    if (!found) return undefined;
    const { entries } = this.#listing;
    const changes: FileChanges = { added: [], changed: [], removed: [] };
    for (const [path, entry] of found) {
      changes[!entry ? 'removed' : entries.has(path) ? 'changed' : 'added'].push(path);
      if (entry) entries.set(path, entry);
      else entries.delete(path);
    }
    this.#invalidatePathCaches(changes);
    return changes;
  }

  /** Call this in the same tick as the change to the entries, so that the two are never seen out of sync. */
  #invalidatePathCaches({ added, removed }: FileChanges): void {
    if (added.length + removed.length > 0) [this.#paths, this.#folders] = [undefined, undefined];
  }

  async #relist(eventPaths: ReadonlySet<string>, isFullScan: boolean, options: ExclusionOptions): Promise<FileChanges> {
    const before = this.entries;
    const touchedFolders = new Set([...eventPaths].filter((eventPath) => this.folders.has(eventPath)));
    const getReusableEntry = (path: string): FileEntry | undefined => {
      const entry = before.get(path);
      const touched =
        eventPaths.has(path) ||
        (touchedFolders.size > 0 && listAncestorFolders(path).some((folder) => touchedFolders.has(folder)));
      return touched || entry?.target ? undefined : entry;
    };
    const workTree = findWorkTree(this.root);
    const file = this.#listedWith ? undefined : this.storedListingFile;
    const restored = file === undefined ? undefined : restoreCandidates(file, this.root, options);
    const listing = await listFiles(this.root, options, isFullScan ? undefined : getReusableEntry, restored);
    const changes: FileChanges = { added: [], changed: [], removed: [] };
    this.#links = [];
    for (const [path, entry] of listing.entries) {
      const old = before.get(path);
      if (entry.target) this.#links.push(path);
      if (!old) changes.added.push(path);
      else if (old !== entry && (old.stamp !== entry.stamp || old.isRacy || eventPaths.has(path)))
        changes.changed.push(path);
      else listing.entries.set(path, old);
    }
    for (const path of before.keys()) if (!listing.entries.has(path)) changes.removed.push(path);
    [this.#listing, this.#listedWith] = [listing, [options, workTree]];
    this.#invalidatePathCaches(changes);
    for (const path of eventPaths) {
      const isLeftOut = !listing.entries.has(path) && isFileEntry(inspectPath(this.root, path));
      if (isLeftOut && (this.isGitIgnored(path) || listing.exclusions.getExclusionReason(path)))
        this.#knownIgnoredPaths.add(path);
    }
    if (file !== undefined && !restored) await storeListing(file, this, options);
    return changes;
  }
}
