// The signals that come from the project's history. Without one they are all empty.
import { counted, shortened } from '../../base/wording.js';
import { gate } from '../../files/secrets/gate.js';
import type { Corpus, CorpusFile } from '../corpus.js';
import type { Commit } from '../history/history.js';
import { rarity, type Task } from '../task.js';
import { add, quoted, type Signal, type Strengths, saturated } from './signal.js';

const CHURN_HALF_LIFE_COMMITS = 150;
const SHOWN_SUBJECT = 60;

interface Mentions {
  term: Task['words'][number];
  commits: Commit[];
}

export function commitSignals(task: Task, corpus: Corpus): Record<'subjects' | 'similarCommits' | 'churn', Signal> {
  const { paths, commits } = corpus.history;
  const files = paths.map((path) => corpus.byPath.get(path));
  const mentions = task.words.map((term) => {
    const needle = ` ${term.text} `;
    return { term, commits: commits.filter(({ stems }) => stems.includes(needle)) };
  });
  return {
    subjects: subjectsSignal(mentions, commits, files),
    similarCommits: similarCommitsSignal(mentions, commits.length, files),
    churn: churnSignal(commits, files),
  };
}

type Files = readonly (CorpusFile | undefined)[];

/** BM25 over all the subjects of each file's commits, as if they were its text. */
function subjectsSignal(mentions: readonly Mentions[], all: readonly Commit[], files: Files): Signal {
  const totals = commitsPerPlace(all);
  const meanTotal = [...totals.values()].reduce((sum, total) => sum + total, 0) / totals.size;
  const strengths: Strengths = new Map();
  for (const { term, commits } of mentions) {
    const counts = commitsPerPlace(commits);
    const weight = term.stress * rarity(counts.size, totals.size);
    for (const [place, count] of counts)
      add(strengths, files[place], weight * saturated(count, 0.3 + (0.9 * (totals.get(place) ?? 0)) / meanTotal));
  }
  const reason: Signal['reason'] = (file) => {
    const place = files.indexOf(file);
    const said = mentions.filter(({ commits }) => commits.some((commit) => commit.files.includes(place)));
    return `its commits mention ${quoted(said.map(({ term }) => term).sort((a, b) => b.weight - a.weight))}`;
  };
  return { strengths, reason };
}

/** The commits that read most like the task vote for their files. */
function similarCommitsSignal(mentions: readonly Mentions[], total: number, files: Files): Signal {
  const likeness = new Map<Commit, number>();
  for (const { term, commits } of mentions) {
    const weight = term.stress * rarity(commits.length, total);
    for (const commit of commits)
      likeness.set(commit, (likeness.get(commit) ?? 0) + weight / (1 + commit.stems.length / 120));
  }
  const ranked = [...likeness].sort((a, b) => b[1] - a[1]);
  const best = ranked[0]?.[1] ?? 1;
  const votes: Strengths = new Map();
  for (const [commit, score] of ranked) {
    const vote = (score / best) ** 3 / Math.sqrt(commit.files.length);
    for (const place of commit.files) add(votes, files[place], vote);
  }
  const reason: Signal['reason'] = (file) => {
    const place = files.indexOf(file);
    const gated = gate('', ranked.find(([commit]) => commit.files.includes(place))?.[0].subject ?? '');
    return 'text' in gated ? `changed by "${shortened(gated.text, SHOWN_SUBJECT)}"` : 'changed by a similar commit';
  };
  return { strengths: flattened(votes), reason };
}

function churnSignal(commits: readonly Commit[], files: Files): Signal {
  const recent: Strengths = new Map();
  for (const commit of commits) {
    const freshness = 0.5 ** (commit.age / CHURN_HALF_LIFE_COMMITS);
    if (freshness < 0.001) break;
    for (const place of commit.files) add(recent, files[place], freshness);
  }
  const reason: Signal['reason'] = (file) => {
    const place = files.indexOf(file);
    return `changed in ${counted(commits.filter((commit) => commit.files.includes(place)).length, 'recent commit')}`;
  };
  return { strengths: flattened(recent), reason };
}

function commitsPerPlace(commits: readonly Commit[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { files } of commits) for (const place of files) counts.set(place, (counts.get(place) ?? 0) + 1);
  return counts;
}

function flattened(strengths: Strengths): Strengths {
  strengths.forEach((strength, file) => {
    strengths.set(file, Math.log1p(strength));
  });
  return strengths;
}
