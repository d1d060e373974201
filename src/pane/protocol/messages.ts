// The messages between the screen thread and the engine thread. All of them are small, immutable, plain data.

import type { DocumentLine } from '../document.js';
import type { RowId } from '../row-id.js';
import type { ActionOutcome, PaneAction } from './actions.js';
import type { ViewSubscription } from './requests.js';
import type { ChangedFile, PaneRow } from './rows.js';
import type { PaneView } from './views.js';

/** The new children of a row, or undefined once the screen has unsubscribed from them. */
export type ChildRowsChange = readonly [parent: RowId, rows: readonly PaneRow[] | undefined];

/** A list's items in order. Each piece is one item, or a range of the previous list. */
export type ListPatch<Item> = readonly (Item | [from: number, to: number])[];

/** The patches for a diff's lines and for the files of the Changes panel. */
export interface ViewPatches {
  lines?: ListPatch<DocumentLine>;
  files?: ListPatch<ChangedFile>;
}

/** A message from the screen to the engine: subscribe to views, run an action, or close. */
export type EngineRequest =
  | { type: 'subscribe'; subscription: ViewSubscription }
  | { type: 'action'; actionId: number; action: PaneAction }
  | { type: 'close' };

/** A message from the engine to the screen: changed views, an action's outcome, a failure, or a reset of all data. */
export type EngineMessage =
  /** A changed view comes without the list for which `patches` has a patch. */
  | { type: 'view'; changes: PaneView; childRows: readonly ChildRowsChange[]; patches?: ViewPatches }
  | { type: 'failed'; message: string }
  /** The engine has switched to another checkout, so the screen must discard its data. */
  | { type: 'reset' }
  | { type: 'done'; actionId: number; outcome: ActionOutcome };
