import { expect, it } from 'vitest';
import { cancelled as cancel } from '../../src/delivery/transitions.js';
import { operatorReplay } from '../../src/features/history/replay-jobs/plans.js';
import { runReplayJobs } from '../../src/features/history/replay-jobs/run.js';
import { changeDeliveries, lockDeliveries } from '../../src/store/deliveries.js';
import { findDeliveryKeys } from '../../src/store/delivery-listing.js';
import { API, deliveriesAt, eventsAt, idsOf, openShop, PAID, refused, withArauto } from '../merchant/shop.js';
import { ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { auditOf, hire } from './staff.js';

/** With no retries, one failure exhausts a delivery. */
const config = { defaultBrand: 'once', brands: { once: { dialect: 'moonip', retryDelaysSeconds: [] } } };
const REPLAYS = '/admin/v1/replays';

/** A shop whose receiver refused `count` payments, and is healthy again. */
async function afterOutage(arauto, count, shop) {
  shop ??= await arauto.shop();
  const receiver = await shop.listen(500);
  const events = await shop.payMany(count);
  await arauto.idle();
  Object.assign(receiver, { answer: 200, requests: [] });
  return { ...shop, receiver, events };
}

const hostOf = ({ receiver }) => new URL(receiver.url).host;

withArauto(
  'replay jobs',
  (arauto) => {
    const start = (body) => arauto.admin('POST', REPLAYS, body);
    const finished = async ({ id }) => {
      await arauto.advance(1000);
      return ok(arauto.admin('GET', `${REPLAYS}/${id}`));
    };
    /** Leaves out what earlier tests have left. */
    const fromNowOn = async () => {
      await arauto.advance(1000);
      return new Date(arauto.clock.now()).toISOString();
    };

    it('replays an outage over all tenants once, after a dry run that sends nothing', async () => {
      const since = await fromNowOn();
      const shops = [await afterOutage(arauto, 130), await afterOutage(arauto, 3)];
      const before = await auditOf(arauto);
      expect(await start({ since, dryRun: true })).toMatchObject({ status: 200, body: { total: 133, replayed: 0 } });
      await arauto.advance(1000);
      expect([shops[0].receiver.requests, await auditOf(arauto)]).toEqual([[], before]);

      const { status, body } = await start({ since });
      expect([status, body]).toMatchObject([202, { status: 'running', tenant: null, total: 133, replayed: 0 }]);
      expect(await finished(body)).toMatchObject({ status: 'done', total: 133, replayed: 133, skipped: 0 });
      for (const { receiver, events } of shops) expect(eventsAt(receiver).sort()).toEqual(events.sort());
      expect(idsOf((await ok(arauto.admin('GET', REPLAYS))).data)).toContain(body.id);
    });

    it('counts in a dry run what the job then skips', async () => {
      const since = await fromNowOn();
      const [shop, closed] = [await afterOutage(arauto, 2), await afterOutage(arauto, 103)];
      for (const endpoint of (await closed.get('/endpoints')).data) await closed.remove(endpoint);
      await arauto.advance(1000);
      const before = await shop.deliveries();
      expect(await ok(start({ since, dryRun: true }))).toMatchObject({ total: 105, replayed: 0, skipped: 103 });
      expect(await shop.deliveries()).toEqual(before);
      expect(await finished(await ok(start({ since })))).toMatchObject({ total: 105, replayed: 2, skipped: 103 });
    });

    it('takes a FAILED delivery that runs out of attempts before its turn', async () => {
      const shop = await arauto.shop({ brand: 'moonip' });
      const { receiver } = await afterOutage(arauto, 1, shop);
      const job = await ok(start({ tenant: shop.id, status: 'FAILED' }));
      const { store, tenantCache } = arauto.server.context;
      const tenant = await tenantCache.keyOf(shop.id);
      const refs = await arauto.sql(`SELECT tenant, key FROM deliveries WHERE tenant = ${tenant}`);
      await store.write(async (transaction) => {
        await transaction.lockTenants([tenant]);
        const [before] = await lockDeliveries(transaction, refs);
        changeDeliveries(transaction, [{ before, after: cancel(before, transaction.now, null) }]);
      });
      expect(await finished(job)).toMatchObject({ total: 1, replayed: 1, skipped: 0 });
      expect(receiver.requests).toHaveLength(1);
    });

    it('takes what matched at its start: nothing that failed later, and nothing twice if it fails again', async () => {
      const shop = await afterOutage(arauto, 3);
      const job = await ok(start({ tenant: shop.id }));
      await shop.post(`/deliveries/${(await shop.deliveries())[0].id}/replay`);
      await arauto.idle();
      shop.receiver.answer = 500;
      const later = await shop.pay();
      expect(await finished(job)).toMatchObject({ status: 'done', total: 3, replayed: 2, skipped: 1 });
      await arauto.advance(1000);
      expect(eventsAt(shop.receiver).sort()).toEqual([...shop.events, later].sort());
    });

    it('takes large events a few in each commit, and every one once', async () => {
      const shop = await arauto.shop();
      const [failing, events] = [await shop.listen(500, ['kyc.approved']), []];
      for (let n = 0; n < 20; n++)
        events.push((await shop.publish('kyc.approved', { n, text: 'x'.repeat(100_000) })).events[0].id);
      await arauto.idle();
      Object.assign(failing, { answer: 200, requests: [] });
      const late = await shop.listen(200, ['kyc.approved'], { adoptFailing: false });
      const jobs = [
        await ok(start({ tenant: shop.id })),
        await shop.post(`/endpoints/${late.id}/recover`, { since: '2020-01-01' }),
      ];
      const steps = runReplayJobs(arauto.server.context);
      for (const _ of jobs) await steps.next();
      for (const { id } of jobs)
        expect(await ok(arauto.admin('GET', `${REPLAYS}/${id}`))).toMatchObject({ total: 20, replayed: 6 });
      for (const job of jobs) expect(await finished(job)).toMatchObject({ status: 'done', replayed: 20, skipped: 0 });
      for (const receiver of [failing, late]) expect(eventsAt(receiver).sort()).toEqual(events.sort());
    });

    it('takes FAILED and CANCELLED deliveries in one order, over more than one read of each', async () => {
      const shop = await arauto.shop();
      for (let n = 0; n < 2; n++) await shop.listen();
      await ok(arauto.admin('PATCH', `/admin/v1/tenants/${shop.id}`, { deliveriesPaused: true }));
      await shop.payMany(1100);
      const { store, tenantCache } = arauto.server.context;
      const tenant = await tenantCache.keyOf(shop.id);
      const keys = await store.write(async (transaction) => {
        const refs = await findDeliveryKeys(transaction, {
          tenant,
          fromKey: 0,
          beforeKey: 2 ** 53 - 1,
          oldestFirst: true,
          limit: 2200,
        });
        const failed = (before) => ({ ...before, status: 'FAILED', dueAt: transaction.now + 3_600_000 });
        const changes = (await lockDeliveries(transaction, refs)).map((before, at) => ({
          before,
          after: at % 2 === 0 ? failed(before) : cancel(before, transaction.now, null),
        }));
        changeDeliveries(transaction, changes);
        return refs.map(({ key }) => key);
      });
      const matched = [];
      for await (const part of operatorReplay(arauto.server.context, { tenant }).matches()) matched.push(...part.keys);
      expect([keys.length, matched]).toEqual([2200, keys]);
    });

    it('filters by host, and by q exactly unless told otherwise', async () => {
      const [shop, other] = [await afterOutage(arauto, 12), await afterOutage(arauto, 1)];
      const total = async (filter) => (await ok(start({ ...filter, dryRun: true }))).total;
      expect(await total({ host: hostOf(shop) })).toBe(12);
      expect(await total({ host: hostOf(shop), tenant: other.id })).toBe(0);
      expect(await total({ tenant: shop.id, q: '11' })).toBe(0);
      expect(await total({ tenant: shop.id, q: '11', match: 'loose' })).toBe(1);
      expect(await total({ host: hostOf(shop), q: 'ch_11' })).toBe(1);
      expect((await shop.post('/deliveries/replay-bulk', { q: '11' })).replayed).toBe(0);
      await refused(start({ tenant: 'no-such-tenant' }), 404, 'NOT_FOUND');
    });

    it('makes one job of a request that is repeated with its idempotencyKey', async () => {
      const shop = await afterOutage(arauto, 2);
      const asked = { tenant: shop.id, idempotencyKey: shop.id };
      const jobs = await Promise.all([1, 2, 3].map(() => ok(start(asked))));
      await finished(jobs[0]);
      const late = await ok(start({ idempotencyKey: shop.id, tenant: shop.id }));
      expect(new Set(idsOf([...jobs, late])).size).toBe(1);
      expect(late).toMatchObject({ status: 'done', replayed: 2 });
      await refused(start({ ...asked, status: 'DELIVERED' }), 409, 'IDEMPOTENCY_CONFLICT');
      expect((await shop.post('/replays', { idempotencyKey: shop.id })).id).not.toBe(late.id);
    });

    it('stops, and is hidden from other tenants and from a test key', async () => {
      const [shop, stranger] = [await afterOutage(arauto, 2), await arauto.shop()];
      const job = await ok(shop.live('POST', `${API}/replays`));
      const path = `${API}/replays/${job.id}`;
      for (const call of [stranger.live, shop.test]) {
        for (const method of ['GET', 'DELETE']) await refused(call(method, path), 404, 'NOT_FOUND');
        expect((await ok(call('GET', `${API}/replays`))).data).toEqual([]);
        expect(await ok(call('POST', `${API}/replays`))).toMatchObject({ status: 'done', total: 0 });
      }
      for (const _ of [1, 2]) expect((await ok(shop.live('DELETE', path))).status).toBe('stopped');
      expect(await finished(job)).toMatchObject({ status: 'stopped', total: 2, replayed: 0 });
      expect(shop.receiver.requests).toEqual([]);
    });

    it('refuses a misspelt dryRun on both APIs, and more running jobs than the limit', async () => {
      const shop = await afterOutage(arauto, 1);
      for (const starting of [start({ dry_run: true }), shop.live('POST', `${API}/replays?dryRun=true`)])
        expect((await refused(starting, 400, 'VALIDATION_ERROR')).message).toContain('is named dryRun');
      for (let count = 0; count < 20; count++) await shop.post('/replays');
      await refused(shop.live('POST', `${API}/replays`), 400, 'LIMIT_EXCEEDED');
      await arauto.advance(1000);
      const jobs = (await shop.get('/replays')).data;
      expect(jobs.map(({ status }) => status)).toEqual(Array(20).fill('done'));
      expect(jobs.filter(({ replayed }) => replayed > 0)).toHaveLength(1);
      // A claim passes over the delivery while another job has its row locked. The next scan finds it.
      await arauto.advance(1000);
      expect(shop.receiver.requests).toHaveLength(1);
    });

    it('lets support replay what was DELIVERED only within one tenant, and keeps its search out of the audit trail', async () => {
      const [shop, { call }] = [await arauto.shop(), await hire(arauto, 'support')];
      const receiver = await shop.listen();
      await shop.pay({ external_id: '12345678909' });
      await arauto.idle();
      await refused(call('POST', REPLAYS, { status: 'delivered' }), 403, 'ROLE_FORBIDDEN');
      await finished(await ok(call('POST', REPLAYS, { status: 'DELIVERED', tenant: shop.id, q: '12345678909' })));
      expect(receiver.requests).toHaveLength(2);
      expect((await auditOf(arauto))[0]).toMatchObject({
        tenant: shop.id,
        changes: { q: { new: '***' }, total: { new: 1 } },
      });
      expect((await auditOf(arauto))[0].changes).not.toHaveProperty('tenant');
    });

    it('goes on after a restart in mid-job, on two servers where the database allows, and sends each once', async () => {
      const [location, clock] = [await locationForTest(arauto.database), new TestClock()];
      const first = await startForTest({ location, clock, config });
      const shop = await afterOutage(first, 350, await openShop(first));
      const job = await ok(first.admin('POST', REPLAYS));
      clock.advance(1000);
      await first.stop();
      const count = arauto.database === 'postgres' ? 2 : 1;
      const servers = await Promise.all(Array.from({ length: count }, () => startForTest({ location, clock, config })));
      expect(shop.receiver.requests.length).toBeLessThan(350);
      await shop.receiver.received(350);
      for (const server of servers) await server.advance(1000);
      expect(await ok(servers[0].admin('GET', `${REPLAYS}/${job.id}`))).toMatchObject({
        status: 'done',
        replayed: 350,
      });
      expect(eventsAt(shop.receiver).sort()).toEqual(shop.events.sort());
    });

    it("recovers an endpoint's missing events, from before it existed too, and no others", async () => {
      const shop = await arauto.shop();
      await shop.pay();
      const since = await fromNowOn();
      const early = await shop.pay();
      await shop.pay({}, { test: true });
      await shop.pay({ webhook_url: 'http://127.0.0.1:1/own' });
      await shop.publish('payout.paid', { id: 'po_1', amount: 1 });
      const endpoint = await shop.listen(500, PAID, { mode: 'live' });
      const exhausted = await shop.pay();
      await arauto.idle();
      endpoint.answer = 200;
      await shop.pay();
      await arauto.idle();
      const [exhaustedId] = deliveriesAt(endpoint);
      endpoint.requests = [];

      const recover = (body) => shop.live('POST', `${API}/endpoints/${endpoint.id}/recover`, { since, ...body });
      expect(await recover({ dryRun: true })).toMatchObject({ status: 200, body: { total: 2 } });
      const twice = [await ok(recover()), await ok(recover())];
      const jobs = [await finished(twice[0]), await finished(twice[1])];
      expect(jobs.map(({ replayed, skipped }) => [replayed, skipped]).sort()).toEqual([
        [0, 2],
        [2, 0],
      ]);
      expect(eventsAt(endpoint).sort()).toEqual([early, exhausted].sort());
      expect(deliveriesAt(endpoint)).toContain(exhaustedId);
      await refused(recover({ since: undefined }), 400, 'VALIDATION_ERROR');
    });

    it('recovers by wildcard and filter, and by the settings as they are when each batch runs', async () => {
      const shop = await arauto.shop();
      const wanted = await shop.pay({ metadata: { store: '7' } });
      await shop.pay({ metadata: { store: '8' } });
      const settings = { filter: { 'metadata.store': ['7'] } };
      const [endpoint, switchedOff] = [await shop.listen(200, ['charge.*'], settings), await shop.listen()];
      const recover = ({ id }) => shop.post(`/endpoints/${id}/recover`, { since: '2020-01-01' });
      const jobs = [await recover(endpoint), await recover(switchedOff)];
      await shop.change(switchedOff, { status: 'INACTIVE' });
      expect(await finished(jobs[0])).toMatchObject({ kind: 'recover', total: 1, replayed: 1 });
      expect(await finished(jobs[1])).toMatchObject({ status: 'done', total: 2, skipped: 2 });
      expect([eventsAt(endpoint), switchedOff.requests]).toEqual([[wanted], []]);
    });
  },
  { config },
);
