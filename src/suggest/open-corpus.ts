import { LruCache } from '../base/lru-cache.js';
import { memoizeByKey, memoizeLast } from '../base/memoize.js';
import type { Database } from '../files/sqlite.js';
import { formatGated, type GatedText } from '../secrets/gated-text.js';
import type { CodeIndex } from '../store/code-index.js';
import { readIfNothingToRedact, readIndexedText } from '../store/indexed-text.js';
import type { FileFacts } from '../store/records.js';
import { TextIndexReader } from '../store/text/text-reader.js';
import type { Corpus } from './corpus.js';
import type { CommitHistory } from './history/history.js';
import { loadHistory } from './history/load.js';
import type { HistoryTip } from './history/log.js';

/** What a running process keeps from one task to the next. */
interface CorpusCache {
  /** Returns the same readers while the index stays at one revision. */
  openFiles(indexRevision: number): Omit<Corpus, 'history' | 'findFilesDeclaring'>;
  history?: { tipKey: string; commits: CommitHistory };
}

/** A project's central files match most tasks. These limits hold the shortlists of a few. */
const CACHED = { characters: 3_000_000, outlines: 100 };

const caches = new WeakMap<Database, CorpusCache>();

/** Updates the text index and commit history, and returns them with outline and file readers, for ranking files. */
export async function openCorpus(index: CodeIndex, tip: Promise<HistoryTip | undefined>): Promise<Corpus> {
  await index.updateText();
  const { database } = index;
  const cache = caches.get(database) ?? { openFiles: memoizeLast((_: number) => openIndexedFiles(index)) };
  caches.set(database, cache);
  const loadedTip = await tip;
  const tipKey = JSON.stringify(loadedTip);
  const cached = cache.history?.tipKey === tipKey ? cache.history?.commits : undefined;
  const history = cached ?? (await loadHistory(index.files.root, database, loadedTip));
  // An empty history may be a failure of git, which the next task should try again.
  if (history.index.commits > 0) cache.history = { tipKey, commits: history };
  const files = cache.openFiles(index.revision);
  return {
    ...files,
    history,
    findFilesDeclaring: memoizeByKey((name: string) => index.findFilesDeclaring(name)),
    // One task must see one text of a file, also if it reads more than the cache holds.
    getFacts: memoizeByKey(files.getFacts),
    readText: memoizeByKey(files.readText),
  };
}

function openIndexedFiles(index: CodeIndex): ReturnType<CorpusCache['openFiles']> {
  const reader = new TextIndexReader(index.database);
  const files = reader.listFiles();
  const texts = new LruCache<GatedText>(CACHED.characters);
  const outlines = new LruCache<FileFacts | undefined>(CACHED.outlines);
  return {
    files,
    byId: new Map(files.map((file) => [file.id, file])),
    byPath: new Map(files.map((file) => [file.path, file])),
    index: reader,
    getDeclaredNames: (paths) => index.getDeclaredNames(paths),
    getFacts(path) {
      const facts = outlines.get(path) ?? index.getFacts(path);
      outlines.set(path, facts, 1);
      return facts;
    },
    readText(path) {
      const text = texts.get(path) || readCorpusText(index.files.root, path, reader.readHash(path));
      texts.set(path, text, text.length);
      return text;
    },
  };
}

function readCorpusText(root: string, path: string, indexedHash: string | undefined): GatedText {
  const read = readIfNothingToRedact(root, path, indexedHash) ?? readIndexedText(root, path).read;
  return 'text' in read ? read.text : formatGated``;
}
