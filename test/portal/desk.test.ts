import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { clientOf } from '../support/arauto.js';
import { newId, typesOf } from '../support/payments.js';
import { describeWith, POSTGRES } from '../support/programs.js';
import { click, confirm, describeInChromium, dialog, eventually, field, follow, gone, secret, see } from './browser.js';
import { useGateway } from './gateway.js';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

describeWith(POSTGRES, 'on PostgreSQL', () => {
  describeInChromium('the Pix desk', () => {
    const gateway = useGateway({ database: 'postgres' });
    const item = (page, text) => page.getByRole('listitem').filter({ hasText: text });

    it('accepts, dismisses and reopens Pix, and reconciles the day', async () => {
      const [merchant, provider] = [await gateway.merchant({ name: 'Padaria' }), await gateway.provider()];
      const txid = newId('tx');
      await merchant.publish('charge.created', { id: 'ch_held', amount: 1000, pix: { txid } });
      await merchant.publish('charge.created', { id: 'ch_other', amount: 500, external_id: 'order-10442' });
      await provider.receive('9.99', { txid, infoPagador: MARKUP, pagador: { nome: MARKUP, cpf: '11144477735' } });
      await provider.receive('5.00');
      const stray = await provider.receive('7.00');

      const page = await gateway.signIn('', { role: 'finance' });
      await follow(page, 'Pix desk');
      await click(page, 'Held 1');
      await see(item(page, 'R$9.99'), 'The amount differs from the charge');
      await item(page, 'R$9.99').getByText('Details').click();
      await see(page, `Payer’s message${MARKUP}`);
      expect(await page.locator('img, b').count()).toBe(0);
      await click(page, 'Accept');
      await see(page, 'The Pix is R$0.01 short of this charge.');
      await click(dialog(page), 'Accept');
      await see(page, 'Fill in this field.');
      await field(page, 'Note').fill('One cent is forgiven');
      await confirm(page, 'Accept');

      await click(page, 'Open 2');
      await click(item(page, 'R$5.00'), 'Accept');
      await field(page, 'Note').fill('The payer sent the receipt');
      await dialog(page).getByRole('searchbox').fill('ch_held');
      await dialog(page).getByRole('radio').check();
      await click(dialog(page), 'Accept');
      await see(page, 'That charge is already paid');
      await dialog(page).getByRole('searchbox').fill('10442');
      await dialog(page)
        .getByRole('radio', { name: /order-10442.*Padaria/ })
        .check();
      await confirm(page, 'Accept');
      expect((await typesOf(merchant.live)).filter((type) => type === 'charge.paid')).toHaveLength(2);

      await gone(page, 'R$5.00');
      await page.getByRole('button', { name: 'Dismiss' }).press('Enter');
      await dialog(page).waitFor();
      await page.keyboard.type('Returned by hand, and told by keyboard alone\n');
      await see(page, 'The desk is clear');

      await follow(page, 'Reconciliation');
      await see(page, 'ReceivedR$21.99Paid to chargesR$14.99ReturnedR$0.00Still openR$0.00DismissedR$7.00');
      const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Download CSV')]);
      expect(readFileSync(await download.path(), 'utf8')).toContain(stray);
      await page.getByLabel('Day').fill('2020-01-31');
      await see(page, 'No Pix was paid on this day');

      await follow(page, 'Pix');
      await page.getByRole('button', { name: 'Settled' }).click();
      await page.getByRole('searchbox', { name: 'End-to-end id' }).fill(stray);
      await gone(page, 'R$5.00');
      await click(page, 'Reopen');
      await field(page, 'Note').fill('It was not returned');
      await confirm(page, 'Reopen');
      expect(await gateway.admin('GET', `/pix/${stray}`)).toMatchObject({
        open: true,
        resolution: { by: 'Equipe finance' },
      });

      const support = await gateway.signIn('/pix', { role: 'support' });
      await see(support, 'R$7.00');
      expect(await item(support, 'R$7.00').getByRole('button').count()).toBe(0);
    });

    it('sets a provider up, retries its unread callback once its kind is right, and rotates its URL', async () => {
      const page = await gateway.signIn('/providers');
      await click(page, 'New provider');
      await field(page, 'Name').fill('Banco Dois');
      await page.getByLabel('Kind').selectOption('asaas');
      await page.getByLabel('Secret').fill(' a-token-of-asaas\n');
      await page.getByLabel('Pix keys').fill('loja@example.com\n\n+5511999990000 ');
      await click(page, 'Create provider');
      const url = await secret(page, 'Callback URL');
      await confirm(page, 'I have saved it');
      const post = async (to, body, token) =>
        (await clientOf(to)('POST', '', body, { 'asaas-access-token': token })).status;
      const pix = [{ endToEndId: newId('E'), valor: '3.21', horario: '2026-07-23T14:31:00Z' }];
      expect(await post(url, { pix }, 'wrong')).toBe(401);
      for (const body of [{ pix }, MARKUP]) expect(await post(url, body, 'a-token-of-asaas')).toBe(200);
      const card = page.getByRole('region', { name: 'Banco Dois' });
      await see(card, 'Rejected callbacks1');
      await see(card, 'loja@example.com+5511999990000');

      await click(page, 'Edit Banco Dois');
      await page.getByLabel('Kind').selectOption('pix');
      await see(page, 'Its secret is removed');
      await confirm(page, 'Save');
      await click(page, 'Rotate URL Banco Dois');
      await page.getByLabel('The current URL stops working').selectOption('0');
      await click(dialog(page), 'Rotate URL');
      const newUrl = await secret(page, 'Callback URL');
      await confirm(page, 'I have saved it');
      expect(await post(newUrl, {}, '')).toBe(200);
      await eventually(() => post(url, {}, '')).toBeGreaterThanOrEqual(400);

      await follow(page, 'Pix desk');
      await follow(page, 'Unread callbacks');
      await eventually(() => page.getByText('Details').count()).toBe(2);
      for (const fold of await page.getByText('Details').all()) await fold.click();
      await click(item(page, '3.21'), 'Retry');
      await gone(page, '3.21');
      await see(page, MARKUP);
      await click(page, 'Dismiss');
      await field(page, 'Note').fill('Not a callback');
      await confirm(page, 'Dismiss');
      await see(page, 'Every callback was understood');
      await follow(page, 'Pix');
      await see(page, 'R$3.21');
    });
  });
});
