import { expect, it } from 'vitest';
import { newId } from '../support/payments.js';
import { click, confirm, describeInChromium, dialog, follow, open, see, violations } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

const VIEWS = {
  desktop: { colorScheme: 'light' },
  phone: { colorScheme: 'dark', viewport: { width: 320, height: 740 } },
};

// The brand is yellow, which as it stands could not be read on white.
describeInChromium('every screen passes axe and fits the width', () => {
  const gateway = useGateway();

  let furnished = 0;
  async function furnish() {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ name: 'Ótica Central' })]);
    const options = {
      description: 'Main shop',
      headers: { 'X-Api-Key': 'secret' },
      filter: { 'metadata.store': ['7'] },
    };
    const broken = await merchant.importEndpoint(`${shop.url}/broken`, ['charge.paid', 'payment.failed'], options);
    await merchant.importEndpoint(`${shop.url}/careless`, ['charge.*']);
    await merchant.pay('order-10442', 'order-10443');
    const txid = newId('tx');
    const customer = { name: 'Fulana de Tal', document: '11144477735' };
    await merchant.publish('charge.created', { id: 'ch_1', amount: 1000, pix: { txid }, customer });
    const provider = await gateway.provider({ name: `Banco Exemplo ${++furnished}`, pixKeys: ['loja@example.com'] });
    await provider.receive('9.99', { txid, pagador: { nome: customer.name, cpf: customer.document } });
    await provider.receive('250.00');
    await provider.post('not JSON');
    await gateway.admin('POST', '/keys', { name: 'Atendimento', role: 'support' });
    return { merchant, broken };
  }

  /** With PORTAL_SCREENSHOTS set to a folder, each screen is also saved there, to be looked at. */
  function auditorOf(page, view) {
    return async (name, text) => {
      await see(page, text);
      expect.soft(await violations(page), name).toEqual([]);
      // Portuguese is the longer language. `force` reaches the list behind an open dialog.
      for (const language of ['pt-BR', 'en']) {
        await page.locator('.preferences select').first().selectOption(language, { force: true });
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        expect.soft(width, `${name} in ${language}`).toBe(page.viewportSize().width);
        const tooWide = await page.evaluate(() =>
          [...document.querySelectorAll('.dialog-body *')]
            .filter(
              (part) =>
                part.getBoundingClientRect().right >
                part.closest('.dialog-body').firstElementChild.getBoundingClientRect().right + 1,
            )
            .map((part) => part.outerHTML.slice(0, 80)),
        );
        expect.soft(tooWide, `${name} in ${language}`).toEqual([]);
        const folder = process.env.PORTAL_SCREENSHOTS;
        const path = `${folder}/${view}-${name}.${language}.png`;
        if (folder) await page.screenshot({ path, fullPage: !(await dialog(page).count()) });
      }
    };
  }

  /** On a phone, the last sections are behind a button. */
  async function goTo(page, section) {
    const navigation = page.getByRole('navigation', { name: 'Sections' });
    const link = navigation.getByRole('link', { name: section, exact: true });
    if (!(await link.isVisible())) await click(navigation, 'More');
    await link.click();
  }

  async function auditDialog(page, audit, name, button, text) {
    await page.getByRole('button', { name: button }).first().click();
    await see(dialog(page), text);
    await audit(name, text);
    await confirm(page, 'Cancel');
  }

  it.each(Object.keys(VIEWS))('in the portal, on a %s', { timeout: 300_000 }, async (view) => {
    const { merchant, broken } = await furnish();
    const page = await open(await merchant.link(), VIEWS[view]);
    const audit = auditorOf(page, view);
    await audit('overview', 'An endpoint is failing');
    await goTo(page, 'Endpoints');
    await audit('endpoints', 'A URL for one payment');
    await follow(page, broken.url);
    await click(page, 'Send test');
    await click(page, 'Run check-up');
    await audit('endpoint', 'Checks to fix');
    await click(page, 'Edit');
    await audit('edit', 'Edit endpoint');
    await page.getByText('Advanced').click();
    await page.getByText('OAuth 2.0').scrollIntoViewIfNeeded();
    await audit('advanced', 'Token URL');
    await confirm(page, 'Cancel');
    await auditDialog(page, audit, 'recover', 'Recover', 'To send');
    await auditDialog(page, audit, 'deactivate', 'Deactivate', 'that are cancelled');
    await click(page, 'Rotate secret');
    await click(dialog(page), 'Rotate secret');
    await audit('secret', 'Save it now');
    await confirm(page, 'I have saved it');
    await follow(page, 'charge.paid');
    await audit('delivery', 'Request body');
    await goTo(page, 'Deliveries');
    await click(page, 'Replay all that match');
    await click(dialog(page), 'Replay');
    await audit('replay', 'Done');
    await confirm(page, 'Close');
    await audit('deliveries', 'Showing 1–5');
    await goTo(page, 'Sandbox');
    await click(page, 'Create charge');
    await click(page, 'Pay');
    await audit('sandbox', 'HTTP 500');
    await goTo(page, 'Events');
    await audit('events', 'Example body');
    await goTo(page, 'Audit trail');
    await page.getByText('Endpoint created').last().click();
    await audit('audit', 'Secret rotated');
  });

  it.each(Object.keys(VIEWS))('in the console, on a %s', { timeout: 300_000 }, async (view) => {
    const { merchant } = await furnish();
    const page = await open(`${gateway.arauto.url}/portal/console`, VIEWS[view]);
    const audit = auditorOf(page, `${view}-console`);
    await audit('sign-in', 'Admin key');
    await page.getByLabel('Admin key').fill(gateway.arauto.adminKey);
    await click(page, 'Sign in');
    await audit('overview', 'Backlog by tenant');
    for (const [section, text] of [
      ['Tenants', 'Ótica Central'],
      ['Deliveries', 'Showing 1–'],
      ['Staff keys', 'Atendimento'],
      ['Audit trail', 'Staff key created'],
      ['Providers', 'Banco Exemplo'],
    ]) {
      await goTo(page, section);
      await audit(section.toLowerCase().replace(' ', '-'), text);
    }
    await click(page, 'New provider');
    await page.getByLabel('Kind').selectOption('woovi');
    await audit('provider', 'public key');
    await confirm(page, 'Cancel');

    await goTo(page, 'Pix desk');
    await page.getByText('Details').first().click();
    await audit('desk', 'R$250.00');
    await page.getByRole('button', { name: /^Held/ }).click();
    await page.getByText('R$250.00').first().waitFor({ state: 'detached' });
    await auditDialog(page, audit, 'accept', 'Accept', 'short of this charge');
    await follow(page, 'Reconciliation');
    await audit('reconciliation', 'By provider and tenant');
    await follow(page, 'Unread callbacks');
    await audit('callbacks', 'Retry');

    await goTo(page, 'Personal data');
    await page.getByLabel('CPF or CNPJ').fill('111.444.777-35');
    await click(page, 'Preview');
    await audit('privacy', 'Export');
    await page.goto(`${gateway.arauto.url}/portal/console/tenants/${merchant.id}`);
    await audit('tenant', 'API keys');
    await follow(page.getByRole('navigation', { name: 'Ótica Central' }), 'Endpoints');
    await audit('tenant-endpoints', 'A URL for one payment');
    await page.goto(`${gateway.arauto.url}/portal/console/timeline?tenant=${merchant.id}&q=10442`);
    await audit('timeline', 'Charge ch_order-10442');
  });
});
