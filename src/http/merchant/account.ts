import { Type } from '@sinclair/typebox';
import type { Context } from '../../context.js';
import { isoTimeOrNull } from '../../core/time.js';
import { graceUntil } from '../../delivery/secrets.js';
import { payloadOf } from '../../dialects/brand.js';
import { merchantAuditScope, pageOfAudit } from '../../features/history/audit-trail.js';
import { rotateTenantSecret } from '../../features/tenants/tenants.js';
import { brandView } from '../brand-view.js';
import { type Route, route } from '../route.js';
import { Account, CatalogEntry, RotatedSecret, SecretRotation } from '../schemas/endpoints.js';
import { AuditPage, AuditQuery } from '../schemas/staff.js';

export const accountRoutes = (context: Context): Route[] => [
  route({
    id: 'rotateAccountSecret',
    method: 'POST',
    path: '/v1/webhooks/rotate-secret',
    access: 'live',
    summary: "Replace the account's webhookSecret",
    body: SecretRotation,
    answer: RotatedSecret,
    handle: ({ caller, body }) => rotateTenantSecret(context, caller, body.graceSeconds),
  }),
  route({
    id: 'listAuditEntries',
    method: 'GET',
    path: '/v1/webhooks/audit',
    access: 'merchant',
    roles: ['support'],
    summary: "Read who changed the account's endpoints and secrets, or replayed, newest first",
    query: AuditQuery,
    answer: AuditPage,
    handle: ({ caller, query }) => pageOfAudit(context, merchantAuditScope(caller), query),
  }),
  route({
    id: 'getEventCatalog',
    roles: ['support'],
    method: 'GET',
    path: '/v1/webhooks/event-catalog',
    aliases: ['/webhooks/event-catalog'],
    access: 'merchant',
    summary: "List the events of the account's dialect, each with an example",
    answer: Type.Array(CatalogEntry),
    async handle({ caller }) {
      const { brand } = await context.tenantCache.current(caller.tenant);
      const current = [...brand.catalog.values()].filter(({ retired }) => !retired);
      return current.map(({ name, description, body }) => ({ name, description, example: payloadOf(body) }));
    },
  }),
  route({
    id: 'getAccount',
    roles: ['support'],
    method: 'GET',
    path: '/v1/account',
    access: 'merchant',
    summary: 'Read the account, its brand, and what this key may do',
    answer: Account,
    async handle({ caller: { tenant, canManage, onlyTests, expiresAt } }) {
      const { id, name, brand, deliveriesPaused, open } = await context.tenantCache.current(tenant);
      const access = {
        canManage,
        mode: onlyTests ? ('test' as const) : ('live' as const),
        expiresAt: isoTimeOrNull(expiresAt),
      };
      const secretGraceUntil = graceUntil(open(), context.clock.now());
      return {
        id,
        name,
        brand: brandView(brand),
        deliveriesPaused,
        secretGraceUntil,
        access,
        httpsOnly: context.guard.httpsOnly,
      };
    },
  }),
];
