import { dirname, resolve } from 'node:path';
import { memoizeByKey } from '../base/memoize.js';
import { getParentFolder, isWithin, leavesRoot } from '../base/paths.js';
import { findInMainCheckout } from '../git/checkouts.js';
import { IN_VERSION_CONTROL_FOLDER } from '../git/version-control.js';
import { AgentRules } from './agent-rules/agent-rules.js';
import { IgnoreRules } from './ignore-rules.js';
import { resolveLinksIfPossible, toProjectPath } from './project-path.js';
import { RuleFiles } from './rule-files.js';

/** The names of the files, in gitignore syntax, whose rules hide project files independently of git. */
export const IGNORE_FILES: readonly string[] = ['.aiignore', '.codebaseignore', '.geminiignore', '.aiderignore'];

const IN_STATE_FOLDER = /(?:^|\/)\.codebase(?:\/|$)/;
const OWN_FILES_REASON = "codebase-tui's own files";

/** What to hide besides the ignore files' matches: the `ignore` rules of this and a calling project, and our own. */
export interface ExclusionOptions {
  /** The config's `ignore`, in gitignore syntax. Undefined when the config cannot be read, which hides everything. */
  ignore: readonly string[] | undefined;
  /** For an `autoIndexPath` project: the root and the `ignore` setting of the project that named it. */
  callerProject?: { root: string; ignore: readonly string[] | undefined };
  /** Our cache and state folders, as project paths, where they are inside the root. */
  ownFolders?: readonly string[];
}

/** Hides files independently of git: by the config's `ignore`, the `IGNORE_FILES`, agents' settings, and our own files. */
export class Exclusions {
  readonly #rules: IgnoreRules[];
  readonly #agentRules: AgentRules;
  readonly #callerAgentRules: AgentRules | undefined;
  /** Most folders have no rules, so their files need no test. */
  readonly #getRulesForFolder = memoizeByKey((folder): IgnoreRules[] =>
    this.#rules.filter((rules) => rules.canIgnoreIn(folder)),
  );
  readonly #getOuterExclusions = memoizeByKey(
    (base): Exclusions => new Exclusions(base, { ignore: this.options.ignore }, this.ruleFiles),
  );

  constructor(
    private readonly root: string,
    private readonly options: ExclusionOptions,
    private readonly ruleFiles: RuleFiles = new RuleFiles(root),
    expectedPaths?: readonly string[],
  ) {
    const configs = [{ root, ignore: options.ignore }, ...(options.callerProject ? [options.callerProject] : [])];
    const configRules = configs
      .filter(({ ignore }) => ignore?.length !== 0)
      .map((config) => {
        const text = normalizeDotSlashRules(config.ignore?.join('\n'));
        return new IgnoreRules(root, 'the config', (folder) => ({ text: folder === config.root ? text : '' }));
      });
    this.#rules = [...configRules, ...createIgnoreFileRules(root, ruleFiles)];
    this.#agentRules = new AgentRules(root, ruleFiles, expectedPaths);
    this.#callerAgentRules = options.callerProject && new AgentRules(options.callerProject.root, ruleFiles);
  }

  /** Loads the agents' rules for the root now, instead of at the first test of a path. */
  preloadAgentRules(): void {
    this.#agentRules.preload();
  }

  getExclusionReason(path: string, isFolder: boolean = false): string | undefined {
    if (this.isOwnFile(path)) return OWN_FILES_REASON;
    if (IN_VERSION_CONTROL_FOLDER.test(path)) return "version control's own files";
    for (const rules of this.#getRulesForFolder(getParentFolder(path))) {
      const reason = rules.getIgnoreReason(path, isFolder);
      if (reason) return reason;
    }
    // An agent's rules may deny a folder and still allow files in it.
    return isFolder ? undefined : this.#getAgentDenyReason(path);
  }

  /** Like `getExclusionReason`, for a file that may be deleted, outside the root, or reached through a link. */
  getReasonForAnyPath(path: string): string | undefined {
    const absolute = resolve(this.root, path);
    return this.#getReasonForAbsolutePath(absolute) ?? this.#getReasonForAbsolutePath(resolveLinksIfPossible(absolute));
  }

  isOwnFile(path: string): boolean {
    const { ownFolders = [] } = this.options;
    return (
      (path.includes('.codebase') && IN_STATE_FOLDER.test(path)) || ownFolders.some((folder) => isWithin(folder, path))
    );
  }

  #getAgentDenyReason(path: string): string | undefined {
    const caller = this.#callerAgentRules;
    return (
      this.#agentRules.getDenyReason(path) ??
      caller?.getDenyReason(toProjectPath(caller.root, resolve(this.root, path)))
    );
  }

  #getReasonForAbsolutePath(absolute: string): string | undefined {
    const path = toProjectPath(this.root, absolute);
    if (/(?:^|\/)\.git\//i.test(path)) return "git's own files";
    if (!leavesRoot(path)) return this.getExclusionReason(path);
    // Match relative to the nearest common ancestor, so that patterns such as `*.csv` or `exports/` still apply.
    const isOutside = (folder: string): boolean => leavesRoot(toProjectPath(folder, absolute));
    let ancestor = this.root;
    while (isOutside(ancestor) && dirname(ancestor) !== ancestor) ancestor = dirname(ancestor);
    const base = isOutside(ancestor) ? dirname(absolute) : ancestor;
    return (
      this.#getOuterExclusions(base).getExclusionReason(toProjectPath(base, absolute)) ?? this.#getAgentDenyReason(path)
    );
  }
}

/** A linked worktree lacks the main checkout's untracked files, so the main checkout's ignore files also apply. */
function createIgnoreFileRules(root: string, ruleFiles: RuleFiles): IgnoreRules[] {
  const checkouts = findInMainCheckout(root);
  // The main checkout may hide the very folder that contains its worktrees, so inheritance stops at the worktree.
  const top = checkouts && !leavesRoot(toProjectPath(checkouts.main, checkouts.linked)) ? checkouts.linked : undefined;
  const starts = [root, ...(checkouts ? [checkouts.folder] : [])];
  return IGNORE_FILES.flatMap((name) =>
    starts.map(
      (start) =>
        new IgnoreRules(start, name, (folder) => ({
          text: normalizeDotSlashRules(ruleFiles.readInFolder(folder, name)),
          stopsInheritance: folder === top,
        })),
    ),
  );
}

/** Rewrites `./name`, which matches nothing in git, to the `/name` that its author meant. */
function normalizeDotSlashRules(rules: string | undefined): string | undefined {
  return rules?.replace(/^(!?)\.\//gm, '$1/');
}
