import { getPathDepth } from '../base/paths.js';
import { detectLanguage } from '../languages/detect.js';
import { ENTRY_REASONS } from '../languages/facts.js';
import type { EntryPoint } from '../languages/language.js';
import type { FileRecord } from '../store/records.js';
import { isAuxiliaryPath, isMigration } from './auxiliary-paths.js';

/** The reason given for a source file that is listed as an entry point only because it has no importers. */
export const NOT_IMPORTED = 'nothing imports it';

/** The sort order of entry points. A `script` is executable, but is more likely a tool than the application. */
const RANKS = { manifest: 0, start: 1, routes: 2, script: 3, auxiliary: 4, unimported: 5 };
const SCRIPT_REASON = /shebang|guard/;
const MAIN_FILE_NAME = /(^|\/)(__main__|main|app|cli|server|index|run|manage)(\.\w+)?$|^[^/.]+(\.(?!sh$|bash$)\w+)?$/;

/** Lists the entry points: application starts, then routes and pages, then scripts, then unimported source files. */
export function findEntryPoints(
  files: readonly FileRecord[],
  fromManifests: readonly EntryPoint[],
  getImporters: (path: string) => readonly string[],
): EntryPoint[] {
  const manifestEntries = new Map<string, { reason: string; order: number }>();
  for (const [order, { path, reason }] of fromManifests.entries())
    if (!manifestEntries.has(path)) manifestEntries.set(path, { reason, order });
  const usedFiles = files.filter(({ path, entry, scope }) => scope && (entry || getImporters(path).length > 0));
  const usedScopes = new Set(usedFiles.map(({ scope }) => scope));
  const isUnimported = ({ path, scope }: FileRecord): boolean =>
    getImporters(path).length === 0 &&
    !(scope && usedScopes.has(scope)) &&
    !isMigration(path) &&
    !detectLanguage(path)?.isUsedWithoutImport?.(path);

  const candidates = files.filter(
    ({ path, kind, entry }) =>
      manifestEntries.has(path) || (kind === 'source' && (entry || getImporters(path).length === 0)),
  );
  const found = candidates.flatMap((file) => {
    const { path, kind, edges } = file;
    // A file in a pages folder that other code imports is a helper, not a page.
    const entry = file.entry === ENTRY_REASONS.page && getImporters(path).length > 0 ? undefined : file.entry;
    const manifest = manifestEntries.get(path);
    const inferredReason = kind === 'source' ? (entry ?? (isUnimported(file) ? NOT_IMPORTED : undefined)) : undefined;
    const reason = manifest?.reason ?? inferredReason;
    if (!reason) return [];
    const isAuxiliary = isAuxiliaryPath(path);
    const rank = manifest && !isAuxiliary ? RANKS.manifest : getEntryPointRank({ path, reason });
    // The import count is bucketed, so that one more import seldom changes the order.
    const importBucket = Math.floor(Math.log2(1 + edges.length));
    const order = manifest ? manifest.order + (reason.startsWith('bin ') ? 0 : fromManifests.length) : -importBucket;
    return { path, reason, rank, auxiliary: Number(isAuxiliary), depth: getPathDepth(path), order };
  });
  found.sort((a, b) => a.rank - b.rank || a.auxiliary - b.auxiliary || a.depth - b.depth || a.order - b.order);
  return found.map(({ path, reason }) => ({ path, reason }));
}

/** Whether an entry point belongs to the application, as opposed to a script, an example or an unimported file. */
export function isMainEntry(entry: EntryPoint): boolean {
  return getEntryPointRank(entry) < RANKS.script;
}

function getEntryPointRank({ path, reason }: EntryPoint): number {
  if (reason === NOT_IMPORTED) return RANKS.unimported;
  if (isAuxiliaryPath(path)) return RANKS.auxiliary;
  if (reason === ENTRY_REASONS.routes || reason === ENTRY_REASONS.page) return RANKS.routes;
  return SCRIPT_REASON.test(reason) && !MAIN_FILE_NAME.test(path) ? RANKS.script : RANKS.start;
}
