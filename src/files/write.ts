import {
  chmodSync,
  chownSync,
  existsSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorCode, getErrorMessage, UserError } from '../base/errors.js';
import { TIMING } from '../base/timing.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { tryLstat } from './entry.js';

const TEMPORARY_SUFFIX = '.unsaved';

const MESSAGE_BY_ERROR_CODE: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
  EFBIG: 'the file size limit was reached. Raise it',
  EROFS: 'the disk is read-only. Make it writable',
  EACCES: 'permission denied. Make the folder writable',
  EPERM: 'permission denied. Make the folder writable',
};

/** A write failed and the old content is still in place. */
export class NotSavedError extends UserError {
  constructor(path: string, cause: unknown) {
    const advice = MESSAGE_BY_ERROR_CODE[getErrorCode(cause) ?? ''] ?? `${getErrorMessage(cause)}. Fix that`;
    super(`${path} was not saved: ${advice} and try again.`, { cause });
  }
}

/**
 * Replaces a file atomically, keeping its mode. Returns false, and writes nothing, if the content is the same.
 * `durable` flushes to the disk, for data that cannot be rebuilt. Without `followLink`, a link is itself replaced,
 * which is needed for our own files, where a clone may have planted one.
 */
export async function replaceFile(
  path: string,
  content: string | Buffer,
  { durable = true, followLink = true } = {},
): Promise<boolean> {
  const bytes = Buffer.from(content);
  const target = followLink && existsSync(path) ? realpathSync.native(path) : path;
  const found = tryLstat(target);
  const old = found?.isFile() ? found : undefined;
  if (old?.size === bytes.length && tryOrUndefined(() => readFileSync(target).equals(bytes))) return false;
  // write-file-atomic is not used, because it mistakes a short write on a full disk for a complete one.
  const temporary = `${target}.${process.pid}-${Math.random().toString(36).slice(2, 8)}${TEMPORARY_SUFFIX}`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(temporary, bytes, { flag: 'wx', flush: durable, mode: old?.mode });
    if (old) chmodSync(temporary, old.mode);
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    await renameWithRetry(temporary, target);
    return true;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw new NotSavedError(path, error);
  }
}

/** Sets a file's times to now, which is faster than a write. If that fails, it replaces the file. No link is followed. */
export async function touchFile(path: string): Promise<void> {
  const now = new Date();
  try {
    lutimesSync(path, now, now);
  } catch {
    await replaceFile(path, now.toISOString(), { durable: false, followLink: false });
  }
}

/** Removes the temporary files that killed writers left in a folder. The caller must hold the folder's lock. */
export function removeTemporaryFiles(folder: string): void {
  for (const name of readdirSync(folder))
    if (name.endsWith(TEMPORARY_SUFFIX)) rmSync(join(folder, name), { force: true });
}

/** Renames a file. Windows refuses to replace one for as long as a reader has it open, so there it tries again. */
export async function renameWithRetry(from: string, to: string): Promise<void> {
  for (let tries = process.platform === 'win32' ? 20 : 1; ; tries--) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (tries === 1) throw error;
      await sleep(TIMING.lockRetry);
    }
  }
}
