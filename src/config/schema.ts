import { type Static, type TSchema, Type } from '@sinclair/typebox';
import { Choice, FreeObject, Line, Whole } from '../core/schema.js';

const KIB = 1024;
const MIB = 1024 * KIB;

export const DEFAULT_LIMITS = {
  reportBytes: 256 * KIB,
  reportDepth: 32,
  batchReports: 500,
  batchBytes: 8 * MIB,
  urlLength: 2048,
  refunds: 500,
  callbackItems: 10_000,
  endpointsPerTenant: 1000,
  optionBytes: 8 * MIB,
  savedAnswerBytes: 32 * MIB,
  responseBodyBytes: 16 * KIB,
  requestsPerSecond: 100,
  testsPerMinute: 60,
  offset: 10_000,
  waitingReports: 20_000,
  waitingBytes: 32 * MIB,
  tenantWaitingBytes: 8 * MIB,
  pageBytes: 4 * MIB,
  readsAtOnce: 4,
  feedWaits: 100,
  pipelinedRequests: 128,
  endpointConcurrency: 32,
  totalConcurrency: 2048,
  requestSeconds: 30,
};
export type Limits = typeof DEFAULT_LIMITS;

export const DEFAULT_ALERTS = {
  failingAfterAttempts: 5,
  unmatchedAfterSeconds: 2,
  exhaustedEverySeconds: 60,
  callbacksEverySeconds: 60,
};

/** Beyond these the parser or a timer could not honour a setting. */
const MAX_VALUES: Record<string, number> = { reportDepth: 256, requestSeconds: 3600 };

const { Optional } = Type;
const closed = { additionalProperties: false };
const Named = <T extends TSchema>(value: T) =>
  Type.Unsafe<Record<string, Static<T>>>({ type: 'object', additionalProperties: value });
const Positive = (maximum: number) =>
  Type.Number({ exclusiveMinimum: 0, maximum, 'x-expected': `a number above 0, up to ${maximum}` });

function Settings<T extends Record<string, number>>(defaults: T) {
  const properties = Object.fromEntries(
    Object.keys(defaults).map((name) => [name, Whole(1, MAX_VALUES[name] ?? 2 ** 31 - 1)]),
  );
  return Type.Unsafe<Partial<T>>({ type: 'object', properties, ...closed });
}

const Delay = Type.Number({
  minimum: 0,
  maximum: 30 * 86_400,
  'x-expected': 'a number of seconds, up to 30 days, without quotes',
});

const BrandFile = Type.Object(
  {
    dialect: Optional(Line(1024)),
    name: Optional(Line(64)),
    timeoutSeconds: Optional(Positive(300)),
    retryDelaysSeconds: Optional(Type.Array(Delay, { maxItems: 100 })),
    moveDeliveries: Optional(Type.Boolean()),
    disableOnGone: Optional(Type.Boolean()),
    defaultMode: Optional(Choice(['all', 'live'])),
    retiredEvents: Optional(Named(Line(128, { 'x-case': 'lower' }))),
    color: Optional(
      Line(7, { pattern: '^#[0-9a-f]{6}$', 'x-case': 'lower', 'x-expected': 'a colour such as #4f46e5' }),
    ),
    logo: Optional(Line(300_000, { 'x-expected': 'the path of an image file, or a data: URL' })),
  },
  closed,
);
export type BrandFile = Static<typeof BrandFile>;

const FieldName = Line(64, {
  pattern: '^[A-Za-z][A-Za-z0-9_-]*$',
  'x-expected': 'a name of letters, digits and underscores that begins with a letter',
});
const FieldNames = Optional(Type.Array(FieldName, { maxItems: 100 }));

/** A value of `eventTypes`. Text alone stands for its description. */
export const EventTypeFile = Type.Object({ description: Line(500), example: Optional(FreeObject()) }, closed);

export const ConfigFile = Type.Object(
  {
    defaultBrand: Optional(Line(64, { 'x-case': 'lower' })),
    brands: Optional(Named(BrandFile)),
    eventTypes: Optional(Named(Type.Unknown())),
    extraFields: Optional(Type.Object({ charge: FieldNames, payout: FieldNames }, closed)),
    retentionDays: Optional(Positive(36_500)),
    limits: Optional(Settings(DEFAULT_LIMITS)),
    alerts: Optional(Settings(DEFAULT_ALERTS)),
    portalOrigins: Optional(
      Type.Array(
        Line(255, {
          pattern: '^https?://(\\*\\.)?[a-z0-9.-]+(:\\d+)?/?$',
          'x-case': 'lower',
          'x-expected': 'an origin such as https://app.example.com',
        }),
      ),
    ),
  },
  closed,
);
