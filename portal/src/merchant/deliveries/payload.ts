import type { Delivery } from '../../api/types';
import { formatMoney } from '../../lib/format';

interface Priced {
  amount?: unknown;
  amount_cents?: unknown;
  currency?: unknown;
  refund?: Priced | null;
  data?: Priced | null;
  object?: Priced | null;
}

/** The money that the event is about, wherever a built-in dialect keeps it: a refund's own amount, or the payment's. */
export function amountOf({ payload, resourceId }: Delivery): string | undefined {
  // An operator's own event may hold anything under these names.
  if (!resourceId) return undefined;
  const body = payload as Priced;
  for (const holder of [body.data?.object, body.data, body]) {
    const cents = holder?.refund?.amount ?? holder?.amount ?? holder?.amount_cents;
    const currency = String(holder?.currency);
    if (typeof cents === 'number') return formatMoney(cents, /^[A-Z]{3}$/.test(currency) ? currency : 'BRL');
  }
  return undefined;
}
