import { readdirSync } from 'node:fs';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { tryLstat } from './entry.js';
import { readFolderStamp } from './folder-stamp.js';
import { toAbsolutePath } from './project-path.js';

/** The names that were looked for in a folder and not found. */
interface MissingNames {
  /** The folder's stamp from before they were looked for. */
  stamp: string | undefined;
  names: Set<string>;
}

/** The names that were missing outside the listing, in a form that can be stored. */
export type StoredMissingNames = [folder: string, stamp: string | null, names: string[]][];

/**
 * Finds the rule files that any folder can have, such as `.aiignore`, and notices when a missing one appears. Folders
 * are absolute paths, and the names to find are in lower case.
 */
export class RuleFileFinder {
  /** The names in each folder of the listing, as from `joinNames`. `DiskComparer` reports new files in these. */
  readonly #listedFolders = new Map<string, string>();
  readonly #otherFolders = new Map<string, MissingNames>();

  /** Whether a file that was missing now exists. This usually costs one stat for each folder outside the listing. */
  get hasNewFile(): boolean {
    for (const [folder, missing] of this.#otherFolders) {
      const { stamp, coversNames } = readFolderStamp(folder);
      if (coversNames && stamp === missing.stamp) continue;
      if ([...missing.names].some((name) => tryLstat(toAbsolutePath(folder, name)))) return true;
      missing.stamp = stamp;
    }
    return false;
  }

  serialize(): StoredMissingNames {
    return Array.from(this.#otherFolders, ([folder, { stamp = null, names }]) => [folder, stamp, [...names]]);
  }

  restore(stored: StoredMissingNames): void {
    for (const [folder, stamp, names] of stored)
      this.#otherFolders.set(folder, { stamp: stamp ?? undefined, names: new Set(names) });
  }

  /** Records the names that the listing has just read, so that looking for a file in that folder costs nothing. */
  addListedFolder(folder: string, names: readonly string[]): void {
    this.#listedFolders.set(folder, joinNames(names));
  }

  /** Returns those of the names that exist in a folder. Where the disk ignores case, so does this. */
  findNames(folder: string, names: readonly string[]): string[] {
    const listed = this.#listedFolders.get(folder);
    if (listed !== undefined) return selectExisting(folder, names, listed);
    const missing = this.#otherFolders.get(folder) ?? { stamp: readFolderStamp(folder).stamp, names: new Set() };
    this.#otherFolders.set(folder, missing);
    // One listing is faster than several stats.
    const present = names.length > 1 ? tryOrUndefined(() => joinNames(readdirSync(folder))) : undefined;
    const found = selectExisting(folder, names, present);
    for (const name of names) if (!found.includes(name)) missing.names.add(name);
    return found;
  }
}

/** One string for each folder takes far less memory than a set. */
function joinNames(names: readonly string[]): string {
  return `/${names.join('/').toLowerCase()}/`;
}

function selectExisting(folder: string, names: readonly string[], joinedNames: string | undefined): string[] {
  return names.filter((name) => joinedNames?.includes(`/${name}/`) !== false && tryLstat(toAbsolutePath(folder, name)));
}
