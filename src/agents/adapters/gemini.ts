import { formatHookCommand } from '../../base/shell.js';
import { SLASH_COMMANDS } from '../../base/slash-commands.js';
import { type Agent, type HookEvent, type HookReply, SINGLE_PIECE_CAPACITY } from '../agent.js';
import { createSearchEvent } from '../assist/search-call.js';
import { buildCommandFileSpecs, formatGeminiCommandFile } from '../connect/agent-files.js';
import {
  HOOK_TIMEOUT_SECONDS,
  type JsonEntry,
  type SettingsFileSpec,
  TURN_END_TIMEOUT_SECONDS,
} from '../connect/file-spec.js';
import type { LaunchCommands } from '../connect/launch.js';
import { type AgentPayload, asObject, asObjectList, asString } from '../payload.js';
import { hasOtherModelHook } from './gemini-hooks.js';
import { readGeminiRow } from './gemini-transcript.js';

const HOOK_FILE = '.gemini/settings.json';
const getCommandPath = (name: string): string => `.gemini/commands/${name}.toml`;
/** Gemini CLI truncates a longer tool result, but only after the hook has seen it. */
const MAX_TOOL_OUTPUT_LENGTH = 40_000;

/** The adapter for Gemini CLI. Its `BeforeModel` hook edits one request, so no stale context stays in the history. */
export const gemini: Agent = {
  name: 'gemini',
  label: 'Gemini CLI',
  markerPaths: ['.gemini', 'GEMINI.md'],
  hookFiles: [HOOK_FILE],
  capacity: SINGLE_PIECE_CAPACITY,
  commandPrefix: '/',
  listCommandFiles: (name) => [getCommandPath(name)],
  minimumVersion: { version: '0.42.0', reason: 'it drops its tool call history when a hook adds text' },
  advice: ['Restart Gemini CLI in the project root, and trust the folder.'],
  buildFileSpecs,
  readEvent,
  readRow: readGeminiRow,
  formatReply,
};

function buildFileSpecs({ program, server, flags }: LaunchCommands): SettingsFileSpec[] {
  const command = formatHookCommand([...program, 'hook', 'gemini', ...flags]);
  const hook = { type: 'command', name: 'codebase', command, timeout: HOOK_TIMEOUT_SECONDS * 1000 };
  const entries: JsonEntry[] = [
    // If hooks ran in parallel, the last reply would override the others.
    { kind: 'hooks', event: 'BeforeModel', group: { sequential: true, hooks: [hook] } },
    { kind: 'hooks', event: 'BeforeAgent', group: { hooks: [{ ...hook, command: addSlashCommandFilter(command) }] } },
    { kind: 'hooks', event: 'AfterTool', group: { matcher: '^(run_shell_command|grep_search)$', hooks: [hook] } },
    { kind: 'hooks', event: 'AfterAgent', group: { hooks: [{ ...hook, timeout: TURN_END_TIMEOUT_SECONDS * 1000 }] } },
    { kind: 'server', parent: 'mcpServers', value: server },
  ];
  return [
    { kind: 'json', path: HOOK_FILE, entries },
    ...buildCommandFileSpecs(getCommandPath, formatGeminiCommandFile),
  ];
}

/** Makes bash run the hook only for a slash command, which saves an ordinary prompt a second start of Node. */
function addSlashCommandFilter(command: string): string {
  if (process.platform === 'win32') return command;
  const names = SLASH_COMMANDS.map(({ name }) => name).join('|');
  return `read -rd '' payload; [[ $payload =~ '"/'(${names}) ]] && printf %s "$payload" | ${command}`;
}

function readEvent(payload: AgentPayload): HookEvent | undefined {
  const { hook_event_name: event, session_id: id, cwd, transcript_path: transcript } = payload;
  const ref = { conversation: asString(id), cwd: asString(cwd), transcript: asString(transcript) };
  if (event === 'BeforeAgent') return { kind: 'typed', ...ref, typed: asString(payload.prompt) };
  // Gemini CLI shows a continuation as a failed request.
  if (event === 'AfterAgent')
    return { kind: 'turnEnded', ...ref, canContinue: false, isContinuation: payload.stop_hook_active === true };
  if (event !== 'BeforeModel') return event === 'AfterTool' ? readSearch(payload) : undefined;
  const messages = asObjectList(asObject(payload.llm_request).messages);
  const opening = asString(messages[0]?.content);
  const promptIndex = messages.findLastIndex(({ role }) => role === 'user');
  const prompt = asString(messages[promptIndex]?.content);
  return {
    kind: 'request',
    ...ref,
    typed: extractTypedText(prompt),
    turn: `${promptIndex} ${prompt.length}`,
    opening: String(opening.length),
    canAppend: takeAlignedMessages(messages).length === messages.length,
    looksLikeSubagent: !/<(session_context|state_snapshot)>/.test(opening),
  };
}

/** Strips what Gemini CLI adds around the user's words. Returns undefined for a prompt that it wrote itself. */
function extractTypedText(prompt: string): string | undefined {
  const withoutOpening = prompt.replace(/^[\s\S]*<\/session_context>/, '');
  const [typed = ''] = withoutOpening.split('--- Content from referenced files ---', 1);
  return /^\s*(\[?System:|Please continue\.$|<state_snapshot>)/.test(typed) ? undefined : typed.trim();
}

/**
 * Returns the leading messages that are safe to send back. Gemini CLI hides a turn with empty text from the hook but
 * counts it when it merges our reply, so each later message would land one turn early. Two user messages in a row
 * reveal such a turn. Messages that the reply omits stay unchanged.
 */
function takeAlignedMessages(messages: readonly AgentPayload[]): readonly AgentPayload[] {
  const gap = messages.findIndex(({ role }, index) => role === 'user' && messages[index - 1]?.role === 'user');
  return gap === -1 ? messages : messages.slice(0, gap);
}

function readSearch(payload: AgentPayload): HookEvent | undefined {
  const input = asObject(payload.tool_input);
  const response = asObject(payload.tool_response);
  const output = asString(response.llmContent);
  const location = { cwd: asString(payload.cwd), folder: asString(input.dir_path) };
  if (response.error) return undefined;
  if (payload.tool_name === 'grep_search') {
    const [summary = ''] = output.split('\n', 1);
    const search = { pattern: asString(input.pattern), ...location };
    return createSearchEvent(search, summary.startsWith('No matches') ? 0 : output, /results limited/.test(summary));
  }
  const printed = /Output: ([\s\S]*?)(?:\n(?:Exit Code|Process Group PGID): |$)/.exec(output)?.[1];
  if (printed === undefined) return undefined;
  const search = { command: asString(input.command), ...location };
  return createSearchEvent(search, printed === '(empty)' ? 0 : printed, output.length > MAX_TOOL_OUTPUT_LENGTH);
}

function formatReply({ context, tail, notice, result }: HookReply, payload: AgentPayload): unknown {
  const hookEventName = payload.hook_event_name;
  if (result !== undefined) return { decision: 'deny', reason: `codebase-tui answers:\n${result}` };
  if (context === undefined) return { systemMessage: notice };
  if (hookEventName === 'AfterTool') return { hookSpecificOutput: { hookEventName, additionalContext: context } };
  const request = asObject(payload.llm_request);
  const [first = { role: 'user' }, ...rest] = takeAlignedMessages(asObjectList(request.messages));
  // A message that we return loses its thought signature. The later ones are needed only to place a tail after them,
  // or because another hook of the chain reads or has changed them.
  const later = tail || hasOtherModelHook(asString(payload.cwd)) ? rest : [];
  const messages = [{ ...first, content: `${context}\n${asString(first.content)}` }, ...later];
  if (tail) messages.push({ role: 'user', content: tail });
  // Our reply replaces those of earlier hooks, so it repeats the rest of the request as they left it.
  return { systemMessage: notice, hookSpecificOutput: { hookEventName, llm_request: { ...request, messages } } };
}
