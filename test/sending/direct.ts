import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { LOOPBACK, TargetGuard } from '../../src/outbound/guard.js';
import { Sender } from '../../src/outbound/sender.js';
import { parseTarget } from '../../src/outbound/target.js';
import { TestClock } from '../support/clock.js';

/** A sender without a server around it, for which every name is at 127.0.0.1. */
export function senderForTest({ clock = new TestClock(), ...options } = {}) {
  const guard = new TargetGuard({ allowTargets: LOOPBACK, allowHttp: true, urlLength: 2048 });
  const sender = new Sender({ guard, clock, resolve: async () => ['127.0.0.1'], responseBodyBytes: 100, ...options });
  onTestFinished(() => sender.close());
  const post = (url, headers = {}) => sender.send({ target: parseTarget(url), headers, body: '{}', timeoutMs: 10_000 });
  return { clock, post };
}

/** A server that answers each request with these bytes. `sockets` holds the connections that it has had. */
export async function startRawServer(bytes) {
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket);
    socket.on('data', () => socket.write(bytes)).on('error', () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `http://shop.example:${server.address().port}/`, sockets };
}
