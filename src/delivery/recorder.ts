import type { Clock } from '../core/clock.js';
import { groupBy } from '../core/collections.js';
import { reportSetAside, type Telemetry } from '../core/report-error.js';
import { maxAttempts } from '../dialects/brand.js';
import { makeReturnsDue } from '../store/adoptions.js';
import { type AttemptRow, insertAttempts } from '../store/attempts.js';
import { countAttempt, nameOfLane } from '../store/counters.js';
import { changeDeliveries, type Delivery, type DeliveryChange } from '../store/deliveries.js';
import { leasedDeliveries, lockStillLeased } from '../store/queue.js';
import { nameOfRow } from '../store/resources.js';
import type { Store } from '../store/store.js';
import type { Transaction } from '../store/transaction.js';
import type { Attempt } from './attempt.js';
import { followSettings } from './follow-settings.js';
import { isolate } from './isolate.js';
import { gatesOf } from './options/gates.js';
import { nextWait } from './retry.js';
import type { Tenant, TenantCache } from './tenant-cache.js';
import { cancelled, delivered, failed, postponed } from './transitions.js';

interface RecorderParts extends Telemetry {
  clock: Clock;
  store: Store;
  tenantCache: TenantCache;
}

/** What came of a lease. */
export interface Outcome {
  delivery: Delivery;
  /** Absent when nothing was sent. The delivery then goes back to the queue, and has used no attempt. */
  attempt?: Attempt & {
    /** On the monotonic clock. */
    answeredAt: number;
    /** How long the answer has paused the lane. */
    pauseMs?: number;
  };
  /** How long a delivery that was not sent waits. */
  waitMs?: number;
  /** Set when the attempt's log cannot be saved. */
  withoutLog?: boolean;
}

const isSuccess = ({ attempt }: Outcome): boolean => attempt !== undefined && !attempt.answer.failure;

function logAttempts(transaction: Transaction, outcomes: Outcome[]): void {
  const rows: AttemptRow[] = [];
  for (const { delivery, attempt, withoutLog } of outcomes) {
    if (!attempt || withoutLog) continue;
    const { tenant } = delivery;
    const { statusCode, failure, body, durationMs } = attempt.answer;
    countAttempt(transaction.countersOf(delivery), { failed: Boolean(failure), durationMs });
    rows.push({
      tenant,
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

/** Saves outcomes: each delivery's next state, and the log of its attempt. */
export class Recorder {
  constructor(private readonly parts: RecorderParts) {}

  /** A plain success stands whatever has changed. Any other outcome must meet the tenant's settings, under its lock. */
  tenantsToLock(outcomes: Outcome[]): number[] {
    return outcomes.flatMap((outcome) => {
      const { tenant, lane } = outcome.delivery;
      const cached = this.parts.tenantCache.lastSeen(tenant);
      return !isSuccess(outcome) || (cached && gatesOf(cached, lane).length > 0) ? tenant : [];
    });
  }

  /** The outcomes whose lease still holds. If a lease has passed to another claim, that claim's outcome is the newer one. */
  async lockHeld(transaction: Transaction, outcomes: Outcome[]): Promise<Outcome[]> {
    const rows = await lockStillLeased(
      transaction,
      outcomes.map(({ delivery }) => delivery),
    );
    const leases = new Map(rows.map((row) => [nameOfRow(row), row.lease]));
    return outcomes.filter(({ delivery }) => leases.get(nameOfRow(delivery)) === delivery.lease);
  }

  /** Logs the attempts, and gives the changes. The caller saves them, and then calls `afterSaving`. */
  async record(transaction: Transaction, held: Outcome[]): Promise<DeliveryChange[]> {
    const { clock, tenantCache } = this.parts;
    const successes = held.filter(isSuccess).map(({ delivery }) => delivery);
    const changes = successes.map((before) => ({ before, after: delivered(before, transaction.now) }));
    const others = groupBy(
      held.filter((outcome) => !isSuccess(outcome)),
      ({ delivery }) => delivery.tenant,
    );
    for (const [key, ofTenant] of others)
      changes.push(...(await this.requeue(transaction, await tenantCache.locked(transaction, key), ofTenant)));
    logAttempts(transaction, held);
    for (const { delivery, attempt } of held) {
      const pauseMs = attempt?.pauseMs ? attempt.answeredAt + attempt.pauseMs - clock.monotonic() : 0;
      if (pauseMs > 0) transaction.hint({ kind: 'overloaded', tenant: delivery.tenant, lane: delivery.lane, pauseMs });
    }
    makeReturnsDue(
      transaction,
      successes.filter(({ tenant, url }) => url === null && tenantCache.lastSeen(tenant)?.brand.moveDeliveries),
    );
    return changes;
  }

  async afterSaving(transaction: Transaction, held: Outcome[], changes: DeliveryChange[]): Promise<void> {
    const locked = changes.map(({ after }) => after).filter(({ tenant }) => transaction.hasLocked(tenant));
    for (const ofLane of groupBy(locked, nameOfLane).values()) {
      const { tenant: key, lane } = ofLane[0] as Delivery;
      const tenant = await this.parts.tenantCache.locked(transaction, key);
      const gates = gatesOf(tenant, lane);
      if (gates.length === 0) continue;
      const attempts = new Map(held.map(({ delivery, attempt }) => [nameOfRow(delivery), attempt]));
      const ended = ofLane.map((delivery) => {
        const attempt = attempts.get(nameOfRow(delivery));
        return { delivery, answeredAt: attempt && this.wallTimeOf(attempt.answeredAt) };
      });
      for (const gate of gates) await gate.afterOutcomes(transaction, tenant, ended);
    }
  }

  /**
   * Records outcomes in as many commits as it takes to set aside those that cannot be saved. Such an outcome is tried
   * once more without its log. If that fails too it is dropped, and the delivery comes due again when its lease ends.
   * Gives the error of the last one that was dropped.
   */
  async recordApart(outcomes: Outcome[]): Promise<unknown> {
    let dropped: unknown;
    const save = (some: Outcome[]) =>
      this.parts.store.write(async (transaction) => {
        await transaction.lockTenants(this.tenantsToLock(some));
        const held = await this.lockHeld(transaction, some);
        const changes = await this.record(transaction, held);
        changeDeliveries(transaction, changes);
        await this.afterSaving(transaction, held, changes);
      });
    await isolate(outcomes, save, (outcome, error) => {
      reportSetAside(this.parts, 'outcome', error, { delivery: outcome.delivery.id });
      return isolate([{ ...outcome, withoutLog: true }], save, (_outcome, again) => {
        dropped = again;
      });
    });
    return dropped;
  }

  /** For the sole server of a database, at its start: its old claims come due now, and not when their leases end. */
  async takeBackClaims(): Promise<void> {
    await this.recordApart((await leasedDeliveries(this.parts.store.reader)).map((delivery) => ({ delivery })));
  }

  /** It counts back from now, so that a jump of the wall clock since then changes nothing. */
  private wallTimeOf(monotonicTime: number): number {
    const { clock } = this.parts;
    return Math.ceil(clock.now() - (clock.monotonic() - monotonicTime));
  }

  private async requeue(transaction: Transaction, tenant: Tenant, outcomes: Outcome[]): Promise<DeliveryChange[]> {
    const { now } = transaction;
    const queued = outcomes.map(({ delivery, attempt, waitMs = 0 }) => {
      if (!attempt) return postponed(delivery, now + waitMs);
      const answeredAt = this.wallTimeOf(attempt.answeredAt);
      const used = { attempts: delivery.attempts + 1, owedMs: delivery.owedMs ?? 0 };
      const wait = nextWait(tenant.brand, used, attempt.answer, answeredAt);
      return failed(delivery, answeredAt + wait.waitMs, wait.owedMs);
    });
    const followed = await followSettings(transaction, tenant, queued);
    return outcomes.map(({ delivery: before }, at) => {
      const after = followed[at] as Delivery;
      if (after.status !== 'FAILED' || after.attempts < maxAttempts(tenant.brand)) return { before, after };
      transaction.countersOf(after).exhausted++;
      return { before, after: cancelled(after, now, null) };
    });
  }
}
