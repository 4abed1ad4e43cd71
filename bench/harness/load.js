// The load generator, in a process of its own.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { chargeId, orderId } from './ids.js';
import { now, onMessages, serveParent } from './wire.js';

function reportOf(tenants, number) {
  const order = orderId(number);
  const data = `{"id":"${chargeId(number)}","amount":${1000 + (number % 9000)},"currency":"BRL","payment_method":"pix","external_id":"${order}","metadata":{"order_id":"${order}"}}`;
  return `{"tenant":"${tenants[number % tenants.length]}","type":"charge.paid","data":${data}}`;
}

function requestOf({ key, tenants, perRequest }, first) {
  const reports = Array.from({ length: perRequest }, (_, index) => reportOf(tenants, first + index));
  const [path, body] = perRequest === 1 ? ['', reports[0]] : ['/batch', `{"events":[${reports}]}`];
  const head = `POST /admin/v1/events${path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer ${key}\r\nContent-Type: application/json`;
  return `${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
}

/**
 * Sends `count` reports: as fast as `connections` are answered, or `perSecond`. A steady report counts as sent when its
 * turn comes, even if every connection is busy then, so a stall cannot hide its own delay.
 */
async function send(load) {
  const { port, first, count, perRequest, connections, perSecond } = load;
  const sentAt = new Float64Array(count);
  const free = [];
  let [released, written, answered] = [perSecond ? 0 : count, 0, 0];
  let finish;
  const finished = new Promise((resolve) => {
    finish = resolve;
  });
  const pump = () => {
    for (; free.length > 0 && written < released; written += perRequest) {
      if (!perSecond) sentAt.fill(now(), written, written + perRequest);
      free.shift().write(requestOf(load, first + written), 'latin1');
    }
  };
  const sockets = Array.from({ length: connections }, () => connect(port, '127.0.0.1'));
  for (const socket of sockets) {
    onMessages(socket, (answer) => {
      if (!answer.startsWith('HTTP/1.1 202') || answer.includes('"rejected"'))
        throw new Error(`A report was refused: ${answer.slice(0, 600)}`);
      answered += perRequest;
      free.push(socket);
      if (answered === count) finish();
      else pump();
    });
  }
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));
  free.push(...sockets);
  pump();
  for (const startedAt = now(); released < count; await sleep(1)) {
    const due = Math.min(count, Math.floor(((now() - startedAt) * perSecond) / 1000));
    sentAt.fill(now(), released, due);
    released = due;
    pump();
  }
  await finished;
  for (const socket of sockets) socket.destroy();
  return sentAt;
}

serveParent({ send });
