import { readdirSync } from 'node:fs';
import { getBaseName, joinPath } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { NOT_CHECKED_OUT } from './candidates.js';
import { inspectPath, isEntryCurrent, isFileEntry } from './entry.js';
import { readFolderStamp } from './folder-stamp.js';
import { isIgnoredFolder } from './ignored-folders.js';
import { affectsListing, LINK_TO_SKIPPED_FILE, type ListedProject } from './list.js';

/** What a folder held when it was last read. */
interface FolderSnapshot {
  /** The folder's stamp, with its names if the stamp does not cover them. Undefined if a later change could leave it the same. */
  version: string | undefined;
  subfolders: Set<string>;
  skippedFiles: string[];
  /** The stamps of its unlisted ignore files and of a nested `.git`, which change the listing without being in it. */
  ruleStamps: Map<string, string | undefined>;
}

/**
 * Finds where the disk differs from a listing, without events and without running git. It takes the stamp of every
 * listed file and of every folder that is not ignored, and applies the ignore rules only in folders that have changed.
 */
export class DiskComparer {
  #folders = new Map<string, FolderSnapshot>();

  constructor(private readonly project: ListedProject) {}

  /** Returns the paths to check again. A new path is returned once, so the caller must apply it or list everything. */
  findChangedPaths(): Set<string> {
    const changed = new Set<string>();
    this.#compareFiles(changed);
    this.#compareFolders(changed);
    return changed;
  }

  #compareFiles(changed: Set<string>): void {
    const { root, listing } = this.project;
    for (const [path, entry] of listing.entries) if (!isEntryCurrent(root, path, entry)) changed.add(path);
    for (const [path, reason] of listing.unusable) {
      if (listing.entries.has(path)) continue;
      const found = inspectPath(root, path);
      const isSame = isFileEntry(found)
        ? reason === LINK_TO_SKIPPED_FILE && found.target !== undefined && !listing.entries.has(found.target)
        : found !== 'folder' && found?.skip === reason;
      if (!isSame) changed.add(path);
    }
  }

  #compareFolders(changed: Set<string>): void {
    const { root, listing } = this.project;
    const snapshots = new Map<string, FolderSnapshot>();
    const queue = [''];
    for (const folder of queue) {
      const snapshot = this.#compareFolder(folder, changed);
      snapshots.set(folder, snapshot);
      for (const [path, oldStamp] of snapshot.ruleStamps) {
        const found = inspectPath(root, path);
        const current = isFileEntry(found) ? found.stamp : JSON.stringify(found ?? null);
        if (current !== oldStamp) changed.add(path);
        if (found) snapshot.ruleStamps.set(path, isFileEntry(found) && found.isRacy ? undefined : current);
        else snapshot.ruleStamps.delete(path);
      }
      for (const subfolder of snapshot.subfolders)
        if (isUnreadable(listing.skipped.get(`${subfolder}/`)) || !isIgnoredFolder(this.project, subfolder))
          queue.push(subfolder);
    }
    this.#folders = snapshots;
  }

  #compareFolder(folder: string, changed: Set<string>): FolderSnapshot {
    const { root, listing } = this.project;
    const { entries, skipped, composedPaths, exclusions, gitRules, isListedByGit } = listing;
    const before = this.#folders.get(folder);
    const { stamp, coversNames } = readFolderStamp(`${root}/${folder}`);
    if (stamp && coversNames && stamp === before?.version) return before;
    const children = tryOrUndefined(() => readdirSync(`${root}/${folder}`, { withFileTypes: true }));
    const version = stamp && children && (coversNames ? stamp : [stamp, ...children.map(({ name }) => name)].join('/'));
    if (version && version === before?.version) return before;
    if (folder && !children !== isUnreadable(skipped.get(`${folder}/`))) changed.add(folder);
    const [subfolders, skippedFiles] = [new Set<string>(), [] as string[]];
    const ruleStamps = new Map(before?.ruleStamps);
    const isOmittedByGit = (path: string, isFolder: boolean): boolean =>
      isListedByGit && gitRules.rules.getIgnoreReason(path, isFolder) !== undefined;
    for (const child of children ?? []) {
      const path = joinPath(folder, child.name);
      if (entries.has(composedPaths.get(path) ?? path) || path === '.git' || exclusions.isOwnFile(path)) continue;
      if (affectsListing(path) && !ruleStamps.has(path)) ruleStamps.set(path, undefined);
      if (getBaseName(path) === '.git') continue;
      if (child.isDirectory()) {
        subfolders.add(path);
        // An ignored folder is not entered, but the listing has to name it as skipped.
        const isNew = !before?.subfolders.has(path) && !skipped.has(`${path}/`);
        if (isNew && isIgnoredFolder(this.project, path) && !isOmittedByGit(path, true)) changed.add(path);
      } else if (skipped.has(path) && skipped.get(path) !== NOT_CHECKED_OUT) skippedFiles.push(path);
      else if (!isOmittedByGit(path, false)) changed.add(path);
    }
    for (const path of before?.subfolders ?? []) if (!subfolders.has(path)) changed.add(path);
    for (const path of before?.skippedFiles ?? []) if (!inspectPath(root, path)) changed.add(path);
    return { version, subfolders, skippedFiles, ruleStamps };
  }
}

function isUnreadable(skipReason: string | undefined): boolean {
  return skipReason?.startsWith('unreadable') ?? false;
}
