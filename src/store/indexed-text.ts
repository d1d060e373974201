import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { hashContent } from '../base/hash.js';
import { LIMITS } from '../base/limits.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { decodeGatedText, type FileReadResult, readGatedText } from '../files/read.js';
import { countLines } from '../languages/parse.js';
import { getWithholdReasonByName } from '../secrets/gate.js';
import { MAX_INDEXED_CHARACTERS } from './text/terms.js';

/** A file's gated text as the index sees it, with the hash that detects a change in it. */
export interface IndexedText {
  read: FileReadResult;
  hash: string;
  /** Set when the text is over the parse limit, and `read` has only its start. */
  totalLines?: number;
}

/** Longer than the indexed part, so that the gate sees the whole of a secret that starts there. */
const HEAD_CHARACTERS = MAX_INDEXED_CHARACTERS + 64 * 1024;

/** Reads and hashes a file for indexing. Gating is slow, so only the start of a file over the parse limit is gated. */
export function readIndexedText(root: string, path: string, trusted: boolean = false): IndexedText {
  const ungated =
    exceedsParseLimit(root, path) &&
    !getWithholdReasonByName(path) &&
    readGatedText(root, path, { trusted, ungated: true });
  if (!ungated || 'problem' in ungated || ungated.text.length <= LIMITS.parseBytes)
    return toIndexedText(readGatedText(root, path, { trusted }));
  const read = decodeGatedText(path, Buffer.from(ungated.text.slice(0, HEAD_CHARACTERS)));
  if ('problem' in read) return toIndexedText(read);
  const totalLines = countLines(ungated.text);
  return { read, hash: hashContent(`\0${totalLines}\0${read.text}`), totalLines };
}

/**
 * Reads a file without running the secrets gate, if the index proves that the gate would change nothing. The index has
 * the hash of each file's gated text, so a raw text with that hash has nothing to redact.
 */
export function readIfNothingToRedact(
  root: string,
  path: string,
  indexedHash: string | undefined,
): FileReadResult | undefined {
  const read = readGatedText(root, path, { ungated: true });
  return 'text' in read && toIndexedText(read).hash === indexedHash ? read : undefined;
}

function toIndexedText(read: FileReadResult): IndexedText {
  return { read, hash: hashContent('text' in read ? read.text + (read.guessedEncoding ?? '') : `\0${read.problem}`) };
}

/** False for a symbolic link, which must take the normal read so that its target's name is checked. */
function exceedsParseLimit(root: string, path: string): boolean {
  return (tryOrUndefined(() => lstatSync(resolve(root, path)).size) ?? 0) > LIMITS.parseBytes;
}
