import type { Context } from '../../context.js';
import { SYSTEM_ACTOR } from '../../core/actor.js';
import { fullAccess } from '../../core/caller.js';
import type { Claim } from '../../delivery/attempt.js';
import { withoutQueryValues } from '../../outbound/target.js';
import { operatorKey, raiseAlerts } from '../../publishing/alerts.js';
import { editEndpoint, settingsEdit } from './endpoints.js';

/** A brand's `disableOnGone`: deactivates an endpoint that has answered 410, as a PATCH would, and raises an alert. */
export async function disableGone(context: Context, { tenant, delivery }: Claim): Promise<void> {
  const { store, tenantCache } = context;
  const answered = tenant.endpoints.get(delivery.lane);
  const operator = await operatorKey(tenantCache);
  // Nobody would hear that the endpoint for alerts had been switched off.
  if (tenant.key === operator) return;
  // A test key can make test events, and must not be able to switch off an endpoint that takes live ones.
  if (!answered || (delivery.test && answered.mode !== 'test')) return;
  await store.write(async (transaction) => {
    await transaction.lockTenants([tenant.key, operator]);
    const current = (await tenantCache.locked(transaction, tenant.key)).endpoints.get(delivery.lane);
    // The answer says nothing about a URL that has been saved since.
    if (!current?.active || current.urlVersion !== answered.urlVersion) return;
    const caller = fullAccess(tenant.key, SYSTEM_ACTOR);
    const edit = settingsEdit(context, caller, { status: 'INACTIVE' });
    const { id, url } = await editEndpoint(context, transaction, caller, current.id, edit);
    const data = { tenant: tenant.id, endpointId: id, url: withoutQueryValues(url) };
    await raiseAlerts(transaction, tenantCache, [{ type: 'endpoint.disabled', data }]);
  });
}
