import { getOrAdd, present } from '../core/collections.js';
import { addDeliveries, type Delivery, deliveriesOfEvents } from '../store/deliveries.js';
import { eventsByKey, type StoredEvent } from '../store/events.js';
import { TRACK } from '../store/queue.js';
import type { Transaction } from '../store/transaction.js';
import { deliveriesTo, isSubscribed, namesFor } from './fan-out.js';
import { type FilterSubjects, filterSubjects, hasPassedFilter, passesFilter } from './options/filter.js';
import type { Endpoint, Tenant } from './tenant-cache.js';

const MAX_AT_ONCE = 1000;
const MAX_ROWS = 20_000;

/** How many deliveries one transaction may move or replay. Each can read or make a row for every endpoint. */
export const movableAtOnce = ({ endpoints }: Tenant): number =>
  Math.min(MAX_AT_ONCE, Math.ceil(MAX_ROWS / Math.max(1, endpoints.size)));

/** Knows which endpoints have each of some events, so that moves and replays give no endpoint an event twice. */
export class EventDeliveries {
  private readonly added: Delivery[] = [];
  /** By event, and then by their own key. */
  private readonly deliveries = new Map<number, Map<number, Delivery>>();

  private constructor(
    private readonly transaction: Transaction,
    private readonly tenant: Tenant,
    private readonly events: Map<number, StoredEvent>,
    private readonly subjects: FilterSubjects,
  ) {}

  /** For the events of these deliveries. The caller holds the tenant's lock. */
  static async load(transaction: Transaction, tenant: Tenant, of: Delivery[]): Promise<EventDeliveries> {
    const refs = [...new Set(of.map(({ event }) => event))].map((key) => ({ tenant: tenant.key, key }));
    const [events, deliveries] = await Promise.all([
      eventsByKey(transaction, refs),
      deliveriesOfEvents(transaction, refs),
    ]);
    const eventDeliveries = new EventDeliveries(
      transaction,
      tenant,
      new Map(events.map((event) => [event.key, event])),
      await filterSubjects(transaction, tenant, events),
    );
    for (const delivery of deliveries) eventDeliveries.noted(delivery);
    return eventDeliveries;
  }

  eventOf(delivery: Delivery): StoredEvent {
    return present(this.events.get(delivery.event), "A delivery's event");
  }

  /** Whether the endpoint takes the delivery's event, under any name. */
  takesEvent(endpoint: Endpoint, delivery: Delivery): boolean {
    const event = this.eventOf(delivery);
    return namesFor(endpoint, event).length > 0 && passesFilter(endpoint, this.subjects.get(event.key));
  }

  /** Whether the delivery's own endpoint takes it as it is. */
  isStillWanted(delivery: Delivery): boolean {
    const own = this.tenant.endpoints.get(delivery.lane);
    if (!isSubscribed(own, delivery)) return false;
    return hasPassedFilter(own, delivery) || passesFilter(own, this.subjects.get(delivery.event));
  }

  /** The event's other deliveries that are queued or in flight, or else delivered. */
  private besides(delivery: Delivery, { deliveredToo = true } = {}): Delivery[] {
    return [...(this.deliveries.get(delivery.event)?.values() ?? [])].filter(
      ({ key, status }) => key !== delivery.key && status !== 'CANCELLED' && (deliveredToo || status !== 'DELIVERED'),
    );
  }

  /** Whether the delivery's endpoint has the event in another delivery. A retired name and the current one count apart. */
  hasTwin(delivery: Delivery, options: { deliveredToo: boolean }): boolean {
    const { renderings } = this.eventOf(delivery);
    const kindOf = (name: string) => (renderings.find((rendering) => rendering.name === name)?.retired ? name : '');
    return this.besides(delivery, options).some(
      ({ lane, name }) => lane === delivery.lane && kindOf(name) === kindOf(delivery.name),
    );
  }

  /** Notes a delivery's new state, for the decisions that follow in this transaction. */
  noted(delivery: Delivery): Delivery {
    getOrAdd(this.deliveries, delivery.event, () => new Map()).set(delivery.key, delivery);
    return delivery;
  }

  /** Makes new deliveries of the event for those of the endpoints that take it and do not have it. */
  handOn(delivery: Delivery, endpoints: Endpoint[], options?: { deliveredToo: boolean }): Delivery[] {
    const holding = new Set(this.besides(delivery, options).map(({ lane }) => lane));
    const lacking = endpoints.filter((endpoint) => !holding.has(endpoint.key) && this.takesEvent(endpoint, delivery));
    const made = deliveriesTo(this.transaction, this.tenant, this.eventOf(delivery), lacking, TRACK.bulk);
    for (const each of made) this.added.push(this.noted(each));
    return made;
  }

  /** A delivery of the same event that this transaction has made for one of the endpoints. */
  successorAmong(delivery: Delivery, endpoints: Endpoint[]): Delivery | undefined {
    const lanes = new Set(endpoints.map(({ key }) => key));
    const firstAdded = this.added[0]?.key ?? Infinity;
    const made = this.besides(delivery).filter(({ key, lane }) => key >= firstAdded && lanes.has(lane));
    return made.find(({ name }) => name === delivery.name) ?? made[0];
  }

  get addedCount(): number {
    return this.added.length;
  }

  save(): void {
    addDeliveries(this.transaction, this.added);
  }
}
