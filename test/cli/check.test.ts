import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runArauto } from '../support/process.js';
import { newFolder } from './folder.js';
import { SECRETS, startMerchant } from './merchant-receiver.js';

const check = (url, ...flags) => runArauto(['check', url, '--secret', SECRETS.moonip, ...flags]);

it.each(Object.entries(SECRETS))(
  'passes a correct %s receiver, and marks what it sends as tests',
  async (brand, secret) => {
    const { url, requests } = await startMerchant(secret);
    const typed = [url.replace('http://', ''), '--secret', ` ${secret}\n`, '--brand', brand.toUpperCase()];
    const { code, stdout } = await runArauto(['check', ...typed]);
    expect(stdout).toContain('All 8 checks passed.');
    expect(code).toBe(0);
    const testHeader = brand === 'standard' ? 'webhook-test' : `x-${brand}-test`;
    expect(requests.map(({ headers }) => headers[testHeader])).toEqual(Array(8).fill('true'));
  },
);

it('exits 1 and says what to mend', async () => {
  const { url } = await startMerchant(SECRETS.moonip, 'ignores the timestamp');
  const { code, stdout } = await check(url);
  expect(stdout).toMatch(/✘ Rejects a stale signature\n +It answered 200\. Answer 401 when the signed timestamp/);
  expect(stdout).toContain('1 of 8 checks failed.');
  expect(code).toBe(1);
});

it('tries each scheme among --events, and prints JSON', async () => {
  const { url } = await startMerchant(SECRETS.moonip, 'serialises again');
  const { code, stdout } = await check(url, '--events', 'charge.paid, MED.resolved', '--json');
  const { passed, checks } = JSON.parse(stdout);
  expect(checks.filter((each) => !each.passed).map(({ scheme }) => scheme)).toEqual(['timestamped', 'legacy']);
  expect([passed, code]).toEqual([false, 1]);
});

it('signs for a white-label brand, given by name or by config', async () => {
  const { url } = await startMerchant(SECRETS.moonip, undefined, { header: 'x-sao-pay-signature' });
  const config = join(newFolder(), 'arauto.json');
  writeFileSync(config, JSON.stringify({ brands: { sao: { dialect: 'moneyfly', name: 'São Pay' } } }));
  expect((await check(url, '--name', 'São Pay')).code).toBe(0);
  expect((await check(url, '--config', config, '--brand', 'sao')).code).toBe(0);
  expect((await check(url)).code).toBe(1);
});

it.each([
  [[], /Cannot reach http:\/\/shop:\*\*\*@127.* Connection refused\. Check that the server is running/],
  [['--brand', 'acme'], /--brand must be one of moonip, moneyfly, standard\. .*--name/],
  [['--events', 'deposit.paid'], /Moonip sends no deposit.paid\. --events takes charge.created/],
  [['--secret', ' '], /--secret is empty/],
  [['--brand', 'standard', '--secret', 'not base64!'], /--secret must be whsec_ and base64/],
])('says in one line why it cannot check with %j', async (flags, message) => {
  const receiver = await startMerchant(SECRETS.moonip);
  receiver.close();
  const { code, stdout, stderr } = await check(receiver.url.replace('//', '//shop:hunter2@'), ...flags);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
  expect([code, stdout]).toEqual([1, '']);
});
