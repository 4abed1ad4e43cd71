import { groupBy } from '../../../core/collections.js';
import { deliveriesTo, namesFor } from '../../../delivery/fan-out.js';
import { filterSubjects, hasPassedFilter, passesFilter } from '../../../delivery/options/filter.js';
import type { Endpoint, Tenant } from '../../../delivery/tenant-cache.js';
import { requeued } from '../../../delivery/transitions.js';
import { addDeliveries, changeDeliveries, type Delivery, deliveriesOfEvents } from '../../../store/deliveries.js';
import type { Reader } from '../../../store/driver.js';
import { eventsByKey, type StoredEvent } from '../../../store/events.js';
import { TRACK } from '../../../store/queue.js';
import type { Transaction } from '../../../store/transaction.js';

interface Missing {
  event: StoredEvent;
  /** Its deliveries to the endpoint, which are all CANCELLED. */
  cancelled: Delivery[];
}

/** Those of the events that the endpoint takes, and has neither got nor queued. */
export async function missingEvents(
  reader: Reader,
  tenant: Tenant,
  endpoint: Endpoint,
  keys: number[],
): Promise<Missing[]> {
  const refs = keys.map((key) => ({ tenant: tenant.key, key }));
  const deliveriesOf = groupBy(await deliveriesOfEvents(reader, refs), ({ event }) => event);
  // A delivery with a URL of its own shows that the payment has a `webhook_url`, which replaces the endpoints.
  const rulesOut = ({ lane, status, url }: Delivery) =>
    url !== null || (lane === endpoint.key && status !== 'CANCELLED');
  const unsent = await eventsByKey(
    reader,
    refs.filter(({ key }) => !deliveriesOf.get(key)?.some(rulesOut)),
  );
  const subscribed = unsent.filter((event) => namesFor(endpoint, event).length > 0);
  const subjects = await filterSubjects(reader, tenant, subscribed);
  return subscribed
    .map((event) => ({
      event,
      cancelled: deliveriesOf.get(event.key)?.filter(({ lane }) => lane === endpoint.key) ?? [],
    }))
    .filter(
      ({ event, cancelled }) =>
        cancelled.some((each) => hasPassedFilter(endpoint, each)) || passesFilter(endpoint, subjects.get(event.key)),
    );
}

/** Queues the events that are still missing, under the tenant's lock, and gives how many those were. */
export async function recoverEvents(
  transaction: Transaction,
  tenant: Tenant,
  lane: number,
  keys: number[],
): Promise<number> {
  const endpoint = tenant.endpoints.get(lane);
  if (!endpoint) return 0;
  const missing = await missingEvents(transaction, tenant, endpoint, keys);
  const [added, revived]: [Delivery[], Delivery[]] = [[], []];
  for (const { event, cancelled } of missing) {
    for (const fresh of deliveriesTo(transaction, tenant, event, [endpoint], TRACK.bulk)) {
      // A cancelled delivery goes again under its own id, as in a replay, since the receiver may have seen that id.
      const earlier = cancelled.find(({ name }) => name === fresh.name);
      if (earlier) revived.push(earlier);
      else added.push(fresh);
    }
  }
  addDeliveries(transaction, added);
  changeDeliveries(
    transaction,
    revived.map((before) => ({ before, after: requeued(before, transaction.now, tenant.version) })),
  );
  return missing.length;
}
