import { randomInt } from 'node:crypto';
import { unique } from '../core/collections.js';
import { changeDeliveries, type Delivery } from '../store/deliveries.js';
import { bodyUnderName } from '../store/events.js';
import { type DueLane, leasedDeliveries, lockDueDeliveries, lockStillLeased, nextDueTimes } from '../store/queue.js';
import type { RowRef } from '../store/resources.js';
import type { Store } from '../store/store.js';
import { tenantStates } from '../store/tenants.js';
import type { Transaction } from '../store/transaction.js';
import type { Claim } from './attempt.js';
import { isOvertaken } from './follow-settings.js';
import type { ClaimRequest } from './lanes.js';
import { isSuccess, type Outcome, recordOutcomes } from './outcomes.js';
import type { Tenant, TenantCache } from './tenant-cache.js';

export interface Round {
  claims: Claim[];
  /** Claimed, but an endpoint change has overtaken them: they come back unsent, to follow it under the tenant's lock. */
  overtaken: Delivery[];
  /** Lanes that gave all that was asked, and may have more. */
  full: ClaimRequest[];
  /** When the emptied lanes come due again. */
  later: DueLane[];
}

/** Beyond the brand's timeout: time to record the outcome, even through a short outage of the database. */
export const LEASE_MARGIN_MS = 15_000;

const nameOf = ({ tenant, key }: RowRef): string => `${tenant}:${key}`;

export const newLease = (): number => randomInt(1, 2 ** 47);

export const leaseEnd = ({ brand }: Tenant, now: number): number =>
  now + Math.ceil(brand.timeoutSeconds * 1000) + LEASE_MARGIN_MS;

function fullLanes(requests: ClaimRequest[], due: Delivery[]): Set<ClaimRequest> {
  const given = new Map<string, number>();
  for (const { tenant, lane } of due) given.set(`${tenant}:${lane}`, (given.get(`${tenant}:${lane}`) ?? 0) + 1);
  return new Set(requests.filter(({ tenant, lane, count }) => given.get(`${tenant}:${lane}`) === count));
}

/** One transaction of the dispatcher: it records what has been answered, and claims what can be sent now. */
export async function claimAndRecord(
  transaction: Transaction,
  tenantCache: TenantCache,
  outcomes: Outcome[],
  requests: ClaimRequest[],
): Promise<Round> {
  const { now } = transaction;
  // The tenants' versions are read after the claim, so that no claim meets settings older than its delivery.
  const [, stillLeased, due, states] = await Promise.all([
    transaction.lockTenants(outcomes.filter((outcome) => !isSuccess(outcome)).map(({ delivery }) => delivery.tenant)),
    lockStillLeased(
      transaction,
      outcomes.map(({ delivery }) => delivery),
    ),
    lockDueDeliveries(transaction, requests),
    tenantStates(transaction, unique(requests.map(({ tenant }) => tenant))),
  ]);
  const tenants = await tenantCache.at(transaction, states);
  // An outcome whose lease has passed to another claim is dropped: that claim's is the newer one.
  const leases = new Map(stillLeased.map((row) => [nameOf(row), row.lease]));
  const held = outcomes.filter(({ delivery }) => leases.get(nameOf(delivery)) === delivery.lease);
  const changes = await recordOutcomes(transaction, tenantCache, held);

  const round: Round = { claims: [], overtaken: [], full: [], later: [] };
  const lease = newLease();
  for (const before of due) {
    const tenant = tenants.get(before.tenant);
    if (!tenant || tenant.suspended || (before.lease !== null && leases.has(nameOf(before)))) continue;
    const delivery: Delivery = { ...before, dueAt: leaseEnd(tenant, now), lease };
    if (isOvertaken(tenant, before)) round.overtaken.push(delivery);
    else {
      delivery.version = tenant.version;
      round.claims.push({ tenant, delivery, eventId: before.eventId, body: bodyUnderName(before) });
    }
    changes.push({ before, after: delivery });
  }
  changeDeliveries(transaction, changes);

  const served = requests.filter(({ tenant }) => tenants.get(tenant)?.suspended === false);
  const full = fullLanes(served, due);
  round.full = [...full];
  round.later = await nextDueTimes(
    transaction,
    served.filter((request) => request.hasLater && !full.has(request)),
  );
  return round;
}

/** For the sole server of a database, at its start: its old claims come back unsent now, not when their leases end. */
export function takeBackClaims(store: Store, tenantCache: TenantCache): Promise<void> {
  return store.write(async (transaction) => {
    const unsent = (await leasedDeliveries(transaction)).map((delivery) => ({ delivery }));
    changeDeliveries(transaction, await recordOutcomes(transaction, tenantCache, unsent));
  });
}
