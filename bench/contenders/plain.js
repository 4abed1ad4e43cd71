// What the relay and the BullMQ service share: Fastify in, the same body and signature out through undici.
// Neither validates a report, keeps payment state or logs an attempt.
import { createHmac, hash, randomUUID } from 'node:crypto';
import Fastify from 'fastify';
import { Agent } from 'undici';

export const { port, key, origins, redisPort } = JSON.parse(process.env.BENCH);

const SECRET = 'ab'.repeat(32);
const agent = new Agent({ headersTimeout: 30_000, bodyTimeout: 30_000 });

function deliveryOf({ tenant, type, data: { id, amount, currency, payment_method } }) {
  const eventId = `evt_${hash('sha256', `${tenant}:${id}:${type}`).slice(0, 32)}`;
  const object = { id, object: 'charge', amount, currency, status: 'paid', payment_method, settlement: {} };
  const event = {
    id: eventId,
    object: 'event',
    api_version: '2026-07-23',
    type,
    created_at: new Date(),
    data: { object },
  };
  return { id: randomUUID(), eventId, tenant, type, body: JSON.stringify(event) };
}

export async function post({ id, eventId, tenant, type, body }) {
  const seconds = Math.floor(Date.now() / 1000);
  const headers = {
    'Content-Type': 'application/json',
    'User-Agent': 'Moonip-Webhooks/1.0',
    'X-Moonip-Signature': `t=${seconds},v1=${createHmac('sha256', SECRET).update(`${seconds}.${body}`).digest('hex')}`,
    'X-Moonip-Delivery-Id': id,
    'X-Moonip-Event-Id': eventId,
    'X-Moonip-Event-Type': type,
  };
  const response = await agent.request({ origin: origins[tenant], path: '/ok', method: 'POST', headers, body });
  await response.body.dump();
  if (response.statusCode >= 300) throw new Error(`HTTP ${response.statusCode}`);
}

/** Serves the two report routes. `accept` gets a request's deliveries, and the answer waits for it. */
export function serveReports(accept) {
  const app = Fastify();
  app.addHook('onRequest', (request, reply, done) =>
    request.headers.authorization === `Bearer ${key}` ? done() : reply.code(401).send(),
  );
  async function publish(reports, reply) {
    const deliveries = reports.map(deliveryOf);
    await accept(deliveries);
    reply.code(202);
    return deliveries.map(({ eventId, type }) => ({
      outcome: 'published',
      events: [{ id: eventId, type, deliveries: 1 }],
    }));
  }
  app.post('/admin/v1/events', async ({ body }, reply) => (await publish([body], reply))[0]);
  app.post('/admin/v1/events/batch', async ({ body }, reply) => ({ results: await publish(body.events, reply) }));
  return app.listen({ port, host: '127.0.0.1', backlog: 4096 });
}
