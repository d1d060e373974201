// What the screen asks the engine to do, and what comes of it.

import type { TurnOwner } from '../../review/history/turn-log.js';
import type { Suggestion } from '../../suggest/suggestion.js';
import type { DiffAdjustment, LineSelection, NoteTarget, ReadTarget, ShownFile } from '../document.js';
import type { RowId } from '../row-id.js';
import type { EngineOptions, PageRequest } from './requests.js';
import type { ChangedFile } from './rows.js';

export type { Suggestion };

export type CheckStep = 'allow' | 'run' | 'cancel';

/** A user action for the engine to run, such as to pick, add a note, mark as read, load a preset, undo or rebuild. */
export type PaneAction =
  | { kind: 'toggle' | 'cycleLevel' | 'addDependencies' | 'edit' | 'toggleSecrets'; row: RowId }
  | { kind: 'toggleAll'; rows: readonly RowId[] }
  | { kind: 'toggleAround' | 'pickLines' | 'editLines' | 'goToDefinition' | 'listCallers'; lines: LineSelection }
  | { kind: 'note'; text: string; on?: NoteTarget; inReview?: boolean }
  /** Brings along the task items of `session.carryOffer`. */
  | { kind: 'carry' }
  | { kind: 'attach'; text: string }
  | { kind: 'markRead'; path: string; version: string; isRead: boolean }
  | { kind: 'markAllRead'; files: readonly ShownFile[] }
  /** Applies the revert whose confirmation has this `serial`. */
  | { kind: 'revert'; serial: number; reason: string }
  | { kind: 'adjustDiff'; path: string; adjustment: DiffAdjustment }
  | { kind: 'markChangedFiles'; files: readonly ChangedFile[]; isRead: boolean; includesAbsent?: boolean }
  | { kind: 'dismissProblems'; ids: readonly string[] }
  /** Without `name`, it applies to all checks. `allow` only opens the page that asks. */
  | { kind: 'controlChecks'; step: CheckStep; name?: string }
  | { kind: 'allowChecks'; ids: readonly string[] }
  | { kind: 'undo'; includesMarks?: boolean }
  /** The default is the next conversation in the list. */
  | { kind: 'switchConversation'; to?: TurnOwner }
  | { kind: 'sendSecrets'; path: string }
  | { kind: 'answerBranchOffer'; answer: 'restore' | 'keep' }
  | { kind: 'stepBudget'; step: 1 | -1 }
  | { kind: 'command'; line: string }
  | { kind: 'suggest'; task: string; tokens?: number }
  | { kind: 'accept'; picks: readonly Suggestion[]; task: string }
  | { kind: 'savePreset' | 'deletePreset'; name: string; confirmed?: boolean }
  | { kind: 'loadPreset' | 'addPreset' | 'switchSession'; name: string }
  | { kind: 'clear' | 'redo' | 'rebuild' | 'pickBranch' | 'connect' | 'copy' | 'saveSelection' }
  | {
      kind: 'toggleSummary' | 'toggleHints' | 'pickAgentFiles' | 'followAgent' | 'noteProblems';
    };

/** A finished action's effect on the screen: a message, error, page, suggestions, or a jump, edit, copy or exit. */
export interface ActionOutcome {
  message?: string;
  error?: string;
  open?: PageRequest;
  /** A document to open in the reader. */
  read?: ReadTarget;
  /** The file of the open diff to move the cursor to. */
  goToFile?: string;
  suggestions?: readonly Suggestion[];
  /** Rows to scroll into view. The cursor moves to the first. */
  reveal?: readonly RowId[];
  edit?: { file: string; line?: number };
  copy?: string;
  /** The checkout that the pane switches to. */
  moveTo?: Pick<EngineOptions, 'root' | 'session' | 'conversation'>;
  /** Exits the program and prints this message. */
  exitMessage?: string;
}
