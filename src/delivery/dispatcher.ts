import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Config } from '../config/config.js';
import type { CancelTimer } from '../core/clock.js';
import type { CommitHint } from '../store/hints.js';
import { tracksWithWork } from '../store/queue.js';
import type { Transaction } from '../store/transaction.js';
import type { Claim } from './attempt.js';
import { Claimer, type Lease } from './claimer.js';
import { ClockJumpRepair } from './clock-jump.js';
import { Courier, type CourierParts } from './courier.js';
import { FirstContacts } from './first-contacts.js';
import { LanePacer } from './lane-pacer.js';
import { OutcomeBatch } from './outcome-batch.js';
import { Recorder } from './recorder.js';
import { Rounds } from './rounds.js';
import { SendPacer } from './send-pacer.js';

interface DispatcherParts extends CourierParts {
  config: Config;
  /** How many files and sockets the process may have open. Requests in flight take half of them at most. */
  openFiles: number;
}

const PAUSE_AFTER_ERROR_MS = 500;
const MAX_SLEEP_MS = 3_600_000;

/**
 * The loop that sends what is due. The pacer says which tracks may send, the claimer leases their deliveries, the
 * courier sends each, and the recorder saves what came of it. One round runs at a time.
 */
export class Dispatcher {
  private readonly pacer: LanePacer;
  private readonly claimer: Claimer;
  private readonly courier: Courier;
  private readonly rounds: Rounds;
  private readonly clockJumps: ClockJumpRepair;
  private readonly batch = new OutcomeBatch(() => this.wake());
  private readonly newSends = new SendPacer();
  /** Queued deliveries have their own pacer, so that a burst of retries cannot delay a new delivery. */
  private readonly queuedSends = new SendPacer();
  private readonly firstContacts = new FirstContacts();
  private readonly idleWatchers: (() => void)[] = [];
  private inFlight = 0;
  private running = false;
  private stopping = false;
  /** After a round has failed: the monotonic time of the next try, which is made even if there is nothing to do. */
  private retryAt: number | undefined;
  private alarm: { at: number; cancel: CancelTimer } | undefined;

  constructor(private readonly parts: DispatcherParts) {
    const { clock, config, store, openFiles } = parts;
    const totalConcurrency = Math.min(config.limits.totalConcurrency, Math.floor(openFiles / 2));
    this.pacer = new LanePacer(clock, { ...config.limits, totalConcurrency });
    this.claimer = new Claimer(parts, this.pacer);
    this.courier = new Courier(parts, this.pacer);
    this.clockJumps = new ClockJumpRepair(parts);
    this.rounds = new Rounds(parts, this.pacer, this.claimer, new Recorder(parts), ({ leases, overtaken }) => {
      for (const delivery of overtaken) this.batch.add({ delivery });
      this.inFlight += leases.length;
      for (const lease of leases) this.queuedSends.add(() => this.send(lease));
    });
    store.onHints((hints) => {
      for (const hint of hints) this.hear(hint);
    });
  }

  /** Hints can be lost, so this asks the database which tracks have work. */
  async scan(): Promise<void> {
    await this.clockJumps.look();
    const tracks = await tracksWithWork(this.parts.store.reader);
    for (const track of tracks) this.pacer.hint(track, track.dueAt, true);
    this.pacer.forgetIdle();
    this.claimer.forgetEndedTokens();
    if (tracks.length > 0) this.wake();
  }

  /**
   * Claims new deliveries in the publishing transaction, and has `schedule` start them once it has committed. The rest
   * wait for a round.
   */
  claimNew(transaction: Transaction, offered: Claim[], schedule: (start: () => void) => void): void {
    const leases = this.stopping ? [] : this.claimer.claimNew(transaction, offered);
    this.inFlight += leases.length;
    transaction.onEnd((committed) => {
      if (committed)
        schedule(() => {
          for (const lease of leases) this.newSends.add(() => this.send(lease));
        });
      else {
        this.inFlight -= leases.length;
        this.wake();
      }
    });
    this.newSends.hurry();
  }

  /** Why deliveries cannot be recorded now, if they cannot. */
  fault(): string | undefined {
    return this.rounds.fault();
  }

  /** Resolves when nothing is in flight and nothing can be done before time passes. */
  async idle(): Promise<void> {
    while (this.running || this.inFlight > 0 || this.batch.isWaiting) {
      await new Promise<void>((resolve) => {
        this.idleWatchers.push(resolve);
        if (this.batch.isWaiting) this.batch.endWait();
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

  private hear(hint: CommitHint): void {
    if (hint.kind === 'due') this.pacer.hint(hint, hint.dueAt);
    else if (hint.kind === 'newUrl') this.pacer.renew(hint);
    else if (hint.kind === 'overloaded') this.pacer.slowDown(this.pacer.laneOf(hint), hint.pauseMs);
    else return;
    this.wake();
  }

  private wake(): void {
    if (this.running) return;
    this.running = true;
    void this.run();
  }

  private async run(): Promise<void> {
    // Waiting a turn of the event loop lets its other answers and hints join the round.
    do await nextTurn();
    while (await this.runRound());
    this.running = false;
    if (!this.stopping) this.setAlarm(this.retryAt ?? this.pacer.wakeAt);
    for (const resolve of this.idleWatchers.splice(0)) resolve();
  }

  /** False if there is nothing to do now. */
  private async runRound(): Promise<boolean> {
    const { clock } = this.parts;
    const isRetry = this.retryAt !== undefined && !this.stopping;
    if (isRetry && clock.monotonic() < (this.retryAt ?? 0)) return false;
    const requests = this.stopping ? [] : this.pacer.plan();
    if (requests.length === 0 && !isRetry && !this.batch.isDue(this.stopping)) return false;
    const outcomes = this.batch.take();
    const gotThrough = await this.rounds.run(outcomes, requests);
    if (!gotThrough && !this.stopping) for (const outcome of outcomes) this.batch.add(outcome);
    this.retryAt = this.rounds.fault() ? clock.monotonic() + PAUSE_AFTER_ERROR_MS : undefined;
    return true;
  }

  private async send(lease: Lease): Promise<void> {
    const outcome = await this.firstContacts.run(lease.slot.track, () => this.courier.deliver(lease));
    if (outcome) this.batch.add(outcome);
    this.pacer.release(lease.slot, outcome?.attempt && outcome.attempt.answer.statusCode !== null);
    this.inFlight--;
    this.wake();
  }

  private setAlarm(at: number): void {
    if (this.alarm?.at === at) return;
    const { clock } = this.parts;
    this.alarm?.cancel();
    const ring = () => {
      this.alarm = undefined;
      this.wake();
    };
    const delayMs = Math.min(Math.ceil(at - clock.monotonic()), MAX_SLEEP_MS);
    this.alarm = at === Infinity ? undefined : { at, cancel: clock.after(delayMs, ring) };
  }
}
