import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { click, confirm, describeInChromium, follow, open, see, violations } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

const VIEWS = {
  'a desktop in the light theme': { colorScheme: 'light' },
  'a phone in the dark theme': { colorScheme: 'dark', viewport: { width: 360, height: 740 } },
};

describeInChromium('every screen', () => {
  const gateway = useGateway();

  // The brand is yellow, which as it stands could not be read on white.
  it.each(Object.keys(VIEWS))('passes axe and fits the width of %s', async (view) => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/broken`, ['charge.paid', 'payment.failed']);
    await merchant.importEndpoint(`${shop.url}/careless`);
    await merchant.pay('10442');
    await ok(gateway.arauto.admin('POST', '/admin/v1/providers', { name: 'Banco Exemplo' }));

    const page = await open(await merchant.link(), VIEWS[view]);
    async function audit(text) {
      await see(page, text);
      expect(await violations(page), text).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), text).toBe(page.viewportSize().width);
    }

    await audit('Endpoint health');
    await follow(page, 'Endpoints');
    await audit('A URL for one payment');
    await follow(page, `${shop.url}/broken`);
    await click(page, 'Send test');
    await click(page, 'Run check-up');
    await audit('Checks to fix');
    await click(page, 'Edit');
    await audit('Edit endpoint');
    await confirm(page, 'Cancel');
    await follow(page, 'charge.paid');
    await audit('Request body');
    await follow(page, 'Deliveries');
    await audit('Showing 1–2');
    await follow(page, 'Sandbox');
    await click(page, 'Create charge');
    await audit('Copy the Pix code');
    await follow(page, 'Events');
    await audit('Example body');

    await page.goto(`${gateway.arauto.url}/portal/console`);
    await audit('Admin key');
    await page.getByLabel('Admin key').fill(gateway.arauto.adminKey);
    await click(page, 'Sign in');
    await audit('Backlog by tenant');
    for (const [link, text] of [
      ['Set up alerts', 'Alerts are the events of'],
      ['Providers', 'Banco Exemplo'],
      ['Pix', 'No Pix with this status'],
      ['Tenants', 'Loja Exemplo'],
      ['Loja Exemplo', 'API keys'],
    ]) {
      await follow(page, link);
      await audit(text);
    }
    await page.goto(`${gateway.arauto.url}/portal/console/timeline?tenant=${merchant.id}&q=10442`);
    await audit('Charge ch_10442');
  });
});
