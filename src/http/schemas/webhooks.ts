import { type TSchema, Type } from '@sinclair/typebox';
import { Cents, Choice, FreeObject, Nullable, Time } from '../../core/schema.js';
import type { SignatureScheme } from '../../dialects/dialect.js';
import { PublicCharge, PublicMedCase, PublicPayout, PublicRefund } from '../../payments/schemas.js';

// The bodies that receivers get.

const { Optional, Pick: Only, String: Text } = Type;

const MoonipCharge = Type.Object(
  {
    ...Only(PublicCharge, ['id', 'object', 'amount', 'currency', 'status', 'customer', 'pix', 'metadata']).properties,
    payment_method: Nullable(Text()),
    created_at: Optional(Time()),
    amount_refunded: Optional(Cents()),
    settlement: Type.Object({ end_to_end_id: Optional(Text()) }),
    refund: Optional(
      Type.Object({
        ...Only(PublicRefund, ['amount', 'origin', 'reason', 'end_to_end_id']).properties,
        currency: Text(),
      }),
    ),
  },
  { title: 'MoonipCharge', description: 'Only `charge.created` has `customer`, `pix`, `metadata` and `created_at`.' },
);
const MoonipPayout = Type.Object(
  {
    ...Only(PublicPayout, ['id', 'object', 'status']).properties,
    failure_code: Optional(Text()),
    failure_message: Optional(Text()),
  },
  { title: 'MoonipPayout' },
);
const MoonipEvent = Type.Object(
  {
    id: Text(),
    object: Choice(['event']),
    api_version: Text(),
    type: Text(),
    created_at: Time(),
    data: Type.Object({ object: Type.Union([MoonipCharge, MoonipPayout, PublicMedCase]) }),
  },
  { title: 'MoonipEvent' },
);
const MoonipLegacyEvent = Type.Object({ event: Text(), data: FreeObject() }, { title: 'MoonipLegacyEvent' });

const moneyflyFields = { event: Text(), event_id: Text(), timestamp: Time(), attempt: Type.Integer() };
const MoneyflyEvent = Type.Object(
  {
    ...moneyflyFields,
    internal_id: Text(),
    external_id: Nullable(Text()),
    status: Text(),
    amount_cents: Cents(),
    utm: Nullable(Text()),
  },
  { title: 'MoneyflyEvent' },
);
const MoneyflyCustomEvent = Type.Object({ ...moneyflyFields, data: FreeObject() }, { title: 'MoneyflyCustomEvent' });

const StandardEvent = Type.Object(
  {
    type: Text(),
    timestamp: Time(),
    data: Type.Union(
      [PublicCharge, PublicPayout, PublicMedCase, FreeObject({ description: 'Passed on as the operator gave it.' })],
      {
        description: 'With `charge.refunded`, the charge also has that `refund`.',
      },
    ),
  },
  { title: 'StandardEvent' },
);

/** By built-in dialect. Of the operator's own, only its examples are known. */
export const PAYLOAD_SCHEMAS: Record<string, (scheme: SignatureScheme, isCustomType: boolean) => TSchema> = {
  moonip: (scheme) => (scheme === 'legacy' ? MoonipLegacyEvent : MoonipEvent),
  moneyfly: (_scheme, isCustomType) => (isCustomType ? MoneyflyCustomEvent : MoneyflyEvent),
  standard: () => StandardEvent,
};
