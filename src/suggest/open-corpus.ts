import { digest } from '../base/digest.js';
import { readText } from '../files/read.js';
import { importGraphOf } from '../graph/queries.js';
import type { CodeIndex } from '../store/code-index.js';
import type { FileRecord } from '../store/records.js';
import { TextReader } from '../store/text/text-reader.js';
import type { Corpus, CorpusFile, Role } from './corpus.js';
import { loadHistory } from './history/history.js';

/** Code that the product cannot parse is still what a task is most likely about. */
const UNPARSED_CODE =
  /\.(kts?|swift|scala|dart|exs?|erl|hs|ml|clj[cs]?|lua|zig|nim|jl|r|pl|pm|mm?|fs|groovy|sol|astro|elm|cu|tf|s?css|less)$/i;
const UNPARSED_TEST = /(^|\/)(tests?|Tests|spec)\/|([._-](test|spec)|Tests?|Spec)\.\w+$/;

/** Brings the text index and the history up to date, and joins them with what else the index knows. */
export async function openCorpus(index: CodeIndex, historyState: Promise<string | undefined>): Promise<Corpus> {
  await index.updateText();
  const { database, records } = index;
  const history = await loadHistory(index.files.root, await historyState, database);
  const reader = new TextReader(database);
  const files: CorpusFile[] = [];
  const byId = new Map<number, CorpusFile>();
  const byPath = new Map<string, CorpusFile>();
  for (const { id, path, length } of reader.files()) {
    const record = records.get(path);
    if (!record) continue;
    const file = { id, path, length, role: roleOf(record) };
    files.push(file);
    byId.set(id, file);
    byPath.set(path, file);
  }
  return {
    files,
    byId,
    byPath,
    index: reader,
    history,
    importsOf: (path) => records.get(path)?.edges.map(({ to }) => to) ?? [],
    importersOf: (path) => importGraphOf(index).importersOf(path),
    declaredNames: (paths) => index.declaredNames(paths),
    read: (path) => gatedText(index.files.root, path, records.get(path)?.hash),
  };
}

function roleOf({ path, kind, language, generated }: FileRecord): Role {
  if (language) return kind === 'test' ? 'test' : generated ? 'other' : 'source';
  if (!UNPARSED_CODE.test(path)) return 'other';
  return UNPARSED_TEST.test(path) ? 'test' : 'source';
}

/** A record's hash is of gated text. A file that has the same hash as it stands can skip the gate, which is slow. */
function gatedText(root: string, path: string, hash: string | undefined): string {
  const plain = readText(root, path, { ungated: true });
  const read = 'text' in plain && digest(plain.text) === hash ? plain : readText(root, path);
  return 'text' in read ? read.text : '';
}
