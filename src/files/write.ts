import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, UserError } from '../base/errors.js';

const CAUSES: Readonly<Record<string, string>> = {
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
    super(`${path} was not saved: ${CAUSES[codeOf(cause) ?? ''] ?? `${messageOf(cause)}. Mend that`} and try again.`, {
      cause,
    });
  }
}

/**
 * Replaces a file so that a reader sees all of the old or all of the new, and only when it differs.
 * A link is written through and the mode is kept. `durable` waits for the disk, which data that
 * cannot be rebuilt deserves.
 */
export async function replaceFile(path: string, content: string | Buffer, { durable = true } = {}): Promise<boolean> {
  const bytes = Buffer.from(content);
  if (holds(path, bytes)) return false;
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, bytes, { fsync: durable });
    return true;
  } catch (error) {
    throw new NotSavedError(path, error);
  }
}

function holds(path: string, bytes: Buffer): boolean {
  try {
    return readFileSync(path).equals(bytes);
  } catch {
    return false;
  }
}
