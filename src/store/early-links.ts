import { isDeepStrictEqual } from 'node:util';
import { getLanguageById } from '../languages/detect.js';
import type { LinkRequest } from './linker.js';
import type { ScannedFile } from './scan-file.js';
import type { IndexTables } from './tables.js';
import type { WorkerPool } from './worker-pool.js';

/** Resolves files' imports while other files are still being parsed, so that no core idles at the end of a long run. */
export class EarlyLinks {
  readonly #resolvedPaths = new Set<string>();
  readonly #jobs: Promise<unknown>[] = [];
  #hasFailed = false;

  /** `paths` are the files that the index will have when the parsing is done. */
  constructor(
    private readonly pool: WorkerPool,
    private readonly tables: IndexTables,
    root: string,
    private readonly paths: readonly string[],
  ) {
    this.#track(pool.run('setProject', { root, paths, provides: '[]' }));
  }

  /** Resolves and stores the imports of those saved files whose resolver needs no other file's facts. */
  add(files: readonly ScannedFile[]): void {
    const requests = files.flatMap(({ path, hash, summary: { language = '' } = {}, imports }): LinkRequest[] =>
      imports && getLanguageById(language)?.resolvesByPathsAlone
        ? [{ path, hash, language, imports: imports.list }]
        : [],
    );
    if (requests.length === 0 || this.#hasFailed) return;
    const saved = this.pool.run('link', JSON.stringify(requests)).then((linked) => {
      this.tables.links.savePartialLinks(linked);
      for (const { path } of linked) this.#resolvedPaths.add(path);
    });
    this.#track(saved);
  }

  /** Waits until nothing more is written. It never rejects: a failure shows again when the imports are resolved anew. */
  async idle(): Promise<void> {
    await Promise.all(this.#jobs);
  }

  /** Returns the files that were resolved, or undefined if the work failed or was done for other paths than these. */
  getResolvedPaths(indexedPaths: readonly string[]): ReadonlySet<string> | undefined {
    return !this.#hasFailed && isDeepStrictEqual(this.paths, indexedPaths) ? this.#resolvedPaths : undefined;
  }

  #track(job: Promise<unknown>): void {
    this.#jobs.push(job.catch(() => (this.#hasFailed = true)));
  }
}
