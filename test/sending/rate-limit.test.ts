import { expect, it, onTestFinished, vi } from 'vitest';
import { API, eventsAt, heldAnswer, refused, withArauto } from '../merchant/shop.js';
import { startReceiver } from '../support/receiver.js';

const CHARGE = ['charge.*'];

const config = { brands: { hasty: { dialect: 'moonip', timeoutSeconds: 1 } } };

withArauto(
  'rateLimit',
  (arauto) => {
    /** Gives a function that waits until requests have begun these waits for a place. */
    function watchWaits() {
      const timers = vi.spyOn(arauto.clock, 'after');
      onTestFinished(() => timers.mockRestore());
      const begun = () => timers.mock.calls.map(([ms]) => ms);
      return (...waits) => expect.poll(begun).toEqual(expect.arrayContaining(waits));
    }

    async function tokenServer(beforeAnswer) {
      let issued = 0;
      const { url } = await startReceiver((response) => {
        beforeAnswer?.();
        response.end(JSON.stringify({ access_token: `token-${++issued}` }));
      });
      return { tokenUrl: url, clientId: 'gateway', clientSecret: 'secret' };
    }

    it('sends no more in a second, replays too, and waiting uses no attempt', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { rateLimit: 5 });
      await shop.payMany(12);
      const counts = [];
      for (const ms of [0, 999, 1, 1000]) {
        await arauto.advance(ms);
        counts.push(endpoint.requests.length);
      }
      await shop.post('/deliveries/replay-bulk', { status: 'DELIVERED' });
      await arauto.idle();
      expect([...counts, endpoint.requests.length]).toEqual([5, 5, 10, 12, 15]);
      expect(Math.max(...(await shop.deliveries()).map(({ attempts }) => attempts))).toBe(1);
    });

    it('frees a place a second after the answer, however late that is recorded', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { rateLimit: 1 });
      const { sender } = arauto.server.context;
      const send = sender.send.bind(sender);
      vi.spyOn(sender, 'send').mockImplementationOnce((post) => send(post).finally(() => arauto.clock.advance(400)));
      await shop.payMany(2);
      await arauto.advance(600);
      expect(endpoint.requests).toHaveLength(2);
    });

    it('sends a new payment before a backlog that is shorter than one claim', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { rateLimit: 2 });
      await shop.payMany(14);
      await arauto.advance(1100);
      const paid = await shop.pay();
      await arauto.advance(1000);
      expect(eventsAt(endpoint).slice(4)).toContain(paid);
    });

    it('gives tests that come at once a place each, beside deliveries', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { rateLimit: 1 });
      await shop.pay();
      await arauto.idle();
      const waits = watchWaits();
      const tests = [1, 2, 3].map(() => shop.post(`/endpoints/${endpoint.id}/test`));
      await waits(2500, 4000);
      await shop.pay();
      await arauto.advance(999);
      for (const [at, ms] of [1, 1500, 1500, 1500].entries()) {
        expect(endpoint.requests).toHaveLength(at + 1);
        await arauto.advance(ms);
        await endpoint.received(at + 2);
      }
      expect(await Promise.all(tests)).toMatchObject(Array(3).fill({ success: true }));
    });

    it('refuses a test that would wait for over 30 s', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { rateLimit: 1 });
      const waits = watchWaits();
      const tests = Array.from({ length: 21 }, () => shop.post(`/endpoints/${endpoint.id}/test`));
      await waits(30_000);
      await refused(shop.live('POST', `${API}/endpoints/${endpoint.id}/test`), 429, 'RATE_LIMITED');
      for (let count = 1; count < tests.length; count++) {
        await endpoint.received(count);
        arauto.clock.advance(1500);
      }
      await Promise.all(tests);
    });

    it('counts the request that is sent again after a 401', async () => {
      const shop = await arauto.shop();
      const refuseFirst = (response, { headers }) =>
        response.writeHead(headers.authorization === 'Bearer token-1' ? 401 : 200).end();
      const endpoint = await shop.listen(refuseFirst, CHARGE, { rateLimit: 1, oauth2: await tokenServer() });
      const waits = watchWaits();
      await shop.pay();
      await waits(1500);
      expect(endpoint.requests).toHaveLength(1);
      arauto.clock.advance(1500);
      await arauto.idle();
      expect(await shop.deliveries()).toMatchObject([{ status: 'DELIVERED', attempts: 1 }]);
    });

    it.each([
      [200, { status: 'DELIVERED', attempts: 1 }],
      [401, { status: 'FAILED', attempts: 1, lastStatusCode: 401 }],
    ])('does not count the wait for a place against the timeout (%i)', async (status, outcome) => {
      const shop = await arauto.shop({ brand: 'hasty' });
      const refuseFirst = (response, { headers }) =>
        response.writeHead(headers.authorization === 'Bearer token-1' ? 401 : status).end();
      await shop.listen(refuseFirst, CHARGE, { rateLimit: 1, oauth2: await tokenServer() });
      const waits = watchWaits();
      await shop.pay();
      await waits(1500);
      arauto.clock.advance(1500);
      await arauto.idle();
      expect(await shop.deliveries()).toMatchObject([outcome]);
    });

    it('queues a delivery again, with no attempt used, if the wait would outlast its lease', async () => {
      const shop = await arauto.shop({ brand: 'hasty' });
      const held = heldAnswer();
      const endpoint = await shop.listen(held.answer, CHARGE, { rateLimit: 1, oauth2: await tokenServer() });
      const waits = watchWaits();
      await shop.pay();
      await endpoint.received(1);
      endpoint.answer = 200;
      const tests = [1, 2, 3].map(() => shop.post(`/endpoints/${endpoint.id}/test`));
      await waits(4500);
      held.release(401);
      await expect.poll(() => shop.deliveries()).toMatchObject([{ status: 'PENDING', attempts: 0 }]);
      for (const count of [2, 3, 4]) {
        arauto.clock.advance(1500);
        await endpoint.received(count);
      }
      await Promise.all(tests);
      await arauto.advance(3000);
      expect(await shop.deliveries()).toMatchObject([{ status: 'DELIVERED', attempts: 1 }]);
    });

    it('gives a request that a slow token server has made late another place', async () => {
      const shop = await arauto.shop();
      const oauth2 = await tokenServer(() => arauto.clock.advance(1300));
      const endpoint = await shop.listen(200, CHARGE, { rateLimit: 1, oauth2 });
      const waits = watchWaits();
      await shop.payMany(2);
      await waits(200);
      arauto.clock.advance(200);
      await arauto.advance(999);
      expect(endpoint.requests).toHaveLength(1);
      await arauto.advance(501);
      expect(endpoint.requests).toHaveLength(2);
    });
  },
  { config },
);
