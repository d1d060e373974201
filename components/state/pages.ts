import { isDeepStrictEqual } from 'node:util';
import { memoizeByKey, memoizeLast } from '../../src/base/memoize.js';
import type { PageRequest } from '../../src/pane/protocol/requests.js';
import type { ListEntry, PanePage } from '../../src/pane/protocol/views.js';
import { buildChangeItems } from './change-items.js';
import { type EntryItem, wrapEntries } from './entry-items.js';
import type { PaneState } from './state.js';
import { buildSuggestionsPage } from './suggestions-page.js';

/** The name of a list of `ListEntry` items: a panel other than the tree, or the open page. */
export type EntryListName = 'changes' | 'agent' | 'graph' | 'identity' | 'context' | 'page';

/** The cells that a list reserves: two for the cursor on the left, and one on the right. */
export const LIST_MARGIN_WIDTH = 3;

/** Returns a list's entries, wrapped into screen rows for a panel of the given width. */
export function getEntryItems(state: PaneState, name: EntryListName, width: number): readonly EntryItem[] {
  const innerWidth = Math.max(4, width - LIST_MARGIN_WIDTH);
  if (name === 'changes') return buildChangeItems(state.shownChanges, innerWidth, state.size.rows);
  return getEntryWrapper(name)(getListEntries(state, name), innerWidth, name !== 'identity');
}

export function getListEntries(
  state: PaneState,
  name: Exclude<EntryListName, 'changes'>,
): readonly ListEntry[] | undefined {
  return (name === 'page' || name === 'context' ? getCurrentPage(state) : state.view[name])?.entries;
}

/** Returns the open page or the context, or undefined while the engine has not sent it yet. */
export function getCurrentPage(state: PaneState): PanePage | undefined {
  const { overlay } = state;
  if (overlay?.kind === 'help') return overlay.page;
  if (overlay?.kind === 'suggestions') return buildSuggestionsPage(overlay.candidates);
  return isDeepStrictEqual(state.view.page?.request, getPageRequest(state)) ? state.view.page : undefined;
}

/** Returns the page that the engine must build: the open overlay's, except help and suggestions, or the context's. */
export function getPageRequest({ overlay, focus }: PaneState): PageRequest | undefined {
  if (!overlay) return focus === 'context' ? { kind: 'context' } : undefined;
  const isLocal = overlay.kind === 'help' || overlay.kind === 'loadingSuggestions' || overlay.kind === 'suggestions';
  return isLocal ? undefined : overlay;
}

/** Each list has its own cache, because several are on the screen at once. */
const getEntryWrapper = memoizeByKey(() => memoizeLast(wrapEntries));
