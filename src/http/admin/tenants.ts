import type { Context } from '../../context.js';
import { isAllowed } from '../../core/actor.js';
import { fullAccess } from '../../core/caller.js';
import { roleForbidden } from '../../core/errors.js';
import { OPERATOR_TENANT } from '../../core/vocabulary.js';
import { importEndpoint, putEndpoint } from '../../features/endpoints/importing.js';
import {
  createKey,
  createPortalLink,
  deleteKey,
  deletePortalLinks,
  listKeys,
} from '../../features/tenants/credentials.js';
import { changeTenant, createTenant, keyOfTenant, pageOfTenants, readTenant } from '../../features/tenants/tenants.js';
import { type Route, route } from '../route.js';
import * as admin from '../schemas/admin.js';
import { Deleted, IdParams } from '../schemas/common.js';
import { CreatedEndpoint, Endpoint, EndpointImport } from '../schemas/endpoints.js';

/** A new route that spreads `ALL` or `one()` inherits `ignore`, and should say `unknownFields: 'refuse'` after it. */
const ALL = { access: 'admin', path: '/admin/v1/tenants', unknownFields: 'ignore' } as const;
const one = (rest = '') => ({ ...ALL, path: `${ALL.path}/:id${rest}`, params: IdParams }) as const;

export function tenantRoutes(context: Context): Route[] {
  const keyOf = ({ id }: { id: string }) => keyOfTenant(context, id);
  /** Waits for a change that ends keys or links, and makes it count at once on this server. */
  const revoking = <Result>(change: Promise<Result>) => change.finally(() => context.authenticator.forget());
  return [
    route({
      ...ALL,
      id: 'createTenant',
      roles: ['backend'],
      method: 'POST',
      summary: 'Create or import a tenant',
      body: admin.TenantCreate,
      status: 201,
      answer: admin.CreatedTenant,
      repeatAnswer: admin.Tenant,
      async handle({ operator, body, reply }) {
        const tenant = await createTenant(context, operator.actor, body);
        if (!('keys' in tenant)) reply.code(200);
        return tenant;
      },
    }),
    route({
      ...ALL,
      id: 'listTenants',
      roles: ['support'],
      method: 'GET',
      summary: 'List tenants',
      query: admin.TenantQuery,
      answer: admin.TenantPage,
      handle: ({ query }) => pageOfTenants(context, query),
    }),
    route({
      ...one(),
      id: 'getTenant',
      roles: ['support'],
      method: 'GET',
      summary: 'Read a tenant',
      answer: admin.Tenant,
      handle: async ({ params }) => readTenant(context, await keyOf(params)),
    }),
    route({
      ...one(),
      id: 'updateTenant',
      method: 'PATCH',
      summary: 'Rename, suspend or resume a tenant',
      body: admin.TenantUpdate,
      answer: admin.Tenant,
      handle: async ({ operator, params, body }) =>
        revoking(changeTenant(context, operator.actor, await keyOf(params), body)),
    }),
    route({
      ...one('/keys'),
      id: 'createKey',
      method: 'POST',
      summary: 'Create or import an API key',
      body: admin.KeyCreate,
      status: 201,
      answer: admin.CreatedKey,
      repeatAnswer: admin.CreatedKey,
      async handle({ operator, params, body, reply }) {
        const { isNew, ...key } = await createKey(context, operator.actor, await keyOf(params), body);
        if (!isNew) reply.code(200);
        return key;
      },
    }),
    route({
      ...one('/keys'),
      id: 'listKeys',
      method: 'GET',
      summary: "List a tenant's keys",
      answer: admin.KeyList,
      handle: async ({ params }) => ({ data: await listKeys(context, await keyOf(params)) }),
    }),
    route({
      ...one('/keys/:keyId'),
      id: 'revokeKey',
      method: 'DELETE',
      summary: 'Revoke a key',
      params: admin.KeyParams,
      answer: Deleted,
      async handle({ operator, params }) {
        await revoking(deleteKey(context, operator.actor, await keyOf(params), params.keyId));
        return { id: params.keyId, deleted: true };
      },
    }),
    route({
      ...one('/endpoints'),
      id: 'importEndpoint',
      method: 'POST',
      summary: 'Import an existing subscription',
      body: EndpointImport,
      status: 201,
      answer: CreatedEndpoint,
      repeatAnswer: Endpoint,
      async handle({ params, body, operator, reply }) {
        const endpoint = await importEndpoint(context, fullAccess(await keyOf(params), operator.actor), body);
        if (!('secret' in endpoint)) reply.code(200);
        return endpoint;
      },
    }),
    route({
      ...one('/endpoints/:endpointId'),
      id: 'putEndpoint',
      method: 'PUT',
      summary: 'Import a subscription, or bring it up to date',
      unknownFields: 'refuse',
      params: admin.EndpointParams,
      body: EndpointImport,
      status: 201,
      answer: CreatedEndpoint,
      repeatAnswer: Endpoint,
      async handle({ params, body, operator, reply }) {
        const caller = fullAccess(await keyOf(params), operator.actor);
        const endpoint = await putEndpoint(context, caller, params.endpointId, body);
        if (!('secret' in endpoint)) reply.code(200);
        return endpoint;
      },
    }),
    route({
      ...one('/portal-links'),
      id: 'createPortalLink',
      roles: ['backend', 'support'],
      method: 'POST',
      summary: "Make a link to a tenant's portal",
      body: admin.PortalLinkCreate,
      status: 201,
      answer: admin.PortalLink,
      async handle({ operator, params, body }) {
        const { role } = operator;
        const mayManage = isAllowed(role, ['backend']);
        if (body.canManage && !mayManage) throw roleForbidden(role, 'make a portal link that can write');
        // The operator tenant's events describe the payments of all tenants.
        if (params.id === OPERATOR_TENANT && role !== 'owner')
          throw roleForbidden(role, 'make a portal link for the operator tenant');
        return createPortalLink(context, operator, await keyOf(params), { canManage: mayManage, ...body });
      },
    }),
    route({
      ...one('/portal-links'),
      id: 'endPortalLinks',
      method: 'DELETE',
      summary: "End all of a tenant's portal links",
      answer: admin.EndedLinks,
      handle: async ({ operator, params }) => ({
        ended: await revoking(deletePortalLinks(context, operator.actor, await keyOf(params))),
      }),
    }),
  ];
}
