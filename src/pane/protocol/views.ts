// What the engine publishes for the screen to draw.

import type { DocumentColors, ReaderDocument, ReadTarget } from '../document.js';
import type { RowId } from '../row-id.js';
import type { StyledLine } from '../styled-line.js';
import type { CheckStep, PaneAction } from './actions.js';
import type { PageRequest } from './requests.js';
import type { ChangedFile, PaneRow } from './rows.js';

/** One item of any list but the tree: a styled line, and the row, document or action that it leads to, if any. */
export interface ListEntry {
  /** Lets the cursor follow the entry when the list changes. The default is `row`. */
  id?: string;
  line: StyledLine;
  rightText?: StyledLine;
  /** The indent of continuation rows when the line wraps. */
  hangingIndent?: number;
  /** A line that needs more rows than this is truncated. */
  maxRows?: number;
  /** The tree row that the entry represents. Enter jumps to it, and the pick keys act on it. */
  row?: RowId;
  /** That row's mark and token count. */
  rowData?: PaneRow;
  /** What Enter, `v` and the preview show, when that differs from `row`. */
  readTarget?: ReadTarget;
  /** The action that Enter runs. It takes precedence over `readTarget` and `row`. */
  action?: PaneAction;
  /** What the footer calls that action. The default is `confirm`. */
  actionLabel?: string;
  /** The page that Enter opens. */
  page?: PageRequest;
  /** The id of the turn that the entry represents. */
  turn?: number;
  changedFile?: ChangedFile;
  /** The ids of the problems that the entry represents. */
  problemIds?: readonly string[];
}

/** The Changes panel's data: the work of one turn, and whatever else is unread or broken. */
export interface ChangesView {
  /** The turn's id. Before the first turn, the panel lists the uncommitted changes. */
  turn?: number;
  prompt?: ListEntry;
  /** The first of `problemCount` problems. */
  problems: readonly ListEntry[];
  problemCount: number;
  /** The state of each check, with the failed ones first. */
  checks: readonly StyledLine[];
  /** Warnings about changes that the list cannot show, such as unread files on other branches. */
  notices: readonly ListEntry[];
  /** Whether unread work is on other branches, or has expired. */
  hasAbsentUnread: boolean;
  files: readonly ChangedFile[];
}

/** A titled list that covers the panels, such as the help or the presets. */
export interface PanePage {
  title: string;
  caption?: string;
  entries: readonly ListEntry[];
}

/** One path, symbol or line of text that matches the find query. */
export interface FindMatch {
  row: PaneRow;
  /** The character offsets in the row's label that the query matched. */
  indexes: readonly number[];
  /** The line number, for a text match or a `PATH:LINE` query. */
  line?: number;
  /** The matching line, for a text match. The row's label is then the file's path. */
  text?: StyledLine;
}

export interface FindResults {
  query: string;
  matches: readonly FindMatch[];
  total: number;
  /** These are the matches of a quick search, and those of a full one will follow. */
  isPartial?: boolean;
}

/** An agent's name in the header, and whether it has received the current context. */
export interface AgentBadge {
  name: string;
  state: 'sent' | 'pending' | 'ready' | 'error';
  /** Whether its conversation is working or waiting for a prompt. Undefined if it has none. */
  isWorking?: boolean;
}

/** The header's and Resources title's data: project, session, tokens, budget, pick counts, agent states and errors. */
export interface PaneStatus {
  project: string;
  session?: string;
  /** Undefined until the context has been rendered once. */
  tokens?: number;
  budget: number;
  picks: number;
  notes: number;
  reduced: number;
  secrets: number;
  agents?: readonly AgentBadge[];
  /** The id of the turn that the pane shows, or 0 before the first. Undefined until the history has been read. */
  turn?: number;
  /** What the key for checks does next. Undefined if the project has none. */
  checkStep?: CheckStep;
  /** Current errors, such as a failed save. */
  errors: readonly string[];
  /** The key choices that the header offers after a switch of git branch. */
  branchOffer?: StyledLine;
  /** The header's offer to bring along the task items that a new conversation has started without. */
  carryOffer?: StyledLine;
  /** False when the config leaves the mouse to the terminal. */
  mouse?: boolean;
  /** The config's background, for a terminal that does not report its own. */
  background?: 'dark' | 'light';
  summaryOff?: boolean;
}

export interface IndexingStatus {
  done: number;
  total: number;
}

/** A panel that shows a few summary lines while collapsed, and a list of entries while enlarged. */
export interface PanelView {
  caption?: StyledLine;
  /** Shown in the title bar when there is no room for the collapsed lines. */
  titleSummary?: StyledLine;
  collapsedLines: readonly StyledLine[];
  entries: readonly ListEntry[];
}

/** What the engine publishes besides tree rows: status, progress, small panels, document, colors, matches and page. */
export interface PaneView {
  status?: PaneStatus;
  /** Present only while indexing. */
  progress?: IndexingStatus;
  /** Present once an agent is connected. It has entries only while it is enlarged. */
  agent?: Omit<PanelView, 'entries'> & Partial<PanelView> & { conversationCount: number };
  /** Present while there are changes or problems. */
  changes?: ChangesView;
  /** The picks that have a row in the file tree, labeled with their whole paths. */
  picks?: readonly PaneRow[];
  graph?: PanelView;
  identity?: PanelView;
  document?: ReaderDocument;
  colors?: DocumentColors;
  findResults?: FindResults;
  page?: PanePage & { request: PageRequest };
}
