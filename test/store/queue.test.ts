import { expect, it } from 'vitest';
import { attemptsOf, insertAttempts } from '../../src/store/attempts.js';
import { countsByLane, foldCounters } from '../../src/store/counters.js';
import { changeDeliveries, deleteDeliveries, failedAfter, lockDeliveries } from '../../src/store/deliveries.js';
import { findDeliveryKeys } from '../../src/store/delivery-listing.js';
import { lockDueDeliveries, lockStillLeased, nextDueTimes, tracksWithWork } from '../../src/store/queue.js';
import { onBothDatabases } from '../support/programs.js';
import { addDelivery, ODD_TEXT, suiteStore } from './fixtures.js';

const LEASE_MS = 45_000;
const keysOf = (rows) => rows.map(({ key }) => key);

onBothDatabases('the queue', (database) => {
  const suite = suiteStore(database);

  async function queue(...deliveries) {
    const tenant = await suite.newTenant();
    const add = (transaction) => deliveries.map((options) => addDelivery(transaction, tenant, options));
    return { tenant, queued: await suite.locked(tenant, add) };
  }

  const claim = (tenant, count, lease) =>
    suite.store.write(async (transaction) => {
      const due = await lockDueDeliveries(transaction, [{ tenant, lane: 1, track: 0, oldest: count, newest: 0 }]);
      const changes = due.map((before) => ({ before, after: { ...before, lease, dueAt: transaction.now + LEASE_MS } }));
      changeDeliveries(transaction, changes);
      return changes.map(({ after }) => after);
    });

  it('gives the oldest due deliveries of the named track', async () => {
    const { tenant, queued } = await queue({}, { dueInMs: -5 }, { dueInMs: 1 }, { lane: 2 }, {}, { track: 1 });
    expect(keysOf(await claim(tenant, 1, 7))).toEqual([queued[1].key]);
    expect(keysOf(await claim(tenant, 9, 8)).sort()).toEqual([queued[0].key, queued[4].key]);
    expect(await nextDueTimes(suite.reader, [{ tenant, lane: 1, track: 0 }])).toEqual([
      { tenant, lane: 1, track: 0, dueAt: queued[2].dueAt },
    ]);
  });

  it('gives both ends of a track, and no delivery twice', async () => {
    const { tenant, queued } = await queue({}, {}, {}, { dueInMs: 1 });
    const ends = async (oldest, newest) =>
      keysOf(
        await suite.store.write((writer) => lockDueDeliveries(writer, [{ tenant, lane: 1, track: 0, oldest, newest }])),
      );
    expect(await ends(1, 1)).toEqual(keysOf([queued[0], queued[2]]));
    expect((await ends(2, 2)).sort()).toEqual(keysOf(queued.slice(0, 3)));
  });

  it('gives each delivery to one of many claims at once', async () => {
    const { tenant, queued } = await queue(...Array(50).fill({}));
    const claims = await Promise.all(Array.from({ length: 12 }, (_, at) => claim(tenant, 5, at + 1)));
    expect(keysOf(claims.flat()).sort()).toEqual(keysOf(queued));
  });

  it('gives a delivery again when its lease ends, and then knows only the new lease', async () => {
    const { tenant } = await queue({});
    const [first] = await claim(tenant, 1, 2 ** 47 - 1);
    suite.clock.advance(LEASE_MS - 1);
    expect(await claim(tenant, 1, 2)).toEqual([]);
    suite.clock.advance(1);
    const [second] = await claim(tenant, 1, 2);
    const held = await suite.store.write((transaction) => lockStillLeased(transaction, [first, second]));
    expect(held).toEqual([{ tenant, key: first.key, lease: 2 }]);
  });

  it('lists each track that has work once, with its earliest time', async () => {
    const { tenant, queued } = await queue(
      { dueInMs: 9 },
      { dueInMs: 3 },
      { lane: -(2 ** 32) },
      { lane: 2 ** 52 },
      { track: 3 },
    );
    const expected = [2, 1, 4, 3]
      .map((at) => queued[at])
      .map(({ lane, track, dueAt }) => ({ tenant, lane, track, dueAt }));
    expect((await tracksWithWork(suite.reader)).filter((lane) => lane.tenant === tenant)).toEqual(expected);
  });

  it("keeps the counters and listings in step through a delivery's life", async () => {
    const { tenant, queued } = await queue({});
    const [{ key, dueAt }] = queued;
    const STATUSES = ['PENDING', 'PROCESSING', 'FAILED', 'CANCELLED', 'DELIVERED'];
    async function expectOnly(shown) {
      const [counts] = await countsByLane(suite.reader, tenant);
      for (const status of STATUSES) {
        const filter = { tenant, status, fromKey: 0, beforeKey: Number.MAX_SAFE_INTEGER, limit: 9 };
        expect(keysOf(await findDeliveryKeys(suite.reader, filter)), status).toEqual(status === shown ? [key] : []);
        expect(counts[status.toLowerCase()], status).toBe(Number(status === shown));
      }
    }
    const life = [
      ['PROCESSING', { lease: 1 }],
      ['FAILED', { status: 'FAILED', lease: null }],
      ['PROCESSING', { lease: 2 }],
      ['CANCELLED', { status: 'CANCELLED', lease: null, dueAt: null }],
      ['PENDING', { status: 'PENDING', dueAt, track: 2, owedMs: 0, version: 1 }],
      ['DELIVERED', { status: 'DELIVERED', dueAt: null }],
    ];
    for (const [at, [shown, change]] of life.entries()) {
      await suite.locked(tenant, async (transaction) => {
        const [before] = await lockDeliveries(transaction, queued, { inFlightToo: true });
        changeDeliveries(transaction, [{ before, after: { ...before, ...change } }]);
      });
      if (at % 2) await suite.store.write((transaction) => foldCounters(transaction, 1000));
      await expectOnly(shown);
    }
    await suite.locked(tenant, async (transaction) =>
      deleteDeliveries(transaction, await lockDeliveries(transaction, queued)),
    );
    await expectOnly(undefined);
    expect(await failedAfter(suite.reader, { tenant, afterKey: 0, limit: 9 })).toEqual([]);
  });

  it('keeps attempts in order, until their delivery is deleted', async () => {
    const { tenant, queued } = await queue({});
    const attempts = [2, 1].map((position) => ({
      ...{ tenant, delivery: queued[0].key, position, attempt: position, statusCode: null, errorCode: 'TIMEOUT' },
      ...{ error: ODD_TEXT, durationMs: 0, createdAt: suite.clock.now(), url: 'NULL', requestHeaders: '{}' },
      responseBody: position === 1 ? '' : null,
    }));
    await suite.store.write((transaction) => insertAttempts(transaction, attempts));
    expect(await attemptsOf(suite.reader, queued[0], [1, 2])).toEqual(attempts.toReversed());
    await suite.store.write((transaction) => deleteDeliveries(transaction, queued));
    expect(await attemptsOf(suite.reader, queued[0], [1, 2])).toEqual([]);
  });
});
