import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { FAILURE_CODES } from './vocabulary.js';

const QUICK_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** No label names a tenant or an endpoint, so the number of series does not grow with them. */
export function createMetrics() {
  const registry = new Registry();
  const about = (name: string, help: string) => ({ name: `arauto_${name}`, help, registers: [registry] });
  // A series starts at zero, because Prometheus cannot see the increase that creates one.
  function counter(name: string, help: string, label: string, values: string[]): Counter {
    const made = new Counter({ ...about(name, help), labelNames: [label] });
    for (const value of values) made.inc({ [label]: value }, 0);
    return made;
  }
  const attemptOutcomes = ['delivered', ...FAILURE_CODES.map((code) => code.toLowerCase())];
  return {
    registry,
    reports: counter('reports_total', 'Reports by outcome.', 'outcome', [
      'published',
      'duplicate',
      'ignored',
      'rejected',
    ]),
    callbacks: counter('callbacks_total', "Providers' callbacks by outcome.", 'outcome', [
      'applied',
      'counted',
      'forwarded',
      'unread',
      'rejected',
    ]),
    attempts: counter('attempts_total', 'Attempts by outcome.', 'outcome', attemptOutcomes),
    errors: counter('errors_total', "Arauto's own failures, by part.", 'part', [
      'http',
      'publisher',
      'dispatcher',
      'sender',
      'dialect',
    ]),
    setAside: counter(
      'set_aside_total',
      'Times that a record could not be read or saved, and was set aside.',
      'record',
      ['delivery', 'outcome', 'endpoint', 'secret'],
    ),
    commitSeconds: new Histogram({
      ...about('commit_duration_seconds', 'Time to commit a group of reports.'),
      buckets: QUICK_SECONDS,
    }),
    attemptSeconds: new Histogram({
      ...about('attempt_duration_seconds', 'Time that a receiver took to answer.'),
      buckets: QUICK_SECONDS,
    }),
    deliverySeconds: new Histogram({
      ...about('delivery_latency_seconds', "Time from a delivery's creation to its success."),
      buckets: [...QUICK_SECONDS, 60, 300, 3600],
    }),
    queueDepth: new Gauge({
      ...about('queue_depth', 'Unfinished deliveries, on all servers.'),
      labelNames: ['status'],
    }),
    providerQuietSeconds: new Gauge({
      ...about('provider_quiet_seconds', "Time since a provider's last authentic callback."),
      labelNames: ['provider', 'name'],
    }),
    oldestDueSeconds: new Gauge(about('oldest_due_age_seconds', 'How long the oldest due delivery has waited.')),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
