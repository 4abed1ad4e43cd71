import { timeOfKey } from '../../core/ids.js';
import { fillPage, type PageBudget } from '../../core/page.js';
import { isoTime } from '../../core/time.js';
import type { UnsentCode } from '../../core/unsent-codes.js';
import type { Brand } from '../../dialects/brand.js';
import { deliveriesOfEvents } from '../../store/deliveries.js';
import type { Reader } from '../../store/driver.js';
import { eventsByKey } from '../../store/events.js';
import type { AnnouncedEvent, RowRef } from '../../store/resources.js';
import { deliveryViews } from './deliveries.js';

const UNSENT: Record<UnsentCode, string> = {
  no_endpoint: 'The account had no endpoint',
  not_subscribed: 'No endpoint subscribed to this event',
  inactive: 'The endpoints that subscribed to it were inactive',
  filtered: 'The filter of each endpoint that subscribed to it left this payment out',
  other_mode: 'The endpoints that subscribed to it took only events of the other mode (test or live)',
  silent: 'It was reported as silent: announced before the cut-over',
  past_retention: 'Its deliveries have passed retention',
};

/** A place among one payment's deliveries: the event's number in the payment, and the delivery's key. */
export interface DeliveryPlace {
  event: number;
  delivery: number;
}

type DeliveryView = NonNullable<Awaited<ReturnType<typeof deliveryViews>>[number]>;

async function whyUnsent(reader: Reader, tenant: number, key: number | undefined): Promise<UnsentCode | null> {
  if (key === undefined) return 'silent';
  const [event] = await eventsByKey(reader, [{ tenant, key }]);
  return event ? event.unsentReason : 'past_retention';
}

/** A payment's events, as yet without their deliveries. They are read one by one, because each may have a thousand. */
export async function eventsOf(reader: Reader, { tenant, key: resourceKey }: RowRef, events: AnnouncedEvent[]) {
  const found = [];
  for (const { id, type, key } of events) {
    const own = key === undefined ? [] : await deliveriesOfEvents(reader, [{ tenant, key }]);
    const reasonCode = own.length === 0 ? await whyUnsent(reader, tenant, key) : null;
    const view = {
      id,
      type,
      createdAt: isoTime(timeOfKey(key ?? resourceKey)),
      deliveries: [] as DeliveryView[],
      moreDeliveries: false,
      reason: reasonCode && UNSENT[reasonCode],
      reasonCode,
    };
    found.push({ view, refs: own.map(({ key }): RowRef => ({ tenant, key })).sort((a, b) => a.key - b.key) });
  }
  return found;
}

/** Gives the events their deliveries, from a place on, until the page is full. Gives the first place left out. */
export async function addDeliveries(
  reader: Reader,
  brand: Brand,
  events: Awaited<ReturnType<typeof eventsOf>>,
  budget: PageBudget,
  from: DeliveryPlace,
): Promise<DeliveryPlace | undefined> {
  let next: DeliveryPlace | undefined;
  for (const [event, { view, refs }] of events.entries()) {
    const wanted =
      next || event < from.event ? [] : refs.filter(({ key }) => event > from.event || key >= from.delivery);
    const { items, count } = await fillPage(budget, wanted, (step) => deliveryViews(reader, brand, step));
    view.deliveries = items;
    view.moreDeliveries = count < refs.length;
    const leftOut = wanted[count];
    if (leftOut) next = { event, delivery: leftOut.key };
  }
  return next;
}
