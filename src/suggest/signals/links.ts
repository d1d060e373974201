// The signals that pass from one file to another.
import { folderOf } from '../../base/paths.js';
import { titleOf } from '../../store/text/terms.js';
import { stemsOf } from '../../store/text/words.js';
import type { Corpus, CorpusFile } from '../corpus.js';
import type { Task, Term } from '../task.js';
import { subjectOf, testedAmong } from '../tested-files.js';
import { add, quoted, type Signal, type Strengths, saturated, strongest } from './signal.js';

const FOLLOWED_TESTS = 12;
const FOLLOWED_SOURCES = 5;

/** Tests describe behaviour in the words that people use, which the code under test often lacks. */
export function testsSignal({ words }: Task, corpus: Corpus, text: Strengths): Signal {
  const strengths: Strengths = new Map();
  const reasons = new Map<CorpusFile, string>();
  for (const test of strongest(text, FOLLOWED_TESTS, ({ role }) => role === 'test')) {
    const tested = testedBy(test, corpus);
    for (const file of tested) {
      const countIn = ({ id }: CorpusFile, term: Term): number => term.postings.counts.get(id) ?? 0;
      const lent = words.filter((term) => countIn(test, term) > 0 && countIn(file, term) === 0);
      const knee = 0.5 + test.length / 4000;
      const strength =
        lent.reduce((sum, term) => sum + term.weight * saturated(countIn(test, term), knee), 0) / tested.length;
      if (strength <= (strengths.get(file) ?? 0)) continue;
      strengths.set(file, strength);
      reasons.set(file, `its test ${test.path} has ${quoted(lent)}`);
    }
  }
  return { strengths, reason: (file) => reasons.get(file) ?? '' };
}

/** What the best matches import, and what imports them. A file with many links passes little along each. */
export function neighbourSignal(
  corpus: Corpus,
  scores: Strengths,
  direction: 'importsOf' | 'importersOf',
  role = 'source',
): Signal {
  const strengths: Strengths = new Map();
  const reasons = new Map<string, string>();
  strongest(scores, FOLLOWED_SOURCES, (f) => f.role === role).forEach((match, rank) => {
    const neighbours = corpus[direction](match.path);
    for (const path of neighbours) {
      add(strengths, corpus.byPath.get(path), 1 / (1 + rank) / Math.sqrt(neighbours.length));
      if (!reasons.has(path))
        reasons.set(path, `${direction === 'importsOf' ? 'imported by' : 'imports'} ${match.path}`);
    }
  });
  return { strengths, reason: ({ path }) => reasons.get(path) ?? '' };
}

/** How well the rest of a file's folder matches. */
export function siblingsSignal({ files }: Corpus, text: Strengths, shortlist: readonly CorpusFile[]): Signal {
  const folders = new Map(shortlist.map(({ path }) => [folderOf(path), { sum: 0, size: 1 }]));
  for (const file of files) {
    const folder = folders.get(folderOf(file.path));
    if (!folder) continue;
    folder.sum += text.get(file) ?? 0;
    folder.size++;
  }
  const meanOf = ({ path }: CorpusFile): number => {
    const { sum = 0, size = 1 } = folders.get(folderOf(path)) ?? {};
    return sum / size;
  };
  return { strengths: new Map(shortlist.map((file) => [file, meanOf(file)])) };
}

function testedBy(test: CorpusFile, corpus: Corpus): CorpusFile[] {
  const subject = subjectOf(test.path);
  const word = stemsOf(titleOf(test.path)).find((stem) => stem !== 'test');
  const imports = corpus.importsOf(test.path);
  const named = word ? corpus.index.postings(word).name.map((id) => corpus.byId.get(id)?.path ?? '') : [];
  const namesakes = [...new Set([...named, ...imports])].filter(
    (path) => corpus.byPath.get(path)?.role === 'source' && subjectOf(path) === subject,
  );
  return testedAmong(test.path, namesakes, imports).flatMap((path) => corpus.byPath.get(path) ?? []);
}
