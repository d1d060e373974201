import { UsageError } from '../../base/errors.js';
import { computeCoverage } from '../../picks/coverage.js';
import { type ContextPick, getLevelRank, parseLineFragment } from '../../picks/picks.js';
import type { OpenSession } from '../../session/session.js';
import { selectVisiblePicks } from '../../session/tasks/visibility.js';
import type { Corpus } from '../../suggest/corpus.js';
import { buildTaskSuggestions } from '../../suggest/for-task.js';
import { readHistoryTip } from '../../suggest/history/load.js';
import { openCorpus } from '../../suggest/open-corpus.js';
import type { Suggestion } from '../../suggest/suggestion.js';
import type { Project } from '../../workspace/project.js';
import { estimateAvailableTokens, type SessionBudgetState, TOKEN_COSTS } from './token-costs.js';

export type { Suggestion };

/** The result of `suggest`: the files suggested for a task, each with its picks, reasons and tokens. */
export interface SuggestionList {
  /** Best first. */
  files: Suggestion[];
}

interface SuggestOptions extends SessionBudgetState {
  limit?: number;
  tokens?: number;
  /** The caller has just compared the project with the disk. */
  isScanned?: boolean;
}

/**
 * Finds the files that a task, issue or stack trace is most likely about, and their most relevant passages. Without
 * `tokens`, the result has at most 8,000.
 */
export async function suggestForTask(
  project: Project,
  task: string,
  { limit, tokens, isScanned, ...budgetState }: SuggestOptions,
): Promise<SuggestionList> {
  if (task.trim() === '')
    throw new UsageError('The task is empty. Describe the work, or paste an issue or a stack trace.');
  if (limit !== undefined && !isPositiveInteger(limit))
    throw new UsageError(`${limit} is not a valid limit. Use a whole number of at least 1.`);
  if (tokens !== undefined && !isPositiveInteger(tokens))
    throw new UsageError(`${tokens} is not a valid number of tokens. Use a whole number of at least 1.`);
  const getTokenBudget = (candidates: readonly string[]): number =>
    estimateAvailableTokens(project, budgetState, candidates);
  const limits = { files: limit, tokens, getTokenBudget, prices: TOKEN_COSTS };
  return { files: await withCorpus(project, (corpus) => buildTaskSuggestions(task, corpus, limits), isScanned) };
}

/** Brings the index up to date, and runs `query` on the corpus: the text and git history that ranking searches. */
export async function withCorpus<Answer>(
  project: Project,
  query: (corpus: Corpus) => Answer,
  isScanned: boolean = false,
): Promise<Answer> {
  // Started first, so that git runs while the index is being updated.
  const tip = readHistoryTip(project.root);
  project.index.planTextUpdate();
  await (isScanned ? project.updateIndex() : project.refresh());
  return project.withIndex(async (index) => query(await openCorpus(index, tip)), 'nothing');
}

/** Picks `extraPicks` and the suggestions as task items, never lowering a level. Returns whether the picks changed. */
export async function applySuggestions(
  session: OpenSession,
  suggestions: readonly Suggestion[],
  extraPicks: readonly ContextPick[] = [],
): Promise<boolean> {
  await session.sync();
  const picks = await omitCoveredPicks(session, suggestionsToPicks(suggestions));
  const requests = picks.map((pick) => (pick.kind === 'lines' ? { ...pick, follow: true } : pick));
  return session.enable([...extraPicks, ...requests], { forTask: true });
}

/** Omits the picks that add nothing for the next conversation that prompts, whichever that is. */
export async function omitCoveredPicks({ model }: OpenSession, picks: readonly ContextPick[]): Promise<ContextPick[]> {
  const shared = selectVisiblePicks(model.state.choices.picks, { conversation: undefined, includesUndelivered: true });
  const { files } = await computeCoverage(shared, model);
  return picks.filter(({ name, path = name, level }) => getLevelRank(level) > getLevelRank(files.get(path)?.level));
}

/** Converts suggestions to picks: one for a file's path, and one for each of its symbols and line ranges. */
export function suggestionsToPicks(suggestions: readonly Suggestion[]): ContextPick[] {
  return suggestions.flatMap(({ path, level, picks }) =>
    picks.map((name): ContextPick => {
      if (name === path) return { name, kind: 'path', level };
      return { name, kind: parseLineFragment(name.slice(path.length + 1)) ? 'lines' : 'symbol', path, level: 'whole' };
    }),
  );
}

function isPositiveInteger(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 1;
}
