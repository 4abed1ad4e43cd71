import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../context.js';
import type { CancelTimer } from '../core/clock.js';
import { reportError } from '../core/report-error.js';

export interface Job {
  name: string;
  everyMs: number;
  /** Rests at least this many times as long as its last run took, so that a slow query cannot take over the database. */
  restFactor?: number;
  /** Between two steps, pauses this many times as long as the first took, so that long work leaves room for reports. */
  pauseFactor?: number;
  /** One bounded step. True if there is more to do right away. */
  step(): Promise<boolean>;
}

/** A step that waited long for the database must not hold up its job, or a stop, for many times as long. */
const MAX_PAUSE_MS = 250;

/** Runs each job now and again. Every job is safe to run on several servers at once. */
export class Scheduler {
  private readonly running = new Set<Promise<void>>();
  private readonly timers = new Map<Job, CancelTimer>();
  private stopped = false;

  constructor(private readonly context: Context) {}

  start(job: Job, tookBeforeMs = 0): void {
    const run = this.run(job, tookBeforeMs).finally(() => this.running.delete(run));
    this.running.add(run);
  }

  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
  }

  stop(): Promise<void> {
    this.stopped = true;
    for (const cancel of this.timers.values()) cancel();
    return this.idle();
  }

  /** A test's clock may stand still or jump, so time counts only as far as both it and the real one have gone. */
  private stopwatch(): () => number {
    const { clock } = this.context;
    const [startedAt, began] = [clock.monotonic(), performance.now()];
    return () => Math.min(performance.now() - began, clock.monotonic() - startedAt);
  }

  private async step(job: Job): Promise<boolean> {
    const elapsedMs = this.stopwatch();
    const hasMore = await job.step();
    const pauseMs = hasMore ? elapsedMs() * (job.pauseFactor ?? 0) : 0;
    if (pauseMs > 0) await sleep(Math.min(pauseMs, MAX_PAUSE_MS));
    return hasMore;
  }

  private async run(job: Job, tookBeforeMs: number): Promise<void> {
    const { clock } = this.context;
    const startedAt = clock.monotonic();
    const elapsedMs = this.stopwatch();
    let tookMs = 0;
    try {
      while ((await this.step(job)) && !this.stopped);
      tookMs = elapsedMs();
    } catch (error) {
      reportError(this.context, job.name, error);
    }
    // One slow run is a hiccup. Only two in a row show a slow query.
    const restMs = Math.min(tookMs, tookBeforeMs) * (job.restFactor ?? 0);
    const waitMs = Math.max(0, startedAt + job.everyMs - clock.monotonic(), Math.min(restMs, 10 * job.everyMs));
    if (!this.stopped)
      this.timers.set(
        job,
        clock.after(waitMs, () => this.start(job, tookMs)),
      );
  }
}
