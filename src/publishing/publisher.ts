import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '../core/collections.js';
import { ApiError, StoreUnavailable } from '../core/errors.js';
import { toJson } from '../core/json.js';
import { reportError, type Telemetry } from '../core/report-error.js';
import type { Dispatcher } from '../delivery/dispatcher.js';
import type { Store } from '../store/store.js';
import { type Command, type CommandResult, type ReportResult, reportCommand, resourceOf } from './commands.js';
import { FairQueue } from './fair-queue.js';
import { FollowUps } from './follow-ups.js';
import { publishIn } from './plan.js';
import { type ReportParts, readReport } from './report.js';
import { GROUP_WEIGHT, Overweight, reweigh, type Weighed, weighed } from './weights.js';

interface Waiting extends Weighed {
  resolve(result: CommandResult): void;
}

/** For a tenant whose endpoints have not been read yet. */
const GUESSED_ENDPOINTS = 10;
/** What one tenant's sandbox may take of `limits.waitingReports`. */
const SANDBOX_PART = 0.1;

/** Test and live payments share no state, so neither has to wait for the other. */
const queueName = (tenant: number, test: boolean): string => `${tenant}:${test}`;

const isTest = (command: Command): boolean =>
  'report' in command ? command.report.test : Boolean(resourceOf(command)?.test);

export const overloaded = (): ApiError =>
  new ApiError(
    503,
    'OVERLOADED',
    'Reports are arriving faster than they can be stored (limits.waitingReports, limits.waitingBytes). Try again shortly.',
  );

/** Commits the commands that gathered during the commit before. Tenants take turns, and each one's keep their order. */
export class Publisher {
  private readonly waiting = new FairQueue<Waiting>();
  private readonly followUps = new FollowUps();
  private waitingLive = 0;
  private flushing: Promise<void> | undefined;

  constructor(
    private readonly context: ReportParts & Telemetry & { store: Store },
    private readonly dispatcher: Dispatcher | undefined,
  ) {}

  /** Resolves once the command is on disk, or with the reason why it is not. It never rejects. */
  submit(command: Command, bytes = 0): Promise<CommandResult> {
    const endpoints = this.context.tenantCache.lastSeen(command.tenant)?.endpoints.size ?? GUESSED_ENDPOINTS;
    const test = isTest(command);
    if (!test) this.waitingLive++;
    return new Promise((resolve) => {
      this.waiting.add(queueName(command.tenant, test), { resolve, ...weighed(command, bytes, endpoints) });
      this.flushing ??= this.flush();
    });
  }

  /** Checks and publishes reports as an operator sends them. Throws the first refusal. */
  async report(...sent: unknown[]): Promise<ReportResult[]> {
    const reports = await Promise.all(sent.map((each) => readReport(this.context, each)));
    const bytesOfEach = toJson(sent).length / sent.length;
    const results = await Promise.all(reports.map((report) => this.submit(reportCommand(report), bytesOfEach)));
    return results.map((result) => {
      if (result instanceof ApiError) throw result;
      return result;
    });
  }

  refuseIfFull(): void {
    if (this.waitingLive >= this.context.config.limits.waitingReports) throw overloaded();
  }

  refuseIfSandboxFull(tenant: number): void {
    const waiting = this.waiting.lengthOf(queueName(tenant, true));
    if (waiting >= this.context.config.limits.waitingReports * SANDBOX_PART) throw overloaded();
  }

  async idle(): Promise<void> {
    await this.flushing;
  }

  private async flush(): Promise<void> {
    // A timer would add latency, and a microtask would make groups of one.
    await nextTurn();
    while (!this.waiting.isEmpty) await this.commit(this.takeGroup(), true);
    this.followUps.release();
    this.flushing = undefined;
  }

  private takeGroup(): Waiting[] {
    const group = this.waiting.take(GROUP_WEIGHT);
    for (const { command } of group) if (!isTest(command)) this.waitingLive--;
    return group;
  }

  private putBack(group: Waiting[]): void {
    for (const { command } of group) if (!isTest(command)) this.waitingLive++;
    for (const [name, items] of groupBy(group, ({ command }) => queueName(command.tenant, isTest(command))))
      this.waiting.putBack(name, items);
  }

  /** Only a whole group may be put back. Of a half, the other half would overtake it. */
  private async commit(group: Waiting[], isWhole = false): Promise<void> {
    const { store, tenantCache, metrics } = this.context;
    const commands = group.map(({ command }) => command);
    const stopTimer = metrics.commitSeconds.startTimer();
    try {
      const results = await store.write(async (transaction) => {
        const planned = await publishIn(transaction, tenantCache, commands, {
          weigh: (large) => isWhole && reweigh(group, large),
          claim: (offers) => this.dispatcher?.claimNew(transaction, offers, this.followUps.hold),
        });
        // By the next turn this commit is on its way.
        setImmediate(this.followUps.release);
        return planned;
      });
      stopTimer();
      this.followUps.hold(() => {
        for (const [at, { resolve }] of group.entries()) resolve(results[at] as CommandResult);
      });
    } catch (error) {
      if (error instanceof Overweight) return this.putBack(group);
      if (!(error instanceof StoreUnavailable) && group.length > 1) {
        // One report has hit a fault of ours. The others must not fail with it.
        const half = Math.ceil(group.length / 2);
        await this.commit(group.slice(0, half));
        return this.commit(group.slice(half));
      }
      const [only] = error instanceof StoreUnavailable ? [] : commands;
      const about = only && { tenant: tenantCache.lastSeen(only.tenant)?.id, resource: resourceOf(only)?.id };
      reportError(this.context, 'publisher', error, about);
      const refusal =
        error instanceof ApiError ? error : new ApiError(500, 'INTERNAL_ERROR', 'The report could not be stored');
      for (const { resolve } of group) resolve(refusal);
    }
  }
}
