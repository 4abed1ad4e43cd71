import { Type } from '@sinclair/typebox';
import { Choice, Nullable, Time, Whole } from '../../core/schema.js';
import { ENDPOINT_MODES, FAILURE_CODES } from '../../core/vocabulary.js';
import { Count, PageSize } from './common.js';
import { Stats } from './deliveries.js';

const { Optional, String: Text } = Type;

const activity = {
  delivered: Type.Integer({ description: 'Attempts that succeeded.' }),
  failed: Type.Integer({ description: 'Attempts that failed.' }),
  averageDurationMs: Nullable(Type.Integer()),
};
const failing = {
  url: Text({ description: 'Of a `webhook_url`, only its origin.' }),
  failingSince: Time(),
  failures: Count,
  awaitingRetry: Count,
  deliveryId: Nullable(Text({ description: 'Its newest delivery that failed, if that is among its last 200.' })),
  lastStatusCode: Nullable(Type.Integer()),
  lastErrorCode: Nullable(Choice(FAILURE_CODES)),
};

export const OverviewQuery = Type.Object({
  hours: Optional(Whole(1, 721, { default: 24, description: 'The hour that is running counts as one.' })),
  mode: Optional(
    Choice(ENDPOINT_MODES, {
      description:
        'Whose attempts and deliveries to count. Without it: live attempts, and all deliveries in `stats`. A test key counts only tests.',
    }),
  ),
});
export const Overview = Type.Object(
  {
    series: Type.Array(Type.Object({ at: Time(), ...activity }), { description: 'Every hour, oldest first.' }),
    endpoints: Type.Array(Type.Object({ id: Text(), ...activity, stats: Stats, failingSince: Nullable(Time()) })),
    failing: Type.Array(Type.Object({ endpointId: Nullable(Text()), ...failing }), {
      description: 'The 10 endpoints or `webhook_url` origins with most failures in a row.',
    }),
    failingCount: Count,
  },
  { title: 'Overview' },
);

export const OperatorOverviewQuery = Type.Object({
  mode: Optional(
    Choice(ENDPOINT_MODES, {
      default: 'all',
      description: 'Whose deliveries `stats`, `oldestDueAt` and `backlog` count.',
    }),
  ),
  limit: PageSize(100, 100),
  offset: Optional(
    Whole(0, Number.MAX_SAFE_INTEGER, {
      description: 'Failing endpoints and `webhook_url`s are paged as one list, with most failures first.',
    }),
  ),
});
const ofTenant = { tenant: Text(), tenantName: Text() };
export const OperatorOverview = Type.Object(
  {
    paused: Type.Boolean(),
    stats: Stats,
    oldestDueAt: Nullable(Time()),
    backlog: Type.Array(Type.Object({ tenant: Text(), name: Text(), stats: Stats }), {
      description: 'The 100 tenants with most queued deliveries.',
    }),
    failingEndpoints: Type.Array(Type.Object({ ...ofTenant, endpointId: Text(), ...failing })),
    failingWebhookUrls: Type.Array(Type.Object({ ...ofTenant, ...failing })),
    failingCount: Type.Integer({ minimum: 0, description: 'Of both kinds, on all pages.' }),
  },
  { title: 'OperatorOverview' },
);
