import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listAgentStatuses } from '../../src/agents/status.js';
import { LIMITS } from '../../src/base/limits.js';
import { renderContextInSteps } from '../../src/operations/agents/context-in-steps.js';
import { getCallerScope } from '../../src/operations/agents/mcp-caller.js';
import { answerPrompt } from '../../src/operations/agents/prompt.js';
import { Host } from '../../src/operations/host.js';
import { enable, show } from '../../src/operations/picks.js';
import { Scope } from '../../src/operations/scope.js';
import { applySuggestions } from '../../src/operations/suggest/suggestions.js';
import { loadPreset, savePreset } from '../../src/session/presets.js';
import { getOwnRevisions } from '../../src/session/tasks/prompt-context.js';
import { makeChat } from '../agents/support/chat.js';
import { makeProject } from '../support/project.js';

const LINES = Array.from({ length: 30 }, (_, at) => `export const limit${at + 1} = ${at + 1};\n`).join('');
const FILES = {
  'src/cart.ts': 'export function total() {\n  return "CART_BODY";\n}\n',
  'src/tax.ts': 'export function tax() {\n  return "TAX_BODY";\n}\n',
  'limits.ts': LINES,
};

async function openShop({ git = false } = {}) {
  const project = makeProject(FILES, { git });
  if (git) project.commit();
  const hosts = new Map();
  const openSession = (root) => {
    if (!hosts.has(root)) hosts.set(root, new Host(root, { graph: false }));
    return hosts.get(root).session();
  };
  onTestFinished(() => Promise.all([...hosts.values()].map((host) => host.close())));
  const prepare = async ({ root }, details) =>
    answerPrompt(await openSession(root), { ...details, deadline: Date.now() + 60_000 }, (open) => open.writeContext());
  const session = await openSession(project.root);
  return {
    project,
    session,
    host: hosts.get(project.root),
    openSession,
    start: (agent = 'claude') => makeChat(agent, { project, prepare }),
    list: async () => (await session.list()).resources.map(({ name, task }) => (task ? `${name} ${task}` : name)),
  };
}

const getNotice = async (chat, prompt = 'next') =>
  (await chat.fire({ hook_event_name: 'UserPromptSubmit', prompt })).map(({ notice = '' }) => notice).join('');

describe('ownership', () => {
  test('only the first conversation that receives an item is sent it, and it returns with that conversation', async () => {
    const { project, session, start, list } = await openShop();
    await session.enable(['limits.ts']);
    await session.addNote('STANDING_NOTE');
    await session.attach('tests', 'FAILING_LOG\n');
    await session.addNote('TASK_NOTE', { picks: ['src/tax.ts'], forTask: true });
    expect(await list()).toContain('text:tests undelivered');

    const [first, second] = [start(), start('codex')];
    const sent = await first.say('why is @@src/cart.ts wrong?');
    for (const text of ['FAILING_LOG', 'TASK_NOTE', 'TAX_BODY', 'CART_BODY']) expect(sent).toContain(text);
    const own = await list();
    expect(own.filter((row) => row.endsWith(' delivered'))).toHaveLength(4);

    const other = await second.say();
    expect(other).toMatch(/STANDING_NOTE[\s\S]*limit30/);
    expect(other + project.context()).not.toMatch(/FAILING_LOG|TASK_NOTE|TAX_BODY|CART_BODY/);
    expect(await list()).toEqual(['limits.ts', 'note:1']);
    expect(session.notes[1]).toMatchObject({ done: false, otherConversation: true });

    expect(await first.say()).toBe('');
    expect(await list()).toEqual(own);
    expect(project.context()).toContain('FAILING_LOG');
    expect(await second.say()).toBe('');
  });

  test('conversations that prompt at the same moment each get their own context', async () => {
    const { session, start } = await openShop();
    await session.attach('tests', 'FAILING_LOG\n');
    const [cart, tax, neither] = await Promise.all(
      ['@@src/cart.ts', '@@src/tax.ts', 'hello'].map((prompt) => start().say(prompt)),
    );
    expect([cart, tax, neither].map((text) => text.match(/[A-Z]+_BODY/g))).toEqual([['CART_BODY'], ['TAX_BODY'], null]);
    expect([cart, tax, neither].filter((text) => text.includes('FAILING_LOG'))).toHaveLength(1);
  });

  test('each conversation keeps its own text of one name', async () => {
    const { session, start } = await openShop();
    const [first, second] = [start(), start()];
    await session.attach('tests', 'OLD_LOG\n');
    await first.say();
    await session.attach('tests', 'NEW_LOG\n');
    expect((await second.say()).match(/\w+_LOG/g)).toEqual(['NEW_LOG']);
    expect(await first.say()).toBe('');
    await session.attach('tests', 'THIRD_LOG\n');
    expect(await first.say()).toContain('THIRD_LOG');
    expect(session.state.choices.picks).toHaveLength(2);
  });

  test('a compaction restores its own items, and neither receives nor shows others', async () => {
    const { session, start, list } = await openShop();
    const [first, second] = [start(), start()];
    await first.say('@@src/cart.ts');
    await second.say('@@src/tax.ts');
    await session.attach('tests', 'FAILING_LOG\n');
    const replies = await first.fire({ hook_event_name: 'SessionStart', source: 'compact' });
    expect(JSON.stringify(replies).match(/[A-Z]+_(BODY|LOG)/g)).toEqual(['CART_BODY']);
    expect(await list()).toEqual(['src/tax.ts delivered', 'text:tests undelivered']);
  });

  test.each(['claude', 'codex'])('a fork in %s inherits its parent’s items, and keeps its own', async (agent) => {
    const { start, list } = await openShop();
    const chat = start(agent);
    await chat.say('@@src/cart.ts');
    const parent = chat.transcript;
    await start(agent).fire({ hook_event_name: 'UserPromptSubmit', prompt: 'unrelated' });
    await chat.fork();
    expect(await chat.say()).toBe('');
    await chat.say('@@src/tax.ts');
    expect(await list()).toEqual(['src/cart.ts delivered', 'src/tax.ts delivered']);
    chat.transcript = parent;
    expect(await chat.say()).toBe('');
  });

  test('a fork whose parent cannot be guessed finds it in its transcript, and does not take a sibling for it', async () => {
    const { start, list } = await openShop();
    const chat = start();
    await chat.say('@@src/cart.ts');
    const parent = chat.transcript;
    for (const prompt of ['@@src/tax.ts', '@@limits.ts']) {
      chat.transcript = parent.fork();
      await chat.fire({ hook_event_name: 'SessionStart', source: 'fork' });
      await chat.say(prompt);
      await chat.say();
    }
    expect((await list()).sort()).toEqual(['limits.ts delivered', 'src/cart.ts delivered']);
  });

  test('a subagent is briefed on the items of its own conversation', async () => {
    const { session, start } = await openShop();
    const [first, second] = [start(), start()];
    await session.addNote('TASK_NOTE', { forTask: true });
    await first.say();
    await second.say('@@src/tax.ts');
    const brief = async (chat, id) =>
      JSON.stringify(await chat.fire({ hook_event_name: 'SubagentStart', agent_id: id }));
    expect(await brief(first, 'zero')).not.toContain('context.md');
    expect((await brief(first, 'a')).match(/TASK_NOTE|tax\.ts/g)).toEqual(['TASK_NOTE']);
    expect((await brief(second, 'b')).match(/TASK_NOTE|tax\.ts/g)).toEqual(['tax.ts']);
  });

  test('a late delivery has the items of its own conversation', async () => {
    const { project, session, start } = await openShop();
    await start().say('@@src/cart.ts');
    await session.attach('tests', 'FAILING_LOG\n');
    const steps = [];
    for await (const step of renderContextInSteps(project.root, 'default', { id: 'claude:late', input: 'prompt' }))
      steps.push(step);
    expect(JSON.stringify(steps.at(-1)).match(/[A-Z]+_(BODY|LOG)/g)).toEqual(['FAILING_LOG']);
  });

  test('a prompt writes nothing to the session while there is nothing to decide', async () => {
    const { project, session, start } = await openShop();
    await session.enable(['src/cart.ts']);
    const before = project.read('.codebase/session.json');
    for (const prompt of ['one', 'two, about @@src/cart.ts']) await start().say(prompt);
    expect(project.read('.codebase/session.json')).toBe(before);
  });

  test('the items of the oldest conversation are dropped past the limit, with a notice', async () => {
    const { session, start } = await openShop();
    const owners = Array.from({ length: LIMITS.taskConversations }, (_, at) => `codex:${at}`);
    for (const [at, id] of owners.entries())
      await session.addTaskItems([{ name: `limits.ts#L${at + 1}`, kind: 'lines', path: 'limits.ts' }], id);
    expect(await getNotice(start(), '@@src/cart.ts')).not.toContain('Unpicked');
    expect(await getNotice(start())).toContain('Unpicked 1 task item (limits.ts#L1)');
    expect(session.state.choices.picks).toHaveLength(LIMITS.taskConversations);
  });
});

describe('changing the picks', () => {
  test('a new conversation is told once what it lacks, and carry brings it along', async () => {
    const { session, start, list } = await openShop();
    const [first, second] = [start(), start()];
    await session.attach('tests', 'FAILING_LOG\n');
    expect(await getNotice(first, '@@src/cart.ts')).not.toContain('carry');
    expect(await getNotice(second)).toMatch(/2 task items \(text:tests, src\/cart\.ts\).*codebase-tui carry/);
    expect(await getNotice(second)).not.toContain('carry');
    expect(await session.carry()).toBe(true);
    expect(session.carryOffer).toEqual([]);
    expect(await second.say()).toMatch(/FAILING_LOG[\s\S]*CART_BODY/);
    await session.undo();
    expect(await list()).toEqual([]);
    expect(await getNotice(first)).not.toContain('carry');
    expect(await list()).toHaveLength(2);
  });

  test('enable makes an item an ordinary pick, also from another conversation', async () => {
    const { project, session, start, list } = await openShop();
    const first = start();
    await session.attach('tests', 'FAILING_LOG\n');
    await session.enable([{ name: 'limits.ts#L5', follow: true }], { forTask: true });
    await first.say('@@src/cart.ts');
    await session.enable(['limits.ts#L5']);
    await start().say();
    await session.enable(['text:tests']);
    project.write({ 'limits.ts': `// moved\n${LINES}` });
    expect((await start().say()).match(/[A-Z]+_(BODY|LOG)|limit\d+/g)).toEqual(['FAILING_LOG', 'limit5']);
    await first.say();
    expect((await list()).sort()).toEqual(['limits.ts#L5', 'src/cart.ts delivered', 'text:tests']);
  });

  test('an item overrides an ordinary pick only in its conversation', async () => {
    const { session, start, list } = await openShop();
    await session.enable(['src/cart.ts'], { level: 'map' });
    const first = start();
    expect(await first.say('@@src/cart.ts')).toContain('CART_BODY');
    await session.enable(['limits.ts']);
    const other = await start().say();
    expect(other).toContain('function total');
    expect(other).not.toContain('CART_BODY');
    await first.say();
    await session.disable(['src/cart.ts']);
    expect(await list()).toEqual(['limits.ts']);
  });

  test('an exclusion from an item ends with it', async () => {
    const { session, start } = await openShop();
    await start().say('@@src');
    await session.disable(['src/tax.ts']);
    expect((await session.list()).excluded).toEqual(['src/tax.ts']);
    await start().say();
    expect((await session.list()).excluded).toEqual([]);
  });

  test('suggestions include what only the previous task had picked', async () => {
    const { session, start } = await openShop();
    await start().say('@@src/cart.ts');
    await applySuggestions(session, [{ path: 'src/cart.ts', level: 'whole', picks: ['src/cart.ts'] }]);
    expect(await start().say()).toContain('CART_BODY');
    expect(await start().say()).not.toContain('CART_BODY');
  });

  test('undo and redo never hand a delivered item to another conversation', async () => {
    const { session, start, list } = await openShop();
    const [first, second] = [start(), start()];
    await session.attach('tests', 'FAILING_LOG\n');
    await first.say();
    await session.undo();
    expect(await list()).toEqual([]);
    await session.redo();
    await session.disable(['text:tests']);
    await second.say();
    await session.undo();
    expect(await second.say()).toBe('');
    await first.say();
    expect(await list()).toEqual(['text:tests delivered']);
  });

  test('set and presets leave other conversations alone, and clear empties all', async () => {
    const { session, start, list } = await openShop();
    const first = start();
    await first.say('@@src/cart.ts');
    await start().say('@@src/tax.ts');
    await savePreset('tax', session);
    await session.set(['limits.ts']);
    await loadPreset('tax', session);
    expect(await list()).toEqual(['src/tax.ts']);
    await session.clear();
    expect(session.state.choices.picks).toEqual([]);
    await session.undo();
    await first.say();
    expect(await list()).toEqual(['src/cart.ts delivered', 'src/tax.ts']);
  });

  test('a branch neither stores nor removes items', async () => {
    const { project, session, start, list } = await openShop({ git: true });
    await session.enable(['limits.ts']);
    await start().say('@@src/cart.ts');
    project.sh('git checkout -qb other');
    await session.set([]);
    await start().say('@@src/tax.ts');
    project.sh('git checkout -q main');
    await session.answerBranchOffer('restore');
    expect(await list()).toEqual(['src/tax.ts delivered', 'limits.ts']);
  });

  test('a note is done for all conversations, and one conversation cannot pick another’s', async () => {
    const { session, start } = await openShop();
    await session.addNote('TASK_NOTE', { forTask: true });
    await session.attach('tests', 'FAILING_LOG\n');
    await start().say();
    const stranger = await session.forConversation('codex:stranger');
    expect(stranger.notes).toEqual([]);
    await expect(stranger.enable(['note:1'])).rejects.toThrow('There is no note 1');
    await expect(stranger.enable(['text:tests'])).rejects.toThrow('No text is attached');
    await start().say();
    await session.carry();
    await start().say();
    await session.disable(['note:1']);
    expect(session.notes[0].done).toBe(true);
  });
});

test('an MCP client sees the items of its own conversation', async () => {
  const { project, host, session, start } = await openShop();
  const [claude, codex, otherCodex] = [start(), start('codex'), start('codex')];
  await claude.say('@@src/cart.ts');
  await codex.say('@@src/tax.ts');
  await otherCodex.say('@@limits.ts');
  await session.attach('tests', 'FAILING_LOG\n');
  const getScope = (client, meta) => getCallerScope(new Scope({ caller: 'agent', host }), { client, meta });
  const read = async (...caller) =>
    (await show(await getScope(...caller), {})).text.match(/[A-Z]+_(BODY|LOG)|limit30/g);
  expect(await read('claude-code')).toEqual(['CART_BODY']);
  const meta = { threadId: 'subagent', 'x-codex-turn-metadata': { session_id: codex.transcript.id } };
  expect(await read('codex-mcp-client', meta)).toEqual(['TAX_BODY']);
  expect(await read('gemini-cli-mcp-client')).toEqual(['FAILING_LOG']);
  expect(await read('unknown-editor')).toEqual(['FAILING_LOG', 'limit30']);

  const { text } = await enable(await getScope('claude-code'), { names: ['src/tax.ts'] });
  expect(text).not.toMatch(/limits\.ts|text:tests/);
  expect(project.context().match(/[A-Z]+_(BODY|LOG)|limit30/g)).toEqual(['FAILING_LOG', 'limit30', 'TAX_BODY']);
});

test('a conversation that did not prompt last still counts as up to date', async () => {
  const { project, session, start } = await openShop();
  const [claude, codex] = [start(), start('codex')];
  await claude.say('@@src/cart.ts');
  await codex.say('@@src/tax.ts');
  const getStates = async () => {
    const { revision } = await session.writeContext();
    const own = await getOwnRevisions(session, [`claude:${claude.transcript.id}`]);
    return listAgentStatuses(project.root, 'default', revision, own).map(({ agent, state }) => `${agent} ${state}`);
  };
  expect(await getStates()).toEqual(['claude sent', 'codex sent']);
  project.write({ 'src/cart.ts': 'export {};\n' });
  expect(await getStates()).toEqual(['claude pending', 'codex sent']);
});

describe('review notes', () => {
  const edit = (project, from, to) => () => project.write({ 'limits.ts': project.read('limits.ts').replace(from, to) });

  test('a note on changed lines waits for the conversation that changed them', async () => {
    const { project, session, start } = await openShop();
    const [first, second] = [start(), start('codex')];
    await first.say('raise it', edit(project, '= 3;', '= 99;'));
    await first.fire({ hook_event_name: 'Stop' });
    await second.say('and that', edit(project, '= 20;', '= 77;'));
    await session.addNote('NOTE_A', { on: 'limits.ts:3' });
    await session.addNote('NOTE_B', { on: 'limits.ts:20' });
    await session.addNote('NOTE_ALL', { on: 'limits.ts:10' });
    expect((await second.say()).match(/NOTE_\w+/g)).toEqual(['NOTE_B', 'NOTE_ALL']);
    expect(project.context()).toContain('NOTE_A\n');
    expect((await first.say()).match(/NOTE_\w+/g)).toEqual(['NOTE_A', 'NOTE_ALL']);
    expect((await start().say()).match(/NOTE_\w+/g)).toEqual(['NOTE_ALL']);
  });

  test('a note from a review goes to a new conversation, but not to an older one', async () => {
    const { project, session, start } = await openShop();
    const [older, author] = [start(), start()];
    await older.say();
    await older.fire({ hook_event_name: 'Stop' });
    await author.say('remove it', () => rmSync(project.path('src/tax.ts')));
    await session.addNote('NOTE_DELETED', { review: { path: 'src/tax.ts' } });
    await session.addNote('NOTE_TURN', { review: {} });
    expect(await older.say()).not.toContain('NOTE_');
    const fresh = start();
    await fresh.fire({ hook_event_name: 'SessionStart', source: 'clear' });
    expect((await fresh.say()).match(/NOTE_\w+/g)).toEqual(['NOTE_DELETED', 'NOTE_TURN']);
    expect(await author.say()).not.toContain('NOTE_');
  });
});

test('a worktree inherits no task items, and no note on code that it lacks', async () => {
  const { project, session, start, openSession } = await openShop({ git: true });
  project.write({
    'limits.ts': `// NEW_LINE\n${LINES.replace('= 3;', '= 99;')}`,
    'src/tax.ts': FILES['src/tax.ts'].replace('TAX_BODY', 'EDITED'),
    'new.ts': 'export {};\n',
  });
  const subjects = {
    GONE_ADDED: 'limits.ts:1',
    GONE_EDITED: 'limits.ts:4',
    GONE_SYMBOL: 'src/tax.ts#tax',
    GONE_FILE: 'new.ts',
    GONE_EDITED_FILE: 'src/tax.ts',
    KEPT_MOVED: 'limits.ts:21',
    KEPT_SYMBOL: 'src/cart.ts#total',
    KEPT_FILE: 'src/cart.ts',
    KEPT_PLAIN: undefined,
  };
  for (const [text, on] of Object.entries(subjects)) await session.addNote(text, { on });
  await session.attach('tests', 'GONE_LOG\n');
  await start().say();
  await session.attach('more', 'GONE_UNDELIVERED\n');
  await session.enable(['src/cart.ts']);
  const cwd = join(project.root, '.claude/worktrees/job');
  project.sh('git worktree add -qb job .claude/worktrees/job');

  const sent = (await start().submit('write the docs', { cwd })).join('');
  expect(sent.match(/(GONE|KEPT)_\w+/g)).toEqual(['KEPT_MOVED', 'KEPT_SYMBOL', 'KEPT_FILE', 'KEPT_PLAIN']);
  expect(sent).toContain('CART_BODY');
  expect(project.read('.claude/worktrees/job/.codebase/session.json')).not.toMatch(/GONE|text:/);
  expect(await (await openSession(cwd)).undo()).toBe(false);
  expect(existsSync(join(cwd, '.codebase/.inherit'))).toBe(false);
  expect(project.context()).toMatch(/GONE_EDITED[\s\S]*GONE_UNDELIVERED/);
});
