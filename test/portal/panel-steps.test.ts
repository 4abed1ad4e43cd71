import { expect, it } from 'vitest';
import {
  click,
  clipboard,
  confirm,
  describeInChromium,
  eventually,
  field,
  follow,
  open,
  rows,
  see,
} from './browser.js';
import { useGateway } from './gateway.js';
import { startShop } from './shop.js';

describeInChromium("each document's panel steps", () => {
  const gateway = useGateway();

  it('Moonip, in Portuguese: create, save the secret, test, see a failure, replay, mend the URL', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant()]);
    const page = await open(await merchant.link(), { locale: 'pt-BR' });

    await follow(page, 'Endpoints');
    await click(page, 'Novo endpoint');
    await field(page, 'URL').fill(` ${shop.url}/typo `);
    await page.getByRole('checkbox', { name: 'Cobranças', exact: true }).check();
    await click(page, 'Criar endpoint');
    await click(page, 'Copiar');
    shop.secret = await clipboard(page);
    expect(shop.secret).toMatch(/^[0-9a-f]{64}$/);
    await confirm(page, 'Já guardei');
    expect(await page.content()).not.toContain(shop.secret);
    const [endpoint] = await merchant.endpoints();
    expect(endpoint.events).toEqual([
      'charge.created',
      'charge.expired',
      'charge.failed',
      'charge.paid',
      'charge.refunded',
    ]);

    await click(page, 'Testar');
    await see(page, 'O seu servidor respondeu 500');

    await merchant.pay('10442');
    await see(rows(page), 'Em falha');
    await follow(page, 'charge.paid');
    await see(page, 'Próxima tentativa em 1 hora');
    await see(page, 'R$ 1.234,56');
    await click(page, 'Reenviar');
    await eventually(() => page.locator('summary').count()).toBe(2);

    await follow(page, `${shop.url}/typo`);
    await click(page, 'Editar');
    await field(page, 'URL').fill(`${shop.url}/hooks`);
    await see(page, 'As entregas em falha (1) vão para a nova URL');
    await confirm(page, 'Salvar');
    await see(rows(page), 'Entregue');
    await click(page, 'Testar');
    await see(page, /HTTP 200\d+ ms/);
    expect(shop.accepted.map(({ headers }) => headers['x-acme-test'])).toEqual([undefined, 'true']);
  });

  it('Moneyfly, in English: create, save the secret, see it exhausted, mend the URL, replay', async () => {
    const [shop, merchant] = await Promise.all([startShop(), gateway.merchant({ brand: 'hasty' })]);
    const page = await open(await merchant.link());

    await follow(page, 'Add your first endpoint');
    await field(page, 'URL').fill(`${shop.url}/typo`);
    await page.getByRole('checkbox', { name: 'deposit.paid' }).check();
    await click(page, 'Create endpoint');
    shop.secret = await page.getByRole('figure', { name: 'Signing secret' }).locator('code').innerText();
    await confirm(page, 'I have saved it');

    await merchant.pay('pedido-12345');
    await see(rows(page), 'Exhausted');
    await click(page, 'Edit');
    await field(page, 'URL').fill(`${shop.url}/hooks`);
    await confirm(page, 'Save');

    await follow(page, 'deposit.paid');
    await see(page, 'Your server answered 500');
    await see(page, 'X-Moneyfly-Signature');
    await click(page, 'Replay');
    await see(page, 'HTTP 200');
    expect(shop.accepted.map(({ body }) => JSON.parse(body).external_id)).toEqual(['pedido-12345']);
  });
});
