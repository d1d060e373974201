import { fstatSync } from 'node:fs';
import type { Agent, HookReply } from '../../src/agents/agent.js';
import { writeSlotOutputs } from '../../src/agents/delivery/relay.js';
import type { AgentPayload } from '../../src/agents/payload.js';
import { getAgent } from '../../src/agents/table.js';
import { UsageError } from '../../src/base/errors.js';
import { findRoot } from '../../src/base/root.js';
import { DEFAULT_SESSION } from '../../src/base/session-paths.js';
import { tryOrUndefined } from '../../src/base/try-or-undefined.js';
import { readAll, writeAll } from './stdio.js';

/** One run of the hook: the calling agent, the project root, the session, the input, and a function to reply. */
export interface HookCall {
  agent: Agent;
  root: string;
  session: string;
  /** The relay round, if this run prepares the replies that several of Claude Code's hooks print. */
  relay?: string;
  /** Undefined if standard input held no JSON object. */
  payload?: AgentPayload;
  /** The input is a slash command with `--line`, a search with `--lookup`, and a preparation task with `--prepare`. */
  mode: 'event' | (typeof MODE_FLAGS)[number];
  input: string;
  /** Prints the replies. Later calls do nothing, because a second reply would make the output invalid JSON. */
  send(replies: readonly HookReply[]): Promise<void>;
}

const MODE_FLAGS = ['line', 'lookup', 'prepare'] as const;
const USAGE =
  'An agent runs this as `codebase-tui hook AGENT [-C DIR] [--session NAME]`. Set it up with codebase-tui connect.';

/** Parses the hook's arguments and reads its standard input. */
export function readHookCall([name, ...flags]: readonly string[]): HookCall {
  if (name === undefined || name.startsWith('-')) throw new UsageError(USAGE);
  const agent = getAgent(name);
  const getFlagValue = (flagName: string): string | undefined =>
    flags.includes(flagName) ? flags[flags.indexOf(flagName) + 1] : undefined;
  if (fstatSync(0).isCharacterDevice() && process.stdin.isTTY) throw new UsageError(USAGE);
  const input = readAll(0).toString().trim();
  const mode = MODE_FLAGS.find((flag) => flags.includes(`--${flag}`)) ?? 'event';
  const payload = mode === 'event' ? parsePayload(input) : undefined;
  const relay = getFlagValue('--relay');
  let answered = false;
  return {
    agent,
    root: findRoot(getFlagValue('-C'), (agent.projectVariable && process.env[agent.projectVariable]) || process.cwd()),
    session: process.env.CODEBASE_SESSION || (getFlagValue('--session') ?? DEFAULT_SESSION),
    relay,
    payload,
    mode,
    input,
    async send(replies): Promise<void> {
      if (answered || !payload) return;
      const outputs = replies.map((reply) => formatOutput(agent, reply, payload));
      answered = outputs.length > 0;
      // A single reply needs no file, so it also gets through when the disk is full.
      if (relay && outputs.length > 1) await writeSlotOutputs(relay, outputs);
      else writeAll(1, outputs.join(''));
    },
  };
}

function formatOutput(agent: Agent, reply: HookReply, payload: AgentPayload): string {
  const notice = reply.notice && !reply.isRoutine && agent.formatNotice?.(reply.notice);
  return [...(notice ? [notice] : []), agent.formatReply(reply, payload)]
    .map((value) => `${toAsciiJson(value)}\n`)
    .join('');
}

function parsePayload(input: string): AgentPayload | undefined {
  const payload = tryOrUndefined(() => JSON.parse(input));
  return typeof payload === 'object' && payload !== null && !Array.isArray(payload) ? payload : undefined;
}

/** Escapes non-ASCII characters. Gemini CLI decodes each output chunk separately, which breaks one that spans two. */
function toAsciiJson(value: unknown): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\x7f-\uffff]/g, escapeUnit);
}
