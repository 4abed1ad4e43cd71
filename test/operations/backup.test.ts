import { copyFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { loadForTest, locationForTest, startForTest } from '../support/for-test.js';
import { runArauto } from '../support/process.js';
import { startReceiver } from '../support/receiver.js';

async function backUp({ dataDir }) {
  const file = join((await locationForTest('sqlite')).dataDir, 'monday.db');
  expect(await runArauto(['backup', file, '--data-dir', dataDir])).toMatchObject({ code: 0, stderr: '' });
  return file;
}

async function restore(file) {
  const location = await locationForTest('sqlite');
  copyFileSync(file, join(location.dataDir, 'arauto.db'));
  return location;
}

it('copies a server under load, with every report that it had acknowledged', async () => {
  const arauto = await startForTest();
  const load = loadForTest();
  await load.start(arauto.url);
  await load.more(100);
  const acknowledged = [...load.acknowledged];
  const file = await backUp(arauto.location);
  await load.stop();
  expect(Object.keys(load.answers)).toEqual(['202']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(file, '..'))).toEqual(['monday.db']);

  const restored = await startForTest({ location: await restore(file), paused: true });
  expect(await restored.sql('PRAGMA integrity_check')).toEqual([{ integrityCheck: 'ok' }]);
  const stored = (await restored.sql('SELECT id FROM events')).map(({ id }) => id);
  expect(stored).toEqual(expect.arrayContaining(acknowledged));
  expect((await ok(restored.admin('GET', '/admin/v1/overview'))).stats.total).toBe(stored.length);
});

it('restores with --paused: ids stay, a cursor that is ahead gets 410, and nothing is sent until it runs', async () => {
  const original = await startForTest({ paused: true });
  const receiver = await startReceiver();
  const tenant = await original.createTenant();
  const endpoint = await tenant.addEndpoint(receiver.url, ['charge.paid']);
  const pay = async ({ admin }, id) => {
    const report = { tenant: tenant.id, type: 'charge.paid', data: { id, amount: 1990 } };
    const { outcome, events } = await ok(admin('POST', '/admin/v1/events', report));
    return { outcome, id: events[0].id };
  };
  const cursorNow = async () => (await ok(tenant.live('GET', '/v1/webhooks/feed'))).nextCursor;
  const [before, cursorBefore] = [await pay(original, 'ch_before'), await cursorNow()];
  const location = await restore(await backUp(original.location));
  const [after, cursorAfter] = [await pay(original, 'ch_after'), await cursorNow()];
  await original.stop();

  const load = loadForTest();
  const paused = await load.spawn(location, ['--paused']);
  const restored = { admin: clientOf(paused.url, original.adminKey) };
  const live = clientOf(paused.url, tenant.keys.live);
  const feedAfter = (cursor) => live('GET', `/v1/webhooks/feed?after=${cursor}`);
  expect((await feedAfter(cursorAfter)).status).toBe(410);
  // The operator reports again all that it has reported since some time before the backup.
  expect(await pay(restored, 'ch_before')).toEqual({ outcome: 'duplicate', id: before.id });
  expect(await pay(restored, 'ch_after')).toEqual({ outcome: 'published', id: after.id });
  expect((await feedAfter(cursorAfter)).status).toBe(410);
  expect((await ok(feedAfter(cursorBefore))).data).toMatchObject([{ id: after.id }]);
  expect((await live('POST', `/v1/webhooks/endpoints/${endpoint.id}/test`)).status).toBe(409);
  expect(await ok(live('GET', '/v1/webhooks/stats'))).toMatchObject({ PENDING: 2, total: 2 });
  expect(await paused.stop()).toBe(0);
  expect(receiver.requests).toEqual([]);

  await (await startForTest({ location })).idle();
  expect(receiver.requests.map(({ json }) => json.id).sort()).toEqual([before.id, after.id].sort());
});

it('never overwrites a file', async () => {
  const { location } = await startForTest();
  const { code, stderr } = await runArauto(['backup', await backUp(location), '--data-dir', location.dataDir]);
  expect(code).toBe(1);
  expect(stderr).toContain('already exists');
});
