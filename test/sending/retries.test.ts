import { expect, it } from 'vitest';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const [MINUTE, HOUR] = [60, 3600];
const config = { brands: { acme: { dialect: 'moonip', retryDelaysSeconds: [5, 60, 600], timeoutSeconds: 7 } } };
const SCHEDULES = [
  ['moonip', [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16_384]],
  ['moneyfly', [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, 24 * HOUR]],
  ['standard', [5, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR]],
  ['acme', [5, 60, 600]],
];

const signedAt = ({ headers }) =>
  Number(
    headers['webhook-timestamp'] ??
      /^t=(\d+)/.exec(headers['x-moonip-signature'] ?? headers['x-moneyfly-signature'])[1],
  );

onBothDatabases('retries', (database) => {
  const arauto = suiteServer({ database, config });
  const waitOf = ({ nextRetryAt }) => Date.parse(nextRetryAt) - arauto.clock.now();

  it.each(SCHEDULES)('walk the whole schedule of %s, with the same bytes signed afresh', async (brand, waits) => {
    const { receiver, pay, lastDelivery } = await merchantWithReceiver(arauto, { brand, answer: 500 });
    await pay();
    for (const [at, seconds] of waits.entries()) {
      const delivery = await lastDelivery();
      expect(delivery).toMatchObject({ status: 'FAILED', attempts: at + 1, lastError: 'HTTP 500' });
      const waitMs = waitOf(delivery);
      expect(waitMs).toBeGreaterThanOrEqual(seconds * 1000);
      expect(waitMs).toBeLessThanOrEqual(seconds * 1100);
      await arauto.advance(waitMs - 1);
      expect(receiver.requests).toHaveLength(at + 1);
      await arauto.advance(1);
      expect(signedAt(receiver.requests[at + 1])).toBe(Math.floor(arauto.clock.now() / 1000));
    }
    await arauto.advance(48 * HOUR * 1000);
    const ended = await lastDelivery();
    expect(ended).toMatchObject({ status: 'CANCELLED', exhausted: true, nextRetryAt: null, cancelReason: null });
    expect(receiver.requests).toHaveLength(waits.length + 1);
    for (const [at, { body, headers }] of receiver.requests.entries()) {
      expect(body).toBe(receiver.requests[0].body.replace('"attempt":1', `"attempt":${at + 1}`));
      expect(ended.logs[at]).toMatchObject({ attempt: at + 1, statusCode: 500, requestBody: body });
      if (brand === 'moneyfly') expect(headers['x-moneyfly-attempt']).toBe(String(at + 1));
      if (brand === 'moonip') expect(headers['x-moonip-delivery-id']).toBe(ended.id);
    }
  });

  it('end at the first 2xx', async () => {
    const { receiver, pay, lastDelivery } = await merchantWithReceiver(arauto, { answer: 503 });
    await pay();
    await arauto.idle();
    receiver.answer = 204;
    await arauto.advance(2200);
    await arauto.advance(HOUR * 1000);
    expect(await lastDelivery()).toMatchObject({ status: 'DELIVERED', attempts: 2, lastStatusCode: 204 });
  });

  it.each([
    ['moonip', 30],
    ['moneyfly', 10],
    ['standard', 15],
    ['acme', 7],
  ])('give a receiver of %s %i s', async (brand, seconds) => {
    const held = [];
    const { receiver, pay, lastDelivery } = await merchantWithReceiver(arauto, { brand, answer: (r) => held.push(r) });
    await pay('ch_in_time');
    await receiver.received(1);
    arauto.clock.advance(seconds * 1000 - 1);
    held[0].end();
    expect(await lastDelivery()).toMatchObject({ status: 'DELIVERED', logs: [{ duration: seconds * 1000 - 1 }] });

    await pay('ch_late');
    await receiver.received(2);
    arauto.clock.advance(seconds * 1000);
    expect(await lastDelivery()).toMatchObject({ status: 'FAILED', lastErrorCode: 'TIMEOUT', lastStatusCode: null });
  });

  async function waitAfter(status, retryAfter, body) {
    const answer = (response) => response.writeHead(status, retryAfter ? { 'retry-after': retryAfter } : {}).end(body);
    const { pay, lastDelivery } = await merchantWithReceiver(arauto, { brand: 'moneyfly', answer });
    await pay();
    const delivery = await lastDelivery();
    expect(delivery).toMatchObject({ status: 'FAILED', attempts: 1, lastStatusCode: status });
    return waitOf(delivery);
  }

  it.each([
    ['7', undefined, 7000],
    ['1.5', undefined, 1500],
    ['0', undefined, 1000],
    ['999999', undefined, 300_000],
    ['Thu, 01 Jan 1970 00:00:00 GMT', undefined, 1000],
    [undefined, '{"retry_after":12}', 12_000],
    ['soon', '{"retry_after":12}', 12_000],
    ['7', '{"retry_after":12}', 7000],
  ])('follow a 429 with Retry-After %s and the body %s', async (retryAfter, body, expectedMs) => {
    expect(await waitAfter(429, retryAfter, body)).toBe(expectedMs);
  });

  it('follow a 429 that names a date', async () => {
    const date = new Date(arauto.clock.now() + 120_000).toUTCString();
    expect(await waitAfter(429, date)).toBe(Date.parse(date) - arauto.clock.now());
  });

  it.each([
    [429, '-3'],
    [429, 'soon'],
    [503, '7'],
  ])('keep the usual wait for a %i with Retry-After %s', async (status, retryAfter) => {
    expect(await waitAfter(status, retryAfter, 'null')).toSatisfy((ms) => ms >= 60_000 && ms <= 66_000);
  });
});
