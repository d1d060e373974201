import { memoizeByKey } from '../../../base/memoize.js';
import { getBaseName, getParentFolder, getPathDepth, isWithin, joinPath } from '../../../base/paths.js';
import { isScriptTest } from '../conventions.js';
import type { AutoImportForm } from '../parser/undeclared-names.js';
import { ConfigScript } from './config-script.js';
import { type ComponentFolder, type NuxtLayer, type NuxtLayers, resolveConfiguredFolder } from './nuxt-layers.js';
import type { NpmPackages } from './packages.js';

/** The folders from which a layer, or a package with an auto-import plugin, provides names. */
type AutoImportFolders = Pick<NuxtLayer, 'components' | 'appImports' | 'serverImports'> & Partial<NuxtLayer>;

const PLUGINS = ['nuxt', 'nitropack', 'nitro', 'unplugin-vue-components', 'unplugin-auto-import'];
const COMPONENT_SUFFIX = /(?:\.(?:client|server))?(?:\.(?:global|island))?\.(?:vue|[jt]sx)$/;
const SCRIPT_SUFFIX = /\.m?[jt]sx?$/;
const VITE_CONFIGS = ['vite.config.ts', 'vite.config.js', 'vite.config.mts', 'vite.config.mjs'];
const EXPORT_STATEMENT =
  /^export\s+(?:declare\s+)?(?:(?:async\s+)?function\b(?:\s*\*)?|(?:const\s+enum|const|let|var|(?:abstract\s+)?class|enum|type|interface)\s)\s*([\w$]+)|^export\s*(?:type\s*|const\s*)?\{([^{}]*)\}|^export\s+(default)\b/gm;

/** Resolves the components and functions that Nuxt, or a similar plugin, lets a file use without importing them. */
export class AutoImports {
  constructor(
    private readonly packages: NpmPackages,
    private readonly layers: NuxtLayers,
  ) {}

  isEnabledFor(from: string): boolean {
    return this.listProviders(getParentFolder(from)).length > 0;
  }

  /** Finds the files that provide a name to the file `from`. A component can have a client and a server file. */
  find(from: string, name: string, form: AutoImportForm): readonly string[] {
    const providers = this.listProviders(getParentFolder(from));
    if (providers.length === 0) return [];
    const isServer = providers.some(({ server }) => server !== undefined && isWithin(server, from));
    const findInEach = (find: (provider: AutoImportFolders) => readonly string[] | undefined): readonly string[] =>
      providers.map(find).find((paths) => paths?.length) ?? [];
    if (form === 'global')
      return findInEach(({ appImports, serverImports }) =>
        this.indexExports(isServer ? serverImports : appImports).get(name),
      );
    if (form === 'layout') return findInEach(({ layouts }) => this.findByPathName(layouts, name));
    if (form === 'middleware') return findInEach(({ middleware }) => this.findByPathName(middleware, name));
    const tag = toPascalCase(name);
    const eagerName = tag.replace(/^Lazy(?=[A-Z])/, '');
    return findInEach(({ components }) => {
      const byName = this.indexComponents(components);
      return byName.get(tag) ?? byName.get(eagerName);
    });
  }

  private readonly listProviders = memoizeByKey((folder): readonly AutoImportFolders[] => {
    const layers = this.layers.listVisible(folder);
    if (layers.length > 0) return layers;
    const [nearest] = this.packages.listEnclosing(folder);
    const hasPlugin = nearest && PLUGINS.some((plugin) => this.packages.findDependency(nearest.folder, plugin));
    return hasPlugin ? [this.readPluginFolders(nearest.folder)] : [];
  });

  /** Returns the folders that a package's Vite config gives to the plugins, followed by the customary ones. */
  private readonly readPluginFolders = memoizeByKey((root): AutoImportFolders => {
    const { project } = this.packages;
    const configPath = VITE_CONFIGS.map((name) => joinPath(root, name)).find((path) => project.has(path));
    const script = new ConfigScript((configPath && project.read(configPath)) ?? '');
    const source = joinPath(root, 'src');
    const listConfigured = (plugin: string): string[] =>
      script
        .listItems(script.findProperty(script.findPluginOptions(plugin), 'dirs'))
        .flatMap((item) => resolveConfiguredFolder(script, item, { root, source, base: root }) ?? []);
    const listCustomary = (...names: string[]): string[] =>
      [source, joinPath(root, 'app'), root].flatMap((base) => names.map((name) => joinPath(base, name)));
    const components = [...listConfigured('unplugin-vue-components'), ...listCustomary('components')];
    return {
      server: joinPath(root, 'server'),
      components: components.map((folder) => ({ folder })),
      appImports: [...listConfigured('unplugin-auto-import'), ...listCustomary('composables', 'utils', 'stores')],
      serverImports: [joinPath(root, 'server/utils')],
    };
  });

  /** Indexes each component by the name derived from its path, and also by its file name if that is unique. */
  private readonly indexComponents = memoizeByKey((folders: readonly ComponentFolder[]): Map<string, string[]> => {
    const byFileName = new Map<string, string[]>();
    const byFullName = new Map<string, string[]>();
    const indexed = new Set<string>();
    for (const { folder, prefix = '', ignoresSubfolders } of folders) {
      for (const path of this.packages.project.listPaths(folder, COMPONENT_SUFFIX)) {
        if (indexed.has(path)) continue;
        indexed.add(path);
        const segments = listNameSegments(folder, path.replace(COMPONENT_SUFFIX, '')).map(toPascalCase);
        const name = segments.pop() ?? '';
        const fullName = buildComponentName([toPascalCase(prefix), ...(ignoresSubfolders ? [] : segments)], name);
        byFileName.set(name, byFileName.has(name) ? [] : [path]);
        const halves = (byFullName.get(fullName) ?? []).filter((other) => isSameComponent(other, path));
        if (halves.length > 0 || !byFullName.has(fullName)) byFullName.set(fullName, [...halves, path]);
      }
    }
    return new Map([...byFileName, ...byFullName]);
  });

  /** Indexes the exports in the folders. Those in subfolders come last: they count only if re-exported or configured. */
  private readonly indexExports = memoizeByKey((folders: readonly string[]): Map<string, string[]> => {
    const { project } = this.packages;
    const byName = new Map<string, string[]>();
    const modules = folders.flatMap((folder) =>
      project
        .listPaths(folder, SCRIPT_SUFFIX)
        .map((path) => ({ path, depth: getPathDepth(path.slice(folder.length)) })),
    );
    for (const { path } of modules.sort((a, b) => a.depth - b.depth)) {
      const text = isScriptTest(getBaseName(path)) ? undefined : project.read(path);
      for (const [, declared, exportList, isDefault] of text?.matchAll(EXPORT_STATEMENT) ?? []) {
        const names = isDefault ? [getDefaultExportName(path)] : listExportedNames(declared ?? exportList ?? '');
        for (const name of names) if (!byName.has(name)) byName.set(name, [path]);
      }
    }
    return byName;
  });

  /** Finds a layout or middleware. Its name is its path in kebab case, without repeated parts. */
  private findByPathName(folder: string | undefined, name: string): string[] {
    if (folder === undefined) return [];
    return this.packages.project.listPaths(folder, /\.(?:vue|m?[jt]sx?)$/).filter((path) => {
      const segments = listNameSegments(folder, path.replace(/\.\w+$/, '')).map(toPascalCase);
      return buildComponentName(segments.slice(0, -1), segments.at(-1) ?? '') === toPascalCase(name);
    });
  }
}

/** Lists the parts of a path below a folder that make up a name. `index` and folders in parentheses do not. */
function listNameSegments(folder: string, stem: string): string[] {
  const relativePath = stem.slice(joinPath(folder, '').length).replace(/\/index$/i, '');
  return relativePath.split('/').filter((segment) => !segment.startsWith('('));
}

function isSameComponent(path: string, other: string): boolean {
  return path.replace(COMPONENT_SUFFIX, '') === other.replace(COMPONENT_SUFFIX, '');
}

/** Prefixes a component's name with its folders, without repeating them: `base/BaseButton` is `BaseButton`. */
function buildComponentName(folders: readonly string[], name: string): string {
  const repeated = folders.findIndex((_, at) => {
    const prefix = folders.slice(at).join('');
    return name.startsWith(prefix) && !/[a-z]/.test(name.charAt(prefix.length));
  });
  return folders.slice(0, repeated === -1 ? undefined : repeated).join('') + name;
}

/** Returns the name of a default export, which is its file's name in camel case, or its folder's for an index file. */
function getDefaultExportName(path: string): string {
  const stem = getBaseName(path.replace(SCRIPT_SUFFIX, '').replace(/\/index$/, ''));
  return stem.replace(/[-_.](\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** Lists the last word of each item in a list such as `a, b as c`. */
function listExportedNames(list: string): string[] {
  return list.split(',').flatMap((item) => item.match(/[\w$]+/g)?.at(-1) ?? []);
}

function toPascalCase(name: string): string {
  return name.replace(/(?:^|[-_.])(\w)/g, (_, letter: string) => letter.toUpperCase());
}
