import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { click, clipboard, confirm, describeInChromium, eventually, follow, open, rows, see } from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

describeInChromium('deliveries in the portal', () => {
  const gateway = useGateway();

  it('pages, searches, keeps its filters in the URL and refreshes by itself', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`);
    await merchant.pay(...Array.from({ length: 30 }, (_, n) => `order-${n}`));

    const page = await open(await merchant.link('/deliveries'));
    await click(page, 'Next');
    await see(page, 'Showing 26–30');
    await click(page, 'Delivered 30');
    await page.getByRole('searchbox').fill(' order-99 ');
    await see(page, 'No delivery matches');
    expect(new URL(page.url()).search).toBe('?status=DELIVERED&q=order-99');

    await page.reload();
    await see(page, 'No delivery matches');
    await merchant.pay('order-99');
    await see(rows(page), 'order-99');
    expect(await rows(page).count()).toBe(1);
  });

  it('previews a replay of all that match, and replays nothing else', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ brand: 'hasty' })]);
    const mended = await merchant.importEndpoint(`${shop.url}/broken`, ['deposit.paid']);
    await merchant.importEndpoint(`${shop.url}/also-broken`, ['deposit.paid']);
    await merchant.pay(...Array.from({ length: 230 }, (_, n) => `order-${n}`));
    await ok(merchant.live('PATCH', `/v1/webhooks/endpoints/${mended.id}`, { url: `${shop.url}/careless` }));

    const page = await open(await merchant.link(`/deliveries?endpointId=${mended.id}`));
    await click(page, 'Replay all that match');
    await see(page, 'To send: 230');
    await click(page, 'Replay');
    await see(page, 'Queued again: 230. Skipped: 0.');
    await confirm(page, 'Close');
    await eventually(merchant.stats).toMatchObject({ DELIVERED: 230, CANCELLED: 230 });
  });

  it('shows markup as text and digits intact, and its curl sends the same bytes', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ name: MARKUP })]);
    shop.page = MARKUP;
    await merchant.importEndpoint(`${shop.url}/careless`, ['charge.created'], { description: MARKUP });
    await merchant.importEndpoint(`${shop.url}/${MARKUP}`, ['payout.paid']);
    const metadata = `{"zz":1,"10":2,"n":9007199254740993,"price":1.50,"note":"${MARKUP} it's $(echo ação)"}`;
    await ok(
      gateway.arauto.admin(
        'POST',
        '/admin/v1/events',
        `{"tenant":"${merchant.id}","type":"charge.created","data":{"id":"${MARKUP}","amount":1,"metadata":${metadata}}}`,
      ),
    );
    await eventually(merchant.stats).toMatchObject({ DELIVERED: 1 });

    const page = await open(await merchant.link('/endpoints'));
    await see(rows(page), MARKUP);
    await see(rows(page), 'onerror=alert(1)%3E');
    expect(await page.locator('img, b').count()).toBe(0);

    await follow(page, 'Deliveries');
    await follow(page, 'charge.created');
    await see(page.getByRole('figure', { name: 'Response' }), MARKUP);
    const shown = await page.getByRole('figure', { name: 'Request body' }).innerText();
    for (const piece of ['"n": 9007199254740993', '"price": 1.50', MARKUP]) expect(shown).toContain(piece);
    expect(await page.locator('img, b').count()).toBe(0);

    const timeline = await gateway.signIn(`/timeline?q=${encodeURIComponent(MARKUP)}`);
    await timeline.getByText('Current state').click();
    await see(timeline, /"zz": 1,\s+"10": 2,\s+"n": 9007199254740993/);
    expect(await timeline.locator('img, b').count()).toBe(0);

    await click(page, 'Copy as curl');
    await promisify(execFile)('sh', ['-c', await clipboard(page)], { env: { PATH: process.env.PATH } });
    const [original, copy] = shop.accepted;
    expect(copy.body).toBe(original.body);
    expect(copy.headers['x-acme-signature']).toBe(original.headers['x-acme-signature']);
  });

  it('pays a test charge, simulates a payout and runs a scenario, and shows what arrives', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    await merchant.importEndpoint(`${shop.url}/careless`, ['charge.paid', 'payout.paid', 'med.resolved']);
    const page = await open(await merchant.link('/sandbox'), { locale: 'pt-BR' });
    const arrived = page.locator('.timeline');
    const amount = page.getByLabel('Valor (R$)').first();

    await amount.fill('dez');
    await click(page, 'Criar cobrança');
    await see(page, 'Informe um valor maior que zero');
    await amount.fill('R$ 1.234,5');
    await click(page, 'Criar cobrança');
    await page.getByRole('img', { name: 'QR code Pix' }).waitFor();
    await click(page, 'Pagar');
    await see(arrived, /^charge.paid.*Entregue/);
    await eventually(() => shop.accepted.length).toBe(1);
    expect(JSON.parse(shop.accepted[0].body).data.object.amount).toBe(123_450);

    await click(page, 'Simular saque');
    await see(arrived, /^payout.paid.*Entregue/);
    await click(page, 'Executar Disputa ganha');
    await see(arrived, /^med.resolved.*Entregue/);
    await eventually(merchant.stats).toMatchObject({ DELIVERED: 4 });
    expect(shop.accepted.map(({ headers }) => headers['x-acme-test'])).toEqual(['true', 'true', 'true', 'true']);
  });
});
