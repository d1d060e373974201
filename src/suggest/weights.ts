/** One set for every project, as printed by `npm run measure -- suggest-weights`. */
export const FITTED_WEIGHTS = {
  text: 1.76,
  identifiers: 1.79,
  declarations: 0.82,
  name: 1.42,
  folder: 1.4,
  subjects: 1.94,
  similarCommits: 0.51,
  churn: 0.16,
  passage: 1.9,
  phrases: 1.23,
  spelling: 1.35,
  symbol: 0.97,
  nearName: 0.45,
  size: 0.23,
  depth: -0.15,
  sideFolder: -0.63,
};

/** The rest are set by hand: commit subjects hardly ever hold a path, and their answers are all source files. */
export const WEIGHTS = { ...FITTED_WEIGHTS, mention: 16, notSource: -3, tests: 1.5 };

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
  mention: 20,
} satisfies Partial<Record<SignalName, number>>;
