import pg from 'pg';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Feed } from '../../src/features/history/feed.js';
import { clientOf, ok, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { describeWith, POSTGRES } from '../support/programs.js';
import { API, idsOf, openShop, refused, withArauto } from './shop.js';

const DAY_MS = 86_400_000;

/** Starts a long poll, and returns once the server has taken it. */
async function startWaiting(client, query) {
  const read = vi.spyOn(Feed.prototype, 'read');
  const answer = client('GET', `${API}/feed?${query}`);
  await vi.waitUntil(() => read.mock.calls.length > 0, { timeout: 60_000, interval: 5 });
  read.mockRestore();
  return { answer };
}

withArauto('the feed', (arauto) => {
  it('gives every event, subscribed or not, oldest first', async () => {
    const shop = await arauto.shop();
    const { nextCursor: start } = await shop.get('/feed');
    const ids = [...(await shop.payMany(4)), await shop.pay({}, { test: true })];
    const first = await shop.get(`/feed?limit=3&after=${start}`);
    const second = await shop.get(`/feed?limit=3&after=${first.nextCursor}`);
    expect(idsOf([...first.data, ...second.data])).toEqual(ids);
    expect(second.data[1]).toEqual({
      id: ids[4],
      type: 'charge.paid',
      test: true,
      createdAt: new Date(arauto.clock.now()).toISOString(),
      payload: expect.objectContaining({ id: ids[4], object: 'event' }),
    });
    expect(await shop.get(`/feed?after=${second.nextCursor}`)).toEqual({ data: [], nextCursor: second.nextCursor });
  });

  it('starts at the end with after=now, and answers a waiting reader as soon as there is an event', async () => {
    const shop = await arauto.shop();
    await shop.pay();
    const { data, nextCursor } = await shop.get('/feed?after=now');
    const { answer } = await startWaiting(shop.live, `after=${nextCursor}&wait=30`);
    const id = await shop.pay();
    expect([data, idsOf((await ok(answer)).data)]).toEqual([[], [id]]);
  });

  it('holds an empty answer for 30 seconds at most, and a live event does not end the wait of a test key', async () => {
    const shop = await arauto.shop();
    const { answer } = await startWaiting(shop.test, 'wait=600');
    const answered = vi.fn();
    answer.then(answered);
    await shop.pay();
    await arauto.advance(29_000);
    await shop.stats();
    expect(answered).not.toHaveBeenCalled();
    await arauto.advance(1000);
    expect((await ok(answer)).data).toEqual([]);
  });

  it('gives nothing to a key that was revoked while it waited', async () => {
    const shop = await arauto.shop();
    const { id, key } = await ok(shop.operate('POST', '/keys', { mode: 'live' }));
    const { answer } = await startWaiting(clientOf(arauto.url, key), 'wait=30');
    await ok(shop.operate('DELETE', `/keys/${id}`));
    await shop.pay();
    await refused(answer, 401, 'UNAUTHORIZED');
  });

  it('refuses a cursor that is malformed, or that this database never gave', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    await shop.pay();
    await other.pay();
    const { nextCursor: ahead } = await other.get('/feed');
    await refused(shop.live('GET', `${API}/feed?after=yesterday`), 400, 'VALIDATION_ERROR');
    await refused(shop.live('GET', `${API}/feed?after=${ahead}`), 410, 'CURSOR_GONE');
    await shop.pay();
    await refused(shop.live('GET', `${API}/feed?after=${ahead}`), 410, 'CURSOR_GONE');
  });

  it('gives 410 behind retention, but not to a reader that had seen all that was deleted', async () => {
    const shop = await arauto.shop();
    await shop.payMany(2);
    const [behind, level] = [await shop.get('/feed?limit=1'), await shop.get('/feed')];
    await arauto.advance(91 * DAY_MS);
    const id = await shop.pay();
    await refused(shop.live('GET', `${API}/feed?after=${behind.nextCursor}`), 410, 'CURSOR_GONE');
    for (const after of [level.nextCursor, ''])
      expect(idsOf((await shop.get(`/feed?after=${after}`)).data)).toEqual([id]);
  });

  async function pagesOf(shop, limit) {
    const pages = [await shop.get(`/feed?limit=${limit}`)];
    while (pages.at(-1).data.length > 0)
      pages.push(await shop.get(`/feed?limit=${limit}&after=${pages.at(-1).nextCursor}`));
    return pages;
  }

  it('ends a page at 4 MiB, and goes on from there', async () => {
    const shop = await arauto.shop();
    const ids = [];
    for (let at = 0; at < 20; at++)
      ids.push((await shop.publish('tenant.updated', { at, note: 'é'.repeat(125_000) })).events[0].id);
    expect((await pagesOf(shop, 500)).map(({ data }) => idsOf(data))).toEqual([ids.slice(0, 16), ids.slice(16), []]);
  });

  it('starts at the oldest event kept, though newer ones are deleted, until retention takes that too', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    await shop.setStatus('SUSPENDED');
    const queued = [];
    for (let at = 0; at < 3; at++) {
      queued.push(await shop.pay());
      await shop.publish('tenant.updated', { at });
    }
    await arauto.advance(91 * DAY_MS);
    await shop.remove(endpoint);
    await arauto.advance(10 * DAY_MS);
    const recent = await shop.pay();
    const pages = await pagesOf(shop, 1);
    expect(pages.flatMap(({ data }) => idsOf(data))).toEqual([...queued, recent]);

    await arauto.advance(81 * DAY_MS);
    const following = ({ nextCursor }) => shop.acting('GET', `${API}/feed?after=${nextCursor}`);
    await refused(following(pages[0]), 410, 'CURSOR_GONE');
    expect(idsOf((await ok(following(pages[2]))).data)).toEqual([recent]);
  });
});

describeWith(POSTGRES, 'the feed of two servers', () => {
  async function twoServers() {
    // The second is an hour behind, so an order by time would be wrong.
    const first = await startArauto({ database: 'postgres', clock: new TestClock() });
    onTestFinished(() => first.stop());
    const second = await startArauto({ location: first.location, clock: new TestClock(Date.now() - 3_600_000) });
    onTestFinished(() => second.stop());
    const shop = await openShop(first);
    const pay = async ({ admin }, id) =>
      (await ok(admin('POST', '/admin/v1/events', { tenant: shop.id, type: 'charge.paid', data: { id, amount: 1 } })))
        .events[0].id;
    const seen = [];
    let after = '';
    async function readOn() {
      const { data, nextCursor } = await shop.get(`/feed?limit=7&after=${after}`);
      after = nextCursor;
      seen.push(...idsOf(data));
      return data.length;
    }
    return { first, second, shop, pay, seen, readOn };
  }

  it('is closed to a key on one server within a second of its revocation on the other', async () => {
    const { second, shop } = await twoServers();
    const { id, key } = await ok(shop.operate('POST', '/keys', { mode: 'live' }));
    const reading = () => clientOf(second.url, key)('GET', `${API}/feed`);
    await ok(reading());
    await ok(shop.operate('DELETE', `/keys/${id}`));
    await second.advance(1000);
    await refused(reading(), 401, 'UNAUTHORIZED');
  });

  it('misses nothing while both publish', async () => {
    const { first, second, pay, seen, readOn } = await twoServers();
    const publishers = [first, second, first, second, first, second].map(async (server, publisher) => {
      const ids = [];
      for (let at = 0; at < 25; at++) ids.push(await pay(server, `ch_${publisher}_${at}`));
      return ids;
    });
    let publishing = true;
    const published = Promise.all(publishers).finally(() => {
      publishing = false;
    });
    while (publishing) await readOn();
    while (await readOn());
    expect(seen.sort()).toEqual((await published).flat().sort());
  });

  it('still gives the event of a publisher that commits late', async () => {
    const { first, second, pay, seen, readOn } = await twoServers();
    const gate = new pg.Client(first.location.databaseUrl);
    await gate.connect();
    onTestFinished(() => gate.end());
    await gate.query(`
      CREATE FUNCTION wait_at_gate() RETURNS trigger AS 'BEGIN PERFORM pg_advisory_xact_lock(42); RETURN NULL; END' LANGUAGE plpgsql;
      CREATE CONSTRAINT TRIGGER late AFTER INSERT ON events INITIALLY DEFERRED FOR EACH ROW
        WHEN (NEW.body LIKE '%ch_late%') EXECUTE FUNCTION wait_at_gate();
      SELECT pg_advisory_lock(42)`);
    const waiters = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    const blocked = (count) =>
      vi.waitUntil(async () => (await gate.query(waiters)).rowCount >= count, { timeout: 30_000, interval: 10 });
    const late = pay(first, 'ch_late');
    await blocked(1);
    const prompt = pay(second, 'ch_prompt');
    await blocked(2);
    await readOn();
    await gate.query('SELECT pg_advisory_unlock(42)');
    const ids = await Promise.all([late, prompt]);
    await readOn();
    expect(seen).toEqual(ids);
  });
});
