import { sessionPaths } from '../../selection/session-paths.js';
import type { Agent, HookEvent, Payload } from '../agent.js';
import type { Launch } from '../connect/launch.js';
import { HOOK_TIMEOUT, SIGNATURE, SLASH_COMMANDS, UNANSWERED, type Wiring } from '../connect/wiring.js';
import { textOf } from '../payload.js';

const HOOK_FILE = '.opencode/plugins/codebase.js';

/** opencode reads context.md itself at every prompt. A plugin calls our hook first, so that the file is current. */
export const opencode: Agent = {
  name: 'opencode',
  label: 'opencode',
  marks: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  hookFile: HOOK_FILE,
  route: { sends: 'file', pieces: 1, pieceLength: Number.POSITIVE_INFINITY },
  advice: ['Start opencode anew.'],
  wiring,
  readEvent,
  answer: (reply) => reply,
};

function wiring({ program, flags, session }: Launch): Wiring[] {
  return [
    {
      kind: 'json',
      path: 'opencode.json',
      entries: [
        { kind: 'context', list: 'instructions', value: sessionPaths('', session).context.replaceAll('\\', '/') },
        {
          kind: 'server',
          parent: 'mcp',
          value: { type: 'local', command: [...program, 'mcp', ...flags], enabled: true },
        },
      ],
    },
    { kind: 'file', path: HOOK_FILE, text: plugin([...program, 'hook', 'opencode', ...flags]) },
    ...SLASH_COMMANDS.map(
      ({ name, description }): Wiring => ({
        kind: 'file',
        path: `.opencode/commands/${name}.md`,
        text: `---\n# ${SIGNATURE}\ndescription: "${description}"\n---\n${UNANSWERED}\n`,
      }),
    ),
  ];
}

function plugin(words: string[]): string {
  return `// ${SIGNATURE}
import { execFile } from 'node:child_process';

const [program, ...args] = ${JSON.stringify(words)};

export const CodebasePlugin = async ({ directory }) => {
  const ask = (payload) =>
    new Promise((resolve) => {
      const hook = execFile(program, args, { cwd: directory, timeout: ${HOOK_TIMEOUT * 1000} }, (_, output) => resolve(output));
      hook.stdin.on('error', () => {}).end(JSON.stringify({ ...payload, cwd: directory }));
    })
      .then(JSON.parse)
      .catch(() => ({}));
  return {
    'chat.message': async ({ sessionID }) => {
      await ask({ event: 'prompt', sessionID });
    },
    'command.execute.before': async ({ command, sessionID, arguments: line }, { parts }) => {
      if (command !== 'codebase' && command !== 'graph') return;
      const { result } = await ask({ event: 'prompt', sessionID, prompt: \`/\${command} \${line}\` });
      const text = \`I ran /\${command} \${line}. Acknowledge its result in one line and do nothing else.\\n\\n\${result}\`;
      if (result !== undefined) parts.splice(0, parts.length, { type: 'text', text });
    },
    'tool.execute.after': async ({ tool, args: input }, result) => {
      if (tool !== 'grep' && !(tool === 'bash' && /grep|rg/.test(input.command))) return;
      const { context } = await ask({ event: 'tool', tool, input, output: result.output, metadata: result.metadata });
      if (context) result.output += \`\\n\\n\${context}\`;
    },
  };
};
`;
}

function readEvent(payload: Payload): HookEvent | undefined {
  if (payload.event !== 'prompt') return undefined;
  return { kind: 'prompt', conversation: textOf(payload.sessionID), prompt: textOf(payload.prompt) };
}
