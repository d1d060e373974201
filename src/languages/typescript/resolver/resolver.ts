import { isBuiltin } from 'node:module';
import { memoizeByKey } from '../../../base/memoize.js';
import {
  getBaseName,
  getParentFolder,
  isWithin,
  joinPath,
  leavesRoot,
  listAncestorFolders,
} from '../../../base/paths.js';
import type { Import } from '../../facts.js';
import type { EntryPoint, Resolution, Resolver, ResolverProject } from '../../language.js';
import { asManifestObject } from '../../manifest-values.js';
import { EXTERNAL, toFileResolution, toFilesResolution, UNRESOLVED } from '../../resolution.js';
import { isDeclarationFile } from '../conventions.js';
import { isAutoImportForm } from '../parser/undeclared-names.js';
import { ImportAliases } from './aliases.js';
import { resolveAmdModule } from './amd.js';
import { AutoImports } from './auto-imports.js';
import { CompilerResolver, type ModuleRequest } from './compiler.js';
import { findBundleSourceEntry, findHtmlEntryPoints, findPackageEntryPoints } from './entry-points.js';
import { isVirtualModule, resolveSvelteKitAlias } from './frameworks.js';
import { expandGlobs } from './globs.js';
import { isInNodeModules, JsonManifests, resolveWrittenPath } from './manifests.js';
import { NuxtLayers } from './nuxt-layers.js';
import { getNpmPackageName, type NpmPackage, NpmPackages } from './packages.js';
import { PlatformFiles } from './platform-files.js';
import { SCRIPT_EXTENSION, SourceLocator } from './source-locator.js';
import { findListedSpelling } from './spelling.js';
import { type TsConfig, TsConfigs } from './tsconfigs.js';

const RELATIVE = /^\.\.?(\/|$)/;
const PACKAGE_NAME = /^(@[\w-][\w.-]*\/)?\w[\w.-]*$/;
const SCRIPT_SUFFIXES = ['.ts', '.tsx', '.d.ts', '.js', '.jsx'];
/** The suffixes that Node and bundlers try in addition to those that the compiler tries. */
const FALLBACK_SUFFIXES = ['.mjs', '.mts', '.cjs', '.json', '.vue', '/index.vue', '/index.mjs', '/index.json'];

/** Creates the import resolver for scripts and components. It follows tsconfigs, npm workspaces and aliases. */
export function createTypeScriptResolver(project: ResolverProject): Resolver {
  return new ScriptResolver(project);
}

class ScriptResolver implements Resolver {
  private readonly packages: NpmPackages;
  private readonly configs: TsConfigs;
  private readonly sources: SourceLocator;
  private readonly compiler: CompilerResolver;
  private readonly aliases: ImportAliases;
  private readonly nuxtLayers: NuxtLayers;
  private readonly platformFiles: PlatformFiles;
  private readonly autoImports: AutoImports;
  private readonly findConfig = memoizeByKey((path) => this.configs.findForFile(path));
  private readonly getCache = memoizeByKey<Map<string, Resolution>, TsConfig | undefined>(() => new Map());

  constructor(private readonly project: ResolverProject) {
    const manifests = new JsonManifests(project);
    this.packages = new NpmPackages(project, manifests);
    this.configs = new TsConfigs(manifests, this.packages);
    this.sources = new SourceLocator(project, this.packages, this.configs);
    this.compiler = new CompilerResolver(manifests, this.sources);
    this.aliases = new ImportAliases(manifests, this.sources);
    this.nuxtLayers = new NuxtLayers(this.packages);
    this.platformFiles = new PlatformFiles(this.packages, this.sources, (request) => this.resolveRequest(request));
    this.autoImports = new AutoImports(this.packages, this.nuxtLayers);
    // Read the root config now, so that an error in it is reported even if no import needs it.
    this.configs.findForFile('tsconfig.json');
  }

  resolve(from: string, { specifier: rawSpecifier, form, kind }: Import): Resolution {
    if (isAutoImportForm(form)) return toFilesResolution(this.autoImports.find(from, rawSpecifier, form));
    if (form === 'amd') return resolveAmdModule(from, stripBundlerSyntax(rawSpecifier), this.sources);
    if (form === 'path') return this.resolvePath(from, rawSpecifier);
    const config = this.findConfig(from);
    if (form === 'glob') return this.resolveGlob(from, rawSpecifier, config);
    const cache = this.getCache(config);
    const isRuntimeImport = kind !== 'type';
    // The key includes the folder, because the result of `probe` must not be reused for another folder.
    const platform = this.platformFiles.getPlatform(from, config);
    const key = `${getParentFolder(from)}\0${platform}\0${form}\0${isRuntimeImport}\0${rawSpecifier}`;
    let resolution = cache.get(key);
    if (!resolution) {
      const plain = stripBundlerSyntax(rawSpecifier);
      const specifier = form === 'reference' && !RELATIVE.test(plain) ? `./${plain}` : plain;
      const request = { specifier, from, config, isRequire: form === 'require' };
      resolution = this.platformFiles.resolve(request);
      if (resolution.status === 'unresolved') resolution = this.resolveOtherSpelling(request);
      if (form === 'mock') resolution = this.addManualMock(resolution);
      if (isRuntimeImport) resolution = this.addImplementationFile(resolution, request);
      cache.set(key, resolution);
    }
    return resolution;
  }

  hasAutoImports(from: string): boolean {
    return this.autoImports.isEnabledFor(from);
  }

  findEntryPoints(): EntryPoint[] {
    return this.packages
      .listAll()
      .flatMap((pkg) => [...findPackageEntryPoints(pkg, this.sources), ...findHtmlEntryPoints(pkg, this.project)]);
  }

  private resolvePath(from: string, rawSpecifier: string): Resolution {
    const path = resolveWrittenPath(getParentFolder(from), stripBundlerSyntax(rawSpecifier));
    let source = this.sources.findSourceFile(path, from);
    if (/\.[cm]?jsx?$/.test(path)) source ??= this.sources.findScriptByStem(path.replace(/\.\w+$/, ''));
    return toFileResolution(source);
  }

  private resolveGlob(from: string, patterns: string, config: TsConfig | undefined): Resolution {
    const folder = getParentFolder(from);
    const paths = expandGlobs(this.project, patterns.split('\n'), (base) => {
      if (RELATIVE.test(base)) return resolveWrittenPath(folder, base);
      if (base.startsWith('/')) return resolveWrittenPath(this.getPackageFolder(from), `.${base}`);
      return this.expandAlias(folder, base, config);
    });
    return toFilesResolution(paths);
  }

  /** Returns the path that an aliased specifier stands for, whether or not it exists. */
  private expandAlias(folder: string, specifier: string, config: TsConfig | undefined): string | undefined {
    const [prefix = ''] = findPathsPattern(`${specifier}/`, config)?.split('*') ?? [];
    const [target] = config?.paths[`${prefix}*`] ?? [];
    if (target === undefined) return this.findNonTsconfigAlias(folder, specifier)?.path;
    return target.replace('*', specifier.slice(prefix.length)).replace(/\/$/, '');
  }

  /** Applies an alias from a framework, a bundler or an import map. A result without a path means a package. */
  private findNonTsconfigAlias(folder: string, specifier: string): { path?: string } | undefined {
    const nuxtPaths = this.nuxtLayers.expandAlias(folder, specifier);
    const path =
      resolveSvelteKitAlias(specifier, folder, this.packages) ?? nuxtPaths.find((one) => this.sources.exists(one));
    return path === undefined ? this.aliases.find(folder, specifier) : { path };
  }

  private resolveRequest(request: ModuleRequest): Resolution {
    if (request.specifier.startsWith('./') && isVirtualModule(request.specifier)) return EXTERNAL;
    return RELATIVE.test(request.specifier) ? this.resolveRelative(request) : this.resolveBare(request);
  }

  /** Resolves a relative or aliased import whose path is spelled with other case or accents than the file's. */
  private resolveOtherSpelling(request: ModuleRequest): Resolution {
    const { specifier, from, config } = request;
    const folder = getParentFolder(from);
    const isRelative = RELATIVE.test(specifier);
    const target = isRelative ? resolveWrittenPath(folder, specifier) : this.expandAlias(folder, specifier, config);
    if (target === undefined || leavesRoot(target)) return UNRESOLVED;
    const base = listAncestorFolders(from).find((ancestor) => isWithin(ancestor, target)) ?? '';
    const listed = findListedSpelling(this.project, base, target);
    return listed ? this.platformFiles.resolve({ ...request, specifier: `./${listed}`, from: 'index.ts' }) : UNRESOLVED;
  }

  /** Adds the file in a `__mocks__` folder beside a mocked module, which Jest and Vitest load in its place. */
  private addManualMock(resolution: Resolution): Resolution {
    if (resolution.status !== 'resolved') return resolution;
    const mocks = resolution.paths.flatMap((path) => {
      const stem = joinPath(getParentFolder(path), `__mocks__/${getBaseName(path).replace(SCRIPT_EXTENSION, '')}`);
      return this.sources.findScriptByStem(stem) ?? [];
    });
    return { ...resolution, paths: [...new Set([...resolution.paths, ...mocks])] };
  }

  /** Adds `a.js` to a resolution that ends at `a.d.ts`. The compiler stops there, but the program loads the script. */
  private addImplementationFile(resolution: Resolution, request: ModuleRequest): Resolution {
    if (resolution.status !== 'resolved' || !resolution.paths.some(isDeclarationFile)) return resolution;
    const implementation = this.resolveRequest({ ...request, wantsImplementation: true });
    const paths = implementation.status === 'resolved' ? implementation.paths : [];
    return { ...resolution, paths: [...new Set([...paths, ...resolution.paths])] };
  }

  private resolveRelative(request: ModuleRequest): Resolution {
    const target = resolveWrittenPath(getParentFolder(request.from), request.specifier);
    if (leavesRoot(target)) return UNRESOLVED;
    if (isInNodeModules(target) && !this.project.probe(target)) return EXTERNAL;
    return toFileResolution(this.findOnlyCandidate(target, request) ?? this.resolveWithCompiler(request));
  }

  /** Returns the file that a relative import means if only one is possible, which avoids loading the compiler. */
  private findOnlyCandidate(target: string, { specifier, from, config }: ModuleRequest): string | undefined {
    if (config?.moduleSuffixes.length || this.project.probe(joinPath(target, 'package.json'))) return undefined;
    const stem = target.replace(/\.jsx?$/, '');
    const files = /(^|\/)\.{0,2}$/.test(specifier) ? [] : [target, ...SCRIPT_SUFFIXES.map((suffix) => stem + suffix)];
    const indexes = stem === target ? SCRIPT_SUFFIXES.map((suffix) => joinPath(target, `index${suffix}`)) : [];
    const [only, other] = new Set([...files, ...indexes].filter((path) => this.project.probe(path)));
    return only === undefined || other !== undefined ? undefined : this.sources.findSourceFile(only, from);
  }

  private resolveBare(request: ModuleRequest): Resolution {
    const { specifier, from, config } = request;
    const folder = getParentFolder(from);
    const alias = findPathsPattern(specifier, config);
    const isLocal = alias !== undefined || specifier.startsWith('#') || this.existsUnderBaseUrl(specifier, config);
    const path = isLocal ? this.resolveWithCompiler(request) : undefined;
    if (path !== undefined) return toFileResolution(path);
    if (isBuiltin(specifier) || /^[a-z][\w+-]+:/.test(specifier) || isVirtualModule(specifier)) return EXTERNAL;

    const name = getNpmPackageName(specifier);
    const linked = this.packages.findLinked(folder, name);
    const dependency = this.packages.findDependency(folder, name);
    const aliased = linked || dependency ? undefined : this.findNonTsconfigAlias(folder, specifier);
    if (aliased) {
      if (aliased.path === undefined) return EXTERNAL;
      const resolution = this.resolveRelative({ ...request, specifier: `./${aliased.path}`, from: 'index.ts' });
      // If the target is not a project file, the alias may replace one package with another.
      if (resolution.status !== 'unresolved' || !PACKAGE_NAME.test(name)) return resolution;
    }
    if (specifier.startsWith('#')) return this.resolveImportsField(request);
    if (linked) return toFileResolution(this.resolveInPackage(linked, specifier.slice(name.length), request));
    if (dependency?.range.startsWith('workspace:')) return UNRESOLVED;
    if (dependency || config?.paths[alias ?? '']?.every(isInNodeModules)) return EXTERNAL;
    const isMissingLocalPath = (alias !== undefined && alias !== '*') || this.startsWithProjectFolder(request);
    return PACKAGE_NAME.test(name) && !isMissingLocalPath ? EXTERNAL : UNRESOLVED;
  }

  /** Resolves a `#name` for which the compiler found no file. Its `imports` entry may map it to another package. */
  private resolveImportsField(request: ModuleRequest): Resolution {
    const [nearest] = this.packages.listEnclosing(getParentFolder(request.from));
    let target = asManifestObject(nearest?.manifest.imports)[request.specifier];
    while (typeof target === 'object' && target !== null)
      target = asManifestObject(target).default ?? Object.values(target)[0];
    if (typeof target !== 'string' || !/^[\w@]/.test(target)) return UNRESOLVED;
    return this.resolveBare({ ...request, specifier: target });
  }

  /** Resolves from inside a workspace package, where `exports` applies to its own name, so no install is needed. */
  private resolveInPackage(linked: NpmPackage, subpath: string, request: ModuleRequest): string | undefined {
    const { name, exports } = linked.manifest;
    const specifier = exports && typeof name === 'string' ? name + subpath : `.${subpath || '/'}`;
    const config = request.config && { ...request.config, paths: {}, baseUrl: undefined, rootDirs: [] };
    const from = joinPath(linked.folder, 'package.json');
    const path = this.resolveWithCompiler({ ...request, specifier, from, config });
    return path ?? (subpath === '' ? findBundleSourceEntry(linked, this.sources) : undefined);
  }

  private resolveWithCompiler(request: ModuleRequest): string | undefined {
    let path = this.compiler.resolve(request);
    for (const suffix of FALLBACK_SUFFIXES)
      path ??= this.compiler.resolve({ ...request, specifier: request.specifier + suffix });
    return path;
  }

  private existsUnderBaseUrl(specifier: string, config: TsConfig | undefined): boolean {
    if (config?.baseUrl === undefined) return false;
    const first = resolveWrittenPath(config.baseUrl, specifier.split('/', 1)[0] ?? '');
    return this.sources.exists(first);
  }

  /** Whether a specifier such as `components/Button` starts with a project folder, which suggests an unknown alias. */
  private startsWithProjectFolder({ specifier, from, config }: ModuleRequest): boolean {
    const first = /^@?([^/]+)\//.exec(specifier)?.[1];
    const root = this.getPackageFolder(from);
    const bases = [root, joinPath(root, 'src'), config?.baseUrl ?? root];
    return first !== undefined && bases.some((base) => this.project.hasFilesUnder(joinPath(base, first)));
  }

  private getPackageFolder(path: string): string {
    return this.packages.listEnclosing(getParentFolder(path))[0]?.folder ?? '';
  }
}

/** Removes loaders and queries: `raw-loader!./a.svg?inline` becomes `./a.svg`. */
function stripBundlerSyntax(specifier: string): string {
  return specifier.replace(/^[\w!-][^!]*!(?:[^!]*!)*/, '').replace(/\?.*|#(?<=\.\w+#)[^/#]*$/, '');
}

/** Finds a pattern in the config's `paths` that matches a specifier. The catch-all `*` is the last choice. */
function findPathsPattern(specifier: string, config: TsConfig | undefined): string | undefined {
  const matching = Object.keys(config?.paths ?? {}).filter((pattern) => {
    const [prefix = '', suffix] = pattern.split('*');
    return suffix === undefined ? specifier === pattern : specifier.startsWith(prefix) && specifier.endsWith(suffix);
  });
  return matching.find((pattern) => pattern !== '*') ?? matching[0];
}
