import type { Context } from '../../context.js';
import { STAFF_ROLES } from '../../core/actor.js';
import { pageOfAudit } from '../../features/history/audit-trail.js';
import { createStaffKey, listStaffKeys, revokeStaffKey } from '../../features/tenants/staff-keys.js';
import { keyOfTenant } from '../../features/tenants/tenants.js';
import { type Route, route } from '../route.js';
import { Deleted, IdParams } from '../schemas/common.js';
import * as schemas from '../schemas/staff.js';

const at = <const Method extends Route['method']>(method: Method, path: string) =>
  ({ access: 'admin', method, path: `/admin/v1${path}` }) as const;

export const staffRoutes = (context: Context): Route[] => [
  route({
    ...at('GET', '/me'),
    id: 'getMe',
    roles: STAFF_ROLES,
    summary: "Read this key's name and role",
    answer: schemas.Me,
    handle: ({ operator }) => ({ name: operator.actor.name, role: operator.role }),
  }),
  route({
    ...at('POST', '/keys'),
    id: 'createStaffKey',
    summary: 'Create a staff key',
    body: schemas.StaffKeyCreate,
    status: 201,
    answer: schemas.CreatedStaffKey,
    handle: ({ operator, body }) => createStaffKey(context, operator.actor, body),
  }),
  route({
    ...at('GET', '/keys'),
    id: 'listStaffKeys',
    summary: 'List the staff keys, oldest first',
    answer: schemas.StaffKeyList,
    handle: async () => ({ data: await listStaffKeys(context) }),
  }),
  route({
    ...at('DELETE', '/keys/:id'),
    id: 'revokeStaffKey',
    summary: 'Revoke a staff key, and end the portal links that it made',
    params: IdParams,
    answer: Deleted,
    async handle({ operator, params: { id } }) {
      await revokeStaffKey(context, operator.actor, id);
      return { id, deleted: true };
    },
  }),
  route({
    ...at('GET', '/audit'),
    id: 'listAllAuditEntries',
    summary: 'Read who changed what, newest first',
    query: schemas.OperatorAuditQuery,
    answer: schemas.AuditPage,
    handle: async ({ query: { tenant, ...query } }) =>
      pageOfAudit(context, { tenant: tenant ? await keyOfTenant(context, tenant) : undefined }, query),
  }),
];
