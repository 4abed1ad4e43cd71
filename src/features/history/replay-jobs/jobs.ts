import type { Context } from '../../../context.js';
import type { Actor } from '../../../core/actor.js';
import { type AuditChanges, changesBetween } from '../../../core/audit.js';
import { type Caller, shareOf } from '../../../core/caller.js';
import { present } from '../../../core/collections.js';
import { ApiError, fieldError, notFound } from '../../../core/errors.js';
import { sha256 } from '../../../core/ids.js';
import { Lines } from '../../../core/lines.js';
import { isoTime, isoTimeOrNull } from '../../../core/time.js';
import { REPLAY_DRY_RUN_TRIES } from '../../../core/vocabulary.js';
import { recordAudit } from '../../../store/audit.js';
import type { Reader } from '../../../store/driver.js';
import {
  countRunningJobs,
  findReplayJob,
  findReplayJobByKey,
  insertReplayJob,
  type JobScope,
  type ListedJob,
  lockReplayJob,
  type PackedBatch,
  packKeys,
  type ReplayTask,
  recentReplayJobs,
  saveReplayJob,
  unpackKeys,
} from '../../../store/replay-jobs.js';
import { countSkipped } from './run.js';

// A job stores the keys of all that matched at its start, in batches. run.ts takes a batch, queues its deliveries and
// deletes it in one commit, so nothing is taken twice, whichever server does it and whenever that one stops.

/** One batch is one commit, which every other tenant's report may have to wait for. */
const BATCH_SIZE = 100;
const MAX_TOTAL = 1_000_000;
const MAX_RUNNING = 20;
const MAX_LISTED = 50;

/** Who asks, and so which jobs they see. */
export interface Requester extends JobScope {
  actor: Actor;
}

export const merchantRequester = ({ tenant, onlyTests, actor }: Caller): Requester => ({
  merchant: tenant,
  onlyTests,
  actor,
});

export const operatorRequester = (actor: Actor): Requester => ({ merchant: null, onlyTests: false, actor });

export interface JobOptions {
  dryRun?: boolean;
  idempotencyKey?: string;
}

export interface JobPlan {
  task: ReplayTask;
  /** Null when it spans all tenants. */
  tenant: number | null;
  /** What was asked for. An idempotency key may be repeated only with the same. */
  request: object;
  audit: { action: 'replay.started' | 'endpoint.recovery_started'; test: boolean; changes: AuditChanges };
  /** Gives the keys that match now, a part at a time. A tenant's come oldest first, and each once. */
  matches(): AsyncIterable<{ tenant: number; keys: number[] }>;
}

const toView = ({ id, task, tenantId, status, total, replayed, skipped, createdAt, finishedAt }: ListedJob) => ({
  id,
  kind: task.kind,
  tenant: tenantId,
  status,
  total,
  replayed,
  skipped,
  createdAt: isoTime(createdAt),
  finishedAt: isoTimeOrNull(finishedAt),
});

/** Each part is packed as it comes, since packing a million keys at the end would stall the server. */
async function collect(plan: JobPlan): Promise<{ total: number; batches: PackedBatch[] }> {
  const batches: (PackedBatch & { turn: number })[] = [];
  const turnsOf = new Map<number, number>();
  let total = 0;
  for await (const { tenant, keys } of plan.matches()) {
    total += keys.length;
    if (total > MAX_TOTAL)
      throw new ApiError(400, 'LIMIT_EXCEEDED', `More than the limit of ${MAX_TOTAL} match. Narrow since and until.`);
    for (let from = 0; from < keys.length; from += BATCH_SIZE) {
      const turn = turnsOf.get(tenant) ?? 0;
      turnsOf.set(tenant, turn + 1);
      batches.push({ turn, tenant, keys: packKeys(keys.slice(from, from + BATCH_SIZE)) });
    }
  }
  // Tenants take turns, so that a small shop does not wait for a large one's backlog.
  return { total, batches: batches.sort((a, b) => a.turn - b.turn) };
}

async function visibleJob(reader: Reader, scope: JobScope, id: string): Promise<ListedJob> {
  const job = await findReplayJob(reader, scope, id.toLowerCase());
  if (!job) throw notFound('replay');
  return job;
}

async function repeatedJob(reader: Reader, scopedKey: string, requestHash: string) {
  const job = await findReplayJobByKey(reader, scopedKey);
  if (job && job.requestHash !== requestHash)
    throw fieldError(409, 'IDEMPOTENCY_CONFLICT', 'idempotencyKey', 'was used with other filters');
  return job && toView(job);
}

export class ReplayJobs {
  private readonly starts = new Lines(1);

  constructor(private readonly context: Pick<Context, 'store' | 'tenantCache'>) {}

  /** One requester's starts run one after another, since each may hold a million keys in memory. */
  start(requester: Requester, plan: JobPlan, { dryRun, idempotencyKey }: JobOptions) {
    return this.starts.run(`${requester.merchant}`, 1, async () =>
      dryRun ? this.tryOut(requester, plan) : this.create(requester, plan, idempotencyKey),
    );
  }

  async read(scope: JobScope, id: string) {
    return toView(await visibleJob(this.context.store.reader, scope, id));
  }

  async list(scope: JobScope) {
    return (await recentReplayJobs(this.context.store.reader, scope, MAX_LISTED)).map(toView);
  }

  /** What it has already queued still goes out. */
  stop(requester: Requester, id: string) {
    const { merchant: tenant, onlyTests } = requester;
    const share = tenant === null ? 'operator' : shareOf({ tenant, onlyTests });
    return this.context.store.writeFor(share, async (transaction) => {
      const seen = await visibleJob(transaction, requester, id);
      const job = { ...seen, ...(await lockReplayJob(transaction, seen.id)) };
      if (job.status !== 'running') return toView(job);
      const stopped = { ...job, status: 'stopped' as const, finishedAt: transaction.now };
      saveReplayJob(transaction, stopped);
      recordAudit(transaction, requester.actor, {
        action: 'replay.stopped',
        tenant: job.tenant,
        target: job.id,
        test: job.onlyTests,
        changes: changesBetween({ status: job.status }, { status: stopped.status, replayed: job.replayed }),
      });
      return toView(stopped);
    });
  }

  private async tryOut({ onlyTests }: Requester, plan: JobPlan) {
    const { task } = plan;
    const { total, batches } = await collect(plan);
    let skipped = 0;
    // A recovery matches only what it would send.
    let triesLeft = task.kind === 'replay' ? REPLAY_DRY_RUN_TRIES : 0;
    for (const batch of batches) {
      const keys = unpackKeys(batch.keys).slice(0, triesLeft);
      if (keys.length === 0) break;
      triesLeft -= keys.length;
      skipped += await countSkipped(this.context, { task, onlyTests }, { tenant: batch.tenant, keys });
    }
    return { id: null, status: 'done' as const, total, replayed: 0, skipped };
  }

  private async create({ merchant, onlyTests, actor }: Requester, plan: JobPlan, idempotencyKey: string | undefined) {
    const { store } = this.context;
    const scope = { merchant, onlyTests };
    const scopedKey =
      idempotencyKey === undefined ? null : sha256(JSON.stringify([merchant, onlyTests, idempotencyKey]));
    const requestHash = sha256(JSON.stringify(Object.entries(plan.request).sort()));
    const repeated = scopedKey && (await repeatedJob(store.reader, scopedKey, requestHash));
    if (repeated) return repeated;
    if ((await countRunningJobs(store.reader, scope)) >= MAX_RUNNING)
      throw new ApiError(
        400,
        'LIMIT_EXCEEDED',
        `The limit of ${MAX_RUNNING} replays are running. Wait for one, or stop one.`,
      );
    const { total, batches } = await collect(plan);
    return store.write(async (transaction) => {
      const { now } = transaction;
      const id = crypto.randomUUID();
      const progress = { total, replayed: 0, skipped: 0, createdAt: now, finishedAt: total > 0 ? null : now };
      const status = total > 0 ? ('running' as const) : ('done' as const);
      const job = { id, ...scope, tenant: plan.tenant, task: plan.task, status, ...progress, scopedKey, requestHash };
      // Another server may have taken the idempotency key meanwhile.
      if (!(await insertReplayJob(transaction, job, batches)))
        return present(await repeatedJob(transaction, scopedKey ?? '', requestHash), 'The repeated job');
      const changes = { ...plan.audit.changes, ...changesBetween({}, { total }) };
      recordAudit(transaction, actor, { ...plan.audit, tenant: plan.tenant, target: id, changes });
      return toView(await visibleJob(transaction, scope, id));
    });
  }
}
