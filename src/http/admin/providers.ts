import type { Context } from '../../context.js';
import { pageOfPix } from '../../features/pix/listing.js';
import { createProvider, deleteProvider, listProviders } from '../../features/pix/providers.js';
import { type Route, route } from '../route.js';
import * as admin from '../schemas/admin.js';
import { Deleted, IdParams } from '../schemas/common.js';
import { PixPage, ProviderPixQuery } from '../schemas/pix.js';

const ALL = { access: 'admin', path: '/admin/v1/providers' } as const;
const one = (rest = '') => ({ access: 'admin', path: `${ALL.path}/:id${rest}`, params: IdParams }) as const;

export const providerRoutes = (context: Context): Route[] => [
  route({
    ...ALL,
    id: 'createProvider',
    unknownFields: 'ignore',
    method: 'POST',
    summary: "Make a URL for a Pix provider's callbacks",
    body: admin.ProviderCreate,
    status: 201,
    answer: admin.CreatedProvider,
    handle: ({ operator, body }) => createProvider(context, operator.actor, context.publicUrl(), body.name),
  }),
  route({
    ...ALL,
    id: 'listProviders',
    unknownFields: 'ignore',
    method: 'GET',
    summary: 'List providers',
    answer: admin.ProviderList,
    handle: async () => ({ data: await listProviders(context) }),
  }),
  route({
    ...one(),
    id: 'revokeProvider',
    unknownFields: 'ignore',
    method: 'DELETE',
    summary: "Revoke a provider's URL",
    answer: Deleted,
    handle: ({ operator, params: { id } }) =>
      deleteProvider(context, operator.actor, id).then(() => ({ id, deleted: true })),
  }),
  route({
    ...one('/pix'),
    id: 'listPix',
    roles: ['support'],
    unknownFields: 'ignore',
    method: 'GET',
    summary: 'List the Pix that a provider told of, newest first',
    query: ProviderPixQuery,
    answer: PixPage,
    handle: ({ params, query }) => pageOfPix(context, { ...query, provider: params.id }),
  }),
];
