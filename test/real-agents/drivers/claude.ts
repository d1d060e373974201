import { installed, MADE_UP_KEY, MODEL_URL } from '../support/sandbox.js';

export const claude = {
  name: 'claude',
  shell: (command) => ({ name: 'Bash', args: { command } }),
  grep: (pattern) => ({ name: 'Grep', args: { pattern, output_mode: 'content' } }),
  mcp: (tool, args) => ({ name: `mcp__codebase__${tool}`, args }),

  async open({ start }) {
    const streams = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const allowed = ['--allowedTools', 'Bash,Grep,mcp__codebase'];
    const program = start(
      [installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`), '-p', ...streams, ...allowed],
      {
        ANTHROPIC_BASE_URL: MODEL_URL,
        ANTHROPIC_API_KEY: MADE_UP_KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        DISABLE_TELEMETRY: '1',
      },
    );
    async function say(content) {
      program.write({ type: 'user', message: { role: 'user', content } });
      await program.take(({ type }) => type === 'result');
    }
    return { say, command: (line) => say(`/${line}`), compact: () => say('/compact') };
  },
};
