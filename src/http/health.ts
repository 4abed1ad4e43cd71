import { Type } from '@sinclair/typebox';
import type { Context } from '../context.js';
import { ApiError } from '../core/errors.js';
import { reportError } from '../core/report-error.js';
import { SECOND_MS } from '../core/time.js';
import { singleFlight, within } from '../core/waiting.js';
import { readinessCheck } from '../features/health/readiness.js';
import { queueState } from '../features/history/statistics.js';
import { measureQuietProviders } from '../features/pix/providers.js';
import { type Route, route } from './route.js';
import { Ok } from './schemas/common.js';

/** With the look-up of its key, a scrape then takes under 2 s whatever the database does. */
const GAUGES_MS = 1000;

/** The routes that a worker has too. */
export function healthRoutes(context: Context): Route[] {
  const { metrics, clock } = context;
  const whyNotReady = readinessCheck(context);
  const measureGauges = singleFlight(async () => {
    const { stats, oldestDueAt } = await queueState(context);
    for (const status of ['PENDING', 'PROCESSING', 'FAILED'] as const)
      metrics.queueDepth.set({ status }, stats[status]);
    metrics.oldestDueSeconds.set(oldestDueAt === null ? 0 : (clock.now() - oldestDueAt) / SECOND_MS);
    await measureQuietProviders(context);
  });
  return [
    route({
      id: 'checkHealth',
      method: 'GET',
      path: '/healthz',
      access: 'open',
      summary: 'Whether the process runs',
      answer: Ok,
      handle: () => ({ status: 'ok' }),
    }),
    route({
      id: 'checkReadiness',
      method: 'GET',
      path: '/readyz',
      access: 'open',
      summary: 'Whether reports can be committed and deliveries recorded',
      answer: Ok,
      async handle() {
        const cause = await whyNotReady();
        if (cause) throw new ApiError(503, 'STORE_UNAVAILABLE', cause);
        return { status: 'ok' };
      },
    }),
    route({
      id: 'getMetrics',
      roles: ['metrics'],
      isScrape: true,
      unknownFields: 'ignore',
      method: 'GET',
      path: '/metrics',
      access: 'admin',
      summary: 'Metrics for Prometheus',
      answer: Type.String(),
      contentType: metrics.registry.contentType,
      async handle() {
        // The other metrics matter most when the database is away, so the gauges then keep their last values.
        const measuring = measureGauges().catch((error) => reportError(context, 'metrics', error));
        await within(clock, GAUGES_MS, measuring, undefined);
        return metrics.registry.metrics();
      },
    }),
  ];
}
