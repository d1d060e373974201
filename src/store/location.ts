import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { withLock } from '../files/lock.js';
import { prepareStateFolder, removeIfIrregular } from '../files/state-folder.js';
import { userCacheFolder } from '../files/user-folders.js';

export const INDEX_FILE = 'index.db';
export const INDEX_LOCK = 'index.mutex';

const INDEX_FILES = [INDEX_FILE, `${INDEX_FILE}-wal`, `${INDEX_FILE}-shm`];
const INDEX_FOLDER = /-[0-9a-f]{16}$/;
const MIB = 1024 * 1024;

/** The folder for a root's index: in the user's cache, else in the project. Undefined when neither can be written. */
export function indexFolderFor(root: string): string | undefined {
  const inCache = join(
    userCacheFolder(),
    `${basename(root)
      .replace(/[^\w.-]/g, '_')
      .slice(0, 40)}-${fingerprint(root)}`,
  );
  if (canUse(inCache)) return inCache;
  const inProject = join(root, '.codebase', 'cache');
  try {
    prepareStateFolder(root, dirname(inProject));
    if (!canUse(inProject)) return undefined;
    prepareStateFolder(root, inProject);
    for (const name of [...INDEX_FILES, INDEX_LOCK]) removeIfIrregular(join(inProject, name));
    return inProject;
  } catch {
    return undefined;
  }
}

export function removeIndex(folder: string): void {
  for (const name of INDEX_FILES) rmSync(join(folder, name), { force: true });
}

export function indexBytes(folder: string): number {
  return INDEX_FILES.reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** Removes other projects' indexes, least recently used first, until all fit in `maxBytes`. */
export async function evictIndexes(ownFolder: string, maxBytes: number | undefined): Promise<void> {
  const cache = userCacheFolder();
  if (dirname(ownFolder) !== cache) return;
  const indexes = readdirSync(cache)
    .map((name) => join(cache, name))
    .filter((folder) => INDEX_FOLDER.test(folder) && existsSync(join(folder, INDEX_FILE)))
    .map((folder) => ({ folder, bytes: indexBytes(folder), used: statSync(folder).mtimeMs }))
    .sort((a, b) => a.used - b.used);
  let excess =
    indexes.reduce((sum, { bytes }) => sum + bytes, 0) - (maxBytes || (inContainer() ? 500 * MIB : 2048 * MIB));
  for (const { folder, bytes } of indexes) {
    if (excess <= 0) return;
    if (folder === ownFolder) continue;
    // One that is being written is in use, and stays.
    await withLock(join(folder, INDEX_LOCK), { waitMs: 0 }, async () => {
      rmSync(folder, { recursive: true, force: true });
      excess -= bytes;
    }).catch(() => undefined);
  }
}

function canUse(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function inContainer(): boolean {
  return existsSync('/.dockerenv') || existsSync('/run/.containerenv') || !!process.env.KUBERNETES_SERVICE_HOST;
}

/** FNV-1a. Loading the crypto module for one short string would slow every command. */
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}
