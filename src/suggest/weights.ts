/** One set for every project, as printed by `npm run measure -- suggest-weights`. */
export const FITTED_WEIGHTS = {
  text: 1.4,
  identifiers: 1.5,
  declarations: 0.86,
  name: 1.35,
  folder: 0.8,
  subjects: 1.85,
  similarCommits: 0.7,
  churn: 0.15,
  passage: 2,
  phrases: 1.2,
  spelling: 1.26,
  symbol: 0.95,
  nearName: 0.7,
  size: 0.08,
  depth: -0.13,
  sideFolder: -0.5,
};

/** The rest are set by hand: commit subjects hardly ever hold a path, and their answers are all source files. */
export const WEIGHTS = { ...FITTED_WEIGHTS, mention: 8, notSource: -3, tests: 1.5 };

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
