import type { AlertType } from '../config/alert-types.js';
import { present } from '../core/collections.js';
import type { JsonObject } from '../core/json.js';
import { OPERATOR_TENANT } from '../core/vocabulary.js';
import type { TenantCache } from '../delivery/tenant-cache.js';
import type { Transaction } from '../store/transaction.js';
import { reportCommand } from './commands.js';
import { publishIn } from './plan.js';

export interface Alert {
  type: AlertType;
  data: JsonObject;
  occurredAt?: string;
}

export const operatorKey = async (tenantCache: TenantCache): Promise<number> =>
  present(await tenantCache.keyOf(OPERATOR_TENANT), 'The operator tenant');

/** Publishes alerts in the transaction that records them as raised, so that each is raised once. */
export async function raiseAlerts(transaction: Transaction, tenantCache: TenantCache, alerts: Alert[]): Promise<void> {
  if (alerts.length === 0) return;
  const tenant = await operatorKey(tenantCache);
  await publishIn(
    transaction,
    tenantCache,
    alerts.map(({ type, data, occurredAt }) =>
      reportCommand({ tenant, test: false, occurredAt, content: { kind: 'custom', type, data } }),
    ),
  );
}
