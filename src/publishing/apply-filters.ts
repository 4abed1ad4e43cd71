import { groupBy } from '../core/collections.js';
import { filterSubjects, passesFilter, subjectOf } from '../delivery/options/filter.js';
import type { Delivery } from '../store/deliveries.js';
import type { Reader } from '../store/driver.js';
import type { Changes } from './changes.js';

/** Takes out of a plan the deliveries that their endpoint's `filter` declines. It reads nothing for a tenant without one. */
export async function applyFilters(reader: Reader, changes: Changes): Promise<void> {
  const declined = new Set<Delivery>();
  const filtered = changes.offers.filter(({ tenant }) => tenant.hasFilters);
  for (const [tenant, offers] of groupBy(filtered, (offer) => offer.tenant)) {
    const isOwn = (row: { tenant: number }) => row.tenant === tenant.key;
    const unsaved = [...changes.newResources.values(), ...changes.resources.values()].filter(isOwn);
    const others = changes.events.filter((event) => isOwn(event) && !changes.shownPayments.has(event));
    const subjects = await filterSubjects(reader, tenant, others, unsaved);
    for (const [event, payment] of changes.shownPayments) if (isOwn(event)) subjects.set(event.key, subjectOf(payment));
    for (const { delivery } of offers) {
      const endpoint = tenant.endpoints.get(delivery.lane);
      if (endpoint && !passesFilter(endpoint, subjects.get(delivery.event))) declined.add(delivery);
    }
  }
  if (declined.size === 0) return;

  changes.deliveries = changes.deliveries.filter((delivery) => !declined.has(delivery));
  changes.offers = changes.offers.filter(({ delivery }) => !declined.has(delivery));
  const declinedOf = groupBy(declined, ({ event }) => event);
  for (const [event, published] of changes.published) {
    const count = declinedOf.get(event.key)?.length ?? 0;
    published.deliveries -= count;
    if (count > 0 && published.deliveries === 0) event.unsentReason = 'filtered';
  }
}
