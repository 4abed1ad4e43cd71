import type { Context } from '../../context.js';
import { timeOfKey } from '../../core/ids.js';
import { RawJson, toJson } from '../../core/json.js';
import { isoTime } from '../../core/time.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { paymentView } from '../../publishing/payment-reads.js';
import { pixView } from '../../publishing/pix-view.js';
import { deliveriesOfEvents } from '../../store/deliveries.js';
import { listedDeliveries } from '../../store/delivery-listing.js';
import type { Reader } from '../../store/driver.js';
import { eventsByKey, type UnsentReason } from '../../store/events.js';
import { findPix, pixOfTxids } from '../../store/pix.js';
import { eventRefsOf, findResources, liveTxidsOf, medCasesOfCharges, type Resource } from '../../store/resources.js';
import { deliveryView } from './deliveries.js';
import { searchPayments } from './filter.js';

const UNSENT: Record<UnsentReason, string> = {
  no_endpoint: 'The account had no endpoint',
  not_subscribed: 'No endpoint subscribed to this event',
  inactive: 'The endpoints that subscribed to it were inactive',
  other_mode: 'The endpoints that subscribed to it took only events of the other mode (test or live)',
};

async function eventsOf(reader: Reader, { brand }: Tenant, resource: Resource) {
  const refs = eventRefsOf(resource);
  const [stored, found] = await Promise.all([eventsByKey(reader, refs), deliveriesOfEvents(reader, refs)]);
  const deliveries = await listedDeliveries(
    reader,
    found.sort((a, b) => a.key - b.key),
  );
  return Object.values(resource.events).map(({ id, type, key }) => {
    const event = stored.find((each) => each.key === key);
    const own = deliveries.filter((delivery) => delivery.event === key);
    let reason = own.length === 0 && event?.unsentReason ? UNSENT[event.unsentReason] : null;
    if (!event)
      reason =
        key === undefined
          ? 'It was reported as silent: announced before the cut-over'
          : 'Its deliveries have passed retention';
    const createdAt = isoTime(timeOfKey(key ?? resource.key));
    return {
      id,
      type,
      createdAt,
      deliveries: own.map((delivery) => deliveryView(brand, delivery, resource.payment)),
      reason,
    };
  });
}

async function entryOf(reader: Reader, tenant: Tenant, resource: Resource, medCases: Resource[]) {
  const { payment, test, ignored = {} } = resource;
  const [events, pix] = await Promise.all([
    eventsOf(reader, tenant, resource),
    pixOfTxids(reader, liveTxidsOf(resource)),
  ]);
  return {
    kind: payment.kind,
    id: payment.state.id,
    test,
    state: new RawJson(toJson(paymentView(payment, medCases))),
    pix: pix.map((each) => pixView(each, tenant.id)),
    events,
    ignored: Object.entries(ignored).map(([type, reason]) => ({ type, reason })),
  };
}

/** A held Pix is not the charge's `end_to_end_id`, but it is what the payer's receipt shows. */
async function chargeOfPix(reader: Reader, tenant: number, endToEndId: string): Promise<Resource[]> {
  const pix = await findPix(reader, endToEndId);
  return pix?.tenant === tenant && pix.chargeId
    ? findResources(reader, [{ tenant, test: false, kind: 'charge', id: pix.chargeId }])
    : [];
}

/** All that happened to the payments that match, each charge followed by its MED cases. */
export async function timeline(
  { store: { reader }, tenantCache }: Pick<Context, 'store' | 'tenantCache'>,
  tenantKey: number,
  q: string,
) {
  const [tenant, ...found] = await Promise.all([
    tenantCache.current(tenantKey),
    searchPayments(reader, tenantKey, q),
    chargeOfPix(reader, tenantKey, q),
  ]);
  const entries = new Map<number, Awaited<ReturnType<typeof entryOf>>>();
  for (const resource of found.flat()) {
    const medCases = await medCasesOfCharges(reader, [resource]);
    for (const each of [resource, ...medCases]) {
      if (!entries.has(each.key)) entries.set(each.key, await entryOf(reader, tenant, each, medCases));
    }
  }
  return [...entries.values()];
}
