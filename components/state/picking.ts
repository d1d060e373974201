import { sumBy } from '../../src/base/collections.js';
import { getNextLevel, getToggledMark } from '../../src/pane/levels.js';
import type { PaneRow, RowMark } from '../../src/pane/protocol/rows.js';
import { ROOT_ROW_ID } from '../../src/pane/row-id.js';
import { getCurrentEntry, getCurrentReadTarget, getCurrentRow, getCurrentRowId, getSectionRowIds } from './lists.js';
import type { PaneState, SuggestionCandidate } from './state.js';
import { getActiveList, requestAction, setDraft, setOverlay, showMessage } from './state.js';

const MIN_LARGER_SUGGESTION_TOKENS = 8000;

/** Picks or unpicks the row under the cursor. */
export function togglePick(state: PaneState): PaneState {
  return requestPickChange(state, 'toggle', getToggledMark);
}

/** Whether the cursor is on something that can be picked. */
export function canPick(state: PaneState): boolean {
  if (getActiveList(state) === 'resources') return getCurrentRow(state)?.defaultLevel !== undefined;
  return getCurrentEntry(state)?.row !== undefined;
}

/** Whether the cursor is on a part of the project, which can be picked at several levels. */
export function hasLevels(state: PaneState): boolean {
  return canPick(state) && getCurrentRow(state)?.kind !== 'text';
}

/** Returns what Space does to the row under the cursor, for the footer. */
export function getToggleLabel(state: PaneState): string {
  const row = getCurrentRow(state);
  if (row?.isNote) return 'done';
  return row && getToggledMark(applyOptimisticMark(state, row)) === 'none' ? 'unpick' : 'pick';
}

/** Whether the cursor is on something that the reader can open. */
export function canRead(state: PaneState): boolean {
  return getCurrentReadTarget(state) !== undefined;
}

/** Changes the pick level of the row under the cursor to the next of tree, map and whole. */
export function cycleLevel(state: PaneState): PaneState {
  return requestPickChange(state, 'cycleLevel', ({ mark, kind }) => getNextLevel(mark, kind === 'symbol'));
}

/** Returns the row with the mark that a pending action will give it, so that a pick shows without delay. */
export function applyOptimisticMark(state: PaneState, row: PaneRow): PaneRow {
  const pending = state.pendingActions.findLast(({ optimisticMark }) => optimisticMark?.row === row.id);
  const mark = pending?.optimisticMark?.mark;
  return mark ? { ...row, mark, isPickedDirectly: mark !== 'none' } : row;
}

/** Picks or unpicks the current section of a list or, in the tree, the whole project. */
export function toggleAllPicks(state: PaneState): PaneState {
  const rows = getSectionRowIds(state);
  if (rows.length > 0) return requestAction(state, { kind: 'toggleAll', rows });
  return getActiveList(state) === 'find' ? state : requestAction(state, { kind: 'toggle', row: ROOT_ROW_ID });
}

/** Checks all suggestions or, if all are checked, unchecks them. */
export function toggleAllCandidates(state: PaneState): PaneState {
  const chosen = state.overlay?.kind === 'suggestions' && state.overlay.candidates.some((each) => !each.chosen);
  return mapCandidates(state, (each) => ({ ...each, chosen }));
}

/** Checks or unchecks the suggestion under the cursor. */
export function toggleCandidate(state: PaneState): PaneState {
  const path = getCurrentEntry(state)?.row;
  return mapCandidates(state, (each) => (each.path === path ? { ...each, chosen: !each.chosen } : each));
}

/** Cycles the level of the suggestion under the cursor, which then covers its entire file. */
export function cycleCandidateLevel(state: PaneState): PaneState {
  const path = getCurrentEntry(state)?.row;
  return mapCandidates(state, (each) => {
    if (each.path !== path) return each;
    return {
      ...each,
      chosen: true,
      level: getNextLevel(each.level, false),
      tokens: undefined,
      lines: [],
      picks: [path],
    };
  });
}

/** Asks for a larger suggestion for the same task. */
export function requestMoreSuggestions(state: PaneState): PaneState {
  if (state.overlay?.kind !== 'suggestions') return state;
  const { task, candidates, tokens: requested = 0 } = state.overlay;
  const tokens = Math.max(
    MIN_LARGER_SUGGESTION_TOKENS,
    2 * requested,
    2 * sumBy(candidates, (each) => each.tokens ?? 0),
  );
  const loading = setOverlay(state, {
    kind: 'loadingSuggestions',
    task,
    tokens,
    earlier: candidates,
    actionId: state.nextActionId,
  });
  return requestAction(loading, { kind: 'suggest', task, tokens });
}

/** Closes the suggestions and picks the checked ones. */
export function acceptSuggestions(state: PaneState): PaneState {
  if (state.overlay?.kind !== 'suggestions') return state;
  const { task, candidates } = state.overlay;
  const picks = candidates.filter(({ chosen }) => chosen).map((each) => ({ ...each, tokens: each.tokens ?? 0 }));
  const closed: PaneState = { ...setOverlay(state, undefined), focus: 'resources' };
  if (picks.length === 0) return showMessage(closed, 'Nothing was picked.');
  return requestAction(setDraft(closed, 'task', undefined), { kind: 'accept', picks, task });
}

function requestPickChange(
  state: PaneState,
  kind: 'toggle' | 'cycleLevel',
  predict: (row: PaneRow) => RowMark,
): PaneState {
  const id = getCurrentRowId(state);
  if (id === undefined) return state;
  const row = getCurrentRow(state);
  const mark = row?.kind !== 'text' && row?.defaultLevel ? predict(applyOptimisticMark(state, row)) : undefined;
  return requestAction(state, { kind, row: id }, { optimisticMark: mark && { row: id, mark } });
}

function mapCandidates(state: PaneState, change: (candidate: SuggestionCandidate) => SuggestionCandidate): PaneState {
  if (state.overlay?.kind !== 'suggestions') return state;
  return { ...state, overlay: { ...state.overlay, candidates: state.overlay.candidates.map(change) } };
}
