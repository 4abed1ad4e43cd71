import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { newFolder } from '../cli/folder.js';
import { tracesOf } from '../privacy/traces.js';
import { clientOf, ok } from '../support/arauto.js';
import { suiteServer } from '../support/merchants.js';
import { addProvider, feedOf, newId } from '../support/payments.js';
import { runArauto, spawnArauto } from '../support/process.js';
import { exampleFile, startShop } from './gateway.js';

const SECRET = 'a senha do lojista';
const NAMES = {
  json: { paid: 'COBRANCA_PAGA', expired: 'COBRANCA_EXPIRADA', refunded: 'COBRANCA_ESTORNADA' },
  form: { paid: 'pago', expired: 'vencido', refunded: 'estornado' },
};
const FORMATS = Object.keys(NAMES);
const brands = Object.fromEntries(
  FORMATS.map((format) => [format, { dialect: exampleFile(format), moveDeliveries: true }]),
);

it.each(FORMATS)('keeps the %s example under 40 lines', (format) => {
  expect(readFileSync(exampleFile(format), 'utf8').split('\n').length).toBeLessThan(40);
});

describe.each(['sqlite', 'postgres'])('on %s', (database) => {
  const arauto = suiteServer({ database, config: { brands } });

  describe.each(FORMATS)('the %s example', (format) => {
    const names = NAMES[format];

    async function importShop(tenant) {
      const shop = await startShop(format, SECRET);
      const events = Object.values(names).map((name) => name.toLowerCase());
      const settings = { url: shop.url, events, secret: SECRET, mode: 'all' };
      const endpoint = await ok(arauto.admin('POST', `/admin/v1/tenants/${tenant.id}/endpoints`, settings));
      return { shop, endpoint, path: `/v1/webhooks/endpoints/${endpoint.id}` };
    }

    async function merchant() {
      const tenant = await arauto.createTenant({ brand: format, webhookSecret: SECRET });
      return { ...tenant, ...(await importShop(tenant)) };
    }

    it('reaches an unchanged shop, and is listed without its secret', async () => {
      const { shop, endpoint, publish, live, deliveries } = await merchant();
      expect(endpoint.events).toEqual(Object.values(names).sort());
      expect(await publish('charge.created', { id: 'ch_1', amount: 1050 })).toMatchObject({ outcome: 'ignored' });
      const { events } = await publish('charge.paid', { id: 'ch_1', customer: { name: 'Conceição & Cia' } });
      await arauto.idle();
      expect(shop.events).toEqual([
        { id: events[0].id, name: names.paid, test: false, charge: 'ch_1', cents: 1050, customer: 'Conceição & Cia' },
      ]);

      const payload = format === 'json' ? JSON.parse(shop.bodies[0]) : shop.bodies[0];
      const [delivery] = await deliveries(`eventType=${names.paid.toLowerCase()}`);
      expect(delivery).toMatchObject({ eventType: names.paid, status: 'DELIVERED', payload });
      expect(await feedOf(live)).toMatchObject([{ type: names.paid, payload }]);
      const detail = await live('GET', `/v1/webhooks/deliveries/${delivery.id}`);
      expect(detail.body.logs[0].requestBody).toBe(shop.bodies[0]);
      expect(detail.text).not.toContain(SECRET);
    });

    it('renders what Arauto raises itself, and follows a webhook_url', async () => {
      const { publish, id } = await arauto.createTenant({ brand: format, webhookSecret: SECRET });
      const shop = await startShop(format, SECRET);
      const provider = await addProvider(arauto);
      const charge = (id, more) => publish('charge.created', { id, amount: 1000, webhook_url: shop.url, ...more });
      const [paying, short] = [newId('tx'), newId('tx')];
      await charge('ch_callback', { pix: { txid: paying } });
      await charge('ch_desk', { pix: { txid: short } });
      await charge('ch_expiry', { expires_at: new Date(arauto.clock.now() + 500).toISOString() });
      const held = { endToEndId: newId('E'), txid: short, valor: '9.00' };
      await provider.send({ endToEndId: newId('E'), txid: paying, valor: '10.00' }, held);
      await ok(arauto.admin('POST', `/admin/v1/pix/${held.endToEndId}/accept`, { tenant: id, note: 'Agreed' }));
      await arauto.advance(2000);
      expect(Object.fromEntries(shop.events.map(({ charge, name }) => [charge, name]))).toEqual({
        ch_callback: names.paid,
        ch_desk: names.paid,
        ch_expiry: names.expired,
      });
    });

    it('has a catalog, a sandbox, a Test and a check-up', async () => {
      const { shop, live, test, path } = await merchant();
      const catalog = await ok(live('GET', '/v1/webhooks/event-catalog'));
      expect(catalog.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.values(names)));
      expect(typeof catalog[0].example).toBe(format === 'json' ? 'object' : 'string');
      const { webhooks, components } = await ok(clientOf(arauto.url)('GET', '/openapi.json'));
      expect(Object.keys(webhooks[`${format}:${names.paid}`].post.requestBody.content)).toEqual([
        format === 'json' ? 'application/json' : 'application/x-www-form-urlencoded',
      ]);
      expect(components.schemas.Delivery.properties.payload.type).toEqual(['object', 'string']);

      await ok(test('POST', '/v1/sandbox/events', { type: names.refunded }));
      await arauto.idle();
      expect(await ok(live('POST', `${path}/test`, { type: names.expired }))).toMatchObject({ success: true });
      expect(shop.events.map(({ name, test }) => [name, test]).sort()).toEqual(
        Object.values(names)
          .sort()
          .map((name) => [name, true]),
      );

      const { checks, passed } = await ok(live('POST', `${path}/check`));
      const codes = checks.map(({ code }) => code);
      expect(passed, JSON.stringify(checks)).toBe(true);
      expect(codes).toEqual(
        expect.arrayContaining(['rejects_wrong_signature', 'rejects_missing_signature', 'accepts_unknown_type']),
      );
      expect(codes).not.toContain('rejects_stale_signature');
      expect(codes.includes('accepts_odd_body')).toBe(format === 'json');
    });

    it('delivers an erased payment scrubbed, also after a move', async () => {
      const tenant = await merchant();
      const customer = { name: `Apagada${format}`, document: '529.982.247-25' };
      tenant.shop.status = 503;
      await tenant.publish('charge.paid', { id: 'ch_1', amount: 1050, customer, metadata: { who: customer.name } });
      await arauto.idle();
      await ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: tenant.id, document: '52998224725' }));
      expect(await tracesOf(arauto, new RegExp(`${customer.name}|529\\.982`))).toEqual([]);

      const { shop } = await importShop(tenant);
      await ok(tenant.live('DELETE', tenant.path));
      await arauto.advance(10_000);
      expect(shop.events).toMatchObject([{ name: names.paid, charge: 'ch_1', cents: 1050, customer: null }]);
    });

    it('is spoken by listen and check', async () => {
      const { keys, shop, test } = await merchant();
      const local = await startShop(format, SECRET);
      const flags = ['--forward-to', local.url, '--url', arauto.url, '--key', keys.test, '--state-dir', newFolder()];
      expect((await runArauto(['listen', ...flags])).stderr).toContain('pass that as --dialect');
      const own = ['--dialect', exampleFile(format), '--secret', SECRET];
      const listener = spawnArauto(['listen', ...flags, ...own]);
      onTestFinished(() => listener.stop());
      await listener.line(/secret/);
      await ok(test('POST', '/v1/sandbox/events', { type: names.paid }));
      await listener.line(/200/);
      await expect.poll(() => local.bodies).toEqual([shop.bodies[0]]);

      expect(await runArauto(['check', local.url, ...own])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('X-Exemplo-'),
      });
    });
  });
});
