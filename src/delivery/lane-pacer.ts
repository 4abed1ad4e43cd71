import type { Limits } from '../config/schema.js';
import type { Clock } from '../core/clock.js';
import { getOrAdd } from '../core/collections.js';
import type { LaneRef } from '../store/counters.js';
import { TRACK, type TrackRef } from '../store/queue.js';
import {
  type Account,
  BACKLOG_AFTER_MS,
  isLive,
  type Lane,
  PROBE_EVERY_MS,
  type Slot,
  SlotBudget,
  type Track,
  weightOf,
} from './shares.js';

/** A request to claim due deliveries of one track: so many of its oldest, and so many of its newest. */
export interface ClaimRequest extends TrackRef {
  oldest: number;
  newest: number;
  /** When its oldest delivery came due, as far as is known. */
  dueAt: number;
  hasLater: boolean;
}

interface TenantLanes {
  lanes: Map<number, Lane>;
  live: Account;
  test: Account;
}

/** Tracks that time out together come due together, and one round that claimed them all would stall everyone. */
const MAX_SILENT_IN_A_PLAN = 8;
const FORGET_AFTER_MS = 10 * 60_000;

const newAccount = (test: boolean): Account => ({ test, load: 0, silentLoad: 0, weight: 1, ready: new Set() });

/**
 * Decides which tracks send next, and how much. What it knows of due times is only a hint: the database decides what is
 * claimed. Due times come and go in the wall clock's time, and are kept in monotonic time, so a clock jump stalls nothing.
 */
export class LanePacer {
  private readonly budget: SlotBudget;
  private readonly tenants = new Map<number, TenantLanes>();
  /** In the order of their turns. */
  private readonly readyAccounts = new Set<Account>();
  private readonly waiting = new Set<Track>();
  /** The monotonic time at which a plan may find more to do. */
  wakeAt = Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly limits: Pick<Limits, 'endpointConcurrency' | 'totalConcurrency'>,
  ) {
    this.budget = new SlotBudget(limits);
  }

  /** The track has a delivery that is due then. `hasLater` says that others may wait behind it. */
  hint(ref: TrackRef, dueAt: number, hasLater = false): void {
    const track = this.trackOf(ref);
    const now = this.clock.monotonic();
    const dueInMs = dueAt - this.clock.now();
    track.hasLater ||= hasLater || dueInMs > 0;
    track.hasNew ||= dueInMs <= 0 && dueInMs > -BACKLOG_AFTER_MS;
    track.dueAt = Math.min(track.dueAt, now + dueInMs);
    track.usedAt = now;
    this.schedule(track, now);
  }

  /** Starts the lane over, so that a request that hangs at its old URL does not hold up the new one. */
  renew(ref: LaneRef): void {
    for (const track of Object.values(this.laneOf(ref).tracks)) {
      track.account.ready.delete(track);
      this.waiting.delete(track);
    }
    this.tenantOf(ref).lanes.delete(ref.lane);
    for (const track of Object.values(TRACK)) this.hint({ ...ref, track }, this.clock.now(), true);
  }

  pause(ref: LaneRef, ms: number): void {
    const lane = this.laneOf(ref);
    lane.pausedUntil = Math.max(lane.pausedUntil, this.clock.monotonic() + ms);
  }

  /** The receiver is overloaded. Its lane pauses, and then starts again with half as many requests as it has in flight. */
  slowDown(lane: Lane, ms: number): void {
    const now = this.clock.monotonic();
    // The other answers to the same burst tell nothing new.
    if (now >= lane.slowedUntil) lane.slowedTo = Math.max(1, Math.floor(lane.load / 2));
    lane.slowedUntil = Math.max(lane.slowedUntil, now + ms);
    lane.pausedUntil = Math.max(lane.pausedUntil, lane.slowedUntil);
  }

  isSlowedDown({ slowedUntil }: Lane): boolean {
    return slowedUntil > this.clock.monotonic();
  }

  /** Shares the free slots among the ready tracks, account by account. A track that is asked for waits for its next hint. */
  plan(): ClaimRequest[] {
    const now = this.clock.monotonic();
    if (now >= this.wakeAt) {
      this.wakeAt = Infinity;
      for (const track of this.waiting) this.schedule(track, now);
    }
    const requests: ClaimRequest[] = [];
    const planned: Slot[] = [];
    let silentCount = 0;
    // One plan asks for a quarter of the slots at most, which leaves room for what is published meanwhile.
    const accountShare = this.limits.totalConcurrency / 4 / this.readyAccounts.size;
    for (const account of [...this.readyAccounts]) {
      const trackShare = Math.ceil(accountShare / account.ready.size);
      const askedBefore = requests.length;
      for (const track of account.ready) {
        if (track.lane.pausedUntil > now) {
          this.schedule(track, now);
          continue;
        }
        const silent = track.standing === 'silent';
        if (silent && silentCount >= MAX_SILENT_IN_A_PLAN) continue;
        track.weight ??= account.weight;
        const count = this.countFor(track, track.weight, trackShare, now);
        if (count === 0) continue;
        if (silent) silentCount++;
        requests.push(this.requestFor(track, count, now));
        planned.push(this.budget.take(track, count * track.weight));
      }
      if (requests.length > askedBefore || account.ready.size === 0) this.readyAccounts.delete(account);
      if (account.ready.size > 0) this.readyAccounts.add(account);
    }
    // The plan only guessed the bodies' sizes. Each claimed delivery takes its real slots with `take`.
    for (const slot of planned) this.budget.release(slot);
    return requests;
  }

  /** A slot for a delivery that a plan asked for, if its body fits. */
  take(ref: TrackRef, bodyBytes: number): Slot | undefined {
    const track = this.trackOf(ref);
    return this.takeIf(track, bodyBytes, (weight, now) => this.countFor(track, weight, weight, now) > 0);
  }

  /** A slot for a delivery that is being published, if one is spare and nothing waits before it. */
  takeSpare(ref: TrackRef, bodyBytes: number): Slot | undefined {
    const track = this.trackOf(ref);
    return this.takeIf(track, bodyBytes, (weight, now) => track.dueAt > now && this.budget.spare(track, now) >= weight);
  }

  /** Without `answered`, nothing was sent. */
  release(slot: Slot, answered?: boolean): void {
    if (answered !== undefined) slot.track.standing = answered ? 'answering' : 'silent';
    this.budget.release(slot);
  }

  forgetIdle(): void {
    const usedBefore = this.clock.monotonic() - FORGET_AFTER_MS;
    const isIdle = ({ load, dueAt, usedAt }: Track) => load === 0 && dueAt === Infinity && usedAt < usedBefore;
    for (const [key, { lanes, live, test }] of this.tenants) {
      for (const [lane, { tracks, pausedUntil }] of lanes) {
        if (pausedUntil < usedBefore && tracks.every(isIdle)) lanes.delete(lane);
      }
      if (lanes.size + live.load + test.load === 0) this.tenants.delete(key);
    }
  }

  laneOf(ref: LaneRef): Lane {
    return getOrAdd(this.tenantOf(ref).lanes, ref.lane, () => ({
      load: 0,
      tracks: [],
      pausedUntil: -Infinity,
      slowedTo: Infinity,
      slowedUntil: -Infinity,
    }));
  }

  private takeIf(track: Track, bodyBytes: number, fits: (weight: number, now: number) => boolean): Slot | undefined {
    const now = this.clock.monotonic();
    const weight = weightOf(bodyBytes);
    track.weight = weight;
    track.account.weight = weight;
    track.usedAt = now;
    if (track.lane.pausedUntil > now || !fits(weight, now)) return undefined;
    track.sentAt = now;
    return this.budget.take(track, weight);
  }

  private countFor(track: Track, weight: number, share: number, now: number): number {
    const count = Math.floor(Math.min(Math.max(share, weight), this.budget.spare(track, now)) / weight);
    if (count > 0) return count;
    if (this.budget.allowsFirst(track, weight)) return 1;
    const probeAt = track.sentAt + PROBE_EVERY_MS;
    if (isLive(track) && track.standing !== 'answering' && probeAt > now) this.wakeAt = Math.min(this.wakeAt, probeAt);
    return 0;
  }

  /** A live backlog drains from both ends, so that a new payment does not wait behind it. */
  private requestFor(track: Track, count: number, now: number): ClaimRequest {
    const { ref, dueAt, hasLater } = track;
    let newest = 0;
    if (isLive(track) && track.standing !== 'answering' && track.load > 0) newest = count;
    else if (isLive(track) && dueAt < now - BACKLOG_AFTER_MS) {
      newest = track.newestNext ? Math.ceil(count / 2) : Math.floor(count / 2);
      if (count % 2 === 1) track.newestNext = !track.newestNext;
    }
    track.account.ready.delete(track);
    track.dueAt = Infinity;
    track.hasLater = false;
    track.hasNew = false;
    return { ...ref, oldest: count - newest, newest, dueAt: this.clock.now() + dueAt - now, hasLater };
  }

  /** Puts the track among the ready or the waiting ones. */
  private schedule(track: Track, now: number): void {
    const readyAt = Math.max(track.dueAt, track.lane.pausedUntil);
    if (readyAt <= now) {
      this.waiting.delete(track);
      track.account.ready.add(track);
      this.readyAccounts.add(track.account);
    } else {
      track.account.ready.delete(track);
      this.waiting.add(track);
      this.wakeAt = Math.min(this.wakeAt, readyAt);
    }
  }

  private tenantOf({ tenant }: LaneRef): TenantLanes {
    return getOrAdd(this.tenants, tenant, () => ({
      lanes: new Map(),
      live: newAccount(false),
      test: newAccount(true),
    }));
  }

  private trackOf(ref: TrackRef): Track {
    const lane = this.laneOf(ref);
    lane.tracks[ref.track] ??= {
      ref: { tenant: ref.tenant, lane: ref.lane, track: ref.track },
      lane,
      account: this.tenantOf(ref)[ref.track === TRACK.test ? 'test' : 'live'],
      dueAt: Infinity,
      hasLater: false,
      hasNew: false,
      newestNext: true,
      standing: 'untried',
      load: 0,
      weight: undefined,
      sentAt: -Infinity,
      usedAt: 0,
    };
    return lane.tracks[ref.track] as Track;
  }
}
