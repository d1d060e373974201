import { isDeepStrictEqual } from 'node:util';
import type { FileRecord, ProjectLinks } from './records.js';
import type { Meta, Tables } from './tables.js';

/** The part of the index that a process keeps in memory. It follows the database, whoever writes it. */
export class Mirror {
  readonly stamps = new Map<string, string>();
  /** Replaced whenever the shape of the graph changes, and kept when only lines and hashes do. */
  shape: object = {};
  #seen: Meta | undefined;
  #records: Map<string, FileRecord> | undefined;
  #recordsSeen = 0;
  #projectLinks: ProjectLinks | undefined;

  constructor(private readonly tables: Tables) {}

  /** Takes in the writes since the last call. Gives the paths that they touched, or `all` when it cannot tell. */
  follow(): string[] | 'all' {
    const [before, meta] = [this.#seen, this.tables.meta()];
    if (before?.revision === meta.revision) return [];
    this.#seen = meta;
    const afresh = before?.removals !== meta.removals;
    if (afresh) this.stamps.clear();
    const written = this.tables.stampsSince(afresh ? 0 : (before as Meta).revision);
    for (const [path, stamp] of written) this.stamps.set(path, stamp);
    if (afresh) for (const path of this.#records?.keys() ?? []) if (!this.stamps.has(path)) this.#forget(path);
    if (this.#projectLinks) {
      const links = this.tables.projectLinks();
      if (!isDeepStrictEqual(links.entryPoints, this.#projectLinks.entryPoints)) this.shape = {};
      this.#projectLinks = links;
    }
    return afresh ? 'all' : written.map(([path]) => path);
  }

  get projectLinks(): ProjectLinks {
    this.#projectLinks ??= this.tables.projectLinks();
    return this.#projectLinks;
  }

  /** Loaded on first use, since most commands need none. */
  records(): ReadonlyMap<string, FileRecord> {
    this.#records ??= new Map();
    const revision = this.#seen?.revision ?? 0;
    if (this.#recordsSeen === revision) return this.#records;
    for (const record of this.tables.recordsSince(this.#recordsSeen)) {
      const old = this.#records.get(record.path);
      if (!old || !isDeepStrictEqual(shapeOf(old), shapeOf(record))) this.shape = {};
      this.#records.set(record.path, record);
    }
    this.#recordsSeen = revision;
    return this.#records;
  }

  #forget(path: string): void {
    this.#records?.delete(path);
    this.shape = {};
  }
}

function shapeOf({ hash: _hash, loc: _loc, partial: _partial, ...shape }: FileRecord): object {
  return shape;
}
