import { getErrorCode, getErrorMessage } from '../base/errors.js';
import { LocksUnsupportedError } from '../files/lock.js';
import type { Database } from '../files/sqlite.js';
import { IndexCorruptError } from './meta-table.js';
import { unpackOutline } from './packing.js';

/** Another process holds the index lock and has stopped sending heartbeats. */
export class StuckIndexError extends Error {}

type IndexFailure = 'damaged' | 'not writable' | 'stuck' | 'not lockable';

/**
 * Classifies an index error as damaged, not writable, stuck or not lockable. Undefined if the index is not the cause.
 * Damaged content and a bug in our own SQL throw the same errors, so the content is verified to tell them apart.
 */
export function diagnoseIndexError(error: unknown, database?: Database): IndexFailure | undefined {
  if (error instanceof StuckIndexError) return 'stuck';
  const code = getErrorCode(error) ?? '';
  if (error instanceof LocksUnsupportedError || code.startsWith('SQLITE_BUSY')) return 'not lockable';
  if (/^SQLITE_(FULL|READONLY|CANTOPEN|PERM|IOERR(?!_SHORT_READ))/.test(code)) return 'not writable';
  if (/^Failed to connect|Unable to open connection/.test(getErrorMessage(error))) return 'not writable';
  if (error instanceof IndexCorruptError || /^SQLITE_(CORRUPT|NOTADB|IOERR)/.test(code)) return 'damaged';
  if (!(error instanceof SyntaxError || /^Z_|^SQLITE_(ERROR|CONSTRAINT)/.test(code))) return undefined;
  try {
    if (database) verifyIndexContent(database);
    return undefined;
  } catch (verifyError) {
    return getErrorCode(verifyError)?.startsWith('SQLITE_BUSY') ? undefined : 'damaged';
  }
}

/** Reads everything that is stored, and throws if any of it cannot be read. */
function verifyIndexContent(database: Database): void {
  const checkResult = database.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check;
  if (checkResult !== 'ok') throw new IndexCorruptError(checkResult);
  database.exec(`SELECT count(json(value)) FROM meta; SELECT count(*) FROM files; SELECT count(*) FROM names_docsize;
      SELECT count(json(summary)), count(json(links)) FROM records;
      SELECT count(json(provides)), count(json(list)), count(json(resolutions)) FROM imports`);
  if (database.get("SELECT 1 FROM sqlite_schema WHERE name = 'history'"))
    database.exec('SELECT count(json(digest)), count(json(log)) FROM history');
  for (const row of database.prepare('SELECT outline FROM outlines').iterate([]))
    void unpackOutline((row as { outline: Uint8Array }).outline).references;
}
