import type { ProjectFiles } from '../files/project-files.js';
import { readManifestStamp } from './linker.js';
import type { IndexMirror } from './mirror.js';
import { listDueRetries } from './retry-state.js';
import type { IndexTables } from './tables.js';

/** How the index differs from the disk: the new or changed files, the removed files, and whether a manifest changed. */
export interface IndexDifferences {
  /** The files that are new or whose stamp has changed. */
  stale: string[];
  removed: string[];
  manifestsChanged: boolean;
}

/** Finds which of `dirtyPaths` are new, changed or removed since indexing, and whether a manifest changed, by stamp. */
export function findIndexDifferences(
  { root, entries }: ProjectFiles,
  { stamps, projectLinks }: IndexMirror,
  dirtyPaths: Set<string> | 'all',
): IndexDifferences {
  const [listed, stored] =
    dirtyPaths === 'all' ? [[...entries.keys()], [...stamps.keys()]] : [[...dirtyPaths], [...dirtyPaths]];
  const getCurrentStamp = (path: string): string => entries.get(path)?.stamp ?? readManifestStamp(root, path);
  return {
    stale: listed.filter((path) => entries.has(path) && entries.get(path)?.stamp !== stamps.get(path)),
    removed: stored.filter((path) => stamps.has(path) && !entries.has(path)),
    manifestsChanged: Object.entries(projectLinks.manifests).some(([path, stamp]) => getCurrentStamp(path) !== stamp),
  };
}

/** Whether there is nothing to parse and nothing to resolve. */
export function isIndexInSync(tables: IndexTables, { stale, removed, manifestsChanged }: IndexDifferences): boolean {
  if (stale.length > 0 || removed.length > 0 || manifestsChanged) return false;
  const { linkGeneration, resolvedGeneration, changedPaths, retries } = tables.meta.read();
  if (linkGeneration !== resolvedGeneration || changedPaths.length > 0) return false;
  return listDueRetries(retries).length === 0 && tables.links.listIdsToLink('changed').length === 0;
}
