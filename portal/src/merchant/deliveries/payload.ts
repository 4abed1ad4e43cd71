import type { Delivery } from '../../api/types';
import { formatMoney } from '../../lib/format';

interface Priced {
  amount?: unknown;
  amount_cents?: unknown;
  currency?: unknown;
  data?: Priced | null;
  object?: Priced | null;
}

/** The payment's amount, wherever its dialect keeps it. An operator's own event may hold anything under those names. */
export function amountOf({ payload, resourceId }: Delivery): string | undefined {
  if (!resourceId) return undefined;
  const body = payload as Priced;
  for (const holder of [body.data?.object, body.data, body]) {
    const cents = holder?.amount ?? holder?.amount_cents;
    if (typeof cents === 'number')
      return formatMoney(
        cents,
        typeof holder?.currency === 'string' && /^[A-Z]{3}$/.test(holder.currency) ? holder.currency : 'BRL',
      );
  }
  return undefined;
}
