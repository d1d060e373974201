import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import { type AgentPayload, asObject, asString } from '../payload.js';
import type { ConversationEvent, TimedEvent } from './events.js';

/** The tool calls whose results will come in a later row of the transcript, by call id. */
export type PendingToolCalls = Map<string, AgentPayload>;

/** Converts one row of an agent's transcript to conversation events, such as turns, file reads, edits and token use. */
export type TranscriptRowReader = (row: AgentPayload, calls: PendingToolCalls) => ConversationEvent[];

/** The events in a transcript's new rows, the next byte offset, and whether there were lines or reading restarted. */
export interface TranscriptReadResult {
  events: TimedEvent[];
  /** Where the next read starts: after the last complete line. */
  offset: number;
  /** Whether there were any complete lines, recognized or not. */
  hadLines: boolean;
  /** Whether the file had been truncated or replaced, and was therefore read from its start. */
  restarted: boolean;
}

type RowParser = (row: AgentPayload) => TimedEvent[];

/** If more than twice this many bytes are new, only this many are read from each end, so that no prompt has to wait. */
const MAX_READ_BYTES = 2 * 1024 * 1024;
const LINE_FEED = 10;

/** Removes a tool call from the pending ones, and returns it. */
export function takeToolCall(calls: PendingToolCalls, id: string): AgentPayload | undefined {
  const call = calls.get(id);
  calls.delete(id);
  return call;
}

/** Reads the events in a JSON Lines transcript from a byte offset on. Returns undefined if the file is unreadable. */
export function readNewTranscriptRows(
  path: string,
  offset: number,
  readRow: TranscriptRowReader,
  calls: PendingToolCalls,
): TranscriptReadResult | undefined {
  const file = tryOrUndefined(() => openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)));
  if (file === undefined) return undefined;
  const result = tryOrUndefined(() => readFromOffset(file, offset, (row) => addTime(readRow(row, calls), row)));
  closeSync(file);
  return result;
}

function addTime(events: ConversationEvent[], { timestamp }: AgentPayload): TimedEvent[] {
  const time = Date.parse(asString(timestamp));
  return time ? events.map((event) => ({ ...event, time })) : events;
}

function readFromOffset(file: number, offset: number, parseRow: RowParser): TranscriptReadResult | undefined {
  const stats = fstatSync(file);
  if (!stats.isFile()) return undefined;
  const readBytes = (position: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  };
  const restarted = offset > 0 && readBytes(offset - 1, 1)[0] !== LINE_FEED;
  const start = restarted ? 0 : offset;
  const isTooLong = stats.size - start > 2 * MAX_READ_BYTES;
  const from = isTooLong ? stats.size - MAX_READ_BYTES : start;
  const bytes = readBytes(from, Math.max(0, stats.size - from));
  const length = bytes.lastIndexOf(LINE_FEED) + 1;
  // The rows right after the previous read show any rewind and our own delivery. The start of a file may be stale.
  const head = isTooLong && start > 0 ? parseEvents(readBytes(start, MAX_READ_BYTES), parseRow) : [];
  const events = parseEvents(bytes.subarray(0, length), parseRow);
  return {
    events: isTooLong && head.length + events.length > 0 ? [...head, { kind: 'skipped' }, ...events] : events,
    offset: length > 0 ? from + length : start,
    hadLines: length > 0 || isTooLong,
    restarted,
  };
}

/** Transcript formats are internal to the agents, so a line that is incomplete or unexpected is skipped. */
function parseEvents(bytes: Buffer, parseRow: RowParser): TimedEvent[] {
  const lines = bytes.toString().split('\n');
  const rows = lines.filter((line) => line.startsWith('{'));
  return rows.flatMap((row) => tryOrUndefined(() => parseRow(asObject(JSON.parse(row)))) ?? []);
}
