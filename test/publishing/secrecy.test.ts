import { expect, it } from 'vitest';
import { ADMIN_KEY, ENCRYPTION_KEY, ok } from '../support/arauto.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';
import { storedText } from './stored-text.js';

const foundIn = (text, values) => values.filter((value) => text.includes(value));

onBothDatabases('what must stay secret', (database) => {
  const arauto = suiteServer({ database });

  it('is in no table and no log line', async () => {
    const echo = (response, { body }) => response.writeHead(500).end(body);
    const merchant = await merchantWithReceiver(arauto, { answer: echo });
    const admin = (path, body) => ok(arauto.admin('POST', `/admin/v1/${path}`, body));
    const withPassword = merchant.receiver.url.replace('//', '//shop:url-password@');
    await admin(`tenants/${merchant.id}/endpoints`, {
      url: `${withPassword}?token=query-token`,
      events: ['charge.created'],
      secret: 'an-imported-endpoint-secret',
    });
    await admin(`tenants/${merchant.id}/keys`, { mode: 'live', key: 'ak_live_an_imported_key_0123456789' });
    const rotate = `/v1/webhooks/endpoints/${merchant.endpoint.id}/rotate-secret`;
    const lastPart = ({ url }) => url.split(/[/=#]/).at(-1);
    const secrets = [
      ADMIN_KEY,
      ENCRYPTION_KEY,
      ...Object.values(merchant.keys),
      merchant.webhookSecret,
      merchant.endpoint.secret,
      (await ok(merchant.live('POST', rotate, { graceSeconds: 60 }))).secret,
      lastPart(await admin(`tenants/${merchant.id}/portal-links`, {})),
      lastPart(await admin('providers', { name: 'Banco Exemplo' })),
      'an-imported-endpoint-secret',
      'an_imported_key',
      'url-password',
      btoa('shop:url-password'),
    ];
    const customer = { name: 'Pagador Teste', email: 'pagador@shop.example', document: '12345678909' };
    await merchant.arrivalsOf('charge.created', { id: 'ch_1', amount: 1, customer });
    await merchant.report('charge.paid', { id: 'ch_1', amount: 2, customer });
    await merchant.live('GET', `/v1/webhooks/deliveries?q=${customer.document}`);

    const stored = await storedText(arauto);
    expect(stored).toContain(customer.email);
    expect(foundIn(stored, secrets)).toEqual([]);
    expect(arauto.logs.filter((line) => JSON.parse(line).msg === 'attempt')).toHaveLength(2);
    expect(foundIn(arauto.logs.join(''), [...secrets, ...Object.values(customer), 'query-token'])).toEqual([]);
  });

  it('is dropped from a report, named, and never stored', async () => {
    const { publish } = await merchantWithReceiver(arauto, { brand: 'standard' });
    const { dropped } = await publish('charge.created', {
      id: 'ch_1',
      amount: 1,
      provider: { name: 'hidden-acquirer' },
      customer: { name: 'Pagador Teste', card: 'hidden-card' },
    });
    await arauto.idle();
    expect(dropped).toEqual(['provider', 'customer.card']);
    expect(await storedText(arauto)).not.toContain('hidden-');
  });
});
