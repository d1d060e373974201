import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { formatHookCommand, formatWindowsHookCommand } from '../../base/shell.js';
import { type Agent, type HookEvent, type HookReply, SINGLE_PIECE_CAPACITY } from '../agent.js';
import { createSearchEvent } from '../assist/search-call.js';
import { buildCommandFileSpecs, buildMcpFileSpec, formatSkillFile } from '../connect/agent-files.js';
import {
  CONNECT_SIGNATURE,
  HOOK_TIMEOUT_SECONDS,
  type SettingsFileSpec,
  TURN_END_TIMEOUT_SECONDS,
} from '../connect/file-spec.js';
import type { LaunchCommands } from '../connect/launch.js';
import { type AgentPayload, asObject, asString } from '../payload.js';
import { readCopilotRow } from './copilot-transcript.js';
import { getPromptIfUserTyped } from './user-prompt.js';

const HOOK_FILE = '.github/hooks/codebase.json';
/** A continuation comes back as a prompt, and only this line tells it from the user's. */
const CONTINUATION_MARKER = '[codebase-tui feedback]';
const getSkillPath = (name: string): string => `.github/skills/${name}/SKILL.md`;

/** The adapter for GitHub Copilot CLI, which takes changes from one prompt hook. */
export const copilot: Agent = {
  name: 'copilot',
  label: 'Copilot CLI',
  markerPaths: ['.github/hooks'],
  hookFiles: [HOOK_FILE],
  projectVariable: 'COPILOT_PROJECT_DIR',
  capacity: SINGLE_PIECE_CAPACITY,
  commandPrefix: '/',
  listCommandFiles: (name) => [getSkillPath(name), `.copilot/skills/${name}/SKILL.md`],
  advice: [
    'Restart Copilot CLI, and trust the folder.',
    'Text that you unpick stays in a running conversation until /compact or /new.',
  ],
  buildFileSpecs,
  readEvent,
  readRow: readCopilotRow,
  formatReply,
  formatNotice: (message) => ({ type: 'progress', message }),
};

function buildFileSpecs({ program, server, flags }: LaunchCommands): SettingsFileSpec[] {
  const words = [...program, 'hook', 'copilot', ...flags];
  const commands = { bash: formatHookCommand(words), powershell: formatWindowsHookCommand(words) };
  const hook = { type: 'command', ...commands, timeoutSec: HOOK_TIMEOUT_SECONDS };
  const hooks = {
    userPromptSubmitted: [hook],
    subagentStart: [hook],
    preCompact: [hook],
    agentStop: [{ ...hook, timeoutSec: TURN_END_TIMEOUT_SECONDS }],
    postToolUse: [{ ...hook, matcher: 'bash|grep|rg' }],
  };
  const text = `${JSON.stringify({ $comment: CONNECT_SIGNATURE, version: 1, hooks }, null, 2)}\n`;
  return [
    { kind: 'file', path: HOOK_FILE, text },
    buildMcpFileSpec('.github/mcp.json', { type: 'stdio', ...server }),
    ...buildCommandFileSpecs(getSkillPath, formatSkillFile),
  ];
}

/** The payload does not name its event, so the event is inferred from the fields that are present. */
function readEvent(payload: AgentPayload): HookEvent | undefined {
  const { prompt, agentId, agentName, stopReason } = payload;
  if (payload.toolName !== undefined) return readSearch(payload);
  const cwd = asString(payload.cwd);
  if (agentId !== undefined) {
    const isStart = agentName !== undefined && stopReason === undefined;
    return isStart
      ? { kind: 'subagent', conversation: asString(agentId), parent: asString(payload.sessionId), cwd }
      : undefined;
  }
  const conversation = asString(payload.sessionId);
  const ref = { conversation, cwd, transcript: asString(payload.transcriptPath) || findTranscript(conversation) };
  if (typeof prompt === 'string') return { kind: 'prompt', ...ref, typed: extractTypedText(prompt) };
  if (payload.trigger !== undefined) return { kind: 'emptied', ...ref };
  if (stopReason === undefined) return undefined;
  const isContinuation = payload.stop_hook_active === true;
  return { kind: 'turnEnded', ...ref, canContinue: stopReason === 'end_turn', isContinuation };
}

/** Finds the transcript, which a prompt's payload does not name. Nothing else shows that a conversation is a fork. */
function findTranscript(conversation: string): string | undefined {
  const home = process.env.COPILOT_HOME || join(homedir(), '.copilot');
  const path = join(home, 'session-state', conversation, 'events.jsonl');
  return /^[\w-]+$/.test(conversation) && existsSync(path) ? path : undefined;
}

/** Recovers what the user typed. The interactive UI replaces a slash command with its skill's text before hooks run. */
function extractTypedText(prompt: string): string | undefined {
  if (prompt.split('\n').includes(CONTINUATION_MARKER)) return undefined;
  const command = /^The user explicitly invoked the "(\/\S+)" skill/.exec(prompt)?.[1];
  if (!command) return getPromptIfUserTyped(prompt);
  const skillContext = prompt.slice(0, Math.max(0, prompt.lastIndexOf('\n</skill-context>')));
  return `${command} ${/\nARGUMENTS: (.*)/s.exec(skillContext)?.[1] ?? ''}`;
}

function readSearch({ toolName: tool, toolArgs, toolResult, cwd }: AgentPayload): HookEvent | undefined {
  if (tool !== 'bash' && tool !== 'grep' && tool !== 'rg') return undefined;
  const input = asObject(toolArgs);
  const output = asString(asObject(toolResult).textResultForLlm).replace(
    /^No matches found\.$|<shellId: .{0,200}>\s*$/,
    '',
  );
  const path = asString([input.paths ?? input.path].flat()[0]);
  const search = tool === 'bash' ? { command: asString(input.command) } : { pattern: asString(input.pattern), path };
  return createSearchEvent({ ...search, cwd: asString(cwd) }, output, output.startsWith('Output too large'));
}

function formatReply({ context, continuation, result }: HookReply): unknown {
  if (continuation) return { decision: 'block', reason: `${CONTINUATION_MARKER}\n${continuation}` };
  return result === undefined ? { additionalContext: context } : { handled: true, responseContent: result };
}
