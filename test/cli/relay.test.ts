import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import pg from 'pg';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { ADMIN_KEY, ok, startArauto } from '../support/arauto.js';
import { locationForTest } from '../support/for-test.js';
import { until } from '../support/load.js';
import { countWaiting, createOutbox, INSERT, killRelays, spawnRelay } from '../support/outbox.js';
import { query } from '../support/postgres-server.js';
import { describeWith, POSTGRES } from '../support/programs.js';

describeWith(POSTGRES, 'arauto relay', () => {
  let arauto;
  let shop;
  let sourceUrl;
  beforeAll(async () => {
    arauto = await startArauto({ config: { limits: { batchReports: 3 } } });
  });
  afterAll(() => arauto.stop());
  beforeEach(async () => {
    shop = await arauto.createTenant({ brand: 'standard' });
    sourceUrl = (await locationForTest('postgres')).databaseUrl;
    await createOutbox(sourceUrl);
  });

  const setting = (changes) => ({ sourceUrl, url: arauto.url, adminKey: ADMIN_KEY, tenant: shop.id, ...changes });
  function startRelay(changes) {
    const relay = spawnRelay(setting(changes));
    onTestFinished(() => relay.stop('SIGKILL'));
    return relay;
  }
  const report = (type, data) => JSON.stringify({ tenant: shop.id, type, data });
  const insert = (text) => query(sourceUrl, INSERT, [text]);
  const drained = async () => expect(await until(async () => (await countWaiting(sourceUrl)) === 0, 30_000)).toBe(true);
  const feed = async () => (await ok(shop.live('GET', '/v1/webhooks/feed'))).data;

  it('sends rows in order, keeps the refused ones with their errors, and sends one again once it is mended', async () => {
    const rows = [
      report('charge.created', { id: 'ch_1', amount: 9990, metadata: { n: 1 } }).replace(':1}', ':9007199254740993}'),
      report('charge.paid', { id: 'ch_2', amount: 10.5 }),
      '{"tenant": ',
      '[]',
      report('kyc.approved', { deep: JSON.parse(`${'['.repeat(497)}${']'.repeat(497)}`) }),
      report('kyc.approved', { note: 'x'.repeat(300_000) }),
      report('kyc.approved', { note: 'x'.repeat(5_000_000) }),
      report('charge.paid', { id: 'ch_1' }),
    ];
    for (const row of rows) await insert(row);
    const [{ created_at }] = await query(sourceUrl, 'SELECT created_at FROM arauto_outbox WHERE id = 1');
    const relay = startRelay();
    await drained();
    expect((await query(sourceUrl, 'SELECT error FROM arauto_outbox ORDER BY id')).map(({ error }) => error)).toEqual([
      expect.stringMatching(/^VALIDATION_ERROR: data.amount/),
      expect.stringMatching(/^INVALID_JSON/),
      expect.stringMatching(/not a JSON object/),
      expect.stringMatching(/nested deeper/),
      expect.stringMatching(/262144/),
      expect.stringMatching(/larger than/),
    ]);
    const events = await feed();
    expect(events.map(({ type }) => type)).toEqual(['charge.created', 'charge.paid']);
    expect(events[0].payload.timestamp).toBe(created_at.toISOString());
    expect((await shop.live('GET', '/v1/charges/ch_1')).text).toContain('9007199254740993');

    await query(
      sourceUrl,
      "UPDATE arauto_outbox SET error = NULL, report = replace(report, '10.5', '1050') WHERE id = 2",
    );
    await drained();
    expect(await ok(shop.live('GET', '/v1/charges/ch_2'))).toMatchObject({ status: 'paid', amount: 1050 });
    expect(await relay.stop()).toBe(0);
  });

  it('sends a row that commits after later ones, and outlives its connection', async () => {
    const late = new pg.Client(sourceUrl);
    await late.connect();
    await late.query('BEGIN');
    await late.query(INSERT, [report('kyc.approved', { id: 'late' })]);
    await insert(report('kyc.approved', { id: 'prompt' }));
    startRelay();
    await drained();
    await late.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid()`);
    await late.query('COMMIT');
    await late.end();
    await drained();
    expect((await feed()).map(({ payload }) => payload.data.id)).toEqual(['prompt', 'late']);
  });

  it("doubles nothing when an answer is lost, and takes no proxy's answer for Arauto's", async () => {
    const faults = [(response) => response.destroy(), (response) => response.writeHead(200).end('{}')];
    const proxy = createServer(async (request, response) => {
      const body = await buffer(request);
      const { status, text } = await arauto.admin('POST', request.url, body);
      const fault = body.includes('kyc') && faults.shift();
      if (fault) fault(response);
      else response.writeHead(status).end(text);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    await insert(report('kyc.approved', { id: 'same' }));
    await insert(report('kyc.approved', { id: 'same' }));
    startRelay({ url: `http://127.0.0.1:${proxy.address().port}` });
    await drained();
    expect(faults).toEqual([]);
    expect(await feed()).toHaveLength(2);
    expect(await query(sourceUrl, 'SELECT id FROM arauto_outbox')).toEqual([]);
  });

  it.each([
    [500, 'DIALECT_FAILED'],
    [503, 'BRAND_UNKNOWN'],
  ])('gets past more than a batch of rows that get %i %s, and keeps them for another try', async (statusCode, code) => {
    const error = { statusCode, code, message: 'Their tenant cannot be served', requestId: 'any' };
    const server = createServer(async (request, response) => {
      const { events } = JSON.parse(await buffer(request));
      const results = events.map(({ tenant }) => (tenant === 'broken' ? { error } : {}));
      // Arauto answers 503 to a batch of which it could store nothing.
      const failsWhole = statusCode === 503 && results.length > 0 && results.every((result) => result.error);
      response.writeHead(failsWhole ? 503 : 202).end(JSON.stringify(failsWhole ? error : { results }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    await query(
      sourceUrl,
      `INSERT INTO arauto_outbox (report) SELECT '{"tenant": "broken"}' FROM generate_series(1, 1200)`,
    );
    await insert(report('kyc.approved', { id: 'behind' }));
    startRelay({ url: `http://127.0.0.1:${server.address().port}` });
    expect(await until(async () => (await countWaiting(sourceUrl)) === 1200, 30_000)).toBe(true);
    expect(await query(sourceUrl, 'SELECT DISTINCT report, error FROM arauto_outbox')).toEqual([
      { report: '{"tenant": "broken"}', error: null },
    ]);
  });

  it('loses and doubles nothing while two relays are killed under load', async () => {
    const { committed, published } = await killRelays(setting(), 4);
    expect(committed.length).toBeGreaterThan(0);
    expect(published.toSorted()).toEqual(committed.toSorted());
  });

  it('stops at a wrong key or a missing table, and says which', async () => {
    await insert(report('kyc.approved', {}));
    const stranger = startRelay({ adminKey: 'not-a-key-of-this-server-at-all' });
    expect([await stranger.exited, stranger.lines.at(-1)]).toEqual([1, expect.stringContaining('publisher key')]);
    expect(await countWaiting(sourceUrl)).toBe(1);
    await query(sourceUrl, 'DROP TABLE arauto_outbox');
    const early = startRelay();
    expect([await early.exited, early.lines.at(-1)]).toEqual([1, expect.stringContaining('--print-schema')]);
  });
});
