import type * as TypeScript from 'typescript';
import { memoizeByKey } from '../../../base/memoize.js';
import { loadLargeDependency } from '../../../base/package-files.js';
import { isDeclarationFile } from '../conventions.js';
import type { JsonManifests } from './manifests.js';
import type { SourceLocator } from './source-locator.js';
import type { TsConfig } from './tsconfigs.js';

/** The project root as the compiler sees it. It never sees a real path, so it resolves the same on every machine. */
const VIRTUAL_ROOT = '/<project>';
/** Matches the name under which the compiler looks up a file that is not a script: `a.d.css.ts` for `a.css`. */
const ASSET_TYPES = /\.d(\.[^./]+)\.ts$/;

/** A specifier to resolve, with the importing file and its tsconfig. */
export interface ModuleRequest {
  specifier: string;
  from: string;
  config?: TsConfig;
  isRequire: boolean;
  /** Requests the file that runs, rather than a declaration file. */
  wantsImplementation?: boolean;
}

let compiler: typeof TypeScript | undefined;

/** Runs TypeScript's own module resolution on a virtual disk with the project's files but no installed packages. */
export class CompilerResolver {
  private readonly getOptions = memoizeByKey(toCompilerOptions);

  constructor(
    private readonly manifests: JsonManifests,
    private readonly sources: SourceLocator,
  ) {}

  resolve({ specifier, from, config, isRequire, wantsImplementation }: ModuleRequest): string | undefined {
    const { ModuleKind, resolveModuleName } = loadCompiler();
    const options = this.getOptions(config);
    const host: TypeScript.ModuleResolutionHost = {
      fileExists: (name) => {
        const path = this.findProjectFile(name, from);
        return path !== undefined && !(wantsImplementation && isDeclarationFile(path));
      },
      directoryExists: (name) => !name.includes('/node_modules'),
      readFile: (name) => this.getManifestText(name.slice(VIRTUAL_ROOT.length + 1)),
    };
    const mode = isRequire ? ModuleKind.CommonJS : ModuleKind.ESNext;
    try {
      const result = resolveModuleName(specifier, toVirtualPath(from), options, host, undefined, undefined, mode);
      return result.resolvedModule && this.findProjectFile(result.resolvedModule.resolvedFileName, from);
    } catch (error) {
      // The compiler follows circular `imports` entries until the stack overflows.
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  private findProjectFile(name: string, from: string): string | undefined {
    if (!name.startsWith(`${VIRTUAL_ROOT}/`)) return undefined;
    const path = name.slice(VIRTUAL_ROOT.length + 1);
    if (path.endsWith('/package.json')) return this.manifests.project.has(path) ? path : undefined;
    const asset = ASSET_TYPES.test(path) && this.sources.findSourceFile(path.replace(ASSET_TYPES, '$1'), from);
    return asset || this.sources.findSourceFile(path, from);
  }

  /** Returns only the fields that affect resolution, because the compiler parses a manifest again for each import. */
  private readonly getManifestText = memoizeByKey((path): string => {
    const { name, type, main, types, typings, typesVersions, exports, imports } = this.manifests.read(path) ?? {};
    return JSON.stringify({ name, type, main, types, typings, typesVersions, exports, imports });
  });
}

function toCompilerOptions(config: TsConfig | undefined): TypeScript.CompilerOptions {
  const { ModuleKind, ModuleResolutionKind } = loadCompiler();
  // Bundler mode accepts everything that the stricter modes do. An import that they reject still means the same file.
  const mode = { module: ModuleKind.Preserve, moduleResolution: ModuleResolutionKind.Bundler };
  const options = { ...mode, allowJs: true, resolveJsonModule: true };
  if (!config) return options;
  const paths = Object.entries(config.paths).map(([pattern, targets]) => [pattern, targets.map(toVirtualPath)]);
  return {
    ...options,
    baseUrl: config.baseUrl === undefined ? undefined : toVirtualPath(config.baseUrl),
    paths: Object.fromEntries(paths),
    pathsBasePath: VIRTUAL_ROOT,
    rootDirs: config.rootDirs.length > 0 ? config.rootDirs.map(toVirtualPath) : undefined,
    moduleSuffixes: config.moduleSuffixes,
    customConditions: config.conditions,
  };
}

function toVirtualPath(path: string): string {
  return path === '' ? VIRTUAL_ROOT : `${VIRTUAL_ROOT}/${path}`;
}

/** Returns the `typescript` package, loading it on first use because that is slow. */
export function loadCompiler(): typeof TypeScript {
  compiler ??= loadLargeDependency<typeof TypeScript>('typescript');
  return compiler;
}
