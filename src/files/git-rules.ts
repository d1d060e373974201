import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { getErrorMessage } from '../base/errors.js';
import { findWorkTree, isFile, readGitFolders } from '../git/checkouts.js';
import { GitNotFoundError, runGit } from '../git/git.js';
import { findMainJujutsuWorkspace, isJujutsuWorkspace } from '../git/version-control.js';
import { type FolderRules, IgnoreRules } from './ignore-rules.js';
import type { RuleFiles } from './rule-files.js';
import { getOwnRulePaths, getRulePathsFile, readOtherRulePaths, type UserRulePaths } from './user-rules.js';

/** The rows of `git config --show-origin -z --list`: the file, the key and the value. */
const CONFIG_ROW = /file:([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g;

/** Loads git's ignore rules (.gitignore, exclude, global), for folders without git and rule files that git skips. */
export class GitIgnoreRules {
  readonly rules: IgnoreRules;
  /** Outside a repository, the user's global rules apply from the root. Set this before testing any path. */
  isOutsideRepository = false;
  /** The user's global ignore files. Undefined when git's config, which names them, cannot be read. */
  globalIgnoreFiles: Set<string> | undefined = new Set();
  #hasOtherGlobalIgnoreFiles = false;

  constructor(
    private readonly root: string,
    private readonly ruleFiles: RuleFiles,
  ) {
    this.rules = new IgnoreRules(root, '.gitignore', (folder) => this.#readFolderRules(folder), true);
  }

  /** Finds the user's global ignore files in git's config. Call this before testing any path. */
  async load(): Promise<void> {
    this.ruleFiles.track(getRulePathsFile(this.root));
    try {
      const [own, ...others] = await Promise.all([
        this.#findGlobalIgnoreFile(getOwnRulePaths(), true),
        ...readOtherRulePaths(this.root).map((rulePaths) => this.#findGlobalIgnoreFile(rulePaths, false)),
      ]);
      // Sorted, because a later rule can undo an earlier one and every process must get the same result.
      this.globalIgnoreFiles = new Set([own, ...others].sort());
      this.#hasOtherGlobalIgnoreFiles = others.some((path) => path !== own && existsSync(path));
    } catch (error) {
      this.globalIgnoreFiles = undefined;
      this.ruleFiles.errors.add(
        `Git's config cannot be read (${getErrorMessage(error)}), so files that its rules could hide are held back. Fix the config.`,
      );
    }
  }

  /** Whether git has missed a rule that applies to the root or to one of these project folders. */
  hasRulesMissedByGit(folders: Iterable<string>): boolean {
    for (let folder = this.root; !this.#readFolderRules(folder).stopsInheritance && dirname(folder) !== folder; )
      folder = dirname(folder);
    for (const folder of folders) this.#readFolderRules(join(this.root, folder));
    return this.ruleFiles.hasFileSkippedByGit || this.#hasOtherGlobalIgnoreFiles || !this.globalIgnoreFiles;
  }

  #readFolderRules(folder: string): FolderRules {
    // A Jujutsu workspace has no `.git`, but follows the exclude file of the main workspace's.
    const gitFolders = readGitFolders(findMainJujutsuWorkspace(folder) ?? folder);
    const isCheckoutTop = gitFolders !== undefined || isJujutsuWorkspace(folder);
    const excludeFiles = gitFolders ? [join(gitFolders.common, 'info', 'exclude')] : [];
    if (gitFolders)
      for (const path of [join(gitFolders.common, 'config'), join(gitFolders.own, 'index')]) this.ruleFiles.track(path);
    const usesGlobalRules = isCheckoutTop || (folder === this.root && this.isOutsideRepository);
    if (usesGlobalRules && !this.globalIgnoreFiles) return { text: undefined, stopsInheritance: true };
    const globalFiles = (usesGlobalRules && this.globalIgnoreFiles) || [];
    const texts = [...globalFiles, ...excludeFiles].map((path) => this.ruleFiles.read(path));
    texts.push(this.ruleFiles.readInFolder(folder, '.gitignore'));
    const text = texts.includes(undefined) ? undefined : texts.join('\n');
    return { text, stopsInheritance: isCheckoutTop };
  }

  async #findGlobalIgnoreFile(rulePaths: UserRulePaths, isOwn: boolean): Promise<string> {
    const { home, gitConfig, gitHomeConfig, gitIgnore } = rulePaths;
    const expandTilde = (path: string): string => path.replace(/^~(?=\/)/, () => home);
    const workTree = findWorkTree(this.root);
    const configs = [gitConfig, gitHomeConfig];
    for (const path of configs) this.ruleFiles.track(path);
    const present = configs.filter(isFile);
    // Outside a repository, run git only if the user has a git config. Otherwise macOS would offer to install it.
    const scopes = isOwn && workTree ? [[]] : present.map((path) => ['--file', path]);
    let ignoreFile = gitIgnore;
    for (const scope of scopes) {
      const args = ['config', ...scope, '--includes', '--show-origin', '-z', '--list'];
      const output = await runGit(this.root, args).catch((error) =>
        error instanceof GitNotFoundError || present.length === 0 ? '' : Promise.reject(error),
      );
      for (const [, origin = '', key = '', value = ''] of output.matchAll(CONFIG_ROW)) {
        const file = resolve(workTree ?? this.root, origin);
        this.ruleFiles.track(file);
        if (/^include(if\..*)?\.path$/.test(key)) this.ruleFiles.track(resolve(dirname(file), expandTilde(value)));
        if (key === 'core.excludesfile') ignoreFile = resolve(workTree ?? this.root, expandTilde(value));
      }
    }
    this.ruleFiles.track(ignoreFile);
    return ignoreFile;
  }
}
