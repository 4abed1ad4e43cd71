import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { ok } from '../support/arauto.js';
import { startForTest } from '../support/for-test.js';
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
  secret,
  see,
} from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

/**
 * Two presses at one spot, 150 ms apart by their own timestamps, so that a busy machine cannot stretch the gap. The second
 * waits for `between`, and hits the middle of `second` if that is given: the worst place for a new button to be.
 */
async function pressTwice(page, button, { between, second } = {}) {
  const input = await page.context().newCDPSession(page);
  async function press(target, timestamp) {
    const { x, y, width, height } = await target.boundingBox();
    const event = { x: x + width / 2, y: y + height / 2, button: 'left', clickCount: 1, timestamp };
    for (const type of ['mousePressed', 'mouseReleased'])
      await input.send('Input.dispatchMouseEvent', { type, ...event });
  }
  await button.click({ trial: true });
  const start = Date.now() / 1000;
  await press(button, start);
  await between?.();
  await press(second ?? button, start + 0.15);
}

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

/** The server gets the next such request, and the page never hears its answer. */
async function loseAnswer(page, pattern, isTheOne = () => true) {
  let isLost = false;
  await page.route(pattern, async (route) => {
    if (isLost || route.request().method() !== 'POST' || !isTheOne(route.request().postDataJSON()))
      return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  });
}

describeInChromium('an impatient or unlucky person', () => {
  const gateway = useGateway();

  it('cannot lose a secret by a double click, Escape, Back or Cancel', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/hooks`);
    const page = await open(await merchant.link('/endpoints'));
    await follow(page, `${shop.url}/hooks`);
    let answer = () => {};
    const held = new Promise((resolve) => {
      answer = resolve;
    });
    await page.route('**/rotate-secret', (route) => held.then(() => route.continue()));

    await click(page, 'Rotate secret');
    await pressTwice(page, button(dialog(page), 'Rotate secret'), {
      async between() {
        await eventually(() => button(page, 'Cancel').isDisabled()).toBe(true);
        for (const key of ['Escape', 'Escape']) await page.keyboard.press(key);
        await see(dialog(page), 'The current secret stops signing');
        answer();
        await see(page, 'Secret rotated');
      },
      second: button(page, 'I have saved it'),
    });
    for (const key of ['Escape', 'Escape', 'Escape']) await page.keyboard.press(key);
    await page.goBack();
    await see(page, 'A URL for one payment');
    shop.secret = await secret(page, 'Signing secret');
    await confirm(page, 'I have saved it');

    await merchant.pay('1');
    expect(shop.accepted).toHaveLength(1);
  });

  it('makes one charge, one payment and one replay with double clicks', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/broken`, ['charge.created', 'charge.paid', 'med_case.created']);
    const page = await open(await merchant.link('/sandbox'));
    await pressTwice(page, button(page, 'Create charge'), { between: () => see(page, 'Copy the Pix code') });
    await pressTwice(page, button(page, 'Pay'), { second: button(page, 'Open a dispute') });
    await gateway.arauto.idle();
    const deliveries = await merchant.deliveries();
    expect(deliveries.map(({ eventType }) => eventType)).toEqual(['charge.paid', 'charge.created']);

    await page.goto(await merchant.link(`/deliveries/${deliveries[0].id}`));
    let replays = 0;
    page.on('request', (sent) => sent.url().endsWith('/replay') && replays++);
    await pressTwice(page, button(page, 'Replay'), { between: () => see(page, 'Replayed') });
    await click(page, 'Copy as curl');
    expect(replays).toBe(1);
  });

  it('creates one endpoint, and gets its secret, when the first answer is lost', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const page = await open(await merchant.link('/endpoints?new=1'));
    await loseAnswer(page, '**/v1/webhooks/endpoints');
    await field(page, 'URL').fill(`${shop.url}/hooks`);
    await page.getByRole('checkbox', { name: 'charge.paid' }).check();
    await click(page, 'Create endpoint');
    await see(page, 'The server could not be reached');
    await click(page, 'Create endpoint');
    shop.secret = await secret(page, 'Signing secret');
    await confirm(page, 'I have saved it');
    await merchant.pay('1');
    expect(shop.accepted).toHaveLength(1);
    expect(await merchant.endpoints()).toHaveLength(1);

    await follow(page, 'Endpoints');
    await click(page, 'New endpoint');
    await field(page, 'URL').fill(` ${shop.url.toUpperCase()}/hooks`);
    await see(page, 'Another endpoint already has this URL');
  });

  it('creates one tenant when the first answer is lost, and is told if the values have changed since', async () => {
    const page = await gateway.signIn('/tenants');
    await loseAnswer(page, '**/admin/v1/tenants');
    await click(page, 'New tenant');
    await field(page, 'Name').fill('Loja Única');
    await click(page, 'Create tenant');
    await see(page, 'The server could not be reached');
    await field(page, 'Name').fill('Loja Única Ltda');
    await click(page, 'Create tenant');
    await see(page, 'Your earlier try went through');
    expect((await gateway.admin('GET', '/tenants?q=Loja%20%C3%9Anica')).data).toHaveLength(1);
  });

  it('replays once when the answer to a bulk replay is lost', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`);
    await merchant.pay('1', '2', '3');
    const page = await open(await merchant.link('/deliveries?status=DELIVERED'));
    await loseAnswer(page, '**/replays', ({ dryRun }) => !dryRun);
    await click(page, 'Replay all that match');
    await click(page, 'Replay');
    await eventually(() => shop.accepted.length).toBe(6);
    await click(page, 'Replay');
    await see(dialog(page), 'Queued again: 3. Skipped: 0.');
    expect((await merchant.api('GET', '/replays')).data).toHaveLength(1);
  });

  it('saves only the fields that were changed', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(`${shop.url}/typo`);
    const page = await open(await merchant.link(`/endpoints/${id}`));
    await click(page, 'Edit');
    const corrected = { url: `${shop.url}/hooks`, events: ['payout.paid'], rateLimit: 5 };
    await merchant.api('PATCH', `/endpoints/${id}`, corrected);
    await see(page, 'Requests a second');
    await page.getByLabel('Description').fill('Main shop');
    await confirm(page, 'Save');
    expect(await merchant.endpoints()).toMatchObject([{ ...corrected, description: 'Main shop' }]);
  });

  it('moves no failing delivery unasked, and as many as it says when asked', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/broken`, ['charge.paid', 'payout.paid']);
    const page = await open(await merchant.link('/endpoints?new=1'));
    await field(page, 'URL').fill(`${shop.url}/careless`);
    await Promise.all([
      page.waitForResponse('**/preview'),
      page.getByRole('checkbox', { name: 'payout.paid' }).check(),
    ]);
    await merchant.publish('payout.paid', { id: 'po_1', amount: 1 });
    await merchant.pay('1', '2');
    await click(page, 'Create endpoint');
    await confirm(page, 'I have saved it');
    expect(await merchant.stats()).toMatchObject({ FAILED: 3, total: 3 });

    await follow(page, 'Endpoints');
    await click(page, 'New endpoint');
    await field(page, 'URL').fill(`${shop.url}/careless?second`);
    await page.getByRole('checkbox', { name: 'charge.paid' }).check();
    await page.getByRole('checkbox', { name: /Move failing deliveries here.* this one: 2\./ }).check();
    await click(page, 'Create endpoint');
    await eventually(merchant.stats).toMatchObject({ CANCELLED: 2, total: 5 });
  });

  it('opens a link in a new tab, as the tenant of the tab that it was in', async () => {
    const [first, second] = [await gateway.merchant({ name: 'First' }), await gateway.merchant({ name: 'Second' })];
    const other = await open(await first.link());
    await see(other, 'First');
    const page = await other.context().newPage();
    await page.goto(await second.link());
    const [opened] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'Deliveries' }).click({ modifiers: ['ControlOrMeta'] }),
    ]);
    await see(opened, 'No deliveries yet');
    await see(opened, 'Second');
  });

  it('keeps two tenants’ portals in one page apart across a reload, and opens their links in a tab', async () => {
    let frames = '';
    const dashboard = await startReceiver((response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(frames),
    );
    const arauto = await startForTest({ config: { portalOrigins: [new URL(dashboard.url).origin] } });
    for (const name of ['First', 'Second']) {
      const { id } = await arauto.createTenant({ name });
      const { url } = await ok(arauto.admin('POST', `/admin/v1/tenants/${id}/portal-links`));
      frames += `<iframe src="${url}" width="1000" height="400"></iframe>`;
    }
    const page = await open(dashboard.url);
    const [first, second] = page.mainFrame().childFrames();
    await Promise.all([see(first, 'First'), see(second, 'Second')]);
    await follow(first, 'Endpoints');
    for (const frame of [first, second])
      await Promise.all([frame.waitForNavigation(), frame.evaluate(() => location.reload())]);
    await Promise.all([see(first, 'First'), see(second, 'Second')]);

    const [opened] = await Promise.all([
      page.context().waitForEvent('page'),
      first.getByRole('link', { name: 'Deliveries' }).click({ button: 'middle' }),
    ]);
    await see(opened, 'First');
    expect(await first.content()).not.toContain('token=');
  });

  it.each(['replaced', 'wrapped'])('works on after a translator has %s the text', async (how) => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(`${shop.url}/careless`);
    const page = await open(await merchant.link(`/endpoints/${id}`));
    await see(page, 'No deliveries yet');
    await page.evaluate((how) => {
      const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      const texts = [];
      while (walker.nextNode()) texts.push(walker.currentNode);
      for (const text of texts) {
        const font = document.createElement('font');
        text.before(font);
        if (how === 'replaced') text.remove();
        font.append(how === 'replaced' ? text.data : text);
      }
    }, how);
    await click(page, 'Send test');
    await see(page, 'Your server accepted the test.');
    await click(page, 'Deactivate');
    await confirm(page, 'Deactivate');
    await button(page, 'Activate').waitFor();
    await page.getByLabel('Language').selectOption('pt-BR');
    await gone(page, 'Deliveries');
  });

  it('gets an error screen, and not a blank page, from a crash', async () => {
    const page = await open(await (await gateway.merchant()).link());
    await page.route('**/event-catalog', (route) => route.fulfill({ json: { not: 'a list' } }));
    await follow(page, 'Events');
    await see(page, 'This page ran into a problem');
    await follow(page, 'Deliveries');
    await page.unroute('**/event-catalog');
    await click(page, 'Reload the page');
    await see(page, 'No deliveries yet');
  });

  it('reaches the portal and /docs behind a proxy that strips a prefix', async () => {
    const proxy = createServer((incoming, response) => {
      if (!/^\/arauto\b/.test(incoming.url)) return response.writeHead(404).end();
      const { method, headers } = incoming;
      const target = arauto.url + incoming.url.slice('/arauto'.length);
      incoming.pipe(
        request(target, { method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const publicUrl = `http://127.0.0.1:${proxy.address().port}/arauto`;
    const arauto = await startForTest({ publicUrl });
    onTestFinished(() => proxy.close().closeAllConnections());
    const { id } = await arauto.createTenant();

    const page = await open(publicUrl);
    await follow(page, 'API reference');
    await see(page, 'Create an endpoint');
    await page.goto((await ok(arauto.admin('POST', `/admin/v1/tenants/${id}/portal-links`))).url);
    await follow(page, 'Deliveries');
    await page.reload();
    await see(page, 'No deliveries yet');
    expect(page.url()).toBe(`${publicUrl}/portal/deliveries`);
  });
});
