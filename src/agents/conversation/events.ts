import type { LineRange } from '../../base/line-range.js';

/** A turn, rewind, delivery, answer, compaction, file read or edit, or token count. Paths may be relative to cwd. */
export type ConversationEvent =
  /** A prompt. If the transcript is a tree, `parentRow` is '' at its root. A local prompt calls no model. */
  | { kind: 'turn'; id: string; parentRow?: string; ordinal?: number; isLocal?: boolean }
  /** Any other row of a transcript that is a tree. */
  | { kind: 'row'; id: string; parentRow: string }
  /** The conversation continues from this row, which may be an earlier one. */
  | { kind: 'moved'; row: string }
  /** The conversation continues from the turns before `ordinal` in transcript `base`: its own, or that of `parent`. */
  | { kind: 'branched'; ordinal: number; parent?: string; base: string }
  /** A piece of a delivery arrived. Until the answer starts, Esc removes a `revocable` piece along with its prompt. */
  | { kind: 'received'; delivery: string; piece: number; pieces: number; revocable?: boolean }
  | { kind: 'answered' }
  /** The agent is waiting for the user. */
  | { kind: 'idle' }
  /** The user has interrupted the turn. Only agents that call no hook for that report it. */
  | { kind: 'interrupted' }
  /** A tool was called, such as a shell, whose writes the transcript does not show. */
  | { kind: 'ranCommand' }
  /** A subagent was started that goes on after an interruption. */
  | { kind: 'ranInBackground' }
  /** The conversation was compacted or cleared, so earlier deliveries are gone. */
  | { kind: 'emptied' }
  /** A stretch of the transcript was not read. */
  | { kind: 'skipped' }
  | { kind: 'read'; path: string; lines: LineRange }
  | { kind: 'edited'; path: string; edit?: ToolEdit }
  /** The tokens in use, and the size of the context window. */
  | { kind: 'usage'; used?: number; window?: number };

/** An event with the time of its transcript row, if that has one, in milliseconds since 1970. */
export type TimedEvent = ConversationEvent & { time?: number };

/** Stands for a file's last line when a tool does not report how many lines it read. */
export const LAST_LINE = 1e9;

/** An edit as the model wrote it. It is used to verify that the model knows a file's new text, and is never stored. */
export type ToolEdit = { content: string } | { patch: string } | { old: string; new: string; all?: boolean };

/** Creates the event for a read tool that takes an optional first line and an optional line count. */
export function createReadEvent(path: string, first?: number, count?: number): ConversationEvent {
  const start = Math.max(1, first ?? 1);
  return { kind: 'read', path, lines: [start, count === undefined ? LAST_LINE : start + Math.max(1, count) - 1] };
}
