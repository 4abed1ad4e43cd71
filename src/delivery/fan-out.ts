import { crc32 } from 'node:zlib';
import { newDeliveryId } from '../core/ids.js';
import { subscribedNames } from '../dialects/brand.js';
import type { Delivery } from '../store/deliveries.js';
import type { StoredEvent, UnsentReason } from '../store/events.js';
import { TRACK } from '../store/queue.js';
import type { Transaction } from '../store/transaction.js';
import { type Endpoint, type Tenant, takes } from './tenant-cache.js';
import { trackFor } from './transitions.js';

type Keys = Pick<Transaction, 'nextKey' | 'now'>;

function newDelivery(
  keys: Keys,
  tenant: Tenant,
  event: StoredEvent,
  name: string,
  lane: number,
  url: string | null,
  track: number,
): Delivery {
  const key = keys.nextKey(tenant.key);
  return {
    tenant: tenant.key,
    key,
    id: newDeliveryId(key),
    event: event.key,
    name,
    test: event.test,
    lane,
    url,
    status: 'PENDING',
    attempts: 0,
    logged: 0,
    finishedAt: null,
    cancelReason: null,
    supersededBy: null,
    track: trackFor(event.test, track),
    dueAt: keys.now,
    owedMs: 0,
    lease: null,
    version: tenant.version,
  };
}

/** The names under which the endpoint takes the event. */
export const namesFor = (endpoint: Endpoint, event: StoredEvent): string[] =>
  takes(endpoint, event.test) ? subscribedNames(endpoint.events, event.renderings) : [];

export const isSubscribed = (own: Endpoint | undefined, { test, name }: Delivery): own is Endpoint =>
  own !== undefined && takes(own, test) && own.events.has(name);

export function deliveriesTo(
  keys: Keys,
  tenant: Tenant,
  event: StoredEvent,
  endpoints: Iterable<Endpoint>,
  track = TRACK.live,
): Delivery[] {
  const deliveries: Delivery[] = [];
  for (const endpoint of endpoints) {
    for (const name of namesFor(endpoint, event))
      deliveries.push(newDelivery(keys, tenant, event, name, endpoint.key, null, track));
  }
  return deliveries;
}

/** All of a tenant's `webhook_url`s at one origin share a lane. It is negative, so that it is no endpoint's key. */
export function deliveryToUrl(
  keys: Keys,
  tenant: Tenant,
  event: StoredEvent,
  url: string,
  track = TRACK.live,
): Delivery {
  const lane = -1 - crc32(new URL(url).origin);
  return newDelivery(keys, tenant, event, event.renderings[0]?.name ?? '', lane, url, track);
}

/** Why no endpoint takes the event. */
export function unsentReasonOf(tenant: Tenant, event: StoredEvent): UnsentReason {
  if (tenant.endpoints.size === 0) return 'no_endpoint';
  const subscribed = [...tenant.endpoints.values()].filter(
    ({ events }) => subscribedNames(events, event.renderings).length > 0,
  );
  if (subscribed.length === 0) return 'not_subscribed';
  return subscribed.some(({ active }) => active) ? 'other_mode' : 'inactive';
}
