import type { Delivery } from '../store/deliveries.js';
import type { Transaction } from '../store/transaction.js';
import { EventDeliveries } from './event-deliveries.js';
import { type Endpoint, type Tenant, takes } from './tenant-cache.js';
import { cancelled, requeued } from './transitions.js';

// What an endpoint change does to a queued delivery. It is worked out from the settings as they are now and the version
// that the delivery last followed, so the change itself, a claim and a failed attempt all reach the same answer.

export const isWanted = (own: Endpoint | undefined, { test, name }: Delivery): own is Endpoint =>
  own !== undefined && takes(own, test) && own.events.has(name);

const hasNewUrl = (own: Endpoint, { status, version }: Delivery): boolean =>
  status === 'FAILED' && own.urlVersion > (version ?? 0);

function adopters(tenant: Tenant, own: Endpoint, { status, version }: Delivery): Endpoint[] {
  if (status !== 'FAILED' || !tenant.brand.moveDeliveries) return [];
  return [...tenant.endpoints.values()].filter(
    (other) =>
      other !== own && other.adoptVersion > (version ?? 0) && (other.adoptsFrom === 'all' || own.mode === 'test'),
  );
}

/** Whether a change may have overtaken the delivery. */
export function isOvertaken(tenant: Tenant, delivery: Delivery): boolean {
  if (delivery.url !== null) return false;
  const own = tenant.endpoints.get(delivery.lane);
  if (!isWanted(own, delivery)) return true;
  return (
    delivery.version !== tenant.version && (hasNewUrl(own, delivery) || adopters(tenant, own, delivery).length > 0)
  );
}

function follow(tenant: Tenant, delivery: Delivery, eventDeliveries: EventDeliveries, now: number): Delivery {
  const own = tenant.endpoints.get(delivery.lane);
  const successorAmong = (endpoints: Endpoint[]) => {
    eventDeliveries.handOn(delivery, endpoints);
    return eventDeliveries.successorAmong(delivery, endpoints);
  };
  if (!isWanted(own, delivery)) {
    const successor = successorAmong(tenant.brand.moveDeliveries ? [...tenant.endpoints.values()] : []);
    return cancelled(delivery, now, own ? 'ENDPOINT_INACTIVE' : 'ENDPOINT_DELETED', successor);
  }
  if (hasNewUrl(own, delivery)) return requeued(delivery, now, tenant.version);
  const successor = successorAmong(adopters(tenant, own, delivery));
  return successor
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
  return followed;
}
