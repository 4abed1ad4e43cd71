import { randomInt } from 'node:crypto';
import type { Clock } from '../core/clock.js';
import { groupBy, unique } from '../core/collections.js';
import { reportSetAside, type Telemetry } from '../core/report-error.js';
import { nameOfLane } from '../store/counters.js';
import type { Delivery, DeliveryChange } from '../store/deliveries.js';
import { bodyUnderName, exactBodyUnderName } from '../store/events.js';
import { type DueDelivery, lockDueDeliveries, nextDueTimes, type TrackRef, trackOf } from '../store/queue.js';
import { tenantStates } from '../store/tenants.js';
import type { Transaction } from '../store/transaction.js';
import type { Claim } from './attempt.js';
import { isOvertaken } from './follow-settings.js';
import type { ClaimRequest, LanePacer } from './lane-pacer.js';
import { gatesOf, isPaused, passGates } from './options/gates.js';
import { recheckMs } from './retry.js';
import type { Slot } from './shares.js';
import type { Tenant, TenantCache } from './tenant-cache.js';
import { postponed } from './transitions.js';

interface ClaimerParts extends Telemetry {
  clock: Clock;
  tenantCache: TenantCache;
}

/** A claim that has its slot. */
export interface Lease extends Claim {
  slot: Slot;
  /** On the monotonic clock. */
  endsAt: number;
  /** From `performance.now()`: its tenant's settings were current then. */
  settingsAt: number;
}

/** What `lockDue` found. */
export interface Due {
  requests: ClaimRequest[];
  deliveries: DueDelivery[];
  tenants: Map<number, Tenant>;
  settingsAt: number;
}

/** What a round has claimed. */
export interface Claimed {
  leases: Lease[];
  /** Leased, but an endpoint change came first. They go to the recorder unsent, which applies that change. */
  overtaken: Delivery[];
  changes: DeliveryChange[];
  /** The requests whose tracks may have more due deliveries. */
  unfinished: ClaimRequest[];
  /** The requests whose tracks have no more. */
  emptied: ClaimRequest[];
}

/** Puts a transaction's token on a delivery, and gives the times of its lease. */
type Leaser = (tenant: Tenant, delivery: Delivery, slot?: Slot) => Pick<Lease, 'endsAt' | 'settingsAt'>;

interface Round {
  transaction: Transaction;
  claimed: Claimed;
  lease: Leaser;
}

/** Beyond the brand's timeout: time to record the outcome, even through a short outage of the database. */
export const LEASE_MARGIN_MS = 15_000;
/** A due delivery that a claim did not get is in another server's claim, so asking again at once would spin. */
const CONTENDED_WAIT_MS = 100;

const leaseMs = ({ brand }: Tenant): number => Math.ceil(brand.timeoutSeconds * 1000) + LEASE_MARGIN_MS;

export const claimTimeOf = ({ tenant, delivery }: Lease): number => (delivery.dueAt ?? 0) - leaseMs(tenant);

/**
 * Leases deliveries to this server. A lease is a random token on the queue's row, whose due time moves to the lease's
 * end, so a dead server's deliveries come due again by themselves.
 */
export class Claimer {
  /** When each of this server's tokens ends, on the monotonic clock. */
  private readonly tokens = new Map<number, number>();

  constructor(
    private readonly parts: ClaimerParts,
    private readonly pacer: LanePacer,
  ) {}

  /** Leases deliveries in the transaction that makes them, where a slot is spare. That saves them a second commit. */
  claimNew(transaction: Transaction, offered: Claim[]): Lease[] {
    const lease = this.leaser(transaction, performance.now());
    return offered.flatMap((claim) => {
      const { tenant, delivery, body } = claim;
      if (isPaused(tenant, delivery.lane) || gatesOf(tenant, delivery.lane).length > 0) return [];
      const slot = this.pacer.takeSpare(trackOf(delivery), body.length);
      return slot ? { slot, ...claim, ...lease(tenant, delivery, slot) } : [];
    });
  }

  /** The tenants whose lock these requests need, as far as the cached settings tell. */
  tenantsToLock(requests: ClaimRequest[]): number[] {
    return requests.flatMap(({ tenant, lane }) => {
      const cached = this.parts.tenantCache.lastSeen(tenant);
      return cached && gatesOf(cached, lane).length > 0 ? tenant : [];
    });
  }

  async lockDue(transaction: Transaction, requests: ClaimRequest[]): Promise<Due> {
    const settingsAt = performance.now();
    // The versions are read after the deliveries, so that no claim meets settings older than its delivery.
    const [deliveries, states] = await Promise.all([
      lockDueDeliveries(transaction, requests),
      tenantStates(transaction, unique(requests.map(({ tenant }) => tenant))),
    ]);
    return { requests, deliveries, tenants: await this.parts.tenantCache.at(transaction, states), settingsAt };
  }

  /** Leases what `lockDue` found, as far as options and slots allow. The caller saves the changes. */
  async claimDue(transaction: Transaction, { requests, deliveries, tenants, settingsAt }: Due): Promise<Claimed> {
    const claimed: Claimed = { leases: [], overtaken: [], changes: [], unfinished: [], emptied: [] };
    const round = { transaction, claimed, lease: this.leaser(transaction, settingsAt) };
    const dueIn = groupBy(deliveries, nameOfLane);
    for (const [name, ofLane] of groupBy(requests, nameOfLane)) {
      const { tenant: key, lane } = ofLane[0] as ClaimRequest;
      const tenant = tenants.get(key);
      if (!tenant || isPaused(tenant, lane)) continue;
      const due = dueIn.get(name) ?? [];
      const changedBefore = claimed.changes.length;
      await this.claimLane(round, tenant, lane, due);
      const leftSome = claimed.changes.length - changedBefore < due.length;
      for (const request of ofLane) {
        const found = due.filter(({ track }) => track === request.track);
        const dueAt = found.find(({ isNewest }) => !isNewest)?.dueAt ?? request.dueAt;
        if (leftSome || found.length === request.oldest + request.newest)
          claimed.unfinished.push({ ...request, dueAt });
        else claimed.emptied.push(request);
      }
    }
    return claimed;
  }

  /** Asks when the emptied tracks come due again. The round's changes must have been saved. */
  async nextDue(transaction: Transaction, emptied: ClaimRequest[]): Promise<(TrackRef & { dueAt: number })[]> {
    const next = await nextDueTimes(
      transaction,
      emptied.filter(({ hasLater }) => hasLater),
    );
    const contendedUntil = this.parts.clock.now() + CONTENDED_WAIT_MS;
    return next.map((track) => (track.dueAt > transaction.now ? track : { ...track, dueAt: contendedUntil }));
  }

  forgetEndedTokens(): void {
    const now = this.parts.clock.monotonic();
    for (const [token, endsAt] of this.tokens) if (endsAt <= now) this.tokens.delete(token);
  }

  /** The slots are given back if the transaction does not commit. */
  private leaser(transaction: Transaction, settingsAt: number): Leaser {
    const token = randomInt(1, 2 ** 47);
    const startedAt = this.parts.clock.monotonic();
    const slots: Slot[] = [];
    let lastEnd = -Infinity;
    transaction.onEnd((committed) => {
      if (!committed) for (const slot of slots) this.pacer.release(slot);
      else if (slots.length > 0) this.tokens.set(token, lastEnd);
    });
    return (tenant, delivery, slot) => {
      const endsAt = startedAt + leaseMs(tenant);
      delivery.lease = token;
      delivery.dueAt = transaction.now + leaseMs(tenant);
      lastEnd = Math.max(lastEnd, endsAt);
      if (slot) slots.push(slot);
      return { endsAt, settingsAt };
    };
  }

  private async claimLane(round: Round, tenant: Tenant, lane: number, due: DueDelivery[]): Promise<void> {
    const { leases, changes } = round.claimed;
    const sendable = due.filter((delivery) => this.isSendable(round, tenant, delivery));
    const verdict = await passGates(round.transaction, tenant, lane, sendable);
    changes.push(...(verdict.postponed ?? []));
    for (const ofTrack of groupBy(verdict.admitted, ({ track }) => track).values()) {
      for (const before of ofTrack) {
        const body = bodyUnderName(before);
        const slot = this.pacer.take(trackOf(before), body.length);
        // Smaller bodies behind it wait too, or they could take its slots for good.
        if (!slot) break;
        const delivery = { ...before, version: tenant.version };
        leases.push({ tenant, delivery, eventId: before.eventId, body, slot, ...round.lease(tenant, delivery, slot) });
        changes.push({ before, after: delivery });
      }
    }
    if (verdict.pauseMs) this.pacer.pause({ tenant: tenant.key, lane }, verdict.pauseMs);
  }

  /** If the delivery cannot be sent as it is, this adds what becomes of it to `claimed`. */
  private isSendable({ transaction: { now }, claimed, lease }: Round, tenant: Tenant, before: DueDelivery): boolean {
    const { changes, overtaken } = claimed;
    const leftMs = (this.tokens.get(before.lease ?? 0) ?? -Infinity) - this.parts.clock.monotonic();
    if (leftMs > 0) {
      // The wall clock has jumped ahead. This server's request may still be in flight, so its lease goes on.
      changes.push({ before, after: { ...before, dueAt: now + Math.ceil(leftMs) } });
      return false;
    }
    if (isOvertaken(tenant, before)) {
      const after = { ...before };
      lease(tenant, after);
      overtaken.push(after);
      changes.push({ before, after });
      return false;
    }
    if (exactBodyUnderName(before) !== undefined) return true;
    const error = new Error('its body cannot be read');
    reportSetAside(this.parts, 'delivery', error, { tenant: tenant.id, delivery: before.id });
    changes.push({ before, after: postponed(before, now + recheckMs(before, now)) });
    return false;
  }
}
