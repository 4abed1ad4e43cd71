import type { AlertType } from '../../config/alert-types.js';
import type { Config } from '../../config/config.js';
import type { Context } from '../../context.js';
import type { JsonObject } from '../../core/json.js';
import { isoTimeOrNull, SECOND_MS } from '../../core/time.js';
import { withoutPassword } from '../../outbound/target.js';
import { type Alert, operatorKey, raiseAlerts } from '../../publishing/alerts.js';
import {
  type CounterChange,
  foldCounters,
  hasCountersToFold,
  healthOf,
  type LaneHealth,
  type LaneRef,
  lanesWithUntoldExhaustion,
  saveHealth,
} from '../../store/counters.js';
import { describeLanes } from '../../store/delivery-listing.js';
import type { Transaction } from '../../store/transaction.js';

interface LaneAlert extends LaneRef {
  type: AlertType;
  details?: JsonObject;
}

const CHUNK = 2000;

const nameOf = ({ tenant, lane }: LaneRef): string => `${tenant}:${lane}`;

/** Changes the health by what the lane's attempts came to, and gives the alert that this calls for. */
function noteAttempts(
  health: LaneHealth,
  change: CounterChange,
  { alerts }: Config,
  now: number,
): LaneAlert | undefined {
  const { tenant, lane, alerted } = health;
  health.exhausted += change.exhausted;
  if (change.successes > 0) {
    Object.assign(health, { failures: 0, failingSince: null, alerted: false });
    return alerted ? { tenant, lane, type: 'endpoint.recovered' } : undefined;
  }
  health.failures += change.failures;
  health.failingSince ??= now;
  // A short schedule can run out before the threshold is reached.
  if (alerted || (health.failures < alerts.failingAfterAttempts && change.exhausted === 0)) return undefined;
  health.alerted = true;
  return {
    tenant,
    lane,
    type: 'endpoint.failing',
    details: { failures: health.failures, failingSince: isoTimeOrNull(health.failingSince) },
  };
}

async function noteAllAttempts(
  transaction: Transaction,
  config: Config,
  changes: CounterChange[],
): Promise<LaneAlert[]> {
  const tried = changes.filter(({ successes, failures }) => successes + failures > 0);
  const known = new Map((await healthOf(transaction, tried)).map((health) => [nameOf(health), health]));
  const changed: LaneHealth[] = [];
  const alerts = tried.flatMap((change) => {
    const { tenant, lane } = change;
    const before = known.get(nameOf(change)) ?? {
      tenant,
      lane,
      failures: 0,
      failingSince: null,
      alerted: false,
      exhausted: 0,
      exhaustedAlertAt: 0,
    };
    if (change.failures === 0 && before.failures === 0) return [];
    const health = { ...before };
    changed.push(health);
    return noteAttempts(health, change, config, transaction.now) ?? [];
  });
  saveHealth(transaction, changed);
  return alerts;
}

async function sumUpExhausted(transaction: Transaction, alertBefore: number): Promise<LaneAlert[]> {
  const lanes = await lanesWithUntoldExhaustion(transaction, alertBefore, CHUNK);
  saveHealth(
    transaction,
    lanes.map((health) => ({ ...health, exhausted: 0, exhaustedAlertAt: transaction.now })),
  );
  return lanes.map(({ tenant, lane, exhausted }) => ({
    tenant,
    lane,
    type: 'delivery.exhausted',
    details: { count: exhausted },
  }));
}

async function described(transaction: Transaction, alerts: LaneAlert[]): Promise<Alert[]> {
  const lanes = new Map((await describeLanes(transaction, alerts)).map((lane) => [nameOf(lane), lane]));
  return alerts.map(({ type, details, ...ref }) => {
    const { tenantId, endpointId, url } = lanes.get(nameOf(ref)) ?? {};
    // A payment's own URL can name its payer, so only its origin is told.
    const displayUrl = url && (endpointId ? withoutPassword(url) : new URL(url).origin);
    return { type, data: { tenant: tenantId, endpointId, url: displayUrl, ...details } };
  });
}

/** Folds the counters, and alerts about what they show. Tells whether there is more to fold. */
export async function foldAndAlert({
  store,
  tenantCache,
  config,
  clock,
}: Pick<Context, 'store' | 'tenantCache' | 'config' | 'clock'>): Promise<boolean> {
  const alertBefore = clock.now() - config.alerts.exhaustedEverySeconds * SECOND_MS;
  if (!(await hasCountersToFold(store.reader, alertBefore))) return false;
  const operator = await operatorKey(tenantCache);
  return store.write(async (transaction) => {
    // The operator's lock also keeps two servers from folding at once.
    await transaction.lockTenants([operator]);
    const { lanes, more } = await foldCounters(transaction, CHUNK);
    const alerts = [
      ...(await noteAllAttempts(transaction, config, lanes)),
      ...(await sumUpExhausted(transaction, alertBefore)),
    ];
    await raiseAlerts(
      transaction,
      tenantCache,
      await described(
        transaction,
        alerts.filter(({ tenant }) => tenant !== operator),
      ),
    );
    return more;
  });
}
