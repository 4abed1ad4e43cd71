import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CancelTimer } from '../core/clock.js';
import { lanesWithWork } from '../store/queue.js';
import { attempt, type Claim } from './attempt.js';
import { Lanes, type Want } from './lanes.js';
import type { Outcome } from './outcomes.js';
import { playRound, type Round } from './round.js';
import { reportError, type Services } from './services.js';

const PAUSE_AFTER_ERROR_MS = 500;
/** A due delivery that a claim did not get is in another server's claim, so asking again at once would spin. */
const CONTENDED_WAIT_MS = 100;
const LONGEST_SLEEP_MS = 3_600_000;

/** Sends what is due. One round runs at a time, and takes everything that has gathered during the one before. */
export class Dispatcher {
  private readonly lanes: Lanes;
  private outcomes: Outcome[] = [];
  private inFlight = 0;
  private running = false;
  private stopping = false;
  private pausedUntil = 0;
  private alarm: { at: number; cancel: CancelTimer } | undefined;
  private watchers: (() => void)[] = [];

  constructor(private readonly services: Services) {
    this.lanes = new Lanes(services.config.limits);
    services.store.onNews(({ lanes }) => {
      const now = services.clock.now();
      for (const [tenant, lane, dueAt] of lanes) this.lanes.hint({ tenant, lane }, dueAt, now);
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

  /** Resolves when nothing is in flight and nothing can be done before time passes. */
  async idle(): Promise<void> {
    while (this.running || this.inFlight > 0) await new Promise<void>((resolve) => this.watchers.push(resolve));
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
      if (wants.length + this.outcomes.length === 0) break;
      await this.playRound(this.outcomes.splice(0), wants);
    }
    this.running = false;
    if (!this.stopping) this.setAlarm(clock.now() < this.pausedUntil ? this.pausedUntil : this.lanes.wakeAt);
    for (const resolve of this.watchers.splice(0)) resolve();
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
    // After a pause past the lease, another server may have the delivery by now.
    for (const claim of round.claims) if ((claim.delivery.dueAt ?? 0) > now) void this.send(claim);
  }

  private async send(claim: Claim): Promise<void> {
    const slot = this.lanes.take(claim.delivery, claim.body.length);
    let answered = false;
    this.inFlight++;
    try {
      const made = await attempt(this.services, claim);
      answered = made.answer.statusCode !== null && made.answer.statusCode !== 429;
      this.outcomes.push({ delivery: claim.delivery, attempt: made });
    } catch (error) {
      // Our fault uses none of the merchant's attempts: the lease ends, and the delivery comes up again.
      reportError(this.services, 'sender', error, { delivery: claim.delivery.id });
    }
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
