import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { getErrorMessage, UserError } from '../base/errors.js';
import { hashContent } from '../base/hash.js';
import { LIMITS } from '../base/limits.js';
import { TIMING } from '../base/timing.js';
import { computeStamp, getMsUntilStampIsStable } from '../files/entry.js';
import { readUnredactedText } from '../files/read.js';
import { detectLanguage, getLanguageById } from '../languages/detect.js';
import type { Language } from '../languages/language.js';
import { countLines, type ParsedFile, parseFile, parseFileExcerpt } from '../languages/parse.js';
import { listExportedTypes } from '../languages/symbols.js';
import { listUsedTypeNames } from '../languages/used-types.js';
import { applySecretsGate, type Redaction } from '../secrets/gate.js';
import { getFileKind } from './file-kind.js';
import { readIndexedText } from './indexed-text.js';
import { type FileSummary, GRAPH_ONLY_HASH } from './records.js';
import { type StoredImports, type StoredOutline, serializeImports, serializeOutline } from './stored-facts.js';
import { extractFileTerms, type FileTerms } from './text/terms.js';

/** A file for a worker to read and parse. */
export interface ScanRequest {
  path: string;
  /** The hash in the index. If the text still has it, nothing is parsed. */
  knownHash?: string;
  /** The file's stamp in the listing, unless a later write could have left it the same. */
  listedStamp?: string;
  /** Set when the user's own config names this path, which lies outside the root. */
  trusted?: boolean;
  /** Set when an earlier try crashed or hung its worker. The file is then read but not parsed. */
  previousCrash?: { reason: string; costMs: number };
  /** Also tokenize the text, which saves the text index a second read. */
  withTerms?: boolean;
  /** Read only what the import graph needs, if that is faster. The result then has `GRAPH_ONLY_HASH`. */
  graphOnly?: boolean;
  /** Gated text to parse in place of the file's own, such as an older version. */
  text?: string;
}

/** The result of reading and parsing one file: its stamp and hash and, if it changed, its summary, facts and terms. */
export interface ScannedFile {
  path: string;
  /** Empty when a later write could leave the same stamp, so that the text is compared next time. */
  stamp: string;
  hash: string;
  /** Absent when the text is unchanged. */
  summary?: FileSummary;
  imports?: StoredImports;
  outline?: StoredOutline;
  terms?: FileTerms;
  /** Set after a failure that may be transient: how long the try took. */
  failedAfterMs?: number;
}

const MAX_SUMMARY_TYPES = 40;
const TRANSIENT_READ_ERROR = /^unreadable: (?!permission)/;

/** Reads, hashes and, if it changed, parses one file into the summary, facts and terms to index. Runs in a worker. */
export async function scanFile(root: string, request: ScanRequest): Promise<ScannedFile> {
  const { path, knownHash, trusted, withTerms, text } = request;
  const stamp = text === undefined ? (request.listedStamp ?? (await readStableStamp(`${root}/${path}`))) : '';
  const forGraph = request.graphOnly && !request.previousCrash && (await scanForGraph(root, path));
  if (forGraph) return { path, stamp, hash: GRAPH_ONLY_HASH, ...forGraph };
  const { read, hash, totalLines } =
    text === undefined
      ? readIndexedText(root, path, trusted)
      : { read: { text, redactions: [] }, hash: hashContent(text), totalLines: undefined };
  if (hash === knownHash) return { path, stamp, hash };
  if ('problem' in read) {
    const summary = { kind: getFileKind(path, undefined), loc: 0, problem: read.problem };
    return { path, stamp, hash, summary, failedAfterMs: TRANSIENT_READ_ERROR.test(read.problem) ? 0 : undefined };
  }
  const { summary, imports, outline, failedAfterMs } = await analyzeText(request, read, totalLines);
  const terms = withTerms && summary.loc > 0 ? extractFileTerms(path, read.text, outline?.declared) : undefined;
  return { path, stamp, hash, summary, imports, outline, terms, failedAfterMs };
}

type TextAnalysis = Pick<ScannedFile, 'imports' | 'outline' | 'failedAfterMs'> & { summary: FileSummary };

/** Returns a file's summary and imports without gating, hashing and parsing all of it, or undefined if it cannot. */
async function scanForGraph(root: string, path: string): Promise<TextAnalysis | undefined> {
  const languageByName = detectLanguage(path);
  if (languageByName && !languageByName.loadExcerptParser) return undefined;
  const read = readUnredactedText(root, path);
  if ('problem' in read || read.text.length > LIMITS.parseBytes) return undefined;
  const { text } = read;
  const language = detectLanguage(path, text);
  const loc = countLines(text);
  if (!language) return { summary: { kind: getFileKind(path, undefined), loc } };
  const parsed = await parseFileExcerpt(language, path, text);
  const getGatedText = (): string => {
    const gated = applySecretsGate(path, text);
    return 'text' in gated ? gated.text : '';
  };
  return parsed && analyzeForGraph(path, getGatedText, loc, parsed);
}

function analyzeForGraph(path: string, getText: () => string, loc: number, parsed: ParsedFile): TextAnalysis {
  const { language, entry, scope, partial, generated, symbols } = parsed;
  const kind = getFileKind(path, getLanguageById(language));
  const types = listExportedTypes(symbols)
    .slice(0, MAX_SUMMARY_TYPES)
    .map(({ name }) => name);
  return {
    summary: { kind, loc, language, entry, scope, partial, generated, types: types.length > 0 ? types : undefined },
    imports: serializeImports(parsed, kind === 'source' ? listUsedTypeNames(parsed, getText) : []),
  };
}

async function analyzeText(
  { path, previousCrash }: ScanRequest,
  { text, redactions, guessedEncoding }: { text: string; redactions: Redaction[]; guessedEncoding?: string },
  totalLines: number | undefined,
): Promise<TextAnalysis> {
  const language = detectLanguage(path, text);
  const summary: FileSummary = {
    kind: getFileKind(path, language),
    loc: totalLines ?? countLines(text),
    language: language?.id,
  };
  if (!language) return { summary };
  const createUnparsedResult = (reason: string, failedAfterMs?: number): TextAnalysis => ({
    summary: { ...summary, problem: `not parsed: ${reason}` },
    failedAfterMs,
  });
  if (previousCrash)
    return assertParserLoads(language).then(() => createUnparsedResult(previousCrash.reason, previousCrash.costMs));
  if (totalLines || text.length > LIMITS.parseBytes)
    return createUnparsedResult(`its size is over ${LIMITS.parseBytes >> 20} MiB`);
  const started = performance.now();
  try {
    const parsed = await parseFile(language, path, text);
    const outline = serializeOutline({ ...parsed, redactions, guessedEncoding });
    return { ...analyzeForGraph(path, () => text, summary.loc, parsed), outline };
  } catch (error) {
    // A WebAssembly trap may have corrupted the parser's memory, so the whole worker must be replaced.
    if (error instanceof Error && error.name === 'RuntimeError') throw error;
    await assertParserLoads(language);
    return createUnparsedResult(getErrorMessage(error), performance.now() - started);
  }
}

/** Throws if the parser cannot be loaded. That is not this file's failure, so nothing may be stored for it. */
async function assertParserLoads(language: Language): Promise<void> {
  await language.loadParser().catch((error) => {
    const cause = getErrorMessage(error).split('\n')[0];
    throw new UserError(`The ${language.id} parser cannot be loaded (${cause}). Reinstall codebase-tui.`);
  });
}

/** Returns a stamp taken after the clock tick of the file's last write, or an empty string if there is none yet. */
async function readStableStamp(absolute: string, retry: boolean = true): Promise<string> {
  try {
    const stats = statSync(absolute);
    const wait = getMsUntilStampIsStable(stats);
    if (wait === 0) return computeStamp(stats);
    if (!retry || wait > TIMING.stampTick) return '';
    await sleep(wait + 1);
    return await readStableStamp(absolute, false);
  } catch {
    return '';
  }
}
