import { Counter, Gauge, Histogram, Registry } from 'prom-client';

const QUICK_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** No label names a tenant or an endpoint, so the number of series is fixed. */
export function createMetrics() {
  const registry = new Registry();
  const about = (name: string, help: string) => ({ name: `arauto_${name}`, help, registers: [registry] });
  return {
    registry,
    reports: new Counter({ ...about('reports_total', 'Reports by outcome.'), labelNames: ['outcome'] }),
    attempts: new Counter({ ...about('attempts_total', 'Attempts by outcome.'), labelNames: ['outcome'] }),
    errors: new Counter({ ...about('errors_total', "Arauto's own failures, by part."), labelNames: ['part'] }),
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
    oldestDueSeconds: new Gauge(about('oldest_due_age_seconds', 'How long the oldest due delivery has waited.')),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;
