import { runGit } from '../../../git/git.js';
import { hasBlobId, readBlobs } from '../../git/blobs.js';
import { createFileState, type FileState, isExecutable } from '../file-state.js';
import type { BytesReader } from '../merge.js';

/** A file in a commit: its git mode and blob id. */
export interface TreeEntry {
  mode: string;
  blob: string;
}

/** A committed file to turn into a state. `onDisk` is the same path as it is or was in the work tree. */
export interface CommittedFile extends TreeEntry {
  path: string;
  onDisk: FileState | undefined;
}

const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';
const FILE_MODE = /^1[02]0/;

/** Lists the files that differ between two commits, by path relative to `folder`. Submodules are left out. Without `from`, `to` must have no parent. */
export async function diffCommits(
  folder: string,
  from: string | undefined,
  to: string,
): Promise<Map<string, [TreeEntry | undefined, TreeEntry | undefined]>> {
  const commits = [from ?? '--root', to];
  const raw = await runGit(folder, ['diff-tree', '-r', '-z', '--no-renames', '--relative', ...commits, '--']);
  const rows = raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g);
  return new Map(
    Array.from(rows, ([, oldMode, newMode, oldBlob, newBlob, path = '']) => [
      path,
      [toTreeEntry(oldMode, oldBlob), toTreeEntry(newMode, newBlob)],
    ]),
  );
}

/** Returns the states that paths had in a commit. A path that it lacks is undefined, and one that git cannot read is left out. */
export async function readStatesInCommit(
  folder: string,
  commit: string,
  onDisk: ReadonlyMap<string, FileState | undefined>,
  readBytes: BytesReader,
): Promise<Map<string, FileState | undefined>> {
  const tree = await runGit(folder, ['ls-tree', '-r', '-z', commit]);
  const files = [...tree.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)].flatMap(([, mode, blob, path = '']) => {
    const entry = onDisk.has(path) ? toTreeEntry(mode, blob) : undefined;
    return entry ? { ...entry, path, onDisk: onDisk.get(path) } : [];
  });
  const found = await readCommittedStates(folder, files, readBytes);
  const states = new Map<string, FileState | undefined>(Array.from(onDisk.keys(), (path) => [path, undefined]));
  for (const file of files) {
    if (found.has(file)) states.set(file.path, found.get(file));
    else states.delete(file.path);
  }
  return states;
}

/** Reads committed files as states. A state is inexact if a checkout may convert its bytes. Unreadable files are left out. */
export async function readCommittedStates(
  folder: string,
  files: readonly CommittedFile[],
  readBytes: BytesReader,
): Promise<Map<CommittedFile, FileState>> {
  const states = new Map<CommittedFile, FileState>();
  if (files.length === 0) return states;
  const [blobs, attributes] = await Promise.all([
    readBlobs(folder, [...new Set(files.map(({ blob }) => blob))]),
    runGit(folder, ['check-attr', '-z', '--stdin', 'filter'], { input: files.map(({ path }) => path).join('\0') }),
  ]);
  const rows = [...attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)];
  const filtered = new Set(rows.flatMap(([, path, filter]) => (filter === 'unspecified' ? [] : [path])));
  for (const file of files) {
    const { path, mode, blob, onDisk } = file;
    const bytes = blobs.get(blob);
    if (!Buffer.isBuffer(bytes)) continue;
    const mayBeConverted =
      filtered.has(path) || (!bytes.includes('\r\n') && onDisk && readBytes(onDisk)?.includes('\r\n'));
    const kind = mayBeConverted ? 'inexact' : 'file';
    states.set(
      file,
      mode === LINK_MODE ? createFileState('link', 0, bytes) : createFileState(kind, toPermissions(file), bytes),
    );
  }
  return states;
}

/** Whether a state has exactly the bytes and the mode of a committed file, or neither exists. */
export function matchesTreeEntry(
  state: FileState | undefined,
  entry: TreeEntry | undefined,
  readBytes: BytesReader,
): boolean {
  if (!state || !entry) return !state && !entry;
  if (
    (state.kind === 'link') !== (entry.mode === LINK_MODE) ||
    isExecutable(state) !== (entry.mode === EXECUTABLE_MODE)
  )
    return false;
  const bytes = readBytes(state);
  return bytes !== undefined && hasBlobId(bytes, entry.blob);
}

function toTreeEntry(mode: string = '', blob: string = ''): TreeEntry | undefined {
  return FILE_MODE.test(mode) ? { mode, blob } : undefined;
}

/** Git records only whether a file is executable, so the other bits are those on disk. */
function toPermissions({ mode, onDisk }: CommittedFile): number {
  const current = onDisk && onDisk.kind !== 'link' ? onDisk.mode : 0o644;
  if (mode !== EXECUTABLE_MODE) return current & ~0o111;
  return current & 0o100 ? current : current | ((current & 0o444) >> 2);
}
