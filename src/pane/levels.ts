import type { ContextPick, Level } from '../picks/picks.js';
import type { PaneRow, RowMark } from './protocol/rows.js';
import type { StyledSpan } from './styled-line.js';

const MARK_LETTERS: Record<RowMark, string> = { whole: 'W', map: 'M', tree: 'T', mixed: '~', off: '-', none: ' ' };

/** Whether the mark means that the row is picked, directly or through a wider pick. */
export function isLevelMark(mark: RowMark): mark is Level {
  return mark === 'tree' || mark === 'map' || mark === 'whole';
}

/** Returns the number of picks that the screen shows. Notes and exclusions are stored as picks, but do not count. */
export function countPicks(picks: readonly ContextPick[]): number {
  return picks.filter(({ kind, level }) => kind !== 'note' && level !== 'off').length;
}

/** Returns the mark that Space gives a row. A symbol that is only part of its file's map counts as unpicked. */
export function getToggledMark({ mark, kind, isPickedDirectly, defaultLevel }: PaneRow): Level | 'none' {
  const inMapOnly = kind === 'symbol' && !isPickedDirectly && mark === 'map';
  return isLevelMark(mark) && !inMapOnly ? 'none' : (defaultLevel ?? 'none');
}

/** Returns the level that `m` cycles to. Symbols skip `tree`, because they have no path to list. */
export function getNextLevel(mark: RowMark, isSymbol: boolean): Level {
  if (mark === 'map') return 'whole';
  return mark === 'tree' || isSymbol ? 'map' : 'tree';
}

/** Renders a checkbox such as `[W]`. The letter alone carries the meaning, so it works without color. */
export function renderMark(mark: RowMark, isPickedDirectly: boolean = true): StyledSpan {
  const tone = isLevelMark(mark) ? mark : mark === 'mixed' ? 'accent' : 'dim';
  return { text: `[${MARK_LETTERS[mark]}]`, tone, bold: isPickedDirectly && isLevelMark(mark) };
}
