// What the screen asks the engine to open and to show.
import type { TurnOwner } from '../../review/history/turn-log.js';
import type { DocumentRequest } from '../document.js';
import type { RowId } from '../row-id.js';

/** `pane` saves every change at once. `select` is the one-off picker, which saves only on Enter. */
export type PaneMode = 'pane' | 'select';

/** The engine's start options: mode, project root, session, a session to copy, and whether to build the graph. */
export interface EngineOptions {
  mode: PaneMode;
  root: string;
  session?: string;
  from?: string;
  /** The conversation to show, in place of the one that prompted last. */
  conversation?: TurnOwner;
  graph: boolean;
}

/** Names a page for the engine to build, such as a row's details, an action's output, the presets or the turns. */
export type PageRequest =
  | { kind: 'detail'; row: RowId }
  | { kind: 'output'; serial: number }
  | { kind: 'notices' | 'presets' | 'sessions' | 'picked' | 'context' | 'turns' | 'problems' | 'checks' };

/** What the screen asks the engine to keep up to date: unfolded rows, a document, agent entries, a query and a page. */
export interface ViewSubscription {
  parentIds: readonly RowId[];
  document?: DocumentRequest;
  /** The index of the visible block of `COLOR_BLOCK_LINES` document lines. */
  colorBlock?: number;
  includesAgentEntries?: boolean;
  query?: string;
  page?: PageRequest;
}
