import { withContender } from '../contenders/index.js';
import { chargeId, orderId } from '../harness/ids.js';
import { median, quantile, TENANTS } from '../harness/rig.js';
import { timed } from '../harness/wire.js';
import { erase } from './upkeep.js';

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

/** Stores that many payments: 5% of them for 1,900 small tenants, and the rest for the usual 100. Gives their numbers. */
async function fill({ rig, sized }, arauto, payments) {
  const small = Array.from({ length: sized(2000) - TENANTS.length }, (_, index) => `small${index}`);
  for (let at = 0; at < small.length; at += 20)
    await Promise.all(small.slice(at, at + 20).map((id, index) => arauto.addTenant(id, [`${rig.origins[index]}/ok`])));
  await rig.deliver(arauto, { count: sized(payments * 0.05), tenants: small, perRequest: 100 });
  const count = sized(payments * 0.95);
  return { count, first: (await rig.deliver(arauto, { count, perRequest: 100 })).first };
}

/** The two servers take turns call by call, so that a change in the machine's speed meets both. */
async function compareReads(note, small, large) {
  for (const title of Object.keys(small)) {
    const [few, many] = [[], []];
    for (let call = 0; call < 150; call++) {
      few.push(await timed(small[title]));
      many.push(await timed(large[title]));
    }
    note(`${title}, 1,000,000 stored, ms`, median(many));
    note(`${title}, against 100,000`, median(many) / median(few));
  }
}

/** Each call looks for another payment. */
async function searchAll({ rig, note }, arauto, { first, count }) {
  const paths = {
    'Search by order id': (number) => `search?q=${orderId(number)}`,
    "Search by an order id's last part": (number) => `search?q=${orderId(number).split(/[-_]/).at(-1)}`,
    'Search by charge id': (number) => `search?q=${chargeId(number)}`,
    'Search by a store, which gives 100 payments': (number) => `search?q=${number % 40}`,
    'Find tenants by name': () => 'tenants?q=small99',
    'List all deliveries': () => 'deliveries',
    'List all deliveries of one order': (number) => `deliveries?externalId=${orderId(number)}`,
    'List all deliveries to one host': () => `deliveries?host=${new URL(rig.origins[0]).host}`,
  };
  for (const [title, pathOf] of Object.entries(paths)) {
    const times = [];
    for (let call = 0; call < 40; call++) {
      const path = `/admin/v1/${pathOf(first + Math.floor((count * call) / 40))}`;
      times.push(
        await timed(async () => {
          if ((await arauto.call('GET', path)).data.length === 0) throw new Error(`${path} found nothing`);
        }),
      );
    }
    note(`${title}, median of 40, ms`, median(times));
    note(`${title}, slowest of 40, ms`, quantile(times, 1));
  }
}

async function compare(run, small, large) {
  const { rig, rounds, sized, note } = run;
  const [few, many] = [await fill(run, small, 100_000), await fill(run, large, 1_000_000)];
  note('Size with 1,000,000 stored, MB', await large.sizeMb());
  const probe = ({ first, count }) => first + count / 2;
  await compareReads(note, await readsOf(small, probe(few)), await readsOf(large, probe(many)));
  await searchAll(run, large, many);
  for (let round = 0; round < rounds; round++) {
    const perSecond = async (arauto) => (await rig.deliver(arauto, { count: sized(6000) })).perSecond;
    note(
      'Deliveries a second with 1,000,000 stored, against 100,000',
      (await perSecond(large)) / (await perSecond(small)),
    );
  }
  await erase(run, large, many);
}

/** A server with 1,000,000 stored payments of 2,000 tenants, beside one with 100,000. */
export const growth = (run, small, name) => withContender(name, run.rig, (large) => compare(run, small, large));
