import { expect, it } from 'vitest';
import { db } from '../../src/store/sql/query.js';
import { ok } from '../support/arauto.js';
import { suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

onBothDatabases('metadata with thousands of values', (database) => {
  const arauto = suiteServer({ database });
  const termCount = async () =>
    (await arauto.server.context.store.reader.all(db.selectFrom('search_terms').select('target'))).length;

  it('is searchable by the first 100, and writes no more', async () => {
    const { id, test } = await arauto.createTenant();
    const metadata = Object.fromEntries(Array.from({ length: 14_000 }, (_, at) => [`k${at}`, `v${at}`]));
    const before = await termCount();
    await ok(test('POST', '/v1/sandbox/charges', { amount: 100, metadata }));
    expect((await termCount()) - before).toBeLessThan(120);
    const found = async (q) => (await ok(arauto.admin('GET', `/admin/v1/tenants/${id}/timeline?q=${q}`))).data.length;
    expect([await found('v0'), await found('v99'), await found('v100')]).toEqual([1, 1, 0]);
  });

  it('is erased by any document in it, although few are indexed', async () => {
    const { id, test } = await arauto.createTenant();
    const charge = (first) => {
      const payers = Array.from({ length: 2000 }, (_, at) => String(first + at));
      return ok(test('POST', '/v1/sandbox/charges', { amount: 100, metadata: { payers } }));
    };
    const before = await termCount();
    const [named, other] = [await charge(10_000_000_000), await charge(20_000_000_000)];
    expect((await termCount()) - before).toBeLessThan(240);
    await ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: id, document: '100.000.019-99' }));
    expect((await test('GET', `/v1/charges/${named.id}`)).text).not.toContain('10000001999');
    expect((await test('GET', '/v1/webhooks/feed')).text).not.toContain('10000001999');
    expect((await test('GET', `/v1/charges/${other.id}`)).text).toContain('20000001999');
  });
});
