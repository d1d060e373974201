import { availableParallelism } from 'node:os';
import { groupBy, sumBy } from '../base/collections.js';
import { setExpectedParseBytes } from '../base/v8-flags.js';
import type { ProjectFiles } from '../files/project-files.js';
import { detectLanguage } from '../languages/detect.js';
import type { Language } from '../languages/language.js';
import type { IndexDifferences } from './differences.js';
import type { EarlyLinks } from './early-links.js';
import type { TermsRequest } from './jobs.js';
import { LinkUpdater } from './link-updater.js';
import type { FileRecord, IndexProgressListener } from './records.js';
import { clearResolvedRetries, listDueRetries } from './retry-state.js';
import type { ScanRequest } from './scan-file.js';
import { parseOutlineInPool, scanFilesInPool } from './scanner.js';
import { type IndexTables, MAX_TRACKED_PATH_CHANGES } from './tables.js';
import type { FileTerms } from './text/terms.js';
import { TermsWriter, updateTextIndex } from './text/text-index.js';
import { WorkerPool } from './worker-pool.js';

const MAX_PARSERS = 4;
/** With less source than this, a separate pass for the graph would save only a few tenths of a second. */
const MIN_BYTES_FOR_GRAPH_PASS = 2_000_000;
/** Up to this many files are parsed in the quick pool. */
const MAX_QUICK_FILES = 48;
const BATCH_LIMITS = { files: 128, bytes: 400_000 };
/** Starting the bulk workers would save little time for this many files, and leave 24 MB behind in a pane. */
const MAX_FILES_FOR_RUNNING_WORKER = 400;

/** Parses files, resolves imports and indexes text in workers. Each batch is committed, so a stopped run resumes. */
export class Indexer {
  /** Set when the text index will be needed, so that a bulk run fills it while parsing. */
  expectsText = false;
  /** Parses a few files. It stays alive and never waits behind a bulk run, so a save or a pick is parsed at once. */
  readonly quickPool = new WorkerPool(1);
  readonly #bulkPool = new WorkerPool(Math.min(availableParallelism(), MAX_PARSERS), { bulk: true });
  readonly #linkUpdater: LinkUpdater;

  constructor(private readonly files: ProjectFiles) {
    this.#linkUpdater = new LinkUpdater(files.root);
  }

  /**
   * Updates the index for the differences and retries the files that are due. `force` redoes every file. With
   * `graphFirst`, an update of many new files leaves their outlines for `addOutlines`.
   */
  async applyDifferences(
    tables: IndexTables,
    { stale, removed, manifestsChanged }: IndexDifferences,
    { force, graphFirst, onProgress }: { force: boolean; graphFirst: boolean; onProgress: IndexProgressListener },
  ): Promise<void> {
    const { retries } = tables.meta.read();
    const dueRetries = listDueRetries(retries);
    const resolvesAll = manifestsChanged || force || dueRetries.length > 0;
    if (removed.length > 0 || resolvesAll) {
      tables.meta.writeRevision((meta) => {
        for (const path of removed) tables.removeFile(path, meta);
        if (resolvesAll) meta.linkGeneration = meta.revision;
      });
    }
    const failed = new Set(retries.map(([path]) => path));
    const paths = force
      ? this.files.paths
      : [...new Set([...stale, ...dueRetries])].filter((path) => this.files.entries.has(path)).sort();
    const canReuseHashes = !force && tables.meta.read().revision > 0;
    const requests: ScanRequest[] = paths.map((path) => ({
      path,
      knownHash: canReuseHashes && !failed.has(path) ? tables.readHash(path) : undefined,
    }));
    const newFiles = requests.filter(({ knownHash }) => !knownHash);
    if (graphFirst && !force) this.#deferOutlines(newFiles);
    if (isBulk(requests)) this.#linkUpdater.preloadResolvers(listLanguageIds(paths));
    else if (requests.some(({ path, knownHash }) => !knownHash && detectLanguage(path)))
      this.#linkUpdater.preloadResolvers([]);
    // With this many new files, all imports are resolved again in any case.
    const early =
      newFiles.length > MAX_TRACKED_PATH_CHANGES
        ? this.#linkUpdater.startEarlyLinks(tables, this.files.paths)
        : undefined;
    await this.#parse(tables, requests, onProgress, early).finally(() => early?.idle());
    await this.#linkUpdater.update(tables, onProgress, early);
    await this.addOutlines(tables, 'unlinked', onProgress);
    if (failed.size === 0) return;
    tables.meta.writeRevision((meta) => {
      meta.retries = clearResolvedRetries(meta.retries, retries, new Set([...paths, ...removed, ...dueRetries]));
    });
  }

  /** Parses the files that were read only for the graph: all of them, or those whose excerpts could not be resolved. */
  async addOutlines(tables: IndexTables, scope: 'all' | 'unlinked', onProgress: IndexProgressListener): Promise<void> {
    const paths = tables.listGraphOnlyPaths(scope).filter((path) => this.files.entries.has(path));
    if (paths.length === 0) return;
    await this.#parse(
      tables,
      paths.map((path) => ({ path })),
      onProgress,
    );
    await this.#linkUpdater.update(tables, onProgress);
  }

  async #parse(
    tables: IndexTables,
    requests: ScanRequest[],
    onProgress: IndexProgressListener,
    early?: EarlyLinks,
  ): Promise<void> {
    const fitsQuickPool = this.quickPool.isRunning && requests.length <= MAX_FILES_FOR_RUNNING_WORKER;
    const pool = isBulk(requests) && !fitsQuickPool ? this.#bulkPool : this.quickPool;
    const withTerms = this.expectsText && pool === this.#bulkPool;
    const batches = this.#createBatches(withTerms ? requests.map((request) => ({ ...request, withTerms })) : requests);
    if (pool === this.#bulkPool) setExpectedParseBytes(this.#sumBytes(requests, ({ usesGrammar }) => usesGrammar));
    const terms = new TermsWriter(tables.database);
    let done = 0;
    // Two batches per worker are in flight, so that no worker idles while this thread writes.
    const loops = Array.from({ length: pool.size * 2 }, async () => {
      for (const batch of batches) {
        const scanned = await scanFilesInPool(pool, this.files.root, batch);
        tables.meta.writeRevision((meta) => {
          for (const file of scanned) tables.saveFile(file, meta);
        });
        early?.add(scanned);
        terms.add(scanned);
        done += batch.length;
        onProgress({ phase: 'parsing', done, total: requests.length });
      }
    });
    // Wait for every loop even if one fails: none may still be writing when the lock is released.
    const outcomes = await Promise.allSettled(loops);
    void this.#bulkPool.stopIdleWorkers();
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    terms.flush();
  }

  /** Brings the full-text index in sync with `records`. */
  async indexText(tables: IndexTables, records: FileRecord[], onProgress: IndexProgressListener): Promise<void> {
    let pendingBatch: { files: TermsRequest[]; terms: Promise<(FileTerms | undefined)[]> } | undefined;
    let requestedCount = 0;
    // Files that are requested in the same tick go to a worker as one batch.
    const getTerms = async ({ path, hash }: FileRecord): Promise<FileTerms | undefined> => {
      if (!pendingBatch || pendingBatch.files.length === MAX_QUICK_FILES) {
        const files: TermsRequest[] = [];
        const terms = Promise.resolve().then(() => {
          pendingBatch = undefined;
          requestedCount += files.length;
          const pool = requestedCount < MAX_QUICK_FILES ? this.quickPool : this.#bulkPool;
          return pool.run('extractTerms', { root: this.files.root, files });
        });
        pendingBatch = { files, terms };
      }
      const declaredNames = tables.readDeclaredNames([path])[0]?.[1] ?? '';
      const at = pendingBatch.files.push({ path, hash, declaredNames }) - 1;
      return (await pendingBatch.terms)[at];
    };
    const report = (done: number, total: number): void => onProgress({ phase: 'text', done, total });
    const update = updateTextIndex({ database: tables.database, records, getTerms, onProgress: report });
    await update.finally(() => this.#bulkPool.stopIdleWorkers());
  }

  /** Parses a sample file of the most common language in the quick pool, unless that is running already. */
  async warmUp(): Promise<void> {
    const { paths, entries } = this.files;
    const step = Math.ceil(paths.length / 50);
    const sample = paths.filter(
      (path, at) => at % step === 0 && detectLanguage(path) && (entries.get(path)?.size ?? 0) < 100_000,
    );
    const countSameLanguage = (path: string): number =>
      sample.filter((other) => detectLanguage(other) === detectLanguage(path)).length;
    const [path] = sample.toSorted((a, b) => countSameLanguage(b) - countSameLanguage(a));
    if (path && !this.quickPool.isRunning) await parseOutlineInPool(this.quickPool, this.files.root, { path });
  }

  async close(): Promise<void> {
    await Promise.all([this.quickPool.close(), this.#bulkPool.close(), this.#linkUpdater.close()]);
  }

  /** Marks requests as `graphOnly`, if they are large enough for that to pay. */
  #deferOutlines(requests: readonly ScanRequest[]): void {
    if (this.#sumBytes(requests, ({ loadExcerptParser }) => loadExcerptParser) < MIN_BYTES_FOR_GRAPH_PASS) return;
    for (const request of requests) request.graphOnly = true;
  }

  /** Sums the sizes of the files whose language passes a test. */
  #sumBytes(requests: readonly ScanRequest[], isCounted: (language: Language) => unknown): number {
    return sumBy(requests, ({ path }) => {
      const language = detectLanguage(path);
      return language && isCounted(language) ? (this.files.entries.get(path)?.size ?? 0) : 0;
    });
  }

  /**
   * Batches files by language, so that only one worker has to load the parser of a rare language. The slow grammars
   * start, and the files that have no imports to resolve come last.
   */
  *#createBatches(requests: readonly ScanRequest[]): Generator<ScanRequest[]> {
    const byLanguage = [...groupBy(requests, ({ path }) => detectLanguage(path))];
    const getRank = (language?: Language): number => (language?.usesGrammar ? 0 : language?.loadResolver ? 1 : 2);
    let [batch, bytes]: [ScanRequest[], number] = [[], 0];
    for (const request of byLanguage.sort(([a], [b]) => getRank(a) - getRank(b)).flatMap(([, group]) => group)) {
      const { size = 0, stamp, isRacy } = this.files.entries.get(request.path) ?? {};
      batch.push({ ...request, listedStamp: isRacy ? undefined : stamp });
      bytes += size;
      if (batch.length < BATCH_LIMITS.files && bytes < BATCH_LIMITS.bytes) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }
}

function isBulk(requests: readonly ScanRequest[]): boolean {
  return requests.length > MAX_QUICK_FILES;
}

function listLanguageIds(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => detectLanguage(path)?.id ?? []))];
}
