import type { Context } from '../../context.js';
import { getOrAdd } from '../../core/collections.js';
import { addToBalance, type Balance, emptyBalance } from '../../payments/ledger/standing.js';
import { type PixPosition, sumPix } from '../../store/pix-listing.js';
import { type PixQuery, periodOf, tenantIdsOf } from './listing.js';

export interface Reconciliation extends Balance {
  rows: (Balance & { provider: string; tenant: string | null })[];
}

/** Few enough for one read to take milliseconds, so that other reads get their turn in between. */
const STEP = 5000;

/** Says where every cent is of the Pix that were paid in a period. Each Pix is read once, so the sums always agree. */
export async function reconcile(
  { store: { reader } }: Pick<Context, 'store'>,
  query: Pick<PixQuery, 'since' | 'until'>,
): Promise<Reconciliation> {
  const period = periodOf(query);
  const all = emptyBalance();
  const rows = new Map<string, Balance & { provider: string; tenant: number | null }>();
  let after: PixPosition | undefined;
  do {
    const { totals, last } = await sumPix(reader, period, after, STEP);
    for (const total of totals) {
      const { provider, tenant } = total;
      addToBalance(all, total);
      addToBalance(
        getOrAdd(rows, `${provider} ${tenant}`, () => ({ provider, tenant, ...emptyBalance() })),
        total,
      );
    }
    after = last;
  } while (after);

  const ids = await tenantIdsOf(reader, [...rows.values()]);
  const named = [...rows.values()].map((row) => ({ ...row, tenant: ids.get(row.tenant) ?? null }));
  const inOrder = named.sort(
    (a, b) => a.provider.localeCompare(b.provider) || (a.tenant ?? '').localeCompare(b.tenant ?? ''),
  );
  return { ...all, rows: inOrder };
}
