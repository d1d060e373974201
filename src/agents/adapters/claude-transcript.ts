import { type ConversationEvent, createReadEvent, type ToolEdit } from '../conversation/events.js';
import { parseShellReads } from '../conversation/shell-reads.js';
import { type PendingToolCalls, takeToolCall } from '../conversation/transcript.js';
import { parseReceivedEvents } from '../delivery/piece-header.js';
import { type AgentPayload, asNumber, asObject, asObjectList, asString, sumDefinedNumbers } from '../payload.js';

/** Matches a prompt that Claude Code handles itself, without calling the model. */
const LOCAL_COMMAND = /^<(command-name|local-command|bash-)/;
/** Matches the tools that write no file, or whose results name the files that they wrote. */
const TRANSPARENT_TOOL =
  /^(Read|Grep|Glob|(Multi|Notebook)?Edit|Write|Web(Fetch|Search)|TodoWrite|mcp__codebase__\w+)$/;
const TOKEN_COUNT_FIELDS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'];

/** Converts a Claude Code transcript row to events: turns, deliveries, file reads and edits, token use, compaction. */
export function readClaudeRow(row: AgentPayload, calls: PendingToolCalls): ConversationEvent[] {
  if (row.type === 'declined-call') return [{ kind: 'idle' }];
  if (row.isSidechain || !/^(user|assistant|attachment|system|progress)$/.test(asString(row.type))) return [];
  const id = asString(row.uuid);
  const parentRow = asString(row.parentUuid);
  const rowEvents: ConversationEvent[] = id ? [{ kind: 'row', id, parentRow }] : [];
  const message = asObject(row.message);
  if (row.subtype === 'compact_boundary')
    return [{ kind: 'emptied' }, { kind: 'usage', used: asNumber(asObject(row.compactMetadata).postTokens) }];
  if (row.subtype === 'turn_duration') return [...rowEvents, { kind: 'idle' }];
  if (row.type === 'assistant') return [...rowEvents, ...readAssistantEvents(message, calls)];
  if (row.type !== 'user') return [...rowEvents, ...readAttachmentEvents(asObject(row.attachment))];

  const result = asObjectList(message.content).find(({ type }) => type === 'tool_result');
  if (result || row.toolUseResult) return [...rowEvents, ...readToolEvents(row, result ?? {}, calls)];
  const text = asString(message.content) || asString(asObjectList(message.content)[0]?.text);
  if (text.startsWith('[Request interrupted')) return [...rowEvents, { kind: 'interrupted' }];
  if (row.isMeta || row.isCompactSummary) return rowEvents;
  return [{ kind: 'turn', id, parentRow: id ? parentRow : undefined, isLocal: LOCAL_COMMAND.test(text) }];
}

function readAttachmentEvents({ type, content, hookEvent }: AgentPayload): ConversationEvent[] {
  if (type !== 'hook_additional_context') return [];
  return [content].flat().flatMap((text) => parseReceivedEvents(asString(text), hookEvent !== 'SessionStart'));
}

function readAssistantEvents(message: AgentPayload, calls: PendingToolCalls): ConversationEvent[] {
  const events: ConversationEvent[] = [{ kind: 'answered' }];
  for (const { type, name, id, input } of asObjectList(message.content)) {
    if (name === 'Bash') calls.set(asString(id), asObject(input));
    if (type === 'tool_use' && !TRANSPARENT_TOOL.test(asString(name))) events.push({ kind: 'ranCommand' });
    if (name === 'Workflow' || (name === 'Agent' && asObject(input).run_in_background !== false))
      events.push({ kind: 'ranInBackground' });
  }
  // An error is written as an answer that used 0 tokens, which must not replace the real count.
  const used = sumDefinedNumbers(...TOKEN_COUNT_FIELDS.map((field) => asObject(message.usage)[field])) || undefined;
  const hasEnded = message.stop_reason === 'end_turn' || message.stop_reason === 'stop_sequence';
  return [...events, { kind: 'usage', used }, ...(hasEnded ? [{ kind: 'idle' } as const] : [])];
}

function readToolEvents(row: AgentPayload, result: AgentPayload, calls: PendingToolCalls): ConversationEvent[] {
  const shellCall = takeToolCall(calls, asString(result.tool_use_id));
  if (result.is_error) return [];
  if (shellCall) return parseShellReads(asString(shellCall.command), asString(row.cwd));
  const outcome = asObject(row.toolUseResult);
  const { filePath, startLine, numLines } = asObject(outcome.file);
  if (filePath) return [createReadEvent(asString(filePath), asNumber(startLine), asNumber(numLines))];
  const path = asString(outcome.structuredPatch ? outcome.filePath : outcome.notebook_path);
  return path ? [{ kind: 'edited', path, edit: outcome.userModified ? undefined : readEdit(outcome) }] : [];
}

function readEdit({ oldString, newString, replaceAll, content }: AgentPayload): ToolEdit | undefined {
  if (typeof oldString === 'string') return { old: oldString, new: asString(newString), all: replaceAll === true };
  return typeof content === 'string' ? { content } : undefined;
}
