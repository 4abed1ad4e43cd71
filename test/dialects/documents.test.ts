import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';
import { expect, it } from 'vitest';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const occurredAt = '2026-07-23T14:31:00.000Z';
const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-[1-8][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/;
const TIMESTAMPED = expect.stringMatching(/^t=\d{10},v1=[0-9a-f]{64}$/);
const config = {
  brands: {
    acme: { dialect: 'moonip', name: 'Acme' },
    sao: { dialect: 'moneyfly', name: 'São Pay' },
    plain: { dialect: 'standard', name: 'Plain' },
  },
  eventTypes: { 'invoice.issued': 'An invoice was issued' },
};

const ownHeaders = ({ headers: { host, connection, accept, 'content-length': length, ...own } }) => own;
const stripeAccepts = ({ body, headers }, name, secret) =>
  Stripe.webhooks.signature.verifyHeader(body, headers[name], secret, 300);

onBothDatabases('what a merchant receives', (database) => {
  const arauto = suiteServer({ database, config });

  it("is Moonip's charge.paid, reduced", async () => {
    const { arrivalsOf, endpoint } = await merchantWithReceiver(arauto);
    const charge = { id: 'ch_01JABCDEF', amount: 1000, customer: { name: 'Pagador Teste' }, metadata: { order: 1 } };
    const [request] = await arrivalsOf('charge.paid', charge, { occurredAt });
    const { id } = request.json;
    expect(id).toMatch(/^evt_[0-9a-f]{32}$/);
    expect(request.body).toBe(
      `{"id":"${id}","object":"event","api_version":"2026-07-23","type":"charge.paid","created_at":"${occurredAt}","data":{"object":{"id":"ch_01JABCDEF","object":"charge","amount":1000,"currency":"BRL","status":"paid","payment_method":"pix","settlement":{}}}}`,
    );
    expect(ownHeaders(request)).toEqual({
      'content-type': 'application/json',
      'user-agent': 'Moonip-Webhooks/1.0',
      'x-moonip-signature': TIMESTAMPED,
      'x-moonip-delivery-id': expect.stringMatching(UUID),
      'x-moonip-event-id': id,
      'x-moonip-event-type': 'charge.paid',
    });
    expect(endpoint.secret).toMatch(/^[0-9a-f]{64}$/);
    expect(stripeAccepts(request, 'x-moonip-signature', endpoint.secret)).toBe(true);
    expect(() => stripeAccepts(request, 'x-moonip-signature', 'another secret')).toThrow(/No signatures found/);
  });

  it("is Moonip's charge.refunded", async () => {
    const { arrivalsOf } = await merchantWithReceiver(arauto);
    const refund = { amount: 1000, origin: 'MERCHANT', reason: 'customer request', end_to_end_id: 'E0000' };
    const [{ json }] = await arrivalsOf('charge.refunded', {
      id: 'ch_01JABCDEF',
      amount: 1000,
      refund: { id: 're_1', ...refund },
    });
    expect(json.data.object).toEqual({
      id: 'ch_01JABCDEF',
      object: 'charge',
      amount: 1000,
      currency: 'BRL',
      status: 'refunded',
      payment_method: null,
      amount_refunded: 1000,
      settlement: { end_to_end_id: 'E0000' },
      refund: { ...refund, currency: 'BRL' },
    });
  });

  it("is Moonip's charge.created, with the details, and a payout without its amount", async () => {
    const { arrivalsOf } = await merchantWithReceiver(arauto);
    const details = { customer: { name: 'Pagador Teste' }, pix: { qr_code: '000201' }, metadata: { order: 1 } };
    const [created] = await arrivalsOf('charge.created', { id: 'ch_1', amount: 5, ...details }, { occurredAt });
    expect(created.json.data.object).toMatchObject({ ...details, created_at: occurredAt, settlement: {} });
    const told = { id: 'po_1', amount: 5, failure_code: 'INVALID_PIX_KEY', failure_message: 'Bank X said no' };
    const [failed] = await arrivalsOf('payout.failed', told);
    expect(failed.json.data.object).toEqual({
      id: 'po_1',
      object: 'payout',
      status: 'failed',
      failure_code: 'invalid_pix_key',
      failure_message: 'The Pix key is not valid.',
    });
  });

  it("is Moonip's med.resolved, in the older body with a sha256= signature", async () => {
    const { arrivalsOf, endpoint } = await merchantWithReceiver(arauto, { events: ['med.resolved'] });
    const [{ body, json, headers }] = await arrivalsOf('med_case.updated', {
      id: 'med_3f1c',
      charge_id: 'ch_6b0f',
      amount: 15000,
      status: 'closed',
      money_outcome: 'closed_without_refund',
      updated_at: occurredAt,
    });
    expect(json).toEqual({
      event: 'med.resolved',
      data: {
        infractionId: '3f1c',
        transactionId: '6b0f',
        amount: 15000,
        currency: 'BRL',
        outcome: 'closed_without_refund',
        occurredAt,
      },
    });
    expect(headers['x-moonip-signature']).toBe(
      `sha256=${createHmac('sha256', endpoint.secret).update(body).digest('hex')}`,
    );
  });

  it("is Moneyfly's deposit.paid", async () => {
    const { arrivalsOf, endpoint } = await merchantWithReceiver(arauto, { brand: 'moneyfly' });
    const deposit = { id: 'cl_abc123', amount: 9990, external_id: 'pedido-12345', utm: 'instagram-ads' };
    const [request] = await arrivalsOf('charge.paid', deposit, { occurredAt: '2026-04-24T15:01:32.999-03:00' });
    const id = request.json.event_id;
    expect(request.body).toBe(
      `{"event":"deposit.paid","event_id":"${id}","internal_id":"cl_abc123","external_id":"pedido-12345","status":"paid","amount_cents":9990,"utm":"instagram-ads","timestamp":"2026-04-24T18:01:32Z","attempt":1}`,
    );
    expect(ownHeaders(request)).toEqual({
      'content-type': 'application/json',
      'user-agent': 'Moneyfly-Webhooks/1.0',
      'x-moneyfly-signature': TIMESTAMPED,
      'x-moneyfly-event-id': id,
      'x-moneyfly-event-type': 'deposit.paid',
      'x-moneyfly-attempt': '1',
    });
    expect(stripeAccepts(request, 'x-moneyfly-signature', endpoint.secret)).toBe(true);
    const [bare] = await arrivalsOf('payout.paid', { id: 'po_1', amount: 5 });
    expect(bare.json).toMatchObject({ external_id: null, utm: null });
  });

  it('is a Standard Webhooks message with the whole resource', async () => {
    const { arrivalsOf, endpoint } = await merchantWithReceiver(arauto, { brand: 'standard' });
    const charge = { id: 'ch_1', amount: 1000, customer: { name: 'Conceição Teste' }, metadata: { order: 1 } };
    const [request] = await arrivalsOf('charge.paid', charge, { occurredAt });
    expect(new Webhook(endpoint.secret).verify(request.body, request.headers)).toEqual({
      type: 'charge.paid',
      timestamp: occurredAt,
      data: expect.objectContaining({ ...charge, object: 'charge', status: 'paid' }),
    });
    expect(ownHeaders(request)).toEqual({
      'content-type': 'application/json',
      'user-agent': 'Arauto-Webhooks/1.0',
      'webhook-id': expect.stringMatching(/^evt_[0-9a-f]{32}$/),
      'webhook-timestamp': String(Math.floor(arauto.clock.now() / 1000)),
      'webhook-signature': expect.stringMatching(/^v1,\S+$/),
    });
  });

  const data = { number: 7, lines: [{ text: 'ação' }] };
  it.each([
    ['moonip', { event: 'invoice.issued', data }],
    [
      'moneyfly',
      { event: 'invoice.issued', event_id: expect.any(String), data, timestamp: '2026-07-23T14:31:00Z', attempt: 1 },
    ],
    ['standard', { type: 'invoice.issued', timestamp: occurredAt, data }],
  ])("carries the data of an operator's own type as given, in %s", async (brand, expected) => {
    const { arrivalsOf } = await merchantWithReceiver(arauto, { brand });
    const [{ json }] = await arrivalsOf('invoice.issued', data, { occurredAt });
    expect(json).toEqual(expected);
  });

  it.each([
    ['moonip', 'Moonip', 'x-moonip', 'all'],
    ['moneyfly', 'Moneyfly', 'x-moneyfly', 'live'],
    ['standard', 'Arauto', 'webhook', 'live'],
    ['acme', 'Acme', 'x-acme', 'all'],
    ['sao', 'Sao-Pay', 'x-sao-pay', 'live'],
    ['plain', 'Plain', 'webhook', 'live'],
  ])('bears the name of the brand %s, one signature, and a mark only on tests', async (brand, name, prefix, mode) => {
    const merchant = await merchantWithReceiver(arauto, { brand, mode: 'all' });
    const [live] = await merchant.arrivalsOf('charge.paid', { id: 'ch_1', amount: 1 });
    const [test] = await merchant.arrivalsOf('charge.paid', { id: 'ch_1', amount: 1 }, { test: true });
    const names = Object.keys(ownHeaders(live));
    expect(live.headers['user-agent']).toBe(`${name}-Webhooks/1.0`);
    expect(names.filter((each) => each.endsWith('-signature'))).toEqual([`${prefix}-signature`]);
    expect(names.filter((each) => !each.startsWith(prefix))).toEqual(['content-type', 'user-agent']);
    expect(Object.entries(ownHeaders(test)).filter(([each]) => !names.includes(each))).toEqual([
      [`${prefix}-test`, 'true'],
    ]);
    expect(await merchant.addEndpoint(merchant.receiver.url, ['payout.paid'])).toMatchObject({ mode });
  });
});
