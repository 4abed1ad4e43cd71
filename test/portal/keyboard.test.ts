import { expect, it } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { describeInChromium, dialog, eventually, gone, open, rows, see } from './browser.js';
import { useGateway } from './gateway.js';

const MAX_TABS = 80;

/** Does with keys alone what a person would, and checks that each control shows when it has the focus. */
function keyboardOf(page) {
  async function reach(target) {
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      expect(tabs, `Tab reaches ${target}`).toBeLessThan(MAX_TABS);
      await page.keyboard.press('Tab');
    }
    const isMarked = await target.evaluate((element) =>
      [getComputedStyle(element), getComputedStyle(element, '::after')].some(
        ({ outlineStyle }) => outlineStyle !== 'none',
      ),
    );
    expect(isMarked, `The focus shows on ${target}`).toBe(true);
  }
  const named = async (role, name) =>
    ((await dialog(page).count()) ? dialog(page) : page).getByRole(role, { name, exact: true }).first();
  return {
    reach,
    async press(name, role = 'button') {
      await reach(await named(role, name));
      await page.keyboard.press('Enter');
    },
    async type(name, text, role = 'textbox') {
      await reach(await named(role, name));
      await page.keyboard.type(text);
    },
    closed: () => dialog(page).waitFor({ state: 'detached' }),
    /** A focus that has fallen to the body leaves a screen reader silent, and the eye with nothing to find. */
    keptFocus: () =>
      eventually(() => page.evaluate(() => document.activeElement.matches('body, :disabled'))).toBe(false),
  };
}

describeInChromium('by keyboard alone', () => {
  const gateway = useGateway();

  it('a merchant rotates a secret, pauses, replays and pages', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(500), gateway.merchant()]);
    await merchant.importEndpoint(shop.url);
    await merchant.pay(...Array.from({ length: 26 }, (_, order) => `order-${order}`));
    const page = await open(await merchant.link());
    const { press, closed, keptFocus } = keyboardOf(page);
    await press(shop.url, 'link');
    await press('Rotate secret');
    await press('Rotate secret');
    await see(page, 'Secret rotated');
    await press('I have saved it');
    await closed();
    await keptFocus();

    await press('Pause');
    await press('Pause');
    await see(page, 'This endpoint is paused');
    await keptFocus();
    await press('Resume');
    await press('Resume');
    await gone(page, 'This endpoint is paused');
    await keptFocus();

    await press('Deliveries', 'link');
    await press('Next');
    await see(page, 'Showing 26–26');
    await keptFocus();
    await press('charge.paid', 'link');
    shop.answer = 200;
    await press('Replay');
    await see(page, 'Replayed');
    await keptFocus();

    await press('Deliveries', 'link');
    await press('Replay all that match');
    await see(page, 'To send: 25');
    await press('Replay');
    await see(dialog(page), 'Done');
    await page.keyboard.press('Escape');
    await closed();
    await keptFocus();
    await eventually(merchant.stats).toMatchObject({ DELIVERED: 26 });
  });

  it('a merchant pays and refunds a test charge, and types a date', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant()]);
    await merchant.importEndpoint(shop.url, ['charge.refunded']);
    const page = await open(await merchant.link('/sandbox'));
    const { press, type, reach, keptFocus } = keyboardOf(page);
    await press('Create charge');
    await press('Pay');
    await see(page, 'Open a dispute');
    await keptFocus();
    await press('Refund');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('20\n');
    await see(page, 'R$20.00 refunded');

    await press('Deliveries', 'link');
    await eventually(() => rows(page).count()).toBe(1);
    await type('Mode', 'Test', 'combobox');
    await reach(page.getByLabel('To', { exact: true }));
    await page.keyboard.type('01022020');
    await see(page, 'No delivery matches');
    expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({ mode: 'test', to: '2020-01-02' });
  });

  it('an operator signs in, creates a tenant, accepts a Pix and types a day to reconcile', async () => {
    const merchant = await gateway.merchant();
    await merchant.publish('charge.created', { id: 'ch_1', amount: 700, external_id: 'order-5150' });
    const pix = await (await gateway.provider()).receive('7.00');
    const page = await open(`${gateway.arauto.url}/portal/console`);
    const { press, type, reach, closed, keptFocus } = keyboardOf(page);
    await reach(page.getByLabel('Admin key'));
    await page.keyboard.type(`${gateway.arauto.adminKey}\n`);

    await press('Tenants', 'link');
    await press('New tenant');
    await type('Name', 'Padaria Sol\n');
    await see(page, 'Tenant created');
    await press('I have saved it');
    await see(page, 'Trace a payment');
    await keptFocus();

    await press('Pix desk', 'link');
    await press('Accept');
    await type('Find the charge by order, id or CPF', '5150\n', 'searchbox');
    await reach(dialog(page).getByRole('radio'));
    await page.keyboard.press('Space');
    await type('Note', 'Paid by hand\n');
    await closed();
    await see(page, 'The desk is clear');
    await keptFocus();
    expect(await gateway.admin('GET', `/pix/${pix}`)).toMatchObject({ status: 'applied', chargeId: 'ch_1' });

    await press('Reconciliation', 'link');
    await reach(page.getByLabel('Day'));
    await page.keyboard.type('01022020');
    await see(page, 'No Pix was paid on this day');
    expect(await page.getByLabel('Day').inputValue()).toBe('2020-01-02');
  });
});
