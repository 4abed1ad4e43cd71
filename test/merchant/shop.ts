import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { ADMIN_KEY, clientOf, ok, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

export const API = '/v1/webhooks';
export const PAID = ['charge.paid'];
export const ERROR_FIELDS = ['statusCode', 'error', 'code', 'message', 'requestId'];

/** A tenant, with shortcuts that must succeed. They use the admin key, so they also work while it is suspended. */
export async function openShop(arauto, fields) {
  const tenant = await arauto.createTenant(fields);
  const acting = clientOf(arauto.url, ADMIN_KEY, { 'x-arauto-tenant': tenant.id });
  const operate = (method, path, body) => arauto.admin(method, `/admin/v1/tenants/${tenant.id}${path}`, body);
  const get = (path) => ok(acting('GET', API + path));
  const post = (path, body) => ok(acting('POST', API + path, body));
  let charges = 0;
  const nextCharge = (data) => ({ id: `ch_${++charges}`, amount: 1000, ...data });
  return {
    ...tenant,
    acting,
    operate,
    get,
    post,
    setStatus: (status) => ok(operate('PATCH', '', { status })),
    change: ({ id }, changes) => ok(acting('PATCH', `${API}/endpoints/${id}`, changes)),
    remove: ({ id }) => ok(acting('DELETE', `${API}/endpoints/${id}`)),
    read: ({ id }) => get(`/deliveries/${id}`),
    sentTo: async ({ id }) => (await get(`/deliveries?limit=100&endpointId=${id}`)).data,
    /** An endpoint with a receiver of its own. */
    async listen(answer = 200, events = PAID, settings = {}) {
      const receiver = await startReceiver(answer);
      return Object.assign(receiver, await post('/endpoints', { url: receiver.url, events, ...settings }));
    },
    async importEndpoint(answer, events, settings) {
      const receiver = await startReceiver(answer);
      return Object.assign(
        receiver,
        await ok(operate('POST', '/endpoints', { url: receiver.url, events, ...settings })),
      );
    },
    /** Reports a new paid charge, and gives its event's id. */
    pay: async (data, rest) => (await tenant.publish('charge.paid', nextCharge(data), rest)).events[0].id,
    async payMany(count) {
      const ids = [];
      while (ids.length < count) {
        const events = Array.from({ length: Math.min(500, count - ids.length) }, () => ({
          tenant: tenant.id,
          type: 'charge.paid',
          data: nextCharge(),
        }));
        const { results } = await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
        ids.push(...results.map((result) => result.events[0].id));
      }
      return ids;
    },
  };
}

/** A suite on both databases, whose tests share a server on a TestClock. `body` gets it, started before the first test. */
export function withArauto(title, body, options = {}) {
  onBothDatabases(title, (database) => {
    const arauto = {
      clock: new TestClock(),
      database,
      async shop(fields) {
        const shop = await openShop(arauto, fields);
        // Or its retries would reach a later test's receiver on the same port.
        onTestFinished(() => shop.setStatus('SUSPENDED'));
        return shop;
      },
    };
    beforeAll(async () => {
      Object.assign(arauto, await startArauto({ database, clock: arauto.clock, ...options }));
    });
    afterAll(() => arauto.stop());
    body(arauto);
  });
}

/** The body of an answer that must be this error. */
export async function refused(answering, statusCode, code) {
  const { status, body, text, headers } = await answering;
  expect(status, text).toBe(statusCode);
  expect(body).toMatchObject({ statusCode, code, requestId: headers.get('x-request-id') });
  expect(Object.keys(body)).toEqual(expect.arrayContaining(ERROR_FIELDS));
  return body;
}

/** A receiver's answer that waits until the test gives it a status. */
export function heldAnswer() {
  let release: (status: number) => void;
  const released = new Promise<number>((resolve) => {
    release = resolve;
  });
  return { release, answer: (response) => released.then((status) => response.writeHead(status).end()) };
}

export const idsOf = (items) => items.map(({ id }) => id);
export const eventsAt = (receiver) => receiver.requests.map(({ headers }) => headers['x-moonip-event-id']);
export const deliveriesAt = (receiver) => receiver.requests.map(({ headers }) => headers['x-moonip-delivery-id']);
