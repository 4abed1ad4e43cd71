import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { chargeId } from '../harness/ids.js';
import { TENANTS } from '../harness/rig.js';
import { processorSeconds } from '../harness/servers.js';
import { now } from '../harness/wire.js';

const inDays = (seconds) => seconds / 86_400;

export async function idle({ rig, rounds, sized, note }, arauto) {
  for (let tenant = 0; tenant < sized(1000); tenant += 20) {
    await Promise.all(
      Array.from({ length: 20 }, (_, index) =>
        arauto.addTenant(`idle${tenant + index}`, Array(10).fill(`${rig.origins[0]}/ok`)),
      ),
    );
  }
  // Lets the collector finish with the garbage of the set-up.
  await sleep(10_000);
  for (let round = 0; round < rounds; round++) {
    const [before, startedAt] = [processorSeconds(arauto.pid()), now()];
    await sleep(6000);
    note(
      'An idle server with 10,000 endpoints, % of a core',
      ((processorSeconds(arauto.pid()) - before) * 100_000) / (now() - startedAt),
    );
  }
}

/** 100,000 payments pass retention at once. Their deliveries are deleted, and then their personal fields. */
export async function retention({ rig, sized, note }, arauto) {
  await rig.deliver(arauto, { count: sized(100_000) - 1000, perRequest: 100 });
  const { first } = await rig.deliver(arauto, { count: 1000, tenants: [TENANTS[1]], perRequest: 100 });
  const newest = () => arauto.call('GET', `/v1/charges/${chargeId(first + 999)}`, undefined, TENANTS[1]);
  const before = JSON.stringify(await newest());
  await sleep(5000);
  await arauto.restart({ retentionDays: inDays(5) });
  const startedAt = now();
  while (JSON.stringify(await newest()) === before) {
    const { p99 } = await rig.deliver(arauto, { count: 600, tenants: [TENANTS[0]], perSecond: 200 });
    note("A tenant's p99 in each 3 s while 100,000 payments pass retention at once, ms", p99);
  }
  note('Until their deliveries and personal fields are deleted, s', (now() - startedAt) / 1000);
}

export const LEVELLING_CONFIG = { retentionDays: inDays(5) };

/** Payment state is kept for good, so some growth stays. */
export async function levelling({ rig, sized, note }, arauto) {
  const count = sized(60_000);
  for (const minute of [1, 2, 3, 4]) {
    const before = await arauto.sizeMb();
    await rig.deliver(arauto, { count, perSecond: 1000 });
    note(
      `Growth at 1,000 a second with 5 s of retention, minute ${minute}, bytes a report`,
      (((await arauto.sizeMb()) - before) * 1e6) / count,
    );
  }
}

/** Another program holds a transaction open, so PostgreSQL cannot remove the queue's dead rows. */
export async function blockedVacuum({ rig, sized, note }, arauto) {
  if (!arauto.databaseUrl) return;
  const measure = async (when) =>
    note(
      `Deliveries a second ${when}`,
      (await rig.deliver(arauto, { count: sized(50_000), perRequest: 100 })).perSecond,
    );
  await rig.deliver(arauto, { count: sized(20_000), perRequest: 100 });
  await measure('before a long transaction');
  const other = new pg.Client(arauto.databaseUrl);
  await other.connect();
  await other.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT txid_current()');
  await rig.deliver(arauto, { count: sized(50_000), perRequest: 100 });
  await measure('while it blocks vacuum');
  await other.end();
  await measure('after it has ended');
}
