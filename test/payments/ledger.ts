import { mergedPix } from '../../src/features/pix/inbound.js';
import { decideCharge, decidePix } from '../../src/payments/charge.js';
import { publicCharge } from '../../src/payments/charge-state.js';

export const AT = '2026-07-23T14:31:00.000Z';
export const PAYER = '12345678909';
export const STRANGER = '98765432100';
export const WRONG_PAYER = 'AUTOMATIC_PAYER_RESTRICTION';

export const returned = (id, amount, rest) => ({
  id,
  rtrId: `D-${id}`,
  amount,
  status: 'DEVOLVIDO',
  med: false,
  ...rest,
});

/** One charge of 1,000 cents under the pure rules. `report` and `pix` give the types that they announce. */
export class Ledger {
  state;
  received = [];
  facts = [];
  decision;

  report(type, data = {}) {
    const report = { type: `charge.${type}`, data: { id: 'ch_1', amount: 1000, ...data }, at: AT };
    return this.#keep(decideCharge(this.state, report, this.received));
  }

  refund(id, amount, refund = {}, data = {}) {
    return this.report('refunded', { ...data, refund: { id, amount, ...refund } });
  }

  /** A callback. Before the first report it waits. */
  pix(endToEndId, { amount = 1000, payerDocument = null, refunds = [] } = {}) {
    const known = this.received.find((pix) => pix.endToEndId === endToEndId);
    const told = { endToEndId, amount, payerDocument, refunds, status: 'unmatched', reason: null };
    if (known) Object.assign(known, mergedPix(known, told));
    else this.received.push(told);
    return this.state ? this.#keep(decidePix(this.state, this.received)) : [];
  }

  get charge() {
    return publicCharge(this.state);
  }

  get verdicts() {
    return this.received.map(({ status, reason }) => reason ?? status);
  }

  #keep(decision) {
    // As the store would.
    this.state = JSON.parse(JSON.stringify(decision.state));
    this.received = decision.pix;
    this.decision = decision;
    this.facts.push(...decision.facts);
    return decision.facts.map(({ type }) => type.replace('charge.', ''));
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
    return [error.statusCode, ...Object.keys(error.details.fieldErrors)];
  }
}
