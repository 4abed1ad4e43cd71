import { afterAll, beforeAll, expect } from 'vitest';
import { clientOf, ok, startArauto } from './arauto.js';
import { TestClock } from './clock.js';

export const DAY_MS = 86_400_000;

/** One server on a TestClock for a whole suite. The object is filled before the first test. */
export function sharedArauto(database, options = {}) {
  const arauto = { clock: new TestClock() };
  beforeAll(async () => {
    Object.assign(arauto, await startArauto({ database, clock: arauto.clock, ...options }));
  });
  afterAll(async () => {
    await arauto.stop();
    expect(arauto.logs.filter((line) => JSON.parse(line).level >= 50)).toEqual([]);
  });
  return arauto;
}

/** A txid or an endToEndId belongs to the whole installation, so each test needs its own. */
export const newId = (prefix) => prefix + crypto.randomUUID().replaceAll('-', '').slice(prefix.length);

/** Every event that the client may see, oldest first. */
export const feedOf = async (client) => (await ok(client('GET', '/v1/webhooks/feed?limit=100'))).data;

export const typesOf = async (client) => (await feedOf(client)).map(({ type }) => type);

export const timelineOf = async ({ admin }, tenant, q) =>
  (await ok(admin('GET', `/admin/v1/tenants/${tenant.id}/timeline?q=${encodeURIComponent(q)}`))).data;

export async function addProvider({ admin }) {
  const provider = await ok(admin('POST', '/admin/v1/providers', { name: 'Banco Exemplo' }));
  const call = clientOf(provider.url);
  return {
    ...provider,
    call,
    send: (...pix) => ok(call('POST', '/pix', { pix })),
    list: async (status = '') =>
      (await ok(admin('GET', `/admin/v1/providers/${provider.id}/pix?status=${status}`))).data,
  };
}
