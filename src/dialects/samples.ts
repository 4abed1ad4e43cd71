import { randomInt } from 'node:crypto';
import { sha256 } from '../core/ids.js';
import { isObject, type JsonObject, orderedObject } from '../core/json.js';
import { decideCharge } from '../payments/charge.js';
import { ACCOUNT_TYPES, CHARGE_TYPES, type Fact, PAYOUT_TYPES } from '../payments/facts.js';
import { decideMedCase } from '../payments/med-case.js';
import { decidePayout } from '../payments/payout.js';
import { type ChargeData, MONEY_OUTCOMES } from '../payments/schemas.js';

// Sample facts are made by the real rules, so that no example can drift from what is sent. Test deliveries carry them
// to live shops, so every id in them comes from a seed.

export interface CustomType {
  description: string;
  example?: JsonObject;
}

const AMOUNT = 9990;
const ID_FIELD = /^(id|txid|reference|metadata)$|(_id|Id|ID)s?$/;

function chargeFacts(seed: string, at: string, changes: Partial<ChargeData> = {}, refunded = AMOUNT): Fact[] {
  const digest = sha256(seed);
  const charge = {
    id: `ch_${seed}`,
    amount: AMOUNT,
    external_id: `order-${seed}`,
    customer: {
      name: 'Cliente Exemplo',
      email: 'cliente@example.com',
      document: '00000000191',
      phone: '+5511900000000',
    },
    pix: { txid: digest.slice(0, 32), qr_code: 'A sample, which cannot be paid' },
    metadata: { order_id: `order-${seed}` },
    ...changes,
  };
  const paid = { end_to_end_id: `E00000000${digest.slice(-23)}` };
  const refund = { id: `re_${seed}`, amount: refunded, reason: 'Returned goods' };
  const details: Record<string, Partial<ChargeData>> = {
    'charge.updated': { revision: 1 },
    'charge.paid': paid,
    'charge.refunded': { ...paid, refund },
  };
  return CHARGE_TYPES.flatMap(
    (type) => decideCharge(undefined, { type, data: { ...charge, ...details[type] }, at }).facts,
  );
}

function disputeFacts(seed: string, at: string, money_outcome: (typeof MONEY_OUTCOMES)[number]): Fact[] {
  const dispute = { id: `med_${seed}`, amount: AMOUNT, charge_id: `ch_${seed}`, reason: 'The payer reports a scam' };
  const closed = { ...dispute, status: 'closed', money_outcome, closed_at: at };
  return [
    ...decideMedCase(undefined, { type: 'med_case.created', data: dispute, at }).facts,
    ...decideMedCase(undefined, { type: 'med_case.updated', data: closed, at }).facts,
  ];
}

/** One fact of each type. */
export function sampleFacts(customTypes: ReadonlyMap<string, CustomType>, seed: string, at: string): Fact[] {
  const payout = { id: `po_${seed}`, amount: AMOUNT, external_id: `order-${seed}`, failure_code: 'invalid_pix_key' };
  return [
    ...chargeFacts(seed, at),
    ...PAYOUT_TYPES.flatMap((type) => decidePayout(undefined, { type, data: payout, at }).facts),
    ...disputeFacts(seed, at, 'refunded_to_merchant'),
    ...ACCOUNT_TYPES.map((type): Fact => ({ kind: 'account', type, resource: { id: `acct_${seed}` } })),
    ...[...customTypes].map(
      ([type, { example }]): Fact => ({ kind: 'custom', type, resource: example ?? { id: seed } }),
    ),
  ];
}

/** Cases that a gateway's own format often has other names for, such as BOLETO_PAGO, ESTORNO_PARCIAL or MED_PERDIDO. */
export const variantFacts = (seed: string, at: string): Fact[] => [
  ...chargeFacts(seed, at, {}, AMOUNT / 2),
  ...['boleto', 'card', 'credit_card', 'debit_card'].flatMap((payment_method) =>
    chargeFacts(seed, at, { payment_method }),
  ),
  ...MONEY_OUTCOMES.flatMap((outcome) => disputeFacts(seed, at, outcome)),
];

function randomised(value: unknown, isId = false): unknown {
  if (Array.isArray(value)) return value.map((item) => randomised(item, isId));
  if (isObject(value))
    return orderedObject(
      Object.entries(value).map(([key, member]) => [key, randomised(member, isId || ID_FIELD.test(key))]),
    );
  if (isId && typeof value === 'number') return randomInt(2 ** 47, 2 ** 48);
  return isId && typeof value === 'string' ? crypto.randomUUID() : value;
}

/** The example of a custom type comes from the config, and its ids could be those of a real order. */
export const withRandomIds = (example: JsonObject): JsonObject => randomised(example) as JsonObject;
