import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ok } from '../support/arauto.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { tracesOf } from './traces.js';

const customerOf = (at) => ({ name: `<Pessoa ${at}>`, document: String(73_100_000_000 + at) });
const eraseFrom = (arauto, tenant, at) =>
  ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: tenant.id, document: customerOf(at).document }));

function openReader({ dataDir }) {
  const database = new Database(join(dataDir, 'arauto.db'), { readonly: true });
  onTestFinished(() => void database.close());
  return database;
}

it('leaves no byte of 300 erasures among 1,500 charges of varied size, while reports go on', async () => {
  const arauto = await startForTest();
  const tenant = await arauto.createTenant({ brand: 'standard' });
  let seed = 1;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  // A row that grows makes SQLite rebalance its page, which leaves copies of its neighbours behind.
  for (const type of ['charge.created', 'charge.paid']) {
    for (let from = 0; from < 1500; from += 500) {
      const events = Array.from({ length: 500 }, (_, at) => ({
        tenant: tenant.id,
        type,
        data: {
          id: `ch_${from + at}`,
          amount: 1,
          customer: customerOf(from + at),
          metadata: { note: 'x'.repeat(random(900)) },
        },
      }));
      await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
    }
  }
  const erased = Array.from({ length: 300 }, (_, at) => at * 5 + random(5));
  for (let from = 0; from < erased.length; from += 20) {
    const refund = { id: 'r', amount: 1, reason: 'y'.repeat(random(500)) };
    await Promise.all(
      erased
        .slice(from, from + 20)
        .flatMap((at) => [
          eraseFrom(arauto, tenant, at),
          tenant.publish('charge.refunded', { id: `ch_${(at + 1) % 1500}`, refund }),
        ]),
    );
  }
  const path = join(arauto.location.dataDir, 'arauto.db');
  await vi.waitFor(() => expect(existsSync(`${path}-purge`)).toBe(false), 30_000);
  // The writer must not bring old bytes back from its cache.
  for (const at of erased) await tenant.report('charge.created', { id: `ch_${(at + 2) % 1500}`, utm: 'later' });

  expect(openReader(arauto.location).pragma('integrity_check', { simple: true })).toBe('ok');
  const bytes = [path, `${path}-wal`].map((file) => readFileSync(file, 'latin1')).join();
  const stored = new Set(bytes.match(/<Pessoa \d+>|7310000\d{4}/g));
  const isStored = (at) => Object.values(customerOf(at)).some((text) => stored.has(text));
  expect(erased.filter(isStored)).toEqual([]);
  expect(Array.from({ length: 1500 }, (_, at) => at).filter(isStored)).toHaveLength(1200);
});

it('waits for a long read without holding up reports, also across a restart', async () => {
  const location = await locationForTest('sqlite');
  const arauto = await startForTest({ location });
  const tenant = await arauto.createTenant();
  await tenant.publish('charge.created', { id: 'ch_1', amount: 1, customer: customerOf(1) });
  const reader = openReader(location);
  reader.exec('BEGIN; SELECT count(*) FROM events');
  await eraseFrom(arauto, tenant, 1);
  await tenant.publish('charge.created', { id: 'ch_2', amount: 1 });
  expect(await tracesOf(arauto, /Pessoa/)).toEqual(['arauto.db-wal']);

  await arauto.stop();
  const restarted = await startForTest({ location });
  reader.exec('COMMIT');
  await vi.waitFor(async () => expect(await tracesOf(restarted, /Pessoa/)).toEqual([]), 30_000);
});
