import type { Outcome } from './recorder.js';

const MAX_OUTCOMES = 1000;

/**
 * Outcomes wait here for others to share a commit with: for 5 ms, and up to 120 ms when the last batch was large. The
 * wait only saves commits and decides nothing, so it runs on real time.
 */
export class OutcomeBatch {
  private outcomes: Outcome[] = [];
  private timer: NodeJS.Timeout | undefined;
  private hasWaited = false;
  private lastCount = 0;

  constructor(private readonly onDue: () => void) {}

  get isWaiting(): boolean {
    return this.timer !== undefined;
  }

  add(outcome: Outcome): void {
    this.outcomes.push(outcome);
  }

  /** Whether the batch should be recorded now. If it should wait, `onDue` is called when it has. */
  isDue(hurried: boolean): boolean {
    if (this.outcomes.length === 0) return false;
    if (hurried || this.hasWaited || this.outcomes.length >= MAX_OUTCOMES) return true;
    this.timer ??= setTimeout(() => this.endWait(), Math.min(5 + this.lastCount, 120));
    return false;
  }

  endWait(): void {
    this.stopTimer();
    this.hasWaited = true;
    this.onDue();
  }

  take(): Outcome[] {
    this.stopTimer();
    this.hasWaited = false;
    this.lastCount = this.outcomes.length;
    return this.outcomes.splice(0);
  }

  private stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
