// Presents the index as it would be after some changes that are not on disk. Neither the disk nor the index is written.
import { appendToGroup } from '../../base/collections.js';
import { hashContent } from '../../base/hash.js';
import { collectFolders } from '../../base/paths.js';
import type { DiffFile } from '../../context/sources/diff-model.js';
import { getImportGraph } from '../../graph/queries.js';
import { getLanguageById } from '../../languages/detect.js';
import type { Import } from '../../languages/facts.js';
import type { Resolution } from '../../languages/language.js';
import { countLines } from '../../languages/parse.js';
import { flattenSymbols } from '../../languages/symbols.js';
import type { CodeIndex } from '../../store/code-index.js';
import { getFileKind } from '../../store/file-kind.js';
import { buildFileLinks } from '../../store/linker.js';
import type { FileFacts, FileRecord, IndexedOutline } from '../../store/records.js';
import { IndexTables } from '../../store/tables.js';
import { WorkerPool } from '../../store/worker-pool.js';
import { getRemovedPath } from '../branch/broken-importers.js';
import { parseChange } from '../diff/outlines.js';

const WORD = /[\p{L}\p{N}_$]+/gu;

/** Returns a view of a current index in which each of `files` has its `after` version. */
export async function createPreviewIndex(index: CodeIndex, files: readonly DiffFile[]): Promise<CodeIndex> {
  const removed = new Set(files.flatMap((file) => getRemovedPath(file) ?? []));
  const entries = new Map([...index.files.entries].filter(([path]) => !removed.has(path)));
  const records = new Map([...index.records].filter(([path]) => !removed.has(path)));
  const outlines = new Map<string, IndexedOutline>();
  const [pathsByDeclaredName, pathsByWord] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { file, newOutline } of await Promise.all(files.map((file) => parseChange(index, file)))) {
    const { path, after } = file;
    if (!after) continue;
    const text = after.text ?? '';
    entries.set(path, { size: text.length, stamp: '', isExecutable: false });
    if (newOutline || !records.has(path)) records.set(path, createRecord(path, text, newOutline));
    if (!newOutline) continue;
    outlines.set(path, newOutline);
    for (const name of new Set(flattenSymbols(newOutline.symbols).map(({ symbol }) => symbol.name)))
      appendToGroup(pathsByDeclaredName, name, path);
    for (const word of new Set(text.match(WORD))) appendToGroup(pathsByWord, word, path);
  }

  const paths = [...entries.keys()].sort();
  const facts = await resolveImports(index, files, outlines, paths);
  for (const [path, { imports, resolutions }] of facts)
    records.set(path, { ...(records.get(path) as FileRecord), ...buildFileLinks(path, imports, resolutions) });
  const replaceChanged = (stored: readonly string[], changed: readonly string[] = []): string[] =>
    [...stored.filter((path) => !removed.has(path) && !outlines.has(path)), ...changed].sort();
  return override(index, {
    files: override(index.files, { entries, paths, folders: collectFolders(paths) }),
    records,
    graphIdentity: {},
    getFacts: (path) => (removed.has(path) ? undefined : (facts.get(path) ?? index.getFacts(path))),
    findFilesDeclaring: (name) => replaceChanged(index.findFilesDeclaring(name), pathsByDeclaredName.get(name)),
    // A name such as `empty?` is looked up by its first word.
    findFilesMentioning: (name) =>
      replaceChanged(index.findFilesMentioning(name), pathsByWord.get(name.match(WORD)?.[0] ?? name)),
  });
}

function createRecord(path: string, text: string, outline: IndexedOutline | undefined): FileRecord {
  const { language, entry, scope, partial, generated } = outline ?? {};
  const kind = getFileKind(path, language === undefined ? undefined : getLanguageById(language));
  const summary = { kind, loc: countLines(text), language, entry, scope, partial, generated };
  return { path, hash: hashContent(text), ...summary, edges: [], unresolved: [] };
}

/** Returns the facts of the changed files and, if files come or go, of their importers. */
async function resolveImports(
  index: CodeIndex,
  files: readonly DiffFile[],
  outlines: ReadonlyMap<string, IndexedOutline>,
  paths: readonly string[],
): Promise<Map<string, FileFacts>> {
  const hasSamePaths = files.every(({ status }) => status === 'modified');
  const facts = new Map<string, FileFacts>();
  const toResolve = new Map<string, IndexedOutline>();
  for (const [path, outline] of outlines) {
    const resolutions = hasSamePaths ? findStoredResolutions(index.getFacts(path), outline.imports) : undefined;
    if (resolutions) facts.set(path, { ...outline, resolutions });
    else toResolve.set(path, outline);
  }
  const existing = new Set(hasSamePaths ? [] : paths);
  for (const importer of hasSamePaths
    ? []
    : files.flatMap(({ path, from = path }) => getImportGraph(index).getImporters(from))) {
    const stored = existing.has(importer) && !toResolve.has(importer) && index.getFacts(importer);
    if (stored) toResolve.set(importer, stored);
  }
  if (toResolve.size === 0) return facts;

  const pool = new WorkerPool(1);
  try {
    await pool.run('setProject', {
      root: index.files.root,
      paths,
      provides: new IndexTables(index.database).links.readProvidesJson(),
    });
    const requests = Array.from(toResolve, ([path, { language, imports }]) => ({
      path,
      language,
      imports: JSON.stringify(imports),
    }));
    for (const { path, resolutions } of await pool.run('link', JSON.stringify(requests)))
      facts.set(path, {
        ...(toResolve.get(path) as IndexedOutline),
        resolutions: JSON.parse(resolutions ?? '[]') as Resolution[],
      });
  } finally {
    await pool.close();
  }
  return facts;
}

/** Returns undefined unless the stored version of the file has every one of the imports. */
function findStoredResolutions(stored: FileFacts | undefined, imports: readonly Import[]): Resolution[] | undefined {
  const getKey = (imported: Import): string => JSON.stringify({ ...imported, line: 0 });
  const known = new Map(stored?.imports.map((imported, at) => [getKey(imported), stored.resolutions[at]]));
  const resolutions = imports.flatMap((imported) => known.get(getKey(imported)) ?? []);
  return resolutions.length === imports.length ? resolutions : undefined;
}

/** Returns a view of an object with some members replaced. The others still run on the object, which has private state. */
function override<Target extends object>(target: Target, members: Partial<Target>): Target {
  return new Proxy(target, {
    get(_, name) {
      const value: unknown = Reflect.get(Object.hasOwn(members, name) ? members : target, name);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
}
