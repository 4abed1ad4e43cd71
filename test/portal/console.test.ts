import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { click, confirm, describeInChromium, eventually, follow, open, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium("the operator's console", () => {
  const gateway = useGateway();
  const secret = (page, name) => page.getByRole('figure', { name }).locator('code').innerText();

  async function signIn(address = '') {
    const page = await open(`${gateway.arauto.url}/portal/console${address}`);
    await page.getByLabel('Admin key').fill(` ${gateway.arauto.adminKey} `);
    await click(page, 'Sign in');
    return page;
  }

  const statusWith = async (key) => (await clientOf(gateway.arauto.url, key)('GET', '/v1/webhooks/stats')).status;

  it('forgets the key on signing out, and refuses a wrong one', async () => {
    const page = await signIn();
    await click(page, 'Sign out');
    await page.reload();
    await page.getByLabel('Admin key').fill('not-the-admin-key');
    await click(page, 'Sign in');
    await see(page, 'This is not an admin key of this server.');
  });

  it('creates a tenant, opens its portal, makes and revokes a key, and suspends it', async () => {
    const page = await signIn('/tenants');
    await click(page, 'New tenant');
    await click(page, 'Create tenant');
    await page.locator('input[aria-invalid=true]').fill('Padaria São João');
    await page.getByLabel('ID (optional)').fill('padaria/1');
    await click(page, 'Create tenant');
    const liveKey = await secret(page, 'Live key');
    await confirm(page, 'I have saved it');
    expect(await statusWith(liveKey)).toBe(200);

    await click(page, 'Create link');
    const [portal] = await Promise.all([page.context().waitForEvent('page'), follow(page, 'Open their portal')]);
    await see(portal, 'Padaria São João');
    await portal.close();

    await click(page, 'New key');
    await click(page, 'Create key');
    const newKey = await secret(page, 'Live key');
    await confirm(page, 'I have saved it');
    expect(await statusWith(newKey)).toBe(200);
    await click(page, `Revoke ${newKey.slice(-4)}`);
    await confirm(page, 'Revoke');
    await eventually(() => statusWith(newKey)).toBe(401);

    await click(page, 'Suspend');
    await confirm(page, 'Suspend');
    await eventually(() => statusWith(liveKey)).toBe(403);

    await follow(page, 'Tenants');
    await click(page, 'New tenant');
    await page.getByLabel('Name', { exact: true }).fill('Padaria São João');
    await page.getByLabel('ID (optional)').fill('padaria/1');
    await click(page, 'Create tenant');
    await see(page, 'A tenant already has this id.');
  });

  it('leads from a failing endpoint to why an order never arrived', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ name: 'Unlucky shop' })]);
    await merchant.importEndpoint(`${shop.url}/broken`);
    await merchant.pay('10442');
    await eventually(
      async () => (await ok(gateway.arauto.admin('GET', '/admin/v1/overview'))).failingEndpoints,
    ).toHaveLength(1);

    const page = await signIn();
    await see(page.getByRole('table', { name: 'Backlog by tenant' }), 'Unlucky shop');
    await follow(page, `${shop.url}/broken`);
    await follow(page, 'Trace a payment');
    await page.getByLabel('Order or payment').fill('10442');
    await click(page, 'Search');
    await see(page, 'Charge ch_10442');
    await see(page, 'HTTP 500');
  });

  it('creates a provider, and lists its held and unmatched Pix', async () => {
    const merchant = await gateway.merchant();
    const txid = 'a'.repeat(26);
    await merchant.publish('charge.created', { id: 'ch_1', amount: 1000, pix: { txid } });

    const page = await signIn('/providers');
    await click(page, 'New provider');
    await page.getByLabel('Name').fill('Banco Exemplo');
    await click(page, 'Create provider');
    const pix = [
      { endToEndId: 'E'.padEnd(32, '1'), txid, valor: '9.99', horario: '2026-07-23T14:31:00Z' },
      { endToEndId: 'E'.padEnd(32, '2'), txid: 'b'.repeat(26), valor: '5.00', horario: '2026-07-23T14:31:00Z' },
    ];
    await ok(clientOf(await secret(page, 'Callback URL'))('POST', '', { pix }));
    await confirm(page, 'I have saved it');

    await follow(page, 'Banco Exemplo');
    await see(page, 'The amount differs from the charge');
    await click(page, 'Unmatched');
    await see(page, 'R$5.00');
    expect(await page.locator('summary').count()).toBe(1);
  });
});
