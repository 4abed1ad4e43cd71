import type { Context } from '../../../context.js';
import { reportError } from '../../../core/report-error.js';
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
import { RolledBack, resultOfDryRun } from '../../../store/rolled-back.js';
import type { Transaction } from '../../../store/transaction.js';
import { replayLocked } from '../replay.js';
import { recoverEvents } from './recovery.js';
import { eventsOfOneStep, maxEventsInStep } from './step-size.js';

type Work = Pick<ReplayJob, 'task' | 'onlyTests'>;

/** Works through the first of the keys. Gives those that it has not come to, and how many it queued. */
async function work(transaction: Transaction, tenant: Tenant, { task, onlyTests }: Work, keys: number[]) {
  if (task.kind === 'recover') {
    const events = await eventsOfOneStep(transaction, tenant, keys);
    return { replayed: await recoverEvents(transaction, tenant, task.lane, events), rest: keys.slice(events.length) };
  }
  const chunk = keys.slice(0, maxEventsInStep(tenant));
  const locked = await lockDeliveries(
    transaction,
    chunk.map((key) => ({ tenant: tenant.key, key })),
  );
  const deliveries = locked.filter(({ supersededBy }) => task.withSuperseded || supersededBy === null);
  const { length: count } = await eventsOfOneStep(
    transaction,
    tenant,
    deliveries.map(({ event }) => event),
  );
  const queued = await replayLocked(transaction, tenant, { onlyTests }, deliveries.slice(0, count), task.statuses);
  const unreached = deliveries.slice(queued.length).map(({ key }) => key);
  return { replayed: queued.filter(Boolean).length, rest: [...unreached, ...keys.slice(chunk.length)] };
}

/** How many of one batch's keys the job would skip now. Its own steps run, and are rolled back. */
export async function countSkipped(
  { store, tenantCache }: Pick<Context, 'store' | 'tenantCache'>,
  job: Work,
  { tenant, keys }: { tenant: number; keys: number[] },
): Promise<number> {
  let skipped = keys.length;
  for (let left = keys; left.length > 0; ) {
    const { replayed, rest } = await resultOfDryRun<Awaited<ReturnType<typeof work>>>(
      store.write(async (transaction) => {
        throw new RolledBack(await work(transaction, await tenantCache.locked(transaction, tenant), job, left));
      }),
    );
    skipped -= replayed;
    left = rest;
  }
  return skipped;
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

/** Gives each running job a step in turn until none is left, and yields after each. A job that fails holds up no other. */
export async function* runReplayJobs(
  context: Pick<Context, 'store' | 'tenantCache' | 'log' | 'metrics'>,
): AsyncGenerator<void> {
  for (let wentAhead = true; wentAhead; ) {
    wentAhead = false;
    for (const id of await runningReplayJobs(context.store.reader)) {
      try {
        await step(context, id);
        wentAhead = true;
      } catch (error) {
        reportError(context, 'replays', error, { replay: id });
      }
      yield;
    }
  }
}
