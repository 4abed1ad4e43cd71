import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { startForTest } from '../support/for-test.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

/** Each series' value, by its name and labels. */
async function scrape({ admin }) {
  const { text, headers } = await admin('GET', '/metrics');
  expect(headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
  const samples = [...text.matchAll(/^(\w\S*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
}

async function payOneMerchant(arauto, answer) {
  const tenant = await arauto.createTenant();
  await tenant.addEndpoint((await startReceiver(answer)).url, ['charge.paid']);
  for (let times = 0; times < 2; times++) await tenant.publish('charge.paid', { id: 'ch_1', amount: 1990 });
  await arauto.idle();
  return tenant;
}

onBothDatabases('/metrics', (database) => {
  it('counts reports and attempts, in the same series however many tenants there are', async () => {
    const arauto = await startForTest({ database, clock: new TestClock() });
    const tenant = await payOneMerchant(arauto, 200);
    await payOneMerchant(arauto, 500);
    const before = await scrape(arauto);
    expect(before).toMatchObject({
      'arauto_reports_total{outcome="published"}': 2,
      'arauto_reports_total{outcome="duplicate"}': 2,
      'arauto_attempts_total{outcome="delivered"}': 1,
      'arauto_attempts_total{outcome="http_status"}': 1,
      'arauto_queue_depth{status="FAILED"}': 1,
      'arauto_queue_depth{status="PENDING"}': 0,
      'arauto_attempt_duration_seconds_bucket{le="+Inf"}': 2,
      arauto_delivery_latency_seconds_count: 1,
      arauto_commit_duration_seconds_count: 4,
      arauto_oldest_due_age_seconds: 0,
    });

    for (const answer of [200, 500]) await payOneMerchant(arauto, answer);
    expect(Object.keys(await scrape(arauto))).toEqual(Object.keys(before));
    for (const key of [undefined, tenant.keys.live])
      expect((await clientOf(arauto.url, key)('GET', '/metrics')).status).toBe(401);
  });

  it('tells how long the oldest due delivery has waited, but for a suspended tenant', async () => {
    const arauto = await startForTest({ database, clock: new TestClock(), paused: true });
    const { id } = await payOneMerchant(arauto, 200);
    await arauto.advance(90_000);
    const waiting = { 'arauto_queue_depth{status="PENDING"}': 1 };
    expect(await scrape(arauto)).toMatchObject({ ...waiting, arauto_oldest_due_age_seconds: 90 });
    await ok(arauto.admin('PATCH', `/admin/v1/tenants/${id}`, { status: 'SUSPENDED' }));
    expect(await scrape(arauto)).toMatchObject({ ...waiting, arauto_oldest_due_age_seconds: 0 });
  });
});
