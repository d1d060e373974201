import type { Database } from '../files/sqlite.js';
import type { PathLookup } from '../languages/path-lookup.js';
import { EVERY_FOLDER, getPathLookupKey, isSearchStale, type ListingQueries } from './listing-queries.js';

/** The imports to resolve again: those of every file in these language families, or directly in these folders. */
export interface AffectedImports {
  families: Set<string>;
  folders: Set<string>;
}

/** The `folder` of the row that holds a family's searches. No real folder has this name. */
const SEARCHES_ROW_KEY = '//';

/** Stores which paths and folders the resolvers looked up, and finds the imports that a changed path can affect. */
export class ListingQueryTable {
  constructor(private readonly database: Database) {}

  findAffectedImports(changedPaths: readonly string[], getListing: () => PathLookup): AffectedImports {
    const affected: AffectedImports = { families: new Set(), folders: new Set() };
    const hits = this.database.all<{ family: string; folder: string }>(
      'SELECT family, folder FROM listing_queries WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE instr(queries, value))',
      JSON.stringify(changedPaths.map((path) => JSON.stringify(getPathLookupKey(path)))),
    );
    for (const { family, folder } of hits) {
      if (folder === EVERY_FOLDER) affected.families.add(family);
      else affected.folders.add(folder);
    }
    const isStale = (search: string): boolean => isSearchStale(JSON.parse(search), changedPaths, getListing);
    const sql = 'SELECT family, queries FROM listing_queries WHERE folder = ?';
    for (const { family, queries } of this.database.all<{ family: string; queries: string }>(sql, SEARCHES_ROW_KEY))
      if ((JSON.parse(queries) as string[]).some(isStale)) affected.families.add(family);
    return affected;
  }

  /** Deletes the queries of these families. This is only safe if all their imports are resolved again. */
  deleteFamilies(families: Iterable<string> | 'all'): void {
    if (families === 'all') this.database.run('DELETE FROM listing_queries');
    else for (const family of families) this.database.run('DELETE FROM listing_queries WHERE family = ?', family);
  }

  add(family: string, { keys, searches }: ListingQueries): void {
    const select = 'SELECT queries FROM listing_queries WHERE family = ? AND folder = ?';
    const insert = 'INSERT OR REPLACE INTO listing_queries VALUES (?, ?, ?)';
    for (const [folder, queries] of [...keys, [SEARCHES_ROW_KEY, searches] as const]) {
      const before = this.database.getJsonList<string>(select, family, folder);
      const all = new Set([...before, ...queries]);
      if (all.size > before.length) this.database.run(insert, family, folder, JSON.stringify([...all]));
    }
  }
}
