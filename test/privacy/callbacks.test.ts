import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { readCallback } from '../../src/providers/adapters.js';
import { scrubbedBody } from '../../src/providers/scrub.js';
import { connect, madeUnique } from '../providers/connected.js';
import { bodyOf, SAMPLES } from '../providers/samples.js';
import { ok } from '../support/arauto.js';
import { DAY_MS, sharedArauto, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';

const PERSON = /cliente exemplo|cliente@|529\.?982|982\.?247|900000000\b/i;

it.each(SAMPLES)('a scrubbed body names nobody, and tells of the same money: $provider, $about', ({ kind, body }) => {
  const money = (text) =>
    readCallback(kind, Buffer.from(text), { callbackItems: 10, refunds: 10 }).map(
      ({ payerDocument, payerName, message, references, ...finding }) => finding,
    );
  const scrubbed = scrubbedBody(JSON.stringify(body));
  expect(scrubbed).not.toMatch(PERSON);
  expect(money(scrubbed)).toEqual(money(JSON.stringify(body)));
});

it.each([
  ['celcoin', 'body.reason', 'FR01', 'MED_FRAUDE'],
  ['celcoin', 'body.reason', 'SL02', 'RETIRADA'],
  ['starkinfra', 'event.log.reversal.reason', 'fraud', 'MED_FRAUDE'],
  ['starkinfra', 'event.log.reversal.reason', 'bankError', 'MED_OPERACIONAL'],
  ['starkinfra', 'event.log.reversal.reason', 'Fulana', undefined],
])('a scrubbed refund of %s keeps its %s only if that is a code: %s', (kind, path, reason, nature) => {
  const scrubbed = scrubbedBody(JSON.stringify(bodyOf(kind, 'refund', { [path]: reason })));
  const [{ refunds }] = readCallback(kind, Buffer.from(scrubbed), { callbackItems: 10, refunds: 10 });
  expect([refunds[0].nature, scrubbed.includes(reason)]).toEqual([nature, nature !== undefined]);
});

it('a payment whose id an erasure took out stays unread, and is not merged with others', () => {
  const body = bodyOf('asaas', 'charge paid');
  const scrubbed = scrubbedBody(JSON.stringify({ ...body, payment: { ...body.payment, id: 'pay_52998224725' } }));
  expect(readCallback('asaas', Buffer.from(scrubbed), { callbackItems: 10, refunds: 10 })).toMatchObject([
    { kind: 'unread' },
  ]);
});

onBothDatabases('kept callbacks', (database) => {
  const arauto = sharedArauto(database);
  const post = (path, body) => ok(arauto.admin('POST', `/admin/v1/${path}`, body));

  it('are erased by a document, stay erased when they come again, and can still be retried', async () => {
    const [tenant, provider] = [await arauto.createTenant(), await connect(arauto, 'pix')];
    const body = madeUnique(bodyOf('starkinfra', 'Pix received'));
    const txid = body.event.log.request.reconciliationId;
    await tenant.publish('charge.created', { id: 'ch_1', amount: 9900, pix: { txid } });
    const latin1 = Buffer.from('{"nome": "Conceição", "nota": "CPF:52998224725."}', 'latin1');
    for (const each of [body, Buffer.from('cpf=529.982.247-25'), latin1, { cpf: '11144477735' }])
      await provider.send(each);
    const request = { tenant: tenant.id, document: '529.982.247-25' };
    expect(await post('erasures', { ...request, dryRun: true })).toMatchObject({ callbacks: 3 });
    expect(await post('erasures', request)).toMatchObject({ callbacks: 3 });
    await provider.send(body);
    const kept = await provider.kept();
    const scrubbed = [
      expect.stringContaining('111'),
      '{"nome":"***","nota":"***"}',
      null,
      expect.not.stringMatching(PERSON),
    ];
    expect(kept.map((each) => each.body)).toEqual(scrubbed);
    expect(await post(`callbacks/${kept[2].id}/retry`)).toMatchObject({ status: 'unread', erased: true });
    await ok(arauto.admin('PATCH', provider.path, { kind: 'starkinfra' }));
    await post(`callbacks/${kept[3].id}/retry`);
    expect(await typesOf(tenant.live)).toEqual(['charge.created', 'charge.paid']);
  });

  it('are exported and erased when they came gzipped', async () => {
    const provider = await connect(arauto, 'pix');
    const body = JSON.stringify({ valor: '19.99', pagador: { cpf: '39053344705' } });
    await provider.send(gzipSync(body));
    const document = '390.533.447-05';
    expect((await post('exports', { document })).data).toMatchObject([{ content: { body } }]);
    await post('erasures', { allTenants: true, document });
    expect(await provider.kept()).toMatchObject([{ body: '{"valor":"19.99","pagador":{"cpf":"***"}}' }]);
  });

  it('do not unlock a charge once their payer is erased', async () => {
    const [tenant, provider] = [await arauto.createTenant(), await connect(arauto, 'pix')];
    const body = madeUnique(bodyOf('starkinfra', 'Pix received'));
    const pix = { txid: body.event.log.request.reconciliationId };
    await tenant.publish('charge.created', { id: 'ch_1', amount: 9900, pix, expected_payer_document: '11144477735' });
    await provider.send(body);
    await post('erasures', { allTenants: true, document: '52998224725' });
    await ok(arauto.admin('PATCH', provider.path, { kind: 'starkinfra' }));
    await post(`callbacks/${(await provider.kept())[0].id}/retry`);
    expect(await provider.pix()).toMatchObject([{ status: 'held', reason: 'wrong_payer' }]);
  });

  it("are exported when they name only the person's Pix", async () => {
    const provider = await connect(arauto, 'woovi');
    const bodies = madeUnique([bodyOf('woovi', 'charge paid'), bodyOf('woovi', 'dispute')]);
    for (const body of bodies) await provider.send(body);
    const { data } = await post('exports', { document: '52998224725' });
    expect(data.map(({ content }) => content.body)).toContain(JSON.stringify(bodies[1]));
  });

  it('are erased with the payment that they are about', async () => {
    const [tenant, provider] = [await arauto.createTenant(), await connect(arauto, 'woovi')];
    const [paid, dispute] = madeUnique([bodyOf('woovi', 'charge paid'), bodyOf('woovi', 'dispute')]);
    await tenant.publish('charge.created', { id: 'ch_1', amount: 4990, pix: { txid: paid.pix.transactionID } });
    for (const body of [paid, dispute]) await provider.send(body);
    await post('erasures', { tenant: tenant.id, resourceIds: ['ch_1'] });
    expect(await provider.kept()).toMatchObject([{ erased: true, body: expect.not.stringMatching(PERSON) }]);
  });

  it("are exported without other people's items", async () => {
    const provider = await connect(arauto, 'pix');
    const own = { cnpj: '12.ABC.345/01DE-35' };
    await provider.send({ payments: [{ cpf: '11144477735' }, own] });
    const { data } = await post('exports', { document: '12abc34501de35' });
    expect(data).toMatchObject([{ kind: 'callback', content: { body: JSON.stringify({ payments: [own] }) } }]);
  });

  it('pass retention only once they are settled', async () => {
    const provider = await connect(arauto, 'pix');
    for (const body of [{ recs: [{ idRec: 'RR1' }] }, { waits: true }, { dismissed: true }]) await provider.send(body);
    await arauto.advance(60 * DAY_MS);
    await post(`callbacks/${(await provider.kept())[0].id}/dismiss`, { note: 'A test' });
    await arauto.advance(60 * DAY_MS);
    expect(await provider.kept()).toMatchObject([{ status: 'dismissed' }, { status: 'unread' }]);
    await arauto.advance(60 * DAY_MS);
    expect(await provider.kept()).toMatchObject([{ status: 'unread' }]);
  });
});
