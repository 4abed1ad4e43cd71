// The load generator, in a process of its own.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { chargeId, endToEndId, orderId, txid } from './ids.js';
import { now, onMessages, serveParent } from './wire.js';

const centsOf = (number) => 1000 + (number % 9000);

const documentOf = (number) => String(10_000_000_000 + number * 7919);

/** About 450 bytes, as a gateway sends it. */
function reportOf({ tenants, type = 'charge.paid' }, number) {
  const order = orderId(number);
  const customer = `{"name":"Cliente Exemplo ${number}","email":"cliente${number}@example.com","document":"${documentOf(number)}"}`;
  const settlement = type === 'charge.paid' ? `,"end_to_end_id":"${endToEndId(number)}"` : '';
  const data = `{"id":"${chargeId(number)}","amount":${centsOf(number)},"currency":"BRL","payment_method":"pix","external_id":"${order}","customer":${customer},"metadata":{"order_id":"${order}","store":"${number % 40}"},"pix":{"txid":"${txid(number)}"}${settlement}}`;
  return `{"tenant":"${tenants[number % tenants.length]}","type":"${type}","data":${data}}`;
}

const callbackOf = (number) =>
  `{"pix":[{"endToEndId":"${endToEndId(number)}","txid":"${txid(number)}","valor":"${(centsOf(number) / 100).toFixed(2)}","horario":"${new Date().toISOString()}","pagador":{"cpf":"${documentOf(number)}","nome":"Cliente Exemplo ${number}"}}]}`;

function pathAndBody(load, first) {
  if (load.callbackPath) return [load.callbackPath, callbackOf(first)];
  if (load.perRequest === 1) return ['/admin/v1/events', reportOf(load, first)];
  const reports = Array.from({ length: load.perRequest }, (_, index) => reportOf(load, first + index));
  return ['/admin/v1/events/batch', `{"events":[${reports}]}`];
}

function requestOf(load, first) {
  const [path, body] = pathAndBody(load, first);
  const head = `POST ${path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer ${load.key}\r\nContent-Type: application/json`;
  return `${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
}

/** After it, the server has accepted the connection, as it has those in a backend's pool. */
function firstAnswerOn(socket) {
  socket.write('HEAD /healthz HTTP/1.1\r\nHost: bench\r\n\r\n');
  return once(socket, 'data');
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
  await Promise.all(sockets.map((socket) => (load.keptOpen ? firstAnswerOn(socket) : once(socket, 'connect'))));
  for (const socket of sockets) {
    onMessages(socket, (answer) => {
      if (!answer.startsWith('HTTP/1.1 20') || answer.includes('"rejected"'))
        throw new Error(`A report was refused: ${answer.slice(0, 600)}`);
      answered += perRequest;
      free.push(socket);
      if (answered === count) finish();
      else pump();
    });
  }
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
