import { chargeId, orderId } from '../harness/ids.js';
import { median, TENANTS } from '../harness/rig.js';
import { now } from '../harness/wire.js';

async function readsOf(arauto, number) {
  const tenant = TENANTS[number % TENANTS.length];
  const get = (path) => arauto.call('GET', path, undefined, tenant);
  const [delivery] = (await get(`/v1/webhooks/deliveries?resourceId=${chargeId(number)}`)).data;
  const list = (search) => () => get(`/v1/webhooks/deliveries?${search}`);
  return {
    'List deliveries': list(''),
    'Filter by status (none match)': list('status=FAILED'),
    'Filter by endpoint and type': list(`endpointId=${delivery.endpointId}&eventType=charge.paid&status=DELIVERED`),
    'Filter by type (none match)': list('eventType=payout.paid'),
    'Filter by event id': list(`eventId=${delivery.eventId}`),
    'Filter by order id': list(`externalId=${orderId(number)}`),
    'Events until a date': () => get(`/v1/webhooks/events?until=${delivery.createdAt}`),
    Feed: () => get('/v1/webhooks/feed'),
    Timeline: () => get(`/admin/v1/tenants/${tenant}/timeline?q=${orderId(number)}`),
    Stats: () => get('/v1/webhooks/stats'),
  };
}

async function medianMs(read) {
  const times = [];
  for (let call = 0; call < 100; call++) {
    const startedAt = now();
    await read();
    times.push(now() - startedAt);
  }
  return median(times);
}

/** Throughput and reads with 100,000 stored deliveries, and with 1,000,000. The rounds of throughput pass through that size. */
export async function growth({ rig, rounds, sized, note }, arauto) {
  const [single, batched] = [sized(10_000), sized(20_000)];
  let stored = 0;
  let probe;
  for (const [size, label] of [
    [100_000, '100,000'],
    [1_000_000, '1,000,000'],
  ]) {
    const count = Math.max(sized(10_000), sized(size) - stored - (rounds * (single + batched)) / 2);
    const { first } = await rig.deliver(arauto, { count: Math.ceil(count / 100) * 100, perRequest: 100 });
    probe ??= first + sized(9000);
    await rig.deliver(arauto, { count: single / 2 });
    for (let round = 0; round < rounds; round++) {
      note(
        `Deliveries a second, 1 a request, ${label} stored`,
        (await rig.deliver(arauto, { count: single })).perSecond,
      );
      note(
        `Deliveries a second, 100 a request, ${label} stored`,
        (await rig.deliver(arauto, { count: batched, perRequest: 100 })).perSecond,
      );
    }
    stored += count + single / 2 + rounds * (single + batched);
    for (const [title, read] of Object.entries(await readsOf(arauto, probe))) {
      await medianMs(read);
      for (let round = 0; round < rounds; round++) note(`${title}, ${label} stored, ms`, await medianMs(read));
    }
  }
  note('Size with 1,000,000 stored, MB', await arauto.sizeMb());
}
