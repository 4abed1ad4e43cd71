import type { Context } from '../../context.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { urlSigner } from '../../delivery/url-secret.js';
import { type DeliveryChange, watchDeliveries } from '../../store/deliveries.js';
import { RolledBack, resultOfDryRun } from '../../store/rolled-back.js';
import type { Store } from '../../store/store.js';
import type { Transaction } from '../../store/transaction.js';

type Effect = 'requeued' | 'moved' | 'cancelled' | 'adopted';

export interface Preview extends Record<Effect, number> {
  more: boolean;
  changesWebhookUrlSecret: boolean;
}

function effectOf({ before, after }: DeliveryChange): Effect | undefined {
  if (after.status === before.status) return undefined;
  if (after.status !== 'CANCELLED') return 'requeued';
  if (after.cancelReason === 'ENDPOINT_REPLACED') return 'adopted';
  return after.supersededBy ? 'moved' : 'cancelled';
}

function signingEndpoint(tenant: Tenant): number | undefined {
  const signer = urlSigner(tenant);
  return signer === tenant ? undefined : signer.key;
}

/**
 * What an endpoint change would do. The change itself runs, on a store whose transaction is rolled back, so the preview
 * has the same checks and the same rules, and cannot drift from them.
 */
export async function previewChange(
  context: Context,
  tenant: number,
  change: (context: Context) => Promise<unknown>,
): Promise<Preview> {
  const { store, tenantCache } = context;
  const write = (work: (transaction: Transaction) => Promise<{ settlement?: string | null; settling?: boolean }>) =>
    store.write(async (transaction) => {
      const counts = { requeued: 0, moved: 0, cancelled: 0, adopted: 0 };
      watchDeliveries(transaction, (changes) => {
        for (const effect of changes.map(effectOf)) if (effect) counts[effect]++;
      });
      const signedBefore = signingEndpoint(await tenantCache.locked(transaction, tenant));
      const changed = await work(transaction);
      const signedAfter = signingEndpoint(await tenantCache.locked(transaction, tenant));
      throw new RolledBack<Preview>({
        ...counts,
        more: Boolean(changed.settling ?? changed.settlement),
        // The account's secret gives way to an endpoint's only if it has never signed, so nobody relies on it then.
        changesWebhookUrlSecret: signedBefore !== undefined && signedAfter !== signedBefore,
      });
    });
  const rollingBack: Store = Object.assign(Object.create(store), { write });
  return resultOfDryRun(change({ ...context, store: rollingBack }));
}
