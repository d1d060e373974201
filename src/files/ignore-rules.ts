import { dirname } from 'node:path';
import { getParentFolder } from '../base/paths.js';
import { IgnorePatterns } from './ignore-patterns.js';
import { toAbsolutePath, toProjectPath } from './project-path.js';

/** The ignore rules that one folder defines. */
export interface FolderRules {
  /** Undefined when they cannot be read, which hides everything below the folder. */
  text: string | undefined;
  /** The rules of parent folders do not apply here, as at the top of a repository. */
  stopsInheritance?: boolean;
}

interface FolderRuleState {
  /** Set when everything in the folder is hidden. */
  reason?: string;
  /** Nearest first. To test a project path against a set, replace its first `skip` characters with `prefix`. */
  sets: { rules: IgnorePatterns; prefix: string; skip: number }[];
}

/** Matches git's default on these systems. */
export const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

/** Applies rules in gitignore syntax from the folders in and above the root, with git's precedence. */
export class IgnoreRules {
  readonly #folders = new Map<string, FolderRuleState>();

  /**
   * `getFolderRules` is called once for each absolute folder above a tested path. With `neverIgnoresRoot`, rules from
   * above the root are dropped if they ignore the whole root.
   */
  constructor(
    private readonly root: string,
    private readonly name: string,
    private readonly getFolderRules: (folder: string) => FolderRules,
    private readonly neverIgnoresRoot: boolean = false,
  ) {}

  /** Returns why a project path is hidden, or undefined if it is not. */
  getIgnoreReason(path: string, isFolder: boolean = false): string | undefined {
    const { reason, sets } = this.#getFolderState(getParentFolder(path));
    if (reason) return reason;
    for (const { rules, prefix, skip } of sets) {
      const isIgnored = rules.test(`${prefix}${path.slice(skip)}${isFolder ? '/' : ''}`);
      if (isIgnored !== undefined) return isIgnored ? `ignored by ${this.name}` : undefined;
    }
    return undefined;
  }

  /** Whether any rule applies to the entries of a project folder. */
  canIgnoreIn(folder: string): boolean {
    const { reason, sets } = this.#getFolderState(folder);
    return reason !== undefined || sets.length > 0;
  }

  #getFolderState(path: string): FolderRuleState {
    let folder = this.#folders.get(path);
    if (folder) return folder;
    const reason = path && this.getIgnoreReason(path, true);
    if (reason) folder = { reason, sets: [] };
    else if (path) {
      const getParentState = (): FolderRuleState => this.#getFolderState(getParentFolder(path));
      folder = this.#buildState(toAbsolutePath(this.root, path), '', path.length + 1, getParentState);
    } else folder = this.#buildAncestorState(this.root);
    this.#folders.set(path, folder);
    return folder;
  }

  #buildAncestorState(absolute: string): FolderRuleState {
    const parent = dirname(absolute);
    const prefix = absolute === this.root ? '' : `${toProjectPath(absolute, this.root)}/`;
    return this.#buildState(absolute, prefix, 0, () =>
      parent === absolute ? { sets: [] } : this.#buildAncestorState(parent),
    );
  }

  #buildState(absolute: string, prefix: string, skip: number, getParentState: () => FolderRuleState): FolderRuleState {
    const { text, stopsInheritance } = this.getFolderRules(absolute);
    if (text === undefined) return { reason: `held back because ${this.name} cannot be read`, sets: [] };
    const inherited = stopsInheritance ? { sets: [] } : getParentState();
    if (!text.trim()) return inherited;
    const rules = new IgnorePatterns(text, IGNORES_CASE);
    if (this.neverIgnoresRoot && prefix && rules.test(prefix)) return { sets: [] };
    return { ...inherited, sets: [{ rules, prefix, skip }, ...inherited.sets] };
  }
}
