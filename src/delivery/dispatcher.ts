import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CancelTimer } from '../core/clock.js';
import { NEW_TARGET } from '../store/driver.js';
import { lanesWithWork } from '../store/queue.js';
import type { Transaction } from '../store/transaction.js';
import { attempt, type Claim } from './attempt.js';
import { Lanes, type Slot, type Want } from './lanes.js';
import { Outbox } from './outbox.js';
import type { Outcome } from './outcomes.js';
import { leaseEnd, newLease, playRound, type Round } from './round.js';
import { reportError, type Services } from './services.js';

const PAUSE_AFTER_ERROR_MS = 500;
/** A due delivery that a claim did not get is in another server's claim, so asking again at once would spin. */
const CONTENDED_WAIT_MS = 100;
const LONGEST_SLEEP_MS = 3_600_000;
/** Outcomes wait for others to share a commit with: the more there were last time, the longer. */
const gatherMs = (lastCount: number): number => Math.min(5 + lastCount, 120);
const MOST_GATHERED = 1000;

/** Sends what is due. One round runs at a time, and takes everything that has gathered during the one before. */
export class Dispatcher {
  private readonly lanes: Lanes;
  private readonly outbox = new Outbox();
  /** Apart, so that hundreds of retries that come due together do not stand before a new delivery. */
  private readonly backlogOutbox = new Outbox();
  private outcomes: Outcome[] = [];
  private inFlight = 0;
  private gathering: NodeJS.Timeout | undefined;
  private gathered = false;
  private lastGathered = 0;
  private running = false;
  private stopping = false;
  private pausedUntil = 0;
  private alarm: { at: number; cancel: CancelTimer } | undefined;
  private watchers: (() => void)[] = [];

  constructor(private readonly services: Services) {
    this.lanes = new Lanes(services.config.limits);
    services.store.onNews(({ lanes }) => {
      const now = services.clock.now();
      for (const [tenant, lane, dueAt] of lanes) {
        if (dueAt === NEW_TARGET) this.lanes.renew({ tenant, lane }, now);
        else this.lanes.hint({ tenant, lane }, dueAt, now);
      }
      if (lanes.length > 0) this.wake();
    });
  }

  /** The safety net under the hints: asks the database which lanes have work. */
  async scan(): Promise<void> {
    const lanes = await lanesWithWork(this.services.store.reader);
    const now = this.services.clock.now();
    for (const lane of lanes) this.lanes.hint(lane, lane.dueAt, now, true);
    this.lanes.forgetIdle(now);
    if (lanes.length > 0) this.wake();
  }

  /**
   * Leases new deliveries in the transaction that makes them, where their lanes are free, and sends them once it has
   * committed. That saves them a second commit. The rest wait in the queue for a round.
   */
  claimNew(transaction: Transaction, offered: Claim[]): void {
    const { now } = transaction;
    const lease = newLease();
    const taken: [Claim, Slot][] = [];
    for (const claim of this.stopping ? [] : offered) {
      const slot = !claim.tenant.suspended && this.lanes.takeIfFree(claim.delivery, claim.body.length, now);
      if (!slot) continue;
      claim.delivery.lease = lease;
      claim.delivery.dueAt = leaseEnd(claim.tenant, now);
      taken.push([claim, slot]);
    }
    this.inFlight += taken.length;
    transaction.onEnd((committed) => {
      for (const [claim, slot] of taken) {
        if (committed) this.outbox.add(() => this.send(claim, slot));
        else this.release(slot);
      }
    });
    this.outbox.hurry();
  }

  /** Resolves when nothing is in flight and nothing can be done before time passes. */
  async idle(): Promise<void> {
    while (this.running || this.inFlight > 0 || this.gathering) {
      await new Promise<void>((resolve) => {
        this.watchers.push(resolve);
        if (this.gathering) this.endGathering();
      });
    }
  }

  /** Claims no more, and records what is in flight. If the database is away, those deliveries are sent again later. */
  async stop(): Promise<void> {
    this.stopping = true;
    this.alarm?.cancel();
    this.wake();
    await this.idle();
  }

  private wake(): void {
    if (this.running) return;
    this.running = true;
    void this.run();
  }

  private async run(): Promise<void> {
    const { clock } = this.services;
    for (;;) {
      // Lets the answers and hints of this turn of the event loop join the round.
      await nextTurn();
      if (clock.now() < this.pausedUntil && !this.stopping) break;
      const wants = this.stopping ? [] : this.lanes.plan(clock.now());
      if (wants.length === 0 && this.mayGather()) break;
      clearTimeout(this.gathering);
      this.gathering = undefined;
      this.gathered = false;
      this.lastGathered = this.outcomes.length;
      await this.playRound(this.outcomes.splice(0), wants);
    }
    this.running = false;
    if (!this.stopping) this.setAlarm(clock.now() < this.pausedUntil ? this.pausedUntil : this.lanes.wakeAt);
    for (const resolve of this.watchers.splice(0)) resolve();
  }

  /** The wait only saves commits and decides nothing, so it needs no clock that is passed in. */
  private mayGather(): boolean {
    if (this.outcomes.length === 0) return true;
    if (this.gathered || this.stopping || this.outcomes.length >= MOST_GATHERED) return false;
    this.gathering ??= setTimeout(() => this.endGathering(), gatherMs(this.lastGathered));
    return true;
  }

  private endGathering(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    this.gathered = true;
    this.wake();
  }

  private async playRound(outcomes: Outcome[], wants: Want[]): Promise<void> {
    const { store, directory, clock } = this.services;
    const startedAt = clock.now();
    let round: Round;
    try {
      round = await store.write((transaction) => playRound(transaction, directory, outcomes, wants));
    } catch (error) {
      reportError(this.services, 'dispatcher', error);
      if (!this.stopping) this.outcomes = [...outcomes, ...this.outcomes];
      this.pausedUntil = clock.now() + PAUSE_AFTER_ERROR_MS;
      round = { claims: [], overtaken: [], full: wants, later: [] };
    }
    const now = clock.now();
    for (const want of round.full) this.lanes.hint(want, now, now, want.hasLater);
    for (const lane of round.later)
      this.lanes.hint(lane, lane.dueAt > startedAt ? lane.dueAt : now + CONTENDED_WAIT_MS, now, true);
    for (const delivery of round.overtaken) this.outcomes.push({ delivery });
    this.lanes.endClaim();
    this.inFlight += round.claims.length;
    for (const claim of round.claims) {
      const slot = this.lanes.take(claim.delivery, claim.body.length);
      this.backlogOutbox.add(() => this.send(claim, slot));
    }
  }

  private async send(claim: Claim, slot: Slot): Promise<void> {
    // After a pause past the lease, another server may have the delivery by now.
    if ((claim.delivery.dueAt ?? 0) <= this.services.clock.now()) return this.release(slot);
    try {
      const made = await attempt(this.services, claim);
      this.outcomes.push({ delivery: claim.delivery, attempt: made });
      this.release(slot, made.answer.statusCode !== null && made.answer.statusCode !== 429);
    } catch (error) {
      // Our fault uses none of the merchant's attempts: the lease ends, and the delivery comes up again.
      reportError(this.services, 'sender', error, { delivery: claim.delivery.id });
      this.release(slot, false);
    }
  }

  private release(slot: Slot, answered?: boolean): void {
    this.inFlight--;
    this.lanes.release(slot, answered);
    this.wake();
  }

  private setAlarm(at: number): void {
    if (this.alarm?.at === at) return;
    const { clock } = this.services;
    this.alarm?.cancel();
    const ring = () => {
      this.alarm = undefined;
      this.wake();
    };
    this.alarm =
      at === Infinity ? undefined : { at, cancel: clock.after(Math.min(at - clock.now(), LONGEST_SLEEP_MS), ring) };
  }
}
