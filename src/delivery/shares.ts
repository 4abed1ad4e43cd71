import type { Limits } from '../config/schema.js';
import { TRACK, type TrackRef } from '../store/queue.js';

// A request in flight takes slots from its track, its lane, its account and the server. This file says how many each of
// them may take. With the default limits, a server has 2,048 slots and a lane 32.

/** A tenant's live deliveries, or its test deliveries. */
export interface Account {
  test: boolean;
  load: number;
  /** The part of `load` that went to silent tracks. */
  silentLoad: number;
  /** The slots that its latest body took: the guess for a track that has sent nothing yet. */
  weight: number;
  /** Its tracks with due deliveries, in the order of their turns. */
  ready: Set<Track>;
}

/** An endpoint, or one origin of a tenant's `webhook_url`s. */
export interface Lane {
  load: number;
  tracks: Track[];
  pausedUntil: number;
  /** Set by a 429: the slots that it may use when the pause ends. They double each second from then on. */
  slowedTo: number;
  slowedUntil: number;
}

/** One of a lane's four queues. All times are monotonic. */
export interface Track {
  ref: TrackRef;
  lane: Lane;
  account: Account;
  /** The earliest due time that is known. */
  dueAt: number;
  /** Deliveries may wait behind that one, and only the database knows until when. */
  hasLater: boolean;
  /** A delivery has come due since the last claim. */
  hasNew: boolean;
  /** Whether its next single claim from a backlog takes the newest delivery. */
  newestNext: boolean;
  /** It is `silent` after an attempt that got no answer. Only an `answering` track sends many requests at once. */
  standing: 'untried' | 'answering' | 'silent';
  load: number;
  weight: number | undefined;
  sentAt: number;
  usedAt: number;
}

export interface Slot {
  track: Track;
  weight: number;
  silent: boolean;
}

/** A large body takes several slots, so that the slots also bound memory. */
const BYTES_PER_SLOT = 32 * 1024;
/** One order that hangs a receiver must not hold up the next, so a live track waits only this long for a first answer. */
export const PROBE_EVERY_MS = 500;
/** A track whose oldest due delivery has waited this long has a backlog. */
export const BACKLOG_AFTER_MS = 1000;

export const weightOf = (bodyBytes: number): number => Math.max(1, Math.ceil(bodyBytes / BYTES_PER_SLOT));

export const isLive = ({ ref }: Track): boolean => ref.track === TRACK.live;

const part = (slots: number, fraction: number): number => Math.ceil(slots * fraction);

/** Counts the slots that are taken, and says how many more a track may take. */
export class SlotBudget {
  private load = 0;
  private testLoad = 0;
  private silentLoad = 0;

  constructor(private readonly limits: Pick<Limits, 'endpointConcurrency' | 'totalConcurrency'>) {}

  take(track: Track, weight: number): Slot {
    const slot = { track, weight, silent: track.standing === 'silent' };
    this.add(slot, weight);
    return slot;
  }

  release(slot: Slot): void {
    this.add(slot, -slot.weight);
  }

  /** The slots that the track may take without leaving any other short. */
  spare(track: Track, now: number): number {
    const room = Math.min(this.spareInLane(track, now), this.spareInServer(track.account));
    if (track.standing === 'answering') return room;
    const mayProbe =
      isLive(track) && now >= track.sentAt + PROBE_EVERY_MS && track.load < part(this.laneSlots(track, now), 1 / 4);
    const weight = track.weight ?? 1;
    return (track.load === 0 || mayProbe) && this.silenceAllows(track, weight) ? Math.min(room, weight) : 0;
  }

  /**
   * Whether a track with nothing in flight may send one request although nothing is spare. That way a live account
   * may grow to 3/8 of the server and a test account to 1/8, so one tenant never holds more than half. The server's last
   * eighth is kept for accounts with nothing in flight.
   */
  allowsFirst(track: Track, weight: number): boolean {
    const { endpointConcurrency, totalConcurrency: total } = this.limits;
    const { lane, account } = track;
    if (track.load > 0 || lane.load >= endpointConcurrency || !this.silenceAllows(track, weight)) return false;
    if (account.load === 0) return this.load < total;
    return (
      this.load + weight <= part(total, 7 / 8) &&
      account.load + weight <= part(total, account.test ? 1 / 8 : 3 / 8) &&
      (!account.test || this.testLoad + weight <= part(total, 1 / 4))
    );
  }

  laneSlots({ lane }: Pick<Track, 'lane'>, now: number): number {
    const doublings = Math.max(0, Math.floor((now - lane.slowedUntil) / 1000));
    return Math.min(this.limits.endpointConcurrency, lane.slowedTo * 2 ** doublings);
  }

  /** New live deliveries keep a quarter of a lane from the other tracks, and an eighth from their own backlog. */
  private spareInLane(track: Track, now: number): number {
    const { load, tracks } = track.lane;
    const slots = this.laneSlots(track, now);
    const liveLoad = tracks[TRACK.live]?.load ?? 0;
    if (!isLive(track)) return Math.min(slots - load, part(slots, 3 / 4) - (load - liveLoad));
    const isOnlyBacklog = !track.hasNew && track.dueAt < now - BACKLOG_AFTER_MS;
    const othersWait = tracks.some((other) => other !== track && other.dueAt <= now);
    return Math.min(part(slots, isOnlyBacklog ? 7 / 8 : 1) - load, part(slots, othersWait ? 3 / 4 : 1) - liveLoad);
  }

  private spareInServer({ test, load }: Account): number {
    const total = this.limits.totalConcurrency;
    const own = test
      ? Math.min(part(total, 1 / 16) - load, part(total, 1 / 4) - this.testLoad)
      : part(total, 1 / 4) - load;
    return Math.min(own, part(total, 3 / 4) - this.load);
  }

  /** Silent tracks share a quarter of the server. One account gets half of that at most, and one request at least. */
  private silenceAllows({ standing, account }: Track, weight: number): boolean {
    if (standing !== 'silent' || account.silentLoad === 0) return true;
    const total = this.limits.totalConcurrency;
    return this.silentLoad + weight <= part(total, 1 / 4) && account.silentLoad + weight <= part(total, 1 / 8);
  }

  private add({ track, silent }: Slot, slots: number): void {
    const { lane, account } = track;
    track.load += slots;
    lane.load += slots;
    account.load += slots;
    this.load += slots;
    if (account.test) this.testLoad += slots;
    if (!silent) return;
    account.silentLoad += slots;
    this.silentLoad += slots;
  }
}
