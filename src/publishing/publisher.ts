import { setImmediate as nextTurn } from 'node:timers/promises';
import { ApiError, StoreUnavailable } from '../core/errors.js';
import { reportError, type Telemetry } from '../core/report-error.js';
import type { Dispatcher } from '../delivery/dispatcher.js';
import type { Store } from '../store/store.js';
import { type Command, type CommandResult, type ReportResult, reportCommand } from './commands.js';
import { publishIn } from './plan.js';
import { type ReportParts, readReport } from './report.js';

interface Waiting {
  command: Command;
  resolve(result: CommandResult): void;
}

const MAX_COMMANDS = 1000;
const MAX_DELIVERIES = 5000;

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
    private readonly context: ReportParts & Telemetry & { store: Store },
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
    const reports = await Promise.all(sent.map((each) => readReport(this.context, each)));
    return this.submitAll(reports.map(reportCommand));
  }

  refuseIfFull(): void {
    if (this.waiting.length >= this.context.config.limits.waitingReports) throw overloaded();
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
      if (count === MAX_COMMANDS || deliveries >= MAX_DELIVERIES) break;
      deliveries += this.context.tenantCache.lastSeen(command.tenant)?.endpoints.size ?? MAX_DELIVERIES / 100;
      count++;
    }
    return this.waiting.splice(0, count);
  }

  private async commit(group: Waiting[]): Promise<void> {
    const { store, tenantCache, metrics } = this.context;
    const commands = group.map(({ command }) => command);
    const stopTimer = metrics.commitSeconds.startTimer();
    try {
      const results = await store.write((transaction) =>
        publishIn(transaction, tenantCache, commands, this.dispatcher),
      );
      stopTimer();
      for (const [at, { resolve }] of group.entries()) resolve(results[at] as CommandResult);
    } catch (error) {
      if (!(error instanceof StoreUnavailable) && group.length > 1) {
        // One report has hit a fault of ours. The others must not fail with it.
        for (const one of group) await this.commit([one]);
        return;
      }
      reportError(this.context, 'publisher', error);
      const refusal =
        error instanceof ApiError ? error : new ApiError(500, 'INTERNAL_ERROR', 'The report could not be stored');
      for (const { resolve } of group) resolve(refusal);
    }
  }
}
