import { isDeepStrictEqual } from 'node:util';
import type { IndexMeta } from './meta-table.js';
import type { FileRecord, ProjectLinks } from './records.js';
import type { IndexTables } from './tables.js';

/** An in-memory copy of the index's stamps, records and project links. It also follows other processes' writes. */
export class IndexMirror {
  readonly stamps = new Map<string, string>();
  /** Replaced whenever the shape of the graph changes, and kept when only lines and hashes do. */
  graphIdentity: object = {};
  #syncedMeta: IndexMeta | undefined;
  #records: Map<string, FileRecord> | undefined;
  #recordsRevision = 0;
  #projectLinks: ProjectLinks | undefined;

  constructor(private readonly tables: IndexTables) {}

  /** Loads the writes since the last call. Returns the paths that they touched, or `all` after a full reload. */
  sync(): string[] | 'all' {
    const [before, meta] = [this.#syncedMeta, this.tables.meta.read()];
    if (before?.revision === meta.revision) return [];
    this.#syncedMeta = meta;
    const needsFullReload = before?.removals !== meta.removals;
    if (needsFullReload) this.stamps.clear();
    const written = this.tables.readStampsSince(needsFullReload ? 0 : (before as IndexMeta).revision);
    for (const [path, stamp] of written) this.stamps.set(path, stamp);
    if (needsFullReload)
      for (const path of this.#records?.keys() ?? []) if (!this.stamps.has(path)) this.#removeRecord(path);
    if (this.#projectLinks) {
      const links = this.tables.links.readProjectLinks();
      if (!isDeepStrictEqual(links.entryPoints, this.#projectLinks.entryPoints)) this.graphIdentity = {};
      this.#projectLinks = links;
    }
    return needsFullReload ? 'all' : written.map(([path]) => path);
  }

  get projectLinks(): ProjectLinks {
    this.#projectLinks ??= this.tables.links.readProjectLinks();
    return this.#projectLinks;
  }

  /** Loads the records on first use, since most commands do not need them. */
  getRecords(): ReadonlyMap<string, FileRecord> {
    this.#records ??= new Map();
    const revision = this.#syncedMeta?.revision ?? 0;
    if (this.#recordsRevision === revision) return this.#records;
    for (const record of this.tables.readRecordsSince(this.#recordsRevision)) {
      const old = this.#records.get(record.path);
      if (!old || !isDeepStrictEqual(pickGraphFields(old), pickGraphFields(record))) this.graphIdentity = {};
      this.#records.set(record.path, record);
    }
    this.#recordsRevision = revision;
    return this.#records;
  }

  #removeRecord(path: string): void {
    this.#records?.delete(path);
    this.graphIdentity = {};
  }
}

function pickGraphFields({ hash: _hash, loc: _loc, partial: _partial, ...graphFields }: FileRecord): object {
  return graphFields;
}
