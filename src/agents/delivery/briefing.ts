// A subagent exists to keep a task out of the main context window, so it gets a short briefing and no code.
import * as z from 'zod/mini';
import { formatList, truncate } from '../../base/format.js';
import type { ContextParts } from '../../context/part.js';
import { readStoredJson } from '../../files/stored-json.js';
import { getDeliveryPath, writeDeliveryJson } from './folder.js';

/** Fits in one hook output of Claude Code, which has the lowest limit. */
const MAX_LENGTH = 9900;
const MAX_NAMES_LENGTH = 2000;
const MAX_RECORDED_SUBAGENTS = 100;
const BRIEFING_HEADER = '[codebase-tui] What the user has set for this project.\n\n';

/** Builds a subagent's briefing from the identity files, the notes and the names of the picks, if there are any. */
export function buildSubagentBriefing(context: ContextParts): string | undefined {
  const rules = context.parts.filter(({ kind }) => kind === 'identity' || kind === 'note');
  const names = context.picks.filter((name) => !name.startsWith('note:')).map((name) => truncate(name, 200));
  if (rules.length + names.length === 0) return undefined;

  const maxRulesLength = MAX_LENGTH - BRIEFING_HEADER.length - (names.length > 0 ? MAX_NAMES_LENGTH : 0) - 1000;
  // Short rules get room first, so that one long file does not crowd out all the notes.
  const shortestFirst = rules.toSorted((a, b) => a.text.length - b.text.length);
  const included = takeWhileFitting(shortestFirst, maxRulesLength, ({ text }) => text.length);
  const omitted = rules.filter((rule) => !included.includes(rule)).map(({ title }) => truncate(title, 60));
  const shownNames = takeWhileFitting(names, MAX_NAMES_LENGTH - 50, (name) => name.length + 2);
  return [
    BRIEFING_HEADER,
    ...rules.filter((rule) => included.includes(rule)).map(({ text }) => text),
    omitted.length > 0 ? `Too long to include, so read them first: ${formatList(omitted, 10)}.\n` : '',
    names.length > 0 ? `Picked as the context: ${formatList(names, shownNames.length)}.\n` : '',
    // Not context.md, which has the task items of whichever conversation prompted last.
    'The "context" tool of the codebase MCP server has the text.\n',
  ].join('');
}

/** Records that a subagent is briefed, and returns false if it already was. Some agents call two hooks per subagent. */
export async function claimFirstBriefing(mainRoot: string, agent: string, subagent: string): Promise<boolean> {
  const fileName = `${agent}.briefed.json`;
  const briefed = readStoredJson(getDeliveryPath(mainRoot, fileName), z.array(z.string())) ?? [];
  if (briefed.includes(subagent)) return false;
  await writeDeliveryJson(mainRoot, fileName, [subagent, ...briefed].slice(0, MAX_RECORDED_SUBAGENTS));
  return true;
}

function takeWhileFitting<Item>(items: Item[], maxLength: number, getLength: (item: Item) => number): Item[] {
  let total = 0;
  return items.filter((item) => {
    total += getLength(item);
    return total <= maxLength;
  });
}
