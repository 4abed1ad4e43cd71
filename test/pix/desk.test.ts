import { sql } from 'kysely';
import { expect, it } from 'vitest';
import { recordObservations } from '../../src/features/pix/inbound.js';
import { clientOf, ok } from '../support/arauto.js';
import { addProvider, feedOf, newId, sharedArauto, timelineOf, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';

const NOTE = { note: 'Agreed with the shop' };
const back = (id, valor, natureza?) => ({ id, rtrId: `D${id}`, valor, status: 'DEVOLVIDO', natureza });

onBothDatabases('the desk', (database) => {
  const arauto = sharedArauto(database);
  const get = (path) => ok(arauto.admin('GET', `/admin/v1/${path}`));
  const decide = (id, action, body = NOTE) =>
    arauto.admin('POST', `/admin/v1/pix/${encodeURIComponent(id)}/${action}`, body);

  /** A tenant with a pending charge of 1,000 cents, and a provider of its own. */
  async function world(charge = {}) {
    const [tenant, provider] = await Promise.all([arauto.createTenant({ brand: 'standard' }), addProvider(arauto)]);
    const txid = newId('tx');
    const operator = clientOf(arauto.url, arauto.adminKey, { 'x-arauto-tenant': 'operator' });
    await arauto.advance(5000);
    let after = (await ok(operator('GET', '/v1/webhooks/feed?after=now'))).nextCursor;
    await tenant.publish('charge.created', { id: 'ch_1', amount: 1000, pix: { txid }, ...charge });
    return {
      tenant,
      provider,
      txid,
      /** Sends a Pix, and gives its end-to-end id. */
      async pay(fields = {}) {
        const pix = { endToEndId: newId('E'), txid, valor: '10.00', ...fields };
        await provider.send(pix);
        return pix.endToEndId;
      },
      /** The operator's events since the last call. */
      async heard(ms = 1000) {
        await arauto.advance(ms);
        const page = await ok(operator('GET', `/v1/webhooks/feed?after=${after}`));
        after = page.nextCursor;
        return page.data.map(({ payload }) => payload);
      },
    };
  }

  it('shows all of a held Pix, and accepts it once, in the name of the key', async () => {
    const { tenant, provider, txid, pay, heard } = await world({ metadata: { cart: 1 }, customer: { name: 'Fulana' } });
    const id = await pay({
      valor: '9.30',
      componentesValor: { original: { valor: '9.00' }, juros: { valor: '0.30' } },
      pagador: { cpf: '123.456.789-09', nome: 'Fulana de Tal' },
      infoPagador: 'pedido 1',
      chave: 'shop@example.com',
      horario: '2026-07-23T11:31:00-03:00',
      devolucoes: [back('a', '1.00')],
    });
    expect(await get(`pix/${id}`)).toMatchObject({
      endToEndId: id,
      txid,
      amount: 930,
      remaining: 830,
      components: { original: 900, juros: 30 },
      status: 'held',
      reason: 'wrong_amount',
      open: true,
      provider: provider.id,
      tenant: tenant.id,
      chargeId: 'ch_1',
      payerName: 'Fulana de Tal',
      message: 'pedido 1',
      receiverKey: 'shop@example.com',
      paidAt: '2026-07-23T14:31:00.000Z',
      resolution: null,
    });
    expect(await heard()).toMatchObject([{ type: 'pix.held', data: { endToEndId: id, reason: 'wrong_amount' } }]);

    const { key } = await ok(arauto.admin('POST', '/admin/v1/keys', { name: newId('finance'), role: 'finance' }));
    const finance = clientOf(arauto.url, key);
    const { name } = await ok(finance('GET', '/admin/v1/me'));
    const accept = (note) => ok(finance('POST', `/admin/v1/pix/${id}/accept`, { note }));
    for (const accepted of [await accept('Short by 70 cents'), await accept('Again')])
      expect(accepted).toMatchObject({
        status: 'applied',
        open: false,
        resolution: { action: 'accept', note: 'Short by 70 cents', by: name },
      });
    const events = await feedOf(tenant.live);
    expect(events.map(({ type, payload }) => [type, payload.data.amount_paid, payload.data.amount_refunded])).toEqual([
      ['charge.created', 0, 0],
      ['charge.paid', 930, 0],
      ['charge.refunded', 930, 100],
    ]);
    const changes = await heard();
    expect(changes.map(({ data }) => data)).toMatchObject(
      events.slice(1).map(({ id: eventId, type }) => ({
        tenant: tenant.id,
        type,
        eventId,
        source: 'desk',
        resource: { id: 'ch_1' },
        pix: { endToEndId: id },
      })),
    );
    expect(JSON.stringify(changes)).not.toMatch(/Fulana|12345678909|pedido|cart/);
    expect((await get(`audit?action=pix.accepted&tenant=${tenant.id}`)).data).toMatchObject([
      { target: id, actor: { name } },
    ]);
  });

  it('says what a decision lacks, and changes nothing', async () => {
    const { tenant, pay } = await world();
    const [paying, second, stray] = [await pay(), await pay(), await pay({ txid: '***' })];
    const refusals = [
      await decide('E-unknown', 'dismiss'),
      await decide(stray, 'dismiss', { note: '  ' }),
      await decide(stray, 'accept'),
      await decide(stray, 'accept', { ...NOTE, tenant: tenant.id, chargeId: 'ch_none' }),
      await decide(second, 'accept'),
      await decide(paying, 'reopen'),
    ];
    expect(refusals.map(({ status, body }) => `${status} ${body.message}`)).toEqual([
      '404 No such Pix',
      expect.stringMatching(/^400 note /),
      expect.stringMatching(/^400 chargeId is required/),
      '404 No such live charge',
      '409 The charge is already paid by another Pix',
      '409 This Pix has not been dismissed',
    ]);
    expect(await get(`pix/${stray}`)).toMatchObject({ txid: null, status: 'unmatched', open: true, resolution: null });
  });

  it('dismisses and reopens, an invalid item too, and alerts at each opening', async () => {
    const { provider, pay, heard } = await world();
    const alerts = async () => (await heard()).map(({ type }) => type).filter((type) => type.startsWith('pix.'));
    const id = await pay({ valor: '1.00' });
    await provider.send(`junk ${id}`);
    const [invalid] = await provider.list('invalid');
    expect(await alerts()).toEqual(['pix.held', 'pix.invalid']);
    expect((await decide(invalid.id, 'accept')).status).toBe(409);
    for (const [action, open] of [
      ['dismiss', false],
      ['dismiss', false],
      ['reopen', true],
      ['reopen', true],
    ])
      for (const each of [id, invalid.id])
        expect(await ok(decide(each, action))).toMatchObject({ open, resolution: { action } });
    expect(await alerts()).toEqual(['pix.held', 'pix.invalid']);
  });

  it("holds a revoked provider's waiting Pix, which pays only when it is accepted", async () => {
    const { tenant, provider, pay } = await world();
    const txid = newId('tx');
    const id = await pay({ txid });
    await ok(arauto.admin('DELETE', `/admin/v1/providers/${provider.id}`));
    const held = { status: 'held', reason: 'provider_revoked', open: true };
    expect(await get(`pix/${id}`)).toMatchObject(held);
    expect((await tenant.publish('charge.created', { id: 'ch_2', amount: 1000, pix: { txid } })).events).toHaveLength(
      1,
    );
    await arauto.advance(3000);
    expect(await get(`pix/${id}`)).toMatchObject({ ...held, chargeId: 'ch_2' });
    await ok(decide(id, 'accept'));
    expect((await typesOf(tenant.live)).at(-1)).toBe('charge.paid');
  });

  it("opens a paying Pix that a MED took, until its case is reported, which takes the charge's metadata", async () => {
    const { tenant, pay, heard } = await world({ metadata: { order: 7 } });
    const endToEndId = await pay();
    await pay({ endToEndId, devolucoes: [back('m', '10.00', 'MED_FRAUDE')] });
    expect(await heard()).toMatchObject([
      { data: { source: 'provider' } },
      { type: 'pix.held', data: { reason: 'med_without_case' } },
    ]);
    await tenant.publish('med_case.created', { id: 'med_1', amount: 1000, charge_id: 'ch_1' });
    expect(await get(`pix/${endToEndId}`)).toMatchObject({
      status: 'applied',
      reason: null,
      open: false,
      remaining: 0,
    });
    expect((await ok(tenant.live('GET', '/v1/med/cases/med_1'))).charge_metadata).toEqual({ order: 7 });
  });

  it('does not open a Pix that a MED took if its case was reported before its charge', async () => {
    const { tenant, pay } = await world();
    const txid = newId('tx');
    const id = await pay({ txid, devolucoes: [back('m', '4.00', 'MED_FRAUDE')] });
    await tenant.publish('med_case.created', { id: 'med_1', amount: 400, charge_id: 'ch_2' });
    await tenant.publish('charge.created', { id: 'ch_2', amount: 1000, pix: { txid } });
    expect(await get(`pix/${id}`)).toMatchObject({ status: 'applied', reason: null, open: false });
  });

  it('tells the backend of an expiry, and of nothing that it reported or that is a test', async () => {
    const expires_at = new Date(arauto.clock.now() + 60_000).toISOString();
    const { tenant, heard } = await world({ expires_at, metadata: [] });
    await tenant.publish('charge.created', { id: 'ch_test', amount: 1, expires_at }, { test: true });
    await tenant.publish('charge.paid', { id: 'ch_2', amount: 1 });
    expect([...(await heard(120_000)), ...(await heard())]).toMatchObject([
      {
        type: 'payment.changed',
        data: { type: 'charge.expired', source: 'expiry', resource: { status: 'expired' }, pix: null },
      },
    ]);
    expect((await ok(tenant.live('GET', '/v1/charges/ch_1'))).metadata).toEqual({});
  });

  it('filters, pages, exports and reconciles the same Pix', async () => {
    const { tenant, provider, txid, pay } = await world();
    const at = (hour) => ({ horario: `2020-03-01T0${hour}:00:00Z` });
    const applied = await pay({
      ...at(1),
      devolucoes: [back('a', '3.00')],
      pagador: { cpf: '00000000191', nome: '=1+1' },
    });
    const held = await pay({ ...at(2), infoPagador: 'a;@SUM(A1), "b"' });
    const dismissed = await pay({ ...at(2), valor: '0.07', txid: undefined });
    await ok(decide(dismissed, 'dismiss'));
    await tenant.publish('charge.refunded', { id: 'ch_1', end_to_end_id: held, refund: { id: 'b', amount: 50 } });

    const idsOf = async (search) => (await get(`pix?provider=${provider.id}&${search}`)).data.map(({ id }) => id);
    for (const [search, ids] of [
      ['', [dismissed, held, applied]],
      ['open=true', [held]],
      ['open=FALSE', [dismissed, applied]],
      ['status=applied', [applied]],
      ['status=unmatched', [dismissed]],
      [`tenant=${tenant.id}`, [held, applied]],
      ['since=2020-03-01&until=2020-02-29T22:00:00-03:00', [applied]],
      ['q=000.000.001-91', [applied]],
      [`q=${txid}&open=true`, [held]],
      [`q=${dismissed}`, [dismissed]],
    ])
      expect(await idsOf(search), search).toEqual(ids);
    const day = 'since=2020-03-01&until=2020-03-02';
    const paged = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await get(`pix?${day}&limit=1&cursor=${cursor}`);
      paged.push(...page.data.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    expect(paged.sort()).toEqual([applied, held, dismissed].sort());
    expect((await arauto.admin('GET', '/admin/v1/pix?tenant=mistyped')).status).toBe(404);

    const csv = await arauto.admin('GET', `/admin/v1/pix?${day}&format=csv`);
    expect(csv.headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect(csv.text.split('\r\n')).toHaveLength(5);
    expect(csv.text).toContain(
      `${applied},${txid},1000,700,applied,,false,${provider.id},${tenant.id},ch_1,'00000000191,'=1+1,`,
    );
    expect(csv.text).toContain(`,"a;'@SUM(A1), ""b""",`);

    const ofTenant = { received: 2000, applied: 700, returned: 350, open: 950, dismissed: 0 };
    expect(await get(`reconciliation?${day}`)).toEqual({
      ...ofTenant,
      received: 2007,
      dismissed: 7,
      rows: [
        { provider: provider.id, tenant: null, received: 7, applied: 0, returned: 0, open: 0, dismissed: 7 },
        { provider: provider.id, tenant: tenant.id, ...ofTenant },
      ],
    });
  });

  it('adds up and exports more Pix than one read takes, all paid at the same time', async () => {
    const provider = await addProvider(arauto);
    await provider.send({ endToEndId: newId('E'), valor: '0.03', horario: '2019-01-01T00:00:00Z' });
    await arauto.advance(3000);
    const columns = 'key, provider, amount, paid_at, status, open, record';
    const copies = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5200)
      INSERT INTO pix (id, ${columns}) SELECT id || '-' || i, ${columns} FROM pix, n WHERE provider = '${provider.id}'`;
    await arauto.server.context.store.write((transaction) => transaction.all(sql.raw(copies)));
    const period = 'since=2019-01-01&until=2019-01-01';
    expect(await get(`reconciliation?${period}`)).toMatchObject({ received: 3 * 5201, open: 3 * 5201 });
    const { text } = await arauto.admin('GET', `/admin/v1/pix?${period}&format=csv`);
    expect(text.split('\r\n')).toHaveLength(5201 + 2);
  });

  it('judges all Pix of a static code, whether they come before its charge or after', async () => {
    const { tenant, provider } = await world();
    const txid = newId('tx');
    const short = (count) => Array.from({ length: count }, () => ({ endToEndId: newId('E'), txid, valor: '1.00' }));
    const fitting = { ...short(1)[0], valor: '10.00' };
    await provider.send(...short(25), fitting);
    await tenant.publish('charge.created', { id: 'ch_2', amount: 1000, pix: { txid } });
    await arauto.advance(1000);
    await provider.send(...short(5), { ...fitting, endToEndId: newId('E') });
    const reasons = async () =>
      (await provider.list()).map(({ reason }) => reason).filter((each) => each !== 'wrong_amount');
    expect(await reasons()).toEqual(['paid_by_another_pix', null]);
    await provider.send({ ...fitting, devolucoes: [back('a', '10.00')] });
    await arauto.advance(1000);
    expect(await reasons()).toEqual(['charge_refunded', null]);
    expect((await typesOf(tenant.live)).slice(2)).toEqual(['charge.paid', 'charge.refunded']);
    const first = await get(`pix?q=${txid}&limit=20`);
    const rest = await get(`pix?q=${txid}&cursor=${first.nextCursor}`);
    expect([...first.data, ...rest.data]).toEqual(await provider.list());
  });

  it('links all Pix of one reference to a charge that is reported after them', async () => {
    const { tenant, provider } = await world();
    const reference = newId('ref');
    const pix = [...Array(25).fill(100), 1000].map((amount) => ({
      kind: 'pix',
      endToEndId: newId('E'),
      references: [reference],
      amount,
    }));
    await recordObservations(arauto.server.context, { id: provider.id, revokedAt: null, pixKeys: [] }, pix);
    await tenant.publish('charge.created', { id: 'ch_2', amount: 1000, provider_reference: reference });
    await arauto.advance(1000);
    expect(await provider.list('unmatched')).toEqual([]);
    expect(await ok(tenant.live('GET', '/v1/charges/ch_2'))).toMatchObject({ end_to_end_id: pix[25].endToEndId });
  });

  it('sets a Pix aside that grows past the limit on refunds, and keeps each event small below it', async () => {
    const { tenant, provider, pay } = await world();
    const cents = (from, count) => Array.from({ length: count }, (_, at) => back(`r${from + at}`, '0.01'));
    const endToEndId = await pay({ devolucoes: cents(0, 500) });
    await pay({ endToEndId, devolucoes: cents(500, 1) });
    expect(await provider.list()).toMatchObject([
      { endToEndId, status: 'invalid', open: true, reason: expect.stringContaining('limit of 500') },
      { endToEndId, status: 'applied', remaining: 500 },
    ]);
    expect((await ok(tenant.live('GET', '/v1/charges/ch_1'))).refunds).toHaveLength(500);
    expect((await feedOf(tenant.live)).at(-1).payload.data).toMatchObject({
      amount_refunded: 98,
      refunds: { length: 20 },
    });
    const refused = await tenant.report('charge.refunded', { id: 'ch_1', refund: { id: 'more', amount: 1 } });
    expect([refused.status, refused.body.code]).toEqual([400, 'LIMIT_EXCEEDED']);
  });

  it("lists a payment's refused and ignored reports in its timeline", async () => {
    const { tenant } = await world();
    for (const amount of [999, 10.5, 999]) await tenant.report('charge.paid', { id: 'ch_1', amount });
    for (const type of ['charge.failed', 'charge.expired']) await tenant.publish(type, { id: 'ch_1' });
    const at = new Date(arauto.clock.now()).toISOString();
    expect((await timelineOf(arauto, tenant, 'ch_1'))[0]).toMatchObject({
      refused: [
        { type: 'charge.paid', at, code: 'VALIDATION_ERROR', reason: expect.stringContaining('whole number of cents') },
        { type: 'charge.paid', at, code: 'CONFLICT', reason: expect.stringContaining('is 999') },
      ],
      ignored: [{ type: 'charge.expired', code: 'not_pending' }],
    });
  });

  it('sends charge.updated in the standard dialect only, and refuses a second payout with one reference', async () => {
    const reference = { amount: 5, provider_id: 'bank', provider_reference: newId('ref') };
    const outcomes = [];
    for (const brand of ['standard', 'moonip', 'moneyfly']) {
      const tenant = await arauto.createTenant({ brand });
      const updated = await tenant.publish('charge.updated', { id: 'ch_1', amount: 5, revision: 1 });
      outcomes.push([updated.outcome, (await tenant.report('payout.created', { id: 'po_1', ...reference })).status]);
    }
    expect(outcomes).toEqual([
      ['published', 202],
      ['ignored', 409],
      ['ignored', 409],
    ]);
  });
});
