import { publicCharge } from '../../src/payments/charge-state.js';
import { enterObservations } from '../../src/payments/ledger/callbacks.js';
import { enterDecision } from '../../src/payments/ledger/decisions.js';
import { LedgerDraft } from '../../src/payments/ledger/draft.js';
import { enterChargeReport } from '../../src/payments/ledger/reports.js';
import { standingOf } from '../../src/payments/ledger/standing.js';

export const AT = '2026-07-23T14:31:00.000Z';
export const PAYER = '12345678909';
export const STRANGER = '98765432100';
export const WRONG_PAYER = 'AUTOMATIC_PAYER_RESTRICTION';

export const returned = (id, amount, rest) => ({ id, rtrId: `D-${id}`, amount, status: 'DEVOLVIDO', ...rest });

const asStored = (value) => JSON.parse(JSON.stringify(value));

/**
 * The pure rules over an in-memory store, with `ch_1` as the usual charge: 1,000 cents, and its id as its txid.
 * Each step gives the types that it announces.
 */
export class Ledger {
  charges = new Map();
  received = new Map();
  links = new Map();
  facts = [];
  decision;
  hasMedCase = false;
  #lastKey = 0;

  report(type, data = {}) {
    const { id = 'ch_1' } = data;
    const report = { type: `charge.${type}`, data: { id, amount: 1000, pix: { txid: id }, ...data }, at: AT };
    return this.step((draft) => {
      this.decision = enterChargeReport(draft, { tenant: 1, id }, report, 500);
    });
  }

  refund(id, amount, refund = {}, data = {}) {
    return this.report('refunded', { ...data, refund: { id, amount, ...refund } });
  }

  /** A callback. Before the first report it waits. */
  pix(endToEndId, fields = {}, sender = {}) {
    return this.observe([{ kind: 'pix', endToEndId, txid: 'ch_1', amount: 1000, ...fields }], sender);
  }

  observe(observations, from = {}) {
    const sender = { id: 'bank', pixKeys: [], revoked: false, ...from };
    return this.step((draft) => {
      const obstacle = enterObservations(
        { draft, sender, maxRefunds: 500, nextKey: () => ++this.#lastKey },
        observations,
      );
      if (obstacle) throw new Error(obstacle);
    });
  }

  decide(action, id, chargeId) {
    const decision = { action, note: 'Checked', by: 'finance', at: AT, chargeId, tenant: chargeId && 1 };
    return this.step((draft) => enterDecision(draft, this.received.get(id), decision));
  }

  get state() {
    return this.charges.get('ch_1');
  }

  get charge() {
    return publicCharge(this.state);
  }

  /** Of the Pix that the desk shows. */
  get standings() {
    return [...this.received.values()]
      .filter(({ amount }) => amount !== null)
      .map((pix) => ({ id: pix.id, amount: pix.amount, ...standingOf(pix) }));
  }

  get verdicts() {
    return this.standings.map(({ status, reason }) => reason ?? status);
  }

  get open() {
    return this.standings.filter(({ open }) => open).map(({ id }) => id);
  }

  step(change) {
    const draft = new LedgerDraft({
      charge: ({ id }) => this.charges.get(id),
      pix: (id) => this.received.get(id),
      link: (name) => this.links.get(name),
      hasMedCase: () => this.hasMedCase,
      expectCharges() {},
    });
    change(draft);
    for (const [id, pix] of draft.changedPix) this.received.set(id, asStored(pix));
    for (const [name, link] of draft.changedLinks) this.links.set(name, asStored(link));
    for (const { id, state } of draft.charges.values()) this.charges.set(id, asStored(state));
    const facts = [...draft.charges.values()].flatMap(({ facts }) => facts);
    this.facts.push(...facts);
    return facts.map(({ type }) => type.replace('charge.', ''));
  }
}

export function ledgerAfter(...types) {
  const ledger = new Ledger();
  for (const type of types) ledger.report(type, { expected_payer_document: PAYER });
  return ledger;
}

/** The status and the field of the refusal that `act` throws. */
export function refusalOf(act) {
  try {
    act();
  } catch (error) {
    if (!error.statusCode) throw error;
    return [error.statusCode, ...Object.keys(error.details.fieldErrors ?? {})];
  }
}
