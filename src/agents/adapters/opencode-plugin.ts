// The code of our opencode plugin, which reports events to the hook and adds its text to model requests.
// One file loads in both versions: opencode 1 calls `server`, and OpenCode 2 calls `setup`.
import { SLASH_COMMAND_PATTERN } from '../../base/slash-commands.js';

/** Starts the prompt that a slash command of ours turns into. opencode has no way to answer one without the model. */
export const COMMAND_PROMPT = 'I ran a codebase-tui command. Acknowledge its result in one line and do nothing else.';

const SHARED_CODE = `const COMMAND_START = ${JSON.stringify(`${COMMAND_PROMPT}\n\n`)};
const TYPED_COMMAND = /^\\/(${SLASH_COMMAND_PATTERN})( .*)?$/;

function trackSessions(directory, findForkParent) {
  const sessions = new Map();
  const getState = (id) => sessions.get(id) ?? sessions.set(id, { tools: [], notices: [] }).get(id);
  const findRoot = (id) => (getState(id).parentID ? findRoot(getState(id).parentID) : id);
  const getForkParent = (id) => (getState(id).forkOf ??= findForkParent(id).catch(() => {}));
  const report = async (event, sessionID, fields) => {
    const forkOf = await getForkParent(sessionID);
    const { tools, tokens, window, parentID } = getState(sessionID);
    return ask(directory, { event, sessionID, forkOf, tools: tools.splice(0), tokens, window, isSubagent: !!parentID, rootID: findRoot(sessionID), ...fields });
  };
  return {
    getState,
    findState: (id) => sessions.get(id),
    // Replaces a slash command of ours with its result. It arrives as typed if opencode has not yet loaded its file.
    async answerCommand(sessionID, text) {
      const isFromFile = text.startsWith(COMMAND_START + '/');
      if (!isFromFile && !TYPED_COMMAND.test(text)) return text;
      const typed = text.replace(COMMAND_START, '').trim().replaceAll('\\n', ' ');
      const { result, notice } = await ask(directory, { event: 'command', sessionID, forkOf: await getForkParent(sessionID), typed });
      return COMMAND_START + (result ?? notice ?? 'It could not be run. codebase-tui doctor checks the connection.');
    },
    async prepareRequest(sessionID, fields) {
      const state = getState(sessionID);
      state.isRunning = true;
      await state.ending;
      return report('request', sessionID, fields);
    },
    // Records a tool call, and returns the text to add to its output.
    async recordTool(sessionID, tool, input, output, metadata) {
      const { offset, limit, command, workdir, filePath = input.path } = input;
      const files = Array.isArray(metadata?.files) ? metadata.files.flatMap((file) => [file.filePath ?? file.file, file.movePath ?? []].flat()) : undefined;
      // A subagent's edits belong to its parent's turn.
      const state = getState(/edit|write|patch/.test(tool) ? findRoot(sessionID) : sessionID);
      state.tools.push({ tool, filePath, offset, limit, command, workdir, files });
      if (tool !== 'grep' && !(/^(bash|shell)$/.test(tool) && /grep|rg/.test(command))) return;
      return (await ask(directory, { event: 'tool', tool, input, output, metadata })).context;
    },
    async endTurn(sessionID, canContinue) {
      const state = getState(sessionID);
      if (!state.isRunning) return {};
      state.isRunning = false;
      const hasSubagent = [...sessions.values()].some((other) => other.parentID === sessionID && other.isRunning);
      if (state.parentID || (hasSubagent && canContinue)) return {};
      state.ending = report('idle', sessionID);
      await state.ending;
      return state.isRunning ? {} : ask(directory, { event: 'feedback', sessionID, canContinue });
    },
  };
}
`;

const VERSION_1_CODE = `async function server({ directory, client }) {
  const listTimes = async (id) => (await client.session.messages({ path: { id } })).data.map(({ info }) => info.time.created);
  // A fork does not name its parent, but its copies of the parent's messages keep their times, and so are older than itself.
  async function findForkParent(id) {
    const { created } = (await client.session.get({ path: { id } })).data.time;
    const copied = (await listTimes(id)).findLast((time) => time < created);
    if (copied === undefined) return;
    const earlier = (await client.session.list()).data.filter(({ parentID, time }) => !parentID && time.created <= copied && copied <= time.updated);
    for (const other of earlier) if ((await listTimes(other.id)).includes(copied)) return other.id;
  }
  const { getState, answerCommand, prepareRequest, recordTool, endTurn } = trackSessions(directory, findForkParent);
  const show = (message) => message && client?.tui?.showToast({ body: { message, variant: 'info' } }).catch(() => {});
  const createPart = ({ id, sessionID }, text) => ({ id: 'prt_codebase', messageID: id, sessionID, type: 'text', text, synthetic: true });

  return {
    event: async ({ event: { type, properties } }) => {
      const { info, sessionID } = properties ?? {};
      if (type.startsWith('session.') && info?.parentID) getState(info.id).parentID = info.parentID;
      if (type === 'message.updated' && info.role === 'assistant') {
        getState(info.sessionID).hasFinished = info.finish === 'stop' && !info.error;
        if (info.tokens?.input) getState(info.sessionID).tokens = info.tokens;
      }
      if (type !== 'session.idle') return;
      const { continuation: text, notice } = await endTurn(sessionID, getState(sessionID).hasFinished === true);
      show(notice);
      if (!text) return;
      // Without these, opencode would go on with its default agent and model, and so could leave Plan mode.
      const { agent, model, variant = model?.variant } = getState(sessionID).prompt;
      const parts = [{ type: 'text', text, synthetic: true }];
      await client.session.promptAsync({ path: { id: sessionID }, body: { agent, model, variant, parts } });
    },
    'chat.message': async ({ sessionID }, { parts }) => {
      for (const part of parts) if (part.type === 'text' && !part.synthetic) part.text = await answerCommand(sessionID, part.text);
    },
    'chat.params': async ({ sessionID, model }) => {
      getState(sessionID).window = model?.limit?.context;
    },
    'experimental.session.compacting': async ({ sessionID }) => {
      getState(sessionID).isCompacting = true;
    },
    'experimental.chat.messages.transform': async (_, { messages }) => {
      const [first, prompt] = [messages[0], messages.findLast(({ info }) => info.role === 'user')];
      if (!prompt) return;
      const { id, sessionID } = prompt.info;
      const state = getState(sessionID);
      if (state.isCompacting) return void delete state.isCompacting;
      state.prompt = prompt.info;
      const typed = prompt.parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : [])).join('\\n');
      const { context, tail, notice } = await prepareRequest(sessionID, { opening: first.info.id, turn: id, typed });
      const createMessage = (text) => ({ info: prompt.info, parts: [createPart(prompt.info, text)] });
      if (context) messages.unshift(createMessage(context));
      if (tail) messages.push(createMessage(tail));
      show(notice);
    },
    'tool.execute.after': async ({ tool, sessionID, args }, result) => {
      const added = await recordTool(sessionID, tool, args, result.output, result.metadata);
      if (added) result.output += '\\n\\n' + added;
    },
  };
}
`;

const VERSION_2_CODE = `async function setup({ location, session, tool, model, event }) {
  // opencode 1 calls this too, without these hooks.
  if (!session?.hook) return;
  const findForkParent = async (sessionID) => (await session.get({ sessionID })).fork?.sessionID;
  const { getState, findState, answerCommand, prepareRequest, recordTool, endTurn } = trackSessions(location.directory, findForkParent);
  // The prompts that no request has carried yet, by message id. Other messages of the user's role are the agent's own.
  const prompts = new Map();

  await session.hook('prompt', async ({ sessionID, messageID, prompt }) => {
    prompt.text = await answerCommand(sessionID, prompt.text);
    prompts.set(messageID, prompt.text);
  });
  await session.hook('context', async ({ sessionID, messages, model: { id, providerID } }) => {
    const state = getState(sessionID);
    if (!state.isRunning) {
      state.parentID = (await session.get({ sessionID })).parentID;
      state.window = (await model.list()).data.find((one) => one.id === id && one.providerID === providerID)?.limit?.context;
    }
    const ids = messages.flatMap((message) => (message.role === 'user' && message.id) || []);
    const typed = ids.flatMap((one) => prompts.get(one) ?? []).join('\\n');
    for (const one of ids) prompts.delete(one);
    const { context, tail, notice, isRoutine } = await prepareRequest(sessionID, { opening: ids[0], turn: ids.at(-1), typed });
    if (notice && !isRoutine) state.notices.push(notice);
    const createMessage = (text) => ({ role: 'user', content: [{ type: 'text', text }] });
    if (context) messages.unshift(createMessage(context));
    if (tail) messages.push(createMessage(tail));
  });
  await tool.hook('execute.after', async (call) => {
    if (call.status !== 'completed') return;
    const { content, output, metadata } = call.result;
    const text = await recordTool(call.sessionID, call.tool, call.input ?? {}, output?.output, metadata);
    if (text) call.result = { ...call.result, content: [...content, { type: 'text', text }] };
  });
  await session.hook('experimental.idle', async ({ sessionID }) => {
    const { continuation: text, notice: description } = await endTurn(sessionID, true);
    if (!text) return void (description && getState(sessionID).notices.push(description));
    // If the user has interrupted the wait for the checks, the text stays for their next prompt.
    const resume = !getState(sessionID).wasStopped;
    await session.synthetic({ sessionID, text, description, resume });
    if (!resume) await ask(location.directory, { event: 'idle', sessionID });
  });

  // A plugin can show text only as the description of a message. During a turn, that message would cost a request.
  function showNotices(sessionID) {
    const description = getState(sessionID).notices.splice(0).join('\\n');
    if (description) session.synthetic({ sessionID, text: 'codebase-tui showed the user a notice.', description, resume: false }).catch(() => {});
  }

  const subscription = new AbortController();
  (async () => {
    // These include the events of other projects, whose sessions have no state here.
    for await (const { type, data } of event.subscribe({ signal: subscription.signal })) {
      const state = findState(data?.sessionID);
      if (state && type === 'session.step.ended') state.tokens = data.tokens;
      if (!state || !type.startsWith('session.execution.')) continue;
      state.wasStopped = /failed|interrupted/.test(type);
      if (state.wasStopped) void endTurn(data.sessionID, false);
      if (state.wasStopped || type.endsWith('succeeded')) showNotices(data.sessionID);
    }
  })().catch(() => {});
  return () => subscription.abort();
}
`;

export const OPENCODE_PLUGIN_BODY = `${SHARED_CODE}\n${VERSION_1_CODE}\n${VERSION_2_CODE}
export default { id: 'codebase-tui', server, setup };
`;
