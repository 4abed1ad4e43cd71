import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { click, describeInChromium, dialog, eventually, field, follow, open, rows, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium('an answer that does not hold everything', () => {
  // No two of these deliveries, attempts or payments fit in one page.
  const gateway = useGateway({
    config: { limits: { pageBytes: 4096 }, eventTypes: { 'invoice.issued': 'An invoice' } },
  });
  const metadata = { note: 'x'.repeat(4096) };

  it('leads to the other deliveries, and to the older attempts', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    for (const name of ['a', 'b', 'c']) await merchant.importEndpoint(`${shop.url}/${name}`, ['invoice.issued']);
    await merchant.publish('invoice.issued', { id: 'inv_1', amount: 'ten', status: {}, metadata });
    await gateway.arauto.idle();

    const page = await gateway.signIn('/timeline?q=inv_1');
    await see(page, 'Event inv_1');
    await follow(page, 'See them all');
    await see(page, 'Showing 1–1');
    await click(page, 'Next');
    await see(page, 'Showing 2–2');

    await rows(page).getByRole('link').click();
    await click(page, 'Replay');
    await click(page, 'Older attempts');
    await eventually(() => page.getByRole('button', { name: 'Older attempts' }).isDisabled()).toBe(true);
    await see(page, 'Attempt 1');
    await click(page, 'Newest attempts');
    await eventually(() => page.getByRole('button', { name: 'Older attempts' }).isDisabled()).toBe(false);
  });

  it('exports every page of a person’s data, and erases one who is only in an unread callback', async () => {
    const [merchant, provider] = await Promise.all([gateway.merchant(), gateway.provider()]);
    const customer = { name: 'Fulana de Tal', document: '11144477735' };
    const ids = ['ch_1', 'ch_2', 'ch_3'];
    for (const id of ids) await merchant.publish('charge.created', { id, amount: 1, customer, metadata });
    await provider.post({ cliente: { cpf: '00000000191' } });

    const page = await gateway.signIn('/privacy');
    await field(page, 'CPF or CNPJ').fill(customer.document);
    await click(page, 'Preview');
    const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Export')]);
    const items = JSON.parse(readFileSync(await download.path(), 'utf8')).flatMap(({ data }) => data);
    expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));

    await field(page, 'CPF or CNPJ').fill('00000000191');
    await click(page, 'Preview');
    await click(page, 'Erase');
    await click(dialog(page), 'Erase');
    await see(page, 'Unread callbacks: 1.');
  });

  it('previews a replay by all that matches, less what would be skipped', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(`${shop.url}/broken`);
    await merchant.pay('1', '2');
    await merchant.api('DELETE', `/endpoints/${id}`);

    const page = await open(await merchant.link('/deliveries'));
    await click(page, 'Replay all that match');
    await see(dialog(page), 'Skipped: 2.');
    await see(dialog(page), 'To send: 0');
    expect(await dialog(page).getByRole('button', { name: 'Replay' }).isDisabled()).toBe(true);
  });
});
