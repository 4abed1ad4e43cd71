import { groupBy, unique } from '../../core/collections.js';
import { changeDeliveries, type Delivery, lockDeliveries, queuedDeliveriesOfEvents } from '../../store/deliveries.js';
import { eventsByKey } from '../../store/events.js';
import { resourcesByKey } from '../../store/resources.js';
import type { Transaction } from '../../store/transaction.js';
import { isSubscribed } from '../fan-out.js';
import { recheckMs } from '../retry.js';
import type { Tenant } from '../tenant-cache.js';
import { postponed } from '../transitions.js';
import type { Gate, Verdict } from './gate.js';

/** For the event of each of these deliveries, all queued deliveries about the same payment, to any endpoint. */
async function queuedOfSamePayment(
  transaction: Transaction,
  tenant: Tenant,
  deliveries: Delivery[],
): Promise<Map<number, Delivery[]>> {
  const refs = (keys: number[]) => unique(keys).map((key) => ({ tenant: tenant.key, key }));
  const events = await eventsByKey(transaction, refs(deliveries.map(({ event }) => event)));
  const payments = await resourcesByKey(transaction, refs(events.flatMap(({ resource }) => resource ?? [])));
  const eventKeys = payments.map((payment) => Object.values(payment.events).flatMap(({ key }) => key ?? []));
  const queued = groupBy(await queuedDeliveriesOfEvents(transaction, refs(eventKeys.flat())), ({ event }) => event);
  return new Map(
    eventKeys.flatMap((keys) => {
      const ofPayment = keys.flatMap((key) => queued.get(key) ?? []);
      return keys.map((key) => [key, ofPayment] as const);
    }),
  );
}

function mustWaitFor(tenant: Tenant, delivery: Delivery, other: Delivery, now: number): boolean {
  const isEarlier = other.event < delivery.event;
  // An earlier event that is about to move from another endpoint may yet come to this one.
  if (other.lane !== delivery.lane)
    return (
      isEarlier &&
      tenant.brand.moveDeliveries &&
      other.url === null &&
      !isSubscribed(tenant.endpoints.get(other.lane), other)
    );
  // A replayed event also lets a later one that is in flight finish.
  return isEarlier || (other.event > delivery.event && other.lease !== null && (other.dueAt ?? 0) > now);
}

/**
 * `ordered`: a payment's event leaves only when no earlier one is queued for the endpoint. One that must wait gets a
 * later due time, so that other payments pass it. It is made due when the one before it ends, and is looked at again
 * at that later time in any case, so nothing can block it for good.
 */
export const orderedGate: Gate = {
  isOn: ({ options }) => options.ordered === true,

  async admit(transaction, tenant, _lane, due) {
    const { now } = transaction;
    const queued = await queuedOfSamePayment(transaction, tenant, due);
    const verdict: Required<Verdict> = { admitted: [], postponed: [], pauseMs: 0 };
    for (const before of due) {
      if (queued.get(before.event)?.some((other) => mustWaitFor(tenant, before, other, now)))
        verdict.postponed.push({ before, after: postponed(before, now + recheckMs(before, now)) });
      else verdict.admitted.push(before);
    }
    return verdict;
  },

  async afterOutcomes(transaction, tenant, ended) {
    const { now } = transaction;
    const deliveries = ended.map(({ delivery }) => delivery);
    const queued = await queuedOfSamePayment(transaction, tenant, deliveries);
    const next = deliveries.flatMap(({ event, lane }) => {
      const inLane = (queued.get(event) ?? []).filter((other) => other.lane === lane);
      const first = Math.min(...inLane.map((other) => other.event));
      return inLane.filter((other) => other.event === first);
    });
    // A FAILED delivery keeps its due time, which may be that of its own retry.
    const isHeld = ({ status, lease, dueAt }: Delivery) => status === 'PENDING' && lease === null && (dueAt ?? 0) > now;
    const held = (await lockDeliveries(transaction, unique(next).filter(isHeld))).filter(isHeld);
    const isOwn = (delivery: Delivery) => deliveries.some(({ key }) => key === delivery.key);
    changeDeliveries(
      transaction,
      held.filter((delivery) => !isOwn(delivery)).map((before) => ({ before, after: postponed(before, now) })),
    );
  },
};
