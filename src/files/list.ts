import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { formatNumber } from '../base/format.js';
import { LIMITS } from '../base/limits.js';
import { collectFolders, compareCodeUnits, getBaseName, joinPath } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { IN_VERSION_CONTROL_FOLDER } from '../git/version-control.js';
import { isNestedAgentSettings } from './agent-rules/agent-rules.js';
import { addCandidates, addNestedRepository, createEmptyCandidates, type FileCandidates } from './candidates.js';
import { type FileEntry, inspectPath, isFileEntry } from './entry.js';
import { type ExclusionOptions, Exclusions, IGNORE_FILES } from './exclusions.js';

/** The result of listing a project: its files, the rules that were applied, and what was skipped. */
export interface FileListing extends Omit<FileCandidates, 'paths'> {
  entries: Map<string, FileEntry>;
  /** The candidates that no rule hides but that cannot be listed, each with the reason, or undefined if it is absent. */
  unusable: Map<string, string | undefined>;
  exclusions: Exclusions;
  /** Some ignore rules cannot be read, so every file that they could hide is left out. */
  hasUnreadableRules: boolean;
  /** Something failed that may succeed on a retry. */
  hasRetryableFailure: boolean;
}

/** A project's root, with its listing and the folders that contain listed files. */
export interface ListedProject {
  readonly root: string;
  readonly listing: Readonly<FileListing>;
  readonly folders: ReadonlySet<string>;
}

/** The skip reason for a link whose target is not listed. */
export const LINK_TO_SKIPPED_FILE = 'link to a skipped file';

/** A path that is left out of the project's file listing, with the reason. */
export interface SkippedFile {
  /** A folder's path ends with `/`. */
  path: string;
  reason: string;
}

/**
 * Lists a project's files. An entry that `getCachedEntry` returns is used without checking the disk. `restored` are the
 * candidates of an earlier listing that is still valid, none of which is hidden.
 */
export async function listFiles(
  root: string,
  options: ExclusionOptions,
  getCachedEntry?: (path: string) => FileEntry | undefined,
  restored?: FileCandidates,
): Promise<FileListing> {
  const candidates = restored ?? createEmptyCandidates(root);
  const { paths, skipped, ruleFiles } = candidates;
  const exclusions = new Exclusions(root, options, ruleFiles, paths);
  // The agents' settings are parsed while git is running.
  if (!restored)
    await Promise.all([addCandidates(root, candidates), Promise.resolve().then(() => exclusions.preloadAgentRules())]);
  const entries = new Map<string, FileEntry>();
  const unusable: FileListing['unusable'] = new Map();
  let lastHiddenReason: string | undefined;
  let knownVisibleCount = restored?.paths.length ?? 0;
  // `paths` grows as nested repositories are entered.
  for (const path of paths) {
    if (paths.length > LIMITS.files) {
      throw new UserError(
        `The project has more than ${formatNumber(LIMITS.files)} files. Pass a smaller folder with -C, or add some to .gitignore.`,
      );
    }
    const reason = knownVisibleCount-- > 0 ? undefined : exclusions.getExclusionReason(path);
    if (reason && !exclusions.isOwnFile(path)) lastHiddenReason = reason;
    const entry = reason ? { skip: reason } : (getCachedEntry?.(path) ?? inspectPath(root, path));
    if (!reason && entry !== 'folder' && !isFileEntry(entry)) unusable.set(path, entry?.skip);
    if (isFileEntry(entry)) entries.set(path, entry);
    else if (entry === 'folder') await addNestedRepository(root, path, candidates);
    else if (entry) skipped.set(path, entry.skip);
    else if (path.includes('\ufffd')) skipped.set(path, 'its name is not valid UTF-8');
  }
  for (const [path, { target }] of entries) {
    if (target === undefined || entries.has(target)) continue;
    entries.delete(path);
    skipped.set(path, LINK_TO_SKIPPED_FILE);
    unusable.set(path, LINK_TO_SKIPPED_FILE);
  }
  const { paths: _, ...rest } = candidates;
  const hasUnreadableRules = ruleFiles.errors.size > 0 || !options.ignore;
  const warnings = [...ruleFiles.errors, ...candidates.warnings];
  const hasRetryableFailure =
    warnings.length > 0 || [...skipped.values()].some((reason) => reason.startsWith('unreadable: E'));
  if (entries.size === 0 && lastHiddenReason && !hasUnreadableRules)
    warnings.push(`Every file is hidden (${lastHiddenReason}). Narrow that rule to use codebase-tui in this project.`);
  return { ...rest, entries, unusable, exclusions, hasUnreadableRules, hasRetryableFailure, warnings };
}

/** Creates the file listing of a project that has not been scanned: no files, but working exclusion rules. */
export function createEmptyListing(root: string, options: ExclusionOptions): FileListing {
  const rules = { exclusions: new Exclusions(root, options), hasUnreadableRules: false };
  return {
    ...createEmptyCandidates(root),
    ...rules,
    entries: new Map(),
    unusable: new Map(),
    hasRetryableFailure: false,
  };
}

/** Lists every path that is left out and why, including what git ignores. A fully ignored folder is listed once. */
export function listSkippedFiles(root: string, listing: FileListing): SkippedFile[] {
  const { entries, skipped, exclusions, isListedByGit } = listing;
  const reasons = new Map([...skipped].filter(([path]) => !exclusions.isOwnFile(path)));
  const folders = collectFolders([...entries.keys(), ...skipped.keys()]);
  for (const folder of isListedByGit ? ['', ...folders] : []) {
    if (skipped.has(`${folder}/`)) continue;
    for (const name of readFolderNames(join(root, folder))) {
      const path = joinPath(folder, name);
      if (IN_VERSION_CONTROL_FOLDER.test(name)) continue;
      if (name === '.git' || entries.has(path) || folders.has(path) || skipped.has(path) || exclusions.isOwnFile(path))
        continue;
      const found = inspectPath(root, path);
      if (found === 'folder' && containsFiles(join(root, path))) reasons.set(`${path}/`, 'ignored by git');
      else if (typeof found === 'object') reasons.set(path, isFileEntry(found) ? 'ignored by git' : found.skip);
    }
  }
  return [...reasons].map(([path, reason]) => ({ path, reason })).sort((a, b) => compareCodeUnits(a.path, b.path));
}

/** Whether a change at this path can add other files to the listing, or remove them. */
export function affectsListing(path: string): boolean {
  const name = getBaseName(path).toLowerCase();
  return (
    name === '.gitignore' ||
    IGNORE_FILES.includes(name) ||
    isNestedAgentSettings(path) ||
    /(^|\/)\.git(\/index|\/info\/exclude)?$/.test(path)
  );
}

function readFolderNames(folder: string): string[] {
  return tryOrUndefined(() => readdirSync(folder)) ?? [];
}

function containsFiles(folder: string): boolean {
  return readFolderNames(folder).some(
    (name) => inspectPath(folder, name) !== 'folder' || containsFiles(join(folder, name)),
  );
}
