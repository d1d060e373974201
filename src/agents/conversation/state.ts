import type { LineRange } from '../../base/line-range.js';
import type { ConversationEvent, TimedEvent, ToolEdit } from './events.js';

/** A conversation's turns, rewinds, working state, token use, and files read or edited. It holds none of its text. */
export interface ConversationState {
  /** The turns that the model still sees, oldest first. */
  turns: ConversationTurn[];
  /** The latest rows of a transcript that is a tree, each with the turn that it belongs to. */
  rows: [id: string, turn: string][];
  /** How many times turns have been undone. */
  rewinds: number;
  working: boolean;
  usedTokens?: number;
  windowTokens?: number;
  files: FileActivity[];
  /** The files that the agent has edited with its own tools since the user's last prompt. */
  editedInTurn?: string[];
  /** When each of the events that delimit the agent's work last happened, in milliseconds since 1970. */
  lastTimes?: Partial<Record<TimedKind, number>>;
}

/** One prompt and its answer, with the deliveries that arrived during it. */
export interface ConversationTurn {
  id: string;
  parentRow?: string;
  ordinal?: number;
  answered?: boolean;
  received?: ReceivedDelivery[];
}

/** A delivery of which the transcript has shown at least one piece. */
export interface ReceivedDelivery {
  delivery: string;
  /** The numbers of the pieces that have not arrived. */
  missingPieces: number[];
  revocable?: boolean;
}

/** The lines of a file that an agent has read, and whether it has edited the file. */
export interface FileActivity {
  path: string;
  read: LineRange[];
  edited: boolean;
}

/** An edit that the model made with its own tools, and the turn in which it did. */
export interface AgentEdit {
  path: string;
  edit: ToolEdit;
  turn: string;
}

export const EMPTY_CONVERSATION: ConversationState = { turns: [], rows: [], rewinds: 0, working: false, files: [] };

const TIMED_KINDS = ['turn', 'answered', 'interrupted', 'ranCommand', 'ranInBackground'] as const;
type TimedKind = (typeof TIMED_KINDS)[number];

const MAX_TURNS = 200;
const MAX_ROWS = 24;
const MAX_FILES = 2000;

/** Applies events to a conversation. Also returns the model's edits among them that follow the last delivery. */
export function applyConversationEvents(
  before: ConversationState,
  events: readonly TimedEvent[],
): { conversation: ConversationState; edits: AgentEdit[] } {
  const state = { ...before, turns: [...before.turns], rows: [...before.rows], files: [...before.files] };
  let edits: AgentEdit[] = [];
  for (const event of events) {
    applyEvent(state, event);
    recordTime(state, event);
    if (event.kind === 'received') edits = [];
    if (event.kind === 'edited' && event.edit)
      edits.push({ path: event.path, edit: event.edit, turn: getLastTurnId(state) });
  }
  return { conversation: state, edits: edits.filter(({ turn }) => state.turns.some(({ id }) => id === turn)) };
}

/**
 * Lists the deliveries that the next prompt can rely on, in order. If that prompt starts a turn although the last one
 * was never answered, the user has pressed Esc, which removed that turn's revocable deliveries.
 */
export function listReceivedDeliveries({ turns }: ConversationState, joinsTurn: boolean): ReceivedDelivery[] {
  return turns.flatMap(({ received = [], answered }, index) =>
    !joinsTurn && !answered && index === turns.length - 1 ? received.filter(({ revocable }) => !revocable) : received,
  );
}

function applyEvent(state: ConversationState, event: ConversationEvent): void {
  switch (event.kind) {
    case 'turn':
      if (event.parentRow !== undefined) moveToRow(state, event.parentRow);
      appendTurn(state, { id: event.id, parentRow: event.parentRow, ordinal: event.ordinal });
      if (event.parentRow !== undefined) recordRow(state, event.id, event.id);
      state.working = !event.isLocal;
      break;
    case 'row':
      recordRow(state, event.id, findTurnOfRow(state, event.parentRow) ?? getLastTurnId(state));
      break;
    case 'moved':
      moveToRow(state, event.row);
      break;
    case 'branched':
      truncateTurns(state, state.turns.findLastIndex(({ ordinal = event.ordinal }) => ordinal < event.ordinal) + 1);
      break;
    case 'received':
      updateLastTurn(state, { received: addReceivedPiece(state.turns.at(-1)?.received ?? [], event) });
      break;
    case 'answered':
    case 'idle':
    case 'interrupted':
      state.working = event.kind === 'answered';
      updateLastTurn(state, { answered: true });
      break;
    case 'emptied':
      state.turns = [{ id: 'emptied', answered: true }];
      state.rows = [];
      break;
    case 'skipped':
      state.rows = [];
      updateLastTurn(state, { answered: true });
      break;
    case 'read':
      recordFileActivity(state, event.path, event.lines);
      break;
    case 'edited':
      recordFileActivity(state, event.path, 'edited');
      state.editedInTurn = [...new Set(state.editedInTurn).add(event.path)].slice(-MAX_FILES);
      break;
    case 'usage':
      state.usedTokens = event.used ?? state.usedTokens;
      state.windowTokens = event.window ?? state.windowTokens;
  }
}

function recordTime(state: ConversationState, event: TimedEvent): void {
  // The rows that were not read may hold any command.
  const { kind, time } = event.kind === 'skipped' ? { kind: 'ranCommand', time: Date.now() } : event;
  if (time && TIMED_KINDS.some((each) => each === kind) && !(event.kind === 'turn' && event.isLocal))
    state.lastTimes = { ...state.lastTimes, [kind]: time };
}

function getLastTurnId({ turns }: ConversationState): string {
  return turns.at(-1)?.id ?? '';
}

/** Returns the id of the turn that a row belongs to: '' before the first turn, and undefined for an unknown row. */
function findTurnOfRow({ turns, rows }: ConversationState, row: string): string | undefined {
  if (row === '') return '';
  const next = turns.findIndex(({ parentRow }) => parentRow === row);
  return next === -1 ? rows.findLast(([id]) => id === row)?.[1] : (turns[next - 1]?.id ?? '');
}

/**
 * Drops the turns after a row, or all turns if the row is unknown. No agent records a rewind in a tree: the next
 * prompt just has an earlier parent.
 */
function moveToRow(state: ConversationState, row: string): void {
  const turn = findTurnOfRow(state, row);
  if (turn === undefined && state.rows.length === 0) return;
  truncateTurns(state, turn ? state.turns.findLastIndex(({ id }) => id === turn) + 1 : 0);
  recordRow(state, row, getLastTurnId(state));
}

function truncateTurns(state: ConversationState, count: number): void {
  if (count < state.turns.length) state.rewinds++;
  state.turns.length = count;
}

/** Adds a turn. Beyond the limit the two oldest turns are merged, so that no delivery is forgotten. */
function appendTurn({ turns }: ConversationState, turn: ConversationTurn): void {
  if (turns.push(turn) <= MAX_TURNS) return;
  const received = turns.slice(0, 2).flatMap(({ received = [] }) => received);
  turns.splice(0, 2, { id: '', ...turns[1], received });
}

function recordRow({ rows }: ConversationState, row: string, turn: string): void {
  if (rows.push([row, turn]) > MAX_ROWS) rows.shift();
}

function updateLastTurn({ turns }: ConversationState, change: Partial<ConversationTurn>): void {
  const turn = turns.pop() ?? { id: 'start' };
  turns.push({ ...turn, ...change });
}

function addReceivedPiece(
  received: readonly ReceivedDelivery[],
  { delivery, piece, pieces, revocable }: ConversationEvent & { kind: 'received' },
): ReceivedDelivery[] {
  const inProgress = received.at(-1)?.delivery === delivery ? received.at(-1) : undefined;
  const expected = inProgress?.missingPieces ?? Array.from({ length: pieces }, (_, index) => index + 1);
  const missingPieces = expected.filter((number) => number !== piece);
  return [...(inProgress ? received.slice(0, -1) : received), { delivery, missingPieces, revocable }];
}

/** Records a read or an edit, and moves the file to the end of the list, which is ordered by last use. */
function recordFileActivity({ files }: ConversationState, path: string, action: LineRange | 'edited'): void {
  const index = files.findLastIndex((file) => file.path === path);
  const [file = { path, read: [], edited: false }] = index === -1 ? [] : files.splice(index, 1);
  const change = action === 'edited' ? { edited: true } : { read: addLineRange(file.read, action) };
  if (files.push({ ...file, ...change }) > MAX_FILES) files.shift();
}

/** Adds a range to a list of ranges, and merges those that overlap or touch. The result is sorted. */
export function addLineRange(ranges: readonly LineRange[], added: LineRange): LineRange[] {
  const merged: LineRange[] = [];
  for (const [first, last] of [...ranges, added].sort((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}
