import ignore, { type Ignore } from 'ignore';
import { folderOf, foldersAbove } from '../base/paths.js';

/** Rules in gitignore syntax, each set bound to a folder, applied with git's precedence. */
export class IgnoreRules {
  readonly #byFolder = new Map<string, Ignore | undefined>();
  readonly #ignoredFolders = new Map<string, boolean>();

  /** `rulesOf` is asked once for each folder on the way to a tested path. */
  constructor(private readonly rulesOf: (folder: string) => string | undefined) {}

  ignoresFile(path: string): boolean {
    return this.ignoresFolder(folderOf(path)) || this.#matches(path, '');
  }

  ignoresFolder(folder: string): boolean {
    if (folder === '') return false;
    const ignored =
      this.#ignoredFolders.get(folder) ?? (this.ignoresFolder(folderOf(folder)) || this.#matches(folder, '/'));
    this.#ignoredFolders.set(folder, ignored);
    return ignored;
  }

  /** The nearest folder that has a word on the path decides. */
  #matches(path: string, suffix: string): boolean {
    for (const folder of foldersAbove(path)) {
      const verdict = this.#rulesIn(folder)?.test(path.slice(folder ? folder.length + 1 : 0) + suffix);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  #rulesIn(folder: string): Ignore | undefined {
    if (!this.#byFolder.has(folder)) {
      const rules = this.rulesOf(folder);
      this.#byFolder.set(
        folder,
        rules ? ignore({ ignorecase: false, allowRelativePaths: true }).add(rules) : undefined,
      );
    }
    return this.#byFolder.get(folder);
  }
}
