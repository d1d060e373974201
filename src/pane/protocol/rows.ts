// The rows that both views and actions refer to.
import type { Level } from '../../picks/picks.js';
import type { DiffFile } from '../../review/review.js';
import type { RowId } from '../row-id.js';
import type { StyledLine } from '../styled-line.js';

/** A row's checkbox: its level, `mixed` (contains picks), `off` (excluded from a picked folder) or `none`. */
export type RowMark = Level | 'mixed' | 'off' | 'none';

/** One row of the Resources tree, or of any list of pickable things. */
export interface PaneRow {
  id: RowId;
  label: string;
  /** `text` is a pick that is not a project file: a note, a diff, attached text or an outside file. */
  kind: 'folder' | 'file' | 'symbol' | 'group' | 'text' | 'skipped';
  mark: RowMark;
  /** The level at which Space picks the row. */
  defaultLevel?: Level;
  foldable?: boolean;
  /** Whether the row is picked by its own name, rather than through a folder or pattern. */
  isPickedDirectly?: boolean;
  isNote?: boolean;
  /** Whether the row's own pick ends with its conversation. */
  isTaskItem?: boolean;
  byAgent?: boolean;
  changed?: boolean;
  /** The level to which the budget reduced the row, or `some` when only part of it was reduced. */
  reducedTo?: Level | 'folder' | 'some';
  /** A short warning badge, such as `missing`. */
  warning?: string;
  caption?: string;
  /** What the agent did to the file, such as `+12 −3` or `read`. */
  activity?: StyledLine;
  /** The row's current cost or, if it is not picked, the estimated cost of picking it. */
  tokens?: number;
  estimated?: boolean;
}

/** A file in the Changes panel. While it is unread, the counts are those of its unread changes. */
export interface ChangedFile extends Pick<DiffFile, 'path' | 'status' | 'added' | 'removed'> {
  /** What the counts do not show, such as `binary`. */
  note?: string;
  isRead: boolean;
  /** The latest turn that changed the file, if the turn on screen did not. */
  otherTurn?: number;
  /** Identifies the change that the row shows, so that a mark or a revert does not cover later edits. */
  version: number;
}
