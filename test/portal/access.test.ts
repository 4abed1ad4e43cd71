import { expect, it } from 'vitest';
import { click, describeInChromium, eventually, follow, newPage, open, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium('access to the portal', () => {
  const gateway = useGateway();

  it('takes the token out of the address, and sends it in the Authorization header only', async () => {
    const link = await (await gateway.merchant()).link();
    const token = link.split('#token=')[1];
    const page = await newPage();
    const sent = [];
    page.on('request', (request) =>
      sent.push({ ...request.headers(), authorization: '', url: request.url().split('#')[0] }),
    );
    await page.goto(link);
    await see(page, 'No endpoints yet');
    expect(page.url()).not.toContain(token);
    await page.reload();
    await see(page, 'No endpoints yet');
    expect(JSON.stringify(sent)).not.toContain(token);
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
    await merchant.addEndpoint(`${shop.url}/broken`);
    await merchant.pay('1');
    await merchant.reach({ FAILED: 1 });
    const page = await open(await merchant.link('/endpoints', { canManage: false }));
    const writers = page.getByRole('button', { name: /^(New|Edit|Delete|Rotate|Deactivate|Send|Run|Replay|Create)/ });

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
