import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { DAY_MS } from '../support/payments.js';
import { startReceiver } from '../support/receiver.js';
import { API, PAID, refused, withArauto } from './shop.js';

withArauto('a POST with an Idempotency-Key', (arauto) => {
  const keyed = (key) => ({ 'idempotency-key': key });
  const settings = { url: 'http://127.0.0.1:1/hooks', events: PAID };
  const create = (client, key, body = settings) => client('POST', `${API}/endpoints`, body, keyed(key));

  it('happens once, however many are sent at once, and a repeat gets the first answer', async () => {
    const shop = await arauto.shop();
    const answers = await Promise.all(Array.from({ length: 8 }, () => create(shop.live, 'k')));
    const repeat = await create(shop.live, 'k');
    expect(repeat).toMatchObject({ status: 201, body: { secret: expect.any(String) } });
    for (const { text, body } of answers) if (body.code !== 'REQUEST_IN_PROGRESS') expect(text).toBe(repeat.text);
    expect((await shop.get('/endpoints')).data).toHaveLength(1);
  });

  it('gives a tenant’s keys again, although the database cannot reveal them', async () => {
    const send = () => ok(arauto.admin('POST', '/admin/v1/tenants', { name: 'Loja' }, keyed('tenant')));
    const first = await send();
    expect(await send()).toEqual(first);
    const rows = await arauto.sql('SELECT * FROM saved_answers');
    expect(JSON.stringify(rows)).not.toContain(first.keys.live);
    for (const { sealed } of rows) expect(() => arauto.server.context.keyring.open(sealed)).toThrow();
  });

  it('belongs to its caller, and to its content', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    const callers = [shop.live, shop.test, other.live, shop.acting, other.acting];
    const secrets = new Set();
    for (const caller of callers) secrets.add((await ok(create(caller, 'shared'))).secret);
    expect(secrets.size).toBe(callers.length);
    await refused(create(shop.live, 'shared', { ...settings, description: 'Other' }), 409, 'IDEMPOTENCY_KEY_REUSED');
    await refused(create(shop.live, 'k'.repeat(256)), 400, 'VALIDATION_ERROR');
  });

  it('is free again after a refusal, and after a day', async () => {
    const shop = await arauto.shop();
    await refused(create(shop.live, 'k', { ...settings, url: 'nowhere' }), 400, 'VALIDATION_ERROR');
    const { id } = await ok(create(shop.live, 'k'));
    await arauto.advance(DAY_MS + 1000);
    expect((await ok(create(shop.live, 'k'))).id).not.toBe(id);
  });

  it('does not give a person’s data again after an erasure, nor run again', async () => {
    const shop = await arauto.shop();
    const customer = { name: 'Fulana de Tal', document: '11144477735' };
    await shop.pay({ customer });
    const person = { tenant: shop.id, document: customer.document };
    const exportPerson = () => arauto.admin('POST', '/admin/v1/exports', person, keyed('export'));
    await ok(exportPerson());
    await ok(arauto.admin('POST', '/admin/v1/erasures', { ...person, dryRun: true }));
    expect((await exportPerson()).text).toContain(customer.name);
    await ok(arauto.admin('POST', '/admin/v1/erasures', person));
    await refused(exportPerson(), 409, 'OUTCOME_UNKNOWN');
  });

  it('is not run again while the first one runs, nor when that was cut off', async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver(() => {});
    const { id } = await shop.post('/endpoints', { ...settings, url: receiver.url });
    const test = () => shop.live('POST', `${API}/endpoints/${id}/test`, {}, keyed('slow'));
    const first = test();
    await receiver.received(1);
    await refused(test(), 409, 'REQUEST_IN_PROGRESS');
    arauto.clock.jump(180_000);
    await refused(test(), 409, 'OUTCOME_UNKNOWN');
    receiver.close();
    await first;
    expect(receiver.requests).toHaveLength(1);
  });
});

withArauto(
  'saved answers',
  (arauto) => {
    const charge = (client, key) =>
      client(
        'POST',
        '/v1/sandbox/charges',
        { amount: 100, metadata: { note: 'x'.repeat(200_000) } },
        key && { 'idempotency-key': key },
      );

    it('are bounded for each tenant and mode, and none is dropped before its time', async () => {
      const [shop, other] = [await arauto.shop(), await arauto.shop()];
      const first = await ok(charge(shop.test, 'k0'));
      for (let at = 1; at < 10; at++) await ok(charge(shop.test, `k${at}`));
      expect((await charge(shop.test, 'more')).body).toMatchObject({
        statusCode: 429,
        message: expect.stringContaining('limit of 2500000 bytes'),
      });
      expect(await ok(charge(shop.test, 'k0'))).toEqual(first);
      await ok(charge(shop.test));
      await ok(charge(other.test, 'more'));
      await ok(shop.live('POST', `${API}/deliveries/replay-bulk`, {}, { 'idempotency-key': 'more' }));

      // They are more than one step of an erasure takes.
      await ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: shop.id, resourceIds: [first.id] }));
      expect(await arauto.sql("SELECT name FROM saved_answers WHERE sealed <> ''")).toEqual([]);
      await ok(charge(shop.test, 'more'));
    });
  },
  { config: { limits: { savedAnswerBytes: 2_500_000 } } },
);
