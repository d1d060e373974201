import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { adoptConnection, connectAhead, requestFromServer, startServer } from '../../src/agents/server.js';
import { createServerAddress, removeServerAddress } from '../../src/agents/server-address.js';
import { makeProject } from '../support/project.js';

const requestRevision = (folder) => requestFromServer(folder, 'revision', null);

async function serve(folder, getRevision) {
  const server = await startServer(folder, { revision: getRevision, prompt: async (request) => request });
  onTestFinished(server.close);
  return server;
}

test('each request is answered separately, on a private socket that is removed on close', async () => {
  const { root, path } = makeProject();
  let requests = 0;
  const server = await serve(root, async () => `r${++requests}`);
  expect([await requestRevision(root), await requestRevision(root)]).toEqual(['r1', 'r2']);

  const socketFolder = dirname(readFileSync(path(readdirSync(root)[0]), 'utf8'));
  expect(statSync(socketFolder).mode & 0o077).toBe(0);
  server.close();
  expect([readdirSync(root), existsSync(socketFolder), await requestRevision(root)]).toEqual([[], false, undefined]);
});

test('a scan that was asked for ahead serves only the next request of that caller', async () => {
  const { root } = makeProject();
  let scans = 0;
  const revision = async (_, { earlyScan }) => `scan ${await earlyScan}`;
  onTestFinished((await startServer(root, { revision }, async () => ++scans)).close);
  const connection = await connectAhead(root);
  await expect.poll(() => scans).toBe(1);
  expect(await requestRevision(root)).toBe('scan undefined');
  adoptConnection(connection);
  expect([await requestRevision(root), await requestRevision(root)]).toEqual(['scan 1', 'scan undefined']);
});

test('if one of two servers fails, the other answers', async () => {
  const { root } = makeProject();
  await serve(root, () => Promise.reject(new Error('broken')));
  await serve(root, async () => 'r');
  expect(await requestRevision(root)).toBe('r');
});

test('a request to a server that never answers times out', async () => {
  const { root } = makeProject();
  await serve(root, () => new Promise(() => {}));
  expect(await requestRevision(root)).toBeUndefined();
});

test("a copy of the project does not use the original's server", async () => {
  const [original, copy] = [makeProject(), makeProject()];
  await serve(original.root, async () => 'r');
  cpSync(original.root, copy.root, { recursive: true });
  expect([await requestRevision(copy.root), await requestRevision(original.root)]).toEqual([undefined, 'r']);
});

test('an address that names an ordinary file is neither used nor removed', async () => {
  const elsewhere = makeProject({ 'codebase-tui-abc/server': 'mine' });
  const { root } = makeProject({ 'server-abc': elsewhere.path('codebase-tui-abc/server') });
  expect(await requestRevision(root)).toBeUndefined();
  expect(elsewhere.read('codebase-tui-abc/server')).toBe('mine');
});

test('a request and its answer may be long, and an unknown request gets no answer', async () => {
  const { root } = makeProject();
  await serve(root, async () => 'r');
  const request = { text: 'é😀\n'.repeat(100_000) };
  expect(await requestFromServer(root, 'prompt', request)).toEqual(request);
  for (const name of ['later', 'constructor']) expect(await requestFromServer(root, name, null)).toBeUndefined();
});

test('a server of another protocol is not sent the request', async () => {
  const { root } = makeProject();
  const address = createServerAddress(root);
  const received = [];
  const other = createServer((socket) => {
    socket
      .on('data', (chunk) => received.push(chunk))
      .write(`${JSON.stringify({ protocol: 99, sessionFolder: root })}\n"r"\n`);
  });
  await once(other.listen(address.socket), 'listening');
  onTestFinished(() => other.close() && removeServerAddress(address));
  writeFileSync(address.file, address.socket);
  expect([await requestRevision(root), received, existsSync(address.file)]).toEqual([undefined, [], true]);
});
