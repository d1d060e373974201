import { childOf, folderOf, isWithin, nameOf } from '../base/paths.js';
import { IgnoreRules } from './ignore-rules.js';
import { readSettings } from './read.js';

export const IGNORE_FILES: readonly string[] = ['.aiignore', '.codebaseignore'];

const IN_STATE_FOLDER = /(?:^|\/)\.codebase(?:\/|$)/;
const OWN_FILES = "codebase-tui's own files";

export interface ExclusionOptions {
  /** The config's `ignore`, in gitignore syntax. */
  ignore: readonly string[];
  /** The cache folder as seen from the root, which it may lie in. */
  cacheFolder?: string;
}

/** The product's own reasons to leave out a path that git would list. */
export class Exclusions {
  readonly #rules: [reason: string, rules: IgnoreRules][] = [];

  constructor(
    root: string,
    private readonly options: ExclusionOptions,
    paths: readonly string[],
  ) {
    for (const name of IGNORE_FILES) {
      const nested = paths.filter((path) => path.endsWith(name) && nameOf(path) === name).map(folderOf);
      // The root's is read even when git ignores it.
      const texts = new Map(['', ...nested].map((folder) => [folder, readSettings(root, childOf(folder, name))]));
      if ([...texts.values()].some(Boolean))
        this.#rules.push([`ignored by ${name}`, new IgnoreRules((folder) => texts.get(folder))]);
    }
    if (options.ignore.length > 0) {
      const text = options.ignore.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')).join('\n');
      this.#rules.push(['ignored by the config', new IgnoreRules((folder) => (folder === '' ? text : undefined))]);
    }
  }

  reasonFor(path: string, isFolder: boolean = false): string | undefined {
    if (this.isOwn(path)) return OWN_FILES;
    return this.#rules.find(([, rules]) => (isFolder ? rules.ignoresFolder(path) : rules.ignoresFile(path)))?.[0];
  }

  isOwn(path: string): boolean {
    const { cacheFolder } = this.options;
    return (path.includes('.codebase') && IN_STATE_FOLDER.test(path)) || (!!cacheFolder && isWithin(cacheFolder, path));
  }
}
