import type { DeliveryStatus } from '../../api/types';

export const STATUSES: DeliveryStatus[] = ['DELIVERED', 'FAILED', 'CANCELLED', 'PENDING', 'PROCESSING'];

/** As they stand in the page's URL. `from` and `to` are days in the viewer's zone. */
export type Filters = Record<'q' | 'eventType' | 'endpointId' | 'from' | 'to', string> & {
  status: DeliveryStatus | '';
};

export function readFilters(query: Record<string, string | undefined>): Filters {
  const { q = '', eventType = '', endpointId = '', from = '', to = '' } = query;
  const status = STATUSES.find((known) => known === query.status?.toUpperCase()) ?? '';
  return { status, q: q.trim(), eventType, endpointId, from, to };
}

function instant(day: string, time: string): string {
  return (day && new Date(`${day}T${time}`).toJSON()) || '';
}

/** The same filters as the API takes them, without the empty ones. */
export function apiFilters({ from, to, ...rest }: Filters): Record<string, string> {
  const all = { ...rest, since: instant(from, '00:00:00.000'), until: instant(to, '23:59:59.999') };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}
