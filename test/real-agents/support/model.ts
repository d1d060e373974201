import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { PROTOCOLS } from './protocols.js';

/** A model server that records each turn's request and says "ok", or calls the tool that it was told to. */
export async function startModel(socket) {
  const turns = [];
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    const protocol = PROTOCOLS.find(({ path }) => path.test(request.url));
    if (!protocol) {
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"input_tokens":1,"totalTokens":1}');
      return;
    }
    // A request without tools is a side request, for a title or a summary.
    const isTurn = body.tools?.length > 0;
    if (isTurn) turns.push(body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of protocol.events(isTurn ? calls.shift() : undefined, `call_${turns.length}`)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(socket), 'listening');
  return {
    turns,
    /** All text of the latest turn's request, without the definitions of tools. */
    lastRequest: () => textsOf({ ...turns.at(-1), tools: [] }).join('\n'),
    willCall: (call) => calls.push(call),
    close: () => server.close().closeAllConnections(),
  };
}

function textsOf(value) {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsOf) : [];
}
