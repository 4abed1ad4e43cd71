import type { Context } from '../../context.js';
import { pageOfPix } from '../../features/pix/listing.js';
import {
  changeProvider,
  createProvider,
  listProviders,
  revokeProvider,
  rotateProviderUrl,
} from '../../features/pix/providers.js';
import { type Route, route } from '../route.js';
import { Deleted, IdParams } from '../schemas/common.js';
import { PixPage, ProviderPixQuery } from '../schemas/pix.js';
import {
  CreatedProvider,
  Provider,
  ProviderCreate,
  ProviderList,
  ProviderUpdate,
  UrlRotation,
} from '../schemas/providers.js';

const ALL = { access: 'admin', path: '/admin/v1/providers' } as const;
const one = (rest = '') => ({ access: 'admin', path: `${ALL.path}/:id${rest}`, params: IdParams }) as const;

export const providerRoutes = (context: Context): Route[] => [
  route({
    ...ALL,
    id: 'createProvider',
    unknownFields: 'ignore',
    method: 'POST',
    summary: "Make a URL for a provider's callbacks",
    body: ProviderCreate,
    status: 201,
    answer: CreatedProvider,
    handle: ({ operator, body }) => createProvider(context, operator.actor, body),
  }),
  route({
    ...ALL,
    id: 'listProviders',
    unknownFields: 'ignore',
    method: 'GET',
    summary: 'List providers',
    answer: ProviderList,
    handle: async () => ({ data: await listProviders(context) }),
  }),
  route({
    ...one(),
    id: 'updateProvider',
    method: 'PATCH',
    summary: "Change a provider's name, kind, secret or Pix keys",
    body: ProviderUpdate,
    answer: Provider,
    handle: ({ operator, params, body }) => changeProvider(context, operator.actor, params.id, body),
  }),
  route({
    ...one('/rotate-url'),
    id: 'rotateProviderUrl',
    method: 'POST',
    summary: 'Give a provider a new URL',
    body: UrlRotation,
    answer: CreatedProvider,
    handle: ({ operator, params, body }) => rotateProviderUrl(context, operator.actor, params.id, body.graceSeconds),
  }),
  route({
    ...one(),
    id: 'revokeProvider',
    unknownFields: 'ignore',
    method: 'DELETE',
    summary: "Revoke a provider's URL",
    answer: Deleted,
    handle: ({ operator, params: { id } }) =>
      revokeProvider(context, operator.actor, id).then(() => ({ id, deleted: true })),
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
