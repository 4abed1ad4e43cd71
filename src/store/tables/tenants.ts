import { flag, integer, nullable, table, text } from '../sql/table.js';

export const tenants = table(
  'tenants',
  {
    key: integer(),
    id: text(),
    name: text(),
    brand: text(),
    status: text<'ACTIVE' | 'SUSPENDED'>(),
    deliveriesPaused: flag(),
    /** Its signing secrets, encrypted. */
    sealed: text(),
    /** Its own secret has signed for a `webhook_url`, and goes on doing so whatever endpoints it has. */
    signsUrls: flag(),
    createdAt: integer(),
  },
  ['key'],
);

/** A tenant's row here is also its lock. */
export const tenantStates = table(
  'tenant_states',
  {
    tenant: integer(),
    /** The greatest key that the tenant's rows have had. */
    lastKey: integer(),
    /** Goes up with each change to the tenant or its endpoints. Caches and queued deliveries remember it. */
    version: integer(),
    /** The newest event that retention has deleted. */
    feedFloor: integer(),
  },
  ['tenant'],
);

/** An API key or a portal link's token. Only its hash is stored. */
export const credentials = table(
  'credentials',
  {
    hash: text(),
    id: text(),
    tenant: integer(),
    kind: text<'live' | 'test' | 'portal'>(),
    canManage: flag(),
    last4: text(),
    createdAt: integer(),
    expiresAt: nullable(integer()),
    revokedAt: nullable(integer()),
    /** For a portal link: the hash of the operator key that made it, with which it ends. */
    madeBy: nullable(text()),
    /** For a portal link: whom it is for, as the audit trail shows it. */
    label: nullable(text()),
  },
  ['hash'],
);
