import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A merchant's server on loopback, closed when the test ends. `receiver.answer` is a status, or a function
 * `(response, received)` that answers, or never does. `requests` holds each `{ url, headers, body, json }`.
 * With `tls`, the options of an HTTPS server, its URL is at shop.example.
 */
export async function startReceiver(answer = 200, { host = '127.0.0.1', tls = undefined } = {}) {
  const arrivals = new EventEmitter().setMaxListeners(0);
  const receiver = {
    url: '',
    answer,
    requests: [],
    /** Waits until this many have arrived in all, and gives them. */
    async received(count) {
      while (receiver.requests.length < count) await once(arrivals, 'request');
      return receiver.requests;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = (tls ? createSecureServer(tls) : createServer()).on('request', async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const isForm = request.headers['content-type'] === 'application/x-www-form-urlencoded';
    const received = {
      url: request.url,
      headers: request.headers,
      body,
      json: JSON.parse((!isForm && body) || 'null'),
    };
    receiver.requests.push(received);
    if (typeof receiver.answer === 'number') response.writeHead(receiver.answer).end();
    else receiver.answer(response, received);
    arrivals.emit('request');
  });
  await once(server.listen(0, host), 'listening');
  const origin = tls ? 'https://shop.example' : `http://${host.includes(':') ? `[${host}]` : host}`;
  receiver.url = `${origin}:${server.address().port}/hooks`;
  onTestFinished(receiver.close);
  return receiver;
}
