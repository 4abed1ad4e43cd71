import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { feedOf, newId, sharedArauto, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { connect, madeUnique } from './connected.js';
import { bodyOf, SAMPLES } from './samples.js';

const paidSampleOf = ({ provider, means: { reference, endToEndId } }) =>
  SAMPLES.find(
    ({ means, ...other }) =>
      other.provider === provider &&
      means.kind === 'pix' &&
      (reference ? means.reference === reference : means.endToEndId === endToEndId),
  );

/** What the gateway would have charged for the Pix that a sample is about. */
function amountChargedFor({ body, means }) {
  const { componentesValor, valor } = body.pix?.[0] ?? {};
  return Math.round(Number(componentesValor?.original.valor ?? valor) * 100) || means.amount;
}

onBothDatabases('each sample, sent as its provider would', (database) => {
  const arauto = sharedArauto(database);

  async function stage(kind, fields) {
    const [tenant, provider] = [await arauto.createTenant({ brand: 'standard' }), await connect(arauto, kind, fields)];
    const report = (type, reference, amount, rest) => {
      const link = /^\d{4}\w{28}$/.test(reference) ? { pix: { txid: reference } } : { provider_reference: reference };
      return tenant.publish(type, { id: 'it', amount, provider_id: provider.id, ...link, ...rest });
    };
    const told = async () => (await typesOf(tenant.live)).filter((type) => !type.endsWith('.created'));
    const state = (of = 'charges') => ok(tenant.live('GET', `/v1/${of}/it`));
    return { tenant, provider, report, told, state };
  }

  /** It comes twice at once, and once more later. */
  async function sendThrice(provider, { body, suffix }) {
    await Promise.all([provider.send(body, suffix), provider.send(body, suffix)]);
    await provider.send(body, suffix);
  }

  /** Each order of these steps must end the same. */
  const inOrder = async (order, steps) => {
    for (const step of order === 'in order' ? steps : steps.toReversed()) await step();
    await arauto.advance(1000);
  };
  const withOrders = (...kinds) =>
    SAMPLES.filter(({ means }) => kinds.includes(means.kind)).flatMap((sample) =>
      ['in order', 'in reverse'].map((order) => ({ ...sample, order })),
    );

  it.each(withOrders('pix'))('pays its charge, $order: $provider, $about', async (original) => {
    const { order, means, ...sample } = madeUnique(original);
    const { provider, report, told, state } = await stage(sample.kind);
    await inOrder(order, [
      () => report('charge.created', means.reference, amountChargedFor(original)),
      () => sendThrice(provider, sample),
    ]);
    expect(await told()).toEqual(['charge.paid']);
    expect(await state()).toMatchObject({ status: 'paid', amount_paid: means.amount });
    const { amount, endToEndId = expect.toBeOneOf([null, expect.any(String)]) } = means;
    expect(await provider.pix()).toMatchObject([{ status: 'applied', open: false, amount, endToEndId }]);
    expect(await provider.kept()).toEqual([]);
  });

  it.each(SAMPLES.filter(({ means }) => means.payerDocument))('names its payer: $provider', async (original) => {
    const { means, ...sample } = madeUnique(original);
    const { provider, report, told } = await stage(sample.kind);
    await report('charge.created', means.reference, means.amount, { expected_payer_document: '111.444.777-35' });
    await provider.send(sample.body);
    expect([await told(), await provider.pix()]).toMatchObject([[], [{ reason: 'wrong_payer' }]]);
  });

  it.each(withOrders('refund', 'med'))('follows its Pix, $order: $provider, $about', async (original) => {
    const [{ order, means, ...sample }, paid] = madeUnique([original, paidSampleOf(original)]);
    const { provider, report, told, state } = await stage(sample.kind);
    const charged = amountChargedFor(paid ?? original);
    await report('charge.created', (paid?.means ?? means).reference, charged);
    await inOrder(order, [() => paid && provider.send(paid.body), () => sendThrice(provider, sample)]);
    const [pix, ...others] = await provider.pix();
    const refunded = means.amount ?? charged;
    const changesCharge = means.kind === 'refund' && !sample.about.includes('Troco');
    expect(others).toEqual([]);
    expect((await told()).filter((type) => type === 'charge.refunded')).toHaveLength(changesCharge ? 1 : 0);
    expect((await state()).amount_refunded).toBe(!changesCharge ? 0 : refunded === pix.amount ? charged : refunded);
    if (means.status === 'opened') {
      expect(pix).toMatchObject({ open: true, reason: 'med_without_case', remaining: pix.amount });
      const [{ id }] = await provider.kept('forwarded');
      expect(await provider.alerts('provider.callback')).toMatchObject([{ callbackId: id, topic: 'med' }]);
    } else expect([pix.remaining, await provider.kept()]).toEqual([pix.amount - refunded, []]);
  });

  it.each(withOrders('payout'))('ends its payout, $order: $provider, $about', async ({ order, means, ...sample }) => {
    const { provider, report, told, state } = await stage(sample.kind);
    await inOrder(order, [
      () => report('payout.created', means.reference, means.amount),
      () => sendThrice(provider, sample),
    ]);
    await arauto.advance(3000);
    expect([await told(), (await state('payouts')).status]).toEqual([[`payout.${means.status}`], means.status]);
    const left = [provider.kept('unread'), provider.pix(), provider.alerts('callback.unread')];
    expect(await Promise.all(left)).toEqual([[], [], []]);
  });

  it.each(SAMPLES.filter(({ means }) => ['ping', 'other', 'unread', 'recurrence'].includes(means.kind)))(
    'moves no money: $provider, $about',
    async (sample) => {
      const provider = await connect(arauto, sample.kind);
      await sendThrice(provider, sample);
      const kept = { unread: [{ status: 'unread' }], recurrence: [{ status: 'forwarded' }] }[sample.means.kind] ?? [];
      expect([await provider.pix(), await provider.kept()]).toMatchObject([[], kept]);
    },
  );

  it('is refused with one byte changed: of its body if that is signed, and else of its proof', async () => {
    for (const { kind, body } of SAMPLES.filter((sample) => sample.kind !== 'pix')) {
      const provider = await connect(arauto, kind);
      const bytes = Buffer.from(JSON.stringify(body));
      const [[name, proof]] = Object.entries(provider.headersFor(bytes));
      const changed = provider.signsBody ? bytes : Buffer.from(proof);
      changed[changed.length >> 1] ^= 1;
      const { status } = await provider.call('POST', '', bytes, { [name]: provider.signsBody ? proof : `${changed}` });
      expect([status, await provider.pix(), await provider.kept()]).toEqual([401, [], []]);
    }
  });

  it('ends no payout of another provider or amount, or one that has ended otherwise', async () => {
    const { tenant, provider, told } = await stage('woovi');
    const other = await connect(arauto, 'woovi');
    const payouts = {
      foreign: { provider_id: other.id },
      unbound: { provider_id: undefined },
      dearer: { amount: 3001 },
    };
    for (const [id, fields] of Object.entries({ ...payouts, failed: {} })) {
      const data = { id, amount: 3000, provider_id: provider.id, provider_reference: newId(id), ...fields };
      await tenant.publish(id === 'failed' ? 'payout.failed' : 'payout.created', data);
      await provider.send(bodyOf('woovi', 'payout paid', { 'payment.correlationID': data.provider_reference }));
    }
    await arauto.advance(3000);
    expect(await told()).toEqual(['payout.failed']);
    const codes = (await provider.kept('unread')).map(({ reasonCode }) => reasonCode);
    expect(codes).toEqual(['payout_refused', 'payout_refused', 'unknown_payout', 'unknown_payout']);
  });

  it("is held if it went to a key that is not among its provider's", async () => {
    const { provider, report, told } = await stage('pix', { pixKeys: ['loja@example.com'] });
    const body = madeUnique(bodyOf('efi', 'Pix received'));
    await report('charge.created', body.pix[0].txid, 1999);
    await provider.send(body);
    expect([await told(), await provider.pix()]).toMatchObject([[], [{ reason: 'wrong_receiver' }]]);
  });

  it('ends a recurring charge that the provider has ended', async () => {
    const { provider, report, told } = await stage('pix');
    const body = madeUnique(bodyOf('pix', 'recurring charge', { 'cobsr.0.status': 'REJEITADA', 'cobsr.0.pix': [] }));
    await report('charge.created', body.cobsr[0].txid, 3500);
    await sendThrice(provider, { body, suffix: '/cobr' });
    expect(await told()).toEqual(['charge.failed']);
  });

  it.each([
    ['pagbank', 'partial refund', 6500, (refunded) => ({ 'charges.0.amount.summary.refunded': refunded })],
    ['starkbank', 'reversed', 7700, (refunded) => ({ 'event.log.invoice.amount': 7700 - refunded })],
  ])("keeps %s's highest total, which is not added to a reported refund", async (kind, words, amount, changesFor) => {
    const { tenant, provider, report } = await stage(kind);
    const refunds = [1000, 2500, 1000].map((refunded) => bodyOf(kind, words, changesFor(refunded)));
    const [{ body, means }, ...bodies] = madeUnique([SAMPLES.find((sample) => sample.kind === kind), ...refunds]);
    await report('charge.created', means.reference, amount);
    await provider.send(body);
    await tenant.publish('charge.refunded', { id: 'it', refund: { id: 're_1', amount: 1000 } });
    for (const each of bodies) await provider.send(each);
    const totals = (await feedOf(tenant.live)).slice(2).map(({ payload }) => payload.data.amount_refunded);
    expect(totals).toEqual([1000, 2500]);
  });

  it.each(['in order', 'in reverse'])("is one Pix as Inter's boleto and as the Pix API's item, %s", async (order) => {
    const { provider, report, told } = await stage('pix');
    const boleto = madeUnique(bodyOf('inter', 'boleto'));
    const pix = { endToEndId: newId('E'), txid: boleto[0].txid, valor: '150.00' };
    await report('charge.created', pix.txid, 15000);
    await inOrder(order, [() => provider.send(boleto), () => provider.send({ pix })]);
    await provider.send({ pix: { ...pix, endToEndId: newId('E') } });
    await provider.send(boleto);
    expect(await told()).toEqual(['charge.paid']);
    expect(await provider.pix()).toMatchObject([
      { reason: 'paid_by_another_pix' },
      { status: 'applied', endToEndId: pix.endToEndId },
    ]);
  });

  it('is one Pix under two event names, and the same one that a report names', async () => {
    const pagarme = await stage('pagarme');
    await pagarme.report('charge.created', 'ch_Exemplo000000701', 8900);
    for (const body of madeUnique([bodyOf('pagarme', 'an order'), bodyOf('pagarme', 'charge paid')]))
      await pagarme.provider.send(body);
    const asaas = await stage('asaas');
    await asaas.report('charge.paid', 'pay_exemplo000000501', 1999, { end_to_end_id: newId('E') });
    await asaas.provider.send(bodyOf('asaas', 'charge paid'));
    for (const { told, provider } of [pagarme, asaas])
      expect([await told(), await provider.pix()]).toMatchObject([['charge.paid'], [{ open: false }]]);
  });
});
