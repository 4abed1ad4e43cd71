import type { Context } from '../../context.js';
import { firstKeyAt } from '../../core/ids.js';
import { HOUR_MS } from '../../core/time.js';
import { documentTermsOf } from '../../dialects/scrub.js';
import { withoutPersonalData } from '../../payments/kinds.js';
import { deleteOldActivity } from '../../store/counters.js';
import { deleteExpiredCredentials } from '../../store/credentials.js';
import { deleteDeliveries, deliveriesOfEvents } from '../../store/deliveries.js';
import { deleteEvents, eventsByKey, oldEvents, tenantsWithEventsUntil } from '../../store/events.js';
import { deleteOldIdempotencyKeys } from '../../store/idempotency.js';
import { eraseOldPix } from '../../store/pix.js';
import {
  addTerms,
  deleteTerms,
  eventRefsOf,
  resourcesWithOldPersonalData,
  saveScrubbedResources,
  withPersonalDataBefore,
} from '../../store/resources.js';
import type { Transaction } from '../../store/transaction.js';

/** Bounds how long a report waits behind one batch. */
const BATCH = 100;
/** An event takes a delivery for each endpoint with it. */
const DELIVERIES_IN_BATCH = 400;

/** Deletes the tenant's next old events whose deliveries all finished before `before`. Gives where to go on, if anywhere. */
async function deleteOldEvents(
  transaction: Transaction,
  { tenant, afterKey, limit }: { tenant: number; afterKey: number; limit: number },
  before: number,
): Promise<number | undefined> {
  await transaction.lockTenants([tenant]);
  const events = await oldEvents(transaction, { tenant, afterKey, untilKey: firstKeyAt(before), limit });
  const deliveries = await deliveriesOfEvents(transaction, events);
  const kept = new Set(
    deliveries.filter(({ finishedAt }) => finishedAt === null || finishedAt > before).map(({ event }) => event),
  );
  const gone = events.filter(({ key }) => !kept.has(key));
  deleteDeliveries(
    transaction,
    deliveries.filter(({ event }) => !kept.has(event)),
  );
  deleteEvents(transaction, gone);
  deleteTerms(transaction, gone);
  if (afterKey === 0) deleteOldActivity(transaction, tenant, Math.floor(before / HOUR_MS));
  return events[limit - 1]?.key;
}

async function scrubOldPayments(transaction: Transaction, before: number, limit: number): Promise<number> {
  const refs = await resourcesWithOldPersonalData(transaction, before, limit);
  await transaction.lockTenants(refs.map(({ tenant }) => tenant));
  const resources = await withPersonalDataBefore(transaction, refs, before);
  // An event that is still kept must stay within an erasure's reach.
  const events = await eventsByKey(transaction, resources.flatMap(eventRefsOf));
  addTerms(
    transaction,
    events.map((event) => ({ ...event, terms: documentTermsOf(event) })),
  );
  saveScrubbedResources(
    transaction,
    resources.map((resource) => ({ ...resource, payment: withoutPersonalData(resource.payment) })),
  );
  return refs.length;
}

/** One sweep over all that has passed retention. It yields after each batch, so that its caller can stop it. */
export async function* sweep({
  store,
  tenantCache,
  clock,
  config,
}: Pick<Context, 'store' | 'tenantCache' | 'clock' | 'config'>): AsyncGenerator<void> {
  const before = clock.now() - config.retentionMs;
  for (const tenant of await tenantsWithEventsUntil(store.reader, firstKeyAt(before))) {
    const { endpoints } = await tenantCache.current(tenant);
    const limit = Math.min(BATCH, Math.ceil(DELIVERIES_IN_BATCH / Math.max(1, endpoints.size)));
    for (let cursor: number | undefined = 0; cursor !== undefined; ) {
      const afterKey: number = cursor;
      cursor = await store.write((transaction) => deleteOldEvents(transaction, { tenant, afterKey, limit }, before));
      yield;
    }
  }
  for (const step of [scrubOldPayments, eraseOldPix, deleteOldIdempotencyKeys, deleteExpiredCredentials]) {
    while ((await store.write((transaction) => step(transaction, before, BATCH))) === BATCH) yield;
  }
}
