/** The weights of the file signals for all projects. `npm run measure -- suggest-weights` fits them. */
export const FITTED_WEIGHTS = {
  text: 0.39,
  titleText: 1.12,
  identifiers: 1.21,
  name: 1.58,
  folder: 1.21,
  tests: 1,
  subjects: 1.58,
  similarCommits: 0.78,
  churn: 0.04,
  passage: 2.03,
  phrases: 1.19,
  spelling: 0.86,
  symbol: 0.88,
  namedSymbol: 1.58,
  nearName: 0.29,
  size: 0.05,
  auxiliaryFolder: -0.4,
};

/**
 * Each signal's weight in ranking files. Six are not fitted: few tasks have a path or an error, all fixes are in
 * sources, and `declarations` overlaps `namedSymbol` so much that a fit would count it against a file.
 */
export const SIGNAL_WEIGHTS = {
  ...FITTED_WEIGHTS,
  declarations: 0.3,
  explicitPath: 12,
  error: 2,
  mentionedPath: 1.5,
  module: 0.8,
  notSource: -3,
};

export type SignalName = keyof typeof SIGNAL_WEIGHTS;

/** The weights that choose the shortlist of files to scan, from the signals that need no file to be read. */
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
  titleText: 2,
  explicitPath: 20,
  mentionedPath: 8,
  module: 1.5,
} satisfies Partial<Record<SignalName, number>>;

/** The weights of the features that rank the passages within one file, also fitted by `suggest-weights`. */
export const FITTED_PASSAGE_WEIGHTS = {
  words: 3.03,
  titleWords: 0.65,
  phrases: 0.74,
  nameWords: 1.26,
  namedSymbol: 0.97,
  namedParent: 1.06,
  codeNameUses: 1,
  neighbors: 0.92,
  codeLines: 0.64,
  outsideSymbols: 0.4,
};

/** Each feature's weight in ranking passages. Too few commit messages have a stack frame to fit its weight. */
export const PASSAGE_WEIGHTS = { ...FITTED_PASSAGE_WEIGHTS, stackFrame: 1.5 };

export type PassageFeatureName = keyof typeof PASSAGE_WEIGHTS;
