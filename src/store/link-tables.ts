import type { Database } from '../files/sqlite.js';
import type { LinkedFile } from './linker.js';
import type { IndexMeta, MetaTable } from './meta-table.js';
import type { ProjectLinks } from './records.js';
import { scheduleRetry } from './retry-state.js';

/** The empty project-wide result of import resolution: no entry points, warnings or manifests. */
export const NO_PROJECT_LINKS: ProjectLinks = { entryPoints: {}, warnings: [], manifests: {} };

/** Reads what resolving imports needs from the index, and stores its results. */
export class LinkTables {
  constructor(
    private readonly database: Database,
    private readonly meta: MetaTable,
  ) {}

  readProjectLinks(): ProjectLinks {
    return this.meta.readValue<ProjectLinks>('links') ?? NO_PROJECT_LINKS;
  }

  writeProjectLinks(links: ProjectLinks): void {
    this.meta.writeValue('links', links);
  }

  /** Returns the ids of the files to resolve: all parsed files, or only those whose imports changed. */
  listIdsToLink(scope: 'all' | 'changed'): number[] {
    const filter = scope === 'all' ? '' : 'WHERE resolutions IS NULL';
    return this.database.getJsonList(`SELECT json_group_array(id) FROM imports ${filter}`);
  }

  listPaths(): string[] {
    return this.database.getJsonList('SELECT json_group_array(path) FROM files');
  }

  /** Lists the languages of the parsed files. */
  listLanguageIds(): string[] {
    return this.database.getJsonList('SELECT json_group_array(language) FROM (SELECT DISTINCT language FROM imports)');
  }

  /** Lists every parsed file, whether or not it has imports. */
  listImporters(): [id: number, path: string, language: string][] {
    const sql = 'SELECT json_group_array(json_array(id, path, language)) FROM files JOIN imports USING (id)';
    return this.database.getJsonList(sql);
  }

  /** Returns a `LinkRequest` for each file, as JSON that can go to the worker unparsed. */
  readLinkRequestsJson(ids: readonly number[]): string {
    const sql = `SELECT json_group_array(json_object('path', path, 'language', language, 'imports', list, 'hash', hash)) AS json
                 FROM files JOIN imports USING (id) WHERE id IN (SELECT value FROM json_each(?))`;
    return this.database.get<{ json: string }>(sql, JSON.stringify(ids))?.json ?? '[]';
  }

  /** Returns `[path, provided names]` pairs, as JSON. */
  readProvidesJson(): string {
    const sql =
      "SELECT json_group_array(json_array(path, json(provides))) AS json FROM files JOIN imports USING (id) WHERE provides != '[]'";
    return this.database.get<{ json: string }>(sql)?.json ?? '[]';
  }

  /** Saves a batch of links. The listing queries are stored last, so a run that ends before that must be done again. */
  savePartialLinks(linked: readonly LinkedFile[]): void {
    this.meta.writeRevision((meta) => {
      meta.resolvedGeneration = -1;
      this.#saveLinks(linked, meta);
    });
  }

  /** Writes only the rows that differ, so that a new file does not rewrite the whole index. */
  #saveLinks(linked: readonly LinkedFile[], meta: IndexMeta): void {
    for (const { path, failedAfterMs } of linked)
      if (failedAfterMs) meta.retries = scheduleRetry(meta.retries, path, failedAfterMs);
    const batch = JSON.stringify(linked.map(({ path, links, resolutions }) => [path, links, resolutions]));
    const changed = this.database.getJsonList<[id: number, at: number]>(
      `SELECT json_group_array(json_array(files.id, batch.key)) FROM json_each(?) AS batch
       JOIN files ON files.path = batch.value ->> 0 JOIN imports ON imports.id = files.id
       WHERE resolutions IS NOT batch.value ->> 2`,
      batch,
    );
    for (const [id, at] of changed) {
      const { links, resolutions } = linked[at] as LinkedFile;
      this.database.run('UPDATE imports SET resolutions = ? WHERE id = ?', resolutions, id);
      this.database.run('UPDATE records SET links = ? WHERE id = ?', links, id);
      this.database.run('UPDATE files SET revision = ? WHERE id = ?', meta.revision, id);
    }
  }
}
