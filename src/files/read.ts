import { closeSync, constants, fstatSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { leavesRoot } from '../base/paths.js';
import {
  applySecretsGate,
  bypassSecretsGate,
  getWithholdReasonByContent,
  getWithholdReasonByName,
  type RedactedText,
} from '../secrets/gate.js';
import { decode, getGuessedEncoding, normalizeLineEnds } from './decode.js';
import { describeFileError, toFileEntry } from './entry.js';
import { convertNotebookToScript } from './notebook.js';
import { toProjectPath } from './project-path.js';

/** Why a file's text is not available. `withheld` is set when the secrets gate is the cause. */
export interface FileReadFailure {
  problem: string;
  withheld?: boolean;
}

interface PlainText {
  text: string;
  /** Set when the file is not Unicode. */
  guessedEncoding?: string;
}

/** `target` is the project path of the file after links are resolved. */
type PlainFile = PlainText & { target: string };

/** A file's gated text, or the reason why there is none. */
export type FileReadResult = (RedactedText & PlainText) | FileReadFailure;

interface FileReadOptions {
  /** The user has exempted this file from the secrets gate. */
  ungated?: boolean;
  /** The path comes from the user's own config or program, so it may leave the root. */
  trusted?: boolean;
}

/** Reads and decodes a file inside the root, and applies the secrets gate. All project files are read this way. */
export function readGatedText(root: string, path: string, options: FileReadOptions = {}): FileReadResult {
  const read = readAndDecode(root, path, options);
  if ('problem' in read) return read;
  if (options.ungated) return { ...bypassSecretsGate(read.text), guessedEncoding: read.guessedEncoding };
  const targetReason = read.target === path ? undefined : getWithholdReasonByName(read.target);
  return targetReason ? createWithheldResult(targetReason) : toReadResult(path, read);
}

/** Like `readGatedText`, for bytes that are not on disk, such as a file's version in a commit. */
export function decodeGatedText(path: string, bytes: Buffer): FileReadResult {
  const nameReason = getWithholdReasonByName(path);
  if (nameReason) return createWithheldResult(nameReason);
  const plain = decodeFileContent(path, bytes);
  return plain ? toReadResult(path, plain) : { problem: 'binary' };
}

/**
 * Reads a file that the secrets gate would not withhold, but does not redact it. The caller must gate any part of the
 * text that it keeps.
 */
export function readUnredactedText(root: string, path: string): { text: string } | FileReadFailure {
  const read = readAndDecode(root, path, {});
  if ('problem' in read) return read;
  const targetReason = read.target === path ? undefined : getWithholdReasonByName(read.target);
  const reason = targetReason ?? getWithholdReasonByContent(path, read.text);
  return reason ? createWithheldResult(reason) : read;
}

/** Reads a file without the secrets gate. Use it only for text that is never shown, such as a `.git` file. */
export function readUngatedText(root: string, path: string): string | undefined {
  const read = readAndDecode(root, path, { ungated: true });
  return 'text' in read ? read.text : undefined;
}

function readAndDecode(root: string, path: string, options: FileReadOptions): PlainFile | FileReadFailure {
  const nameReason = options.ungated ? undefined : getWithholdReasonByName(path);
  if (nameReason) return createWithheldResult(nameReason);
  let descriptor: number | undefined;
  try {
    const real = realpathSync.native(resolve(root, path));
    const target = toProjectPath(root, real);
    if (leavesRoot(target) && !options.trusted) return { problem: 'outside the root' };
    // Without O_NONBLOCK, opening a pipe would wait for a writer forever.
    descriptor = openSync(real, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const entry = toFileEntry(fstatSync(descriptor));
    if ('skip' in entry) return { problem: entry.skip };
    const plain = decodeFileContent(path, readFileSync(descriptor));
    return plain ? { ...plain, target } : { problem: 'binary' };
  } catch (error) {
    return { problem: describeFileError(error) };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function decodeFileContent(path: string, bytes: Buffer): PlainText | undefined {
  const decoded = decode(bytes);
  if (!decoded) return undefined;
  const text = normalizeLineEnds(decoded.text);
  const script = /\.ipynb$/i.test(path) && convertNotebookToScript(text);
  return { text: script || text, guessedEncoding: getGuessedEncoding(decoded) };
}

function toReadResult(path: string, { text, guessedEncoding }: PlainText): FileReadResult {
  const result = applySecretsGate(path, text);
  return 'withheld' in result ? createWithheldResult(result.withheld) : { ...result, guessedEncoding };
}

function createWithheldResult(reason: string): FileReadFailure {
  return { problem: `withheld: ${reason}`, withheld: true };
}
