import type { Context } from '../../context.js';
import { unique } from '../../core/collections.js';
import { SECOND_MS } from '../../core/time.js';
import { type Alert, raiseAlerts } from '../../publishing/alerts.js';
import { providersWithNewUnread, takeUnreadToAlert } from '../../store/callbacks.js';
import { lockProvider, type ProviderRow, providersWithNewRejections, updateProvider } from '../../store/providers.js';
import type { Transaction } from '../../store/transaction.js';

async function sumUpRejected(transaction: Transaction, provider: ProviderRow): Promise<Alert[]> {
  const { id, name, rejectedCallbacks, alertedRejections } = provider;
  if (rejectedCallbacks === alertedRejections) return [];
  await updateProvider(transaction, id, { alertedRejections: rejectedCallbacks, rejectedAlertAt: transaction.now });
  return [{ type: 'provider.rejected', data: { provider: id, name, count: rejectedCallbacks - alertedRejections } }];
}

/** How far the summing up of a provider's unread callbacks has come. */
interface UnreadSum {
  dueBy: number;
  count: number;
}

/**
 * Many or large callbacks take several commits, and this gives the sum to go on with. The last one raises the alert, so
 * a crash can lower its count, but cannot lose it.
 */
async function sumUpUnread(
  transaction: Transaction,
  { id, name }: ProviderRow,
  sum: UnreadSum,
): Promise<{ alerts: Alert[]; next?: UnreadSum }> {
  const { taken, hasMore } = await takeUnreadToAlert(transaction, id, sum.dueBy);
  const [example] = taken;
  const count = sum.count + taken.length;
  if (!example) return { alerts: [] };
  if (hasMore) return { alerts: [], next: { ...sum, count } };
  await updateProvider(transaction, id, { unreadAlertAt: transaction.now });
  const data = { provider: id, name, count, callbackId: example.id, reason: example.reason };
  return { alerts: [{ type: 'callback.unread', data }] };
}

/** A provider's first rejected or unread callback raises its alert at once. Those that follow are summed up. */
export async function alertAboutCallbacks({
  store,
  tenantCache,
  clock,
  config,
}: Pick<Context, 'store' | 'tenantCache' | 'clock' | 'config'>): Promise<void> {
  const alertedBefore = clock.now() - config.alerts.callbacksEverySeconds * SECOND_MS;
  const due = await Promise.all([
    providersWithNewRejections(store.reader, alertedBefore),
    providersWithNewUnread(store.reader, clock.now(), alertedBefore),
  ]);
  for (const id of unique(due.flat())) {
    for (let next: UnreadSum | undefined = { dueBy: clock.now(), count: 0 }; next; ) {
      const sum: UnreadSum = next;
      next = await store.write(async (transaction) => {
        // Another server may have raised them meanwhile.
        const provider = await lockProvider(transaction, id);
        if (!provider) return undefined;
        const rejected = provider.rejectedAlertAt <= alertedBefore ? await sumUpRejected(transaction, provider) : [];
        const unread =
          provider.unreadAlertAt <= alertedBefore ? await sumUpUnread(transaction, provider, sum) : undefined;
        await raiseAlerts(transaction, tenantCache, [...rejected, ...(unread?.alerts ?? [])]);
        return unread?.next;
      });
    }
  }
}
