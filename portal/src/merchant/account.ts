import { createContext, useContext } from 'react';
import { LIVE_MS, type Read, TenantContext, useRead } from '../api/queries';
import type { Account, CatalogEntry, EndpointActivity, EndpointList, Overview, Stats } from '../api/types';
import { withQuery } from '../lib/url';
import type { Mode } from '../ui/Mode';

export const AccountContext = createContext<Account | null>(null);

export function useAccount(): Account {
  return useContext(AccountContext) as Account;
}

/** Staff who may read a tenant's deliveries may replay them too, although they manage nothing. */
export function useCanReplay(): boolean {
  const isStaff = useContext(TenantContext) !== undefined;
  return useAccount().access.canManage || isStaff;
}

export function useEndpoints(): Read<EndpointList> {
  return useRead('/v1/webhooks/endpoints');
}

export function useCatalog(): Read<CatalogEntry[]> {
  return useRead('/v1/webhooks/event-catalog', { refreshMs: false });
}

export function useStats(mode: Mode): Read<Stats> {
  return useRead(withQuery('/v1/webhooks/stats', { mode }), { refreshMs: LIVE_MS });
}

/** The API counts the hour that has only begun, so it takes one more to cover the whole period. */
export function useOverview(hours = 24, mode?: string): Read<Overview> {
  return useRead(withQuery('/v1/webhooks/overview', { hours: hours + 1, mode }), { keepPrevious: true });
}

/** One endpoint's last 24 hours, live and test, and its queue. */
export function useActivity(endpointId: string | undefined): EndpointActivity | undefined {
  return useOverview(24, 'all').data?.endpoints.find(({ id }) => id === endpointId);
}
