import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { requestSummaryResend } from '../../src/agents/delivery/summary-resend.js';
import { makeChat } from './support/chat.js';
import { parsePiece } from './support/reader.js';

const generateLines = (name, count = 60) =>
  Array.from({ length: count }, (_, at) => `const ${name}${at + 1} = 0;\n`).join('');
const FILES = { 'a.ts': generateLines('a'), 'b.ts': generateLines('b') };
const save = (chat, path, old, replacement) => chat.files.set(path, chat.files.get(path).replace(old, replacement));

async function startChat(agent, options = {}) {
  const chat = makeChat(agent, { files: FILES, ...options });
  expect(await chat.say()).toContain('const b60');
  return chat;
}

describe.each(['claude', 'codex'])('%s', (agent) => {
  test("an edit arrives as a diff with the file's own line numbers", async () => {
    const chat = await startChat(agent);
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    expect(parsePiece(await chat.say()).rest.replace(/^\/\/ Applies to.*\n/, '')).toBe(
      '```diff\n--- a.ts\n+++ a.ts\n@@ -28,5 +28,5 @@\n const a28 = 0;\n const a29 = 0;\n-const a30 = 0;\n+const a30 = 1;\n const a31 = 0;\n const a32 = 0;\n```\n\n',
    );
  });

  test('the full text is resent when it is shorter than the diff, or than all diffs so far', async () => {
    const chat = await startChat(agent);
    chat.files.set('b.ts', generateLines('c'));
    expect(await chat.say()).toContain('Complete contents of file: b.ts');
    const sent = [];
    for (let edit = 0; edit < 9; edit++) {
      save(chat, 'a.ts', `a30 = ${edit}`, `a30 = ${edit + 1}`);
      sent.push((await chat.say()).includes('```diff') ? 'diff' : 'whole');
    }
    expect(sent.join(' ')).toMatch(/^(diff ){4,}whole diff/);
  });

  test("the agent's own edits are confirmed in one line, unless something else also changed the file", async () => {
    const chat = await startChat(agent);
    await chat.say('edit', () => {
      chat.edit('a.ts', 'a5 = 0', 'a5 = "$&"');
      chat.edit('a.ts', 'a50 = 0', 'a50 = 1');
    });
    expect(parsePiece(await chat.say()).rest).toMatch(/^\/\/ a\.ts is now your copy with your own edits.*\n\n$/);
    await chat.say('edit', () => chat.edit('a.ts', 'a6 = 0', 'a6 = 1'));
    save(chat, 'a.ts', 'a20 = 0', 'a20 = "formatted"');
    expect(await chat.say()).toMatch(/\+const a6 = 1.*\+const a20 = "formatted"/s);
  });

  test('a fork gets only what it lacks', async () => {
    const chat = await startChat(agent);
    await chat.fork();
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    const text = await chat.say();
    expect([text.includes('+const a30 = 1'), text.includes('b60'), await chat.say()]).toEqual([true, false, '']);
  });

  test('a delivery is resent if another hook blocked its prompt', async () => {
    const chat = await startChat(agent);
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    await chat.submit();
    chat.transcript.block();
    expect(chat.isSent()).toBe(false);
    expect(await chat.say()).toContain('+const a30 = 1');
  });

  test.each([
    ['missing', 'missing', (path) => rmSync(path)],
    ['truncated', 'unrecognized', (path) => truncateSync(path, 20)],
    ['in another format', 'unrecognized', (path) => writeFileSync(path, `{"a":"${'x'.repeat(9000)}"}\n[]\nnull\n\0\n`)],
    ['a pipe', 'missing', (path) => execFileSync('sh', ['-c', 'rm "$0"; mkfifo "$0"', path])],
  ])('with a transcript that is %s, deliveries are assumed to have arrived', async (_, state, damage) => {
    const chat = await startChat(agent);
    await chat.say();
    damage(chat.transcript.path);
    chat.transcript.start = undefined;
    expect(await chat.submit()).toEqual([]);
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    expect((await chat.submit()).join()).toContain('```diff');
    expect(await chat.submit()).toEqual([]);
    expect([chat.isSent(), chat.activity().transcript]).toEqual([true, state]);
  });

  test('when a transcript stops growing, a delivery is repeated only once', async () => {
    const chat = await startChat(agent);
    chat.transcript.start = undefined;
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    const lengths = [await chat.submit(), await chat.submit(), await chat.submit()].map(({ length }) => length);
    expect([lengths, chat.activity().transcript]).toEqual([[1, 1, 0], 'unrecognized']);
  });

  test('nothing is resent if the transcript shows prompts but never shows deliveries', async () => {
    const chat = makeChat(agent, { files: FILES });
    chat.transcript.receive = () => {};
    await chat.say();
    expect([await chat.say(), await chat.say()]).toEqual(['', '']);
  });

  test('only the start and the end of a very large turn are read', async () => {
    const chat = await startChat(agent);
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    chat.project.write({ 'early.ts': '1\n', 'middle.ts': '1\n', 'late.ts': '1\n' });
    const filler = `${JSON.stringify({ type: 'other', text: 'x'.repeat(5000) })}\n`.repeat(600);
    await chat.say('work', () => {
      for (const name of ['early', 'middle', 'late']) {
        chat.transcript.shell(`cat ${name}.ts`);
        if (name !== 'late') appendFileSync(chat.transcript.path, filler);
      }
    });
    expect(await chat.say()).toBe('');
    expect(chat.activity().files.map(({ path }) => path)).toEqual(['late.ts', 'early.ts']);
  });

  test('the record stores no text from the transcript', async () => {
    const chat = await startChat(agent);
    await chat.say('my private words', () => chat.edit('a.ts', 'a5 = 0', 'a5 = "private edit"'));
    await chat.submit('more private words');
    const record = readFileSync(
      join(chat.project.path('.codebase/delivery'), `${agent}.sent.${chat.transcript.id}.json`),
    );
    expect([record.includes('a.ts'), record.includes('private')]).toEqual([true, false]);
  });
});

test('after Esc in Claude Code nothing counts as sent, and the next prompt resends it', async () => {
  const chat = makeChat('claude', { files: FILES });
  chat.transcript.prompt('never mind', await chat.submit());
  chat.transcript.undoTurns();
  expect(chat.isSent()).toBe(false);
  expect(await chat.say()).toContain('const b60');
  expect([chat.isSent(), await chat.say()]).toEqual([true, '']);
});

test('after a rewind in Claude Code, only the lost parts are resent, one prompt later', async () => {
  const chat = await startChat('claude');
  chat.files.set('c.ts', generateLines('c'));
  await chat.say();
  chat.transcript.undoTurns();
  expect([await chat.say(), chat.isSent()]).toEqual(['', false]);
  const text = await chat.say();
  expect([text.includes('const c60'), text.includes('const a60')]).toEqual([true, false]);
});

test('a diff names the revision of the copy that it applies to, and what to do without it', async () => {
  const chat = await startChat('claude');
  const change = async (path, text) => {
    chat.files.set(path, `${chat.files.get(path)}${text}\n`);
    return chat.say();
  };
  const [, revision] = /^\[codebase-tui revision (\w+)/.exec(await change('a.ts', '// regretted'));
  await change('b.ts', '// another file');
  chat.transcript.undoTurns(2);
  expect(await change('a.ts', '// later')).toContain(
    `// Applies to your copy from revision ${revision}. Without it, read the file.\n\`\`\`diff\n--- a.ts`,
  );
});

test('a prompt that joins a running turn resends nothing, although the transcript lags', async () => {
  const chat = makeChat('claude', { files: FILES });
  chat.transcript.prompt('one', await chat.submit('one', { prompt_id: 'turn' }));
  expect(await chat.submit('two', { prompt_id: 'turn' })).toEqual([]);
  expect(chat.requests).toMatchObject([{ turn: { kind: 'starts' } }, { turn: { kind: 'resumes' }, text: 'two' }]);
});

test('moved lines in a map and new counts in the summary are not sent, until the summary is requested', async () => {
  const buildParts = (line, files, name = 'total') => [
    {
      kind: 'summary',
      id: 'graph',
      title: 'the summary',
      text: `${files}, 1.${line}k lines\nMost imported: v2/a.ts (${line})\n`,
    },
    {
      kind: 'map',
      id: 'map:c.ts',
      title: 'the map of c.ts',
      text: `c.ts\n  ${line}-${line + 2}: function ${name}()\n\n`,
    },
  ];
  const chat = await startChat('codex', { parts: buildParts(3, '1 file') });
  chat.parts = buildParts(7, '2 files');
  expect([await chat.say(), chat.isSent()]).toEqual(['', true]);
  await requestSummaryResend(chat.project.root, 'default');
  expect(chat.isSent()).toBe(false);
  expect(parsePiece(await chat.say()).rest).toBe(chat.parts[0].text);
  chat.parts = buildParts(7, '2 files', 'sum');
  expect(parsePiece(await chat.say()).rest).toBe(chat.parts[1].text);
});

test('an excerpt that only moved is updated with one line', async () => {
  const buildExcerpt = (first, last = 'b') => {
    const text = `// total of file: c.ts\n\`\`\`ts\n${first}| ${'a'.repeat(300)}\n${first + 1}| ${last}\n\`\`\`\n\n`;
    return [{ kind: 'excerpt', id: 'whole:c.ts#total', title: 'total of c.ts', text }];
  };
  const chat = await startChat('codex', { parts: buildExcerpt(9) });
  chat.parts = buildExcerpt(12);
  expect(parsePiece(await chat.say()).rest).toMatch(
    /^\/\/ total of c\.ts is unchanged, but has moved to lines 12-13\..*\n\n$/,
  );
  chat.parts = buildExcerpt(12, 'c');
  expect(parsePiece(await chat.say()).rest).toBe(chat.parts[0].text);
});

test("only the user's own prompt is passed on, and notices and the hint are sent with it", async () => {
  const chat = await startChat('claude');
  const files = [{ path: 'c.ts', symbols: [{ name: 'total', lines: [3, 9] }] }];
  chat.answer = { notices: ['Picked c.ts'], hint: { text: 'A guess: c.ts', files } };
  expect(await chat.fire({ hook_event_name: 'UserPromptSubmit', prompt: 'see @@c.ts' })).toEqual([
    { context: 'A guess: c.ts\n', notice: 'Picked c.ts', isRoutine: true },
  ]);
  chat.answer = {};
  await chat.say('<task-notification>\n@@secret');
  await chat.say('next');
  expect(chat.requests.slice(1).map(({ text, turn, knownFiles }) => [text, turn.kind, knownFiles])).toEqual([
    ['see @@c.ts', 'starts', []],
    [undefined, 'resumes', []],
    ['next', 'starts', [{ path: 'c.ts', lines: [[3, 9]] }]],
  ]);
  expect(chat.activity().hints).toEqual(files);
});

test('a subagent gets the identity files, notes and pick names once, within one hook output', async () => {
  const parts = [
    { kind: 'identity', id: 'identity:SOUL.md', title: 'SOUL.md', text: 'Be brief.\n' },
    { kind: 'identity', id: 'identity:LONG.md', title: 'LONG.md', text: 'word\n'.repeat(3000) },
    { kind: 'note', id: 'note:1', title: 'note 1', text: 'Keep the old route.\n' },
  ];
  const many = Object.fromEntries(Array.from({ length: 900 }, (_, at) => [`more/file${at}.ts`, 'code\n']));
  const chat = makeChat('codex', { files: { ...FILES, ...many }, parts });
  const [{ context }] = await chat.fire({ hook_event_name: 'SubagentStart', agent_id: 'sub' });
  expect(context).toMatch(/Be brief.*Keep the old route.*read them first: LONG\.md.*a\.ts, b\.ts.* more/s);
  expect([context.length < 10_000, context.includes('const a1')]).toEqual([true, false]);
  expect(await chat.fire({ hook_event_name: 'UserPromptSubmit', agent_id: 'sub', prompt: '@@x' })).toEqual([]);
  expect([chat.activity(), chat.requests.at(-1).text]).toEqual([undefined, undefined]);
});

test("Claude Code's hooks do nothing when Copilot CLI runs them", async () => {
  const chat = makeChat('claude', { files: FILES });
  expect(await chat.submit('hi', { timestamp: '2026-01-01T00:00:00Z', transcript_path: undefined })).toEqual([]);
  expect(chat.activity()).toBeUndefined();
});

describe('gemini', () => {
  const OPENING = '<session_context>today</session_context>';
  async function request(chat, ...texts) {
    const messages = texts.map((content, at) => ({ role: at % 2 ? 'model' : 'user', content }));
    const [reply] = await chat.fire({ hook_event_name: 'BeforeModel', llm_request: { messages } });
    return reply;
  }

  test('the context prefix survives edits, and is rebuilt after new picks, compaction and large changes', async () => {
    const chat = makeChat('gemini', { files: FILES });
    const first = await request(chat, `${OPENING}hi`);
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    const second = await request(chat, `${OPENING}hi`, 'ok', 'more');
    expect(second).toMatchObject({ context: first.context, tail: expect.stringContaining('+const a30 = 1') });
    expect(await request(chat, `${OPENING}hi`, 'ok', 'more')).toEqual({
      ...second,
      notice: undefined,
      isRoutine: undefined,
    });

    const expectRebuiltWith = (word) => ({ context: expect.stringContaining(word), tail: undefined });
    chat.files.set('c.ts', 'new\n');
    expect(await request(chat, `${OPENING}hi`)).toMatchObject(expectRebuiltWith('a30 = 1'));
    save(chat, 'a.ts', 'a30 = 1', 'a30 = 2');
    expect(await request(chat, '<state_snapshot>all so far')).toMatchObject(expectRebuiltWith('a30 = 2'));
    chat.files.set('a.ts', generateLines('z', 900));
    expect(await request(chat, '<state_snapshot>all so far')).toMatchObject(expectRebuiltWith('z900'));
    expect(chat.requests.map(({ text }) => text).slice(0, 3)).toEqual(['hi', 'more', undefined]);
  });

  test("a subagent's request gets a briefing, and does not change the context prefix", async () => {
    const chat = makeChat('gemini', { files: FILES });
    const first = await request(chat, `${OPENING}hi`);
    expect((await request(chat, 'a task with @@x')).context).toMatch(/^\[codebase-tui\].*a\.ts, b\.ts/s);
    expect(chat.requests.at(-1).text).toBeUndefined();
    save(chat, 'a.ts', 'a30 = 0', 'a30 = 1');
    expect((await request(chat, `${OPENING}hi`)).context).toBe(first.context);
  });
});
