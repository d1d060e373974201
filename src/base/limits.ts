const MIB = 1024 * 1024;

/** The product's limits. docs/limits.md explains each one. */
export const LIMITS = {
  /** A larger file is skipped without being read. */
  fileBytes: 32 * MIB,
  /** A larger file can be picked and searched, but has no outline. */
  parseBytes: 4 * MIB,
  files: 1_000_000,
  folderDepth: 128,
  /** Source whose lines are on average longer than this counts as generated. */
  generatedLineLength: 500,
  generatedSymbols: 200,
  signatureLength: 4000,
  generatedSignatureLength: 160,
  docstringLength: 4000,
  symbolDepth: 32,
  /** The time to parse one file. */
  parseMs: 30_000,
  /** The time to match one regular expression from a config against all paths. */
  patternMs: 2000,
  queryMs: 60_000,
  indexMs: 20 * 60_000,
  replyBytes: 5 * MIB,
  /** The total size of the files in a context that has no budget. */
  contextBytes: 128 * MIB,
  undoSteps: 30,
  /** Past this size the oldest undo steps are dropped, and likewise the picks saved for other branches. */
  historyBytes: 8 * MIB,
  branches: 20,
  /** How many conversations keep their task items, besides the one that prompted last. */
  taskConversations: 50,
  /** The defaults of the config's `history`. */
  historyTurns: 200,
  historyStoreBytes: 1024 * MIB,
  /** A check that prints or reports more than this is stopped, and has no verdict. */
  checkOutputBytes: 16 * MIB,
  checkErrors: 50_000,
  /** The most source that one search for undefined names, wrong arguments and duplicates checks. */
  checkedCharacters: 4_000_000,
  attachedBytes: 8 * MIB,
  noteLength: 100_000,
} as const;
