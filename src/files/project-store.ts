// A project's store is a private folder in the user's state folder, for data that must survive `git clean -x` and a
// cleared cache. It belongs to the project's folder itself and not to its path: it follows a move, and a copy gets its own.
import {
  accessSync,
  type BigIntStats,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, parse } from 'node:path';
import * as z from 'zod/mini';
import { getErrorCode } from '../base/errors.js';
import { STATE_FOLDER } from '../base/session-paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { tryLstat } from './entry.js';
import { prepareStateFolder } from './state-folder.js';
import { readStoredJson } from './stored-json.js';
import { getUserStateFolder } from './user-folders.js';
import { NotSavedError } from './write.js';

/** In a store: the project folder that last used it. */
const OWNER_FILE = 'owner.json';
/** In `.codebase`: the name of the project's store. */
const POINTER_FILE = 'store';
/** The pointer's modification time, in seconds. A move keeps it and a git checkout does not, so a clone cannot bring a pointer. */
const POINTER_TIME = 1_000_000_000;
const STORE_NAME = /^\d+-\d+$/;
const DENIAL_CODES = ['EACCES', 'EPERM', 'EROFS'];

const FolderIdentitySchema = z.object({
  path: z.string(),
  device: z.string(),
  inode: z.string(),
  /** In nanoseconds. It tells a folder from an earlier one with the same inode. Missing if the disk has no such time. */
  createdAt: z.optional(z.string()),
});
type FolderIdentity = z.infer<typeof FolderIdentitySchema>;

/** Returns the path of a project's store, and creates it if needed. Throws a `NotSavedError` if that fails. */
export function findProjectStore(root: string): string {
  try {
    const identity = readFolderIdentity(root);
    // Without a creation time, the root's change time keeps the name apart from that of an earlier folder.
    const newName = getLookupKey(identity) ?? `${identity.inode}-${statSync(root, { bigint: true }).ctimeNs}`;
    const store = locateStore(identity) ?? join(getStoresFolder(), newName);
    mkdirSync(store, { recursive: true, mode: 0o700 });
    recordOwner(store, identity);
    return store;
  } catch (error) {
    throw new NotSavedError(getStoresFolder(), error);
  }
}

/** Returns the path of a project's store, or undefined if it has none. Writes nothing. */
export function findExistingProjectStore(root: string): string | undefined {
  return tryOrUndefined(() => locateStore(readFolderIdentity(root)));
}

/** Whether this process is denied writes to a store, as in an agent's sandbox. */
export function isStoreReadOnly(store: string): boolean {
  try {
    accessSync(store, constants.W_OK);
    // Some sandboxes refuse only the opening of a file.
    closeSync(openSync(join(store, OWNER_FILE), 'r+'));
    return false;
  } catch (error) {
    return DENIAL_CODES.includes(getErrorCode(error) ?? '');
  }
}

/** Returns the path of the store that a project has used, if this process cannot see it: in a sandbox, or with another HOME. */
export function findUnreachableStore(root: string): string | undefined {
  const name = readPointer(root) ?? '';
  const store = join(getStoresFolder(), name);
  return STORE_NAME.test(name) && tryReadText(join(store, OWNER_FILE)) === undefined ? store : undefined;
}

/** Lists the stores of the projects that are no longer at their last known path. */
export function listStoresWithoutProject(): string[] {
  const stores = (tryOrUndefined(() => readdirSync(getStoresFolder())) ?? []).flatMap(
    (name) => findStoreByName(name) ?? [],
  );
  return stores.filter((store) => {
    const owner = readStoredJson(join(store, OWNER_FILE), FolderIdentitySchema);
    return owner !== undefined && !existsSync(owner.path);
  });
}

function getStoresFolder(): string {
  return join(getUserStateFolder(), 'projects');
}

/** The device is left out, because its number can change with a restart. */
function getLookupKey({ inode, createdAt }: FolderIdentity): string | undefined {
  return createdAt && `${inode}-${createdAt}`;
}

function locateStore(identity: FolderIdentity): string | undefined {
  const key = getLookupKey(identity);
  const byKey = key && (findStoreByName(key) ?? findStoreByName(tryReadText(getAliasPath(key))));
  if (byKey) return byKey;
  const byPointer = findStoreByName(readPointer(identity.path));
  const owner = byPointer && readStoredJson(join(byPointer, OWNER_FILE), FolderIdentitySchema);
  return owner && isSameProject(owner, identity) ? byPointer : undefined;
}

/** Tells whether a folder with another lookup key, which has the pointer to `owner`'s store, is not a copy of `owner`. */
function isSameProject(owner: FolderIdentity, folder: FolderIdentity): boolean {
  // A move to another disk makes a new folder. It differs from a copy only in that the old one is gone.
  if (owner.device !== folder.device) return owner.path === folder.path || !existsSync(join(owner.path, STATE_FOLDER));
  // Some network and FAT disks give out new inodes when they are mounted again.
  const isRenumbered = owner.path === folder.path && !!owner.createdAt && owner.createdAt === folder.createdAt;
  return owner.inode === folder.inode || isRenumbered;
}

/** Writes what lets the store be found again: its owner, an alias if its name is not the lookup key, and the pointer. */
function recordOwner(store: string, identity: FolderIdentity): void {
  const name = basename(store);
  const key = getLookupKey(identity);
  writeIfChanged(join(store, OWNER_FILE), JSON.stringify(identity));
  if (key && key !== name) writeIfChanged(getAliasPath(key), name);
  const stateFolder = join(identity.path, STATE_FOLDER);
  if (readPointer(identity.path) === name || (key && !existsSync(stateFolder))) return;
  // A read-only project has no pointer, and is found by its lookup key.
  tryOrUndefined(() => {
    prepareStateFolder(identity.path, stateFolder);
    writeAtomically(join(stateFolder, POINTER_FILE), name);
    utimesSync(join(stateFolder, POINTER_FILE), POINTER_TIME, POINTER_TIME);
  });
}

function readFolderIdentity(root: string): FolderIdentity {
  const stats = statSync(root, { bigint: true });
  const createdAt = hasBirthTime(root, stats) ? stats.birthtimeNs : readRepositoryCreationTime(root);
  return { path: root, device: String(stats.dev), inode: String(stats.ino), createdAt: createdAt?.toString() };
}

/** Node reports 0 for a disk without birth times, and the change time of every file on a system without them. */
function hasBirthTime(root: string, stats: BigIntStats): boolean {
  if (stats.birthtimeNs <= 0n) return false;
  if (stats.birthtimeNs !== stats.ctimeNs) return true;
  const top = statSync(parse(root).root, { bigint: true });
  return top.birthtimeNs !== top.ctimeNs;
}

/** Returns the change time of a file that git writes only once: `.git/description`, or a worktree's `.git` file. */
function readRepositoryCreationTime(root: string): bigint | undefined {
  const dotGit = join(root, '.git');
  const file = tryLstat(dotGit)?.isFile() ? dotGit : join(dotGit, 'description');
  return tryOrUndefined(() => statSync(file, { bigint: true }).ctimeNs);
}

function readPointer(root: string): string | undefined {
  const path = join(root, STATE_FOLDER, POINTER_FILE);
  const stats = tryLstat(path);
  return stats?.isFile() && stats.mtimeMs === POINTER_TIME * 1000 ? tryReadText(path) : undefined;
}

function findStoreByName(name: string | undefined): string | undefined {
  const store = name && STORE_NAME.test(name) ? join(getStoresFolder(), name) : undefined;
  return store && existsSync(store) ? store : undefined;
}

function getAliasPath(key: string): string {
  return join(getStoresFolder(), `${key}.alias`);
}

function tryReadText(path: string): string | undefined {
  return tryOrUndefined(() => readFileSync(path, 'utf8'));
}

function writeIfChanged(path: string, text: string): void {
  if (tryReadText(path) !== text) writeAtomically(path, text);
}

/** Unlike `replaceFile`, this is synchronous. It replaces a link instead of following it. */
function writeAtomically(path: string, text: string): void {
  const temporary = `${path}.${process.pid}-${process.hrtime.bigint()}`;
  writeFileSync(temporary, text, { flag: 'wx' });
  renameSync(temporary, path);
}
