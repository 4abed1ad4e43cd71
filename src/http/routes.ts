import { Type } from '@sinclair/typebox';
import type { Context } from '../context.js';
import { StoreUnavailable } from '../core/errors.js';
import { SECOND_MS } from '../core/time.js';
import { queueState } from '../features/history/statistics.js';
import { oversightRoutes } from './admin/oversight.js';
import { providerRoutes } from './admin/providers.js';
import { reportRoutes } from './admin/reports.js';
import { staffRoutes } from './admin/staff.js';
import { tenantRoutes } from './admin/tenants.js';
import { callbackRoutes } from './inbound/callbacks.js';
import { accountRoutes } from './merchant/account.js';
import { deliveryRoutes } from './merchant/deliveries.js';
import { endpointRoutes } from './merchant/endpoints.js';
import { paymentRoutes } from './merchant/payments.js';
import { sandboxRoutes } from './merchant/sandbox.js';
import { type Route, route } from './route.js';
import { Ok } from './schemas/common.js';

export const apiRoutes = (context: Context): Route[] =>
  [
    endpointRoutes,
    deliveryRoutes,
    accountRoutes,
    paymentRoutes,
    sandboxRoutes,
    reportRoutes,
    tenantRoutes,
    staffRoutes,
    oversightRoutes,
    providerRoutes,
    callbackRoutes,
  ].flatMap((routesOf) => routesOf(context));

export function operationRoutes(context: Context): Route[] {
  const { store, metrics, clock } = context;
  const measureQueue = async () => {
    const { stats, oldestDueAt } = await queueState(context);
    for (const status of ['PENDING', 'PROCESSING', 'FAILED'] as const)
      metrics.queueDepth.set({ status }, stats[status]);
    metrics.oldestDueSeconds.set(oldestDueAt === null ? 0 : (clock.now() - oldestDueAt) / SECOND_MS);
  };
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
      summary: 'Whether the database answers',
      answer: Ok,
      handle: () => store.timeMs().then(() => ({ status: 'ok' })),
    }),
    route({
      id: 'getMetrics',
      roles: ['metrics'],
      unknownFields: 'ignore',
      method: 'GET',
      path: '/metrics',
      access: 'admin',
      summary: 'Metrics for Prometheus',
      answer: Type.String(),
      contentType: metrics.registry.contentType,
      async handle() {
        // The other metrics matter most when the database is away.
        await measureQueue().catch((error) => {
          if (!(error instanceof StoreUnavailable)) throw error;
          metrics.errors.inc({ part: 'metrics' });
        });
        return metrics.registry.metrics();
      },
    }),
  ];
}
