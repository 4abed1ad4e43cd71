import { Type } from '@sinclair/typebox';
import { Cents, Choice, ForeignId, Line, ListOf, Time } from '../../core/schema.js';
import { PAYOUT_OUTCOMES, SCENARIO_NAMES } from '../../core/vocabulary.js';
import { ChargeData, MONEY_OUTCOMES, PayoutData, PublicMedCase } from '../../payments/schemas.js';
import { TimelineEntry } from './admin.js';
import { Cursor, NextCursor, PageSize, PublishedEvent } from './common.js';

const { Optional, String: Text } = Type;

export const MedCaseQuery = Type.Object({
  status: Optional(Line(64, { 'x-case': 'lower' })),
  chargeId: Optional(ForeignId()),
  charge_id: Optional(ForeignId({ description: 'The same as `chargeId`.' })),
  since: Optional(Time({ description: 'First reported at or after.', 'x-utc': true })),
  until: Optional(Time({ description: 'First reported at or before.', 'x-utc': true })),
  limit: PageSize(25, 100),
  cursor: Optional(Cursor),
});
export const MedCasePage = Type.Object(
  { data: Type.Array(PublicMedCase), hasMore: Type.Boolean(), nextCursor: NextCursor },
  { title: 'MedCasePage' },
);

const { currency, payment_method, customer, metadata, external_id, utm, expires_at, expected_payer_document } =
  ChargeData.properties;
const { failure_code } = PayoutData.properties;
const webhook_url = Optional(Text({ description: 'Refused: test resources go to endpoints only.' }));
/** A BR Code holds at most ten digits before the decimal point. */
const Amount = { ...Cents(1), maximum: 999_999_999_999 };

export const SandboxCharge = Type.Object(
  {
    amount: Amount,
    currency,
    payment_method,
    customer,
    metadata,
    external_id,
    utm,
    expires_at,
    expected_payer_document,
    webhook_url,
  },
  { title: 'SandboxCharge' },
);
export const SandboxRefund = Type.Object(
  {
    amount: Optional({ ...Amount, description: 'Whole cents. By default, all that is left.' }),
    reason: Optional(Text()),
  },
  { title: 'SandboxRefund' },
);
export const SandboxDispute = Type.Object(
  {
    reason: Optional(Text()),
    outcome: Optional(Choice(MONEY_OUTCOMES, { description: 'Also closes the case, with this outcome.' })),
  },
  { title: 'SandboxDispute' },
);
export const SandboxDisputeClosing = Type.Object(
  { outcome: Choice(MONEY_OUTCOMES) },
  { title: 'SandboxDisputeClosing' },
);
export const SandboxPayout = Type.Object(
  {
    amount: Optional(Amount),
    outcome: Optional(Choice(PAYOUT_OUTCOMES, { default: 'paid' })),
    currency,
    external_id,
    utm,
    failure_code,
    webhook_url,
  },
  { title: 'SandboxPayout' },
);

export const ScenarioParams = Type.Object({ name: Choice(SCENARIO_NAMES) });
export const ScenarioRequest = Type.Object(
  { amount: Optional({ ...Amount, ...Cents(2), maximum: Amount.maximum }) },
  { title: 'ScenarioRequest' },
);
export const ScenarioList = ListOf(Type.Object({ name: Choice(SCENARIO_NAMES), description: Text() }), 'ScenarioList');
export const ScenarioRun = Type.Object(
  {
    scenario: Choice(SCENARIO_NAMES),
    resourceId: Text({ description: 'The charge or payout of the story.' }),
    events: Type.Array(PublishedEvent),
  },
  { title: 'ScenarioRun' },
);

export const SandboxEvent = Type.Object(
  { type: Line(128, { description: "A name from the account's event catalog." }), amount: Optional(Amount) },
  { title: 'SandboxEvent' },
);
export const SandboxEventRun = Type.Object(
  {
    type: Text(),
    resourceId: Text({ description: "The charge or payout that was made, or the event's `data.id`." }),
    events: Type.Array(PublishedEvent),
  },
  { title: 'SandboxEventRun' },
);

const { kind, id, events, ignored } = TimelineEntry.properties;
export const SandboxTimeline = ListOf(Type.Object({ kind, id, events, ignored }), 'SandboxTimeline');
