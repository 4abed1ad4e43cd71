import { beforeAll, expect, it } from 'vitest';
import { suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const PAGE_BYTES = 100_000;
const SIZES = [30_000, 30_000, 10, 30_000, 30_000, 150_000, ...Array(20).fill(10), 30_000];

/** Follows a listing to its end, and gives its pages. `next(page)` gives the query for the one after. */
async function pagesOf(client, path, next, itemsOf = ({ data }) => data) {
  const pages = [];
  let query = '';
  do {
    const { status, text, body } = await client('GET', `${path}&${query}`);
    expect(status, text).toBe(200);
    if (itemsOf(body).length > 1) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(PAGE_BYTES);
    pages.push(body);
    query = next(body);
  } while (query);
  return pages;
}

const byCursor = ({ nextCursor }) => nextCursor && `cursor=${nextCursor}`;

onBothDatabases('a page', (database) => {
  // Paused, so that the deliveries stay queued and no receiver is needed.
  const arauto = suiteServer({ database, paused: true, config: { limits: { pageBytes: PAGE_BYTES } } });
  const shop = {};
  beforeAll(async () => {
    Object.assign(shop, await arauto.createTenant());
    await shop.addEndpoint('http://127.0.0.1:1/', ['kyc.approved']);
    for (const [n, size] of SIZES.entries()) await shop.publish('kyc.approved', { n, text: 'ç'.repeat(size / 2) });
  });
  const newestFirst = [...SIZES.keys()].reverse();

  it.each([
    ['deliveries', ({ hasMore, nextOffset }) => hasMore && `offset=${nextOffset}`, newestFirst],
    ['deliveries', ({ hasMore, offset, limit }) => hasMore && `offset=${offset + limit}`, newestFirst],
    ['events', byCursor, newestFirst],
    ['feed', ({ data, nextCursor }) => data.length > 0 && `after=${nextCursor}`, [...SIZES.keys()]],
  ])('of %s ends at its size, has at least one item, and goes on with none lost', async (name, next, order) => {
    const pages = await pagesOf(shop.live, `/v1/webhooks/${name}?limit=100`, next);
    expect(pages.flatMap(({ data }) => data.map(({ payload }) => payload.data.n))).toEqual(order);
    expect(pages.length).toBeLessThan(7);
  });
});
