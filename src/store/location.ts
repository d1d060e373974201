import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sumBy } from '../base/collections.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { withLock } from '../files/lock.js';
import { prepareStateFolder, removeIfSpecialFile } from '../files/state-folder.js';
import { getUserCacheFolder } from '../files/user-folders.js';

/** The name of the lock file in an index's folder. A process holds it to write or delete the index. */
export const INDEX_LOCK = 'index.mutex';

/** Matches a database file or one of its logs, and captures its generation. */
const INDEX_FILE = /^index(?:\.(\d+))?\.db(?:-wal|-shm)?$/;
const INDEX_FOLDER = /-[0-9a-f]{16}$/;
const MIB = 1024 * 1024;

/** Returns the path of a root's index folder in the user's cache, which may not exist. */
export function getIndexFolderInCache(root: string): string {
  const safeName = basename(root).replace(/[^\w.-]/g, '_');
  return join(getUserCacheFolder(), `${safeName.slice(0, 40)}-${hashFnv1a(root)}`);
}

/** Creates and returns a root's index folder: in the user's cache, else in the project. Undefined if both fail. */
export function chooseIndexFolder(root: string): string | undefined {
  const cacheFolder = getIndexFolderInCache(root);
  if (ensureWritableFolder(cacheFolder)) return cacheFolder;
  const projectFolder = join(root, '.codebase', 'cache');
  return tryOrUndefined(() => {
    prepareStateFolder(root, dirname(projectFolder));
    if (!ensureWritableFolder(projectFolder)) return undefined;
    prepareStateFolder(root, projectFolder);
    for (const name of [...listIndexFiles(projectFolder), INDEX_LOCK]) removeIfSpecialFile(join(projectFolder, name));
    return projectFolder;
  });
}

/** Returns the path of the database file of one generation, by default the latest. See `removeIndex`. */
export function getDatabasePath(folder: string, generation: number = findLatestGeneration(folder)): string {
  return join(folder, generation === 0 ? 'index.db' : `index.${generation}.db`);
}

/**
 * Deletes the index in a folder. Windows cannot delete an open file, and the file may be open in another process or
 * in our SQLite binding, which closes it only after garbage collection. In that case this starts the next generation
 * with an empty file, and eviction removes the old one later.
 */
export function removeIndex(folder: string): void {
  const next = getDatabasePath(folder, findLatestGeneration(folder) + 1);
  if (!tryRemoveFiles(folder, listIndexFiles(folder))) writeFileSync(next, '');
}

export function measureIndexBytes(folder: string): number {
  return sumBy(listIndexFiles(folder), (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
}

/** Removes this index's old generations, then the least recently used other indexes until all fit in `maxBytes`. */
export async function evictIndexes(ownFolder: string, maxBytes: number | undefined): Promise<void> {
  const current = basename(getDatabasePath(ownFolder));
  const oldGenerations = listIndexFiles(ownFolder).filter((name) => !name.startsWith(current));
  tryRemoveFiles(ownFolder, oldGenerations);
  const cache = getUserCacheFolder();
  if (dirname(ownFolder) !== cache) return;
  const indexes = readdirSync(cache)
    .map((name) => join(cache, name))
    .filter((folder) => INDEX_FOLDER.test(folder) && listIndexFiles(folder).length > 0)
    .map((folder) => ({ folder, bytes: measureIndexBytes(folder), lastUsedAt: statSync(folder).mtimeMs }))
    .sort((a, b) => a.lastUsedAt - b.lastUsedAt);
  let excess = sumBy(indexes, ({ bytes }) => bytes) - (maxBytes || (isInContainer() ? 500 * MIB : 2048 * MIB));
  for (const { folder, bytes } of indexes) {
    if (excess <= 0) return;
    if (folder === ownFolder) continue;
    // Evicting an index that is being written fails on its lock, and the index stays.
    await evictIndex(folder).then(
      () => (excess -= bytes),
      () => undefined,
    );
  }
}

async function evictIndex(folder: string): Promise<void> {
  const isWindows = process.platform === 'win32';
  await withLock(join(folder, INDEX_LOCK), { waitMs: 0 }, async () =>
    isWindows ? tryRemoveFiles(folder, listIndexFiles(folder)) : rmSync(folder, { recursive: true, force: true }),
  );
  // Windows cannot delete the lock file while we hold it. Now this fails only if another process holds it.
  if (isWindows) {
    rmSync(join(folder, INDEX_LOCK));
    rmdirSync(folder);
  }
}

function listIndexFiles(folder: string): string[] {
  return tryOrUndefined(() => readdirSync(folder))?.filter((name) => INDEX_FILE.test(name)) ?? [];
}

function findLatestGeneration(folder: string): number {
  return Math.max(0, ...listIndexFiles(folder).map((name) => Number(INDEX_FILE.exec(name)?.[1] ?? 0)));
}

/** Stops and returns false at the first failure. A database goes first, so that one that stays keeps its logs. */
function tryRemoveFiles(folder: string, names: readonly string[]): boolean {
  try {
    for (const name of names.toSorted()) rmSync(join(folder, name), { force: true });
    return true;
  } catch {
    return false;
  }
}

function ensureWritableFolder(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function isInContainer(): boolean {
  return existsSync('/.dockerenv') || existsSync('/run/.containerenv') || !!process.env.KUBERNETES_SERVICE_HOST;
}

/** Loading the crypto module to hash one short string would slow down every command. */
function hashFnv1a(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}
