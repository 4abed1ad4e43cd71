import type { Context } from '../../context.js';
import { firstKeyAt } from '../../core/ids.js';
import { documentTermsOf } from '../../dialects/scrub.js';
import { withoutPersonalData } from '../../payments/kinds.js';
import { deleteOldCallbacks } from '../../store/callbacks.js';
import { deleteEmptyOrigins, deleteOldActivity } from '../../store/counters.js';
import { deleteExpiredCredentials } from '../../store/credentials.js';
import { deleteDeliveries, deliveriesOfEvents } from '../../store/deliveries.js';
import { deleteEvents, eventsByKey, oldEvents, tenantsWithEventsUntil } from '../../store/events.js';
import { deleteOldIdempotencyKeys } from '../../store/idempotency.js';
import { eraseOldPix } from '../../store/pix.js';
import { deleteOldReplayJobs } from '../../store/replay-jobs.js';
import {
  addTerms,
  deleteTerms,
  eventRefsOf,
  resourcesWithOldPersonalData,
  saveScrubbedResources,
  withPersonalDataBefore,
} from '../../store/resources.js';
import { withinBytes } from '../../store/sql/within-bytes.js';
import type { Transaction } from '../../store/transaction.js';

/** Bounds how long a report waits behind one batch. */
const BATCH = 30;
/** Deleting an event deletes a delivery for each endpoint, so a tenant with many endpoints gets smaller batches. */
const DELIVERIES_IN_BATCH = 200;

/**
 * Looks at the tenant's next old events, and deletes those whose deliveries all finished before `before`. Gives the
 * key to go on after, or nothing at the end.
 */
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
  return events[limit - 1]?.key;
}

async function scrubOldPayments(transaction: Transaction, before: number, limit: number): Promise<number> {
  const refs = withinBytes(await resourcesWithOldPersonalData(transaction, before, limit));
  await transaction.lockTenants(refs.map(({ tenant }) => tenant));
  const resources = await withPersonalDataBefore(transaction, refs, before);
  // An event may outlive its payment's personal fields. It gets search terms of its own, so that an erasure finds it.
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
  for (const step of [
    scrubOldPayments,
    eraseOldPix,
    deleteOldCallbacks,
    deleteOldIdempotencyKeys,
    deleteExpiredCredentials,
    deleteOldReplayJobs,
    deleteOldActivity,
    deleteEmptyOrigins,
  ]) {
    while ((await store.write((transaction) => step(transaction, before, BATCH))) > 0) yield;
  }
}
