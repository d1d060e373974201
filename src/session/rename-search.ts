import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { appendToGroup } from '../base/collections.js';
import { memoizeByKey } from '../base/memoize.js';
import { collectFolders, getBaseName, listAncestorFolders } from '../base/paths.js';
import { TIMING } from '../base/timing.js';
import { tryLstat } from '../files/entry.js';
import type { ProjectFiles } from '../files/project-files.js';
import type { EarlierListing } from './known-paths.js';
import { estimateSimilarity, getFileIdentity, hashSmallFile, type PathRecord, readItemWeights } from './path-record.js';

/** Editors briefly rename a file to such a name while saving it. */
const BACKUP_NAME = /(~|\.(bak|orig|old|tmp|sw[a-p])|___jb_\w+___)$/;
/** The share that a renamed file or folder must have in common with the old one, as in git and in diffs. */
const MIN_SIMILARITY = 0.5;
/** The share that a file must have in common with an old one whose path is still in use. */
const MIN_DISPLACED_SIMILARITY = 0.8;
/** If a second new file is this close to the most similar one, the rename is not certain. */
const MIN_LEAD = 0.1;
/** With more new files than this, only those with the old name are compared. */
const MAX_COMPARED = 200;

/** Finds where missing paths went, in one state of the project. */
export class RenameSearch {
  /** The files and folders that are new since the earlier listing. */
  readonly added: ReadonlySet<string>;
  /** The files and folders that are gone since then. */
  readonly #removed: ReadonlySet<string>;
  readonly #removedByStem = new Map<string, string[]>();
  readonly #findSameOnDisk = memoizeByKey((path: string) => this.#searchByIdentity(this.records.get(path)));
  readonly #readItemWeights = memoizeByKey((path: string) => readItemWeights(this.files, path));
  readonly #stat = memoizeByKey((path: string): Stats | undefined => tryLstat(join(this.files.root, path)));

  constructor(
    private readonly files: ProjectFiles,
    private readonly records: ReadonlyMap<string, PathRecord>,
    { stable, changing }: EarlierListing = { stable: files.paths, changing: [] },
  ) {
    const known = new Set([...stable, ...collectFolders(stable)]);
    const isNew = (path: string): boolean => path !== '' && !known.has(path) && !BACKUP_NAME.test(path);
    this.added = new Set([...files.paths, ...files.folders].filter(isNew));
    this.#removed = new Set([...known, ...changing, ...collectFolders(changing)].filter((path) => !files.has(path)));
    for (const path of this.#removed) appendToGroup(this.#removedByStem, getStem(path), path);
  }

  /** Returns the new path of a missing file or folder, or undefined if none is certain. */
  findNewPath(path: string): string | undefined {
    const record = this.records.get(path);
    if (!record) return undefined;
    return (
      this.#findSameOnDisk(path) ??
      this.#findInMovedFolder(path) ??
      // A switch to a branch from before a rename brings the old path back, whatever has been edited since.
      record.formerPaths?.find((former) => this.added.has(former)) ??
      this.#findSameContent(path, record) ??
      this.#findSimilar(path, record)
    );
  }

  /** Returns where a file went whose path now holds other text, or undefined if it was only rewritten. */
  findDisplacedFile(path: string): string | undefined {
    const record = this.records.get(path);
    if (!record?.sketch) return undefined;
    const { sketch } = record;
    const isSameText = (other: string): boolean =>
      this.files.entries.has(other) &&
      estimateSimilarity(sketch, this.#readItemWeights(other)) >= MIN_DISPLACED_SIMILARITY;
    const sameOnDisk = this.#findSameOnDisk(path);
    const added = this.added.size > MAX_COMPARED ? [] : [...this.added];
    const target = sameOnDisk && sameOnDisk !== path ? sameOnDisk : this.#findOnly(added, isSameText);
    return target && target !== path && !target.startsWith(`${path}.`) && !path.endsWith('.log') ? target : undefined;
  }

  #searchByIdentity(record: PathRecord | undefined): string | undefined {
    if (!record) return undefined;
    const { entries, folders } = this.files;
    const inode = ` ${record.identity.split(' ')[0]}`;
    const paths = record.stamp
      ? [...entries.keys()].filter((path) => entries.get(path)?.stamp.endsWith(inode))
      : [...folders];
    return this.#findOnly(paths, (_, stats) => getFileIdentity(stats) === record.identity);
  }

  #findInMovedFolder(path: string): string | undefined {
    for (const folder of listAncestorFolders(path).filter(Boolean)) {
      const movedTo = this.files.has(folder) ? undefined : this.#findSameOnDisk(folder);
      if (movedTo && this.files.has(movedTo + path.slice(folder.length))) return movedTo + path.slice(folder.length);
    }
    return undefined;
  }

  /** Git recreates files, so this looks for the only newer one with the same bytes. */
  #findSameContent(oldPath: string, { content, size, sameSize = [], at }: PathRecord): string | undefined {
    const paths = [...this.files.entries].flatMap(([path, entry]) => (content && entry.size === size ? path : []));
    const isCandidate = (path: string): boolean => this.added.has(path) || !sameSize.includes(path);
    return this.#findOnly(
      paths.filter((path) => isCandidate(path) && !this.#continuesOtherPath(path, oldPath)),
      (path, stats) => stats.ctimeMs >= at && hashSmallFile(join(this.files.root, path), stats) === content,
    );
  }

  /** Looks for a path that appeared when the old one disappeared, and that has most of its lines or files. */
  #findSimilar(oldPath: string, { sketch, stamp, at }: PathRecord): string | undefined {
    if (!sketch || !this.#removed.has(oldPath)) return undefined;
    const sameKind = [...this.added].filter((path) => this.files.entries.has(path) === (stamp !== undefined));
    const hasOldName = (path: string): boolean => getStem(path) === getStem(oldPath);
    // A file that was created before the record is another file that was moved.
    const wasElsewhere = (path: string): boolean => (this.#stat(path)?.birthtimeMs || at) < at - TIMING.stampTick;
    const similar = (sameKind.length > MAX_COMPARED ? sameKind.filter(hasOldName).slice(0, MAX_COMPARED) : sameKind)
      .filter((path) => !(stamp && wasElsewhere(path)) && !this.#continuesOtherPath(path, oldPath))
      .map((path) => ({ path, similarity: estimateSimilarity(sketch, this.#readItemWeights(path)) }))
      .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
      .sort((a, b) => b.similarity - a.similarity);
    const sameName = similar.filter(({ path }) => hasOldName(path));
    const [best, second] = sameName.length > 0 ? sameName : similar;
    return best && best.similarity - (second?.similarity ?? 0) >= MIN_LEAD ? best.path : undefined;
  }

  /** Whether a new path has the name of another removed path, and so is more likely that one. */
  #continuesOtherPath(path: string, oldPath: string): boolean {
    const ownMatch = countCommonEnding(path, oldPath);
    return !!this.#removedByStem.get(getStem(path))?.some((other) => countCommonEnding(path, other) > ownMatch);
  }

  #findOnly(paths: readonly string[], matches: (path: string, stats: Stats) => boolean): string | undefined {
    const found = paths.filter((path) => {
      const stats = !BACKUP_NAME.test(path) && this.#stat(path);
      return stats && matches(path, stats);
    });
    return found.length === 1 ? found[0] : undefined;
  }
}

/** Counts the names that two paths end with in common, ignoring the extension. */
function countCommonEnding(a: string, b: string): number {
  if (getStem(a) !== getStem(b)) return 0;
  const [left, right] = [a.split('/').reverse(), b.split('/').reverse()];
  let count = 1;
  while (count < left.length && left[count] === right[count]) count++;
  return count;
}

/** Returns a file's name without its extension. */
function getStem(path: string): string {
  return getBaseName(path).replace(/(?<=.)\.[^.]*$/, '');
}
