// Ranking signals from the commit history. They are all empty for a project without one.
import { addToTotal, sumBy } from '../../base/collections.js';
import { truncate } from '../../base/format.js';
import type { Corpus } from '../corpus.js';
import type { HistoryCommit } from '../history/history.js';
import { computeIdf, type ParsedTask, type TaskTerm } from '../task.js';
import { addStrength, type FileStrengths, formatQuotedTerms, type RankingSignal, saturateCount } from './signal.js';

const MAX_SUBJECT_SHOWN = 60;
/** A subject of this many characters counts half as much as a very short one. */
const LONG_SUBJECT_CHARACTERS = 150;

/** Scores each file by BM25 of the task's words over the subjects of its commits, treated as one document. */
export function computeSubjectsSignal({ words }: ParsedTask, { history, byPath }: Corpus): RankingSignal {
  const totals = new Map(history.index.files.map(({ path, commits }) => [path, commits]));
  const changes = sumBy(history.index.files, ({ commits }) => commits);
  const strengths: FileStrengths = new Map();
  for (const { emphasis, commits } of words) {
    const counts = new Map<string, number>();
    for (const { paths } of commits) for (const path of paths) addToTotal(counts, path, 1);
    const weight = emphasis * computeIdf(counts.size, totals.size);
    counts.forEach((count, path) => {
      const halfSaturation = 0.3 + (0.9 * (totals.get(path) ?? 0) * totals.size) / changes;
      addStrength(strengths, byPath.get(path), weight * saturateCount(count, halfSaturation));
    });
  }
  const findTerms = (path: string): TaskTerm[] =>
    words.filter(({ commits }) => commits.some(({ paths }) => paths.includes(path)));
  return { strengths, getReason: ({ path }) => `its commits mention ${formatQuotedTerms(findTerms(path))}` };
}

/** Scores each file by the commits that changed it, weighted by how similar their subjects are to the task. */
export function computeSimilarCommitsSignal({ words }: ParsedTask, { history, byPath }: Corpus): RankingSignal {
  const similarity = new Map<HistoryCommit, number>();
  for (const { emphasis, commits } of words) {
    const weight = emphasis * computeIdf(commits.length, history.index.commits);
    for (const commit of commits)
      addToTotal(similarity, commit, weight / (1 + commit.subject.length / LONG_SUBJECT_CHARACTERS));
  }
  const ranked = [...similarity].sort((a, b) => b[1] - a[1]);
  const best = ranked[0]?.[1] ?? 1;
  const strengths: FileStrengths = new Map();
  for (const [{ paths }, score] of ranked) {
    const vote = (score / best) ** 3 / Math.sqrt(paths.length);
    for (const path of paths) addStrength(strengths, byPath.get(path), vote);
  }
  strengths.forEach((votes, file) => {
    strengths.set(file, Math.log1p(votes));
  });
  const findSubject = (path: string): string => ranked.find(([{ paths }]) => paths.includes(path))?.[0].subject ?? '';
  return { strengths, getReason: ({ path }) => `changed by "${truncate(findSubject(path), MAX_SUBJECT_SHOWN)}"` };
}

/** Scores each file by how often it has changed recently, regardless of the task. */
export function computeChurnSignal({ history, byPath }: Corpus): RankingSignal {
  const strengths: FileStrengths = new Map();
  for (const { path, churn } of history.index.files)
    if (churn > 0) addStrength(strengths, byPath.get(path), Math.log1p(churn));
  return { strengths };
}
