import type { Context } from '../../context.js';
import { operatorOverview } from '../../features/history/statistics.js';
import { timeline } from '../../features/history/timeline.js';
import { keyOfTenant } from '../../features/tenants/tenants.js';
import { brandView } from '../brand-view.js';
import { type Route, route } from '../route.js';
import * as admin from '../schemas/admin.js';
import { IdParams } from '../schemas/common.js';
import { OperatorOverview, OperatorOverviewQuery } from '../schemas/overview.js';

export const oversightRoutes = (context: Context): Route[] => [
  route({
    id: 'getTimeline',
    roles: ['support'],
    unknownFields: 'ignore',
    method: 'GET',
    path: '/admin/v1/tenants/:id/timeline',
    access: 'admin',
    summary: 'Find all that happened to a payment',
    params: IdParams,
    query: admin.TimelineQuery,
    answer: admin.Timeline,
    handle: async ({ params, query }) =>
      timeline(context, await keyOfTenant(context, params.id), query.q, query.cursor),
  }),
  route({
    id: 'listBrands',
    roles: ['support', 'backend'],
    unknownFields: 'ignore',
    method: 'GET',
    path: '/admin/v1/brands',
    access: 'admin',
    summary: 'List the brands',
    answer: admin.BrandList,
    handle: () => ({
      data: [...context.config.brands.values()].map(brandView),
      defaultBrand: context.config.defaultBrand.id,
    }),
  }),
  route({
    id: 'getOperatorOverview',
    roles: ['metrics'],
    unknownFields: 'ignore',
    method: 'GET',
    path: '/admin/v1/overview',
    access: 'admin',
    summary: 'The backlog and the failing endpoints of all tenants',
    query: OperatorOverviewQuery,
    answer: OperatorOverview,
    handle: ({ query }) => operatorOverview(context, query),
  }),
];
