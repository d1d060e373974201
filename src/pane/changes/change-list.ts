import { UserError } from '../../base/errors.js';
import { sortSourcesFirst } from '../../graph/calls/file-order.js';
import type { DiffFile, Review, ReviewProgress } from '../../review/review.js';
import type { ChangedFile } from '../protocol/rows.js';

/** The screen can lag a few updates behind, and a mark must apply to the version that it showed. */
const REMEMBERED_LISTS = 8;

interface ListedFile {
  file: DiffFile;
  row: ChangedFile;
}

/** The files of the Changes panel: those of the turn, then those that other turns left unread. */
export class ChangeList {
  rows: readonly ChangedFile[] = [];
  #turn: number | undefined;
  /** The latest list comes first. Each is keyed by path, in the order of the rows. */
  #lists: ReadonlyMap<string, ListedFile>[] = [];
  #versionCount = 0;
  /** What the list was last built from. */
  #sources: readonly unknown[] = [];

  /** Rebuilds the list. The row of an unchanged file stays the same object, which makes it cheap to compare. */
  update(review: Review, progress: ReviewProgress | undefined): void {
    const { turn, unreviewed, latestTurn } = progress ?? {};
    const sources = [turn?.files, unreviewed?.files, latestTurn?.id];
    if (sources.every((source, at) => source === this.#sources[at])) return;
    this.#sources = sources;
    const previous = (this.#turn === latestTurn?.id && this.#lists[0]) || new Map<string, ListedFile>();
    const turnPaths = new Set(turn?.files.map(({ path }) => path));
    const unread = new Set(unreviewed?.files);
    const files = new Map([...(turn?.files ?? []), ...unread].map((file) => [file.path, file]));
    // Another turn's file stays listed once it is read, so that marking it does not move the rows below it.
    const missing = [...previous.values()].filter(({ row }) => row.otherTurn && !files.has(row.path));
    const marked = new Set(missing.length > 0 && latestTurn ? review.listPathsMarkedSince(latestTurn) : []);
    for (const { file } of missing) if (marked.has(file.path)) files.set(file.path, file);

    const paths = [...files.keys()];
    const hasSamePaths = paths.length === previous.size && paths.every((path) => previous.has(path));
    const list = new Map<string, ListedFile>();
    for (const path of hasSamePaths ? previous.keys() : sortSourcesFirst(paths, (each) => each)) {
      const file = files.get(path) as DiffFile;
      const old = previous.get(path);
      const otherTurn = turnPaths.has(path) ? undefined : (old?.row.otherTurn ?? review.findLatestTurnOfPath(path));
      list.set(path, this.#toListedFile(file, !unread.has(file), otherTurn, old));
    }
    const rows = Array.from(list.values(), ({ row }) => row);
    const ordered = [...rows.filter((row) => !row.otherTurn), ...rows.filter((row) => row.otherTurn)];
    this.#turn = latestTurn?.id;
    if (ordered.length === this.rows.length && ordered.every((row, at) => row === this.rows[at])) return;
    this.rows = ordered;
    this.#lists = [list, ...this.#lists].slice(0, REMEMBERED_LISTS);
  }

  /** Returns the changes that these rows showed. Throws if a file has changed too often since. */
  getShownFiles(rows: readonly Pick<ChangedFile, 'path' | 'version'>[]): DiffFile[] {
    return rows.map(({ path, version }) => {
      const shown = this.#lists.find((list) => list.get(path)?.row.version === version)?.get(path);
      if (!shown) throw new UserError(`${path} has changed since it was shown. Read it again.`);
      return shown.file;
    });
  }

  #toListedFile(file: DiffFile, isRead: boolean, otherTurn: number | undefined, old?: ListedFile): ListedFile {
    if (old?.file === file && old.row.isRead === isRead && old.row.otherTurn === otherTurn) return old;
    const { path, status, added, removed, brief, remark } = file;
    const version = old?.file === file ? old.row.version : ++this.#versionCount;
    return { file, row: { path, status, added, removed, note: remark ?? brief, isRead, otherTurn, version } };
  }
}
