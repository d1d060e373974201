import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** An entry holds only the functions that one run called, so it is rebuilt daily. */
const MAX_AGE_MS = 24 * 60 * 60 * 1000;
/** By this time a pane or server has started, and V8 has not yet discarded the startup code. */
const SAVE_AFTER_MS = 3000;

/**
 * Runs an ASCII script, reusing the code that V8 compiled the last time this command ran. Node's own compile cache is
 * saved before any function has run, and Node 20 has none. V8 crashes on damaged code or code from another Node
 * release, so an entry's name identifies the Node executable and its content starts with a checksum.
 */
export function runWithCodeCache(filename: string, folder: string): unknown {
  const identity = JSON.stringify([
    getFileIdentity(process.execPath),
    getFileIdentity(filename),
    process.execArgv,
    process.env.NODE_OPTIONS,
  ]);
  const entry = join(folder, [basename(filename), getCommandName(), process.version, crc32(identity)].join('-'));
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readEntry(entry) });
  if (script.cachedDataRejected !== false) {
    const saveOnSuccess = (exitCode: number): unknown => exitCode === 0 && saveEntry(folder, entry, script);
    process.once('exit', saveOnSuccess);
    setTimeout(() => process.off('exit', saveOnSuccess) && saveOnSuccess(0), SAVE_AFTER_MS).unref();
  }
  return script.runInThisContext();
}

function getFileIdentity(path: string): number[] {
  const { ino, size, ctimeMs } = statSync(path);
  return [ino, size, ctimeMs];
}

/** Guesses the command from the process's arguments. */
export function getCommandName(): string {
  const words = process.argv.slice(2);
  if (words.some((word) => /^(-h|--help|-V|--version)$/.test(word))) return 'help';
  return words.find((word, at) => /^[a-z]+$/.test(word) && !/^(-C|--session)$/.test(words[at - 1] ?? '')) ?? 'pane';
}

function readEntry(entry: string): Buffer | undefined {
  try {
    const { uid, mtimeMs } = statSync(entry);
    if (uid !== (process.getuid?.() ?? uid) || Date.now() - mtimeMs > MAX_AGE_MS) return undefined;
    const bytes = readFileSync(entry);
    return bytes.readUInt32BE() === crc32(bytes.subarray(8)) ? bytes.subarray(8) : undefined;
  } catch {
    return undefined;
  }
}

/** Saves the compiled code and deletes expired entries. Errors are ignored, since they only slow the next start. */
function saveEntry(folder: string, entry: string, script: Script): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The checksum is padded to eight bytes, because V8 copies code that is not aligned.
    const bytes = Buffer.concat([Buffer.alloc(8), script.createCachedData()]);
    bytes.writeUInt32BE(crc32(bytes.subarray(8)));
    writeFileSync(`${entry}.${process.pid}`, bytes, { mode: 0o600 });
    renameSync(`${entry}.${process.pid}`, entry);
    for (const path of readdirSync(folder).map((name) => join(folder, name)))
      if (Date.now() - statSync(path).mtimeMs > MAX_AGE_MS) rmSync(path, { recursive: true });
  } catch {}
}
