import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, useContext } from 'react';
import { CALM_MS, LIVE_MS, useRead } from '../api/queries';
import type { Account, CatalogEntry, EndpointActivity, EndpointList, Overview, Stats } from '../api/types';

export const AccountContext = createContext<Account | null>(null);

export function useAccount(): Account {
  return useContext(AccountContext) as Account;
}

export function useEndpoints(): UseQueryResult<EndpointList> {
  return useRead('/v1/webhooks/endpoints', { refreshMs: CALM_MS });
}

export function useCatalog(): UseQueryResult<CatalogEntry[]> {
  return useRead('/v1/webhooks/event-catalog');
}

export function useStats(): UseQueryResult<Stats> {
  return useRead('/v1/webhooks/stats', { refreshMs: LIVE_MS });
}

export function useOverview(hours = 24): UseQueryResult<Overview> {
  return useRead(`/v1/webhooks/overview?hours=${hours}`, { refreshMs: CALM_MS, keepPrevious: true });
}

/** One endpoint's last 24 hours and its queue. */
export function useActivity(endpointId: string | undefined): EndpointActivity | undefined {
  return useOverview().data?.endpoints.find(({ id }) => id === endpointId);
}
