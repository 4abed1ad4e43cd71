import { createStaticPix, hasError } from 'pix-utils';
import { randomHex } from '../../core/ids.js';
import type { JsonObject } from '../../core/json.js';
import { DAY_MS, isoTime } from '../../core/time.js';
import { PAYOUT_OUTCOMES, type ScenarioName } from '../../core/vocabulary.js';
import { withRandomIds } from '../../dialects/samples.js';
import { type ChargeFact, type Fact, isPassedOn } from '../../payments/facts.js';
import type { ChargeData, MedCaseData, PayoutData } from '../../payments/schemas.js';
import { WRONG_PAYER_ORIGIN } from '../../payments/schemas.js';

// The reports that an operator would send as a test payment unfolds.

export interface Step {
  type: string;
  data: JsonObject & { id: string };
}

export type Outcome = NonNullable<MedCaseData['money_outcome']>;
type Charge = { id: string; amount: number; payment_method?: string };

/** The .invalid domain cannot exist, so no bank can register this key. */
const UNPAYABLE_KEY = 'sandbox@pix.invalid';

const step = <Data extends { id: string }>(type: string, data: Data): Step & { data: Data } => ({ type, data });
const newId = (prefix: string): string => `${prefix}_${crypto.randomUUID()}`;
const isPix = ({ payment_method = 'pix' }: Pick<Charge, 'payment_method'>): boolean => payment_method === 'pix';

/** The end-to-end id of a payment (E) or a refund (D). A boleto or a card has none. */
function pixId(charge: Charge, prefix: 'E' | 'D', now: number): { end_to_end_id?: string } {
  const minute = isoTime(now).replace(/\D/g, '').slice(0, 12);
  return isPix(charge) ? { end_to_end_id: `${prefix}00000000${minute}${randomHex(6).slice(1)}` } : {};
}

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
  const pix = isPix(details) && { pix: { txid, qr_code: brCode(details.amount, txid) } };
  return step('charge.created', { ...details, id: newId('ch'), ...pix });
}

export const chargePaid = (charge: Charge, now: number): Step =>
  step('charge.paid', { id: charge.id, ...pixId(charge, 'E', now) });

export function chargeRefunded(
  charge: Charge,
  now: number,
  refund: Omit<NonNullable<ChargeData['refund']>, 'id'>,
): Step {
  return step('charge.refunded', { id: charge.id, refund: { ...refund, id: newId('re'), ...pixId(charge, 'D', now) } });
}

export function disputeClosed(id: string, money_outcome: Outcome, atMs: number): Step {
  const at = isoTime(atMs);
  return step('med_case.updated', { id, status: 'closed', money_outcome, closed_at: at, updated_at: at });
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
  const closed = outcomes.map((outcome, index) => disputeClosed(id, outcome, now + index + 1));
  return [step('med_case.created', opened), ...closed];
}

export function payout(details: Omit<PayoutData, 'id'>, outcome: (typeof PAYOUT_OUTCOMES)[number]): Step[] {
  const data = { failure_code: 'invalid_pix_key', ...details, id: newId('po') };
  return ['created', 'approved', ...(outcome === 'returned' ? ['paid'] : []), outcome].map((name) =>
    step(`payout.${name}`, data),
  );
}

type Story = (amount: number, now: number) => Step[];

function afterCreation(rest: (charge: Charge, now: number) => Step[], details: Partial<ChargeData> = {}): Story {
  return (amount, now) => {
    const created = chargeCreated({ ...details, amount });
    return [created, ...rest(created.data, now)];
  };
}

const disputed = (...outcomes: Outcome[]): Story =>
  afterCreation((charge, now) => [chargePaid(charge, now), ...dispute(charge, now, outcomes)]);

export const SCENARIOS: Record<ScenarioName, { description: string; story: Story }> = {
  'late-payment': {
    description: 'A charge expires, and is paid afterwards.',
    story: afterCreation((charge, now) => [step('charge.expired', { id: charge.id }), chargePaid(charge, now)]),
  },
  'partial-refunds': {
    description: 'A paid charge is refunded in two parts.',
    story: afterCreation((charge, now) => {
      const part = Math.ceil(charge.amount / 3);
      return [
        chargePaid(charge, now),
        chargeRefunded(charge, now, { amount: part }),
        chargeRefunded(charge, now, { amount: charge.amount - part }),
      ];
    }),
  },
  'payer-mismatch': {
    description: 'The wrong person pays and is refunded. Then the right one pays.',
    story: afterCreation(
      (charge, now) => [
        chargeRefunded(charge, now, { amount: charge.amount, origin: WRONG_PAYER_ORIGIN }),
        chargePaid(charge, now),
      ],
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

function chargeStory({ type, resource, refund }: ChargeFact): Story {
  return afterCreation(
    (charge, now) => {
      if (type === 'charge.created') return [];
      if (type === 'charge.updated')
        return [step(type, { id: charge.id, revision: 1, expires_at: isoTime(now + DAY_MS) })];
      if (type === 'charge.paid') return [chargePaid(charge, now)];
      if (!refund) return [step(type, { id: charge.id })];
      const amount = refund.amount < resource.amount ? Math.ceil(charge.amount / 2) : charge.amount;
      return [chargePaid(charge, now), chargeRefunded(charge, now, { amount })];
    },
    { payment_method: resource.payment_method },
  );
}

/** The story that leads up to an event like this sample. */
export function storyLike(sample: Fact): Story {
  if (isPassedOn(sample)) {
    // A merchant cannot choose the data, because the event may be signed with a live endpoint's secret.
    return () => [step(sample.type, { ...withRandomIds(sample.resource), id: crypto.randomUUID() })];
  }
  if (sample.kind === 'charge') return chargeStory(sample);
  if (sample.kind === 'med_case')
    return sample.resource.money_outcome ? disputed(sample.resource.money_outcome) : disputed();
  const outcome = PAYOUT_OUTCOMES.find((each) => each === sample.resource.status) ?? 'paid';
  return (amount) => payout({ amount }, outcome);
}
