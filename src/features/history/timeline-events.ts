import { groupBy } from '../../core/collections.js';
import { timeOfKey } from '../../core/ids.js';
import { fillPage, type PageBudget } from '../../core/page.js';
import { isoTime } from '../../core/time.js';
import type { UnsentCode } from '../../core/unsent-codes.js';
import type { Reader } from '../../store/driver.js';
import { type AnnouncedEvent, eventRefsOf, nameOfRow, type RowRef } from '../../store/resources.js';
import { deliveryKeysOfEvents, unsentReasonsOf } from '../../store/timeline.js';
import { type BrandOf, type DeliveryView, deliveryViews } from './deliveries.js';

const UNSENT: Record<UnsentCode, string> = {
  no_endpoint: 'The account had no endpoint',
  not_subscribed: 'No endpoint subscribed to this event',
  inactive: 'The endpoints that subscribed to it were inactive',
  filtered: 'The filter of each endpoint that subscribed to it left this payment out',
  other_mode: 'The endpoints that subscribed to it took only events of the other mode (test or live)',
  silent: 'It was reported as silent: announced before the cut-over',
  past_retention: 'Its deliveries have passed retention',
};

/** An event can have a thousand deliveries. One with more than these is read by itself, if the page comes to it. */
const FEW_DELIVERIES = 10;
/** Deliveries come with their bodies, so only this many are read before the page has room for them. */
const VIEWS_AHEAD = 48;

/** A place among one payment's deliveries: the event's number in the payment, and the delivery's key. */
export interface DeliveryPlace {
  event: number;
  delivery: number;
}

/** A payment, or the passed-on events about one id, with its events, oldest first. */
export interface EventOwner extends RowRef {
  events: AnnouncedEvent[];
}

const byKey = (a: RowRef, b: RowRef): number => a.key - b.key;

/** The events and deliveries of some entries of a timeline, which are read together to save queries. */
export class TimelineEvents {
  private views = new Map<string, DeliveryView | undefined>();
  /** The deliveries that are likely to be asked for, in that order. */
  private readonly expected: RowRef[];

  private constructor(
    private readonly reader: Reader,
    private readonly brandOf: BrandOf,
    private readonly firstDeliveries: Map<string, RowRef[]>,
    private readonly unsent: Map<string, UnsentCode | null>,
  ) {
    this.expected = [...firstDeliveries.values()].flatMap((refs) => refs.sort(byKey));
  }

  static async load(reader: Reader, brandOf: BrandOf, owners: EventOwner[]): Promise<TimelineEvents> {
    const events = owners.flatMap(eventRefsOf);
    const found = await deliveryKeysOfEvents(reader, events, FEW_DELIVERIES + 1);
    const deliveries = groupBy(found, ({ tenant, event }) => nameOfRow({ tenant, key: event }));
    const reasons = await unsentReasonsOf(
      reader,
      events.filter((event) => !deliveries.has(nameOfRow(event))),
    );
    const unsent = new Map(reasons.map((event) => [nameOfRow(event), event.unsentReason]));
    return new TimelineEvents(reader, brandOf, deliveries, unsent);
  }

  /** An entry's events, as yet without their deliveries. */
  async of({ tenant, key: ownerKey, events }: EventOwner) {
    const found = [];
    for (const { id, type, key } of events) {
      const refs = key === undefined ? [] : await this.deliveriesOf({ tenant, key });
      const reasonCode = refs.length === 0 ? this.whyUnsent(tenant, key) : null;
      const view = {
        id,
        type,
        createdAt: isoTime(timeOfKey(key ?? ownerKey)),
        deliveries: [] as DeliveryView[],
        moreDeliveries: false,
        reason: reasonCode && UNSENT[reasonCode],
        reasonCode,
      };
      found.push({ view, refs });
    }
    return found;
  }

  /** Gives the events their deliveries, from a place on, until the page is full. Gives the first place left out. */
  async addDeliveries(
    events: Awaited<ReturnType<TimelineEvents['of']>>,
    budget: PageBudget,
    from: DeliveryPlace,
  ): Promise<DeliveryPlace | undefined> {
    let next: DeliveryPlace | undefined;
    for (const [event, { view, refs }] of events.entries()) {
      const wanted =
        next || event < from.event ? [] : refs.filter(({ key }) => event > from.event || key >= from.delivery);
      const { items, count } = await fillPage(budget, wanted, (step) => this.viewsOf(step));
      view.deliveries = items;
      view.moreDeliveries = count < refs.length;
      const leftOut = wanted[count];
      if (leftOut) next = { event, delivery: leftOut.key };
    }
    return next;
  }

  private async deliveriesOf(event: RowRef): Promise<RowRef[]> {
    const first = this.firstDeliveries.get(nameOfRow(event)) ?? [];
    return first.length > FEW_DELIVERIES ? (await deliveryKeysOfEvents(this.reader, [event])).sort(byKey) : first;
  }

  private whyUnsent(tenant: number, key: number | undefined): UnsentCode | null {
    if (key === undefined) return 'silent';
    const reason = this.unsent.get(nameOfRow({ tenant, key }));
    return reason === undefined ? 'past_retention' : reason;
  }

  private async viewsOf(refs: RowRef[]): Promise<(DeliveryView | undefined)[]> {
    if (!refs.every((ref) => this.views.has(nameOfRow(ref)))) {
      const next = this.expected.indexOf(refs.at(-1) as RowRef) + 1;
      const read = next > 0 ? [...refs, ...this.expected.slice(next, next + VIEWS_AHEAD)] : refs;
      const views = await deliveryViews(this.reader, this.brandOf, read);
      this.views = new Map(read.map((ref, at) => [nameOfRow(ref), views[at]]));
    }
    return refs.map((ref) => this.views.get(nameOfRow(ref)));
  }
}
