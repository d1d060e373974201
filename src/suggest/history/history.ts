import { truncate } from '../../base/format.js';
import { LruCache } from '../../base/lru-cache.js';
import { extractStems } from '../../store/text/words.js';
import type { LoggedCommit } from './log.js';

/** A commit as file ranking sees it: its subject and the files that it changed. */
export interface HistoryCommit {
  subject: string;
  /** The changed files, by the paths that they have at HEAD. */
  paths: string[];
}

/** A compact form of the commit log: each file's commit count and churn, and one searchable line per commit. */
export interface HistoryIndex {
  commits: number;
  /** Each file's number of commits, and its churn: the same count with older commits weighted less. */
  files: { path: string; commits: number; churn: number }[];
  /** One line per commit: the subject's stems between spaces, a tab, and the JSON `[subject, ...indexes in files]`. */
  lines: string;
}

const MAX_SUBJECT_LENGTH = 300;
const MAX_CACHED_MATCHES = 20_000;
const CHURN_HALF_LIFE_COMMITS = 150;

/** Searches a project's recent commits by subject. A commit is parsed only when a search finds it. */
export class CommitHistory {
  readonly #commitCache = new Map<number, HistoryCommit>();
  readonly #commitsByStem = new LruCache<HistoryCommit[]>(MAX_CACHED_MATCHES);

  constructor(readonly index: HistoryIndex = buildHistoryIndex([])) {}

  /** Finds the commits whose subject has a stem, newest first. Every call returns the same object for a commit. */
  findCommitsWithStem(stem: string): readonly HistoryCommit[] {
    const commits = this.#commitsByStem.get(stem) ?? this.#searchSubjects(stem);
    this.#commitsByStem.set(stem, commits, commits.length + 1);
    return commits;
  }

  #searchSubjects(stem: string): HistoryCommit[] {
    const { lines } = this.index;
    const commits: HistoryCommit[] = [];
    // The space before the stem is checked apart, since a search that starts with a space stops at every word.
    for (let at = lines.indexOf(`${stem} `); at !== -1; at = lines.indexOf(`${stem} `, at + 1)) {
      if (lines[at - 1] !== ' ') continue;
      const end = lines.indexOf('\n', at);
      const tab = lines.lastIndexOf('\t', end);
      if (at < tab) commits.push(this.#parseCommit(tab, end));
      at = end;
    }
    return commits;
  }

  #parseCommit(tab: number, end: number): HistoryCommit {
    const cached = this.#commitCache.get(tab);
    if (cached) return cached;
    const [subject, ...fileIndexes] = JSON.parse(this.index.lines.slice(tab, end)) as [string, ...number[]];
    const commit = { subject, paths: fileIndexes.map((fileIndex) => this.index.files[fileIndex]?.path ?? '') };
    this.#commitCache.set(tab, commit);
    return commit;
  }
}

/** Builds the history index from a log, newest commit first, following moved files to their latest paths. */
export function buildHistoryIndex(log: readonly LoggedCommit[]): HistoryIndex {
  const movedTo = new Map<string, string>();
  const files = new Map<string, { fileIndex: number; commits: number; churn: number }>();
  const lines: string[] = [];
  for (const [age, { subject: fullSubject, paths, moves }] of log.entries()) {
    const fileIndexes = paths.map((originalPath) => {
      const path = movedTo.get(originalPath) ?? originalPath;
      const file = files.get(path) ?? { fileIndex: files.size, commits: 0, churn: 0 };
      files.set(path, file);
      file.commits++;
      file.churn += 0.5 ** (age / CHURN_HALF_LIFE_COMMITS);
      return file.fileIndex;
    });
    const subject = truncate(fullSubject, MAX_SUBJECT_LENGTH);
    if (fileIndexes.length > 0)
      lines.push(` ${extractStems(subject).join(' ')} \t${JSON.stringify([subject, ...fileIndexes])}\n`);
    for (const [from, to] of moves) movedTo.set(from, movedTo.get(to) ?? to);
  }
  const totals = [...files].map(([path, { commits, churn }]) => ({ path, commits, churn: Number(churn.toFixed(2)) }));
  return { commits: lines.length, files: totals, lines: lines.join('') };
}
