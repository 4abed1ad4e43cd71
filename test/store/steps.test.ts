import { beforeAll, expect, it } from 'vitest';
import { findDeliveryKeys } from '../../src/store/delivery-listing.js';
import { onBothDatabases } from '../support/programs.js';
import { addDelivery, suiteStore } from './fixtures.js';

const COUNT = 1000;
/** On both sides of where the first two steps end, from either end. */
const RARE = [0, 127, 128, 129, 383, 384, 614, 615, 870, 871, 872, 999];

onBothDatabases('a search that matches little', (database) => {
  const suite = suiteStore(database);
  const all = { fromKey: 0, beforeKey: Number.MAX_SAFE_INTEGER, limit: 100 };
  let keys: number[];
  beforeAll(async () => {
    const tenant = await suite.newTenant();
    const laneOf = (at) => (RARE.includes(at) ? 2 + (at % 2) : 1);
    keys = await suite.locked(tenant, (transaction) =>
      Array.from({ length: COUNT }, (_, at) => addDelivery(transaction, tenant, { lane: laneOf(at) }).key),
    );
    all.tenant = tenant;
  });

  /** The places of the deliveries found, and how many each query gave. */
  async function search(filter) {
    const counts = [];
    const noted = (rows) => counts.push(rows.length) && rows;
    const refs = await findDeliveryKeys({ all: (query) => suite.reader.all(query).then(noted) }, { ...all, ...filter });
    return { found: refs.map(({ key }) => keys.indexOf(key)), counts };
  }

  it.each([true, false])('finds each match once, in several queries (oldest first: %s)', async (oldestFirst) => {
    const { found, counts } = await search({ status: 'PENDING', lanes: [2, 3], oldestFirst });
    expect(found).toEqual(oldestFirst ? RARE : RARE.toReversed());
    // Each step is a query for where it ends, and then its search.
    expect(counts.filter((_, at) => at % 2)).toEqual(oldestFirst ? [2, 3, 6, 1] : [3, 3, 5, 1]);
  });

  it('stops at its limit and keeps to its range', async () => {
    const filter = { status: 'PENDING', lanes: [2, 3], fromKey: keys[128], beforeKey: keys[871] };
    expect((await search({ ...filter, limit: 3 })).found).toEqual([870, 615, 614]);
    expect((await search(filter)).found).toEqual([870, 615, 614, 384, 383, 129, 128]);
  });

  it.each([
    [true, [0, 127, 128, 129]],
    [false, [999, 872, 871, 870]],
  ])('merges lanes (oldest first: %s)', async (oldestFirst, expected) => {
    expect((await search({ lanes: [2, 3], limit: 4, oldestFirst })).found).toEqual(expected);
  });
});
