import { expect, it } from 'vitest';
import { click, confirm, describeInChromium, eventually, field, open, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium('endpoints in the portal', () => {
  const gateway = useGateway({ config: { brands: { still: { dialect: 'moneyfly' } } } });

  it('keeps what was typed in a refused form, with the reason by its field', async () => {
    const merchant = await gateway.merchant();
    const page = await open(await merchant.link('/endpoints?new=1'));
    await field(page, 'URL').fill('https://not a url');
    await page.getByLabel('Description').fill('Main shop');
    await click(page, 'Create endpoint');
    await see(page, 'Choose at least one event.');

    await page.getByRole('checkbox', { name: 'charge.paid' }).check();
    await click(page, 'Create endpoint');
    const url = page.locator('input[aria-invalid=true]:focus');
    expect(await url.inputValue()).toBe('https://not a url');
    expect(await page.locator(`[id="${await url.getAttribute('aria-describedby')}"]`).innerText()).toMatch(
      /^Must be a whole URL/,
    );
    expect(await page.getByLabel('Description').inputValue()).toBe('Main shop');
  });

  it('says that a deletion cancels, for a brand that moves nothing', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ brand: 'still' })]);
    const endpoint = await merchant.importEndpoint(shop.url, ['deposit.paid']);
    await merchant.pay('1');
    const other = await merchant.importEndpoint(`${shop.url}/careless`, ['deposit.paid']);
    const page = await open(await merchant.link(`/endpoints/${endpoint.id}`));
    await click(page, 'Delete');
    await see(page, 'Queued deliveries that are cancelled: 1.');
    await confirm(page, 'Delete');
    await see(page, 'Endpoint deleted');
    expect(await merchant.endpoints()).toMatchObject([{ id: other.id }]);
  });

  it('marks a retired name and replaces it', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const endpoint = await merchant.importEndpoint(shop.url, ['payment.completed', 'charge.failed']);
    const page = await open(await merchant.link(`/endpoints/${endpoint.id}`));
    await see(page, 'payment.completed → charge.paid');
    await click(page, 'Replace them');
    await confirm(page, 'Save');
    expect((await merchant.endpoints())[0].events).toEqual(['charge.failed', 'charge.paid']);
  });

  it('rotates the secret, and the check-up tells a careful server from a careless one', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const careful = await merchant.importEndpoint(`${shop.url}/hooks`);
    const page = await open(await merchant.link(`/endpoints/${careful.id}`));
    await click(page, 'Run check-up');
    await see(page, 'More checks follow once');
    expect(await page.getByText('Rejects a wrong signature').count()).toBe(0);

    await click(page, 'Rotate secret');
    await click(page.getByRole('dialog'), 'Rotate secret');
    shop.secret = await page.getByRole('figure', { name: 'Signing secret' }).locator('code').innerText();
    await confirm(page, 'I have saved it');
    await click(page, 'Run check-up');
    await see(page, 'Every check passed');

    await click(page, 'Edit');
    await field(page, 'URL').fill(`${shop.url}/careless`);
    await confirm(page, 'Save');
    await eventually(() => page.getByText('Every check passed').count()).toBe(0);
    await click(page, 'Run check-up');
    await see(page, 'Checks to fix: 3 of 8');
    await see(page, 'Failed: Rejects a wrong signature');
  });
});
