// Presents the project to the languages' checkers, as it was before some changes and as it is after them.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

import { memoizeByKey } from '../../base/memoize.js';
import { getParentFolder, joinPath } from '../../base/paths.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { readUngatedText } from '../../files/read.js';
import type { SymbolCatalog } from '../../graph/calls/symbol-catalog.js';
import { WordSearch } from '../../graph/mentions/word-search.js';
import { getImportGraph } from '../../graph/queries.js';
import type { LinkedImport, ProjectView } from '../../languages/problems/checker-types.js';

import type { ParsedChange } from '../diff/outlines.js';

/** A `ProjectView` without the parsing, which `FileChecker` adds. */
export type ProjectLookups = Omit<ProjectView, 'parseFile'>;

/** Creates the views of the project before and after some changes. */
export function createProjectViews(
  catalog: SymbolCatalog,
  changes: readonly ParsedChange[],
): { before: ProjectLookups; after: ProjectLookups } {
  const { index } = catalog;
  const { root } = index.files;
  const changesByPath = new Map(changes.map((change) => [change.file.path, change]));
  // A diagnostic shows only names from these texts, and gating them would take longer than checking them.
  const readFromDisk = memoizeByKey((path) => (index.records.get(path)?.loc ? readUngatedText(root, path) : undefined));
  const listFromDisk = memoizeByKey((folder) => tryOrUndefined(() => readdirSync(join(root, folder))) ?? []);

  const listCurrentImports = memoizeByKey((path): LinkedImport[] => {
    const { imports = [], resolutions = [] } = catalog.getFile(path)?.facts ?? {};
    return imports.map((imported, at) => {
      const resolution = resolutions[at];
      const { paths = [], modules } = resolution?.status === 'resolved' ? resolution : {};
      return { ...imported, paths, modules };
    });
  });
  /** Adds the imports that moved with their code to another file. The index has no others that a change removed. */
  const listOldImports = memoizeByKey((path): LinkedImport[] => {
    const oldImports = changesByPath.get(path)?.oldOutline?.imports ?? [];
    const current = listCurrentImports(path);
    const removed = oldImports.filter((old) => current.every(({ specifier }) => specifier !== old.specifier));
    const others = removed.length > 0 ? changes.filter(({ file }) => file.path !== path) : [];
    const candidates = others.flatMap(({ file }) => listCurrentImports(file.path));
    const moved = removed.flatMap((old) => {
      const match = candidates.find(
        ({ specifier }) => stripRelativePrefix(specifier) === stripRelativePrefix(old.specifier),
      );
      return match ? { ...old, paths: match.paths, modules: match.modules } : [];
    });
    return [...current, ...moved];
  });
  const shared = {
    listImporters: (path: string) => getImportGraph(index).getImporters(path),
    findFilesMentioning: (name: string) => [...catalog.findFilesMentioning(name)],
    findFilesContaining: memoizeByKey((word) =>
      Array.from(new WordSearch(catalog, [word]).listCandidates([word]), ([path]) => path),
    ),
    hasFileMatching: memoizeByKey((pattern: RegExp) => index.files.paths.some((path) => pattern.test(path))),
  };

  function createView(side: 'before' | 'after'): ProjectLookups {
    const texts = new Map<string, string | undefined>();
    const exists = new Map<string, boolean>();
    for (const { file } of changes) {
      const version = file[side];
      // The index knows a renamed file only by its new path, so its old text is readable under both.
      for (const path of file.from ? [file.from, file.path] : [file.path]) {
        exists.set(path, !!version && path === (side === 'before' ? (file.from ?? path) : file.path));
        texts.set(path, version && (version.text ?? readFromDisk(path)));
      }
    }
    const readText = (path: string): string | undefined => (texts.has(path) ? texts.get(path) : readFromDisk(path));
    const changedPaths = side === 'before' ? [...texts.keys()] : [];
    return {
      ...shared,
      readText,
      readOldText: (path) => (side === 'after' ? changesByPath.get(path)?.file.before?.text : undefined),
      listImports: side === 'before' ? listOldImports : listCurrentImports,
      listFolder: memoizeByKey((folder) => {
        const changed = [...exists.keys()].filter((path) => getParentFolder(path) === folder);
        const paths = new Set([...listFromDisk(folder).map((name) => joinPath(folder, name)), ...changed]);
        return [...paths].filter((path) => exists.get(path) !== false).sort();
      }),
      findFilesDeclaring: memoizeByKey((name) => [
        ...new Set([
          ...catalog.findFilesDeclaring(name),
          ...changedPaths.filter((one) => readText(one)?.includes(name)),
        ]),
      ]),
    };
  }
  return { before: createView('before'), after: createView('after') };
}

function stripRelativePrefix(specifier: string): string {
  return specifier.replace(/^[./]+/, '');
}
