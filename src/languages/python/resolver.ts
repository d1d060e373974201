import { memoizeByKey } from '../../base/memoize.js';
import { getParentFolder, isWithin, joinPath, leavesRoot, listAncestorFolders } from '../../base/paths.js';
import type { Import } from '../facts.js';
import type { EntryPoint, Resolution, Resolver, ResolverProject } from '../language.js';
import { resolveRelativePath } from '../relative-path.js';
import { EXTERNAL, UNRESOLVED } from '../resolution.js';
import { CONFTEST_FORM } from './conventions.js';
import { normalizePythonPackageName, type PythonProject } from './manifest.js';
import { readPythonLayout } from './search-path.js';
import { PYTHON_STANDARD_LIBRARY } from './standard-library.js';

/** A module or package. A namespace package has folders but no file, and a plain module has a file but no folders. */
interface PythonModule {
  file?: string;
  folders: string[];
}

const EXTENSIONS = ['.py', '.pyi', '.pyx'];

/** Creates a resolver that follows Python's import rules, with search paths taken from the project's manifests. */
export function createPythonResolver(project: ResolverProject): Resolver {
  const layout = readPythonLayout(project);
  const containsPythonFiles = memoizeByKey((folder) => project.hasFilesUnder(folder, /\.pyi?$/));
  const findFileByStem = (stem: string): string | undefined =>
    EXTENSIONS.map((extension) => stem + extension).find((path) => project.has(path));
  const findInitFile = (folder: string): string | undefined => findFileByStem(joinPath(folder, '__init__'));
  const isLocalProjectPackage = memoizeByKey((name) =>
    layout.projects.some((owner) => owner.name && owner.roots.some((root) => findInitFile(joinPath(root, name)))),
  );

  /** Finds a module as Python does: the first package or module wins, and folders without `__init__.py` are merged. */
  function findModule(folders: readonly string[], name: string): PythonModule | undefined {
    const portions: string[] = [];
    for (const stem of folders.map((folder) => joinPath(folder, name))) {
      const initializer = containsPythonFiles(stem) ? findInitFile(stem) : undefined;
      if (initializer) return { file: initializer, folders: [stem] };
      const file = findFileByStem(stem);
      if (file) return { file, folders: [] };
      if (containsPythonFiles(stem)) portions.push(stem);
    }
    return portions.length > 0 ? { folders: portions } : undefined;
  }

  function findRemappedPackage(projects: readonly PythonProject[], name: string): PythonModule | undefined {
    const folder = projects.map(({ packageFolders }) => packageFolders.get(name)).find((found) => found !== undefined);
    return folder === undefined ? undefined : { file: findInitFile(folder), folders: [folder] };
  }

  function findSubmodule(start: PythonModule | undefined, names: readonly string[]): PythonModule | undefined {
    return names.reduce((module, name) => module && findModule(module.folders, name), start);
  }

  /** Resolves an import's names within a module. A name that is a submodule leads to that submodule's file. */
  function resolveNames(module: PythonModule, from: string, { bindings }: Import): Resolution | undefined {
    const shadowingNames = module.file && module.file !== from ? project.getProvidedNames(module.file) : [];
    const submodules = bindings.map(({ imported }) => ({
      imported,
      module: imported === '*' || shadowingNames.includes(imported) ? undefined : findModule(module.folders, imported),
    }));
    const modules = Object.fromEntries(
      submodules.flatMap((submodule) => (submodule.module?.file ? [[submodule.imported, submodule.module.file]] : [])),
    );
    const needsFile = submodules.length === 0 || submodules.some((submodule) => !submodule.module);
    const files = [...(needsFile && module.file ? [module.file] : []), ...Object.values(modules)];
    // The program loads a module, but a type checker reads the stub beside it.
    const stubs = files
      .map((path) => path.replace(/\.py$/, '.pyi'))
      .filter((path) => path !== from && project.has(path));
    const paths = [...new Set([...files, ...stubs])];
    if (paths.length === 0) return needsFile ? undefined : { status: 'resolved', paths };
    return { status: 'resolved', paths, ...(Object.keys(modules).length > 0 && { modules }) };
  }

  function resolveRelative(from: string, imported: Import, levels: number): Resolution {
    const folder = resolveRelativePath(from, '../'.repeat(levels));
    if (leavesRoot(folder)) return UNRESOLVED;
    const names = imported.specifier.slice(levels).split('.').filter(Boolean);
    const module = findSubmodule({ file: findInitFile(folder), folders: [folder] }, names);
    return (module && resolveNames(module, from, imported)) ?? UNRESOLVED;
  }

  function resolveAbsolute(from: string, imported: Import): Resolution {
    const [top = '', ...rest] = imported.specifier.split('.');
    const { scriptFolder, roots, projects } = layout.getSearchPath(getParentFolder(from));
    const isStandard = PYTHON_STANDARD_LIBRARY.has(top);
    const dependsOn = (name: string): boolean =>
      projects.some((owner) => owner.dependencies.has(normalizePythonPackageName(name)));
    const isDependency = dependsOn(top);
    const sysPathFolders = imported.form?.split('\n').map((folder) => resolveRelativePath(folder)) ?? [];
    const scriptFolders = scriptFolder === undefined || isDependency ? [] : [scriptFolder];
    const searchRoots = isStandard ? roots.filter(isStandardLibraryFolder) : roots;
    const found =
      findRemappedPackage(projects, top) ?? findModule([...sysPathFolders, ...scriptFolders, ...searchRoots], top);
    const importsItself = found?.file === from && found.folders.length === 0;
    if (importsItself || (isStandard && !found?.file)) return EXTERNAL;

    // Other portions of a namespace package may be installed, and a folder may share a package's name by chance.
    const isLocal =
      found?.file || found?.folders.some((folder) => isWithin(folder, from)) || isLocalProjectPackage(top);
    const isInstalled = isDependency || dependsOn(`${top}.${rest[0] ?? imported.bindings[0]?.imported}`);
    const module = findSubmodule(found, rest);
    return (module && resolveNames(module, from, imported)) ?? (isLocal && !isInstalled ? UNRESOLVED : EXTERNAL);
  }

  /** Resolves to the files that pytest loads for a test: each conftest.py above it, nearest first, then the plugins. */
  function resolveConftests(from: string): Resolution {
    const conftests = listAncestorFolders(from).map((folder) => joinPath(folder, 'conftest.py'));
    const plugins = layout
      .getSearchPath(getParentFolder(from))
      .projects.flatMap((owner) => owner.pytestPlugins.flatMap((module) => findModuleFile(owner, module) ?? []));
    const paths = [...new Set([...conftests.filter((path) => project.has(path)), ...plugins])];
    return paths.length > 0 ? { status: 'resolved', paths, acyclic: true } : UNRESOLVED;
  }

  function findModuleFile(owner: PythonProject, module: string): string | undefined {
    const [top = '', ...rest] = module.split('.');
    return findSubmodule(findRemappedPackage([owner], top) ?? findModule(owner.roots, top), rest)?.file;
  }

  function isStandardLibraryFolder(folder: string): boolean {
    return project.has(joinPath(folder, 'os.py')) && project.has(joinPath(folder, 'posixpath.py'));
  }

  return {
    resolve(from, imported) {
      if (imported.form === CONFTEST_FORM) return resolveConftests(from);
      const levels = /^\.*/.exec(imported.specifier)?.[0].length ?? 0;
      const resolution = levels > 0 ? resolveRelative(from, imported, levels) : resolveAbsolute(from, imported);
      // A dotted string that matches nothing in the project may be ordinary text, so it is not an external import.
      return imported.implicit && resolution.status === 'external' ? UNRESOLVED : resolution;
    },
    findEntryPoints: () =>
      layout.projects.flatMap((owner) =>
        owner.scripts.flatMap(({ module, reason }): EntryPoint[] => {
          const path = findModuleFile(owner, module);
          return path ? [{ path, reason }] : [];
        }),
      ),
  };
}
