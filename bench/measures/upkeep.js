import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { bystanders } from '../harness/bystanders.js';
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
  const others = bystanders(rig, arauto, [TENANTS[0]]);
  while (JSON.stringify(await newest()) === before) await others.watch(3);
  others.noteWaits(note, 'while 100,000 payments pass retention at once');
  note('Until their deliveries and personal fields are deleted, s', (now() - startedAt) / 1000);
}

/** Erases 500 payments of the tenant that has payment `first`. On SQLite, the wipe of the file goes on after the answer. */
export async function erase({ rig, note }, arauto, { first }) {
  const tenant = TENANTS[first % TENANTS.length];
  const resourceIds = Array.from({ length: 500 }, (_, at) => chargeId(first + at * TENANTS.length));
  const others = bystanders(rig, arauto, TENANTS.toSpliced(TENANTS.indexOf(tenant), 1));
  await others.watch(6);
  others.noteWaits(note, 'before an erasure');
  await Promise.all([others.watch(10), arauto.call('POST', '/admin/v1/erasures', { tenant, resourceIds })]);
  others.noteWaits(note, "in the 10 s from an erasure's start");
}

export const erasure = async (run, arauto) =>
  erase(run, arauto, await run.rig.deliver(arauto, { count: run.sized(100_000), perRequest: 100 }));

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
