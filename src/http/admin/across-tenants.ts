import type { Context } from '../../context.js';
import { pageOfAllTenants } from '../../features/history/deliveries.js';
import { searchAllTenants } from '../../features/history/timeline.js';
import { keyOfTenant } from '../../features/tenants/tenants.js';
import { type Route, route } from '../route.js';
import { SearchResult, TimelineQuery } from '../schemas/admin.js';
import { OperatorDeliveryPage, OperatorDeliveryQuery } from '../schemas/deliveries.js';

const READ = { access: 'admin', method: 'GET', roles: ['support'] } as const;

export const acrossTenantRoutes = (context: Context): Route[] => [
  route({
    ...READ,
    id: 'search',
    path: '/admin/v1/search',
    summary: 'Find a payment or a Pix in any tenant',
    query: TimelineQuery,
    answer: SearchResult,
    handle: ({ query }) => searchAllTenants(context, query.q, query.cursor),
  }),
  route({
    ...READ,
    id: 'listAllDeliveries',
    path: '/admin/v1/deliveries',
    summary: "List all tenants' deliveries, newest first",
    query: OperatorDeliveryQuery,
    lenientQuery: true,
    answer: OperatorDeliveryPage,
    async handle({ query: { tenant, ...query }, warnings }) {
      const key = tenant === undefined ? undefined : await keyOfTenant(context, tenant);
      return { ...(await pageOfAllTenants(context, { ...query, tenant: key })), warnings };
    },
  }),
];
