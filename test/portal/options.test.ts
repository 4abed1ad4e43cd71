import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeCertificates } from '../support/certificates.js';
import { describeWith } from '../support/programs.js';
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
  see,
} from './browser.js';
import { useGateway } from './gateway.js';

const FORM_DIALECT = join(import.meta.dirname, '../../docs/examples/form-dialect.mjs');

describeWith({ openssl: 'apt-get install openssl' }, 'with certificates', () => {
  describeInChromium('an endpoint’s options in the portal', () => {
    let pem;
    const gateway = useGateway(() => {
      pem = makeCertificates();
      return {
        ca: pem.root,
        resolve: async () => ['127.0.0.1'],
        config: { brands: { own: { dialect: FORM_DIALECT, name: 'Exemplo' } } },
      };
    });

    async function startHttps(cert) {
      const server = createServer({ key: pem.key, cert }, (_request, response) => response.end());
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => server.close().closeAllConnections());
      return `https://shop.example:${server.address().port}/hooks`;
    }

    it('explain a failing certificate, and trust a private authority', async () => {
      const merchant = await gateway.merchant();
      const { id } = await merchant.importEndpoint(await startHttps(pem.leaf));
      await merchant.pay('1');
      const page = await open(await merchant.link(`/endpoints/${id}`));
      await follow(page, 'charge.paid');
      await see(page, 'The certificate chain is incomplete');
      await see(page, 'fullchain.pem');

      await page.goBack();
      await click(page, 'Edit');
      await field(page, 'URL').fill(await startHttps(pem.privateChain));
      await confirm(page, 'Save');
      await click(page, 'Send test');
      await see(page, 'The certificate is not trusted');

      await click(page, 'Edit');
      await page.getByText('Advanced').click();
      await field(page, 'Certificate authority').fill(pem.privateRoot);
      await field(page, 'Client certificate').fill(pem.client);
      await field(page, 'Private key').fill(pem.otherKey);
      await page.getByText('Advanced').click();
      await click(page, 'Save');
      await page.locator('textarea[aria-invalid=true]').waitFor();
      await field(page, 'Private key').fill(pem.key);
      await confirm(page, 'Save');
      await gone(page, 'The certificate is not trusted');
      await click(page, 'Send test');
      await see(page, 'Your server accepted the test.');
    });

    it('are set under Advanced, keep their secrets through an edit, and can be removed', async () => {
      const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant()]);
      const page = await open(await merchant.link('/endpoints?new=1'));
      await field(page, 'URL').fill(shop.url);
      await page.getByRole('checkbox', { name: 'charge.*' }).check();
      expect(await field(page, 'Token URL').isVisible()).toBe(false);
      await page.getByText('Advanced').click();
      for (const store of ['7', '9']) {
        await click(page, 'Add a condition');
        await field(page, 'Field').last().fill('metadata.store');
        await field(page, 'Value').last().fill(store);
      }
      await click(page, 'Add a header');
      await field(page, 'Header').fill('X-Api-Key');
      await field(page, 'Header value').fill('s3cret');
      await page.getByLabel('Requests a second').fill('20');
      await page.getByRole('checkbox', { name: 'in order' }).check();
      await click(page, 'Create endpoint');
      await confirm(page, 'I have saved it');
      const filter = { 'metadata.store': ['7', '9'] };
      expect(await merchant.endpoints()).toMatchObject([
        { events: ['charge.*'], filter, rateLimit: 20, ordered: true },
      ]);

      await click(page, 'Edit');
      await page.getByText('Advanced').click();
      await click(page, 'Add a header');
      await field(page, 'Header').last().fill('X-Shop');
      await field(page, 'Header value').last().fill('main');
      await page.getByLabel('Requests a second').fill('');
      await field(page, 'URL').fill('http://127.0.0.1:1/elsewhere');
      await see(page, 'Secrets never follow to another host');
      await field(page, 'URL').fill(shop.url);
      await confirm(page, 'Save');
      await merchant.pay('1');
      expect(shop.requests[0].headers).toMatchObject({ 'x-api-key': 's3cret', 'x-shop': 'main' });
      expect(await merchant.endpoints()).toMatchObject([{ filter, rateLimit: null }]);
    });

    it('pause, resume and recover, and the audit trail says who did', async () => {
      const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant()]);
      await merchant.pay('before-1', 'before-2');
      const { id } = await merchant.importEndpoint(shop.url);
      const page = await open(await merchant.link(`/endpoints/${id}`, { label: 'ana@loja.example' }));
      await click(page, 'Pause');
      await confirm(page, 'Pause');
      await merchant.pay('during');
      await see(rows(page), 'Pending');
      await click(page, 'Resume');
      await confirm(page, 'Resume');
      await see(rows(page), 'Delivered');

      await click(page, 'Recover');
      await see(page, 'To send: 2');
      await click(dialog(page), 'Recover');
      await see(dialog(page), 'Done');
      await confirm(page, 'Close');
      await eventually(() => shop.requests.length).toBe(3);

      await follow(page, 'Audit trail');
      await page.getByText('Endpoint changed').last().click();
      await see(page, /^paused(false → )?true$/);
      await see(page.locator('summary').first(), 'ana@loja.example (Portal link)');
    });

    it('work for a gateway’s own dialect, whose body is a form', async () => {
      const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant({ brand: 'own' })]);
      const page = await open(await merchant.link('/endpoints?new=1'));
      await field(page, 'URL').fill(shop.url);
      await page.getByLabel('Mode').selectOption('all');
      await page.getByRole('checkbox', { name: /^pago/ }).check();
      await click(page, 'Create endpoint');
      await confirm(page, 'I have saved it');
      await click(page, 'Send test');
      await see(page, 'Your server accepted the test.');
      await merchant.pay('10442');
      await follow(page, 'pago');
      await see(page.getByRole('figure', { name: 'Request body' }), 'pedido=10442&valor=1234.56');

      await follow(page, 'Sandbox');
      await click(page, 'Run Late payment');
      await see(page.locator('.timeline'), /Delivered/);
      await follow(page, 'Events');
      await see(page.getByRole('figure', { name: 'Example body' }), /^notificacao=/);
      await see(page, 'Exemplo signs in its own way');
    });
  });
});
