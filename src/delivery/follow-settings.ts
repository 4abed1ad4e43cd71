import { HOUR_MS } from '../core/time.js';
import { addAdoptions } from '../store/adoptions.js';
import type { Delivery } from '../store/deliveries.js';
import type { Transaction } from '../store/transaction.js';
import { EventDeliveries } from './event-deliveries.js';
import { isSubscribed } from './fan-out.js';
import type { Endpoint, Tenant } from './tenant-cache.js';
import { cancelled, requeued } from './transitions.js';

// What an endpoint change does to a queued delivery. Each change raises the tenant's version, and each queued delivery
// remembers the version that it last followed. Comparing the two gives the same answer whoever asks: the change itself,
// a later claim, or a failed attempt.

/** An adopted delivery goes back to its own endpoint after this long, or at that endpoint's next success. */
const RETURN_AFTER_MS = HOUR_MS;

const hasNewUrl = (own: Endpoint, { status, version }: Delivery): boolean =>
  status === 'FAILED' && own.urlVersion > (version ?? 0);

function adopters(tenant: Tenant, own: Endpoint, { status, version }: Delivery): Endpoint[] {
  if (status !== 'FAILED' || !tenant.brand.moveDeliveries) return [];
  return [...tenant.endpoints.values()].filter(
    (other) =>
      other !== own &&
      !other.options.paused &&
      other.adoptVersion > (version ?? 0) &&
      (other.adoptsFrom === 'all' || own.mode === 'test'),
  );
}

/** Whether its endpoints have changed, since it last followed them, in a way that may move, cancel or restart it. */
export function isOvertaken(tenant: Tenant, delivery: Delivery): boolean {
  if (delivery.url !== null) return false;
  const own = tenant.endpoints.get(delivery.lane);
  if (!isSubscribed(own, delivery)) return true;
  if (delivery.version === tenant.version) return false;
  // Whether a filter still passes it can only be told from its payment, which `followSettings` reads.
  return own.options.filter !== undefined || hasNewUrl(own, delivery) || adopters(tenant, own, delivery).length > 0;
}

function follow(tenant: Tenant, delivery: Delivery, eventDeliveries: EventDeliveries, now: number): Delivery {
  const own = tenant.endpoints.get(delivery.lane);
  const successorAmong = (endpoints: Endpoint[]) => {
    eventDeliveries.handOn(delivery, endpoints);
    return eventDeliveries.successorAmong(delivery, endpoints);
  };
  if (!own || !eventDeliveries.isStillWanted(delivery)) {
    const successor = successorAmong(tenant.brand.moveDeliveries ? [...tenant.endpoints.values()] : []);
    return cancelled(delivery, now, own ? 'ENDPOINT_INACTIVE' : 'ENDPOINT_DELETED', successor);
  }
  if (hasNewUrl(own, delivery)) return requeued(delivery, now, tenant.version);
  // Nothing is adopted from a paused endpoint. The new version keeps that from happening when the pause ends.
  const successor = successorAmong(own.options.paused ? [] : adopters(tenant, own, delivery));
  // An `ordered` endpoint keeps its own delivery too, or the payment's later events would pass it.
  return successor && !own.options.ordered
    ? cancelled(delivery, now, 'ENDPOINT_REPLACED', successor)
    : { ...delivery, version: tenant.version };
}

/** Gives each queued delivery's next state, for the caller to save, and adds the deliveries that moves make. */
export async function followSettings(
  transaction: Transaction,
  tenant: Tenant,
  deliveries: Delivery[],
): Promise<Delivery[]> {
  const overtaken = new Set(deliveries.filter((delivery) => isOvertaken(tenant, delivery)));
  const eventDeliveries = await EventDeliveries.load(transaction, tenant, [...overtaken]);
  const followed = deliveries.map((delivery) =>
    overtaken.has(delivery)
      ? eventDeliveries.noted(follow(tenant, delivery, eventDeliveries, transaction.now))
      : { ...delivery, version: tenant.version },
  );
  eventDeliveries.save();
  const adopted = followed.filter(({ cancelReason }) => cancelReason === 'ENDPOINT_REPLACED');
  addAdoptions(transaction, adopted, transaction.now + RETURN_AFTER_MS);
  return followed;
}
