import { type ConversationEvent, LAST_LINE } from '../conversation/events.js';
import { parseShellReads } from '../conversation/shell-reads.js';
import { type PendingToolCalls, takeToolCall } from '../conversation/transcript.js';
import { parseReceivedEvents } from '../delivery/piece-header.js';
import { type AgentPayload, asNumber, asObject, asObjectList, asString, sumDefinedNumbers } from '../payload.js';

/** Matches the tools that write no file, or whose results name the files that they wrote. */
const TRANSPARENT_TOOL = /^(view|grep|glob|edit|create|report_intent|codebase-\w+)$/;
const HISTORY_LOSS_EVENT = /^session\.(compaction_complete|truncation|snapshot_rewind|context_cleared)$/;

/** Converts a Copilot CLI transcript row to events: turns, deliveries, file reads and edits, token use, compaction. */
export function readCopilotRow(row: AgentPayload, calls: PendingToolCalls): ConversationEvent[] {
  const data = asObject(row.data);
  if (row.type === 'tool.execution_start') {
    calls.set(asString(data.toolCallId), data);
    if (asObject(data.arguments).mode === 'background') return [{ kind: 'ranCommand' }, { kind: 'ranInBackground' }];
    return TRANSPARENT_TOOL.test(asString(data.toolName)) ? [] : [{ kind: 'ranCommand' }];
  }
  if (row.type === 'tool.execution_complete') {
    const call = takeToolCall(calls, asString(data.toolCallId)) ?? {};
    return data.success ? readToolEvents(call, data, row.agentId === undefined) : [];
  }
  if (row.agentId !== undefined) return [];
  if (HISTORY_LOSS_EVENT.test(asString(row.type))) return data.success === false ? [] : [{ kind: 'emptied' }];
  switch (row.type) {
    case 'user.message': {
      // The user's own text comes first and could quote a piece header, so it is removed.
      const added = asString(data.transformedContent).replace(asString(data.content), '');
      const start = added.indexOf('[codebase-tui revision');
      return [{ kind: 'turn', id: asString(row.id) }, ...(start === -1 ? [] : parseReceivedEvents(added.slice(start)))];
    }
    case 'assistant.message':
      return [{ kind: 'answered' }, ...(asObjectList(data.toolRequests).length > 0 ? [] : [{ kind: 'idle' } as const])];
    case 'abort':
      return [{ kind: 'interrupted' }];
    case 'session.usage_record': {
      const { inputTokens, outputTokens, maxPromptTokens } = asObject(data.usage);
      return [{ kind: 'usage', used: sumDefinedNumbers(inputTokens, outputTokens), window: asNumber(maxPromptTokens) }];
    }
    default:
      return [];
  }
}

function readToolEvents(call: AgentPayload, result: AgentPayload, isMainAgent: boolean): ConversationEvent[] {
  const tool = call.toolName;
  const input = asObject(call.arguments);
  const path = asString(input.path);
  if (tool === 'bash') return parseShellReads(asString(input.command));
  if (tool === 'view') {
    const [first = 1, last = -1] = Array.isArray(input.view_range) ? input.view_range.map(asNumber) : [];
    return [{ kind: 'read', path, lines: [first, last < first ? LAST_LINE : last] }];
  }
  if (isMainAgent && tool === 'edit')
    return [{ kind: 'edited', path, edit: { old: asString(input.old_str), new: asString(input.new_str) } }];
  if (isMainAgent && tool === 'create') return [{ kind: 'edited', path, edit: { content: asString(input.file_text) } }];
  return asObjectList(result.fileEdits).map((edit) => ({ kind: 'edited', path: asString(edit.path) }));
}
