import type { AlertType } from '../../config/alert-types.js';
import type { Config } from '../../config/config.js';
import type { Context } from '../../context.js';
import type { JsonObject } from '../../core/json.js';
import { HOUR_MS, isoTimeOrNull, SECOND_MS } from '../../core/time.js';
import { operatorKey, raiseAlerts } from '../../publishing/alerts.js';
import { addressesOf, byLane } from '../../publishing/lane-address.js';
import { foldCounters, hasCountersToFold, type LaneChange, type LaneRef, nameOfLane } from '../../store/counters.js';
import { findEndpoint } from '../../store/endpoints.js';
import {
  healthOf,
  type LaneHealth,
  lanesWithUntoldExhaustion,
  outdatedFailures,
  saveHealth,
  standingOf,
} from '../../store/lane-health.js';
import type { Transaction } from '../../store/transaction.js';

type Parts = Pick<Context, 'store' | 'tenantCache' | 'config' | 'clock'>;

interface LaneAlert extends LaneRef {
  type: AlertType;
  details: JsonObject;
}

/** Why a lane no longer counts as failing. */
type Recovery = 'delivered' | 'tested' | 'url_changed' | 'replaced' | 'deactivated' | 'deleted' | 'unused';

const CHUNK = 2000;
/** Nobody can test or delete a `webhook_url`, so one stops counting as failing when nothing has been sent to it this long. */
const UNUSED_AFTER_MS = 7 * 24 * HOUR_MS;

const HEALTHY = { failures: 0, failingSince: null, alerted: false };
const UNTRIED = { ...HEALTHY, exhausted: 0, exhaustedAlertAt: 0, urlVersion: 0, lastFailureAt: 0 };

/** Ends the lane's run of failures, and closes its alert if it had one. */
function recover(health: LaneHealth, reason: Recovery): LaneAlert[] {
  const { tenant, lane, alerted } = health;
  Object.assign(health, HEALTHY);
  return alerted ? [{ tenant, lane, type: 'endpoint.recovered', details: { reason } }] : [];
}

function noteFailures(health: LaneHealth, change: LaneChange, { alerts }: Config, now: number): LaneAlert[] {
  health.failures += change.failures;
  health.failingSince ??= now;
  health.lastFailureAt = now;
  const { tenant, lane, alerted, failures, failingSince } = health;
  // A short schedule can run out before the threshold is reached.
  if (alerted || (failures < alerts.failingAfterAttempts && change.exhausted === 0)) return [];
  health.alerted = true;
  return [{ tenant, lane, type: 'endpoint.failing', details: { failures, failingSince: isoTimeOrNull(failingSince) } }];
}

/** Changes each lane's health by what has happened in it, and gives the alerts that this calls for. */
async function noteChanges(transaction: Transaction, config: Config, all: LaneChange[]): Promise<LaneAlert[]> {
  const happened = all.filter(({ successes, failures, cancelled }) => successes + failures + cancelled > 0);
  const known = byLane(await healthOf(transaction, happened));
  const changes = happened.filter((change) => change.failures > 0 || known.get(nameOfLane(change))?.failures);
  const standings = byLane(await standingOf(transaction, changes));
  const changed: LaneHealth[] = [];
  const alerts = changes.flatMap((change) => {
    const { tenant, lane, successes, failures, cancelled, exhausted } = change;
    const health: LaneHealth = { tenant, lane, ...UNTRIED, ...known.get(nameOfLane(change)) };
    const standing = standings.get(nameOfLane(change));
    changed.push(health);
    health.exhausted += exhausted;
    if (successes > 0) return recover(health, 'delivered');
    // Deliveries ended without running out of attempts, and none that fails is left: they were moved or withdrawn.
    if (cancelled > 0 && exhausted === 0 && standing?.failed === 0) return recover(health, 'replaced');
    if (failures === 0) return [];
    if (health.failingSince === null) health.urlVersion = standing?.urlVersion ?? 0;
    return noteFailures(health, change, config, transaction.now);
  });
  saveHealth(transaction, changed);
  return alerts;
}

async function recoverOutdated(transaction: Transaction): Promise<LaneAlert[]> {
  const outdated = await outdatedFailures(transaction, transaction.now - UNUSED_AFTER_MS, CHUNK);
  const reasons = { ACTIVE: 'url_changed', INACTIVE: 'deactivated', DELETED: 'deleted' } as const;
  const alerts = outdated.flatMap((health) => recover(health, health.status ? reasons[health.status] : 'unused'));
  saveHealth(transaction, outdated);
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

/** Runs `work` under the operator's lock, which keeps two servers from changing health at once, and raises its alerts. */
async function changeHealth(
  { store, tenantCache }: Parts,
  work: (transaction: Transaction) => Promise<LaneAlert[]>,
): Promise<void> {
  const operator = await operatorKey(tenantCache);
  await store.write(async (transaction) => {
    await transaction.lockTenants([operator]);
    const alerts = (await work(transaction)).filter(({ tenant }) => tenant !== operator);
    const addresses = await addressesOf(transaction, alerts);
    await raiseAlerts(
      transaction,
      tenantCache,
      alerts.map(({ type, details, ...lane }) => ({ type, data: { ...addresses.get(nameOfLane(lane)), ...details } })),
    );
  });
}

/** Folds the counters, and alerts about what they show. Tells whether there is more to fold. */
export async function foldAndAlert(parts: Parts): Promise<boolean> {
  const { reader } = parts.store;
  const now = parts.clock.now();
  const alertBefore = now - parts.config.alerts.exhaustedEverySeconds * SECOND_MS;
  const hasWork =
    (await hasCountersToFold(reader)) ||
    (await lanesWithUntoldExhaustion(reader, alertBefore, 1)).length > 0 ||
    (await outdatedFailures(reader, now - UNUSED_AFTER_MS, 1)).length > 0;
  if (!hasWork) return false;
  let hasMore = false;
  await changeHealth(parts, async (transaction) => {
    const recovered = await recoverOutdated(transaction);
    const { lanes, more } = await foldCounters(transaction, CHUNK);
    hasMore = more;
    const noted = await noteChanges(transaction, parts.config, lanes);
    return [...recovered, ...noted, ...(await sumUpExhausted(transaction, alertBefore))];
  });
  return hasMore;
}

/** An endpoint that has accepted a test is no longer failing, even if no real delivery is due to show it. */
export async function noteGoodTest(parts: Parts, tenant: number, endpointId: string): Promise<void> {
  const endpoint = await findEndpoint(parts.store.reader, tenant, endpointId);
  if (!endpoint) return;
  // Failures from before the test must be counted first, or they would mark it as failing again.
  await foldAndAlert(parts);
  const lanes = [{ tenant, lane: endpoint.key }];
  if (!(await healthOf(parts.store.reader, lanes)).some(({ failures }) => failures > 0)) return;
  await changeHealth(parts, async (transaction) => {
    const healths = await healthOf(transaction, lanes);
    const alerts = healths.flatMap((health) => recover(health, 'tested'));
    saveHealth(transaction, healths);
    return alerts;
  });
}
