import { type ConversationEvent, LAST_LINE } from '../conversation/events.js';
import { parseShellReads } from '../conversation/shell-reads.js';
import { type AgentPayload, asNumber, asObject, asObjectList, asString } from '../payload.js';

/** Matches the tools that write no file, or whose arguments name the file that they wrote. */
const TRANSPARENT_TOOL = /^(read_file|list_directory|glob|grep_search|replace|write_file|mcp_codebase_\w+)$/;

/**
 * Converts a Gemini CLI transcript row to events: turns, answers, file reads and edits, and token use. A message is
 * written again whenever it grows, so every event must be safe to apply twice.
 */
export function readGeminiRow(row: AgentPayload): ConversationEvent[] {
  if (row.type === 'user') {
    const text = asString(row.content) || asString(asObjectList(row.content)[0]?.text);
    return text ? [{ kind: 'turn', id: asString(row.id), isLocal: text.startsWith('<session_context>') }] : [];
  }
  if (row.type === 'info' && row.content === 'Request cancelled.') return [{ kind: 'interrupted' }];
  if (row.type !== 'gemini') return [];
  const calls = asObjectList(row.toolCalls);
  const { total, input } = asObject(row.tokens);
  const hasEnded = calls.length === 0 ? row.content !== '' : calls.every(({ status }) => status === 'cancelled');
  return [
    { kind: 'answered' },
    ...(hasEnded ? [{ kind: 'idle' } as const] : []),
    ...(calls.every(({ name }) => TRANSPARENT_TOOL.test(asString(name))) ? [] : [{ kind: 'ranCommand' } as const]),
    { kind: 'usage', used: asNumber(total) ?? asNumber(input) },
    ...calls.filter(({ status }) => status === 'success').flatMap(readToolEvents),
  ];
}

function readToolEvents({ name, args }: AgentPayload): ConversationEvent[] {
  const { file_path: file, start_line: first, end_line: last, command, dir_path: folder } = asObject(args);
  const path = asString(file);
  if (name === 'read_file') return [{ kind: 'read', path, lines: [asNumber(first) ?? 1, asNumber(last) ?? LAST_LINE] }];
  if (name === 'replace' || name === 'write_file') return [{ kind: 'edited', path }];
  return name === 'run_shell_command' ? parseShellReads(asString(command), asString(folder)) : [];
}
