import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '../config/config.js';
import type { CancelTimer } from '../core/clock.js';
import { messageOf, StoreUnavailable } from '../core/errors.js';
import { reportError } from '../core/report-error.js';
import { lanesWithWork } from '../store/queue.js';
import type { Store } from '../store/store.js';
import type { Transaction } from '../store/transaction.js';
import { type AttemptParts, attempt, type Claim } from './attempt.js';
import { claimAndRecord, leaseEnd, newLease, type Round } from './claim-and-record.js';
import { type ClaimRequest, Lanes, type Slot } from './lanes.js';
import type { Outcome } from './outcomes.js';
import { SendPacer } from './send-pacer.js';
import type { TenantCache } from './tenant-cache.js';

const PAUSE_AFTER_ERROR_MS = 500;
/** A due delivery that a claim did not get is in another server's claim, so asking again at once would spin. */
const CONTENDED_WAIT_MS = 100;
const MAX_SLEEP_MS = 3_600_000;
/** Outcomes wait for others to share a commit with: the more there were last time, the longer. */
const gatherMs = (lastCount: number): number => Math.min(5 + lastCount, 120);
const MAX_GATHERED = 1000;
const STUCK_AFTER_MS = 10_000;

interface DispatcherParts extends AttemptParts {
  config: Config;
  store: Store;
  tenantCache: TenantCache;
}

/** Sends what is due. One round runs at a time, and takes everything that has gathered during the one before. */
export class Dispatcher {
  private readonly lanes: Lanes;
  private readonly pacer = new SendPacer();
  /** Apart, so that hundreds of retries that come due together do not stand before a new delivery. */
  private readonly retryPacer = new SendPacer();
  private outcomes: Outcome[] = [];
  private inFlight = 0;
  private gathering: NodeJS.Timeout | undefined;
  private gathered = false;
  private lastGathered = 0;
  private running = false;
  private stopping = false;
  private pausedUntil = 0;
  private alarm: { at: number; cancel: CancelTimer } | undefined;
  private roundStartedAt: number | undefined;
  private failure: string | undefined;
  private watchers: (() => void)[] = [];

  constructor(private readonly context: DispatcherParts) {
    this.lanes = new Lanes(context.config.limits);
    context.store.onHints((hints) => {
      const now = context.clock.now();
      for (const hint of hints) {
        if (hint.kind === 'due') this.lanes.hint(hint, hint.dueAt, now);
        else if (hint.kind === 'newUrl') this.lanes.renew(hint, now);
        else continue;
        this.wake();
      }
    });
  }

  /** The safety net under the hints: asks the database which lanes have work. */
  async scan(): Promise<void> {
    const lanes = await lanesWithWork(this.context.store.reader);
    const now = this.context.clock.now();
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
        if (committed) this.pacer.add(() => this.send(claim, slot));
        else this.release(slot);
      }
    });
    this.pacer.hurry();
  }

  /** Why deliveries cannot be recorded now, if they cannot. */
  fault(): string | undefined {
    const runningMs = this.context.clock.monotonic() - (this.roundStartedAt ?? Infinity);
    if (runningMs > STUCK_AFTER_MS) return `The dispatcher has waited ${Math.floor(runningMs / 1000)} s for a commit`;
    return this.failure;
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
    const { clock } = this.context;
    for (;;) {
      // Lets the answers and hints of this turn of the event loop join the round.
      await nextTurn();
      if (clock.now() < this.pausedUntil && !this.stopping) break;
      const requests = this.stopping ? [] : this.lanes.plan(clock.now());
      if (requests.length === 0 && this.mayGather()) break;
      clearTimeout(this.gathering);
      this.gathering = undefined;
      this.gathered = false;
      this.lastGathered = this.outcomes.length;
      await this.claimAndRecord(this.outcomes.splice(0), requests);
    }
    this.running = false;
    if (!this.stopping) this.setAlarm(clock.now() < this.pausedUntil ? this.pausedUntil : this.lanes.wakeAt);
    for (const resolve of this.watchers.splice(0)) resolve();
  }

  /** The wait only saves commits and decides nothing, so it needs no clock that is passed in. */
  private mayGather(): boolean {
    if (this.outcomes.length === 0) return true;
    if (this.gathered || this.stopping || this.outcomes.length >= MAX_GATHERED) return false;
    this.gathering ??= setTimeout(() => this.endGathering(), gatherMs(this.lastGathered));
    return true;
  }

  private endGathering(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    this.gathered = true;
    this.wake();
  }

  private async claimAndRecord(outcomes: Outcome[], requests: ClaimRequest[]): Promise<void> {
    const { store, tenantCache, clock } = this.context;
    const startedAt = clock.now();
    let round: Round;
    this.roundStartedAt = clock.monotonic();
    try {
      round = await store.write((transaction) => claimAndRecord(transaction, tenantCache, outcomes, requests));
      this.failure = undefined;
    } catch (error) {
      this.failure = `Deliveries cannot be recorded: ${messageOf(error instanceof StoreUnavailable ? error.cause : error)}`;
      reportError(this.context, 'dispatcher', error);
      if (!this.stopping) this.outcomes = [...outcomes, ...this.outcomes];
      this.pausedUntil = clock.now() + PAUSE_AFTER_ERROR_MS;
      round = { claims: [], overtaken: [], full: requests, later: [] };
    }
    this.roundStartedAt = undefined;
    const now = clock.now();
    for (const request of round.full) this.lanes.hint(request, now, now, request.hasLater);
    for (const lane of round.later)
      this.lanes.hint(lane, lane.dueAt > startedAt ? lane.dueAt : now + CONTENDED_WAIT_MS, now, true);
    for (const delivery of round.overtaken) this.outcomes.push({ delivery });
    this.lanes.endClaim();
    this.inFlight += round.claims.length;
    for (const claim of round.claims) {
      const slot = this.lanes.take(claim.delivery, claim.body.length);
      this.retryPacer.add(() => this.send(claim, slot));
    }
  }

  private async send(claim: Claim, slot: Slot): Promise<void> {
    // After a pause past the lease, another server may have the delivery by now.
    if ((claim.delivery.dueAt ?? 0) <= this.context.clock.now()) return this.release(slot);
    try {
      const made = await attempt(this.context, claim);
      this.outcomes.push({ delivery: claim.delivery, attempt: made });
      this.release(slot, made.answer.statusCode !== null && made.answer.statusCode !== 429);
    } catch (error) {
      // Our fault uses none of the merchant's attempts: the lease ends, and the delivery comes up again.
      reportError(this.context, 'sender', error, { delivery: claim.delivery.id });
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
    const { clock } = this.context;
    this.alarm?.cancel();
    const ring = () => {
      this.alarm = undefined;
      this.wake();
    };
    this.alarm =
      at === Infinity ? undefined : { at, cancel: clock.after(Math.min(at - clock.now(), MAX_SLEEP_MS), ring) };
  }
}
