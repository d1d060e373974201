// The signals that the text index gives for every file at once.
import { titleOf } from '../../store/text/terms.js';
import { stemsOf } from '../../store/text/words.js';
import type { Corpus } from '../corpus.js';
import { rarityInProject, type Task, type Term } from '../task.js';
import { add, quoted, type Signal, type Strengths, saturated } from './signal.js';

/** Code repeats the words of its subject far more than prose does, so counts level off late. */
const TEXT_KNEE = 4;
const LENGTH_SHARE = 0.6;

/** BM25 over the file's words. */
export function textSignal(task: Task, { files, byId }: Corpus): Signal {
  const sources = files.filter(({ role }) => role === 'source');
  const sample = sources.length > 0 ? sources : files;
  const meanLength = sample.reduce((sum, { length }) => sum + length, 1) / sample.length;
  const terms = [...task.words, ...task.joined];
  const strengths: Strengths = new Map();
  for (const { weight, postings } of terms) {
    postings.counts.forEach((count, id) => {
      const file = byId.get(id);
      const knee = TEXT_KNEE * (1 - LENGTH_SHARE + (LENGTH_SHARE * (file?.length ?? 0)) / meanLength);
      add(strengths, file, weight * saturated(count, knee));
    });
  }
  return { strengths, reason: ({ id }) => `has ${quoted(task.words.concat(task.joined).filter(has(id)))}` };
}

export function identifierSignal({ identifiers }: Task, { byId }: Corpus): Signal {
  const strengths: Strengths = new Map();
  for (const { weight, postings } of identifiers)
    for (const [id, count] of postings.counts) add(strengths, byId.get(id), weight * saturated(count, 1));
  return { strengths, reason: ({ id }) => `uses ${quoted(identifiers.filter(has(id)))}` };
}

export function declarationSignal({ identifiers }: Task, corpus: Corpus): Signal {
  return placeSignal(identifiers, 'declaration', corpus, 'declares');
}

export function folderSignal(task: Task, corpus: Corpus): Signal {
  return placeSignal([...task.words, ...task.joined], 'folder', corpus, 'its folder matches');
}

/** A short name that the task spells out says more than one word of a long name. */
export function nameSignal(task: Task, corpus: Corpus): Signal {
  const signal = placeSignal([...task.words, ...task.joined], 'name', corpus, 'its name matches');
  for (const [file, strength] of signal.strengths)
    signal.strengths.set(file, strength / (0.5 + 0.5 * stemsOf(titleOf(file.path)).length));
  return signal;
}

function placeSignal(
  terms: readonly Term[],
  place: 'name' | 'folder' | 'declaration',
  { files, byId }: Corpus,
  wording: string,
): Signal {
  const strengths: Strengths = new Map();
  for (const { stress, weight, postings } of terms) {
    // A word may be rare in names and still be everywhere in the text, as `error` is.
    const amount = (weight + stress * rarityInProject(postings[place].length, files.length)) / 2;
    for (const id of postings[place]) add(strengths, byId.get(id), amount);
  }
  const reason: Signal['reason'] = ({ id }) =>
    `${wording} ${quoted(terms.filter(({ postings }) => postings[place].includes(id)))}`;
  return { strengths, reason };
}

function has(id: number): (term: Term) => boolean {
  return ({ postings }) => postings.counts.has(id);
}
