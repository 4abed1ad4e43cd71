import { expect, it, vi } from 'vitest';
import { StoreUnavailable } from '../../src/core/errors.js';
import { refused, withArauto } from '../merchant/shop.js';
import { ADMIN_KEY, clientOf, ok } from '../support/arauto.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { hire, holderOfLink } from './staff.js';

const HOUR_MS = 3_600_000;

withArauto('staff keys', (arauto) => {
  const listed = async ({ id }) => (await ok(arauto.admin('GET', '/admin/v1/keys'))).data.find((key) => key.id === id);
  const inMs = (ms) => new Date(arauto.clock.now() + ms).toISOString();
  const linkBy = async (call, shop, body) =>
    ok(call('POST', `/admin/v1/tenants/${shop.id}/portal-links`, { expiresInSeconds: 86_400, ...body }));

  it('tells each holder who it is, and lists keys with their last use but not their text', async () => {
    const staff = await hire(arauto, ' Support ', { name: 'Atendimento' });
    expect(await listed(staff)).toMatchObject({ name: 'Atendimento', role: 'support', lastUsedAt: null });
    expect(await ok(staff.call('GET', '/admin/v1/me'))).toEqual({ name: 'Atendimento', role: 'support' });
    expect(await ok(arauto.admin('GET', '/admin/v1/me'))).toEqual({ name: 'admin', role: 'owner' });
    expect((await listed(staff)).lastUsedAt).toBe(inMs(0));
    await arauto.advance(61_000);
    await ok(staff.call('GET', '/admin/v1/me'));
    expect((await listed(staff)).lastUsedAt).toBe(inMs(0));
    expect(JSON.stringify(await listed(staff))).not.toContain(staff.key);
  });

  it('ends a revoked key together with its portal links, and no others', async () => {
    const [shop, leaked, other] = [await arauto.shop(), await hire(arauto, 'backend'), await hire(arauto, 'backend')];
    const [ended, kept] = [await linkBy(leaked.call, shop), await linkBy(other.call, shop)];
    await ok(holderOfLink(arauto, ended)('GET', '/v1/account'));
    for (const _ of [1, 2]) await ok(arauto.admin('DELETE', `/admin/v1/keys/${leaked.id}`));
    await refused(leaked.call('GET', '/admin/v1/me'), 401, 'UNAUTHORIZED');
    await refused(holderOfLink(arauto, ended)('GET', '/v1/account'), 401, 'PORTAL_LINK_EXPIRED');
    await ok(holderOfLink(arauto, kept)('GET', '/v1/account'));
    await refused(arauto.admin('DELETE', '/admin/v1/keys/no-such-key'), 404, 'NOT_FOUND');
  });

  it('ends a key at expiresAt, and gives its links no longer a life', async () => {
    const expiresAt = inMs(HOUR_MS);
    const [shop, staff] = [await arauto.shop(), await hire(arauto, 'backend', { expiresAt })];
    expect((await linkBy(staff.call, shop)).expiresAt).toBe(expiresAt);
    await arauto.advance(HOUR_MS);
    expect((await refused(staff.call('GET', '/admin/v1/me'), 401, 'UNAUTHORIZED')).message).toContain('expired');
    await refused(
      arauto.admin('POST', '/admin/v1/keys', { name: 'Late', role: 'owner', expiresAt }),
      400,
      'VALIDATION_ERROR',
    );
  });

  it('ends the links of an admin key that has been rotated out', async () => {
    const location = await locationForTest(arauto.database);
    const before = await startForTest({ location });
    const link = await linkBy(before.admin, await before.createTenant());
    await before.stop();
    for (const [adminKeys, status] of [
      [[`new-${ADMIN_KEY}`, ADMIN_KEY], 200],
      [[`new-${ADMIN_KEY}`], 401],
    ]) {
      const after = await startForTest({ location, adminKeys });
      expect((await holderOfLink(after, link)('GET', '/v1/account')).status).toBe(status);
      await after.stop();
    }
  });

  it.runIf(arauto.database === 'postgres')('stops on another server within a second', async () => {
    const other = await startForTest({ location: arauto.location, clock: arauto.clock, role: 'api' });
    const staff = await hire(arauto, 'support');
    const elsewhere = clientOf(other.url, staff.key);
    await ok(elsewhere('GET', '/admin/v1/me'));
    await ok(arauto.admin('DELETE', `/admin/v1/keys/${staff.id}`));
    await arauto.advance(999);
    await refused(elsewhere('GET', '/admin/v1/me'), 401, 'UNAUTHORIZED');
  });

  it.each([
    ['refuses', () => Promise.reject(new StoreUnavailable('away'))],
    ['is silent', () => new Promise(() => {})],
  ])('judges a scrape by what it last read of the key while the database %s', async (_, answer) => {
    const [unused, revoked, owner, unreadOwner] = await Promise.all(
      ['metrics', 'metrics', 'owner', 'owner'].map((role) => hire(arauto, role)),
    );
    for (const { call } of [revoked, owner]) await ok(call('GET', '/metrics'));
    await ok(arauto.admin('DELETE', `/admin/v1/keys/${revoked.id}`));
    await arauto.advance(1000);
    const away = vi.spyOn(arauto.server.context.store.quickReader, 'all').mockImplementation(answer);
    const answers = await Promise.all([unused, revoked, owner, unreadOwner].map(({ call }) => call('GET', '/metrics')));
    away.mockRejectedValue(new StoreUnavailable('away'));
    answers.push(await owner.call('GET', '/admin/v1/me'));
    away.mockRestore();
    expect(answers.map(({ status }) => status)).toEqual([200, 401, 200, 503, 503]);
  });
});
