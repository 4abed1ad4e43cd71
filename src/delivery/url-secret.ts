import type { Store } from '../store/store.js';
import { tenantsByKey, updateTenant } from '../store/tenants.js';
import { type Endpoint, type Tenant, type TenantCache, takes } from './tenant-cache.js';

// A merchant expects one secret, so a payment's `webhook_url` is signed with that of its oldest endpoint for live events.
// Without such an endpoint the tenant's own secret signs, and from then on it always does: the merchant's code has it.

export function urlSigner(tenant: Tenant): Endpoint | Tenant {
  if (tenant.signsUrls) return tenant;
  for (const endpoint of tenant.endpoints.values()) if (takes(endpoint, false)) return endpoint;
  return tenant;
}

/** Whether the tenant's own secret is about to sign for the first time. */
export const mustKeepSecret = (tenant: Tenant): boolean => !tenant.signsUrls && urlSigner(tenant) === tenant;

/** Stores that the tenant's own secret signs, unless an endpoint has been added meanwhile. */
export function keepSecret({ store, tenantCache }: { store: Store; tenantCache: TenantCache }, key: number) {
  return store.write(async (transaction) => {
    if (!mustKeepSecret(await tenantCache.locked(transaction, key))) return;
    for (const row of await tenantsByKey(transaction, [key])) updateTenant(transaction, { ...row, signsUrls: true });
  });
}
