import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import {
  click,
  confirm,
  describeInChromium,
  dialog,
  eventually,
  field,
  follow,
  gone,
  open,
  rows,
  search,
  secret,
  see,
} from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium('a screen says what is so', () => {
  const gateway = useGateway();

  it('of a rotation, to an endpoint with sha256= events and to one without', async () => {
    const merchant = await gateway.merchant();
    const page = await open(await merchant.link());
    for (const [events, text] of [
      [['charge.paid'], 'both secrets sign each delivery'],
      [
        ['charge.paid', 'kyc.*', 'payment.failed'],
        /except on (?=.*kyc.approved)(?=.*payment.failed)(?!.*charge.paid).*: their sha256=/,
      ],
    ]) {
      const { id } = await merchant.importEndpoint('http://127.0.0.1:1/unused', events);
      await page.goto(await merchant.link(`/endpoints/${id}`));
      await click(page, 'Rotate secret');
      await page.getByLabel('The current secret stops signing').selectOption('3600');
      await see(page, text);
    }
  });

  it('of what unticking an event, a new URL and a deactivation do', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const broken = await merchant.importEndpoint(`${shop.url}/broken`, ['charge.paid', 'payout.paid']);
    await merchant.publish('payout.paid', { id: 'po_1', amount: 1 });
    await merchant.pay('1', '2');
    await merchant.importEndpoint(`${shop.url}/careless`);

    const page = await open(await merchant.link(`/endpoints/${broken.id}`));
    await click(page, 'Edit');
    await page.getByRole('checkbox', { name: 'payout.paid' }).uncheck();
    await see(page, 'Queued deliveries that are cancelled: 1.');
    await field(page, 'URL').fill(`${shop.url}/hooks`);
    await see(page, 'Failing deliveries (2) go to the new URL');
    await confirm(page, 'Cancel');

    await click(page, 'Deactivate');
    await see(page, 'Queued deliveries that move to your other endpoints: 2.');
    await see(page, 'Queued deliveries that are cancelled: 1.');
    await see(page, 'webhook_url will be signed with another secret');
    expect(await merchant.stats()).toMatchObject({ FAILED: 3, total: 3 });
    await confirm(page, 'Deactivate');
    await eventually(merchant.stats).toMatchObject({ CANCELLED: 3, DELIVERED: 2 });

    await follow(page, 'charge.paid');
    await see(page, 'Moved to another endpoint');
    expect(await page.getByRole('button', { name: 'Replay' }).count()).toBe(0);
    await follow(page, 'Open the new delivery');
    await see(page, `POST ${shop.url}/careless`);
  });

  it('of exhausted deliveries: it leads to them, offers them for replay, and marks the replay', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(500), gateway.merchant({ brand: 'hasty' })]);
    await merchant.importEndpoint(shop.url, ['deposit.paid']);
    await merchant.pay('1', '2');
    const page = await open(await merchant.link());
    await follow(page, 'See the failures');
    await see(page, 'Showing 1–2');

    await follow(page, 'deposit.paid');
    await follow(page, shop.url);
    await see(page, 'Deliveries that ran out of attempts: 2');
    await click(page, 'Edit');
    await field(page, 'URL').fill(`${shop.url}/new`);
    await see(dialog(page), 'ran out of attempts (2) are not sent by this');
    await confirm(page, 'Cancel');
    shop.answer = 200;
    await click(page, 'Replay them');
    await see(dialog(page), 'To send: 2');
    await click(dialog(page), 'Replay');
    await see(dialog(page), 'Done');
    await confirm(page, 'Close');
    await gone(page, 'ran out of attempts');
    await follow(page, 'deposit.paid');
    await eventually(() => page.locator('summary').allTextContents()).toEqual([
      expect.stringMatching(/^Attempt 1ReplayedHTTP 200/),
      expect.stringMatching(/^Attempt 1HTTP 500/),
    ]);
  });

  it('of a check-up: a 429 is no rejection, in Portuguese too, and results go with the secret', async () => {
    const merchant = await gateway.merchant();
    const shop = await startReceiver((response) => response.writeHead(shop.requests.length < 5 ? 200 : 429).end());
    const { id } = await merchant.importEndpoint(shop.url);
    const page = await open(await merchant.link(`/endpoints/${id}`), { locale: 'pt-BR' });
    await page.getByRole('region', { name: 'Check-up' }).getByRole('button').click();
    await see(page, 'Ele respondeu 429. Isso não prova uma recusa.');
    await merchant.api('POST', `/endpoints/${id}/rotate-secret`);
    await gone(page, 'Ele respondeu 429');
  });

  it('of a refund’s amount', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`, ['charge.refunded']);
    await merchant.pay('1');
    await merchant.publish('charge.refunded', { id: 'ch_1', refund: { id: 're_1', amount: 20_000 } });
    const page = await open(await merchant.link('/deliveries'));
    await see(rows(page), 'R$200.00');
    await follow(page, 'charge.refunded');
    await see(page.getByRole('region', { name: 'Details' }), 'R$200.00');
  });

  it('of a scenario: what arrived, and why the rest did not', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ brand: 'hasty' })]);
    await merchant.importEndpoint(`${shop.url}/careless`, ['deposit.paid'], { mode: 'all' });
    const page = await open(await merchant.link('/sandbox'));
    await click(page, 'Run Dispute lost');
    await eventually(() => page.locator('.timeline > li').allTextContents()).toEqual([
      expect.stringMatching(/^deposit.pending.*Not sentNo endpoint subscribed/),
      expect.stringMatching(/^deposit.paid.*Delivered/),
      expect.stringMatching(/^med_case.createdIgnored.*sends no event/),
      expect.stringMatching(/^med_case.updatedIgnored.*sends no event/),
    ]);
  });

  it('after a change made elsewhere', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(shop.url);
    const page = await open(await merchant.link(`/endpoints/${id}`));
    await see(page, 'Recent deliveries');
    await merchant.api('DELETE', `/endpoints/${id}`);
    await see(page, 'It may have been deleted');
    expect(await page.getByRole('button', { name: 'Edit' }).count()).toBe(0);

    await merchant.admin('PATCH', '', { status: 'SUSPENDED' });
    await see(page, 'This account is suspended');
    await merchant.admin('PATCH', '', { status: 'ACTIVE' });
    await follow(page, 'Endpoints');
  });

  it('of a delivery that waits, because its endpoint or its account is paused', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(500), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(shop.url);
    await merchant.pay('1');
    await merchant.api('PATCH', `/endpoints/${id}`, { paused: true });
    const page = await open(await merchant.link(`/deliveries/${(await merchant.deliveries())[0].id}`));
    await see(page, 'The endpoint is paused');
    await gone(page, 'Next attempt');
    await merchant.admin('PATCH', '', { deliveriesPaused: true });
    await merchant.api('PATCH', `/endpoints/${id}`, { paused: false });
    await see(page, 'so this one waits');
    await follow(page, 'Overview');
    await see(page, 'Your payment provider has paused them');
  });

  it('in the timeline: attempts, the next retry, a replay, why a delivery waits, and a Pix with no charge', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(500), gateway.merchant({ name: 'Ótica Central' })]);
    await merchant.importEndpoint(shop.url);
    const page = await gateway.signIn();
    await search(page, '77442');
    await see(page, 'Nothing with this value was reported.');
    await merchant.pay('order-77442');
    await search(page, '77442');
    await see(page, /HTTP 500 · Attempts: 1 of 2 · Next attempt: in (1 hour|\d+ minutes)/);
    await see(page, 'Ótica Central');

    await merchant.admin('PATCH', '', { status: 'SUSPENDED' });
    await click(page, 'Replay');
    await see(page, 'The tenant is suspended, so its deliveries wait.');
    await see(page, 'Pending');

    await search(page, await (await gateway.provider()).receive('12.34'));
    await see(page, 'R$12.34');
    await see(page, 'No charge matches it');
  });

  it('in the overview: every failing endpoint and webhook_url, the worst first, until it works', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(500), gateway.merchant({ name: 'Many endpoints' })]);
    const worst = await gateway.merchant({ name: 'Own URLs' });
    for (let n = 0; n < 30; n++) await merchant.importEndpoint(`${shop.url}/${n}`);
    await merchant.pay('1');
    for (const id of ['a', 'b', 'c', 'd', 'e'])
      await worst.publish('charge.paid', { id, amount: 1, webhook_url: `${shop.url}?cpf=1` });
    await eventually(async () => (await gateway.admin('GET', '/overview')).failingWebhookUrls[0]?.failures).toBe(5);
    const { failingCount } = await gateway.admin('GET', '/overview');

    const page = await gateway.signIn();
    const failing = page.getByRole('region', { name: 'Failing endpoints' });
    await see(rows(failing).first(), 'Own URLs');
    await click(failing, 'Next');
    await see(failing, `Showing 26–${failingCount}`);
    await follow(failing, 'Many endpoints');
    await see(page, 'Your server answered 500');

    await page.getByRole('region', { name: 'Details' }).getByRole('link').first().click();
    await see(page, 'Failing since');
    shop.answer = 200;
    await click(page, 'Send test');
    await gone(page, 'Failing since');

    await page.goto(await worst.link());
    await see(page, 'A webhook_url is failing');
  });

  it('of each portal link’s access', async () => {
    const page = await gateway.signIn(`/tenants/${(await gateway.merchant()).id}`);
    await click(page, 'Create link');
    const writable = await secret(page, /^Read and write: anyone/);
    await page.getByLabel('Access').selectOption('read');
    expect(await secret(page, /^Read and write: anyone/)).toBe(writable);
    await click(page, 'Create link');
    expect(await secret(page, /^Read-only: anyone/)).not.toBe(writable);
  });

  it('of live traffic, apart from the sandbox’s', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`);
    for (const _ of [1, 2]) await ok(merchant.test('POST', '/v1/sandbox/scenarios/late-payment'));
    await merchant.pay('1');
    const page = await open(await merchant.link());
    await see(page, /^Successful deliveries1100%/);
    await click(page, 'Test');
    await see(page, /^Successful deliveries2100%/);

    await follow(page, 'Deliveries');
    await see(page, /^Delivered 1 \+2 test$/);
    await page.getByLabel('Mode').selectOption('test');
    await see(page, /^Delivered 2$/);
    await eventually(() => rows(page).count()).toBe(2);

    const { stats } = await gateway.admin('GET', '/overview?mode=live');
    const all = (await gateway.admin('GET', '/overview')).stats;
    const operator = await gateway.signIn();
    await see(operator, `Successful deliveries${stats.DELIVERED}Within`);
    await click(operator, 'Test');
    await see(operator, `Successful deliveries${all.DELIVERED - stats.DELIVERED}Within`);
  });
});
