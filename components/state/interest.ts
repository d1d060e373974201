import type { Interest } from '../protocol.js';
import { ROOT, type RowId, rowsAbove } from '../row-id.js';
import { queryOf } from './found.js';
import { slotOf } from './layout.js';
import { currentRowId } from './lists.js';
import { memoised } from './memo.js';
import { livePageOf } from './pages.js';
import type { State } from './state.js';

/** All that the screen needs from the engine in this state. */
export function interestOf(state: State): Interest {
  return {
    branches: branchesInSight(state.unfolded),
    onlyPicked: state.onlyPicked,
    preview: slotOf(state, 'preview') && currentRowId(state),
    query: queryOf(state),
    page: livePageOf(state),
  };
}

const branchesInSight = memoised((unfolded: State['unfolded']): RowId[] => [
  ROOT,
  ...[...unfolded].filter((id) => rowsAbove(id).every((above) => unfolded.has(above))),
]);
