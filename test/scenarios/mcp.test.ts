import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectMcpClient } from '../support/mcp.js';
import { BIN, makeProject } from '../support/project.js';

const SHOP = {
  'src/cart.ts': `import { rate } from './tax';
/** What a customer is about to buy. */
export class Cart {
  total(): number {
    return 100 * rate();
  }
}
`,
  'src/tax.ts': 'export function rate() {\n  return 1.2;\n}\n',
  'test/cart.test.ts': "import { Cart } from '../src/cart';\ntest('adds', () => new Cart().total());\n",
};
const LONG_POLL = { timeout: 30_000 };

describe('through the official client', () => {
  test('there are eight tools, whose definitions and instructions take under 1,500 tokens', async () => {
    const { client } = await connectMcpClient(makeProject(SHOP));
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name).join(' ')).toBe(
      'codegraph view_file_outline view_code_item read_symbol search_and_read_symbols search_code codebase_memory context',
    );
    expect(countTokens(JSON.stringify(tools) + client.getInstructions())).toBeLessThan(1500);
  });

  test('the tools follow a client whose root moves to a worktree, and back', async () => {
    const project = makeProject(SHOP, { git: true });
    project.commit();
    project.ok('enable', 'src/cart.ts');
    let folder = project.root;
    const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
    client.setRequestHandler(ListRootsRequestSchema, async () => {
      // A busy client answers late.
      await pause(800);
      return { roots: [{ uri: pathToFileURL(folder).href }] };
    });
    const { ok } = await connectMcpClient({ ...project, client });
    project.sh("git worktree add -q .claude/worktrees/job; echo '// only here' >> .claude/worktrees/job/src/cart.ts");
    const seesWorktree = async () => (await ok('context')).includes('only here');
    expect(await seesWorktree()).toBe(false);
    folder = project.path('.claude/worktrees/job');
    expect(await seesWorktree()).toBe(true);
    folder = makeProject({}, { git: true }).root;
    expect([await seesWorktree(), await ok('context')]).toEqual([false, expect.stringContaining('class Cart')]);
  });

  test('the code tools return results that reflect the current files', async () => {
    const project = makeProject(SHOP);
    const { ok } = await connectMcpClient(project);
    expect(await ok('codegraph', { query: 'deps', path: 'tax' })).toContain('imported by:\n  src/cart.ts');
    for (const query of ['summary', 'list', 'types']) expect(await ok('codegraph', { query })).toContain('cart.ts');
    expect(await ok('codegraph', { query: 'circular', path: null })).toBe('No cycles.');
    expect(JSON.parse(await ok('view_file_outline', { file_path: project.path('src/cart.ts') }))).toEqual(
      project.json('outline', 'src/cart.ts'),
    );
    expect(JSON.parse(await ok('view_code_item', { file_path: 'src/cart.ts', node_path: 'Cart.total' }))).toEqual(
      project.json('item', 'src/cart.ts', 'Cart.total'),
    );
    expect(await ok('read_symbol', { qualified_name: 'src/cart.ts#Cart.total' })).toContain('100 * rate()');
    expect(await ok('search_and_read_symbols', { query: 'tax rate' })).toMatch(/^1 match\.[\s\S]*return 1\.2/);
    expect(await ok('search_code', { pattern: '\\d+ \\*', regex: true, context: 0 })).toBe(
      '1 match.\nsrc/cart.ts in Cart.total\n5:     return 100 * rate();',
    );
    project.write({ 'src/tax.ts': 'export function rate() {\n  return 1.25;\n}\n' });
    expect(await ok('read_symbol', { name: 'rate' })).toContain('1.25');
  });

  test('every codebase_memory command returns a result', async () => {
    const project = makeProject(SHOP, { git: true });
    project.commit();
    project.write({ 'src/tax.ts': 'export function rate() {\n  return 2;\n}\n', 'src/half.py': 'def broken(:\n' });
    const { memory } = await connectMcpClient(project);
    expect(await memory('index_repository', { force: true })).toContain('ready: 4 files');
    expect(await memory('index_status')).not.toMatch(/indexing/i);
    expect(await memory('check_index_coverage', { paths: ['src', 'src/none.ts'] })).toMatch(
      /3 parsed[\s\S]*none\.ts {2}Nothing matches[\s\S]*half\.py {2}partial/,
    );
    expect(await memory('search_graph', { name_pattern: '^(r|C)a', label: 'Function' })).toMatch(
      /^1 match.*\n.*function rate/,
    );
    expect(await memory('trace_path', { function_name: 'Cart.total' })).toMatch(
      /cart\.test\.ts:2 \(top level\) \[resolved\][\s\S]*tax\.ts:1 rate \[resolved\]/,
    );
    expect(await memory('detect_changes')).toMatch(/1 src\/cart\.ts Cart\.total\ntests.*\n {2}2 test\/cart\.test\.ts/);
    expect(await memory('detect_changes', { target: 'src/cart.ts' })).toContain('1 test/cart.test.ts');
    expect(await memory('get_architecture')).toContain('src/cart.ts');
    expect(await memory('get_graph_schema')).toContain('by name');
  });

  test("the agent's picks are marked, shared with the user and can be undone", async () => {
    const project = makeProject({
      ...SHOP,
      'app/(shop)/[sku]/page.tsx': 'export const v = 1;\n',
      'app/(shop)/s/page.tsx': '',
    });
    const { ok, client } = await connectMcpClient(project);
    expect(await ok('context', { action: 'suggest', task: 'change the tax rate' })).toContain('src/tax.ts (whole)');
    await ok('context', { action: 'enable', names: ['app/(shop)/[sku]'], level: 'whole' });
    expect(project.json('list').resources).toMatchObject([{ name: 'app/(shop)/[sku]', by: 'agent' }]);
    project.ok('enable', 'src/tax.ts');
    expect(await ok('context', { action: 'list' })).toMatch(/by agent[\s\S]*src\/tax\.ts/);
    expect(await ok('context')).toBe(project.context());
    const [{ uri }] = (await client.listResources()).resources;
    expect((await client.readResource({ uri })).contents[0].text).toBe(project.context());
    expect(await ok('context', { action: 'disable', names: ['src/tax.ts'] })).not.toContain('tax.ts');
    project.ok('undo');
    project.write({ 'src/tax.ts': 'export const edited = 1;\n' });
    await expect.poll(project.context, LONG_POLL).toContain('edited');
  });

  test('bad input is a tool error that says what to change, and the server stays up', async () => {
    const { ok, error } = await connectMcpClient(makeProject(SHOP));
    for (const [name, input, advice] of [
      ['search_code', { patern: 'x' }, /"pattern" is missing.*Unknown argument "patern"\. Did you mean pattern\?/],
      ['search_code', { pattern: '(', regex: true }, /unclosed group/],
      ['search_code', { pattern: 'x', limit: 'many' }, /"limit" is invalid: expected number/],
      ['search_code', { pattern: 'x', limit: -1 }, /from 1 to/],
      ['search_code', { pattern: 'x', file_pattern: '../**' }, /outside the project/],
      ['view_file_outline', { file_path: '../x.ts' }, /"success":false.*outside the project/],
      ['view_code_item', { file_path: 'src/cart.ts', node_path: 'Cart.totl' }, /Did you mean Cart\.total/],
      ['read_symbol', {}, /Pass name or qualified_name/],
      ['read_symbol', { name: 'rate', page: 2 }, /no page 2/],
      ['codegraph', { query: 'deps' }, /needs a path/],
      ['codebase_memory', { command: 'drop' }, /expected one of "index_repository"/],
      ['codebase_memory', { command: 'trace_path', arguments: { nam: 'x' } }, /trace_path takes name/],
      ['codebase_memory', { command: 'search_graph', arguments: { name_pattern: '[' } }, /not valid/],
      ['context', { names: ['src'] }, /set action to enable or disable/],
      ['context', { action: 'enable', names: ['sr'] }, /Did you mean src/],
    ])
      expect(await error(name, input)).toMatch(advice);
    expect(await ok('read_symbol', { name: 'rate' })).toContain('1.2');
  });

  test('no tool reveals a secret', async () => {
    const project = makeProject({
      '.env': 'DB_PASS=MADE_UP_ONE\n',
      'db.py': 'def connect(url="postgres://app:MADE_UP_TWO@db.example.test/x"):\n    pass\n',
    });
    const { ok, error } = await connectMcpClient(project);
    const replies = [
      await ok('context', { action: 'enable', names: ['.'], level: 'whole' }),
      await ok('context'),
      await ok('read_symbol', { name: 'connect' }),
      await ok('search_and_read_symbols', { query: 'connect' }),
      await ok('search_code', { pattern: 'pass|PASS', regex: true }),
      await ok('view_file_outline', { file_path: 'db.py' }),
      await error('view_file_outline', { file_path: '.env' }),
    ];
    expect(replies.join('\n')).not.toContain('MADE_UP');
    expect(replies[2]).toContain('[REDACTED]');
  });

  test('a long reply comes in pages under 40 KB, and nothing is lost between them', async () => {
    const methods = Array.from({ length: 1500 }, (_, at) => `  step${at}(naïve: string) { return "${at}"; }\n`);
    const project = makeProject({ 'big.ts': `export class Big {\n${methods.join('')}}\n` });
    const { ok } = await connectMcpClient(project);
    const readPages = async (name, input) => {
      const all = [await ok(name, input)];
      while (all.at(-1).includes(`page: ${all.length + 1}`))
        all.push(await ok(name, { ...input, page: all.length + 1 }));
      expect(all.length).toBeGreaterThan(1);
      for (const page of all) expect(Buffer.byteLength(page)).toBeLessThan(40_000);
      return all;
    };
    const outline = await readPages('view_file_outline', { file_path: 'big.ts' });
    expect(outline.flatMap((page) => JSON.parse(page).symbols.flatMap(({ children }) => children))).toHaveLength(1500);
    const item = await readPages('view_code_item', { file_path: 'big.ts', node_path: 'Big' });
    const pieces = item.map((page) => JSON.parse(page)).flatMap((page) => [page, ...(page.overloads ?? [])]);
    expect(pieces.map(({ source }) => source).join('')).toBe(project.read('big.ts').trimEnd());
    project.ok('enable', 'big.ts');
    const context = await readPages('context', {});
    expect(context.map((page) => page.replace(/\n\[Page .*\]$/, '')).join('')).toBe(project.context());
  });

  test('a refused root causes a tool error and does not stop the server', async () => {
    const { error } = await connectMcpClient({ root: process.env.HOME });
    expect(await error('codegraph', { query: 'summary' })).toMatch(/home folder/);
  });
});

describe('as a process', () => {
  const INITIALIZE = {
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
  };
  const SUMMARY = { method: 'tools/call', params: { name: 'codegraph', arguments: { query: 'summary' } } };

  function start(project, ...flags) {
    const child = spawn(process.execPath, [BIN, 'mcp', ...flags], {
      cwd: project.root,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    onTestFinished(() => child.kill());
    const lines = [];
    createInterface(child.stdout).on('line', (line) => lines.push(line));
    const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    return { child, lines, send };
  }

  test('initialize is answered before any scan, and standard output carries only the protocol', async () => {
    const project = makeProject({ 'tsconfig.json': '{ broken', 'a.ts': "import 'b';\n" });
    const { lines, send } = start(project, '--verbose');
    send({ id: 1, ...INITIALIZE });
    await expect.poll(() => lines.length, LONG_POLL).toBe(1);
    expect(existsSync(project.path('.codebase'))).toBe(false);
    send({ method: 'notifications/initialized' });
    send({ id: 2, ...SUMMARY });
    await expect.poll(() => lines.length, LONG_POLL).toBe(2);
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { jsonrpc: '2.0', id: 1 },
      { jsonrpc: '2.0', id: 2 },
    ]);
    expect(lines[1]).toMatch(/Warning: tsconfig\.json/);
  });

  test('protocol errors have the specified codes, and the server keeps answering', async () => {
    const { child, lines, send } = start(makeProject(SHOP));
    send({ id: 1, ...INITIALIZE });
    child.stdin.write('not json\n{"jsonrpc":"2.0","method":7}\n');
    send({ id: 2, method: 'tools/call', params: { name: 'grep' } });
    send({ id: 3, method: 'resources/read', params: { uri: 'codebase://other' } });
    send({ id: 4, method: 'tools/remove' });
    send({ id: 5, method: 'tools/call', params: {} });
    send({ id: 6, method: 'resources/read', params: {} });
    send({ id: 7, method: 'ping' });
    await expect.poll(() => lines.length, LONG_POLL).toBe(9);
    expect(lines.map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id)).toMatchObject([
      { id: null, error: { code: -32700 } },
      { id: null, error: { code: -32600 } },
      { id: 1, result: {} },
      { id: 2, error: { code: -32602, message: expect.stringContaining('Use one of codegraph') } },
      { id: 3, error: { code: -32002, data: { uri: 'codebase://other' } } },
      { id: 4, error: { code: -32601 } },
      { id: 5, error: { code: -32602 } },
      { id: 6, error: { code: -32602 } },
      { id: 7, result: {} },
    ]);
  });

  test('it exits when its input closes, after answering pending requests, and leaves no lock', async () => {
    const project = makeProject(SHOP);
    const { child, lines, send } = start(project);
    send({ id: 1, ...INITIALIZE });
    send({ id: 2, ...SUMMARY });
    await expect.poll(() => lines.length, LONG_POLL).toBe(2);
    send({ id: 3, ...SUMMARY });
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(lines).toHaveLength(3);
    expect(readdirSync(project.path('.codebase')).filter((name) => name.startsWith('server-'))).toEqual([]);
    expect(project.ok('enable', 'src')).toContain('src');
  });

  test('it exits when its parent is killed while another process holds the pipe', async () => {
    const project = makeProject(SHOP);
    project.sh('mkfifo requests');
    const holder = spawn('sh', ['-c', 'exec cat > requests'], { cwd: project.root });
    onTestFinished(() => holder.kill());
    const parent = spawn('sh', ['-c', '"$0" "$1" mcp < requests & wait', process.execPath, BIN], { cwd: project.root });
    holder.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, ...INITIALIZE })}\n`);
    await once(parent.stdout, 'data');
    parent.kill('SIGKILL');
    // The server shares its parent's output, which ends only when both are gone.
    await once(parent.stdout.resume(), 'end');
    expect(holder.exitCode).toBeNull();
  });
});
