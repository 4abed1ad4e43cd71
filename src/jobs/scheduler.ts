import type { Context } from '../context.js';
import type { CancelTimer } from '../core/clock.js';
import { reportError } from '../core/report-error.js';

export interface Job {
  name: string;
  everyMs: number;
  /** Rests at least this many times as long as its last run took, so that a slow query cannot take over the database. */
  restFactor?: number;
  /** One bounded step. True if there is more to do right away. */
  step(): Promise<boolean>;
}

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

  private async run(job: Job, tookBeforeMs: number): Promise<void> {
    const { clock } = this.context;
    const startedAt = clock.monotonic();
    const began = performance.now();
    let tookMs = 0;
    try {
      while ((await job.step()) && !this.stopped);
      tookMs = Math.min(performance.now() - began, clock.monotonic() - startedAt);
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
