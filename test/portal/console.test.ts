import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { click, confirm, describeInChromium, dialog, eventually, field, follow, secret, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium("the operator's console", () => {
  const gateway = useGateway();
  const statusWith = async (key) => (await clientOf(gateway.arauto.url, key)('GET', '/v1/webhooks/stats')).status;

  it('forgets the key on signing out, and refuses a wrong one', async () => {
    const page = await gateway.signIn();
    await click(page, 'Sign out');
    await page.reload();
    await page.getByLabel('Admin key').fill('not-the-admin-key');
    await click(page, 'Sign in');
    await see(page, 'This is not an admin key of this server.');
  });

  it('creates a tenant, opens its portal, makes and revokes a key, and suspends it', async () => {
    const page = await gateway.signIn('/tenants');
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

    await follow(page.getByRole('main'), 'Tenants');
    await click(page, 'New tenant');
    await page.getByLabel('Name', { exact: true }).fill('Padaria São João');
    await page.getByLabel('ID (optional)').fill('padaria/1');
    await click(page, 'Create tenant');
    await see(page, 'A tenant already has this id.');
  });

  it('makes a staff key whose changes show in the audit trail, and revokes it', async () => {
    const page = await gateway.signIn('/keys');
    await click(page, 'New key');
    await field(page, 'Name').fill('Loja virtual');
    await page.getByLabel('Role').selectOption('backend');
    await page.getByLabel('Expires').selectOption('7');
    await click(page, 'Create key');
    const backend = clientOf(gateway.arauto.url, await secret(page, 'Staff key'));
    await confirm(page, 'I have saved it');
    await ok(backend('POST', '/admin/v1/tenants', { name: 'Feita pelo backend' }));
    await click(page, 'Revoke Loja virtual');
    await confirm(page, 'Revoke');
    await eventually(async () => (await backend('GET', '/admin/v1/me')).status).toBe(401);

    await follow(page, 'Audit trail');
    await page.getByRole('searchbox', { name: 'Key name or id' }).fill('Loja virtual');
    await eventually(() => page.locator('summary').allTextContents()).toEqual([
      expect.stringMatching(/^Tenant createdFeita pelo backendLoja virtual/),
    ]);
  });

  it.each([
    ['support', ['Tenants', 'Deliveries', 'Pix desk', 'Timeline']],
    ['finance', ['Tenants', 'Deliveries', 'Pix desk', 'Timeline']],
    ['metrics', ['Overview']],
    ['backend', ['Tenants']],
    ['publisher', []],
  ])('shows the role %s only what the server lets it do', async (role, sections) => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ name: `Loja de ${role}` })]);
    await merchant.importEndpoint(`${shop.url}/broken`);
    await merchant.pay(role);
    const page = await gateway.signIn('/keys', { role });
    const refused = [];
    page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
    await see(page, 'Your role does not allow this.');
    const navigation = page.getByRole('navigation', { name: 'Sections' });
    expect(await navigation.getByRole('link').allInnerTexts()).toEqual(sections);
    for (const section of sections.toReversed()) {
      await follow(navigation, section);
      await page.getByRole('heading', { name: section, level: 1 }).waitFor();
      await eventually(() => page.locator('.skeleton').count()).toBe(0);
    }
    if (sections.length > 1) {
      await follow(page, `Loja de ${role}`);
      await see(page, '/broken');
      expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual([
        'Create link',
        expect.stringMatching(/^Copy/),
      ]);
      await click(page, 'Create link');
      await secret(page, /^Read-only/);
      await follow(page, 'charge.paid');
      await click(page, 'Replay');
      await see(page, 'Replayed');
    }
    expect(refused).toEqual([]);
  });

  it('replays a host’s outage for every tenant, after a preview', async () => {
    const host = await startReceiver(500, { host: '127.0.0.2' });
    const [shop, ...merchants] = await Promise.all([
      startShop(),
      ...[1, 2].map(() => gateway.merchant({ brand: 'hasty' })),
    ]);
    for (const merchant of merchants) {
      for (const url of [host.url, `${shop.url}/broken`]) await merchant.importEndpoint(url, ['deposit.paid']);
      await merchant.pay('1', '2');
    }
    host.answer = 200;
    const page = await gateway.signIn('/deliveries', { role: 'support' });
    await page.getByRole('searchbox', { name: 'Host' }).fill('127.0.0.2');
    await see(page, /^Showing 1–4$/);
    await click(page, 'Replay all that match');
    await see(page, 'To send: 4');
    await click(page, 'Replay');
    await see(dialog(page), 'Queued again: 4. Skipped: 0.');
    for (const merchant of merchants) await eventually(merchant.stats).toMatchObject({ DELIVERED: 2, CANCELLED: 2 });
  });

  it('previews, exports and erases a person’s data across tenants', async () => {
    const customer = { name: 'Fulana de Tal', document: '11144477735' };
    const merchants = [await gateway.merchant(), await gateway.merchant()];
    for (const merchant of merchants) await merchant.publish('charge.created', { id: 'ch_1', amount: 1, customer });
    const stored = () =>
      Promise.all(merchants.map(async ({ live }) => (await live('GET', '/v1/charges/ch_1')).text.includes('Fulana')));

    const page = await gateway.signIn('/privacy');
    await field(page, 'CPF or CNPJ').fill('111.444.777-35');
    await click(page, 'Preview');
    await see(page, /^Payments2$/);
    const [download] = await Promise.all([page.waitForEvent('download'), click(page, 'Export')]);
    expect(readFileSync(await download.path(), 'utf8')).toContain('Fulana de Tal');
    expect(await stored()).toEqual([true, true]);

    await click(page, 'Erase');
    await confirm(page, 'Erase');
    await see(page, 'Payments: 2.');
    expect(await stored()).toEqual([false, false]);
    await click(page, 'Preview');
    await see(page, 'Nothing is stored about this person');
    expect(page.url()).toMatch(/\/portal\/console\/privacy$/);
  });
});
