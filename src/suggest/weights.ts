/** One set for every project, fitted by `npm run measure -- suggest-weights`. docs/suggestions.md explains each signal. */
export const WEIGHTS = {
  text: 1,
  identifiers: 1.5,
  declarations: 0.5,
  name: 1,
  folder: 1,
  subjects: 1.5,
  similarCommits: 0.6,
  churn: 0.35,
  tests: 0.7,
  passage: 2,
  phrases: 1,
  spelling: 1,
  symbol: 1,
  nearName: 0.7,
  imported: 0,
  importing: 0,
  testImported: 0,
  siblings: 0.7,
  size: 0.3,
  depth: -0.15,
  sideFolder: -0.6,
  mention: 8,
  notSource: -3,
};

export type SignalName = keyof typeof WEIGHTS;

/** The signals that are known before any file is read, weighted to choose the files that are. */
export const SHORTLIST_WEIGHTS = {
  text: 5,
  identifiers: 2,
  declarations: 1,
  name: 1.5,
  folder: 0.7,
  subjects: 1.5,
  similarCommits: 0.7,
  churn: 0.7,
  tests: 1,
  mention: 10,
} satisfies Partial<Record<SignalName, number>>;
