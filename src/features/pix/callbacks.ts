import { createHash } from 'node:crypto';
import type { Context } from '../../context.js';
import { ApiError } from '../../core/errors.js';
import { timeOfKey } from '../../core/ids.js';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../core/time.js';
import type { LedgerObservation } from '../../payments/observations.js';
import type { BackendNotice, Finding, RawCallback } from '../../providers/adapter.js';
import { isAuthentic } from '../../providers/adapters.js';
import { LARGE_BYTES, runOnBody } from '../../providers/body-tasks.js';
import { raiseAlerts } from '../../publishing/alerts.js';
import {
  type CallbackRow,
  type CallbackState,
  callbackState,
  insertNewCallback,
  lockCallback,
  saveCallbackState,
  storedBodyOf,
} from '../../store/callbacks.js';
import { countRejection, findProvider, type ProviderRow, updateProvider } from '../../store/providers.js';
import type { Transaction } from '../../store/transaction.js';
import { recordObservations } from './inbound.js';
import { DIALECT_FAILED, isDialectFailure, type Obstacle } from './obstacles.js';
import { endPayouts } from './payout-endings.js';
import { secretsOf } from './providers.js';

/** What is left of a callback once all that could be applied has been. */
export interface Remainder {
  obstacles: Obstacle[];
  notices: BackendNotice[];
}

const MAX_NOTICES_NAMED = 100;
/** How long a payout's ending waits by itself for the payout's report. */
const PAYOUT_WAIT_MS = 7 * DAY_MS;

const isForLedger = (finding: Finding): finding is LedgerObservation =>
  finding.kind !== 'unread' && finding.kind !== 'notice' && finding.kind !== 'payout_ending';

/** Safe to repeat. It throws if the store fails, so that the provider gets a 5xx and calls again. */
export async function applyFindings(context: Context, provider: ProviderRow, findings: Finding[]): Promise<Remainder> {
  // An invalid Pix is on the desk too, but only the callback has all of it, and can be read again.
  const obstacles = findings.flatMap((finding): Obstacle[] =>
    'reason' in finding ? [{ code: 'not_understood', reason: finding.reason }] : [],
  );
  const observations = findings.filter(isForLedger);
  const endings = findings.filter((finding) => finding.kind === 'payout_ending');
  try {
    const setAside = await recordObservations(context, provider, observations);
    obstacles.push(...setAside.map((reason): Obstacle => ({ code: 'not_understood', reason })));
  } catch (error) {
    if (!isDialectFailure(error)) throw error;
    obstacles.push(DIALECT_FAILED);
  }
  obstacles.push(...(await endPayouts(context, provider.id, endings)));
  return { obstacles, notices: findings.filter((finding) => finding.kind === 'notice') };
}

/** A report mostly follows its callback within moments, so the waits start short and grow with the callback's age. */
function nextRetryAt({ key }: CallbackState, obstacles: Obstacle[], now: number): number | null {
  const ageMs = now - timeOfKey(key);
  if (ageMs > PAYOUT_WAIT_MS || !obstacles.some(({ code }) => code === 'unknown_payout')) return null;
  return now + Math.min(Math.max(Math.round(ageMs / 10), SECOND_MS / 2), 10 * MINUTE_MS);
}

function stateAfter(before: CallbackState, { obstacles, notices }: Remainder, now: number): CallbackState {
  const state = { ...before, forwarded: before.forwarded || notices.length > 0 };
  const [obstacle] = obstacles;
  if (!obstacle) {
    const settled = {
      reasonCode: null,
      reason: null,
      retryAt: null,
      alertAt: null,
      settledAt: before.settledAt ?? now,
    };
    return { ...state, ...settled, status: state.forwarded ? 'forwarded' : 'applied' };
  }
  if (before.status !== 'unread') return state;
  const others = obstacles.length > 1 ? ` (and ${obstacles.length - 1} more)` : '';
  const reason = `${obstacle.reason}${others}`;
  return { ...state, reasonCode: obstacle.code, reason, retryAt: nextRetryAt(before, obstacles, now) };
}

/** Saves what a reading of a stored callback left, and tells the backend of its notices, once. */
export async function saveReading(
  { tenantCache }: Pick<Context, 'tenantCache'>,
  transaction: Transaction,
  id: string,
  remainder: Remainder,
): Promise<CallbackState | undefined> {
  const before = await lockCallback(transaction, id);
  if (!before) return undefined;
  const after = stateAfter(before, remainder, transaction.now);
  saveCallbackState(transaction, after);
  if (after.forwarded && !before.forwarded) {
    const { notices } = remainder;
    const items = notices.slice(0, MAX_NOTICES_NAMED).map(({ reference = null, status }) => ({ reference, status }));
    const data = { callbackId: id, provider: after.provider, topic: notices[0]?.topic, items };
    await raiseAlerts(transaction, tenantCache, [{ type: 'provider.callback', data }]);
  }
  return after;
}

function newCallback(transaction: Transaction, id: string, provider: string, bytes: Buffer, alertAt: number) {
  return {
    id,
    key: transaction.nextSharedKey(),
    provider,
    status: 'unread',
    reasonCode: null,
    reason: null,
    forwarded: false,
    retryAt: null,
    alertAt,
    settledAt: null,
    dismissedBy: null,
    note: null,
    erased: false,
    ...storedBodyOf(bytes),
  } satisfies CallbackRow;
}

async function reject({ store, metrics }: Pick<Context, 'store' | 'metrics'>, provider: ProviderRow): Promise<never> {
  metrics.callbacks.inc({ outcome: 'rejected' });
  await store.writeFor(`rejected ${provider.id}`, (transaction) => countRejection(transaction, provider.id));
  throw new ApiError(401, 'CALLBACK_REJECTED', "The callback's proof of origin does not match the provider's secret");
}

/** The providers whose `lastCallbackAt` is being saved. */
const beingNoted = new Set<string>();

/** Noting each callback's time would cost a busy provider a second commit for each. */
async function noteCallbackTime(
  { store, clock }: Pick<Context, 'store' | 'clock'>,
  { id, lastCallbackAt }: ProviderRow,
) {
  if (clock.now() - (lastCallbackAt ?? 0) < SECOND_MS || beingNoted.has(id)) return;
  beingNoted.add(id);
  await store
    .write((transaction) => updateProvider(transaction, id, { lastCallbackAt: transaction.now }))
    .finally(() => beingNoted.delete(id));
}

/** Resolves once all of the callback is on disk: applied, or else kept whole. */
export async function receiveCallback(context: Context, provider: ProviderRow, callback: RawCallback): Promise<void> {
  const { store, config, clock, metrics } = context;
  const { bytes } = callback;
  // An empty body only tries the URL, which a provider may do before it has been given a secret.
  if (!isAuthentic(provider.kind, secretsOf(context, provider), callback))
    return bytes.length === 0 ? undefined : reject(context, provider);
  const findings = await runOnBody('read', bytes, provider.kind, config.limits);
  // A large body may have waited for its reading, and its provider been revoked meanwhile.
  const reread = bytes.length > LARGE_BYTES ? await findProvider(store.quickReader, provider.id) : undefined;
  const remainder = await applyFindings(context, reread ?? provider, findings);
  const { obstacles, notices } = remainder;
  const id = `cb_${createHash('sha256').update(provider.id).update(bytes).digest('hex').slice(0, 32)}`;
  const mustKeep = obstacles.length + notices.length > 0;
  // A body that was once kept may be understood now that its provider has sent it again.
  if (mustKeep || (await callbackState(store.quickReader, id))?.status === 'unread') {
    const mayResolve = obstacles.every(({ code }) => code === 'unknown_payout');
    const alertAt = clock.now() + (mayResolve ? config.alerts.unmatchedAfterSeconds * SECOND_MS : 0);
    await store.writeFor(`provider ${provider.id}`, async (transaction) => {
      await insertNewCallback(transaction, newCallback(transaction, id, provider.id, bytes, alertAt));
      await saveReading(context, transaction, id, remainder);
    });
  }
  await noteCallbackTime(context, provider);
  const outcomeIfRead = notices.length > 0 ? 'forwarded' : findings.length > 0 ? 'applied' : 'counted';
  metrics.callbacks.inc({ outcome: obstacles.length > 0 ? 'unread' : outcomeIfRead });
}
