import { getLanguageById } from '../languages/detect.js';
import { readIndexedText } from './indexed-text.js';
import { type LinkedFile, Linker, type LinkRequest, type ResolverFindings } from './linker.js';
import { type ScannedFile, type ScanRequest, scanFile } from './scan-file.js';
import { extractFileTerms, type FileTerms } from './text/terms.js';

/** A file to tokenize for the text index. */
export interface TermsRequest {
  path: string;
  hash: string;
  /** The names of its symbols, one per line. */
  declaredNames: string;
}

let linker: Linker | undefined;

/** An index worker's jobs: parse files, resolve imports and extract terms. A `heartbeat` shows a job is not stuck. */
export const INDEX_JOBS = {
  async scan({ root, files }: { root: string; files: ScanRequest[] }, heartbeat: () => void): Promise<ScannedFile[]> {
    const scanned: ScannedFile[] = [];
    for (const file of files) {
      scanned.push(await scanFile(root, file));
      heartbeat();
    }
    return scanned;
  },

  async preloadResolvers(ids: string[]): Promise<void> {
    for (const id of ids) await getLanguageById(id)?.preloadResolver?.();
  },

  /** Sets the project that later `link` jobs resolve against. */
  setProject({ root, paths, provides }: { root: string; paths: readonly string[]; provides: string }): void {
    linker = new Linker(root, paths, new Map(JSON.parse(provides)));
  },

  setProvidedNames(provides: string): void {
    requireLinker().provided = new Map(JSON.parse(provides));
  },

  async link(files: string, heartbeat: () => void): Promise<LinkedFile[]> {
    const linked: LinkedFile[] = [];
    for (const file of JSON.parse(files) as LinkRequest[]) {
      linked.push(await requireLinker().link(file));
      heartbeat();
    }
    return linked;
  },

  collectFindings(): Promise<ResolverFindings> {
    return requireLinker().collectFindings();
  },

  /** Returns undefined for a file whose text does not have the requested hash. */
  extractTerms({ root, files }: { root: string; files: TermsRequest[] }): (FileTerms | undefined)[] {
    return files.map(({ path, hash, declaredNames }) => {
      const { read, hash: currentHash } = readIndexedText(root, path);
      if (!('text' in read) || currentHash !== hash) return undefined;
      return extractFileTerms(path, read.text, declaredNames);
    });
  },
};

export type IndexJobName = keyof typeof INDEX_JOBS;
export type IndexJobInput<Name extends IndexJobName> = Parameters<(typeof INDEX_JOBS)[Name]>[0];
export type IndexJobOutput<Name extends IndexJobName> = Awaited<ReturnType<(typeof INDEX_JOBS)[Name]>>;

function requireLinker(): Linker {
  if (!linker) throw new Error('the resolver worker has no project set');
  return linker;
}
