import { dirname, join, resolve } from 'node:path';
import { getErrorMessage } from '../../base/errors.js';
import { memoizeByKey } from '../../base/memoize.js';
import { getBaseName, getParentFolder, leavesRoot } from '../../base/paths.js';
import { findInMainCheckout, findWorkTree } from '../../git/checkouts.js';
import { resolveLinksIfPossible, toAbsolutePath, toProjectPath } from '../project-path.js';
import type { RuleFiles } from '../rule-files.js';
import { getOwnRulePaths, getRulePathsFile, readOtherRulePaths, type UserRulePaths } from '../user-rules.js';
import { AIDER_SETTINGS } from './aider.js';
import { CLAUDE_SETTINGS } from './claude.js';
import { CODEX_SETTINGS } from './codex.js';
import { COPILOT_SETTINGS } from './copilot.js';
import { GEMINI_SETTINGS } from './gemini.js';
import { toMatchablePath } from './matching.js';
import { OPENCODE_SETTINGS } from './opencode.js';
import type { AgentLaunch, AgentSettingsFile, AgentSettingsFormat, DenyCheck, SettingsLocation } from './settings.js';

/** pi has no setting that denies a read. */
const FORMATS: readonly AgentSettingsFormat[] = [
  CLAUDE_SETTINGS,
  CODEX_SETTINGS,
  COPILOT_SETTINGS,
  GEMINI_SETTINGS,
  OPENCODE_SETTINGS,
  AIDER_SETTINGS,
];

/** Returns the name that a folder must contain to have this settings file. */
const getMarkerName = (projectFile: string): string => projectFile.replace(/\/.*/, '');
const ALL_MARKER_NAMES = [...new Set(FORMATS.flatMap(({ projectFiles }) => projectFiles.map(getMarkerName)))];

/** Stops the loading of one agent's rules. The cause is already recorded in `RuleFiles`. */
class UnreadableSettingsError extends Error {
  constructor(readonly path: string) {
    super(`${path} cannot be read`);
  }
}

/** Whether a project path is an agent's settings file or folder below the root. The root's own are always tracked. */
export function isNestedAgentSettings(path: string): boolean {
  return path.includes('/') && ALL_MARKER_NAMES.includes(getBaseName(path).toLowerCase());
}

/**
 * Applies the rules in agents' own settings that deny reading a file. All agents share one index and one context, so a
 * file is hidden if any agent, started in the root or in a folder with its own settings, may not read it.
 */
export class AgentRules {
  readonly #environments: UserRulePaths[];
  readonly #home: string;
  readonly #checkouts: ReturnType<typeof findInMainCheckout>;
  readonly #getFolderChecks = memoizeByKey((folder): DenyCheck[] => this.#loadFolderChecks(folder));

  constructor(
    readonly root: string,
    private readonly ruleFiles: RuleFiles,
    /** The project paths of the listing that is being built. It may still grow. */
    private readonly expectedPaths: readonly string[] = [],
  ) {
    ruleFiles.track(getRulePathsFile(root));
    const own = getOwnRulePaths();
    this.#environments = [own, ...readOtherRulePaths(root)];
    this.#home = resolveLinksIfPossible(own.home);
    this.#checkouts = findInMainCheckout(root);
  }

  preload(): void {
    this.#getFolderChecks('');
  }

  /** Returns why a file is hidden, or undefined if it is not. The project path may leave the root. */
  getDenyReason(path: string): string | undefined {
    const isOutside = leavesRoot(path);
    const checks = this.#getFolderChecks(isOutside ? '' : getParentFolder(path));
    if (checks.length === 0) return undefined;
    const absolute = toMatchablePath(isOutside ? resolve(this.root, path) : toAbsolutePath(this.root, path));
    for (const check of checks) {
      const reason = check(absolute);
      if (reason) return reason;
    }
    return undefined;
  }

  #loadFolderChecks(folder: string): DenyCheck[] {
    if (folder === '') {
      const startFolders = new Set([this.root, findWorkTree(this.root) ?? this.root]);
      return [...startFolders].flatMap((cwd) => FORMATS.flatMap((format) => this.#loadChecks(format, cwd)));
    }
    const inherited = this.#getFolderChecks(getParentFolder(folder));
    const cwd = toAbsolutePath(this.root, folder);
    const formats = [...new Set(this.#listCheckoutCopies(cwd).flatMap((copy) => this.#findFormatsWithSettings(copy)))];
    return formats.length > 0
      ? [...inherited, ...formats.flatMap((format) => this.#loadChecks(format, cwd))]
      : inherited;
  }

  /** Returns the agents that have a settings file in a folder, or that may have one which cannot be seen. */
  #findFormatsWithSettings(folder: string): AgentSettingsFormat[] {
    const { ruleFiles } = this;
    const markers = ruleFiles.finder.findNames(folder, ALL_MARKER_NAMES);
    if (markers.length === 0) return [];
    const hasSettings = (path: string): boolean =>
      ruleFiles.read(path) !== '' || !ruleFiles.checkFolderAccess(dirname(path));
    return FORMATS.filter(({ projectFiles }) =>
      projectFiles.some((file) => markers.includes(getMarkerName(file)) && hasSettings(join(folder, file))),
    );
  }

  /** Loads the checks of one agent that starts in `cwd`, for each known environment. */
  #loadChecks(format: AgentSettingsFormat, cwd: string): DenyCheck[] {
    // The home folder's settings are the user's. They are also a project's only if the agent starts there.
    const folders = this.#listSettingsFolders(cwd).filter((folder) => folder === cwd || folder !== this.#home);
    const projectLocations = folders.flatMap((folder) =>
      this.#listCheckoutCopies(folder).flatMap((copy) =>
        format.projectFiles.map((file): SettingsLocation => ({ path: join(copy, file), scope: 'project', folder })),
      ),
    );
    return this.#environments.flatMap((environment) => {
      const launch = this.#createLaunch(cwd, environment);
      try {
        const locations: SettingsLocation[] = [
          ...format.listUserFiles(launch).map((path) => ({ path, scope: 'user' as const, folder: cwd })),
          ...projectLocations,
          ...format.listManagedFiles(launch).map((path) => ({ path, scope: 'managed' as const, folder: cwd })),
        ];
        return format.createChecks(launch.loadFiles(locations, format.parse), launch);
      } catch (error) {
        if (!(error instanceof UnreadableSettingsError)) throw error;
        const reason = this.#formatHeldBackReason(error.path);
        return [() => reason];
      }
    });
  }

  #createLaunch(cwd: string, { home, gitIgnore, agentVariables = {} }: UserRulePaths): AgentLaunch {
    return {
      cwd,
      home,
      xdgConfigHome: dirname(dirname(gitIgnore)),
      variables: agentVariables,
      listFolder: (folder, suffix) => {
        const paths = this.ruleFiles.listFolder(folder, suffix);
        if (!this.ruleFiles.checkFolderAccess(folder)) throw new UnreadableSettingsError(folder);
        return paths;
      },
      loadFiles: (locations, parse) => locations.flatMap((location) => this.#loadFile(location, parse) ?? []),
      listExpectedPaths: (start) =>
        this.expectedPaths.slice(start).map((path) => toMatchablePath(toAbsolutePath(this.root, path))),
      rejectFile: (path, cause) => {
        this.ruleFiles.recordError(path, cause);
        return this.#formatHeldBackReason(path);
      },
    };
  }

  #loadFile<Settings>(
    location: SettingsLocation,
    parse: (text: string) => Settings,
  ): AgentSettingsFile<Settings> | undefined {
    const { path } = location;
    const text = this.ruleFiles.read(path);
    if (text === undefined) throw new UnreadableSettingsError(path);
    if (text === '') {
      if (!this.ruleFiles.checkFolderAccess(dirname(path))) throw new UnreadableSettingsError(dirname(path));
      return undefined;
    }
    try {
      return { ...location, name: this.#formatPath(path), settings: parse(text) };
    } catch (error) {
      this.ruleFiles.recordError(path, getErrorMessage(error));
      throw new UnreadableSettingsError(path);
    }
  }

  /** Lists `cwd` and the folders above it, outermost first. */
  #listSettingsFolders(cwd: string): string[] {
    const { main, linked } = this.#checkouts ?? {};
    // The main checkout may deny the very folder that contains its worktrees.
    const isTop = cwd === linked && !!main && !leavesRoot(toProjectPath(main, linked));
    return isTop || dirname(cwd) === cwd ? [cwd] : [...this.#listSettingsFolders(dirname(cwd)), cwd];
  }

  /** A linked worktree lacks the main checkout's untracked settings, so the same folder there also counts. */
  #listCheckoutCopies(folder: string): string[] {
    if (!this.#checkouts) return [folder];
    const path = toProjectPath(this.#checkouts.linked, folder);
    return leavesRoot(path) ? [folder] : [join(this.#checkouts.main, path), folder];
  }

  #formatHeldBackReason(settingsPath: string): string {
    return `held back because ${this.#formatPath(settingsPath)} cannot be read`;
  }

  #formatPath(absolute: string): string {
    const [fromRoot, fromHome] = [toProjectPath(this.root, absolute), toProjectPath(this.#home, absolute)];
    if (!leavesRoot(fromRoot)) return fromRoot;
    return leavesRoot(fromHome) ? absolute : `~/${fromHome}`;
  }
}
