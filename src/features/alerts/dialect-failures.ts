import type { Context } from '../../context.js';
import { getOrAdd } from '../../core/collections.js';
import { MINUTE_MS } from '../../core/time.js';
import type { DialectFailure } from '../../dialects/dialect.js';
import { raiseAlerts } from '../../publishing/alerts.js';

type Parts = Pick<Context, 'config' | 'clock' | 'log' | 'metrics' | 'store' | 'tenantCache'>;

interface Tally {
  brand: string;
  latest: DialectFailure;
  /** Failures since the last alert. */
  count: number;
  quietUntil: number;
}

/** Turns the failures of the operator's own dialects into alerts: one a minute for each brand, function and event. */
export class DialectFailures {
  private readonly tallies = new Map<string, Tally>();

  constructor(private readonly context: Parts) {
    for (const { id, dialect, catalog } of context.config.brands.values())
      dialect.onFailure?.(catalog, (latest) => this.note(id, latest));
  }

  async raiseDue(): Promise<void> {
    const { clock, store, tenantCache, log } = this.context;
    for (const tally of this.tallies.values()) {
      const { brand, latest, count, quietUntil } = tally;
      if (count === 0 || quietUntil > clock.monotonic()) continue;
      const { cause, ...where } = latest.facts;
      // The cause is left out of the log, since a module's error may quote personal data.
      log.error({ part: 'dialect', brand, ...where, count }, 'A dialect failed: see the dialect.failed alert');
      const data = { brand, ...where, cause, count };
      await store.write((transaction) => raiseAlerts(transaction, tenantCache, [{ type: 'dialect.failed', data }]));
      tally.count -= count;
      tally.quietUntil = clock.monotonic() + MINUTE_MS;
    }
  }

  private note(brand: string, latest: DialectFailure): void {
    this.context.metrics.errors.inc({ part: 'dialect' });
    const name = `${brand} ${latest.facts.function} ${latest.facts.event} ${latest.facts.afterErasure}`;
    const tally = getOrAdd(this.tallies, name, () => ({ brand, latest, count: 0, quietUntil: -Infinity }));
    tally.latest = latest;
    tally.count++;
  }
}
