// Running git and applying the ignore rules takes a third of a short command. So one command stores which paths it
// listed, and the next uses them if no folder and no rule has changed. Each file's own stamp is always taken anew.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { joinPath } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { findWorkTree } from '../git/checkouts.js';
import { createEmptyCandidates, type FileCandidates } from './candidates.js';
import { computeEnvironmentKey } from './environment-key.js';
import type { ExclusionOptions } from './exclusions.js';
import { readFolderStamp } from './folder-stamp.js';
import type { FileListing, ListedProject } from './list.js';
import { toAbsolutePath } from './project-path.js';
import type { StoredRuleFiles } from './rule-files.js';
import { replaceFile } from './write.js';

interface StoredListing {
  /** Everything besides the disk that the listing depends on. */
  key: string;
  paths: string[];
  nestedRepositories: string[];
  globalIgnoreFiles: string[];
  ruleFiles: StoredRuleFiles;
  /** Every folder in which git would list a new file. */
  folderStamps: [folder: string, stamp: string][];
}

/** Returns the candidates of the listing that is stored in `file`, or undefined if it may be stale. */
export function restoreCandidates(file: string, root: string, options: ExclusionOptions): FileCandidates | undefined {
  return tryOrUndefined(() => {
    const stored: StoredListing = JSON.parse(readFileSync(file, 'utf8'));
    if (stored.key !== computeKey(root, options)) return undefined;
    const { paths, nestedRepositories } = stored;
    const candidates = { ...createEmptyCandidates(root), paths, nestedRepositories, isListedByGit: true };
    candidates.ruleFiles.restore(stored.ruleFiles);
    candidates.gitRules.globalIgnoreFiles = new Set(stored.globalIgnoreFiles);
    const isCurrent =
      !candidates.ruleFiles.hasChanged &&
      stored.folderStamps.every(([folder, stamp]) => readFolderStamp(`${root}/${folder}`).stamp === stamp);
    return isCurrent ? candidates : undefined;
  });
}

/** Stores a listing that has just been made, if the file's folder exists and stamps can tell when the listing is stale. */
export async function storeListing(file: string, project: ListedProject, options: ExclusionOptions): Promise<void> {
  const { root, listing } = project;
  const folderStamps =
    isPlainListing(listing) && existsSync(dirname(file)) && tryOrUndefined(() => listFolderStamps(project));
  if (!folderStamps) return;
  const stored: StoredListing = {
    key: computeKey(root, options),
    paths: [...listing.entries.keys(), ...listing.unusable.keys()],
    nestedRepositories: listing.nestedRepositories,
    globalIgnoreFiles: [...(listing.gitRules.globalIgnoreFiles ?? [])],
    ruleFiles: listing.ruleFiles.serialize(),
    folderStamps,
  };
  // Without the file, the next command lists the project itself.
  await replaceFile(file, JSON.stringify(stored), { durable: false, followLink: false }).catch(() => undefined);
}

/** Whether git alone has decided the paths. The name of a file that a rule hides is therefore never stored. */
function isPlainListing(listing: Readonly<FileListing>): boolean {
  const { isListedByGit, hasUnreadableRules, warnings, respelledPaths, composedPaths, skipped, unusable } = listing;
  const hasOtherSpellings = respelledPaths.size + composedPaths.size > 0;
  if (!isListedByGit || hasUnreadableRules || warnings.length > 0 || hasOtherSpellings) return false;
  return [...skipped.keys()].every((path) => unusable.has(path));
}

/** Also tracks each `.gitignore`. Returns undefined if a folder has changed since the listing began, or may do so unseen. */
function listFolderStamps({ root, listing, folders }: ListedProject): StoredListing['folderStamps'] | undefined {
  const { ruleFiles, gitRules, exclusions } = listing;
  const stamps: StoredListing['folderStamps'] = [];
  const queue = [''];
  for (const folder of queue) {
    for (const child of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
      const path = joinPath(folder, child.name);
      if (child.name.toLowerCase() === '.gitignore') ruleFiles.track(toAbsolutePath(root, path));
      if (!child.isDirectory() || child.name === '.git' || exclusions.isOwnFile(path)) continue;
      if (folders.has(path) || !gitRules.rules.getIgnoreReason(path, true)) queue.push(path);
    }
    const { stamp, coversNames } = readFolderStamp(`${root}/${folder}`, ruleFiles.startedAt);
    if (!stamp || !coversNames) return undefined;
    stamps.push([folder, stamp]);
  }
  return stamps;
}

function computeKey(root: string, options: ExclusionOptions): string {
  return JSON.stringify([computeEnvironmentKey(), process.getuid?.(), root, findWorkTree(root), options]);
}
