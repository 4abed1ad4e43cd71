import { type Static, Type } from '@sinclair/typebox';
import { ForeignId, FreeObject, Line, Time, Token } from '../core/schema.js';

const { Optional } = Type;

export const ReportBody = Type.Object(
  {
    tenant: Line(128),
    type: Line(128, { 'x-case': 'lower', examples: ['charge.paid'] }),
    data: FreeObject({
      description: 'ChargeData, PayoutData or MedCaseData, by `type`. Other types pass it on as given.',
      examples: [{ id: 'ch_1', amount: 1050 }],
    }),
    test: Optional(Type.Boolean()),
    occurredAt: Optional(Time()),
    idempotencyKey: Optional(ForeignId()),
    eventId: Optional(Token(1, 128, { description: 'For a cut-over: the id that the event must have.' })),
    silent: Optional(Type.Boolean({ description: 'Record it as already announced: send nothing, expire nothing.' })),
    legacyData: Optional(FreeObject({ description: 'The `data` of deliveries under a retired name.' })),
  },
  // A mistyped `test` or `silent` would send a live event, so unknown fields are refused.
  { title: 'Report', additionalProperties: false, 'x-expected': 'a JSON object with tenant, type and data' },
);
export type ReportBody = Static<typeof ReportBody>;
