import { deriveEventId } from '../core/ids.js';
import type { JsonObject } from '../core/json.js';
import { decideCharge } from '../payments/charge.js';
import { ACCOUNT_TYPES, CHARGE_TYPES, type Fact, PAYOUT_TYPES } from '../payments/facts.js';
import { decideMedCase } from '../payments/med-case.js';
import { decidePayout } from '../payments/payout.js';
import { type Brand, renderEvent } from './brand.js';
import type { Rendering } from './dialect.js';

export interface CustomType {
  description: string;
  example?: JsonObject;
}

export interface Sample extends Rendering {
  eventId: string;
  /** The report that it stands for. */
  reportType: string;
  description: string;
}

const DESCRIPTIONS: Record<string, string> = {
  'charge.created': 'A charge was created.',
  'charge.paid': 'A charge was paid. It can follow an expiry, a failure or a cancellation.',
  'charge.failed': 'A pending charge ended unpaid. Its status says how.',
  'charge.cancelled': 'A pending charge was cancelled.',
  'charge.expired': 'A charge ran out of time. It can still be paid late.',
  'charge.refunded': 'Money went back to the payer, in part or in full.',
  'deposit.cancelled': 'A deposit expired, failed or was cancelled. It can still be paid late.',
  'deposit.refunded': 'A deposit was refunded in full.',
  'payout.created': 'A payout was requested, and waits for approval.',
  'payout.approved': 'A payout was approved, and is on its way.',
  'payout.paid': 'A payout reached its destination.',
  'payout.failed': 'A payout did not go through.',
  'payout.cancelled': 'A payout was cancelled.',
  'med_case.created': "The payer's bank opened a dispute (MED).",
  'med_case.updated': 'A dispute changed.',
  'med.resolved': 'A dispute has an outcome for the money, or a corrected one.',
  'kyc.submitted': "The account's documents were sent for review.",
  'kyc.approved': "The account's documents were approved.",
  'kyc.rejected': "The account's documents were rejected.",
  'tenant.created': 'The account was created.',
  'tenant.updated': "The account's details changed.",
};

/** One fact of each type, made by the real rules so that no example can drift from what is sent. */
function sampleFacts(seed: string, at: string, customTypes: ReadonlyMap<string, CustomType>): Fact[] {
  // Test deliveries carry these samples to live shops, so no id may be one that a shop could have.
  const order = `order-${seed}`;
  const money = { amount: 9990, external_id: order };
  const charge = {
    ...money,
    id: `ch_${seed}`,
    metadata: { order_id: order },
    refund: { id: `re_${seed}`, amount: money.amount, reason: 'Returned goods' },
  };
  const payout = { ...money, id: `po_${seed}`, failure_code: 'invalid_pix_key' };
  const dispute = { id: `med_${seed}`, amount: money.amount, charge_id: charge.id, reason: 'The payer reports a scam' };
  const closed = { ...dispute, status: 'closed', money_outcome: 'refunded_to_merchant', closed_at: at } as const;
  return [
    ...CHARGE_TYPES.flatMap((type) => decideCharge(undefined, { type, data: charge, at }).facts),
    ...PAYOUT_TYPES.flatMap((type) => decidePayout(undefined, { type, data: payout, at }).facts),
    ...decideMedCase(undefined, { type: 'med_case.created', data: dispute, at }).facts,
    ...decideMedCase(undefined, { type: 'med_case.updated', data: closed, at }).facts,
    ...ACCOUNT_TYPES.map((type): Fact => ({ kind: 'account', type, resource: { id: `acct_${seed}` } })),
    ...[...customTypes].map(
      ([type, { example }]): Fact => ({ kind: 'custom', type, resource: example ?? { id: seed } }),
    ),
  ];
}

/** An example of each name that the brand sends, retired ones included. Its ids are made from `seed`. */
export function samplesOf(
  brand: Brand,
  customTypes: ReadonlyMap<string, CustomType>,
  seed = '01JEXAMPLE',
  at = '2026-07-23T14:31:00.000Z',
): Map<string, Sample> {
  const samples = new Map<string, Sample>();
  for (const fact of sampleFacts(seed, at, customTypes)) {
    const eventId = deriveEventId(seed, fact.type);
    for (const rendering of renderEvent(brand, { id: eventId, at, fact })) {
      const { name } = rendering;
      const description = customTypes.get(name)?.description ?? DESCRIPTIONS[name] ?? DESCRIPTIONS[fact.type] ?? '';
      if (!samples.has(name)) samples.set(name, { ...rendering, eventId, reportType: fact.type, description });
    }
  }
  return samples;
}
