import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextWait } from '../../src/delivery/retry.js';
import { createBrand, DIALECTS } from '../../src/dialects/brand.js';
import { withArauto } from '../merchant/shop.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { describeWith, POSTGRES } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const refuse = (status, retryAfter) => (response) =>
  response.writeHead(status, retryAfter ? { 'retry-after': retryAfter } : {}).end();

it('puts no last attempt sooner than the plain schedule would, whatever the answers', () => {
  const answer = fc.record({
    statusCode: fc.constantFrom(429, 429, 429, 500, 502, 503, 504, null),
    retryAfter: fc.option(fc.oneof(fc.nat(400).map(String), fc.constantFrom('soon', '-3', '1.5')), { nil: undefined }),
    body: fc.constantFrom(null, '{"retry_after":2}'),
  });
  const brand = fc.oneof(
    fc.constantFrom('moonip', 'moneyfly', 'standard').map((dialect) => ({ dialect })),
    fc.record({ dialect: fc.constant('standard'), retryDelaysSeconds: fc.array(fc.nat(4000), { maxLength: 14 }) }),
  );
  const lastsLongEnough = (settings, answers) => {
    const brand = createBrand('brand', { ...settings, dialect: DIALECTS.get(settings.dialect) });
    let [elapsedMs, owedMs] = [0, 0];
    for (const at of brand.retryDelaysSeconds.keys()) {
      const wait = nextWait(brand, { attempts: at + 1, owedMs }, answers[at], elapsedMs);
      elapsedMs += wait.waitMs;
      owedMs = wait.owedMs;
    }
    return elapsedMs >= brand.retryDelaysSeconds.reduce((sum, seconds) => sum + seconds * 1000, 0);
  };
  const answers = fc.array(answer, { minLength: 14, maxLength: 14 });
  fc.assert(fc.property(brand, answers, lastsLongEnough), { seed: 429, numRuns: 1000 });
});

withArauto('an overloaded receiver', (arauto) => {
  const waitOf = ({ nextRetryAt }) => Date.parse(nextRetryAt) - arauto.clock.now();

  it('leaves the last attempt where the schedule has it', async () => {
    const shop = await arauto.shop({ brand: 'moneyfly' });
    const endpoint = await shop.listen(refuse(429, '1'), ['deposit.paid']);
    await shop.pay();
    const startedAt = arauto.clock.now();
    for (let second = 0; second < 10; second++) await arauto.advance(1000);
    const [delivery] = await shop.sentTo(endpoint);
    expect(delivery).toMatchObject({ status: 'FAILED', attempts: 6 });
    expect(Date.parse(delivery.nextRetryAt) - startedAt).toBe((60 + 300 + 900 + 3600 + 30 * 3600) * 1000);
  });

  it("makes the endpoint's other deliveries wait, and no other endpoint's", async () => {
    const shop = await arauto.shop();
    const [busy, other] = [await shop.listen(refuse(429, '30')), await shop.listen()];
    await shop.pay();
    await arauto.idle();
    busy.answer = 200;
    await shop.pay();
    await arauto.advance(29_999);
    expect([busy.requests.length, other.requests.length]).toEqual([1, 2]);
    await arauto.advance(1);
    expect((await shop.sentTo(busy)).map(({ status, attempts }) => [status, attempts])).toEqual([
      ['DELIVERED', 1],
      ['DELIVERED', 2],
    ]);
  });

  it('gets every payment at its own pace of 20 a second', async () => {
    const shop = await arauto.shop({ brand: 'moneyfly' });
    const taken = new Map();
    const endpoint = await shop.listen(
      (response) => {
        const count = (taken.get(arauto.clock.now()) ?? 0) + 1;
        taken.set(arauto.clock.now(), count);
        refuse(count <= 20 ? 200 : 429, '1')(response);
      },
      ['deposit.paid'],
    );
    await shop.payMany(300);
    for (let second = 0; second < 14; second++) await arauto.advance(1000);
    expect(await shop.stats()).toMatchObject({ DELIVERED: 300, total: 300 });
    expect(endpoint.requests.length).toBeLessThan(450);
  });

  it.each([
    ['standard', 503, '600', 600_000, false],
    ['standard', 503, '2', 5000, false],
    ['standard', 502, undefined, 5000, true],
    ['standard', 504, '20', 20_000, true],
    ['moonip', 502, '20', 2000, false],
  ])('on %s, that answers %i with Retry-After %s', async (brand, status, retryAfter, waitMs, pausesLane) => {
    const shop = await arauto.shop({ brand });
    const endpoint = await shop.listen(refuse(status, retryAfter));
    await shop.pay();
    await arauto.idle();
    expect(waitOf((await shop.sentTo(endpoint))[0])).toSatisfy((ms) => ms >= waitMs && ms <= waitMs * 1.1);
    await shop.pay();
    await arauto.idle();
    expect(endpoint.requests).toHaveLength(pausesLane ? 1 : 2);
  });
});

describeWith(POSTGRES, "a 429 to one server's request", () => {
  it('pauses the lane on the other server too', async () => {
    const [location, clock] = [await locationForTest('postgres'), new TestClock()];
    const [one, other] = [await startForTest({ location, clock }), await startForTest({ location, clock })];
    const heard = new Promise((resolve) =>
      other.server.context.store.onHints((hints) => hints.some(({ kind }) => kind === 'overloaded') && resolve()),
    );
    const receiver = await startReceiver(refuse(429, '30'));
    const tenant = await one.createTenant();
    await tenant.addEndpoint(receiver.url, ['charge.paid']);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1 });
    await heard;
    await other.admin('POST', '/admin/v1/events', {
      tenant: tenant.id,
      type: 'charge.paid',
      data: { id: 'ch_2', amount: 1 },
    });
    await other.advance(29_000);
    expect(await tenant.stats()).toMatchObject({ FAILED: 1, PENDING: 1 });
    expect(receiver.requests).toHaveLength(1);
  });
});
