import { expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/config/schema.js';
import { ok } from '../support/arauto.js';
import { API, PAID, refused, withArauto } from './shop.js';

const url = 'https://loja.example/hooks';
const limits = { requestsPerSecond: DEFAULT_LIMITS.requestsPerSecond, endpointsPerTenant: 2 };

withArauto(
  'limits',
  (arauto) => {
    it('allows one key 100 requests a second', async () => {
      const shop = await arauto.shop();
      const asking = (client) => client('GET', '/v1/account');
      for (let count = 0; count < 100; count++) await ok(asking(shop.live));
      const answer = await asking(shop.live);
      expect((await refused(answer, 429, 'RATE_LIMITED')).message).toContain('100 requests a second');
      expect(answer.headers.get('retry-after')).toBe('1');
      await ok(asking(shop.test));
      await arauto.advance(1000);
      await ok(asking(shop.live));
    });

    it('allows one tenant 60 tests and check-ups a minute', async () => {
      const [shop, other] = [await arauto.shop(), await arauto.shop()];
      const endpoint = await shop.listen();
      const at = `/endpoints/${endpoint.id}`;
      for (let count = 0; count < 60; count++) await shop.post(`${at}/test`);
      for (const action of ['test', 'check'])
        await refused(shop.live('POST', `${API}${at}/${action}`), 429, 'RATE_LIMITED');
      expect(endpoint.requests).toHaveLength(60);
      await other.post(`/endpoints/${(await other.listen()).id}/test`);
      await arauto.advance(60_000);
      await shop.post(`${at}/test`);
    });

    it('limits endpoints, also when they are asked for at once, and does not count deleted ones', async () => {
      const shop = await arauto.shop();
      const creating = () => shop.live('POST', `${API}/endpoints`, { url, events: PAID });
      const answers = (await Promise.all([1, 2, 3].map(creating))).sort((a, b) => a.status - b.status);
      await refused(answers[2], 400, 'LIMIT_EXCEEDED');
      await shop.remove(await ok(answers[1]));
      await ok(creating());
      const creatingTest = () => shop.test('POST', `${API}/endpoints`, { url, events: PAID });
      for (const _ of [1, 2]) await ok(creatingTest());
      expect((await refused(creatingTest(), 400, 'LIMIT_EXCEEDED')).message).toContain('2 endpoints in mode test');
    });
  },
  { config: { limits } },
);

withArauto(
  'a paused server',
  (arauto) => {
    it('takes reports and endpoint changes, but sends and expires nothing', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen();
      const expires_at = new Date(arauto.clock.now() + 1000).toISOString();
      await shop.publish('charge.created', { id: 'ch_due', amount: 100, expires_at });
      await shop.pay();
      for (const action of ['test', 'check'])
        await refused(shop.live('POST', `${API}/endpoints/${endpoint.id}/${action}`), 409, 'PAUSED');
      const heir = await shop.listen();
      await shop.remove(endpoint);
      await arauto.advance(60_000);
      expect([endpoint.requests, heir.requests]).toEqual([[], []]);
      expect(await shop.sentTo(heir)).toMatchObject([{ status: 'PENDING', attempts: 0 }]);
      expect((await ok(shop.live('GET', '/v1/charges/ch_due'))).status).toBe('pending');
    });
  },
  { paused: true },
);

withArauto(
  'a server without --allow-http or --allow-targets',
  (arauto) => {
    it('says that it takes only HTTPS, and saves only public HTTPS URLs', async () => {
      const shop = await arauto.shop();
      const { id } = await shop.addEndpoint(url, PAID);
      expect((await shop.get('/endpoints')).httpsOnly).toBe(true);
      for (const [bad, code] of [
        ['http://loja.example/hooks', 'HTTPS_REQUIRED'],
        [arauto.url.replace('http', 'https'), 'TARGET_NOT_ALLOWED'],
      ]) {
        await refused(shop.live('POST', `${API}/endpoints`, { url: bad, events: PAID }), 400, code);
        await refused(shop.live('PATCH', `${API}/endpoints/${id}`, { url: bad }), 400, code);
        await refused(shop.operate('POST', '/endpoints', { url: bad, events: PAID }), 400, code);
      }
    });
  },
  { allowHttp: false, allowTargets: [], paused: true },
);
