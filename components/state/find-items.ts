import { memoizeLast } from '../../src/base/memoize.js';
import { SLASH_COMMAND_PATTERN } from '../../src/base/slash-commands.js';
import type { FindMatch, FindResults } from '../../src/pane/protocol/views.js';
import type { ListItem } from './cursor.js';
import { getFindPrompt, getPromptText, type PaneState } from './state.js';

/** One row of the Find panel: a command to run, a match, or the file heading above text matches. */
export interface FindItem extends ListItem {
  command?: string;
  match?: FindMatch;
  file?: string;
}

const COMMAND_PATTERN = new RegExp(`^/?((?:${SLASH_COMMAND_PATTERN})(?:\\s.*)?)$`);

/** Returns the find line's text as a slash command, if it is one. */
function getFindCommand(state: PaneState): string | undefined {
  const line = state.mode === 'pane' ? COMMAND_PATTERN.exec(getFindText(state))?.[1] : undefined;
  return line && `/${line}`;
}

/** Returns the query for the engine. A bare `graph` is both a command and a query, since it may be part of a path. */
export function getFindQuery(state: PaneState): string | undefined {
  return getFindCommand(state)?.includes(' ') ? undefined : getFindText(state) || undefined;
}

function getFindText(state: PaneState): string {
  const line = getFindPrompt(state);
  return line ? getPromptText(line).trim() : '';
}

/** Returns the rows of the Find panel for the current query. */
export function getFindItems(state: PaneState): readonly FindItem[] {
  return buildFindItems(getFindCommand(state), getFindQuery(state) === undefined ? undefined : state.view.findResults);
}

export function getCurrentFindItem(state: PaneState): FindItem | undefined {
  return getFindItems(state)[state.cursors.find?.index ?? 0];
}

const buildFindItems = memoizeLast((command: string | undefined, results: FindResults | undefined): FindItem[] => [
  ...(command ? [{ isSelectable: true, command }] : []),
  ...(results?.matches ?? []).flatMap((match, at, all): FindItem[] => {
    const { row, line, text } = match;
    const startsFile = text && !(all[at - 1]?.text && all[at - 1]?.row.label === row.label);
    const item = { isSelectable: true, id: `${row.id}\n${line}`, match };
    return startsFile ? [{ isSelectable: false, file: row.label }, item] : [item];
  }),
]);
