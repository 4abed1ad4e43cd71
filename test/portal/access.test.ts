import { expect, it, onTestFinished } from 'vitest';
import { ok, startArauto } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { click, describeInChromium, eventually, follow, newPage, open, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium('access to the portal', () => {
  const gateway = useGateway();

  it('runs under a strict policy, and keeps its token out of the address, referrers and logs', async () => {
    const link = await (await gateway.merchant()).link();
    const token = link.split('#token=')[1];
    const page = await newPage();
    const sent = [];
    page.on('request', (request) =>
      sent.push({ ...request.headers(), authorization: '', url: request.url().split('#')[0] }),
    );
    const headers = (await page.goto(link)).headers();
    expect(headers['referrer-policy']).toBe('no-referrer');
    expect(headers['content-security-policy'].split('; ')).toEqual(
      expect.arrayContaining(["default-src 'self'", "object-src 'none'", "base-uri 'none'", "frame-ancestors 'none'"]),
    );
    expect(headers['content-security-policy']).not.toContain('unsafe');
    await see(page, 'No endpoints yet');
    expect(page.url()).not.toContain(token);
    await page.reload();
    await see(page, 'No endpoints yet');
    expect(JSON.stringify([sent, gateway.arauto.logs])).not.toContain(token);
    expect(sent.filter(({ referer }) => referer)).toEqual([]);
  });

  it('can be framed, in the brand’s looks, by the portalOrigins and by no other', async () => {
    let link = '';
    const framePortal = (response) =>
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<iframe src="${link}" width="1000" height="700"></iframe>`);
    const [dashboard, stranger] = await Promise.all([startReceiver(framePortal), startReceiver(framePortal)]);
    const logo = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="48" height="32"/>')}`;
    const brands = { moonip: { name: 'Acme', color: '#005a3c', logo } };
    const arauto = await startArauto({ config: { brands, portalOrigins: [new URL(dashboard.url).origin] } });
    onTestFinished(() => arauto.stop());
    const { id } = await arauto.createTenant();
    link = (await ok(arauto.admin('POST', `/admin/v1/tenants/${id}/portal-links`))).url;

    const page = await open(dashboard.url);
    const portal = page.frameLocator('iframe');
    await see(portal, 'Acme');
    await eventually(() => portal.locator('.brand img').evaluate((image) => image.naturalWidth)).toBe(48);
    const button = portal.getByRole('link', { name: 'Add your first endpoint' });
    expect(await button.evaluate((element) => getComputedStyle(element).backgroundColor)).toBe('rgb(0, 90, 60)');

    const [blocked] = await Promise.all([
      page.waitForEvent('requestfailed', (request) => request.isNavigationRequest()),
      page.goto(stranger.url),
    ]);
    expect(blocked.failure().errorText).toBe('net::ERR_BLOCKED_BY_RESPONSE');
  });

  it('explains a missing, an ended and a suspended link, and takes a new link in the same tab', async () => {
    const [first, second] = [await gateway.merchant({ name: 'First' }), await gateway.merchant({ name: 'Second' })];
    const page = await open(`${gateway.arauto.url}/portal`);
    await see(page, 'Open the portal from your dashboard');

    await page.goto(await first.link());
    await see(page, 'No endpoints yet');
    await first.admin('DELETE', '/portal-links');
    await see(page, 'This link has expired');

    await page.goto(await second.link());
    await see(page, 'Second');
    await second.admin('PATCH', '', { status: 'SUSPENDED' });
    await see(page, 'This account is suspended');
  });

  it('offers a read-only link nothing that writes', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/broken`);
    await merchant.pay('1');
    const page = await open(await merchant.link('/endpoints', { canManage: false }));
    const writers = page.getByRole('button', { name: /^(New|Edit|Delete|Rotate|Deactivate|Send|Run|Replay|Create)\b/ });

    for (const [link, text] of [
      ['Endpoints', '/broken'],
      [`${shop.url}/broken`, 'Recent deliveries'],
      ['charge.paid', 'Attempt 1'],
      ['Deliveries', 'Showing 1–1'],
      ['Sandbox', 'This link is read-only.'],
    ]) {
      await follow(page, link);
      await see(page, text);
      expect(await writers.allInnerTexts()).toEqual([]);
    }
  });

  it('works where the browser denies storage, as in a third-party iframe', async () => {
    const page = await newPage();
    await page.addInitScript(() => {
      const get = () => {
        throw new DOMException('Access is denied', 'SecurityError');
      };
      Object.defineProperties(window, { sessionStorage: { get }, localStorage: { get } });
    });
    await page.goto(await (await gateway.merchant()).link());
    await page.getByLabel('Language').selectOption('pt-BR');
    await see(page, 'Nenhum endpoint ainda');
    expect(await page.locator('html').getAttribute('lang')).toBe('pt-BR');
  });

  it('remembers the language and theme that were chosen', async () => {
    const page = await open(await (await gateway.merchant()).link(), { locale: 'pt-PT', colorScheme: 'light' });
    await page.getByLabel('Tema').selectOption('dark');
    await page.getByLabel('Idioma').selectOption('en');
    await page.reload();
    await see(page, 'No endpoints yet');
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark');
  });

  it('says when the server cannot be reached, and recovers', async () => {
    const page = await open(await (await gateway.merchant()).link());
    await see(page, 'No endpoints yet');
    await page.context().setOffline(true);
    await follow(page, 'Events');
    await see(page, 'The server could not be reached');
    await page.context().setOffline(false);
    await click(page, 'Try again');
    await see(page, 'Example body');
  });

  it('can be driven by keyboard, and gives the focus back after a dialog', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const page = await open(await merchant.link('/endpoints'));
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    await eventually(focused).toBe('Endpoints');
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    await press('Tab', 'Enter');
    await see(page, 'charge.paid');
    await press('Escape');
    await eventually(focused).toBe('New endpoint');
    await press('Enter');
    await see(page, 'charge.paid');
    await page.keyboard.type(shop.url);
    await press('Tab', 'Tab', 'Tab', 'Space', 'Enter');
    await see(page, 'Endpoint created');
  });
});
