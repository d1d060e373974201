import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorMessage } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { memoizeByKey } from '../base/memoize.js';
import { collectFolders, getBaseName, getPathDepth, isWithin, joinPath, listAncestorFolders } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { findWorkTree } from '../git/checkouts.js';
import { runGit, runGitWithWarnings } from '../git/git.js';
import { findMainJujutsuWorkspace, IN_VERSION_CONTROL_FOLDER } from '../git/version-control.js';
import { describeFileError, inspectPath } from './entry.js';
import { IGNORE_FILES } from './exclusions.js';
import { GitIgnoreRules } from './git-rules.js';
import { toAbsolutePath } from './project-path.js';
import { readUngatedText } from './read.js';
import { RuleFiles } from './rule-files.js';
import { createDiskSpellingLookup } from './spelling.js';

/** Names that are skipped outside a git repository, where there may be no `.gitignore` to list generated files. */
export const DEFAULT_SKIPPED_NAMES: ReadonlySet<string> = new Set([
  'node_modules',
  'bower_components',
  '__pycache__',
  '.venv',
  'venv',
  '.tox',
  '.mypy_cache',
  '.pytest_cache',
  '.next',
  '.gradle',
  '.DS_Store',
  'dist',
]);

/** Lists tracked and untracked files. Each row of the output is a status letter, a space and the path. */
export const LS_FILES_ARGUMENTS: readonly string[] = ['ls-files', '-zt', '--cached', '--others', '--exclude-standard'];

/** The skip reason for a path that git tracks but a sparse checkout leaves off the disk. */
export const NOT_CHECKED_OUT = 'outside the sparse checkout';

/** The skip reason for a second checkout of a Jujutsu repository inside the project. */
export const NESTED_WORKSPACE = 'nested Jujutsu workspace';

/** The paths that may be project files, before our own ignore rules are applied and each file is inspected. */
export interface FileCandidates {
  paths: string[];
  /** Why each skipped path is skipped. A folder's path ends with `/`. */
  skipped: Map<string, string>;
  /** Maps a path in git's index to the listed one, after a rename that changed only its spelling. */
  respelledPaths: Map<string, string>;
  /** Maps a path on disk to the listed one, where the two differ only in how accents are encoded. */
  composedPaths: Map<string, string>;
  /** The folders of the submodules and nested clones whose files are included. */
  nestedRepositories: string[];
  warnings: string[];
  isListedByGit: boolean;
  /** How many tracked files a sparse checkout has left out. */
  notCheckedOutCount: number;
  ruleFiles: RuleFiles;
  gitRules: GitIgnoreRules;
}

/** Adds the project's files as git lists them or, outside a repository, by walking the folders. */
export async function addCandidates(root: string, candidates: FileCandidates): Promise<void> {
  const workTree = findWorkTree(root);
  const loaded = candidates.gitRules.load();
  if (workTree) await addFilesFromGit(root, '', candidates, loaded);
  await loaded;
  // If an outer repository ignores this whole folder, treat the folder as being outside git.
  if (candidates.isListedByGit && candidates.paths.length === 0 && workTree !== root) {
    const [check] = await Promise.allSettled([runGit(root, ['check-ignore', '-q', '.'])]);
    candidates.isListedByGit = check.status === 'rejected';
  }
  candidates.gitRules.isOutsideRepository = !candidates.isListedByGit;
  if (!candidates.isListedByGit) addFilesFromDisk(root, '', candidates);
}

/** Creates a list of candidate files that has no paths, with git ignore rules that are not loaded yet. */
export function createEmptyCandidates(root: string): FileCandidates {
  const ruleFiles = new RuleFiles(root);
  const rules = { ruleFiles, gitRules: new GitIgnoreRules(root, ruleFiles) };
  const paths = { paths: [], skipped: new Map(), respelledPaths: new Map(), composedPaths: new Map() };
  return { ...paths, nestedRepositories: [], warnings: [], isListedByGit: false, notCheckedOutCount: 0, ...rules };
}

/** Adds the files of a submodule or a nested clone. A nested worktree is skipped. */
export async function addNestedRepository(root: string, folder: string, candidates: FileCandidates): Promise<void> {
  if (!existsSync(join(root, folder, '.git'))) return;
  if (/[\\/]worktrees[\\/][^\\/]+\s*$/.test(readUngatedText(root, `${folder}/.git`) ?? '')) {
    candidates.skipped.set(`${folder}/`, 'nested git worktree');
  } else if (await addFilesFromGit(root, folder, candidates)) candidates.nestedRepositories.push(folder);
  else addFilesFromDisk(root, folder, candidates);
}

/** Returns false, and adds a warning, if git fails. */
async function addFilesFromGit(
  root: string,
  folder: string,
  candidates: FileCandidates,
  rulesLoaded?: Promise<void>,
): Promise<boolean> {
  let result: { output: Buffer; warnings: string };
  try {
    result = await runGitWithWarnings(join(root, folder), LS_FILES_ARGUMENTS);
  } catch (error) {
    candidates.warnings.push(
      `git cannot list ${folder || 'the project'} (${getErrorMessage(error)}), so only its ignore files are used to list it.`,
    );
    return false;
  }
  if (folder === '') candidates.isListedByGit = true;
  for (const [, path] of result.warnings.matchAll(/could not open directory '(.*)': /g)) {
    candidates.skipped.set(joinPath(folder, path as string), 'unreadable: permission denied');
  }
  const rows = result.output.toString().split('\0').slice(0, -1);
  const untracked = rows.flatMap((row) => (row[0] === '?' ? joinPath(folder, row.slice(2)) : []));
  const untrackedFolders = [...collectFolders(untracked)];
  // Each folder is read once, for both the spelling of its files and the rule files in it.
  const readNames = memoizeByKey((path) => readListedFolder(root, path, candidates));
  for (const path of [folder, ...untrackedFolders]) readNames(path);
  await rulesLoaded;
  const checksUntracked = candidates.gitRules.hasRulesMissedByGit([folder, ...untrackedFolders]);
  const workspaces = untrackedFolders.filter((path) => isNestedWorkspace(root, path));
  for (const path of workspaces) candidates.skipped.set(`${path}/`, NESTED_WORKSPACE);
  const absent: string[] = [];
  const present: string[] = [];
  for (const row of rows) {
    const displayPath = joinPath(folder, row.slice(2));
    const path = displayPath.endsWith('/') ? displayPath.slice(0, -1) : displayPath;
    if (IN_VERSION_CONTROL_FOLDER.test(path) || workspaces.some((workspace) => isWithin(workspace, path))) continue;
    const reason =
      checksUntracked && row[0] === '?' && candidates.gitRules.rules.getIgnoreReason(path, path !== displayPath);
    if (reason) candidates.skipped.set(displayPath, reason);
    else if (row[0] === 'S' && !inspectPath(root, path)) absent.push(path);
    else present.push(path);
  }
  addWithDiskSpelling(root, present, candidates, createDiskSpellingLookup(root, readNames));
  if (absent.length > 0) recordNotCheckedOut(root, absent, candidates);
  return true;
}

/**
 * Adds git's paths as the disk spells them: where case is ignored, git reports a renamed file under its old name.
 * A name that differs only in how accents are encoded stays as git has it, since imports and diffs use that form.
 */
function addWithDiskSpelling(
  root: string,
  gitPaths: readonly string[],
  candidates: FileCandidates,
  getDiskSpelling: (path: string) => string,
): void {
  let added: Set<string> | undefined;
  for (const path of gitPaths) {
    const onDisk = getDiskSpelling(path);
    if (onDisk === path) {
      candidates.paths.push(path);
      continue;
    }
    added ??= new Set(gitPaths);
    const isSameFile = inspectPath(root, path) !== undefined;
    if (isSameFile && !added.has(onDisk) && onDisk.normalize() === path.normalize()) {
      candidates.composedPaths.set(onDisk, path);
      candidates.paths.push(path);
    } else if (isSameFile || !(added.has(onDisk) || candidates.gitRules.rules.getIgnoreReason(onDisk))) {
      candidates.respelledPaths.set(path, onDisk);
      if (!added.has(onDisk)) candidates.paths.push(onDisk);
      added.add(onDisk);
    } else candidates.paths.push(path);
  }
}

/** A folder that is entirely absent is recorded once, in place of its files. */
function recordNotCheckedOut(root: string, absent: readonly string[], candidates: FileCandidates): void {
  const present = collectFolders(candidates.paths).add('');
  candidates.notCheckedOutCount += absent.length;
  for (const path of absent) {
    const folder = listAncestorFolders(path).findLast((ancestor) => !present.has(ancestor));
    candidates.skipped.set(folder ? `${folder}/` : path, NOT_CHECKED_OUT);
    if (IGNORE_FILES.includes(getBaseName(path))) candidates.ruleFiles.notCheckedOut.add(join(root, path));
  }
}

function addFilesFromDisk(root: string, start: string, candidates: FileCandidates): void {
  const folders = [start];
  for (const folder of folders) {
    const entries = readFolderEntries(root, folder, candidates);
    if (entries.some(({ name }) => name === '.jj') && isNestedWorkspace(root, folder)) {
      candidates.skipped.set(`${folder}/`, NESTED_WORKSPACE);
      continue;
    }
    if (folder !== start && entries.some(({ name }) => name === '.git')) {
      candidates.paths.push(folder);
      continue;
    }
    for (const entry of entries) {
      const path = joinPath(folder, entry.name);
      const isFolder = entry.isDirectory();
      const displayPath = isFolder ? `${path}/` : path;
      if (entry.name === '.git' || IN_VERSION_CONTROL_FOLDER.test(entry.name)) continue;
      const reason = candidates.gitRules.rules.getIgnoreReason(path, isFolder);
      if (reason) candidates.skipped.set(displayPath, reason);
      else if (DEFAULT_SKIPPED_NAMES.has(entry.name))
        candidates.skipped.set(displayPath, 'skipped by default outside git');
      else if (!isFolder) candidates.paths.push(path);
      else if (getPathDepth(path) < LIMITS.folderDepth) folders.push(path);
      else candidates.skipped.set(displayPath, `nested deeper than ${LIMITS.folderDepth} folders`);
    }
    if (candidates.paths.length > LIMITS.files) return;
  }
}

/** Whether a folder below the root is a second checkout of a Jujutsu repository, which is skipped like a git worktree. */
function isNestedWorkspace(root: string, folder: string): boolean {
  return folder !== '' && findMainJujutsuWorkspace(join(root, folder)) !== undefined;
}

function readListedFolder(root: string, folder: string, { ruleFiles }: FileCandidates): string[] | undefined {
  const absolute = toAbsolutePath(root, folder);
  const names = tryOrUndefined(() => readdirSync(absolute));
  if (names) ruleFiles.finder.addListedFolder(absolute, names);
  return names;
}

function readFolderEntries(root: string, folder: string, candidates: FileCandidates): Dirent[] {
  try {
    const absolute = toAbsolutePath(root, folder);
    const entries = readdirSync(absolute, { withFileTypes: true });
    candidates.ruleFiles.finder.addListedFolder(
      absolute,
      entries.map(({ name }) => name),
    );
    return entries;
  } catch (error) {
    candidates.skipped.set(`${folder || '.'}/`, describeFileError(error));
    return [];
  }
}
