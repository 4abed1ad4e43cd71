import { setTimeout as sleep } from 'node:timers/promises';
import { bystanders } from '../harness/bystanders.js';
import { TENANTS } from '../harness/rig.js';
import { now } from '../harness/wire.js';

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
  const others = bystanders(rig, arauto, TENANTS.slice(1));
  await rig.deliver(arauto, { count, tenants: [tenant], perRequest: 100 });
  await until(isAllDelivered);
  await others.watch(6);
  others.noteWaits(note, 'before the replay');

  const startedAt = now();
  const starting = arauto.call('POST', '/admin/v1/replays', { tenant, status: 'DELIVERED' });
  const [{ id }] = await Promise.all([
    starting.finally(() => note('Until the job is accepted, ms', now() - startedAt)),
    others.watch(3),
  ]);
  const progress = () => arauto.call('GET', `/admin/v1/replays/${id}`);
  while ((await progress()).replayed < count / 4) await others.watch(3);
  note('Queued before the restart, %', ((await progress()).replayed / count) * 100);
  await arauto.restart({});
  while ((await progress()).status === 'running' || !(await isAllDelivered())) await others.watch(3);
  others.noteWaits(note, 'during a replay of 200,000');
  note('Until all are delivered again, s', (now() - startedAt) / 1000);

  await sleep(2000);
  const [{ replayed }, sent] = [await progress(), (await attempts()) - count];
  if (replayed !== count || sent !== count) throw new Error(`Of ${count}, ${replayed} were queued and ${sent} sent`);
}
