import type { Context } from '../../context.js';
import { decodeCursor } from '../../core/cursor.js';
import { pageByCursor, pageByOffset, readDelivery } from '../../features/history/deliveries.js';
import { Feed } from '../../features/history/feed.js';
import { replayDelivery, replayMatching } from '../../features/history/replay.js';
import { tenantOverview, tenantStats } from '../../features/history/statistics.js';
import { requireMerchant } from '../access.js';
import { type Route, route } from '../route.js';
import { IdParams } from '../schemas/common.js';
import * as schemas from '../schemas/deliveries.js';
import { Overview, OverviewQuery } from '../schemas/overview.js';

const at = <const Method extends Route['method']>(method: Method, path: string) =>
  ({ access: 'merchant', roles: ['support'], method, path: `/v1/webhooks${path}` }) as const;

const FEED = { ...at('GET', '/feed'), operatorTenantRoles: ['publisher'] } as const;

export function deliveryRoutes(context: Context): Route[] {
  const feed = new Feed(context);
  return [
    route({
      ...at('GET', '/deliveries'),
      id: 'listDeliveries',
      summary: 'List deliveries, newest first',
      query: schemas.DeliveryQuery,
      lenientQuery: true,
      answer: schemas.DeliveryPage,
      handle: async ({ caller, query, warnings }) => ({ ...(await pageByOffset(context, caller, query)), warnings }),
    }),
    route({
      ...at('GET', '/deliveries/:id'),
      id: 'getDelivery',
      summary: 'Read a delivery with its attempts',
      params: IdParams,
      query: schemas.DeliveryDetailQuery,
      answer: schemas.DeliveryDetail,
      handle: ({ caller, params, query }) => readDelivery(context, caller, params.id, query.logsBefore),
    }),
    route({
      ...at('POST', '/deliveries/:id/replay'),
      id: 'replayDelivery',
      summary: 'Queue a FAILED or CANCELLED delivery again',
      params: IdParams,
      answer: schemas.Delivery,
      handle: ({ caller, params }) => replayDelivery(context, caller, params.id),
    }),
    route({
      ...at('POST', '/deliveries/replay-bulk'),
      id: 'replayDeliveries',
      summary: 'Replay the deliveries that match, oldest first',
      body: schemas.BulkReplay,
      searches: true,
      answer: schemas.BulkReplayResult,
      handle: ({ caller, body }) => replayMatching(context, caller, body),
    }),
    route({
      ...at('GET', '/events'),
      id: 'listEvents',
      summary: 'Page through deliveries with a cursor, newest first',
      query: schemas.EventQuery,
      lenientQuery: true,
      answer: schemas.EventPage,
      async handle({ caller, query: { cursor, limit, ...filter }, warnings }) {
        const beforeKey = cursor ? decodeCursor(cursor) : Infinity;
        const page = await pageByCursor(context, caller, filter, limit, beforeKey);
        return {
          ...page,
          warnings:
            beforeKey === undefined
              ? [...(warnings ?? []), 'cursor was ignored: it is not one that this server gave']
              : warnings,
        };
      },
    }),
    route({
      ...FEED,
      id: 'readFeed',
      summary: 'Follow every event, oldest first, without gaps',
      query: schemas.FeedQuery,
      answer: schemas.FeedAnswer,
      handle: ({ caller, query, request, stepAside }) =>
        feed.read(caller, query, async (woken) => {
          await stepAside(woken);
          // A key that is revoked during the wait gets nothing more.
          await requireMerchant(context, FEED, request, { counted: false });
        }),
    }),
    route({
      ...at('GET', '/stats'),
      id: 'getStats',
      summary: 'Count the retained deliveries by status',
      query: schemas.StatsQuery,
      answer: schemas.Stats,
      handle: ({ caller, query }) => tenantStats(context, caller, query),
    }),
    route({
      ...at('GET', '/overview'),
      id: 'getOverview',
      summary: 'Attempts by hour and by endpoint',
      query: OverviewQuery,
      answer: Overview,
      handle: ({ caller, query }) => tenantOverview(context, caller, query),
    }),
  ];
}
