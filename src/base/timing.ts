/** Delays and timeouts, in milliseconds. */
export const TIMING = {
  /** For this long after task items were last visible, every new conversation is told that it starts without them. */
  carryOffer: 60 * 60_000,
  /** The debounce after a single save, long enough to cover a truncate and its write. */
  saveQuiet: 8,
  /** The debounce after many changes at once, so that a branch switch causes one rewrite. */
  burstQuiet: 120,
  /** The longest delay before changes are processed, even if they never pause. */
  longestDelay: 1000,
  /** How long background work stays postponed after a command was answered. The next command needs this long to start. */
  answerQuiet: 100,
  /** The interval between rescans when the watcher has failed, and between retries of a failed save. */
  rescan: 3000,
  /** How long a live context waits for the index before it is written without it. */
  indexTimeout: 1500,
  /** The longest time between creating a file and deleting a similar one, for the two to count as a rename. */
  renameSteps: 120_000,
  /** A file system's clock tick: two writes within it can leave the same stamp. */
  stampTick: 11,
  /** The same on file systems that keep whole seconds. */
  coarseStampTick: 2000,
  /** A process that holds the index this long without a heartbeat counts as stuck. */
  indexStuck: 10_000,
  workerIdle: 2000,
  /** How long the resolver thread stays alive after resolving a few files. */
  resolverIdle: 60_000,
  lockRetry: 10,
  sessionLockWait: 60_000,
  historyLockWait: 20_000,
  progressInterval: 100,
} as const;

/** The schedule of a prompt, in milliseconds since its hook started. The prompt goes on within 5 s. */
export const PROMPT_TIMING = {
  /** If no server has answered, the hook also starts on the work itself. */
  serverWait: 1500,
  /** The hook starts to render the parts that it sends if the whole context is late. */
  partialStart: 2000,
  /** The context is rendered without waiting any longer for the index or the turn's checkpoint. */
  renderStart: 2800,
  /** The hook sends what is ready. */
  deadline: 4200,
} as const;

/** The schedule of the hook at the end of a turn, in milliseconds. */
export const TURN_END_TIMING = {
  /** How long it waits for the index and the checks, if their problems could continue the turn. */
  feedbackWait: 60_000,
  /** How long it waits otherwise. Later results go with the next prompt. */
  shortFeedbackWait: 3000,
  /** How much longer than that a server may take to answer. */
  answerMargin: 5000,
  /** The hook gives up. This is shorter than the timeout that `connect` sets. */
  deadline: 90_000,
} as const;
