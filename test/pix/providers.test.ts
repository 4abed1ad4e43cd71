import { expect, it, onTestFinished } from 'vitest';
import { StoreUnavailable } from '../../src/core/errors.js';
import { openDriver } from '../../src/store/store.js';
import { clientOf, newLocation, ok, removeLocation, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { addProvider, feedOf, newId, sharedArauto, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';

/** A pending charge of R$ 110,00, and a Pix for it that is shaped like the Pix API's examples. */
async function pendingCharge(arauto, fields = {}) {
  const [tenant, provider] = await Promise.all([arauto.createTenant(), addProvider(arauto)]);
  const txid = newId('tx');
  await tenant.publish('charge.created', { id: 'ch_1', amount: 11000, pix: { txid }, ...fields });
  const pix = {
    endToEndId: newId('E'),
    txid,
    valor: '110.00',
    horario: '2020-09-09T20:15:00.358Z',
    infoPagador: '0123456789',
  };
  return { tenant, provider, pix, told: async () => (await typesOf(tenant.live)).slice(1) };
}

const refund = (id, status = 'DEVOLVIDO', rest = {}) => ({
  id,
  rtrId: `D${id}`,
  valor: '10.00',
  horario: { solicitacao: '2020-09-09T20:15:00.358Z' },
  status,
  ...rest,
});

onBothDatabases('Pix providers', (database) => {
  const arauto = sharedArauto(database);

  it('have a secret URL, until they are revoked', async () => {
    const { id, url, call } = await addProvider(arauto);
    expect(url).toMatch(new RegExp(`^${arauto.url}/v1/webhooks/inbound/[0-9a-f]{48}$`));
    const listed = () => arauto.admin('GET', '/admin/v1/providers').then(({ text }) => text);
    expect(await listed()).toContain(id);
    expect(await listed()).not.toContain(url.slice(-48));
    for (const trial of [
      ['GET', ''],
      ['GET', '/pix'],
      ['POST', ''],
      ['POST', '/pix', { evento: 'teste_webhook' }],
    ])
      expect((await call(...trial)).status).toBe(200);
    expect((await clientOf(`${url}0`)('POST', '/pix', { pix: [] })).status).toBe(404);
    await ok(arauto.admin('DELETE', `/admin/v1/providers/${id}`));
    expect([(await call('POST', '', { pix: [] })).status, (await call('GET', '')).status]).toEqual([404, 404]);
    expect(await listed()).not.toContain(id);
  });

  it.each(['', '/pix', '?ignorar=/pix'])('pay a charge at their URL followed by "%s"', async (rest) => {
    const { provider, pix, told } = await pendingCharge(arauto);
    await ok(provider.call('POST', rest, { pix }));
    expect(await told()).toEqual(['charge.paid']);
    expect(await provider.list('applied')).toMatchObject([
      { endToEndId: pix.endToEndId, chargeId: 'ch_1', amount: 11000 },
    ]);
  });

  it('refund it as each refund finishes, which is never undone', async () => {
    const { tenant, provider, pix, told } = await pendingCharge(arauto);
    await provider.send({ ...pix, devolucoes: refund('A', 'EM_PROCESSAMENTO') });
    expect(await told()).toEqual(['charge.paid']);
    for (const devolucoes of [
      refund('A'),
      [refund('A'), refund('B')],
      [
        refund('A', 'EM_PROCESSAMENTO'),
        refund('C', 'NAO_REALIZADO'),
        refund('M', 'DEVOLVIDO', { natureza: 'MED_FRAUDE' }),
      ],
      undefined,
    ])
      await provider.send({ ...pix, devolucoes });
    expect(await told()).toEqual(['charge.paid', 'charge.refunded', 'charge.refunded']);
    const last = (await feedOf(tenant.live)).at(-1);
    expect(last.payload.data.object).toMatchObject({
      amount_refunded: 2000,
      settlement: { end_to_end_id: pix.endToEndId },
      refund: { amount: 1000, origin: 'MERCHANT', end_to_end_id: 'DB' },
    });
    expect((await provider.list())[0].refunds[0]).toMatchObject({ id: 'A', status: 'DEVOLVIDO' });
    expect(await tenant.publish('charge.refunded', { id: 'ch_1', refund: { id: 'B', amount: 1000 } })).toMatchObject({
      outcome: 'duplicate',
      events: [{ id: last.id }],
    });
  });

  it('pay once when a callback comes many times at once, beside its charge', async () => {
    const { tenant, provider, pix } = await pendingCharge(arauto);
    const txid = newId('tx');
    const sends = Array.from({ length: 8 }, () => provider.send({ ...pix, txid }));
    await Promise.all([...sends, tenant.publish('charge.created', { id: 'ch_2', amount: 11000, pix: { txid } })]);
    await arauto.advance(3000);
    expect(await typesOf(tenant.live)).toEqual(['charge.created', 'charge.created', 'charge.paid']);
  });

  it('do not pay with a Pix that the same callback returns, or an outgoing one', async () => {
    const { provider, pix, told } = await pendingCharge(arauto);
    await provider.send({ ...pix, endToEndId: newId('E'), tipo: 'SOLICITACAO', status: 'REALIZADO' });
    await provider.send(pix, { ...pix, devolucoes: refund('A', 'DEVOLVIDO', { valor: '110.00' }) });
    expect(await told()).toEqual(['charge.refunded']);
  });

  it('keep a Pix until a live charge has its txid, which only one can have', async () => {
    const { tenant, provider, pix } = await pendingCharge(arauto);
    const charge = { id: 'ch_2', amount: 11000, pix: { txid: newId('tx') } };
    await provider.send({ ...pix, ...charge.pix });
    await tenant.publish('charge.created', charge, { test: true });
    await arauto.advance(120_000);
    expect(await provider.list('unmatched')).toHaveLength(1);
    expect((await tenant.publish('charge.created', charge)).events).toMatchObject([
      { type: 'charge.created' },
      { type: 'charge.paid' },
    ]);
    expect(await provider.list('unmatched')).toEqual([]);
    expect((await tenant.report('charge.created', { ...charge, id: 'ch_3' })).status).toBe(409);
    expect((await (await arauto.createTenant()).report('charge.created', charge)).status).toBe(409);
  });

  it.each([
    ['123.456.789-09', { pagador: { cpf: '***.456.789-**' } }, 'applied'],
    ['123.456.789-09', { gnExtras: { pagador: { cpf: '***.456.789-**' } } }, 'applied'],
    ['123.456.789-09', { gnExtras: { pagador: { cpf: '***.456.780-**' } } }, 'held'],
    ['123.456.789-09', {}, 'applied'],
    ['12.ABC.345/01DE-35', { pagador: { cnpj: '12ABC34501DE35' } }, 'applied'],
    ['12.ABC.345/01DE-35', { pagador: { cnpj: '12ABD34501DE35' } }, 'held'],
  ])('expecting %s and told %j, have the Pix %s', async (expected_payer_document, payer, status) => {
    const { provider, pix, told } = await pendingCharge(arauto, { expected_payer_document });
    await provider.send({ ...pix, ...payer });
    expect(await provider.list()).toMatchObject([{ status }]);
    expect(await told()).toEqual(status === 'held' ? [] : ['charge.paid']);
  });

  it("have a hold overridden by the operator's charge.paid", async () => {
    const { tenant, provider, pix, told } = await pendingCharge(arauto);
    await provider.send({ ...pix, valor: '109.99' });
    expect(await provider.list('held')).toMatchObject([{ reason: 'wrong_amount', tenant: tenant.id }]);
    await tenant.publish('charge.paid', { id: 'ch_1', end_to_end_id: pix.endToEndId });
    expect([await told(), await provider.list('held')]).toEqual([['charge.paid'], []]);
  });

  it('have unreadable items listed once, and the good ones applied', async () => {
    const { provider, pix, told } = await pendingCharge(arauto);
    const items = [{ ...pix, valor: 'muito\u0000' }, newId('junk'), pix];
    await provider.send(...items);
    await provider.send(...items);
    expect(await told()).toEqual(['charge.paid']);
    expect(await provider.list('invalid')).toMatchObject([
      { endToEndId: null, raw: JSON.stringify(items[1]) },
      { endToEndId: pix.endToEndId, reason: expect.stringContaining('valor') },
    ]);
  });

  it('get a 5xx for a callback that is not stored, and can send it again', async () => {
    const location = await newLocation(database);
    let failingTable = 'none';
    const openFaultyDriver = async () => {
      const driver = await openDriver(location);
      const begin = driver.begin.bind(driver);
      driver.begin = async () => {
        const connection = await begin();
        const write = connection.write.bind(connection);
        connection.write = (statement, rows) => {
          if (statement.table === `"${failingTable}"`) throw new StoreUnavailable(new Error('The disk is full'));
          write(statement, rows);
        };
        return connection;
      };
      return driver;
    };
    const faulty = await startArauto({ location, clock: new TestClock(), openDriver: openFaultyDriver });
    onTestFinished(() => faulty.stop().then(() => removeLocation(location)));
    const { provider, pix, told } = await pendingCharge(faulty);
    failingTable = 'pix';
    expect((await provider.call('POST', '', { pix })).status).toBe(503);
    expect(await provider.list()).toEqual([]);
    failingTable = 'events';
    expect((await provider.call('POST', '', { pix })).status).toBe(503);
    expect([await provider.list(), await told()]).toEqual([[], []]);
    failingTable = 'none';
    await provider.send(pix);
    expect(await told()).toEqual(['charge.paid']);
  });
});
