import type { Context } from '../../context.js';
import { groupBy } from '../../core/collections.js';
import { reportSetAside } from '../../core/report-error.js';
import { EventDeliveries, movableAtOnce } from '../../delivery/event-deliveries.js';
import { isolate } from '../../delivery/isolate.js';
import { requeued } from '../../delivery/transitions.js';
import { deleteAdoptions, dueReturns } from '../../store/adoptions.js';
import { changeDeliveries, lockDeliveries } from '../../store/deliveries.js';
import type { RowRef } from '../../store/resources.js';

type Parts = Pick<Context, 'store' | 'tenantCache' | 'clock' | 'log' | 'metrics'>;

const CHUNK = 200;

function returnToOwners({ store, tenantCache }: Parts, tenantKey: number, due: RowRef[]): Promise<void> {
  return store.write(async (transaction) => {
    const tenant = await tenantCache.locked(transaction, tenantKey);
    const refs = due.slice(0, movableAtOnce(tenant));
    // One that has been replayed since, or has passed retention, is only forgotten.
    const adopted = (await lockDeliveries(transaction, refs)).filter(
      ({ cancelReason }) => cancelReason === 'ENDPOINT_REPLACED',
    );
    const others = await EventDeliveries.load(transaction, tenant, adopted);
    const changes = adopted.flatMap((before) =>
      others.isStillWanted(before) && !others.hasTwin(before, { deliveredToo: true })
        ? { before, after: others.noted(requeued(before, transaction.now, tenant.version)) }
        : [],
    );
    changeDeliveries(transaction, changes);
    deleteAdoptions(transaction, refs);
  });
}

/**
 * Queues adopted deliveries again for the endpoint that lost them, if it still takes them. The endpoint that adopted
 * them may be only a logger, and a shop that was down for a moment must not miss a payment. Tells whether there is more.
 */
export async function returnAdopted(parts: Parts): Promise<boolean> {
  const due = await dueReturns(parts.store.reader, parts.clock.now(), CHUNK);
  for (const [tenant, refs] of groupBy(due, (ref) => ref.tenant)) {
    await isolate(
      refs,
      (some) => returnToOwners(parts, tenant, some),
      async (ref, error) => {
        reportSetAside(parts, 'delivery', error, { tenantKey: tenant, deliveryKey: ref.key });
        await parts.store.write((transaction) => deleteAdoptions(transaction, [ref]));
      },
    );
  }
  return due.length > 0;
}
