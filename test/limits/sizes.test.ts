import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ADMIN_KEY, clientOf, newLocation, ok, removeLocation } from '../support/arauto.js';
import { spawnServer } from '../support/process.js';
import { startReceiver } from '../support/receiver.js';
import { headOf, openSocket } from './raw-request.js';

const [KIB, MIB] = [1024, 1024 * 1024];
const [EVENTS, BATCH, ENDPOINTS] = ['/admin/v1/events', '/admin/v1/events/batch', '/v1/webhooks/endpoints'];

const reportOf = (data) => `{"tenant":"loja","type":"kyc.approved","data":${data}}`;
const reportOfSize = (bytes) => reportOf(`{"a":"${'x'.repeat(bytes - reportOf('{"a":""}').length)}"}`);
const reportOfDepth = (levels) => reportOf(`${'{"a":'.repeat(levels - 1)}1${'}'.repeat(levels - 1)}`);
const batchOf = (reports) => `{"events":[${reports}]}`;

describe('a process with a heap of 192 MiB', () => {
  let location: { dataDir: string };
  let server: Awaited<ReturnType<typeof spawnServer>>;
  let admin: ReturnType<typeof clientOf>;
  beforeAll(async () => {
    location = await newLocation('sqlite');
    const env = { NODE_OPTIONS: '--max-old-space-size=192', ARAUTO_ADMIN_KEY: ADMIN_KEY };
    // Fewer than the usual thousand, which would take most of this suite's time.
    const config = join(location.dataDir, 'config.json');
    writeFileSync(config, JSON.stringify({ limits: { endpointsPerTenant: 100 } }));
    server = await spawnServer(location, ['--config', config, '--allow-http', '--allow-targets', '127.0.0.1'], { env });
    admin = clientOf(server.url, ADMIN_KEY, { 'x-arauto-tenant': 'loja' });
    for (const id of ['loja', 'many', 'chatty']) await ok(admin('POST', '/admin/v1/tenants', { id, name: id }));
  });
  afterAll(async () => {
    const exitCode = await server.stop();
    await removeLocation(location);
    expect(exitCode).toBe(0);
  });

  const urlOfLength = (length) => `${server.url}/`.padEnd(length, 'a');

  async function expectPastLimit(answering, status, limit) {
    expect((await answering).body).toMatchObject({
      statusCode: status,
      message: expect.stringMatching(`limit of ${limit}\\b`),
    });
  }

  it('takes a report of 256 KiB', async () => {
    await ok(admin('POST', EVENTS, reportOfSize(256 * KIB)));
    for (const bytes of [256 * KIB + 1, 40 * MIB])
      await expectPastLimit(admin('POST', EVENTS, reportOfSize(bytes)), 413, 256 * KIB);
  });

  it.each([
    ['with a length', `Content-Length: ${40 * MIB}`, '', ''],
    ['in chunks', 'Transfer-Encoding: chunked', `${(40 * MIB).toString(16)}\r\n`, '\r\n0\r\n\r\n'],
  ])('tells the limit to a client that sends 40 MiB %s before it reads', async (_, header, before, after) => {
    const { send, answer } = await openSocket(server.url);
    await send(headOf(BATCH, header) + before + ' '.repeat(40 * MIB) + after);
    await expectPastLimit(answer(), 413, 8 * MIB);
  });

  it('takes a report nested 32 deep', async () => {
    await ok(admin('POST', EVENTS, reportOfDepth(32)));
    for (const levels of [33, 40_000]) await expectPastLimit(admin('POST', EVENTS, reportOfDepth(levels)), 400, 32);
    await expectPastLimit(admin('POST', BATCH, '['.repeat(8 * MIB)), 400, 32);
  });

  it('takes a batch of 500 reports', async () => {
    const { results } = await ok(admin('POST', BATCH, batchOf(Array(500).fill(reportOf('{}')))));
    expect(results.map(({ outcome }) => outcome)).toEqual(Array(500).fill('published'));
    for (const reports of [
      Array(501).fill(reportOf('{}')),
      Array(100_000).fill(reportOf('{}')),
      Array(4_000_000).fill(0),
    ])
      await expectPastLimit(admin('POST', BATCH, batchOf(reports)), 400, 500);
  });

  it('takes a batch of 8 MiB, in which each report has its own limits', async () => {
    const reports = [
      reportOfSize(256 * KIB + 1),
      reportOfDepth(33),
      ...Array(30).fill(reportOfSize(256 * KIB)),
      reportOfDepth(32),
    ];
    const { results } = await ok(admin('POST', BATCH, batchOf(reports).padEnd(8 * MIB)));
    expect(results.map(({ outcome, error }) => error?.statusCode ?? outcome)).toEqual([
      413,
      400,
      ...Array(31).fill('published'),
    ]);
    await expectPastLimit(admin('POST', BATCH, batchOf(reports).padEnd(8 * MIB + 1)), 413, 8 * MIB);
  });

  it.each(['{}', '1.0'])('survives 8 MiB of %s', async (value) => {
    const report = reportOf(`{"a":[${Array(60_000).fill(value)}]}`);
    await ok(admin('POST', BATCH, batchOf(Array(8).fill(report))));
    await expectPastLimit(admin('POST', BATCH, batchOf(Array(33).fill(report))), 400, 500_000);
  });

  it('refuses a list of half a million wrong items', async () => {
    const { body } = await admin('POST', ENDPOINTS, { url: urlOfLength(30), events: Array(500_000).fill(0) });
    expect(body.fieldErrors.events).toEqual([expect.stringContaining('1 to 500')]);
  });

  it('takes a URL of 2,048 characters', async () => {
    const add = (length) => admin('POST', ENDPOINTS, { url: urlOfLength(length), events: ['payout.paid'] });
    await ok(add(2048));
    for (const length of [2049, 1_000_000]) await expectPastLimit(add(length), 400, 2048);
    const data = { id: 'ch_1', amount: 1, webhook_url: urlOfLength(2049) };
    await expectPastLimit(admin('POST', EVENTS, { tenant: 'loja', type: 'charge.paid', data }), 400, 2048);
  });

  it('takes only so many endpoints of a tenant, however many are asked for at once', async () => {
    const add = () =>
      admin('POST', ENDPOINTS, { url: urlOfLength(30), events: ['payout.paid'] }, { 'x-arauto-tenant': 'many' });
    const answers = [];
    while (answers.length < 120) answers.push(...(await Promise.all(Array.from({ length: 60 }, add))));
    expect(answers.filter(({ status }) => status === 201)).toHaveLength(100);
    await expectPastLimit(add(), 400, 100);
  });

  it('takes an offset of 10,000', async () => {
    const list = (offset) => admin('GET', `/v1/webhooks/deliveries?offset=${offset}`);
    expect(await ok(list(10_000))).toMatchObject({ offset: 10_000, data: [] });
    for (const offset of [10_001, 2 ** 40, '9'.repeat(30)]) await expectPastLimit(list(offset), 400, 10_000);
  });

  it('keeps 16 KiB of an answer that never ends', async () => {
    const receiver = await startReceiver((response) => {
      const write = () => response.write(Buffer.alloc(MIB, 'a'), (error) => error || setImmediate(write));
      write();
    });
    const chatty = clientOf(server.url, ADMIN_KEY, { 'x-arauto-tenant': 'chatty' });
    const { id } = await ok(chatty('POST', ENDPOINTS, { url: receiver.url, events: ['charge.paid'] }));
    expect(await ok(chatty('POST', `${ENDPOINTS}/${id}/test`))).toMatchObject({
      success: true,
      responseBody: 'a'.repeat(16 * KIB),
    });
  });
});
