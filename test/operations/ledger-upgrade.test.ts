import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { databasePath } from '../../src/store/sqlite/files.js';
import { clientOf, ok } from '../support/arauto.js';
import { addProvider, typesOf } from '../support/payments.js';
import { query } from '../support/postgres-server.js';
import { onBothDatabases } from '../support/programs.js';
import { loadDump, startPaused } from './stored.js';

// Rows as release 1.0.0 wrote them, added to format 1's fixture. They belong to its tenant `standard`.

const NOW = Date.UTC(2026, 3, 3);
const TENANT = "(SELECT key FROM tenants WHERE id = 'standard')";
const PROVIDER = '(SELECT id FROM providers WHERE revoked_at IS NULL)';
let lastKey = 1_775_088_000_001_000;

const done = (id, amount) => ({ id, rtrId: `D${id}`, amount, status: 'DEVOLVIDO', med: false });

function charge(id, refunds = [], status = 'paid') {
  const state = {
    id,
    amount: 1000,
    currency: 'BRL',
    status,
    payment_method: 'pix',
    created_at: '2026-04-02T00:00:00.000Z',
    pix: { txid: id },
    txids: [id],
    end_to_end_id: `E-${id}`,
    announced: ['charge.paid', ...refunds.map((refund) => `refund:${refund.id}`)],
    refunds: refunds.map(({ id: own, rtrId, amount }) => ({
      id: own,
      amount,
      origin: 'MERCHANT',
      reason: null,
      end_to_end_id: rtrId,
      pix: `E-${id}`,
      key: `refund:${own}`,
      counts: true,
    })),
  };
  return `INSERT INTO resources (key, tenant, id, test, kind, status, record)
    VALUES (${++lastKey}, ${TENANT}, '${id}', 0, 'charge', '${state.status}', '${JSON.stringify({ state, events: {} })}');
    INSERT INTO txids VALUES ('${id}', ${TENANT}, '${id}');`;
}

function pix(id, amount, refunds, { linked = true, checkAt = null } = {}) {
  const link = linked ? `'${id}', 'applied', ${TENANT}, '${id}'` : "NULL, 'unmatched', NULL, NULL";
  return `INSERT INTO pix (id, key, provider, amount, refunds, revision, check_at, txid, status, tenant, charge_id)
    VALUES ('E-${id}', ${++lastKey}, ${PROVIDER}, ${amount}, '${JSON.stringify(refunds)}', 0, ${checkAt}, ${link});`;
}

const paidBy = (id, amount, refunds, status?) => charge(id, refunds, status) + pix(id, amount, refunds);

const FLOOD = Array.from({ length: 3000 }, (_, at) => done(`f${at}`, 1));
const ROWS = [
  paidBy('partial', 1000, [done('a', 300)]),
  paidBy('over', 2000, [done('b', 1000)], 'refunded'),
  paidBy('under', 900, [done('c', 900)]),
  charge('med') + pix('med', 1000, [{ ...done('m', 1000), med: true }]),
  charge('named') + pix('named', 1000, [done('d', 500)], { linked: false }),
  charge('flood') + pix('flood', 1000, FLOOD, { checkAt: 1 }),
].join('\n');

onBothDatabases("format 1's money", (database) => {
  it('is announced no second time, and is open on the desk where the rules now differ', async () => {
    const location = await loadDump(database, 1);
    if (location.dataDir) new Database(databasePath(location.dataDir)).exec(ROWS).close();
    else await query(location.databaseUrl, ROWS);
    const arauto = await startPaused(location, NOW);
    const as = (tenant) => clientOf(arauto.url, arauto.adminKey, { 'x-arauto-tenant': tenant });
    const told = async () => (await typesOf(as('standard'))).slice(1);
    const open = async () => (await ok(arauto.admin('GET', '/admin/v1/pix?open=true'))).data;

    expect(
      Object.fromEntries(
        (await open()).map(({ endToEndId, status, reason }) => [endToEndId, status === 'invalid' ? status : reason]),
      ),
    ).toEqual({
      E2: 'wrong_amount',
      E3: null,
      E4: 'invalid',
      'E-over': 'rules_changed',
      'E-under': 'rules_changed',
      'E-med': 'med_without_case',
      'E-named': null,
      'E-flood': 'invalid',
    });
    const alerts = await typesOf(as('operator'));
    const provider = await addProvider(arauto);
    for (const [id, valor, refund, back] of [
      ['partial', '10.00', 'a', '3.00'],
      ['over', '20.00', 'b', '10.00'],
      ['under', '9.00', 'c', '9.00'],
    ]) {
      const devolucoes = [{ id: refund, rtrId: `D${refund}`, valor: back, status: 'DEVOLVIDO' }];
      await provider.send({ endToEndId: `E-${id}`, txid: id, valor, devolucoes });
    }
    await arauto.advance(5000);
    expect([await told(), await typesOf(as('operator'))]).toEqual([[], alerts]);
    expect(await ok(as('standard')('GET', '/v1/charges/over'))).toMatchObject({
      status: 'refunded',
      amount_paid: 2000,
    });

    const accept = { tenant: 'standard', chargeId: 'named', note: 'Paid without a txid' };
    expect(await ok(arauto.admin('POST', '/admin/v1/pix/E-named/accept', accept))).toMatchObject({
      status: 'applied',
      open: false,
    });
    expect(await told()).toEqual(['charge.refunded']);
    const late = {
      tenant: 'standard',
      type: 'charge.created',
      data: { id: 'late', amount: 1990, pix: { txid: 'unmatched' } },
    };
    expect((await ok(arauto.admin('POST', '/admin/v1/events', late))).events).toHaveLength(2);
    expect(
      (await arauto.admin('POST', '/admin/v1/events', { ...late, data: { ...late.data, pix: { txid: 'held' } } }))
        .status,
    ).toBe(409);
  });
});
