import type { HookEvent, HookReply } from '../agent.js';
import { type AgentPayload, asNumber, asObject, asObjectList, asString } from '../payload.js';
import { getPromptIfUserTyped } from './user-prompt.js';

/** The background tasks that keep Claude Code's turn open. It stops again after each. A shell may run for hours. */
const EDITING_TASKS = ['subagent', 'workflow'];

/** Parses Claude Code or Codex hook input as a prompt, stop, session start or subagent event. Ignores tool events. */
export function readSharedHookEvent(payload: AgentPayload): HookEvent | undefined {
  const { hook_event_name: event, source } = payload;
  const cwd = asString(payload.cwd);
  if (payload.agent_id) {
    const needsNewBriefing = event === 'SessionStart' && source === 'compact';
    // A forked subagent inherits its parent's context.
    const isNew = (event === 'SubagentStart' || event === 'UserPromptSubmit') && payload.agent_type !== 'fork';
    if (!isNew && !needsNewBriefing) return undefined;
    return {
      kind: 'subagent',
      conversation: asString(payload.agent_id),
      parent: asString(payload.session_id),
      cwd,
      needsNewBriefing,
    };
  }
  const ref = { conversation: asString(payload.session_id), cwd, transcript: asString(payload.transcript_path) };
  if (event === 'UserPromptSubmit') {
    const turn = asString(payload.prompt_id ?? payload.turn_id) || undefined;
    return { kind: 'prompt', ...ref, typed: getPromptIfUserTyped(asString(payload.prompt)), turn };
  }
  if (event === 'Interrupt') return { kind: 'stopped', ...ref, canContinue: false };
  if (event === 'Stop') {
    const window = asNumber(asObject(payload.context_window).context_window_size);
    const events = [{ kind: 'usage', window } as const];
    const isPaused = asObjectList(payload.background_tasks).some(({ type }) => EDITING_TASKS.includes(asString(type)));
    if (isPaused) return { kind: 'activity', ...ref, events };
    return { kind: 'turnEnded', ...ref, events, canContinue: true, isContinuation: payload.stop_hook_active === true };
  }
  if (event !== 'SessionStart') return undefined;
  if (source === 'fork') return { kind: 'forked', ...ref, usedTokens: asNumber(payload.context_tokens) };
  return { kind: source === 'compact' ? 'compacted' : source === 'resume' ? 'activity' : 'started', ...ref };
}

/** Converts a reply to the output of a Claude Code or Codex hook. A command's result blocks the prompt. */
export function formatSharedHookReply({ context, notice, result }: HookReply, payload: AgentPayload): unknown {
  if (result !== undefined) return { decision: 'block', reason: result };
  const hookSpecificOutput = context && { hookEventName: payload.hook_event_name, additionalContext: context };
  return { systemMessage: notice, hookSpecificOutput };
}
