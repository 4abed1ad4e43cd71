import { expect, it } from 'vitest';
import { TestClock } from '../support/clock.js';
import { startReceiver } from '../support/receiver.js';
import { click, confirm, describeInChromium, dialog, follow, gone, newPage, secret, see } from './browser.js';
import { useGateway } from './gateway.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

describeInChromium('the portal as time passes', () => {
  // Half past the hour, so that a period's first hour is cut in two.
  const clock = new TestClock(Date.parse('2031-03-10T15:30:00Z'));
  const gateway = useGateway({ clock });

  /** A page whose clock starts at the server's, and `pass`, which moves both. */
  async function openAt(merchant, address) {
    const page = await newPage();
    await page.clock.install({ time: clock.now() });
    await page.goto(await merchant.link(address, { expiresInSeconds: 30 * 86_400 }));
    async function pass(ms) {
      await gateway.arauto.advance(ms);
      await page.clock.fastForward(ms);
    }
    return { page, pass };
  }

  it('shows a grace period, warns before cutting it short, and drops it when it ends', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(shop.url);
    const { page, pass } = await openAt(merchant, `/endpoints/${id}`);
    await click(page, 'Rotate secret');
    await page.getByLabel('The current secret stops signing').selectOption('3600');
    await click(dialog(page), 'Rotate secret');
    await secret(page, 'Signing secret');
    await confirm(page, 'I have saved it');
    await see(page, /The previous secret also signs until Mar 10, 01:30:00\sPM/);
    await click(page, 'Rotate secret');
    await see(dialog(page), 'Rotating again stops it at once');
    await confirm(page, 'Cancel');

    await merchant.pay('1');
    await pass(HOUR_MS);
    await gone(page, 'A grace period is running');
    await merchant.pay('2');
    expect(shop.requests.map(({ headers }) => headers['x-acme-signature'].match(/v1=/g).length)).toEqual([2, 1]);
  });

  it('counts down to a retry, and then shows the delivery exhausted', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(500), gateway.merchant()]);
    await merchant.importEndpoint(shop.url);
    await merchant.pay('1');
    const [{ id, nextRetryAt }] = await merchant.deliveries();
    const { page, pass } = await openAt(merchant, `/deliveries/${id}`);
    await see(page, /Next attempt in (1 hour|\d\d minutes)/);
    await pass(Date.parse(nextRetryAt) - clock.now() - 5 * 60_000);
    await see(page, /Next attempt in [345] minutes/);
    await pass(5 * 60_000);
    await see(page, 'Every attempt failed');
    await follow(page, 'Overview');
    await follow(page, 'See the failures');
    await see(page, 'Exhausted');
  });

  it('keeps a replay that is running in sight across a reload, and stops it', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant()]);
    await merchant.importEndpoint(shop.url);
    await merchant.pay('1', '2');
    const { page, pass } = await openAt(merchant, '/deliveries?status=DELIVERED');
    await click(page, 'Replay all that match');
    await click(page, 'Replay');
    await see(dialog(page), 'It goes on if you close this page.');
    await page.reload();
    await click(page.getByRole('region', { name: 'Replays' }), 'Stop');
    await see(page, 'Stopped');
    await pass(5000);
    expect(shop.requests).toHaveLength(2);
  });

  it('counts all of the last 24 hours, 7 days and 30 days, and states the span', async () => {
    const [shop, merchant] = await Promise.all([startReceiver(), gateway.merchant()]);
    await merchant.importEndpoint(shop.url);
    const now = Date.parse('2031-05-01T15:30:00Z');
    // One payment a minute inside each period, and one that is older than all.
    const ages = [31 * DAY_MS, 30 * DAY_MS - 60_000, 7 * DAY_MS - 60_000, DAY_MS - 60_000];
    for (const age of ages) {
      await gateway.arauto.advance(now - age - clock.now());
      await merchant.pay(`${age}`);
    }
    await gateway.arauto.advance(now - clock.now());

    const { page } = await openAt(merchant, '');
    for (const [period, count, since] of [
      ['24 hours', 1, 'Apr 30'],
      ['7 days', 2, 'Apr 24'],
      ['30 days', 3, 'Apr 1'],
    ]) {
      await click(page, period);
      await see(page, new RegExp(`^From ${since}, 12:00\\sPM until now`));
      await see(page, new RegExp(`^Successful deliveries${count}100%`));
    }
  });
});
