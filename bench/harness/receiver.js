// The merchants' servers, in a process of their own. /ok answers at once, /slow after 200 ms, and /hang never.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createSecureContext, TLSSocket } from 'node:tls';
import { numberIn } from './ids.js';
import { now, onMessages, serveParent } from './wire.js';

const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';
const OK_AND_CLOSE = 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok';
const SILENCE_MS = 60_000;
const watches = new Set();

function note(request) {
  const number = numberIn(request);
  if (!/-signature: t=\d+,v1=\w{64}/i.test(request)) throw new Error('A delivery was not signed');
  for (const watch of watches) {
    const index = number - watch.first;
    if (!(index >= 0 && index < watch.count) || watch.receivedAt[index] > 0) continue;
    watch.receivedAt[index] = now();
    if (--watch.missing === 0) watch.end();
  }
}

function onConnection(socket, closes) {
  socket.on('error', () => {});
  onMessages(socket, (request) => {
    if (request.startsWith('POST /hang')) return;
    note(request);
    if (request.startsWith('POST /slow')) setTimeout(() => socket.write(OK, 'latin1'), 200);
    else if (closes) socket.end(OK_AND_CLOSE, 'latin1');
    else socket.write(OK, 'latin1');
  });
}

/** When each of these reports arrived. It gives up once none has arrived for a minute. */
function receive({ first, count }) {
  return new Promise((resolve) => {
    const watch = { first, count, missing: count, receivedAt: new Float64Array(count) };
    let missingBefore = count;
    const patience = setInterval(() => {
      if (watch.missing === missingBefore) watch.end();
      missingBefore = watch.missing;
    }, SILENCE_MS);
    watch.end = () => {
      clearInterval(patience);
      watches.delete(watch);
      resolve({ receivedAt: watch.receivedAt, missing: watch.missing });
    };
    watches.add(watch);
  });
}

/**
 * A port stands for a merchant's host: each gets connections of its own. With `tls` it speaks HTTPS, and gives session
 * tickets as web servers do by default.
 */
async function listen({ count, tls, closes }) {
  const servers = Array.from({ length: count }, () => {
    const secureContext = tls && createSecureContext(tls);
    const accept = (socket) =>
      onConnection(tls ? new TLSSocket(socket, { isServer: true, secureContext }) : socket, closes);
    return createServer({ noDelay: true }, accept).listen({ port: 0, host: '127.0.0.1', backlog: 4096 });
  });
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return servers.map((server) => `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`);
}

serveParent({ listen, receive });
