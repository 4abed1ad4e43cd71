import { groupBy } from '../core/collections.js';
import { maxAttempts } from '../dialects/brand.js';
import { type AttemptRow, insertAttempts } from '../store/attempts.js';
import type { Delivery, DeliveryChange } from '../store/deliveries.js';
import type { Transaction } from '../store/transaction.js';
import type { Attempt } from './attempt.js';
import { followSettings } from './follow-settings.js';
import { waitMs } from './retry.js';
import type { Tenant, TenantCache } from './tenant-cache.js';
import { cancelled } from './transitions.js';

export interface Outcome {
  delivery: Delivery;
  /** Absent when an endpoint change overtook the delivery before it was sent, or its server died. */
  attempt?: Attempt;
}

/** A success stands whatever has changed. Anything else must meet the tenant's settings, under its lock. */
export const isSuccess = ({ attempt }: Outcome): boolean => attempt !== undefined && !attempt.answer.failure;

function logAttempts(transaction: Transaction, outcomes: Outcome[]): void {
  const rows: AttemptRow[] = [];
  for (const { delivery, attempt } of outcomes) {
    if (!attempt) continue;
    const { statusCode, failure, body, durationMs } = attempt.answer;
    const counters = transaction.countersOf(delivery.tenant, delivery.lane);
    counters[failure ? 'failures' : 'successes']++;
    counters.durationMs += durationMs;
    rows.push({
      tenant: delivery.tenant,
      delivery: delivery.key,
      position: delivery.logged + 1,
      attempt: delivery.attempts + 1,
      statusCode,
      errorCode: failure?.code ?? null,
      error: failure?.message ?? null,
      durationMs,
      createdAt: attempt.startedAt,
      url: attempt.url,
      requestHeaders: JSON.stringify(attempt.headers),
      responseBody: body,
    });
  }
  insertAttempts(transaction, rows);
}

function delivered(delivery: Delivery, now: number): Delivery {
  const { attempts, logged } = delivery;
  return {
    ...delivery,
    status: 'DELIVERED',
    attempts: attempts + 1,
    logged: logged + 1,
    finishedAt: now,
    dueAt: null,
    lease: null,
  };
}

function backInQueue(tenant: Tenant, { delivery, attempt }: Outcome, now: number): Delivery {
  if (!attempt) return { ...delivery, dueAt: now, lease: null };
  const attempts = delivery.attempts + 1;
  const answeredAt = attempt.startedAt + attempt.answer.durationMs;
  const dueAt = answeredAt + waitMs(tenant.brand, attempts, attempt.answer, answeredAt);
  return { ...delivery, status: 'FAILED', attempts, logged: delivery.logged + 1, dueAt, lease: null };
}

async function failureChanges(
  transaction: Transaction,
  tenant: Tenant,
  outcomes: Outcome[],
): Promise<DeliveryChange[]> {
  const { now } = transaction;
  const followed = await followSettings(
    transaction,
    tenant,
    outcomes.map((outcome) => backInQueue(tenant, outcome, now)),
  );
  return outcomes.map(({ delivery: before }, at) => {
    const after = followed[at] as Delivery;
    if (after.status !== 'FAILED' || after.attempts < maxAttempts(tenant.brand)) return { before, after };
    transaction.countersOf(after.tenant, after.lane).exhausted++;
    return { before, after: cancelled(after, now, null) };
  });
}

/** Logs outcomes whose lease still holds, and gives the changes to save. The caller has locked the tenants of those that are not successes. */
export async function recordOutcomes(
  transaction: Transaction,
  tenantCache: TenantCache,
  outcomes: Outcome[],
): Promise<DeliveryChange[]> {
  const changes = outcomes
    .filter(isSuccess)
    .map(({ delivery }) => ({ before: delivery, after: delivered(delivery, transaction.now) }));
  const failures = groupBy(
    outcomes.filter((outcome) => !isSuccess(outcome)),
    ({ delivery }) => delivery.tenant,
  );
  for (const [key, ofTenant] of failures) {
    changes.push(...(await failureChanges(transaction, await tenantCache.locked(transaction, key), ofTenant)));
  }
  logAttempts(transaction, outcomes);
  return changes;
}
