import { pageOfPix } from '../../features/history/received-pix.js';
import { createProvider, deleteProvider, listProviders } from '../../features/pix/providers.js';
import { type Parts, type Route, route } from '../route.js';
import * as admin from '../schemas/admin.js';
import { Deleted, IdParams } from '../schemas/common.js';

const ALL = { access: 'admin', path: '/admin/v1/providers' } as const;
const one = (rest = '') => ({ access: 'admin', path: `${ALL.path}/:id${rest}`, params: IdParams }) as const;

export const providerRoutes = ({ services, publicUrl }: Parts): Route[] => [
  route({
    ...ALL,
    id: 'createProvider',
    method: 'POST',
    summary: "Make a URL for a Pix provider's callbacks",
    body: admin.ProviderCreate,
    status: 201,
    answer: admin.CreatedProvider,
    handle: ({ body }) => createProvider(services, publicUrl(), body.name),
  }),
  route({
    ...ALL,
    id: 'listProviders',
    method: 'GET',
    summary: 'List providers',
    answer: admin.ProviderList,
    handle: async () => ({ data: await listProviders(services) }),
  }),
  route({
    ...one(),
    id: 'revokeProvider',
    method: 'DELETE',
    summary: "Revoke a provider's URL",
    answer: Deleted,
    handle: ({ params: { id } }) => deleteProvider(services, id).then(() => ({ id, deleted: true })),
  }),
  route({
    ...one('/pix'),
    id: 'listPix',
    method: 'GET',
    summary: 'List the Pix that a provider told of, newest first',
    query: admin.PixQuery,
    answer: admin.PixPage,
    handle: ({ params, query }) => pageOfPix(services, params.id, query),
  }),
];
