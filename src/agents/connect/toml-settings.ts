import { parse } from 'smol-toml';
import { messageOf } from '../../base/errors.js';
import { fieldsOf } from '../payload.js';
import { lineEndOf } from './json-text.js';
import { SERVER_NAME, type ServerCommand, SIGNATURE } from './wiring.js';

const HEADER = `[mcp_servers.${SERVER_NAME}] # ${SIGNATURE}`;

/** Adds our server's table, in place of an older one. A server of the user's under that name is left as it is. */
export function addServer(original: string, { command, args }: ServerCommand): string {
  const present = serverIn(original);
  if (present && !original.includes(HEADER)) return original;
  if (JSON.stringify([present?.command, present?.args]) === JSON.stringify([command, args])) return original;

  const text = removeServer(original);
  const eol = lineEndOf(text);
  const list = args.map((arg) => JSON.stringify(arg)).join(', ');
  const table = [HEADER, `command = ${JSON.stringify(command)}`, `args = [${list}]`].join(eol);
  const body = text.replace(/(\r?\n)+$/, '');
  const changed = body === '' ? table + eol + text : body + eol + eol + table + text.slice(body.length);
  // An inline `mcp_servers = {…}` cannot be added to.
  serverIn(changed);
  return changed;
}

/** The inverse of `addServer`. Keys and tables that were since added to our server go with it. */
export function removeServer(text: string): string {
  serverIn(text);
  const start = text.indexOf(HEADER);
  if (start === -1) return text;
  let end = start + HEADER.length;
  const afterHeader = end;
  for (const { 0: line, index } of text.slice(afterHeader).matchAll(/[^\r\n]+/g)) {
    const content = line.trim();
    if (content.startsWith('[') && !content.startsWith(`[mcp_servers.${SERVER_NAME}.`)) break;
    if (content !== '' && !content.startsWith('#')) end = afterHeader + index + line.length;
  }
  if (start === 0) return text.slice(end).replace(/^\r?\n/, '');
  return text.slice(0, start).replace(/(\r?\n){1,2}$/, '') + text.slice(end);
}

export function hasForeignServer(text: string): boolean {
  return serverIn(text) !== undefined && !text.includes(HEADER);
}

function serverIn(text: string): Readonly<Record<string, unknown>> | undefined {
  try {
    const server = fieldsOf(parse(text, { integersAsBigInt: 'asNeeded' }).mcp_servers)[SERVER_NAME];
    return server === undefined ? undefined : fieldsOf(server);
  } catch (error) {
    throw new SyntaxError(messageOf(error).split('\n')[0]);
  }
}
