import type { Context } from '../../context.js';
import { movableAtOnce } from '../../delivery/event-deliveries.js';
import { followSettings, isOvertaken } from '../../delivery/follow-settings.js';
import type { TenantCache } from '../../delivery/tenant-cache.js';
import { changeDeliveries, type Delivery, failedAfter, lockDeliveries } from '../../store/deliveries.js';
import { type EndpointRow, findEndpoint, saveSettlement, settlingEndpoints } from '../../store/endpoints.js';
import { queuedInLane } from '../../store/queue.js';
import type { RowRef } from '../../store/resources.js';
import type { Transaction } from '../../store/transaction.js';

/** The walks that an endpoint's changes still need, each with how far it has come. */
export interface Settlement {
  /** Over its own queued deliveries. */
  own?: { afterDueAt: number; afterKey: number };
  /** Over the tenant's FAILED deliveries, which it may adopt. */
  failing?: { afterKey: number };
}

/** Bounds how long a report waits behind one chunk. */
const BACKGROUND_CHUNK = 200;

export const WALK_OWN: Settlement = { own: { afterDueAt: -1, afterKey: 0 } };
export const WALK_FAILING: Settlement = { failing: { afterKey: 0 } };

async function follow(
  transaction: Transaction,
  tenantCache: TenantCache,
  tenantKey: number,
  refs: RowRef[],
): Promise<void> {
  if (refs.length === 0) return;
  const tenant = await tenantCache.locked(transaction, tenantKey);
  // One in flight meets the change when its attempt fails.
  const overtaken = (await lockDeliveries(transaction, refs)).filter(
    (delivery) => delivery.dueAt !== null && delivery.lease === null && isOvertaken(tenant, delivery),
  );
  const followed = await followSettings(transaction, tenant, overtaken);
  changeDeliveries(
    transaction,
    overtaken.map((before, at) => ({ before, after: followed[at] as Delivery })),
  );
}

/** Has the next `chunk` deliveries follow the endpoint's changes. `started` walks begin anew. Gives the endpoint as it is then. */
export async function settle(
  transaction: Transaction,
  tenantCache: TenantCache,
  endpoint: EndpointRow,
  chunk: number,
  started: Settlement = {},
): Promise<EndpointRow> {
  const { tenant, key: lane } = endpoint;
  let { own, failing }: Settlement = { ...JSON.parse(endpoint.settlement ?? '{}'), ...started };
  // Each walk reads one row more than it takes, to know whether it has ended.
  let room = chunk;
  if (own) {
    const queued = await queuedInLane(transaction, { tenant, lane, ...own, limit: room + 1 });
    const last = queued.length > room ? queued[room - 1] : undefined;
    await follow(transaction, tenantCache, tenant, queued.slice(0, room));
    own = last && { afterDueAt: last.dueAt, afterKey: last.key };
    room -= queued.length;
  }
  if (failing && room > 0) {
    const failed = await failedAfter(transaction, { tenant, ...failing, limit: room + 1 });
    const last = failed.length > room ? failed[room - 1] : undefined;
    await follow(transaction, tenantCache, tenant, failed.slice(0, room));
    failing = last && { afterKey: last.key };
  }
  const settlement = own || failing ? JSON.stringify({ own, failing }) : null;
  if (settlement !== endpoint.settlement) saveSettlement(transaction, endpoint, settlement);
  return { ...endpoint, settlement };
}

/** One chunk for each of some settling endpoints. Tells whether any has more. */
export async function settleInBackground({
  store,
  tenantCache,
}: Pick<Context, 'store' | 'tenantCache'>): Promise<boolean> {
  const settling = await settlingEndpoints(store.reader, 20);
  for (const { tenant, id } of settling) {
    await store.write(async (transaction) => {
      const chunk = Math.min(BACKGROUND_CHUNK, movableAtOnce(await tenantCache.locked(transaction, tenant)));
      const endpoint = await findEndpoint(transaction, tenant, id);
      if (endpoint) await settle(transaction, tenantCache, endpoint, chunk);
    });
  }
  return settling.length > 0;
}
