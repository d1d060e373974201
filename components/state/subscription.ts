import { memoizeLast } from '../../src/base/memoize.js';
import { COLOR_BLOCK_LINES, type DocumentRequest } from '../../src/pane/document.js';
import type { ViewSubscription } from '../../src/pane/protocol/requests.js';
import { listAncestorRowIds, ROOT_ROW_ID, type RowId } from '../../src/pane/row-id.js';
import { getFindQuery } from './find-items.js';
import { findSlotByName } from './layout.js';
import { getCurrentReadTarget } from './lists.js';
import { getPageRequest } from './pages.js';
import { getTopLineIndex } from './reader-rows.js';
import { getFindPrompt, type PaneState } from './state.js';
import { getCurrentTreeItem } from './tree.js';

/** Computes what the screen needs from the engine: tree rows, document, colors, agent entries, matches and page. */
export function computeSubscription(state: PaneState): ViewSubscription {
  // Prefetch the folder under the cursor, so that unfolding it takes a single frame.
  const row = getCurrentTreeItem(state)?.row;
  const prefetched = row?.kind === 'folder' && !state.unfolded.has(row.id) ? [row.id] : [];
  return {
    parentIds: [...listVisibleParentIds(state.unfolded), ...prefetched],
    document: getDocumentRequest(state),
    colorBlock: Math.floor(getTopLineIndex(state) / COLOR_BLOCK_LINES),
    includesAgentEntries: state.focus === 'agent',
    query: getFindQuery(state) ?? (getFindPrompt(state) ? '' : undefined),
    page: getPageRequest(state),
  };
}

function getDocumentRequest(state: PaneState): DocumentRequest | undefined {
  const target = state.reader?.target ?? (findSlotByName(state, 'reader') && getCurrentReadTarget(state));
  return target && { target, isPreview: !state.reader };
}

const listVisibleParentIds = memoizeLast((unfolded: PaneState['unfolded']): RowId[] => [
  ROOT_ROW_ID,
  ...[...unfolded].filter((id) => listAncestorRowIds(id).every((above) => unfolded.has(above))),
]);
