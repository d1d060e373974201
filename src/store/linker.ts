import { getErrorCode, getErrorMessage, UserError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { getParentFolder } from '../base/paths.js';
import { tryOrUndefined } from '../base/try-or-undefined.js';
import { inspectPath, isFileEntry } from '../files/entry.js';
import { readUngatedText } from '../files/read.js';
import { getLanguageById, getLanguageFamily } from '../languages/detect.js';
import type { Import } from '../languages/facts.js';
import type { Resolution, Resolver, ResolverProject } from '../languages/language.js';
import { createPathLookup, type PathLookup } from '../languages/path-lookup.js';
import { UNRESOLVED } from '../languages/resolution.js';
import { EVERY_FOLDER, type ListingQueries, RecordingListing } from './listing-queries.js';
import { type FileLinks, GRAPH_ONLY_HASH, type ImportEdge, type ProjectLinks } from './records.js';

/** A file whose imports are to be resolved. */
export interface LinkRequest {
  path: string;
  language: string;
  /** `Import[]`, as JSON. */
  imports: string;
  /** `GRAPH_ONLY_HASH` means that the imports are those of an excerpt. */
  hash?: string;
}

/** A file's resolved imports, serialized for storage. */
export interface LinkedFile {
  path: string;
  /** `FileLinks`, as JSON. */
  links: string | null;
  /** `Resolution[]`, as JSON. Both are null for an excerpt that may lack imports, so the file must be parsed whole. */
  resolutions: string | null;
  /** Set when the time limit was reached and the remaining imports were left unresolved. */
  failedAfterMs?: number;
}

const NO_RESOLVER: Resolver = { resolve: () => UNRESOLVED };
/** Well below the pool's limit for a stuck worker, because reaching that would lose the links of every file. */
const MAX_MS_PER_FILE = LIMITS.parseMs / 2;

/** The entry points, warnings and manifest stamps from import resolution, with the listing queries it depends on. */
export interface ResolverFindings extends ProjectLinks {
  listingQueries: [family: string, queries: ListingQueries][];
}

interface FamilyResolver {
  resolver: Promise<Resolver>;
  listing: RecordingListing;
}

/** Resolves each file's imports to project files, and collects entry points and warnings. Runs in a worker. */
export class Linker {
  readonly #listing: PathLookup;
  readonly #families = new Map<string, FamilyResolver>();
  readonly #warnings = new Set<string>();
  readonly #manifests = new Map<string, string>();

  constructor(
    private readonly root: string,
    paths: readonly string[],
    public provided: ReadonlyMap<string, readonly string[]>,
  ) {
    this.#listing = createPathLookup(paths);
  }

  async link({ path, language, imports, hash }: LinkRequest): Promise<LinkedFile> {
    const list = JSON.parse(imports) as Import[];
    const family = this.#getFamilyResolver(language);
    const resolver = await family.resolver;
    family.listing.currentFolder = getParentFolder(path);
    if (hash === GRAPH_ONLY_HASH && tryOrUndefined(() => resolver.hasAutoImports?.(path) ?? false) !== false) {
      family.listing.currentFolder = EVERY_FOLDER;
      return { path, links: null, resolutions: null };
    }
    const deadline = performance.now() + MAX_MS_PER_FILE;
    let failedAfterMs: number | undefined;
    const resolutions = list.map((imported) => {
      if (performance.now() < deadline) return this.#resolve(resolver, path, imported);
      failedAfterMs = MAX_MS_PER_FILE;
      return UNRESOLVED;
    });
    family.listing.currentFolder = EVERY_FOLDER;
    if (failedAfterMs)
      this.#warnings.add(`${path}: resolving took over ${failedAfterMs / 1000} s, so some imports are unresolved`);
    const links = JSON.stringify(buildFileLinks(path, list, resolutions));
    return { path, links, resolutions: JSON.stringify(resolutions), failedAfterMs };
  }

  /** Returns the entry points, warnings, manifests and listing queries of all `link` calls so far. */
  async collectFindings(): Promise<ResolverFindings> {
    const entryPoints: ResolverFindings['entryPoints'] = {};
    for (const [name, family] of this.#families) {
      try {
        entryPoints[name] = (await family.resolver).findEntryPoints?.() ?? [];
      } catch (error) {
        entryPoints[name] = [];
        this.#warnings.add(`A manifest's entry points could not be read: ${getErrorMessage(error)}`);
      }
    }
    return {
      entryPoints,
      warnings: [...this.#warnings].sort(),
      manifests: Object.fromEntries(this.#manifests),
      listingQueries: Array.from(this.#families, ([name, { listing }]) => [name, listing.getQueries()]),
    };
  }

  #resolve(resolver: Resolver, path: string, imported: Import): Resolution {
    try {
      return imported.computed ? UNRESOLVED : resolver.resolve(path, imported);
    } catch (error) {
      throwIfInstallIsBroken(error);
      this.#warnings.add(`Some imports could not be resolved: ${getErrorMessage(error)}`);
      return UNRESOLVED;
    }
  }

  #getFamilyResolver(id: string): FamilyResolver {
    const language = getLanguageById(id);
    if (!language) throw new Error(`the index names an unknown language, ${id}`);
    const cached = this.#families.get(getLanguageFamily(language));
    if (cached) return cached;
    const listing = new RecordingListing(this.#listing);
    const resolver = Promise.resolve(language.loadResolver?.())
      .then((createResolver) => createResolver?.(this.#createResolverProject(listing)) ?? NO_RESOLVER)
      .catch((error) => {
        throwIfInstallIsBroken(error);
        this.#warnings.add(`Imports in ${id} could not be resolved: ${getErrorMessage(error)}`);
        return NO_RESOLVER;
      });
    this.#families.set(getLanguageFamily(language), { resolver, listing });
    return { resolver, listing };
  }

  #createResolverProject(listing: RecordingListing): ResolverProject {
    const { root } = this;
    return Object.assign(listing, {
      root,
      getProvidedNames: (path: string): readonly string[] => {
        listing.recordLookup(path);
        return this.provided.get(path) ?? [];
      },
      warn: (path: string, message: string): void => void this.#warnings.add(`${path}: ${message}`),
      read: (path: string): string | undefined => {
        const stamp = readManifestStamp(root, path);
        if (!this.#manifests.has(path)) this.#manifests.set(path, stamp);
        return stamp ? readUngatedText(root, path) : undefined;
      },
    });
  }
}

/** Returns a file's stamp, or an empty string if there is no such file. */
export function readManifestStamp(root: string, path: string): string {
  const found = inspectPath(root, path);
  return isFileEntry(found) ? found.stamp : '';
}

/** Throws for a missing module. Imports that were stored as unresolved would stay so after a reinstall. */
function throwIfInstallIsBroken(error: unknown): void {
  if (!/MODULE_NOT_FOUND|ERR_REQUIRE_ESM/.test(getErrorCode(error) ?? '')) return;
  throw new UserError(
    `A resolver cannot be loaded (${getErrorMessage(error).split('\n')[0]}). Reinstall codebase-tui.`,
  );
}

/** Turns a file's resolved imports into its edges, and the specifiers that could not be resolved. */
export function buildFileLinks(
  from: string,
  imports: readonly Import[],
  resolutions: readonly Resolution[],
): FileLinks {
  const edges = new Map<string, ImportEdge>();
  const unresolved = new Set<string>();
  imports.forEach(({ kind, specifier, implicit }, at) => {
    const resolution = resolutions[at] as Resolution;
    if (resolution.status === 'unresolved' && !implicit) unresolved.add(specifier);
    if (resolution.status !== 'resolved') return;
    for (const to of resolution.paths) {
      const key = `${kind} ${to}`;
      // The edge is acyclic only if all of its imports are.
      const acyclic = resolution.acyclic && (edges.get(key)?.acyclic || !edges.has(key));
      if (to !== from) edges.set(key, acyclic ? { to, kind, acyclic } : { to, kind });
    }
  });
  return { edges: [...edges.values()], unresolved: [...unresolved] };
}
