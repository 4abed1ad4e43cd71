import type { Context } from '../context.js';
import { acrossTenantRoutes } from './admin/across-tenants.js';
import { keptCallbackRoutes } from './admin/callbacks.js';
import { deskRoutes } from './admin/desk.js';
import { oversightRoutes } from './admin/oversight.js';
import { privacyRoutes } from './admin/privacy.js';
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
import { replayRoutes } from './replays.js';
import type { Route } from './route.js';

export const apiRoutes = (context: Context): Route[] =>
  [
    endpointRoutes,
    deliveryRoutes,
    replayRoutes,
    accountRoutes,
    paymentRoutes,
    sandboxRoutes,
    reportRoutes,
    tenantRoutes,
    staffRoutes,
    acrossTenantRoutes,
    oversightRoutes,
    privacyRoutes,
    providerRoutes,
    keptCallbackRoutes,
    deskRoutes,
    callbackRoutes,
  ].flatMap((routesOf) => routesOf(context));
