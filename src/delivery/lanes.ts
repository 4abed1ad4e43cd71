import type { Limits } from '../config/schema.js';
import { getOrAdd } from '../core/collections.js';
import type { LaneRef } from '../store/counters.js';

export interface Lane extends LaneRef {
  /** The earliest due time that is known. */
  dueAt: number;
  /** Deliveries may wait behind that one, and only the database knows until when. */
  hasLater: boolean;
  /** A lane sends one request at a time until it has been answered, and again after it has stopped answering. */
  standing: 'new' | 'answering' | 'fallenBack';
  /** Slots in use. */
  load: number;
  /** Slots that the claim now under way may take. */
  asked: number;
  /** Slots that its last request took. */
  weight: number;
  usedAt: number;
}

/** A request to claim up to `count` deliveries of a lane. */
export interface ClaimRequest extends LaneRef {
  count: number;
  hasLater: boolean;
}

export interface Slot {
  lane: Lane;
  weight: number;
  fallenBack: boolean;
}

interface TenantLanes {
  all: Map<number, Lane>;
  ready: Set<Lane>;
  load: number;
}

/** A large body takes several slots, so that the slots also bound memory. */
const BYTES_PER_SLOT = 32 * 1024;
/** Lanes that time out together would reconnect together, and stall everyone while they do. */
const MAX_FALLEN_BACK_A_CLAIM = 8;
const FORGET_AFTER_MS = 10 * 60_000;

/**
 * Decides which lanes send next. What it knows of due times is only a hint: the database decides what is claimed.
 *
 * Of all slots, a quarter is kept for lanes with nothing in flight, and lanes that fell back share at most a quarter.
 * One tenant gets at most half, and beyond a quarter only one request a lane.
 */
export class Lanes {
  private readonly tenants = new Map<number, TenantLanes>();
  /** In the order of their turns. */
  private readonly readyTenants = new Set<TenantLanes>();
  private readonly waiting = new Set<Lane>();
  private readonly asked: Lane[] = [];
  private askedLoad = 0;
  private load = 0;
  private fallenBackLoad = 0;
  /** When the first waiting lane comes due. */
  wakeAt = Infinity;

  constructor(private readonly limits: Pick<Limits, 'endpointConcurrency' | 'totalConcurrency'>) {}

  hint(ref: LaneRef, dueAt: number, now: number, hasLater = dueAt > now): void {
    const lane = this.laneOf(ref);
    lane.hasLater ||= hasLater;
    lane.dueAt = Math.min(lane.dueAt, dueAt);
    lane.usedAt = now;
    if (lane.dueAt <= now) this.makeReady(lane);
    else {
      this.waiting.add(lane);
      this.wakeAt = Math.min(this.wakeAt, lane.dueAt);
    }
  }

  /** Starts the lane over, so that a request that hangs at its old URL does not hold up the new one. */
  renew(ref: LaneRef, now: number): void {
    const [tenant, old] = [this.tenantOf(ref.tenant), this.laneOf(ref)];
    tenant.all.delete(ref.lane);
    tenant.ready.delete(old);
    this.waiting.delete(old);
    this.hint(ref, now, now, true);
  }

  /** Shares the free slots among the ready lanes, tenant by tenant. Those lanes wait for their next hint. */
  plan(now: number): ClaimRequest[] {
    if (now >= this.wakeAt) this.wakeDue(now);
    const total = this.limits.totalConcurrency;
    const quarter = Math.ceil(total / 4);
    const requests: ClaimRequest[] = [];
    let { load, fallenBackLoad } = this;
    const maxFallenBackLoad = Math.min(quarter, fallenBackLoad + MAX_FALLEN_BACK_A_CLAIM);
    // A claim asks for a quarter at most, which leaves room for what is published meanwhile.
    const tenantShare = Math.ceil(Math.min(total - quarter - load, quarter) / this.readyTenants.size);

    for (const tenant of [...this.readyTenants]) {
      let tenantLoad = tenant.load;
      const laneShare = Math.ceil(Math.min(tenantShare, quarter - tenantLoad) / tenant.ready.size);
      for (const lane of tenant.ready) {
        if (load >= total || tenantLoad >= 2 * quarter) break;
        const fallenBack = lane.standing === 'fallenBack';
        if (fallenBack && fallenBackLoad >= maxFallenBackLoad) continue;
        const room = Math.min(
          this.limits.endpointConcurrency - lane.load,
          laneShare,
          total - quarter - load,
          quarter - tenantLoad,
        );
        const count = Math.max(
          lane.load === 0 ? 1 : 0,
          lane.standing === 'answering' ? Math.floor(room / lane.weight) : 0,
        );
        if (count === 0) continue;
        load += count * lane.weight;
        tenantLoad += count * lane.weight;
        if (fallenBack) fallenBackLoad += lane.weight;
        requests.push({ tenant: lane.tenant, lane: lane.lane, count, hasLater: lane.hasLater });
        lane.asked = count * lane.weight;
        this.asked.push(lane);
        tenant.ready.delete(lane);
        lane.dueAt = Infinity;
        lane.hasLater = false;
      }
      if (tenantLoad > tenant.load) this.readyTenants.delete(tenant);
      if (tenant.ready.size > 0) this.readyTenants.add(tenant);
    }
    this.askedLoad = load - this.load;
    return requests;
  }

  /** The claim that `plan` asked for has ended. */
  endClaim(): void {
    for (const lane of this.asked.splice(0)) lane.asked = 0;
    this.askedLoad = 0;
  }

  /** A slot for a new delivery, if nothing waits before it and its lane could not be holding up another. */
  takeIfFree(ref: LaneRef, bodyBytes: number, now: number): Slot | undefined {
    const { endpointConcurrency, totalConcurrency } = this.limits;
    const quarter = Math.ceil(totalConcurrency / 4);
    const lane = this.laneOf(ref);
    const weight = Math.ceil(bodyBytes / BYTES_PER_SLOT);
    const isFree =
      lane.dueAt > now &&
      lane.standing !== 'fallenBack' &&
      lane.load + lane.asked + weight <= (lane.standing === 'new' ? weight : endpointConcurrency) &&
      this.tenantOf(ref.tenant).load + weight <= quarter &&
      this.load + this.askedLoad + weight <= totalConcurrency - quarter;
    lane.usedAt = now;
    return isFree ? this.take(ref, bodyBytes) : undefined;
  }

  take(ref: LaneRef, bodyBytes: number): Slot {
    const lane = this.laneOf(ref);
    lane.weight = Math.ceil(bodyBytes / BYTES_PER_SLOT);
    const slot = { lane, weight: lane.weight, fallenBack: lane.standing === 'fallenBack' };
    this.addLoad(slot, slot.weight);
    return slot;
  }

  /** Without `answered`, nothing was sent. */
  release(slot: Slot, answered?: boolean): void {
    if (answered !== undefined) slot.lane.standing = answered ? 'answering' : 'fallenBack';
    this.addLoad(slot, -slot.weight);
  }

  forgetIdle(now: number): void {
    for (const [key, { all }] of this.tenants) {
      for (const lane of all.values()) {
        if (lane.load === 0 && lane.dueAt === Infinity && lane.usedAt < now - FORGET_AFTER_MS) all.delete(lane.lane);
      }
      if (all.size === 0) this.tenants.delete(key);
    }
  }

  private addLoad({ lane, fallenBack }: Slot, slots: number): void {
    lane.load += slots;
    this.tenantOf(lane.tenant).load += slots;
    this.load += slots;
    if (fallenBack) this.fallenBackLoad += slots;
  }

  private wakeDue(now: number): void {
    this.wakeAt = Infinity;
    for (const lane of this.waiting) {
      if (lane.dueAt <= now) this.makeReady(lane);
      else this.wakeAt = Math.min(this.wakeAt, lane.dueAt);
    }
  }

  private makeReady(lane: Lane): void {
    const tenant = this.tenantOf(lane.tenant);
    this.waiting.delete(lane);
    tenant.ready.add(lane);
    this.readyTenants.add(tenant);
  }

  private tenantOf(key: number): TenantLanes {
    return getOrAdd(this.tenants, key, () => ({ all: new Map(), ready: new Set<Lane>(), load: 0 }));
  }

  private laneOf({ tenant, lane }: LaneRef): Lane {
    const fresh = (): Lane => ({
      tenant,
      lane,
      dueAt: Infinity,
      hasLater: false,
      standing: 'new',
      load: 0,
      asked: 0,
      weight: 1,
      usedAt: 0,
    });
    return getOrAdd(this.tenantOf(tenant).all, lane, fresh);
  }
}
