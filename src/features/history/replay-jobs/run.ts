import type { Context } from '../../../context.js';
import { reportError } from '../../../core/report-error.js';
import { movableAtOnce } from '../../../delivery/event-deliveries.js';
import type { Tenant } from '../../../delivery/tenant-cache.js';
import { lockDeliveries } from '../../../store/deliveries.js';
import {
  lockReplayJob,
  nextBatches,
  type ReplayJob,
  runningReplayJobs,
  saveBatchRest,
  saveReplayJob,
} from '../../../store/replay-jobs.js';
import type { Transaction } from '../../../store/transaction.js';
import { replayLocked } from '../replay.js';
import { recoverEvents } from './recovery.js';

/** Works through the first of the keys. Gives those that it has not come to, and how many it queued. */
async function work(transaction: Transaction, tenant: Tenant, { task, onlyTests }: ReplayJob, keys: number[]) {
  const chunk = keys.slice(0, movableAtOnce(tenant));
  if (task.kind === 'recover')
    return { replayed: await recoverEvents(transaction, tenant, task.lane, chunk), rest: keys.slice(chunk.length) };
  const locked = await lockDeliveries(
    transaction,
    chunk.map((key) => ({ tenant: tenant.key, key })),
  );
  const deliveries = locked.filter(({ supersededBy }) => task.withSuperseded || supersededBy === null);
  const queued = await replayLocked(transaction, tenant, { onlyTests }, deliveries, task.statuses);
  const unreached = deliveries.slice(queued.length).map(({ key }) => key);
  return { replayed: queued.filter(Boolean).length, rest: [...unreached, ...keys.slice(chunk.length)] };
}

/** The job is locked before the tenant. Nothing that holds a tenant's lock waits for a job's. */
function step({ store, tenantCache }: Pick<Context, 'store' | 'tenantCache'>, id: string): Promise<void> {
  return store.write(async (transaction) => {
    const job = await lockReplayJob(transaction, id);
    if (job?.status !== 'running') return;
    const [batch, following] = await nextBatches(transaction, id, 2);
    if (!batch) throw new Error(`The running replay ${id} has no batch left`);
    const { replayed, rest } = await work(
      transaction,
      await tenantCache.locked(transaction, batch.tenant),
      job,
      batch.keys,
    );
    saveBatchRest(transaction, id, { ...batch, keys: rest });
    const isDone = rest.length === 0 && !following;
    saveReplayJob(transaction, {
      ...job,
      replayed: job.replayed + replayed,
      skipped: job.skipped + batch.keys.length - rest.length - replayed,
      ...(isDone && { status: 'done', finishedAt: transaction.now }),
    });
  });
}

/** One batch of each running job. Tells whether any went ahead, and so may have more. A job that fails holds up no other. */
export async function runReplayJobs(
  context: Pick<Context, 'store' | 'tenantCache' | 'log' | 'metrics'>,
): Promise<boolean> {
  let wentAhead = false;
  for (const id of await runningReplayJobs(context.store.reader)) {
    try {
      await step(context, id);
      wentAhead = true;
    } catch (error) {
      reportError(context, 'replays', error, { replay: id });
    }
  }
  return wentAhead;
}
