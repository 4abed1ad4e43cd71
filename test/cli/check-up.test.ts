import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ok, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { startReceiver } from '../support/receiver.js';
import { SECRETS, startMerchant } from './merchant-receiver.js';

const clock = new TestClock();
let arauto;
beforeAll(async () => {
  arauto = await startArauto({ clock });
});
afterAll(() => arauto.stop());

/** The advice on each check that failed. */
async function failures(brand, event, { url }) {
  const tenant = await arauto.createTenant({ brand });
  const endpoint = { url, events: [event], secret: SECRETS[brand] };
  const { id } = await ok(arauto.admin('POST', `/admin/v1/tenants/${tenant.id}/endpoints`, endpoint));
  const { passed, checks } = await ok(tenant.live('POST', `/v1/webhooks/endpoints/${id}/check`));
  const failed = checks.filter((check) => !check.passed);
  expect(passed).toBe(failed.length === 0);
  return Object.fromEntries(failed.map(({ code, advice }) => [code, advice]));
}

const says = (text) => expect.stringContaining(text);

describe.each([
  ['moonip', 'charge.paid'],
  ['moonip', 'med.resolved'],
  ['moneyfly', 'deposit.paid'],
  ['standard', 'charge.paid'],
])('the check-up of a %s receiver of %s', (brand, event) => {
  const stale = event === 'med.resolved' ? {} : { rejects_stale_signature: says('more than 5 minutes old') };
  const missing = { rejects_missing_signature: says('header is missing') };

  it.each([
    ['has no flaw', {}],
    ['skips verification', { rejects_wrong_signature: says('Verify the signature'), ...missing, ...stale }],
    ['trusts the unsigned', missing],
    ['serialises again', { accepts_odd_body: says('Verify the raw bytes') }],
    ['ignores the timestamp', stale],
    ['fails on unknown types', { accepts_unknown_type: says('It answered 500. Answer 2xx to an unknown event type') }],
    ['fails on repeats', { accepts_repeat: says('already handled') }],
  ])('advises one that %s', async (flaw, advice) => {
    expect(await failures(brand, event, await startMerchant(SECRETS[brand], flaw))).toEqual(advice);
  });

  it.each([
    [5000, {}],
    [6000, { answers_in_time: says('It took 6.0 s. Answer within 5 s') }],
  ])('judges one that takes %i ms', async (ms, advice) => {
    const delays = [ms];
    const onRequest = () => clock.advance(delays.pop() ?? 0);
    expect(await failures(brand, event, await startMerchant(SECRETS[brand], 'none', { onRequest }))).toEqual(advice);
  });
});

it('gives up on a receiver that never answers', async () => {
  const receiver = await startReceiver(() => clock.advance(10_000));
  const advice = await failures('moonip', 'charge.paid', receiver);
  expect(advice).toMatchObject({ accepts_signed: says('no answer within 10 s'), answers_in_time: says('10.0 s') });
  expect(receiver.requests).toHaveLength(1);
});

it('does not take a redirect for a rejection', async () => {
  const receiver = await startReceiver((response) => response.writeHead(302, { location: '/login' }).end());
  expect((await failures('moonip', 'charge.paid', receiver)).rejects_wrong_signature).toContain('redirect to /login');
});

describe('a rejection', () => {
  const REJECTIONS = ['rejects_wrong_signature', 'rejects_missing_signature', 'rejects_stale_signature'];
  const each = (text) => Object.fromEntries(REJECTIONS.map((code) => [code, says(text)]));

  it.each([
    [429, {}, each('It answered 429, which is no verdict')],
    [500, {}, each('It answered 500, which is no verdict')],
    [403, { 'cf-mitigated': 'challenge' }, each('firewall')],
    [403, {}, each('a good delivery right after')],
  ])('is not real when all answers from the fifth are %i %j', async (status, headers, advice) => {
    const receiver = await startReceiver((response) =>
      (receiver.requests.length < 5 ? response : response.writeHead(status, headers)).end(),
    );
    expect(await failures('moonip', 'charge.paid', receiver)).toEqual(advice);
  });
});
