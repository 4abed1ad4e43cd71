import type { AlertType } from '../config/alert-types.js';
import type { Config } from '../config/config.js';
import { present } from '../core/collections.js';
import { conflict } from '../core/errors.js';
import { toJson } from '../core/json.js';
import { deliveriesTo, deliveryToUrl, unsentReasonOf } from '../delivery/fan-out.js';
import type { Tenant } from '../delivery/tenant-cache.js';
import type { StoredEvent } from '../store/events.js';
import { TRACK } from '../store/queue.js';
import type { Transaction } from '../store/transaction.js';
import type { Changes } from './changes.js';
import { type PublishedEvent, type ReportResult, scopedName } from './commands.js';
import type { PublishSnapshot } from './snapshot.js';

/** What the steps of a plan share. They do no I/O, and throw any refusal before they change anything here. */
export interface PlanContext {
  snapshot: PublishSnapshot;
  changes: Changes;
  keys: Pick<Transaction, 'nextKey' | 'nextSharedKey' | 'now'>;
  config: Pick<Config, 'limits' | 'alerts'>;
}

export const SILENT = 'The report is silent: it is recorded as already announced';

export const ignored = (reason: string): ReportResult => ({ outcome: 'ignored', events: [], reason });

export const noEventIn = (tenant: Tenant): string => `The ${tenant.brand.dialect.name} dialect sends no event for this`;

export const duplicateOf = (events: { id: string; type: string }[]): ReportResult => ({
  outcome: 'duplicate',
  events: events.map(({ id, type }) => ({ id, type, deliveries: 0 })),
});

export function refuseTakenEventId(
  { snapshot }: PlanContext,
  tenant: Tenant,
  test: boolean,
  eventId: string | undefined,
): void {
  if (eventId !== undefined && snapshot.takenEventIds.has(scopedName(tenant.key, test, eventId))) {
    throw conflict('eventId', 'is the id of another event');
  }
}

/** Adds an event with its deliveries: one to `webhookUrl`, or else to each subscribed endpoint. */
export function addEvent(
  { snapshot, changes, keys }: PlanContext,
  tenant: Tenant,
  { id, resource, test, renderings }: Pick<StoredEvent, 'id' | 'resource' | 'test' | 'renderings'>,
  { webhookUrl, isExpiry }: { webhookUrl?: string; isExpiry?: boolean } = {},
): { event: StoredEvent; published: PublishedEvent } {
  const event: StoredEvent = {
    tenant: tenant.key,
    key: keys.nextKey(tenant.key),
    id,
    resource,
    test,
    renderings,
    unsentReason: null,
  };
  // Thousands of charges can expire in one second, and a payment must not wait behind them.
  const track = isExpiry ? TRACK.bulk : TRACK.live;
  const deliveries = webhookUrl
    ? [deliveryToUrl(keys, tenant, event, webhookUrl, track)]
    : deliveriesTo(keys, tenant, event, tenant.endpoints.values(), track);
  if (deliveries.length === 0) event.unsentReason = unsentReasonOf(tenant, event);
  changes.events.push(event);
  for (const delivery of deliveries) {
    changes.deliveries.push(delivery);
    const { body } = present(
      renderings.find(({ name }) => name === delivery.name),
      'A body',
    );
    changes.offers.push({ tenant, delivery, eventId: id, body });
  }
  snapshot.takenEventIds.add(scopedName(tenant.key, test, id));
  const published = { id, type: renderings[0]?.name ?? '', deliveries: deliveries.length };
  changes.published.set(event, published);
  return { event, published };
}

/**
 * Records an event of the operator without taking its lock, which all tenants would have to share. A job publishes it.
 * Those about one tenant get that tenant's keys, which keeps them in order.
 */
export function addOperatorEvent({ changes, keys }: PlanContext, type: AlertType, data: object, tenant?: number): void {
  const key = tenant === undefined ? keys.nextSharedKey() : keys.nextKey(tenant);
  changes.outbox.push({ key, id: crypto.randomUUID(), type, data: toJson(data) });
}
