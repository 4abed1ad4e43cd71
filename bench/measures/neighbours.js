import { bystanders } from '../harness/bystanders.js';
import { peakMemoryMb } from '../harness/servers.js';
import { now } from '../harness/wire.js';

const HEALTHY = { tenants: ['shop0'], perSecond: 200 };

/** A healthy tenant alone, and then beside 500 endpoints that hang with a million deliveries queued. */
export async function neighbours({ rig, rounds, sized, note }, arauto) {
  const measure = async (title) => {
    // Three rounds together outlast the 30 s timeout, so they include the moment when all hanging attempts end.
    for (let round = 0; round < rounds; round++)
      note(title, (await rig.deliver(arauto, { ...HEALTHY, count: sized(2200) })).p99);
  };
  await rig.deliver(arauto, { count: sized(10_000) });
  await measure("A healthy tenant's p99 alone, ms");

  const tenants = Array.from({ length: 50 }, (_, index) => `hanging${index}`);
  for (const [index, id] of tenants.entries())
    await arauto.addTenant(id, Array(10).fill(`${rig.origins[index + 1]}/hang`));
  await rig.send(arauto, { count: sized(100_000), tenants, perRequest: 100 });
  await measure("A healthy tenant's p99 beside 500 hanging endpoints and 1,000,000 queued, ms");
  note('Peak memory of the server in that run, MB', peakMemoryMb(arauto.pid()));
}

export async function slowEndpoint({ rig, rounds, sized, note }, arauto) {
  await arauto.addTenant('slow', [`${rig.origins[0]}/slow`]);
  for (let round = 0; round < rounds; round++) {
    // The first 32 arrive without having waited for an answer, so they are not counted.
    const count = sized(800);
    const { perSecond } = await rig.deliver(arauto, { count, tenants: ['slow'], perRequest: 100 });
    note('Deliveries a second to one endpoint that takes 200 ms (160 at most)', (perSecond * (count - 32)) / count);
  }
}

/** Deletes an endpoint with 200,000 deliveries queued, which move to another. */
export async function deletion({ rig, sized, note }, arauto) {
  const [endpoint] = await arauto.addTenant('moving', [`${rig.origins[1]}/hang`]);
  const call = (method, path, body) => arauto.call(method, `/v1/webhooks${path}`, body, 'moving');
  const count = sized(200_000);
  await rig.send(arauto, { count, tenants: ['moving'], perRequest: 100 });
  await call('POST', '/endpoints', { url: `${rig.origins[2]}/hang`, events: ['charge.paid'], adoptFailing: false });
  await rig.deliver(arauto, { count: sized(5000) });

  const startedAt = now();
  await call('DELETE', `/endpoints/${endpoint.id}`);
  note('Answer to deleting an endpoint with 200,000 queued, ms', now() - startedAt);
  const others = bystanders(rig, arauto, HEALTHY.tenants);
  // The one in flight moves only when its attempt has timed out.
  while ((await call('GET', '/stats')).CANCELLED < count - 1) await others.watch(3);
  others.noteWaits(note, 'while they move');
  note('Until they have moved, s', (now() - startedAt) / 1000);
}
