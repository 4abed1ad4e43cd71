import type { DueDelivery } from '../../store/queue.js';
import type { Transaction } from '../../store/transaction.js';
import type { Tenant } from '../tenant-cache.js';
import type { Gate, Verdict } from './gate.js';
import { orderedGate } from './ordered.js';
import { rateLimitGate } from './rate-limit.js';

/** The rate limit comes last, so that it counts only what is sent. */
const GATES = [orderedGate, rateLimitGate];

/** The gates that are on for a lane. A `webhook_url` has none. */
export function gatesOf(tenant: Tenant, lane: number): Gate[] {
  const endpoint = tenant.endpoints.get(lane);
  return endpoint ? GATES.filter((gate) => gate.isOn(endpoint)) : [];
}

/** What all of a lane's gates say of its due deliveries. */
export async function passGates(
  transaction: Transaction,
  tenant: Tenant,
  lane: number,
  due: DueDelivery[],
): Promise<Verdict> {
  let verdict: Verdict = { admitted: due };
  for (const gate of gatesOf(tenant, lane)) {
    // The lock is missing if the option was set just now. The next round takes it.
    if (verdict.admitted.length === 0 || !transaction.hasLocked(tenant.key)) return { ...verdict, admitted: [] };
    const { postponed = [], ...next } = await gate.admit(transaction, tenant, lane, verdict.admitted);
    verdict = { ...verdict, ...next, postponed: [...(verdict.postponed ?? []), ...postponed] };
  }
  return verdict;
}

/** Nothing of a paused lane is claimed, so its deliveries wait and use no attempts. */
export const isPaused = (tenant: Tenant, lane: number): boolean =>
  tenant.suspended || tenant.deliveriesPaused || tenant.endpoints.get(lane)?.options.paused === true;
