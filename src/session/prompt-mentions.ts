import { escapeControlCharacters } from '../base/control-characters.js';
import { getErrorMessage } from '../base/errors.js';
import { formatList, pluralize, truncate } from '../base/format.js';
import { settlesWithin } from '../base/serial-task.js';
import { type PromptMention, parsePromptMentions } from './mentions/parse.js';
import { formatPickedNotice } from './mentions/picked-notice.js';
import { type MentionOutcome, MentionResolver, reportUnsent } from './mentions/resolve.js';
import { MentionSymbols } from './mentions/symbols.js';
import type { OpenSession } from './session.js';

/** What the user and the model are told about the mentions of a prompt. */
export interface MentionMessages {
  forUser: string[];
  /** Says which names were not sent, so that the model does not answer as if it had their code. Often empty. */
  forModel: string;
  /** The names of the picks that the mentions stand for. */
  pickNames: readonly string[];
}

const MAX_MENTIONS = 30;
/** The text for the model shares one hook output with the context. */
const MAX_MODEL_CHARACTERS = 3000;
/** Even a prompt that is already late waits this long, which is enough for a name that needs no index. */
const MIN_WAIT_MS = 300;
const TIMEOUT_REASON =
  'It was not found in time, as the index is still being built. Try again, or write @@FILE#SYMBOL.';

/**
 * Picks the `@@name` mentions of a prompt as its conversation's task items, and never throws. A symbol name without a file needs the
 * index, and waits at most `indexWaitMs` for it.
 */
export async function pickPromptMentions(
  session: OpenSession,
  prompt: string,
  cwd?: string,
  indexWaitMs: number = Number.POSITIVE_INFINITY,
  conversation?: string,
): Promise<MentionMessages> {
  const mentions = parsePromptMentions(prompt);
  if (mentions.length === 0) return { forUser: [], forModel: '', pickNames: [] };
  const outcomes: MentionOutcome[] = [];
  const report = (line: string): number => outcomes.push({ picks: [], forUser: line, forModel: line });
  try {
    const deadline = performance.now() + indexWaitMs;
    await session.sync();
    const waitMs = Math.max(MIN_WAIT_MS, deadline - performance.now());
    const accepted = mentions.slice(0, MAX_MENTIONS);
    const spellings = accepted.flatMap((mention) => mention.spellings);
    const resolver = new MentionResolver(session.model, new MentionSymbols(session.project, spellings, waitMs), cwd);
    const resolveInTime = async (mention: PromptMention): Promise<MentionOutcome> => {
      const resolving = resolver.resolve(mention);
      if (await settlesWithin(resolving, waitMs)) return resolving;
      return mention.mayBeCode ? { picks: [] } : reportUnsent(mention, TIMEOUT_REASON);
    };
    outcomes.push(...(await Promise.all(accepted.map(resolveInTime))));
    const excess = mentions.slice(MAX_MENTIONS).map(({ name }) => `@@${name}`);
    if (excess.length > 0)
      report(`Not sent, as a prompt can have at most ${pluralize(MAX_MENTIONS, 'name')}: ${formatList(excess, 5)}.`);
    const picks = outcomes.flatMap((outcome) => outcome.picks);
    if (picks.length > 0 && (await session.addTaskItems(picks, conversation)))
      outcomes.unshift({ picks: [], forUser: formatPickedNotice(listPickNames(outcomes)) });
  } catch (error) {
    report(`The @@ names were not sent. ${getErrorMessage(error)}`);
  }
  return collectMessages(outcomes);
}

function collectMessages(outcomes: readonly MentionOutcome[]): MentionMessages {
  const collect = (reader: 'forUser' | 'forModel'): string[] => [
    ...new Set(outcomes.flatMap((outcome) => outcome[reader] ?? [])),
  ];
  const lines = collect('forModel').map((line) => `codebase-tui: ${escapeControlCharacters(line)}`);
  const forModel = truncate(lines.join('\n'), MAX_MODEL_CHARACTERS);
  return { forUser: collect('forUser'), forModel, pickNames: listPickNames(outcomes) };
}

function listPickNames(outcomes: readonly MentionOutcome[]): string[] {
  return [...new Set(outcomes.flatMap(({ picks }) => picks.map(({ name }) => name)))];
}
