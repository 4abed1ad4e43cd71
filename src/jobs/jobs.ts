import type { Context } from '../context.js';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../core/time.js';
import type { Dispatcher } from '../delivery/dispatcher.js';
import { DialectFailures } from '../features/alerts/dialect-failures.js';
import { foldAndAlert } from '../features/alerts/lane-health.js';
import { alertAboutCallbacks } from '../features/alerts/provider-alerts.js';
import { expireCharges } from '../features/charges/expiry.js';
import { returnAdopted } from '../features/endpoints/adoptions.js';
import { settleInBackground } from '../features/endpoints/settling.js';
import { runReplayJobs } from '../features/history/replay-jobs/run.js';
import { deleteOldAnswers } from '../features/idempotency/saved-answers.js';
import { retryDueCallbacks } from '../features/pix/kept-callbacks.js';
import { publishOutbox, recheckDuePix } from '../features/pix/upkeep.js';
import { renderWithheld } from '../features/privacy/erase-events.js';
import { sweep } from '../features/privacy/retention.js';
import type { Job } from './scheduler.js';

/** `payment.changed` is promised within a second of its commit. */
const OUTBOX_MS = 400;

/** The outbox comes second, so that it takes the alerts of the Pix that were just judged. */
async function tendLedger(context: Context): Promise<boolean> {
  const isMoreDue = await recheckDuePix(context);
  return (await publishOutbox(context)) || isMoreDue;
}

/** A job's step that runs a generator to its next yield, and starts a new one after it has ended or thrown. */
function stepThrough(start: () => AsyncGenerator<void>): Job['step'] {
  let running: AsyncGenerator<void> | undefined;
  return async () => {
    const current = running ?? start();
    running = undefined;
    if (!(await current.next()).done) running = current;
    return running !== undefined;
  };
}

function retention(context: Context): Job {
  const { store, clock, config } = context;
  // A purge reads the whole of a SQLite file, so retention asks for one far less often than it sweeps.
  const purgeEveryMs = Math.min(DAY_MS, config.retentionMs / 10);
  let purgedAt = -Infinity;
  let isPurgeDue = false;
  async function* sweepAndPurge() {
    for await (const _batch of sweep(context)) {
      isPurgeDue = true;
      yield;
    }
    if (!isPurgeDue || clock.monotonic() < purgedAt + purgeEveryMs) return;
    isPurgeDue = false;
    purgedAt = clock.monotonic();
    await store.purge();
  }
  const everyMs = Math.max(SECOND_MS, Math.min(MINUTE_MS, config.retentionMs / 10));
  return { name: 'retention', everyMs, pauseFactor: 1, step: stepThrough(sweepAndPurge) };
}

/** The periodic work of a worker. A paused one expires nothing: no charge, and nothing that has passed retention. */
export function workerJobs(context: Context): Job[] {
  const everyMs = SECOND_MS;
  const always: Job[] = [
    { name: 'settling', everyMs, pauseFactor: 0.5, step: () => settleInBackground(context) },
    { name: 'withheld', everyMs: 5 * SECOND_MS, restFactor: 10, step: stepThrough(() => renderWithheld(context)) },
    { name: 'callbacks', everyMs, step: () => retryDueCallbacks(context) },
    { name: 'alerts', everyMs, step: () => alertAboutCallbacks(context).then(() => false) },
    { name: 'replays', everyMs, pauseFactor: 3, step: stepThrough(() => runReplayJobs(context)) },
    { name: 'adoptions', everyMs, step: () => returnAdopted(context) },
    { name: 'answers', everyMs: MINUTE_MS, step: () => deleteOldAnswers(context) },
    { name: 'counters', everyMs, step: () => foldAndAlert(context) },
    { name: 'pix', everyMs: OUTBOX_MS, step: () => tendLedger(context) },
  ];
  return context.paused
    ? always
    : [...always, { name: 'expiry', everyMs, step: () => expireCharges(context) }, retention(context)];
}

/** Every server runs this, whatever its role: it reports what the dialects did in its own process. */
export function dialectAlerts(context: Context): Job {
  const failures = new DialectFailures(context);
  return { name: 'alerts', everyMs: SECOND_MS, step: () => failures.raiseDue().then(() => false) };
}

/** Finds the work that no hint told of: a resumed tenant's, a dead server's, or all of it behind PgBouncer. */
export function laneScan(dispatcher: Dispatcher): Job {
  return { name: 'scan', everyMs: SECOND_MS, restFactor: 50, step: () => dispatcher.scan().then(() => false) };
}

/** Lets a scraper's key be judged while the database is away, even if it has not called this server before. */
export function metricsKeysRefresh({ authenticator }: Pick<Context, 'authenticator'>): Job {
  return { name: 'staff-keys', everyMs: 5 * SECOND_MS, step: () => authenticator.readMetricsKeys().then(() => false) };
}
