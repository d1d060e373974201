// A server is a running pane, `watch` or MCP server. It already watches the project, so a request to it is much cheaper
// than opening the project. A call is three lines of JSON: the server's greeting, the request and the answer.
// A caller that is still loading can send `SCAN_LINE` ahead, so that the server compares the disk in the meantime.
import { mkdirSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { getErrorCode } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { readLines } from '../base/read-lines.js';
import { settlesWithin } from '../base/serial-task.js';
import { PROTOCOL_VERSION, type RequestHandlers, type ServerCaller, type ServerRequests } from './requests.js';
import { createServerAddress, listServerAddresses, removeServerAddress, type ServerAddress } from './server-address.js';

/** A server that takes longer to greet is suspended or overloaded. */
const GREETING_TIMEOUT_MS = 400;
const ANSWER_TIMEOUT_MS = 5000;
const SCAN_LINE = 'scan';
const CONNECT_AHEAD_TIMEOUT_MS = 50;

/** A connection on which a server has been asked to scan, and that has not carried a request yet. */
export interface EarlyConnection {
  address: string;
  socket: Socket;
}

const earlyConnections = new Map<string, Socket>();

/** Starts answering requests about a session on a local socket. If it cannot listen, it does nothing. */
export async function startServer(
  sessionFolder: string,
  handlers: RequestHandlers,
  scan?: () => Promise<void>,
): Promise<{ close(): void }> {
  const callers = new Set<Socket>();
  const server = loadNet().createServer((socket) => {
    callers.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => callers.delete(socket));
    socket.write(`${formatGreeting(sessionFolder)}\n`);
    const caller: ServerCaller = { hasLeft: () => !socket.readable };
    readSocketLines(socket, (line) => {
      if (line === SCAN_LINE) {
        caller.earlyScan = scan?.();
        // A failure is reported to the request, if one follows.
        caller.earlyScan?.catch(() => undefined);
        return;
      }
      handleRequestLine(line, handlers, caller).then(
        (answer) => socket.end(`${JSON.stringify(answer)}\n`),
        () => socket.destroy(),
      );
    });
  });
  let address: ServerAddress | undefined;
  const close = (): void => {
    process.off('exit', close);
    server.close();
    for (const socket of callers) socket.destroy();
    if (address) removeServerAddress(address);
  };
  try {
    address = createServerAddress(sessionFolder);
    const { socket, file } = address;
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(socket, resolve).unref());
    mkdirSync(sessionFolder, { recursive: true });
    writeFileSync(file, socket, { flag: 'wx' });
    process.on('exit', close);
  } catch {
    // Hooks work without a server, only more slowly.
    close();
  }
  return { close };
}

/** Connects to a server of the session, if there is one, and asks it to scan the disk for the request that will follow. */
export async function connectAhead(sessionFolder: string): Promise<EarlyConnection | undefined> {
  const [{ socket: address } = {}] = listServerAddresses(sessionFolder);
  if (address === undefined) return undefined;
  const socket = loadNet()
    .connect(address)
    .on('error', () => socket.destroy());
  await settlesWithin(new Promise((resolve) => socket.write(`${SCAN_LINE}\n`, resolve)), CONNECT_AHEAD_TIMEOUT_MS);
  return { address, socket };
}

/** Makes the next request to that server use the connection. It may have been opened by another bundle's copy of this file. */
export function adoptConnection({ address, socket }: EarlyConnection): void {
  earlyConnections.set(address, socket);
}

/** Sends a request to a running server of the session. Returns undefined if none answers in time. */
export async function requestFromServer<Name extends keyof ServerRequests>(
  sessionFolder: string,
  name: Name,
  request: ServerRequests[Name]['request'],
  timeoutMs: number = ANSWER_TIMEOUT_MS,
): Promise<ServerRequests[Name]['answer'] | undefined> {
  const line = JSON.stringify({ name, request });
  for (const address of listServerAddresses(sessionFolder)) {
    const outcome = await callServer(address.socket, formatGreeting(sessionFolder), line, timeoutMs);
    if (typeof outcome === 'object') return JSON.parse(outcome.line);
    if (outcome === 'busy') return undefined;
    if (outcome === 'gone') removeServerAddress(address);
  }
  return undefined;
}

/** Lets a caller reject a server of another version, or one whose address was copied along with the project. */
function formatGreeting(sessionFolder: string): string {
  return JSON.stringify({ protocol: PROTOCOL_VERSION, sessionFolder });
}

async function handleRequestLine(line: string, handlers: RequestHandlers, caller: ServerCaller): Promise<unknown> {
  const { name, request } = JSON.parse(line);
  if (!Object.hasOwn(handlers, name)) throw new Error(`Unknown request "${name}".`);
  return handlers[name as keyof RequestHandlers](request as never, caller);
}

/** `gone`: nothing listens. `silent`: no valid greeting, or the call broke off. `busy`: the answer took too long. */
type ServerCallOutcome = { line: string } | 'gone' | 'silent' | 'busy';

function callServer(address: string, greeting: string, request: string, timeoutMs: number): Promise<ServerCallOutcome> {
  return new Promise((resolve) => {
    const early = earlyConnections.get(address);
    earlyConnections.delete(address);
    const socket = early?.writable ? early : loadNet().connect(address);
    let timer = setTimeout(() => finish('silent'), GREETING_TIMEOUT_MS);
    let greeted = false;
    function finish(outcome: ServerCallOutcome): void {
      clearTimeout(timer);
      socket.destroy();
      resolve(outcome);
    }
    readSocketLines(socket, (line) => {
      if (greeted || line !== greeting) return finish(greeted ? { line } : 'silent');
      greeted = true;
      clearTimeout(timer);
      timer = setTimeout(() => finish('busy'), timeoutMs);
      socket.write(`${request}\n`);
    });
    socket.on('close', () => finish('silent'));
    socket.on('error', (error) =>
      finish(['ENOENT', 'ECONNREFUSED'].includes(getErrorCode(error) ?? '') ? 'gone' : 'silent'),
    );
  });
}

/** Loaded on first use, which a command with no server to call never reaches. */
function loadNet(): typeof import('node:net') {
  return process.getBuiltinModule('node:net');
}

function readSocketLines(socket: Socket, onLine: (line: string) => void): void {
  readLines(socket, onLine, LIMITS.replyBytes);
}
