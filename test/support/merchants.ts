import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { ok, startArauto } from './arauto.js';
import { TestClock } from './clock.js';
import { startReceiver } from './receiver.js';

/** One server on a TestClock for a whole suite. `options` may be a function, which runs when the suite starts. */
export function suiteServer(options = {}) {
  const arauto = { clock: new TestClock() };
  beforeAll(async () => {
    const given = typeof options === 'function' ? await options() : options;
    Object.assign(arauto, await startArauto({ clock: arauto.clock, ...given }));
  });
  afterAll(() => arauto.stop?.());
  return arauto;
}

/** A tenant with one endpoint at `url`, for `events` or else for its whole catalog. Its retries end with the test. */
export async function merchantAt(arauto, url, { brand, events, mode } = {}) {
  const tenant = await arauto.createTenant({ brand });
  onTestFinished(() => ok(arauto.admin('PATCH', `/admin/v1/tenants/${tenant.id}`, { status: 'SUSPENDED' })));
  const names = events ?? (await ok(tenant.live('GET', '/v1/webhooks/event-catalog'))).map(({ name }) => name);
  const endpoint = await tenant.addEndpoint(url, names, { mode });
  const pay = (id = 'ch_1') => tenant.publish('charge.paid', { id, amount: 1000 });
  /** The newest delivery with its log, once all that is due has been tried. */
  async function lastDelivery() {
    await arauto.idle();
    const [{ id }] = await tenant.deliveries();
    return ok(tenant.live('GET', `/v1/webhooks/deliveries/${id}`));
  }
  return { ...tenant, endpoint, pay, lastDelivery };
}

/** The same, with a receiver that gives `answer`. */
export async function merchantWithReceiver(arauto, { answer, ...options } = {}) {
  const receiver = await startReceiver(answer);
  const merchant = await merchantAt(arauto, receiver.url, options);
  /** Publishes a report, and gives the requests that it caused. */
  async function arrivalsOf(...report) {
    const before = receiver.requests.length;
    await merchant.publish(...report);
    await arauto.idle();
    return receiver.requests.slice(before);
  }
  return { ...merchant, receiver, arrivalsOf };
}
