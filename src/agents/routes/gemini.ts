import type { Agent, HookEvent, Payload, Reply } from '../agent.js';
import type { Launch } from '../connect/launch.js';
import { HOOK_TIMEOUT, SIGNATURE, SLASH_COMMANDS, type Wiring } from '../connect/wiring.js';
import { fieldsOf, textOf } from '../payload.js';
import { hookLine } from '../shell.js';

const HOOK_FILE = '.gemini/settings.json';

/** `BeforeModel` edits one request and not the history, so the model only ever sees the current context. */
export const gemini: Agent = {
  name: 'gemini',
  label: 'Gemini CLI',
  marks: ['.gemini', 'GEMINI.md'],
  hookFile: HOOK_FILE,
  route: { sends: 'whole', pieces: 1, pieceLength: 900_000 },
  needs: { version: '0.42.0', because: 'a hook that adds text makes it lose its tool calls' },
  advice: ['Start Gemini CLI anew in the root of the project, and trust the folder.'],
  wiring,
  readEvent,
  answer,
};

function wiring({ program, flags }: Launch): Wiring[] {
  const line = hookLine([...program, 'hook', 'gemini', ...flags]);
  const hooks = [{ type: 'command', name: 'codebase', command: line, timeout: HOOK_TIMEOUT * 1000 }];
  const [command, ...args] = [...program, 'mcp', ...flags];
  return [
    {
      kind: 'json',
      path: HOOK_FILE,
      entries: [
        { kind: 'hooks', event: 'BeforeModel', group: { hooks } },
        { kind: 'hooks', event: 'AfterTool', group: { matcher: '^(run_shell_command|grep_search)$', hooks } },
        { kind: 'server', parent: 'mcpServers', value: { command, args } },
      ],
    },
    // The command only repeats itself as a prompt, which the hook answers. No shell sees the arguments.
    ...SLASH_COMMANDS.map(
      ({ name, description }): Wiring => ({
        kind: 'file',
        path: `.gemini/commands/${name}.toml`,
        text: `# ${SIGNATURE}\ndescription = "${description}"\nprompt = "/${name} {{args}}"\n`,
      }),
    ),
  ];
}

function readEvent(payload: Payload): HookEvent | undefined {
  if (payload.hook_event_name !== 'BeforeModel') return undefined;
  const last = messagesOf(payload).at(-1);
  const prompt = last?.role === 'user' ? textOf(last.content) : '';
  return { kind: 'prompt', conversation: textOf(payload.session_id), prompt };
}

function answer({ context, notice, result }: Reply, payload: Payload): unknown {
  const hookEventName = payload.hook_event_name;
  if (result !== undefined) return { decision: 'deny', reason: result };
  if (context === undefined) return { systemMessage: notice };
  if (hookEventName === 'AfterTool') return { hookSpecificOutput: { hookEventName, additionalContext: context } };
  const [first = { role: 'user' }, ...rest] = messagesOf(payload);
  const messages = [{ ...first, content: `${context}\n${textOf(first.content)}` }, ...rest];
  return { systemMessage: notice, hookSpecificOutput: { hookEventName, llm_request: { messages } } };
}

function messagesOf(payload: Payload): Payload[] {
  const { messages } = fieldsOf(payload.llm_request);
  return Array.isArray(messages) ? messages.map(fieldsOf) : [];
}
