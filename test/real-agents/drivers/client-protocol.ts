/** Starts a conversation over the Agent Client Protocol, which editors use to drive Gemini CLI and opencode. */
export async function startClientConversation(program, cwd) {
  await program.call('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await program.call('session/new', { cwd, mcpServers: [] });
  return joinConversation(program, cwd, sessionId);
}

function joinConversation(program, cwd, sessionId) {
  const say = (text) => program.call('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
  const interrupt = () => program.write({ jsonrpc: '2.0', method: 'session/cancel', params: { sessionId } });
  const setMode = (modeId) => program.call('session/set_mode', { sessionId, modeId });
  const fork = async () =>
    joinConversation(program, cwd, (await program.call('session/fork', { sessionId, cwd, mcpServers: [] })).sessionId);
  return { say, interrupt, setMode, fork, command: (line) => say(`/${line}`) };
}
