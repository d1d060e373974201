import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getSessionPaths } from '../../base/session-paths.js';
import { formatShellCommand } from '../../base/shell.js';
import { SLASH_COMMANDS } from '../../base/slash-commands.js';
import { tryOrUndefined } from '../../base/try-or-undefined.js';
import type { Agent, HookEvent } from '../agent.js';
import { createSearchEvent } from '../assist/search-call.js';
import { buildCommandFileSpecs, formatPluginFile } from '../connect/agent-files.js';
import { CONNECT_SIGNATURE, type JsonEntry, type SettingsFileSpec } from '../connect/file-spec.js';
import { getInstalledVersion, isVersionAtLeast, type LaunchCommands } from '../connect/launch.js';
import { type ConversationEvent, createReadEvent } from '../conversation/events.js';
import { parseShellReads } from '../conversation/shell-reads.js';
import { type AgentPayload, asNumber, asObject, asObjectList, asString, sumDefinedNumbers } from '../payload.js';
import { COMMAND_PROMPT, OPENCODE_PLUGIN_BODY } from './opencode-plugin.js';

const PLUGIN_FILE = '.opencode/plugins/codebase.js';
const NO_PLUGIN_REASON =
  'any plugin stalls opencode 1 if it has never been online. To get turns, feedback, delivery status and search assist, run opencode once and connect again';
const EDIT_TOOLS = ['edit', 'write', 'apply_patch', 'patch'];
const getCommandPath = (name: string): string => `.opencode/commands/${name}.md`;

/**
 * The adapter for opencode 1 and 2. A plugin adds the context to each request. Without the plugin, opencode reads context.md
 * itself, and the MCP server keeps that file current.
 */
export const opencode: Agent = {
  name: 'opencode',
  label: 'opencode',
  markerPaths: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  hookFiles: [PLUGIN_FILE, ...SLASH_COMMANDS.map(({ name }) => getCommandPath(name))],
  capacity: { pieces: 1, pieceLength: Number.POSITIVE_INFINITY },
  readsContextFile: true,
  commandPrefix: '/',
  minimumVersion: { version: '1.15.0', reason: 'it may not load our plugin' },
  advice: ['Restart opencode.'],
  buildFileSpecs,
  readEvent,
  formatReply: (reply) => reply,
};

function buildFileSpecs({ program, spawnable, flags, session }: LaunchCommands, root: string): SettingsFileSpec[] {
  const hook = [...program, 'hook', 'opencode', ...flags];
  const contextFile = getSessionPaths('', session).context.replaceAll('\\', '/');
  const plugin = formatPluginFile([...spawnable, 'hook', 'opencode', ...flags], OPENCODE_PLUGIN_BODY);
  const hasPlugin = canUsePlugin(root);
  const entries: JsonEntry[] = [
    // A plugin cannot stop OpenCode 2 from sending this file too.
    { kind: 'context', list: 'instructions', value: contextFile, isUnwanted: hasPlugin },
    {
      kind: 'server',
      parent: 'mcp',
      value: { type: 'local', command: [...spawnable, 'mcp', ...flags], enabled: true },
    },
  ];
  return [
    { kind: 'json', path: 'opencode.json', entries },
    { kind: 'file', path: PLUGIN_FILE, text: plugin, skipReason: hasPlugin ? undefined : NO_PLUGIN_REASON },
    ...buildCommandFileSpecs(getCommandPath, (name, description) => {
      const line = `/${name} $ARGUMENTS`;
      const body = hasPlugin ? line : formatCommandScript(line, hook);
      return `---\n# ${CONNECT_SIGNATURE}\ndescription: "${description}"\n---\n${COMMAND_PROMPT}\n\n${body}\n`;
    }),
  ];
}

/** With any plugin present, opencode 1 does not start until it has downloaded its plugin package or tried for minutes. */
function canUsePlugin(root: string): boolean {
  const existing = tryOrUndefined(() => readFileSync(join(root, PLUGIN_FILE), 'utf8'));
  if (existing !== undefined) return existing.includes(CONNECT_SIGNATURE);
  const settings = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
  if (existsSync(join(settings, 'node_modules', '@opencode-ai', 'plugin'))) return true;
  return isVersionAtLeast(getInstalledVersion('opencode') ?? '1', '2');
}

/**
 * Formats the script that runs a slash command without the plugin. opencode pastes the arguments in unescaped, so they
 * go in a quoted here-document. It ends the script at any backtick, and the open brace then keeps it from running.
 */
function formatCommandScript(line: string, hook: string[]): string {
  return `If there is no result, say that the command was not run, and that its arguments must not contain a backtick.

!\`{ ${formatShellCommand([...hook, '--line'])} <<'END_OF_CODEBASE_ARGUMENTS'
${line}
END_OF_CODEBASE_ARGUMENTS
}\``;
}

function readEvent(payload: AgentPayload): HookEvent | undefined {
  const { event, isSubagent } = payload;
  if (event === 'tool') return readSearch(payload);
  const ref = {
    conversation: asString(payload.sessionID),
    cwd: asString(payload.cwd),
    forkOf: asString(payload.forkOf),
  };
  if (event === 'command') return { kind: 'typed', ...ref, typed: asString(payload.typed) };
  if (isSubagent)
    return event === 'request'
      ? { kind: 'subagent', ...ref, parent: asString(payload.rootID), needsNewBriefing: true }
      : undefined;
  const events = [readUsageEvent(payload), ...asObjectList(payload.tools).flatMap(readToolEvents)];
  if (event === 'idle') return { kind: 'stopped', ...ref, events: [...events, { kind: 'idle' }], canContinue: false };
  if (event === 'feedback') return { kind: event, ...ref, canContinue: payload.canContinue === true };
  if (event !== 'request') return undefined;
  const typed = asString(payload.typed);
  return {
    kind: 'request',
    ...ref,
    events: [...events, { kind: 'answered' }],
    typed: typed === '' || typed.startsWith(COMMAND_PROMPT) ? undefined : typed,
    turn: asString(payload.turn),
    opening: asString(payload.opening),
    canAppend: true,
  };
}

function readUsageEvent({ tokens, window }: AgentPayload): ConversationEvent {
  const { input, output, cache } = asObject(tokens);
  const used = sumDefinedNumbers(input, output, asObject(cache).read, asObject(cache).write);
  return { kind: 'usage', used, window: asNumber(window) || undefined };
}

function readToolEvents({ tool, ...input }: AgentPayload): ConversationEvent[] {
  if (tool === 'bash' || tool === 'shell') return parseShellReads(asString(input.command), asString(input.workdir));
  if (tool === 'read')
    return [createReadEvent(asString(input.filePath), asNumber(input.offset), asNumber(input.limit))];
  if (!EDIT_TOOLS.includes(asString(tool))) return [];
  return [input.files ?? input.filePath].flat().map((path) => ({ kind: 'edited', path: asString(path) }));
}

function readSearch(payload: AgentPayload): HookEvent {
  const { pattern, path, command, workdir } = asObject(payload.input);
  const { matches, truncated } = asObject(payload.metadata);
  const cwd = asString(payload.cwd);
  if (payload.tool === 'grep' && typeof matches === 'number')
    return createSearchEvent({ pattern: asString(pattern), path: asString(path), cwd }, matches, truncated === true);
  const output = asString(payload.output).replace(/^\(no output\)$/, '');
  return createSearchEvent({ command: asString(command), cwd, folder: asString(workdir) }, output, truncated === true);
}
