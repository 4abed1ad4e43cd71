import { createStaticPix, hasError } from 'pix-utils';
import { randomHex } from '../../core/ids.js';
import { isoTime } from '../../core/time.js';
import type { ScenarioName } from '../../core/vocabulary.js';
import type { ChargeData, MedCaseData, PayoutData } from '../../payments/schemas.js';
import { WRONG_PAYER_ORIGIN } from '../../payments/schemas.js';

// The reports that an operator would send as a test payment unfolds.

export interface Step {
  type: string;
  data: { id: string };
}

type Outcome = NonNullable<MedCaseData['money_outcome']>;
type Charge = { id: string; amount: number };

/** The .invalid domain cannot exist, so no bank can register this key. */
const UNPAYABLE_KEY = 'sandbox@pix.invalid';

const step = <Data extends { id: string }>(type: string, data: Data): Step & { data: Data } => ({ type, data });
const newId = (prefix: string): string => `${prefix}_${crypto.randomUUID()}`;
const endToEndId = (prefix: 'E' | 'D', now: number): string =>
  `${prefix}00000000${isoTime(now).replace(/\D/g, '').slice(0, 12)}${randomHex(6).slice(1)}`;

function brCode(amount: number, txid: string): string {
  const pix = createStaticPix({
    merchantName: 'SANDBOX',
    merchantCity: 'SAO PAULO',
    pixKey: UNPAYABLE_KEY,
    transactionAmount: amount / 100,
    txid,
  });
  if (hasError(pix)) throw new Error(pix.message);
  return pix.toBRCode();
}

export function chargeCreated(details: Omit<ChargeData, 'id'> & { amount: number }) {
  const txid = randomHex(12);
  return step('charge.created', { ...details, id: newId('ch'), pix: { txid, qr_code: brCode(details.amount, txid) } });
}

export const chargePaid = (id: string, now: number): Step =>
  step('charge.paid', { id, end_to_end_id: endToEndId('E', now) });

export function chargeRefunded(id: string, now: number, refund: Omit<NonNullable<ChargeData['refund']>, 'id'>): Step {
  return step('charge.refunded', { id, refund: { ...refund, id: newId('re'), end_to_end_id: endToEndId('D', now) } });
}

/** A case that opens, and then closes with each outcome in turn. */
export function dispute(charge: Charge, now: number, outcomes: Outcome[], details: Partial<MedCaseData> = {}): Step[] {
  const id = newId('med');
  const opened = {
    id,
    amount: charge.amount,
    charge_id: charge.id,
    reason: 'The payer reports a scam',
    ...details,
    updated_at: isoTime(now),
  };
  const closed = outcomes.map((money_outcome, index) => {
    const at = isoTime(now + index + 1);
    return step('med_case.updated', { id, status: 'closed', money_outcome, closed_at: at, updated_at: at });
  });
  return [step('med_case.created', opened), ...closed];
}

export function payout(details: Omit<PayoutData, 'id'>, outcome: 'paid' | 'failed' | 'cancelled'): Step[] {
  const data = { failure_code: 'invalid_pix_key', ...details, id: newId('po') };
  return ['created', 'approved', outcome].map((name) => step(`payout.${name}`, data));
}

type Story = (amount: number, now: number) => Step[];

function afterCreation(rest: (charge: Charge, now: number) => Step[], details: Partial<ChargeData> = {}): Story {
  return (amount, now) => {
    const created = chargeCreated({ ...details, amount });
    return [created, ...rest(created.data, now)];
  };
}

const disputed = (...outcomes: Outcome[]): Story =>
  afterCreation((charge, now) => [chargePaid(charge.id, now), ...dispute(charge, now, outcomes)]);

export const SCENARIOS: Record<ScenarioName, { description: string; story: Story }> = {
  'late-payment': {
    description: 'A charge expires, and is paid afterwards.',
    story: afterCreation(({ id }, now) => [step('charge.expired', { id }), chargePaid(id, now)]),
  },
  'partial-refunds': {
    description: 'A paid charge is refunded in two parts.',
    story: afterCreation(({ id, amount }, now) => {
      const part = Math.ceil(amount / 3);
      return [
        chargePaid(id, now),
        chargeRefunded(id, now, { amount: part }),
        chargeRefunded(id, now, { amount: amount - part }),
      ];
    }),
  },
  'payer-mismatch': {
    description: 'The wrong person pays and is refunded. Then the right one pays.',
    story: afterCreation(
      ({ id, amount }, now) => [chargeRefunded(id, now, { amount, origin: WRONG_PAYER_ORIGIN }), chargePaid(id, now)],
      {
        expected_payer_document: '00000000191',
      },
    ),
  },
  'med-won': {
    description: 'A paid charge is disputed, and the money returns to the merchant.',
    story: disputed('refunded_to_merchant'),
  },
  'med-lost': { description: 'A paid charge is disputed, and the money is lost.', story: disputed('lost') },
  'med-corrected': {
    description: 'A dispute is lost, and then corrected to won.',
    story: disputed('lost', 'refunded_to_merchant'),
  },
  'payout-failed': {
    description: 'A payout is approved, and then fails.',
    story: (amount) => payout({ amount }, 'failed'),
  },
};
