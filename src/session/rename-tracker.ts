import { join } from 'node:path';
import * as z from 'zod/mini';
import { collectFolders, listAncestorFolders } from '../base/paths.js';
import { tryLstat } from '../files/entry.js';
import type { ProjectFiles } from '../files/project-files.js';
import { existsAsSpelled } from '../files/spelling.js';
import { readStoredJson } from '../files/stored-json.js';
import { replaceFile } from '../files/write.js';
import { getPatternBase } from '../picks/patterns.js';
import { type ContextPick, getPickPath, movePick } from '../picks/picks.js';
import { KnownPaths } from './known-paths.js';
import { listPicksAndNoteSubjects } from './notes.js';
import { createPathRecord, getFileIdentity, type PathRecord, PathRecordSchema, wasReplaced } from './path-record.js';
import { RenameSearch } from './rename-search.js';
import type { CodeBaseState } from './state.js';

const MAX_PATHS = 500;
const MAX_FORMER_PATHS = 5;

/** Detects renames of picked files. Its records are stored in files, since a rename can happen while nothing runs. */
export class RenameTracker {
  readonly #recordFile: string;
  readonly #knownPaths: KnownPaths;
  /** The `formerPaths` of the new paths that have no record yet. */
  readonly #formerPaths = new Map<string, string[]>();
  /** The last search that found nothing. It is not repeated until the listing, the missing paths or a new file changes. */
  #lastSearch: { paths: readonly string[]; added: readonly string[]; inputs: string } | undefined;
  /** The listing from which the records of folders were last made. */
  #recordedListing: readonly string[] | undefined;

  constructor(
    private readonly files: ProjectFiles,
    sessionFolder: string,
  ) {
    this.#recordFile = join(sessionFolder, 'picked.json');
    this.#knownPaths = new KnownPaths(join(sessionFolder, 'listing.json'));
  }

  /** Records the current state of the picked paths and of the folders above them. A missing path keeps its last record. */
  async recordPickedPaths(state: CodeBaseState): Promise<void> {
    const old = this.#readRecords();
    const picked = new Set(listPickedPaths(state));
    const records = [...new Set([...picked, ...collectFolders(picked)])].flatMap((path) => {
      const record = this.#updateRecord(path, old.get(path), picked.has(path));
      return record ? [[path, record]] : [];
    });
    if (records.length + old.size === 0) return;
    this.#recordedListing = this.files.paths;
    this.#formerPaths.clear();
    await replaceFile(this.#recordFile, JSON.stringify(records), { durable: false, followLink: false });
    await this.#knownPaths.update(this.files.paths);
  }

  /** Returns a function that moves a pick to its renamed path, or undefined if no rename is certain. */
  detectRenames(state: CodeBaseState): ((pick: ContextPick) => ContextPick) | undefined {
    const moves = this.#findMoves(listPickedPaths(state));
    if (moves.size === 0) return undefined;
    const applyMove = (pick: ContextPick): ContextPick => {
      const path = getTrackedPath(pick) ?? '';
      const from = [path, ...listAncestorFolders(path)].find((candidate) => moves.has(candidate));
      if (from === undefined) return pick;
      const target = moves.get(from) + path.slice(from.length);
      if (pick.kind !== 'pattern') return movePick(pick, target);
      return { ...pick, name: target.replace(/[*?[\]{}()!]/g, '\\$&') + pick.name.slice(path.length) };
    };
    const names = new Map(state.picks.map((pick) => [pick.name, applyMove(pick).name]));
    return (pick) =>
      pick.dependencyOf
        ? { ...applyMove(pick), dependencyOf: pick.dependencyOf.map((name) => names.get(name) ?? name) }
        : applyMove(pick);
  }

  /** Maps each picked path that is missing, or that another file has taken, to its new path. */
  #findMoves(picked: readonly string[]): Map<string, string> {
    const { root, paths, entries } = this.files;
    const unlisted = picked.filter((path) => !this.files.has(path));
    const records = picked.length > 0 ? this.#readRecords() : new Map<string, PathRecord>();
    const replaced = picked.filter((path) => wasReplaced(this.files, path, records.get(path)));
    const describeInputs = (added: readonly string[]): string =>
      String([unlisted, replaced, added.map((path) => entries.get(path)?.stamp)]);
    const last = this.#lastSearch;
    if (
      unlisted.length + replaced.length === 0 ||
      (last?.paths === paths && last.inputs === describeInputs(last.added))
    )
      return new Map();
    const search = new RenameSearch(this.files, records, this.#knownPaths.read());
    // A file that is still on the disk is only hidden. A folder may have been left behind empty.
    const isHidden = (path: string): boolean =>
      existsAsSpelled(root, path) && !tryLstat(join(root, path))?.isDirectory();
    const found = [...unlisted.filter((path) => !isHidden(path)), ...replaced].flatMap((path) => {
      const target = entries.has(path) ? search.findDisplacedFile(path) : search.findNewPath(path);
      // Picked files that swapped paths stay, because two processes that both saw the swap would undo it.
      return target === undefined || replaced.includes(target) ? [] : { path, target };
    });
    const certain = found.filter((move) => !found.some((other) => other !== move && other.target === move.target));
    for (const { path, target } of certain) {
      const former = [path, ...(records.get(path)?.formerPaths ?? [])].filter((other) => other !== target);
      this.#formerPaths.set(target, former.slice(0, MAX_FORMER_PATHS));
    }
    const added = [...search.added];
    this.#lastSearch = certain.length === 0 ? { paths, added, inputs: describeInputs(added) } : undefined;
    return new Map(certain.map(({ path, target }) => [path, target]));
  }

  /** A folder that is only above a picked path needs no more than its identity. */
  #updateRecord(path: string, old: PathRecord | undefined, isPicked: boolean): PathRecord | undefined {
    const { root, entries, paths } = this.files;
    const entry = entries.get(path);
    const isCurrent =
      old && (old.sketch || !isPicked) && (entry ? old.stamp === entry.stamp : this.#recordedListing === paths);
    const stats = this.files.has(path) && !isCurrent && tryLstat(join(root, path));
    if (stats && !isPicked) return { identity: getFileIdentity(stats), size: 0, at: 0 };
    const record = stats ? createPathRecord(this.files, path, stats) : old;
    return record && { ...record, formerPaths: this.#formerPaths.get(path) ?? old?.formerPaths };
  }

  /** The records can be recreated, so an unreadable file counts as empty. */
  #readRecords(): Map<string, PathRecord> {
    return new Map(readStoredJson(this.#recordFile, z.array(z.tuple([z.string(), PathRecordSchema]))));
  }
}

/** Lists the paths of the picks, of the notes, and of the picks that are saved for other branches. */
function listPickedPaths(state: CodeBaseState): string[] {
  const picks = [...listPicksAndNoteSubjects(state.choices), ...state.savedBranchPicks];
  return [...new Set(picks.flatMap((pick) => (!pick.outside && getTrackedPath(pick)) || []))].slice(0, MAX_PATHS);
}

/** Returns the file or folder of a pick. For a pattern, that is the folder that it starts with. */
function getTrackedPath(pick: ContextPick): string | undefined {
  if (pick.kind !== 'pattern') return getPickPath(pick);
  const base = getPatternBase(pick.name);
  return pick.name.startsWith(`${base}/`) ? base : undefined;
}
