import type { Context } from '../../context.js';
import { StoreUnavailable } from '../../core/errors.js';
import { reportSetAside } from '../../core/report-error.js';
import { movableAtOnce } from '../../delivery/event-deliveries.js';
import { followSettings, isOvertaken } from '../../delivery/follow-settings.js';
import type { TenantCache } from '../../delivery/tenant-cache.js';
import { changeDeliveries, type Delivery, failedAfter, lockDeliveries } from '../../store/deliveries.js';
import { type EndpointRow, findEndpoint, saveSettlement, settlingEndpoints } from '../../store/endpoints.js';
import { type QueuePlace, queuedInLane, START_OF_LANE } from '../../store/queue.js';
import type { RowRef } from '../../store/resources.js';
import type { Transaction } from '../../store/transaction.js';

/**
 * After an endpoint changes, the deliveries that this affects are gone through in chunks, which is called settling.
 * Each field is a pass that has not finished, with the place that it has reached.
 */
export interface Settlement {
  /** Over its own queued deliveries. */
  own?: QueuePlace;
  /** Over the tenant's FAILED deliveries, which it may adopt. */
  failing?: { afterKey: number };
}

/** Bounds how long a report waits behind one chunk. */
const BACKGROUND_CHUNK = 100;

export const WALK_OWN: Settlement = { own: START_OF_LANE };
export const WALK_FAILING: Settlement = { failing: { afterKey: 0 } };

/** A pass can be repeated without harm, so one whose place cannot be read starts again. */
function storedSettlement({ settlement }: EndpointRow): Settlement {
  try {
    const { own, failing }: Settlement = JSON.parse(settlement ?? '{}');
    // A database of format 1 may hold a place that names no track.
    return { own: own && (own.track === undefined ? START_OF_LANE : own), failing };
  } catch {
    return { ...WALK_OWN, ...WALK_FAILING };
  }
}

async function follow(
  transaction: Transaction,
  tenantCache: TenantCache,
  tenantKey: number,
  refs: RowRef[],
): Promise<void> {
  if (refs.length === 0) return;
  const tenant = await tenantCache.locked(transaction, tenantKey);
  // A delivery in flight is left alone: the change applies to it if its attempt fails.
  const overtaken = (await lockDeliveries(transaction, refs)).filter(
    (delivery) => delivery.dueAt !== null && delivery.lease === null && isOvertaken(tenant, delivery),
  );
  const followed = await followSettings(transaction, tenant, overtaken);
  changeDeliveries(
    transaction,
    overtaken.map((before, at) => ({ before, after: followed[at] as Delivery })),
  );
}

/** Applies the endpoint's changes to the next `chunk` deliveries. The passes in `started` begin anew. Gives its new row. */
export async function settle(
  transaction: Transaction,
  tenantCache: TenantCache,
  endpoint: EndpointRow,
  chunk: number,
  started: Settlement = {},
): Promise<EndpointRow> {
  const { tenant, key: lane } = endpoint;
  let { own, failing }: Settlement = { ...storedSettlement(endpoint), ...started };
  // Each pass reads one row more than it takes, to know whether it has ended.
  let room = chunk;
  if (own) {
    const queued = await queuedInLane(transaction, { tenant, lane, after: own, limit: room + 1 });
    const last = queued.length > room ? queued[room - 1] : undefined;
    await follow(transaction, tenantCache, tenant, queued.slice(0, room));
    own = last && { track: last.track, dueAt: last.dueAt, key: last.key };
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

/** Settles one chunk for each of up to 20 endpoints. One that fails holds up no other. Tells whether there may be more to do. */
export async function settleInBackground(
  context: Pick<Context, 'store' | 'tenantCache' | 'log' | 'metrics'>,
): Promise<boolean> {
  const { store, tenantCache } = context;
  let wentAhead = false;
  for (const { tenant, id } of await settlingEndpoints(store.reader, 20)) {
    try {
      await store.write(async (transaction) => {
        const chunk = Math.min(BACKGROUND_CHUNK, movableAtOnce(await tenantCache.locked(transaction, tenant)));
        const endpoint = await findEndpoint(transaction, tenant, id);
        if (endpoint) await settle(transaction, tenantCache, endpoint, chunk);
      });
      wentAhead = true;
    } catch (error) {
      if (error instanceof StoreUnavailable) throw error;
      reportSetAside(context, 'endpoint', error, { tenantKey: tenant, endpoint: id });
    }
  }
  return wentAhead;
}
