import type { DeliveryStatus } from '../../api/types';
import { t } from '../../i18n';
import { periodOf } from '../../lib/format';
import { changeQuery } from '../../lib/router';
import type { Query } from '../../lib/url';
import type { Mode } from '../../ui/Mode';

export const STATUSES: DeliveryStatus[] = ['DELIVERED', 'FAILED', 'CANCELLED', 'PENDING', 'PROCESSING'];

export const statusNames = (): Record<DeliveryStatus, string> => ({
  DELIVERED: t('Delivered|plural'),
  FAILED: t('Failing'),
  CANCELLED: t('Cancelled|plural'),
  PENDING: t('Pending|plural'),
  PROCESSING: t('Sending'),
});

/** New filters start at the first page. */
export const changeFilters = (changes: Query): void => changeQuery({ ...changes, offset: null });

/** As they stand in the page's URL. `from` and `to` are days in the viewer's zone. */
export type Filters = Record<'q' | 'eventType' | 'endpointId' | 'from' | 'to', string> & {
  status: DeliveryStatus | '';
  mode: Mode | '';
};

export function readFilters(query: Record<string, string | undefined>): Filters {
  const { q = '', eventType = '', endpointId = '', from = '', to = '' } = query;
  const status = STATUSES.find((known) => known === query.status?.toUpperCase()) ?? '';
  const mode = query.mode === 'live' || query.mode === 'test' ? query.mode : '';
  return { status, mode, q: q.trim(), eventType, endpointId, from, to };
}

/** The same filters as the API takes them, without the empty ones. */
export function apiFilters({ from, to, ...rest }: Filters): Record<string, string> {
  return Object.fromEntries(Object.entries({ ...rest, ...periodOf(from, to) }).filter(([, value]) => value));
}
