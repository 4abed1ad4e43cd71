import { setTimeout as sleep } from 'node:timers/promises';
import { chargeId, orderId } from '../harness/ids.js';
import { median, quantile, TENANTS } from '../harness/rig.js';
import { now } from '../harness/wire.js';

const NEIGHBOURS = TENANTS.slice(1);

async function until(isTrue) {
  while (!(await isTrue())) await sleep(200);
}

/** One tenant's 200,000 deliveries are replayed by a job, with a restart halfway, while the others get 200 payments a second. */
export async function replayJob({ rig, sized, note }, arauto) {
  const [tenant] = TENANTS;
  const count = sized(200_000);
  const stats = () => arauto.call('GET', '/v1/webhooks/stats', undefined, tenant);
  const isAllDelivered = async () => (await stats()).DELIVERED === count;
  const attempts = async () =>
    (await arauto.call('GET', '/v1/webhooks/overview', undefined, tenant)).endpoints[0].delivered;
  const neighboursP99 = async () =>
    (await rig.deliver(arauto, { count: 400, tenants: NEIGHBOURS, perSecond: 200 })).p99;
  await rig.deliver(arauto, { count, tenants: [tenant], perRequest: 100 });
  await until(isAllDelivered);
  await neighboursP99();
  note("Other tenants' p99 before the replay, ms", await neighboursP99());

  const startedAt = now();
  const starting = arauto.call('POST', '/admin/v1/replays', { tenant, status: 'DELIVERED' });
  const noteP99 = async () => note("Other tenants' p99 in each 2 s of a replay of 200,000, ms", await neighboursP99());
  const [{ id }] = await Promise.all([
    starting.finally(() => note('Until the job is accepted, ms', now() - startedAt)),
    noteP99(),
  ]);
  const progress = () => arauto.call('GET', `/admin/v1/replays/${id}`);
  while ((await progress()).replayed < count / 4) await noteP99();
  note('Queued before the restart, %', ((await progress()).replayed / count) * 100);
  await arauto.restart({});
  while ((await progress()).status === 'running' || !(await isAllDelivered())) await noteP99();
  note('Until all are delivered again, s', (now() - startedAt) / 1000);

  await sleep(2000);
  const [{ replayed }, sent] = [await progress(), (await attempts()) - count];
  if (replayed !== count || sent !== count) throw new Error(`Of ${count}, ${replayed} were queued and ${sent} sent`);
}

/** Searches and listings over 2,000 tenants and 1,000,000 payments. Each call looks for another payment. */
export async function searchAll({ rig, sized, note }, arauto) {
  const tenants = [...TENANTS];
  while (tenants.length < sized(2000)) {
    const more = Array.from({ length: 20 }, (_, index) => `more${tenants.length + index}`);
    await Promise.all(more.map((id, index) => arauto.addTenant(id, [`${rig.origins[index]}/ok`])));
    tenants.push(...more);
  }
  const count = sized(1_000_000);
  const { first } = await rig.deliver(arauto, { count, tenants, perRequest: 100 });
  const paths = {
    'Search by order id': (number) => `search?q=${orderId(number)}`,
    "Search by an order id's last part": (number) => `search?q=${orderId(number).split(/[-_]/).at(-1)}`,
    'Search by charge id': (number) => `search?q=${chargeId(number)}`,
    'Search by a store, which gives 100 payments': (number) => `search?q=${number % 40}`,
    'Find tenants by name': () => `tenants?q=${tenants.at(-1)}`,
    'List all deliveries': () => 'deliveries',
    'List all deliveries of one order': (number) => `deliveries?externalId=${orderId(number)}`,
    'List all deliveries to one host': () => `deliveries?host=${new URL(rig.origins[0]).host}`,
  };
  for (const [title, pathOf] of Object.entries(paths)) {
    const times = [];
    for (let call = 0; call < 40; call++) {
      const path = `/admin/v1/${pathOf(first + Math.floor((count * call) / 40))}`;
      const startedAt = now();
      const { data } = await arauto.call('GET', path);
      times.push(now() - startedAt);
      if (data.length === 0) throw new Error(`${path} found nothing`);
    }
    note(`${title}, among 2,000 tenants and 1,000,000 payments, median ms`, median(times));
    note(`${title}, slowest of 40, ms`, quantile(times, 1));
  }
}
