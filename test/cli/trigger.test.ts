import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { triggerCommand } from '../../src/cli/trigger.js';
import { SCENARIO_NAMES } from '../../src/core/vocabulary.js';
import { ok, startArauto } from '../support/arauto.js';
import { freePort } from '../support/free-port.js';
import { runArauto } from '../support/process.js';
import { startReceiver } from '../support/receiver.js';

let arauto;
beforeAll(async () => {
  arauto = await startArauto({
    config: { eventTypes: { 'invoice.issued': { description: 'An invoice', example: { total: 5 } } } },
  });
});
afterAll(() => arauto.stop());
afterEach(() => vi.restoreAllMocks());

/** In this process, since there are dozens of names. */
async function trigger(name, key) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await triggerCommand().parseAsync([name, '--url', arauto.url, '--api-key', key, '--json'], { from: 'user' });
  return JSON.parse(log.mock.lastCall[0]).events.map(({ type }) => type);
}

it.each(['moonip', 'moneyfly', 'standard'])('makes each event of %s, and each scenario', async (brand) => {
  const tenant = await arauto.createTenant({ brand });
  const names = (await ok(tenant.test('GET', '/v1/webhooks/event-catalog'))).map(({ name }) => name);
  expect(names).toContain('invoice.issued');
  for (const name of names) expect(await trigger(name, tenant.keys.test)).toContain(name);
  await expect(trigger('charge.payed', tenant.keys.test)).rejects.toThrow(
    'The sandbox cannot make "charge.payed". Events: ',
  );
  for (const name of SCENARIO_NAMES) expect((await trigger(name, tenant.keys.test)).length).toBeGreaterThan(1);
});

it('prints the events that it made, which reach an endpoint', async () => {
  const tenant = await arauto.createTenant({ brand: 'moneyfly' });
  const receiver = await startReceiver();
  await tenant.addEndpoint(receiver.url, ['deposit.paid'], { mode: 'all' });
  const flags = ['--base-url', `${arauto.url}/`, '--key', tenant.keys.test, '--amount', '1050'];
  const { code, stdout } = await runArauto(['trigger', ' Deposit.Paid', ...flags]);
  const [{ json }] = await receiver.received(1);
  expect(json.amount_cents).toBe(1050);
  expect(stdout).toMatch(
    new RegExp(`${json.internal_id}.*\n✔ deposit.pending .*\n✔ deposit.paid +${json.event_id}\n$`),
  );
  expect(code).toBe(0);
});

const TRIGGER = ['trigger', 'charge.paid'];

it.each([
  ['no key', async () => TRIGGER, 'as --api-key, or set ARAUTO_API_KEY'],
  ['a wrong key', async () => [...TRIGGER, '--key', 'ak_test_wrong'], 'refused the key'],
  ['a live key', async ({ live }) => [...TRIGGER, '--key', live], 'The sandbox takes a test key'],
  ['an amount in reais', async () => [...TRIGGER, '--amount', '10,50'], 'Amounts are whole cents'],
  [
    'no server',
    async ({ test }) => [...TRIGGER, '--key', test, '--url', `127.0.0.1:${await freePort()}`],
    '(ECONNREFUSED). Start the server, or name it with --url.',
  ],
  [
    'another program',
    async ({ test }) => [...TRIGGER, '--key', test, '--url', (await startReceiver()).url],
    "not as Arauto's API does",
  ],
  [
    '--live with a test key',
    async ({ test }) => ['listen', '--forward-to', (await startReceiver()).url, '--key', test, '--live'],
    'Pass a live key',
  ],
])('explains %s in one line', async (_, argsOf, message) => {
  const args = await argsOf((await arauto.createTenant()).keys);
  const { code, stdout, stderr } = await runArauto(args, { env: { ARAUTO_URL: arauto.url } });
  expect(stderr.trim().split('\n')).toEqual([expect.stringContaining(message)]);
  expect([code, stdout]).toEqual([1, '']);
});
