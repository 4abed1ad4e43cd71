import { expect, it } from 'vitest';
import {
  click,
  confirm,
  describeInChromium,
  dialog,
  eventually,
  field,
  follow,
  open,
  rows,
  search,
  see,
} from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

const PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true };

describeInChromium('no dead ends', () => {
  const gateway = useGateway();

  it('the sandbox refunds a part, closes a dispute, and remembers its charge', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`, ['charge.refunded', 'med.resolved']);
    const page = await open(await merchant.link('/sandbox'));
    await click(page, 'Create charge');
    await click(page, 'Pay');
    await click(page, 'Refund');
    await dialog(page).getByLabel('Amount').fill('100');
    await click(dialog(page), 'Refund');
    await see(page, 'Enter at most R$99.90.');
    await dialog(page).getByLabel('Amount').fill('20,5');
    await confirm(page, 'Refund');

    await follow(page, 'Endpoints');
    await follow(page, 'Sandbox');
    await see(page, 'R$20.50 refunded');
    await click(page, 'Open a dispute');
    await click(page, 'Lose the dispute');
    await eventually(() => shop.accepted.map(({ json }) => json.data)).toMatchObject([
      { object: { refund: { amount: 2050 } } },
      { outcome: 'lost' },
    ]);
  });

  it('Send test sends an event that the endpoint takes, and the check-up leads to the verifiers', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const { id } = await merchant.importEndpoint(`${shop.url}/careless`, ['payout.paid']);
    const page = await open(await merchant.link(`/endpoints/${id}`));
    await click(page, 'Send test');
    await eventually(() => shop.accepted[0]?.json.type).toBe('payout.paid');
    await click(page, 'Run check-up');
    await follow(page, 'See how to verify, with code to copy');
    const heading = page.getByRole('heading', { name: 'Verify the signature' });
    await eventually(async () => (await heading.boundingBox()).y).toBeLessThan(450);
    await see(page, 'Read t and each v1 from X-Acme-Signature');
  });

  it('the console finds a tenant by name, shows its endpoints’ health, and renames it', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ name: 'Ótica Central' })]);
    await merchant.importEndpoint(`${shop.url}/broken`);
    await merchant.pay('1');
    const page = await gateway.signIn();
    await search(page, 'otica');
    await follow(page, 'Ótica Central');
    await see(page.getByRole('table', { name: 'Endpoints' }), 'Failing');
    await click(page, 'Rename');
    await field(page, 'Name').fill('Ótica do Centro');
    await confirm(page, 'Save');
    await follow(page.getByRole('navigation', { name: 'Ótica do Centro' }), 'Audit trail');
    await see(page.locator('summary'), 'Tenant changed');

    await follow(page.getByRole('navigation', { name: 'Sections' }), 'Deliveries');
    await click(page, 'All tenants');
    await dialog(page).getByRole('searchbox').fill('do centro');
    await dialog(page).getByRole('button', { name: 'Ótica do Centro' }).click();
    await eventually(() => rows(page).allTextContents()).toEqual([expect.stringContaining('Ótica do Centro')]);
  });

  it('Portuguese screens refuse and explain in Portuguese', async () => {
    const merchant = await gateway.merchant();
    const page = await open(await merchant.link('/endpoints?new=1'), { locale: 'pt-BR' });
    await field(page, 'URL').fill('https://not a url');
    await page.getByRole('checkbox', { name: 'charge.paid' }).check();
    await click(page, 'Criar endpoint');
    await see(page, 'Informe uma URL completa, sem espaços');

    await merchant.pay('pt-1');
    await merchant.publish('charge.expired', { id: 'ch_pt-1' });
    const desk = await gateway.signIn('/timeline?q=pt-1', { locale: 'pt-BR' });
    await see(desk, 'A conta não tinha endpoint');
    await see(desk, 'O pagamento já tinha avançado');
  });

  it('a phone shows the ends of ids, each row’s endpoint and a form’s error, and keeps the filters', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`);
    await merchant.pay('a-very-long-order-id-that-cannot-fit-on-a-phone-10442');
    const page = await open(await merchant.link('/deliveries?status=DELIVERED&from=2020-01-31'), PHONE);
    for (const end of ['ne-10442', 'careless']) {
      const shown = rows(page).getByText(end, { exact: true }).filter({ visible: true });
      const [box, cell] = [await shown.boundingBox(), await page.locator('td.grow').boundingBox()];
      expect(box.x + box.width).toBeLessThanOrEqual(cell.x + cell.width);
    }
    const controls = page.locator('.button, select, input, .tiles button, nav > *').filter({ visible: true });
    const heights = await controls.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().height));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    // A date field does not report that its text is cut, so it is held against its natural width.
    const [width, natural] = await page.getByLabel('From').evaluate((input) => {
      const laidOut = input.offsetWidth;
      Object.assign(input.style, { position: 'fixed', width: 'auto' });
      return [laidOut, input.offsetWidth];
    });
    expect(width).toBeGreaterThanOrEqual(natural);

    await follow(page, 'charge.paid');
    await follow(page.getByRole('main'), 'Deliveries');
    expect(new URL(page.url()).search).toBe('?status=DELIVERED&from=2020-01-31');

    await follow(page, 'Endpoints');
    await click(page, 'New endpoint');
    await field(page, 'URL').fill(shop.url);
    await page.getByText('Advanced').scrollIntoViewIfNeeded();
    await click(page, 'Create endpoint');
    const [error, body] = [
      await page.getByRole('alert').boundingBox(),
      await page.locator('.dialog-body').boundingBox(),
    ];
    expect(error.y).toBeGreaterThanOrEqual(body.y - 1);
    expect(error.y + error.height).toBeLessThanOrEqual(body.y + body.height + 1);
  });
});
