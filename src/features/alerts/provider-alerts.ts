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

async function sumUpUnread(transaction: Transaction, { id, name }: ProviderRow): Promise<Alert[]> {
  const unread = await takeUnreadToAlert(transaction, id);
  const [example] = unread;
  if (!example) return [];
  await updateProvider(transaction, id, { unreadAlertAt: transaction.now });
  const data = { provider: id, name, count: unread.length, callbackId: example.id, reason: example.reason };
  return [{ type: 'callback.unread', data }];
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
    await store.write(async (transaction) => {
      // Another server may have raised them meanwhile.
      const provider = await lockProvider(transaction, id);
      if (!provider) return;
      await raiseAlerts(transaction, tenantCache, [
        ...(provider.rejectedAlertAt <= alertedBefore ? await sumUpRejected(transaction, provider) : []),
        ...(provider.unreadAlertAt <= alertedBefore ? await sumUpUnread(transaction, provider) : []),
      ]);
    });
  }
}
