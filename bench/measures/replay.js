import { setTimeout as sleep } from 'node:timers/promises';
import { TENANTS } from '../harness/rig.js';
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
