import { Type } from '@sinclair/typebox';
import { Choice, Line, Nullable, Payload, Time, Whole } from '../../core/schema.js';
import { CANCEL_REASONS, DELIVERY_STATUSES, ENDPOINT_MODES, FAILURE_CODES } from '../../core/vocabulary.js';
import { Bound, Count, Cursor, NextCursor, PageSize } from './common.js';

const { Optional, String: Text } = Type;

const Status = Choice(DELIVERY_STATUSES);
const Mode = Optional(
  Choice(ENDPOINT_MODES, { description: 'Only those of live events, or of test events. Both by default.' }),
);
const Filter = (description: string) => Optional(Line(2048, { description }));
const Warnings = Optional(Type.Array(Text(), { description: 'The filters that were invalid, and so ignored.' }));

export const filters = {
  status: Optional(Status),
  mode: Mode,
  endedBy: Optional(
    Choice(['exhaustion'], { description: 'Only those that ran out of attempts, and have not moved since.' }),
  ),
  eventType: Optional(Line(128)),
  endpointId: Filter("The endpoint's id."),
  eventId: Filter("The event's id."),
  resourceId: Filter('The id of a charge, payout or MED case, or a passed-on `data.id`.'),
  externalId: Filter('The `external_id` of a charge, a payout or passed-on data.'),
  q: Filter('Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value.'),
  match: Optional(
    Choice(['exact', 'loose'], {
      description:
        '`loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays.',
    }),
  ),
  since: Bound('Created at or after.'),
  until: Bound('Created at or before.'),
};

export const acrossFilters = {
  tenant: Optional(Line(128)),
  host: Filter('The host of its endpoint or `webhook_url`. Without a port, any port.'),
};

export const DeliveryQuery = Type.Object({
  ...filters,
  limit: PageSize(25, 100),
  offset: Optional(Whole(0, Number.MAX_SAFE_INTEGER, { 'x-clamp': true, description: 'Up to 10,000 by default.' })),
});
export const OperatorDeliveryQuery = Type.Object({ ...DeliveryQuery.properties, ...acrossFilters });
export const EventQuery = Type.Object({ ...filters, limit: PageSize(50, 100), cursor: Optional(Cursor) });
export const BulkReplay = Type.Object(
  { ...filters, limit: PageSize(50, 500), cursor: Optional(Cursor) },
  { title: 'BulkReplay' },
);
export const BulkReplayResult = Type.Object(
  { replayed: Count, skipped: Count, nextCursor: NextCursor },
  { title: 'BulkReplayResult' },
);

export const Delivery = Type.Object(
  {
    id: Text(),
    eventId: Text(),
    eventType: Text(),
    endpointId: Nullable(Text({ description: "Null when it goes to a payment's `webhook_url`." })),
    url: Text(),
    resourceId: Nullable(Text()),
    externalId: Nullable(Text()),
    test: Type.Boolean(),
    status: Status,
    attempts: Count,
    maxAttempts: Count,
    lastStatusCode: Nullable(Type.Integer()),
    lastError: Nullable(Text()),
    lastErrorCode: Nullable(Choice(FAILURE_CODES)),
    nextRetryAt: Nullable(Time()),
    deliveredAt: Nullable(Time()),
    exhausted: Type.Boolean(),
    cancelReason: Nullable(Choice(CANCEL_REASONS)),
    supersededById: Nullable(Text()),
    createdAt: Time(),
    payload: Payload(),
  },
  { title: 'Delivery' },
);

const Attempt = Type.Object(
  {
    id: Text(),
    deliveryId: Text(),
    attempt: Count,
    statusCode: Nullable(Type.Integer()),
    error: Nullable(Text()),
    errorCode: Nullable(Choice(FAILURE_CODES)),
    responseBody: Nullable(Text()),
    duration: Count,
    url: Text(),
    requestHeaders: Type.Unsafe<Record<string, string>>({ type: 'object', additionalProperties: Text() }),
    requestBody: Text({ description: 'The bytes that were signed.' }),
    createdAt: Time(),
  },
  { title: 'Attempt' },
);

export const DeliveryDetailQuery = Type.Object({
  logsBefore: Optional(Whole(1, 2 ** 31 - 1, { description: 'A `nextLogsBefore`, for older logs.' })),
});
export const DeliveryDetail = Type.Object(
  {
    ...Delivery.properties,
    lastResponseBody: Nullable(Text()),
    paymentMethod: Nullable(Text()),
    logs: Type.Array(Attempt),
    nextLogsBefore: Nullable(Type.Integer({ description: 'Set when older logs did not fit in the answer.' })),
    endpoint: Type.Object({ url: Text(), status: Choice(['ACTIVE', 'INACTIVE', 'DELETED']) }),
  },
  { title: 'DeliveryDetail' },
);

export const DeliveryPage = Type.Object(
  {
    data: Type.Array(Delivery),
    limit: Count,
    offset: Count,
    hasMore: Type.Boolean(),
    nextOffset: Nullable(
      Type.Integer({ description: 'Where the next page starts. A page of large items ends early.' }),
    ),
    warnings: Warnings,
  },
  { title: 'DeliveryPage' },
);
const OperatorDelivery = Type.Object({ tenant: Text(), ...Delivery.properties }, { title: 'OperatorDelivery' });
export const OperatorDeliveryPage = Type.Object(
  { ...DeliveryPage.properties, data: Type.Array(OperatorDelivery) },
  { title: 'OperatorDeliveryPage' },
);
export const EventPage = Type.Object(
  { data: Type.Array(Delivery), nextCursor: NextCursor, warnings: Warnings },
  { title: 'EventPage' },
);

export const FeedQuery = Type.Object({
  after: Optional(Line(200, { minLength: 0, description: 'A `nextCursor`, or `now` to start at the end.' })),
  limit: PageSize(50, 500),
  wait: Optional(Whole(0, 30, { 'x-clamp': true, description: 'Seconds to hold an empty answer.' })),
  payload: Optional(
    Choice(['json', 'text'], {
      description: '`text` gives each payload as a string with the very bytes that are sent.',
    }),
  ),
});
const FeedEvent = Type.Object(
  { id: Text(), type: Text(), test: Type.Boolean(), createdAt: Time(), payload: Payload() },
  { title: 'FeedEvent' },
);
const TextFeedEvent = Type.Object(
  { ...FeedEvent.properties, payload: Text({ description: 'The very bytes that are sent.' }) },
  { title: 'TextFeedEvent' },
);
export const FeedPage = Type.Object({ data: Type.Array(FeedEvent), nextCursor: Text() }, { title: 'FeedPage' });
export const FeedAnswer = Type.Union([
  FeedPage,
  Type.Object(
    { data: Type.Array(TextFeedEvent), nextCursor: Text() },
    { title: 'TextFeedPage', description: 'The answer to `payload=text`, and to no other request.' },
  ),
]);

export const StatsQuery = Type.Object({ mode: Mode });
export const Stats = Type.Object(
  { PENDING: Count, PROCESSING: Count, DELIVERED: Count, FAILED: Count, CANCELLED: Count, total: Count },
  { title: 'Stats' },
);
