import { hashContent } from '../../base/hash.js';
import { LruCache } from '../../base/lru-cache.js';
import { buildHunks, DIFF_CONTEXT_LINES } from '../../context/sources/diff-hunks.js';
import type { DiffFile, FileVersion } from '../../context/sources/diff-model.js';
import { detectLanguage } from '../../languages/detect.js';
import { flattenSymbols } from '../../languages/symbols.js';
import type { CodeIndex } from '../../store/code-index.js';
import type { IndexedOutline } from '../../store/records.js';
import { findSymbolsPerEdit } from './changed-symbols.js';

/** A changed file with the outline of each side that could be parsed. */
export interface ParsedChange {
  file: DiffFile;
  oldOutline?: IndexedOutline;
  newOutline?: IndexedOutline;
}

/** An outline takes about as much memory as its text, and a pane can hold a thousand unread files. */
const MAX_CACHED_CHARACTERS = 5_000_000;

const outlineCache = new LruCache<IndexedOutline | false>(MAX_CACHED_CHARACTERS);
const annotatedFileCache = new WeakMap<DiffFile, DiffFile>();

/** Parses both sides of a changed file in the index's workers. Recent outlines are cached. */
export async function parseChange(index: CodeIndex, file: DiffFile): Promise<ParsedChange> {
  if (file.brief) return { file };
  const [oldOutline, newOutline] = await Promise.all([
    getOutline(index, file.from ?? file.path, file.before),
    getOutline(index, file.path, file.after),
  ]);
  return { file, oldOutline, newOutline };
}

/** Returns a copy of the file with its changed symbols, and with a symbol name on each edit and hunk. */
export async function addChangedSymbols(index: CodeIndex, file: DiffFile): Promise<DiffFile> {
  const cached = annotatedFileCache.get(file);
  if (cached) return cached;
  const { oldOutline, newOutline } = await parseChange(index, file);
  const present = flattenSymbols(newOutline?.symbols ?? []);
  const currentNodePaths = new Set(present.map(({ nodePath }) => nodePath));
  const removed = findSymbolsPerEdit(file, 'before', flattenSymbols(oldOutline?.symbols ?? []));
  const names = findSymbolsPerEdit(file, 'after', present).map((changed, at) => [
    ...changed.map(({ nodePath }) => nodePath),
    ...(removed[at] ?? []).map(({ nodePath }) => nodePath).filter((name) => !currentNodePaths.has(name)),
  ]);
  const edits = file.edits.map((edit, at) => ({ ...edit, symbol: names[at]?.[0] }));
  const hunks = file.brief ? [] : buildHunks({ ...file, edits }, DIFF_CONTEXT_LINES);
  const result = annotatedFileCache.get(file) ?? { ...file, edits, hunks, symbols: [...new Set(names.flat())] };
  annotatedFileCache.set(file, result).set(result, result);
  return result;
}

/** Returns what `addChangedSymbols` made of a file, or undefined if that has not finished. */
export function getFileWithSymbols(file: DiffFile): DiffFile | undefined {
  return annotatedFileCache.get(file);
}

async function getOutline(index: CodeIndex, path: string, version?: FileVersion): Promise<IndexedOutline | undefined> {
  if (version?.text === undefined || !detectLanguage(path, version.text)) return undefined;
  const hash = hashContent(version.text);
  const key = `${hash} ${path}`;
  let outline = outlineCache.get(key);
  if (outline === undefined) {
    const stored = index.ready && index.getFacts(path, hash);
    const result = stored || (await index.parseOutline(path, version.text));
    outline = 'symbols' in result && result;
  }
  outlineCache.set(key, outline, version.text.length);
  return outline || undefined;
}
