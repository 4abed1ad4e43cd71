import type { Context } from '../../context.js';
import { type AuditChanges, changesBetween } from '../../core/audit.js';
import { type Caller, shareOf } from '../../core/caller.js';
import { pageOf, requireCursor } from '../../core/cursor.js';
import { ApiError } from '../../core/errors.js';
import type { DeliveryStatus } from '../../core/vocabulary.js';
import { EventDeliveries, movableAtOnce } from '../../delivery/event-deliveries.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { cancelled, requeued } from '../../delivery/transitions.js';
import { recordAudit } from '../../store/audit.js';
import {
  changeDeliveries,
  type Delivery,
  type DeliveryChange,
  lockDeliveries,
  publicStatus,
} from '../../store/deliveries.js';
import type { Transaction } from '../../store/transaction.js';
import { readDeliveryView, visibleDelivery } from './deliveries.js';
import { type AskedFilter, matchingDeliveries, resolveFilter } from './filter.js';

interface Replay {
  /** The delivery itself if it was queued again, or else the first new one that was made for another endpoint. */
  queued: Delivery;
  /** The replayed delivery's own next state. */
  after: Delivery;
}

const REPLAYABLE: DeliveryStatus[] = ['FAILED', 'CANCELLED'];
/** A replay can make a delivery for each endpoint, so a page ends early once it has made this many. */
const MAX_NEW_DELIVERIES = 5000;

/** DELIVERED deliveries go again only when that status is asked for, and superseded ones only when their endpoint is. */
export const replayRules = ({ status, endpointId }: AskedFilter) => ({
  statuses: status ? [status] : REPLAYABLE,
  withSuperseded: Boolean(endpointId),
});

/** A replay's filter for the audit trail. What was searched for may be a person's document or name. */
export const auditedFilter = ({ q, externalId, ...filter }: AskedFilter): AuditChanges =>
  changesBetween({}, { ...filter, q: q && '***', externalId: externalId && '***' });

function replayOne(
  tenant: Tenant,
  caller: Pick<Caller, 'onlyTests'>,
  eventDeliveries: EventDeliveries,
  delivery: Delivery,
  now: number,
): Replay | undefined {
  const options = { deliveredToo: delivery.status !== 'DELIVERED' };
  const own = tenant.endpoints.get(delivery.lane);
  const isDeleted = own === undefined;
  const takesEvent = own !== undefined && eventDeliveries.takesEvent(own, delivery);
  const others = takesEvent
    ? [own]
    : [...tenant.endpoints.values()].filter(({ mode }) => !caller.onlyTests || mode === 'test');
  if (delivery.url !== null || eventDeliveries.isStillWanted(delivery)) {
    if (eventDeliveries.hasTwin(delivery, options)) return undefined;
    const after = eventDeliveries.noted(requeued(delivery, now, tenant.version));
    return { queued: after, after };
  }
  const [queued] = eventDeliveries.handOn(delivery, others, options);
  if (!queued) return undefined;
  if (delivery.status === 'DELIVERED') return { queued, after: delivery };
  const reason =
    delivery.status === 'CANCELLED' ? delivery.cancelReason : isDeleted ? 'ENDPOINT_DELETED' : 'ENDPOINT_INACTIVE';
  return { queued, after: eventDeliveries.noted(cancelled(delivery, now, reason, queued)) };
}

/** Replays locked deliveries in order, and gives what it queued for each. The list is shorter if it ended early. */
export async function replayLocked(
  transaction: Transaction,
  tenant: Tenant,
  caller: Pick<Caller, 'onlyTests'>,
  deliveries: Delivery[],
  statuses: DeliveryStatus[],
) {
  const eventDeliveries = await EventDeliveries.load(transaction, tenant, deliveries);
  const changes: DeliveryChange[] = [];
  const queued: (Delivery | undefined)[] = [];
  for (const before of deliveries) {
    if (eventDeliveries.addedCount >= MAX_NEW_DELIVERIES) break;
    const status = publicStatus(before);
    // It matched when it was found, and may have failed or run out of attempts since.
    const mayGo = REPLAYABLE.includes(status) || (status === 'DELIVERED' && statuses.includes(status));
    const replay = mayGo ? replayOne(tenant, caller, eventDeliveries, before, transaction.now) : undefined;
    if (replay && replay.after !== before) changes.push({ before, after: replay.after });
    queued.push(replay?.queued);
  }
  eventDeliveries.save();
  changeDeliveries(transaction, changes);
  return queued;
}

export function replayDelivery(
  { store, tenantCache }: Pick<Context, 'store' | 'tenantCache'>,
  caller: Caller,
  id: string,
) {
  return store.writeFor(shareOf(caller), async (transaction) => {
    const tenant = await tenantCache.locked(transaction, caller.tenant);
    const deliveries = await lockDeliveries(transaction, [await visibleDelivery(transaction, caller, id)]);
    const status = deliveries.map(publicStatus).find((each) => !REPLAYABLE.includes(each));
    if (status)
      throw new ApiError(
        400,
        'NOT_REPLAYABLE',
        `Only a FAILED or CANCELLED delivery can be replayed, and this one is ${status}`,
      );
    const [queued] = await replayLocked(transaction, tenant, caller, deliveries, REPLAYABLE);
    if (!queued) {
      throw new ApiError(
        400,
        'NOWHERE_TO_REPLAY',
        'No active endpoint that subscribes to this event lacks it. Create or reactivate one.',
      );
    }
    const target = id.toLowerCase();
    const changes = changesBetween(
      { id: target, status: deliveries[0]?.status },
      { id: queued.id, status: queued.status },
    );
    const test = caller.onlyTests || tenant.endpoints.get(deliveries[0]?.lane ?? 0)?.mode === 'test';
    recordAudit(transaction, caller.actor, { action: 'delivery.replayed', tenant: tenant.key, target, test, changes });
    return readDeliveryView(transaction, tenant.brand, queued);
  });
}

export async function replayMatching(
  context: Context,
  caller: Caller,
  { limit: askedLimit = 50, cursor, ...asked }: AskedFilter & { limit?: number; cursor?: string },
) {
  const { store, tenantCache } = context;
  const afterKey = requireCursor(cursor) ?? -1;
  const limit = Math.min(askedLimit, movableAtOnce(await tenantCache.current(caller.tenant)));
  const { statuses, withSuperseded } = replayRules(asked);
  const filter = await resolveFilter(context, caller, { match: 'exact', ...asked });
  const range = { fromKey: Math.max(filter.fromKey, afterKey + 1), oldestFirst: true, limit: limit + 1 };
  const withoutSuperseded = withSuperseded ? undefined : true;
  // A long search must not hold the tenant's lock, so it runs first, and each delivery is checked again under the lock.
  const found = await Promise.all(
    statuses.map((status) => matchingDeliveries(store.reader, { ...filter, ...range, status, withoutSuperseded })),
  );
  const refs = [...new Map(found.flat().map((ref) => [ref.key, ref])).values()].sort((a, b) => a.key - b.key);

  return store.writeFor(shareOf(caller), async (transaction) => {
    const tenant = await tenantCache.locked(transaction, caller.tenant);
    const locked = await lockDeliveries(transaction, refs.slice(0, limit));
    const deliveries = locked.filter(({ supersededBy }) => !withoutSuperseded || supersededBy === null);
    const queued = await replayLocked(transaction, tenant, caller, deliveries, statuses);
    const replayed = queued.filter(Boolean).length;
    const changes = { ...auditedFilter(asked), ...changesBetween({}, { replayed }) };
    const audited = { tenant: tenant.key, target: null, test: caller.onlyTests, changes };
    recordAudit(transaction, caller.actor, { action: 'deliveries.replayed', ...audited });
    const { nextCursor } = queued.length < deliveries.length ? pageOf(deliveries, queued.length) : pageOf(refs, limit);
    return { replayed, skipped: queued.length - replayed, nextCursor };
  });
}
