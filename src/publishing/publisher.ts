import { setImmediate as nextTurn } from 'node:timers/promises';
import { ApiError } from '../core/errors.js';
import type { Dispatcher } from '../delivery/dispatcher.js';
import { reportError, type Services } from '../delivery/services.js';
import { StoreUnavailable } from '../store/driver.js';
import { type Command, type CommandResult, type ReportResult, reportCommand } from './commands.js';
import { publishIn } from './plan.js';
import { readReport } from './report.js';

interface Waiting {
  command: Command;
  resolve(result: CommandResult): void;
}

const MOST_COMMANDS = 1000;
const MOST_DELIVERIES = 5000;

export const overloaded = (): ApiError =>
  new ApiError(
    503,
    'OVERLOADED',
    'Reports are arriving faster than they can be stored (limits.waitingReports, limits.waitingBytes). Try again shortly.',
  );

/** Commits commands in the order in which they came, as many at a time as gathered during the commit before. */
export class Publisher {
  private readonly waiting: Waiting[] = [];
  private flushing: Promise<void> | undefined;

  constructor(
    private readonly services: Services,
    private readonly dispatcher: Dispatcher | undefined,
  ) {}

  /** Resolves once the command is on disk, or with the reason why it is not. It never rejects. */
  submit(command: Command): Promise<CommandResult> {
    return new Promise((resolve) => {
      this.waiting.push({ command, resolve });
      this.flushing ??= this.flush();
    });
  }

  /** Throws the first refusal. */
  async submitAll(commands: Command[]): Promise<ReportResult[]> {
    const results = await Promise.all(commands.map((command) => this.submit(command)));
    return results.map((result) => {
      if (result instanceof ApiError) throw result;
      return result;
    });
  }

  /** Checks and publishes reports as an operator sends them. Throws the first refusal. */
  async report(...sent: unknown[]): Promise<ReportResult[]> {
    const reports = await Promise.all(sent.map((each) => readReport(this.services, each)));
    return this.submitAll(reports.map(reportCommand));
  }

  refuseIfFull(): void {
    if (this.waiting.length >= this.services.config.limits.waitingReports) throw overloaded();
  }

  async idle(): Promise<void> {
    await this.flushing;
  }

  private async flush(): Promise<void> {
    // A timer would add latency, and a microtask would make groups of one.
    await nextTurn();
    // The next group starts at once, so that the database reads for it while the last one's answers are written.
    while (this.waiting.length > 0) await this.commit(this.takeGroup());
    this.flushing = undefined;
  }

  private takeGroup(): Waiting[] {
    let deliveries = 0;
    let count = 0;
    for (const { command } of this.waiting) {
      if (count === MOST_COMMANDS || deliveries >= MOST_DELIVERIES) break;
      deliveries += this.services.directory.lastSeen(command.tenant)?.endpoints.size ?? MOST_DELIVERIES / 100;
      count++;
    }
    return this.waiting.splice(0, count);
  }

  private async commit(group: Waiting[]): Promise<void> {
    const { store, directory, metrics } = this.services;
    const commands = group.map(({ command }) => command);
    const stopTimer = metrics.commitSeconds.startTimer();
    try {
      const results = await store.write((transaction) => publishIn(transaction, directory, commands, this.dispatcher));
      stopTimer();
      for (const [at, { resolve }] of group.entries()) resolve(results[at] as CommandResult);
    } catch (error) {
      if (!(error instanceof StoreUnavailable) && group.length > 1) {
        // One report has hit a fault of ours. The others must not fail with it.
        for (const one of group) await this.commit([one]);
        return;
      }
      reportError(this.services, 'publisher', error);
      const refusal =
        error instanceof ApiError ? error : new ApiError(500, 'INTERNAL_ERROR', 'The report could not be stored');
      for (const { resolve } of group) resolve(refusal);
    }
  }
}
