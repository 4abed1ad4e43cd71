import { type Static, Type } from '@sinclair/typebox';
import { Cents, Choice, ForeignId, FreeObject, Line, Nullable, StoredObject, Time, Whole } from '../core/schema.js';

// What a report may say about each resource, and what the public sees. A field that is not listed here is dropped.

const { Optional, Partial: AllOptional, String: Text } = Type;

export const WRONG_PAYER_ORIGIN = 'AUTOMATIC_PAYER_RESTRICTION';
const REFUND_ORIGINS = ['MERCHANT', WRONG_PAYER_ORIGIN] as const;
export const MONEY_OUTCOMES = ['refunded_to_merchant', 'closed_without_refund', 'lost'] as const;
export const CHARGE_STATUSES = ['pending', 'paid', 'failed', 'cancelled', 'expired', 'refunded'] as const;
const PAYOUT_STATUSES = [
  'pending',
  'processing',
  'partially_completed',
  'paid',
  'failed',
  'cancelled',
  'returned',
] as const;

const Currency = Line(3, { pattern: '^[A-Z]{3}$', 'x-case': 'upper', 'x-expected': 'a three-letter code such as BRL' });
const Code = Line(64, {
  pattern: '^[a-z0-9_.-]+$',
  'x-case': 'lower',
  'x-expected': 'a short code of letters, digits and underscores',
});
const Reference = Text({ maxLength: 2048, 'x-expected': 'text of up to 2048 characters' });
const PixId = Line(255, { minLength: 0 });
/** PHP writes an empty object as `[]`, so that is taken too. */
const Metadata = FreeObject({ 'x-empty-list': true });
const PixKey = Line(255, {
  minLength: 0,
  description: 'The Pix key that is to receive the money. No merchant sees it.',
});
const Revision = Whole(0, Number.MAX_SAFE_INTEGER, { description: 'Of a `charge.updated`. The highest stands.' });
const WebhookUrl = Text({ 'x-trim': true, description: "Replaces the tenant's endpoints for this resource." });

/** Which provider handles a payment, and under what name. No merchant sees these. */
const providerFields = {
  provider_id: Optional(Line(255, { 'x-case': 'lower', description: 'The id of the provider that handles it.' })),
  provider_reference: Optional(Line(255, { description: "The id by which the provider's callbacks name it." })),
};

const Customer = AllOptional(Type.Object({ name: Text(), email: Text(), document: Text(), phone: Text() }));
const PixDetails = AllOptional(Type.Object({ txid: PixId, qr_code: Text() }));

export const ChargeData = Type.Object(
  {
    id: ForeignId(),
    amount: Optional(Cents()),
    currency: Optional(Currency),
    payment_method: Optional(Code),
    customer: Optional(Customer),
    pix: Optional(Type.Object({ ...PixDetails.properties, key: Optional(PixKey) })),
    metadata: Optional(Metadata),
    external_id: Optional(Reference),
    utm: Optional(Reference),
    webhook_url: Optional(WebhookUrl),
    expires_at: Optional(Time()),
    expected_payer_document: Optional(Reference),
    end_to_end_id: Optional(PixId),
    created_at: Optional(Time()),
    revision: Optional(Revision),
    ...providerFields,
    amount_paid: Optional(Cents()),
    amount_refunded: Optional(Cents()),
    refund: Optional(
      Type.Object({
        id: ForeignId(),
        amount: Cents(1),
        origin: Optional(Choice(REFUND_ORIGINS)),
        reason: Optional(Text()),
        end_to_end_id: Optional(PixId),
      }),
    ),
  },
  { title: 'ChargeData' },
);
export type ChargeData = Static<typeof ChargeData>;

export const PayoutData = Type.Object(
  {
    id: ForeignId(),
    amount: Optional(Cents()),
    currency: Optional(Currency),
    external_id: Optional(Reference),
    utm: Optional(Reference),
    webhook_url: Optional(WebhookUrl),
    failure_code: Optional(Code),
    ...providerFields,
  },
  { title: 'PayoutData' },
);
export type PayoutData = Static<typeof PayoutData>;

const medFields = {
  object: Choice(['med_case']),
  type: Code,
  status: Code,
  amount: Cents(),
  currency: Currency,
  charge_id: Nullable(ForeignId()),
  charge_metadata: Nullable(Metadata),
  customer_name: Nullable(Text()),
  reason: Nullable(Text()),
  response_deadline: Nullable(Time()),
  evidence_requested_at: Nullable(Time()),
  appeal_reason: Nullable(Text()),
  appealed_at: Nullable(Time()),
  evidence_count: Whole(0, 1_000_000),
  money_outcome: Nullable(Choice(MONEY_OUTCOMES)),
  opened_at: Time(),
  closed_at: Nullable(Time()),
  created_at: Time(),
  updated_at: Time(),
};

export const MedCaseData = Type.Object(
  { id: ForeignId(), ...AllOptional(Type.Object(medFields)).properties },
  { title: 'MedCaseData' },
);
export type MedCaseData = Static<typeof MedCaseData>;

export const PublicRefund = Type.Object(
  {
    id: Text(),
    amount: Cents(),
    origin: Choice(REFUND_ORIGINS),
    reason: Nullable(Text()),
    end_to_end_id: Nullable(Text()),
  },
  { title: 'Refund' },
);
export type PublicRefund = Static<typeof PublicRefund>;

export const PublicCharge = Type.Object(
  {
    id: Text(),
    object: Choice(['charge']),
    amount: Cents(),
    currency: Text(),
    status: Choice([...CHARGE_STATUSES, 'disputed']),
    payment_method: Text(),
    amount_paid: Cents(),
    amount_refunded: Cents(),
    customer: Optional(Customer),
    pix: Optional(PixDetails),
    metadata: Optional(StoredObject()),
    external_id: Nullable(Text()),
    utm: Nullable(Text()),
    expires_at: Nullable(Time()),
    expected_payer_document: Optional(Text()),
    end_to_end_id: Nullable(Text()),
    created_at: Time(),
    revision: Optional(Revision),
    refunds: Type.Array(PublicRefund, {
      description: 'Of several events that one callback causes, all but the last list only the newest 20.',
    }),
  },
  { title: 'Charge' },
);
export type PublicCharge = Static<typeof PublicCharge>;

export const PublicPayout = Type.Object(
  {
    id: Text(),
    object: Choice(['payout']),
    amount: Cents(),
    currency: Text(),
    status: Choice(PAYOUT_STATUSES),
    external_id: Nullable(Text()),
    utm: Nullable(Text()),
    failure_code: Nullable(Text()),
    failure_message: Nullable(Text()),
    created_at: Time(),
  },
  { title: 'Payout' },
);
export type PublicPayout = Static<typeof PublicPayout>;

export const PublicMedCase = Type.Object(
  { id: Text(), ...medFields, charge_metadata: Nullable(StoredObject()) },
  { title: 'MedCase' },
);
export type PublicMedCase = Static<typeof PublicMedCase>;
