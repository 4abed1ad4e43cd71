import { sql } from 'kysely';
import { expect, it } from 'vitest';
import { Keyring } from '../../src/core/keyring.js';
import { reencrypt } from '../../src/features/tenants/encryption.js';
import { ADMIN_KEY, clientOf, ENCRYPTION_KEY as OLD_KEY, ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { runArauto } from '../support/process.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { isSignedWith } from './signatures.js';

const NEW_KEY = 'a7'.repeat(32);
const NEW_ADMIN_KEY = 'the-next-admin-key-of-the-tests';

const runReencrypt = ({ dataDir, databaseUrl }, keys) =>
  runArauto(['reencrypt', ...(dataDir ? ['--data-dir', dataDir] : ['--database-url', databaseUrl])], {
    env: { ARAUTO_ENCRYPTION_KEY: keys.join(', ') },
  });

const pay = ({ admin }, tenant, data) =>
  ok(admin('POST', '/admin/v1/events', { tenant: tenant.id, type: 'charge.paid', data: { amount: 1990, ...data } }));

const secretsSetAside = ({ logs }) =>
  logs
    .map((line) => JSON.parse(line))
    .flatMap(({ record, id }) => (record === 'secret' ? id : []))
    .sort();

onBothDatabases('rotation', (database) => {
  it.each([
    ['key id', `'0badc0de' || substr(sealed, 9)`, 3],
    ['text', 'substr(sealed, 1, 50)', 0],
  ])('and start-up go past secrets whose %s is damaged', async (_part, damaged, namedAtStart) => {
    const location = await locationForTest(database);
    const receiver = await startReceiver();
    const first = await startForTest({ location });
    const [shop, other] = [await first.createTenant(), await first.createTenant()];
    const { secret } = await shop.addEndpoint(receiver.url, ['charge.paid']);
    const endpoint = await other.addEndpoint(receiver.url, ['charge.paid']);
    const provider = await ok(first.admin('POST', '/admin/v1/providers', { name: 'A', kind: 'asaas', secret: 'a' }));
    const ids = { tenants: shop.id, endpoints: endpoint.id, providers: provider.id };
    await first.server.context.store.write(async (transaction) => {
      for (const [table, id] of Object.entries(ids))
        await transaction.all(sql.raw(`UPDATE ${table} SET sealed = ${damaged} WHERE id = '${id}'`));
    });
    await first.stop();

    const second = await startForTest({ location });
    expect(secretsSetAside(second)).toHaveLength(namedAtStart);
    await second.stop();

    const { code, stdout, stderr } = await runReencrypt(location, [NEW_KEY, OLD_KEY]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('Encrypted 3 secrets')]);
    for (const id of Object.values(ids)) expect(stderr).toContain(id);

    const third = await startForTest({ location, encryptionKeys: [NEW_KEY] });
    expect(secretsSetAside(third)).toEqual(Object.values(ids).sort());
    await pay(third, shop, { id: 'ch_1' });
    expect(isSignedWith(secret, (await receiver.received(1))[0])).toBe(true);
  });

  it("encrypts a provider's secret anew", async () => {
    const location = await locationForTest(database);
    const before = await startForTest({ location });
    const { url } = await ok(
      before.admin('POST', '/admin/v1/providers', { name: 'A', kind: 'asaas', secret: 'token' }),
    );
    await reencrypt(before.server.context.store, new Keyring([NEW_KEY, OLD_KEY]));
    await before.stop();
    const after = await startForTest({ location, encryptionKeys: [NEW_KEY] });
    await ok(clientOf(after.url)('POST', new URL(url).pathname, {}, { 'asaas-access-token': 'token' }));
  });

  it('takes both admin keys while both are listed, and then only the new one', async () => {
    const location = await locationForTest(database);
    async function statusesWith(adminKeys) {
      const arauto = await startForTest({ location, adminKeys });
      const answers = [ADMIN_KEY, NEW_ADMIN_KEY].map((key) => clientOf(arauto.url, key)('GET', '/admin/v1/tenants'));
      return (await Promise.all(answers).finally(arauto.stop)).map(({ status }) => status);
    }
    expect(await statusesWith([NEW_ADMIN_KEY, ADMIN_KEY])).toEqual([200, 200]);
    expect(await statusesWith([NEW_ADMIN_KEY])).toEqual([401, 200]);
  });

  it('moves every secret to a new encryption key, and merchants notice nothing', async () => {
    const location = await locationForTest(database);
    const receiver = await startReceiver();
    const first = await startForTest({ location });
    const [shop, withoutEndpoint] = [await first.createTenant(), await first.createTenant()];
    const endpoint = await shop.addEndpoint(receiver.url.replace('//', '//shop:p%40ss@'), ['charge.paid']);
    const path = `/v1/webhooks/endpoints/${endpoint.id}/rotate-secret`;
    const { secret } = await ok(shop.live('POST', path, { graceSeconds: 3600 }));
    const deleted = await shop.addEndpoint(receiver.url, ['charge.paid']);
    await ok(shop.live('DELETE', `/v1/webhooks/endpoints/${deleted.id}`));
    await first.stop();

    await expect(startForTest({ location, encryptionKeys: [NEW_KEY] })).rejects.toThrow('Wrong encryption key');
    expect((await runReencrypt(location, [NEW_KEY])).stderr).toContain('Wrong encryption key');
    // Two tenants, the operator's, and two endpoints.
    expect((await runReencrypt(location, [NEW_KEY, OLD_KEY])).stdout).toContain('Encrypted 5 secrets');
    await expect(startForTest({ location, encryptionKeys: [OLD_KEY] })).rejects.toThrow('Wrong encryption key');

    const second = await startForTest({ location, encryptionKeys: [NEW_KEY] });
    await pay(second, shop, { id: 'ch_1' });
    const [toEndpoint] = await receiver.received(1);
    expect([secret, endpoint.secret].map((each) => isSignedWith(each, toEndpoint))).toEqual([true, true]);
    expect(toEndpoint.headers.authorization).toBe(`Basic ${btoa('shop:p@ss')}`);
    await pay(second, withoutEndpoint, { id: 'ch_1', webhook_url: receiver.url });
    expect(isSignedWith(withoutEndpoint.webhookSecret, (await receiver.received(2))[1])).toBe(true);
  });
});

describeWith(POSTGRES, 'rotation of the encryption key while servers run', () => {
  it('goes on delivering', async () => {
    const location = await locationForTest('postgres');
    const receiver = await startReceiver();
    const reading = await startForTest({ location, encryptionKeys: [OLD_KEY, NEW_KEY] });
    const tenant = await reading.createTenant();
    const { secret } = await tenant.addEndpoint(receiver.url, ['charge.paid']);
    const writing = await startForTest({ location, encryptionKeys: [NEW_KEY, OLD_KEY] });
    await reading.stop();

    expect(await runReencrypt(location, [NEW_KEY, OLD_KEY])).toMatchObject({ code: 0, stderr: '' });
    await pay(writing, tenant, { id: 'ch_1' });
    expect(isSignedWith(secret, (await receiver.received(1))[0])).toBe(true);
  });

  it('names what a forgotten server has encrypted with a dropped key, and sends it once that key is back', async () => {
    const location = await locationForTest('postgres');
    const receiver = await startReceiver();
    const forgotten = await startForTest({ location, encryptionKeys: [OLD_KEY, NEW_KEY] });
    await reencrypt(forgotten.server.context.store, new Keyring([NEW_KEY, OLD_KEY]));
    const tenant = await forgotten.createTenant();
    const endpoint = await tenant.addEndpoint(receiver.url, ['charge.paid']);
    await forgotten.stop();

    const clock = new TestClock();
    const lacking = await startForTest({ location, clock, encryptionKeys: [NEW_KEY] });
    expect(secretsSetAside(lacking)).toEqual([endpoint.id, tenant.id].sort());
    await pay(lacking, tenant, { id: 'ch_1' });
    await lacking.idle();
    await lacking.stop();
    expect(receiver.requests).toEqual([]);

    const mended = await startForTest({ location, clock, encryptionKeys: [NEW_KEY, OLD_KEY] });
    await mended.advance(6000);
    expect(isSignedWith(endpoint.secret, (await receiver.received(1))[0])).toBe(true);
  });
});
