import type { DeliveryStatus } from '../core/vocabulary.js';
import { first, type Reader } from './driver.js';
import { deleteFrom, insertInto, updateOf } from './sql/bulk.js';
import { db } from './sql/query.js';
import { prefixed, type RowOf } from './sql/table.js';
import { replayBatches, replayJobs } from './tables/index.js';
import type { Transaction } from './transaction.js';

/** What a job does with its keys: replays those deliveries, or sends those events to the endpoint of a lane. */
export type ReplayTask =
  { kind: 'replay'; statuses: DeliveryStatus[]; withSuperseded: boolean } | { kind: 'recover'; lane: number };

export type ReplayJob = Omit<RowOf<typeof replayJobs>, 'task'> & { task: ReplayTask };
export type ListedJob = ReplayJob & { tenantId: string | null };

/** The operator sees every job, a merchant those from its own API, and a test key those from test keys. */
export type JobScope = Pick<ReplayJob, 'merchant' | 'onlyTests'>;

export interface ReplayBatch {
  position: number;
  tenant: number;
  keys: number[];
}

export interface PackedBatch {
  tenant: number;
  keys: string;
}

const JOBS = db.selectFrom('replay_jobs as j').select(prefixed('j', replayJobs.fields));
const LISTED = JOBS.leftJoin('tenants as t', 't.key', 'j.tenant').select('t.id as tenantId');
const RUNNING = db.selectFrom('replay_jobs').select('id').where('finishedAt', 'is', null);
const SAVE = updateOf(replayJobs, ['status', 'replayed', 'skipped', 'finishedAt']);
const DELETE = deleteFrom(replayJobs, ['id']);
const INSERT_BATCH = insertInto(replayBatches);
const SAVE_BATCH = updateOf(replayBatches, ['keys']);
const DELETE_BATCH = deleteFrom(replayBatches, replayBatches.key);
const DELETE_BATCHES = deleteFrom(replayBatches, ['job']);

const decode = <Row extends { task: string }>(row: Row): Omit<Row, 'task'> & { task: ReplayTask } => ({
  ...row,
  task: JSON.parse(row.task),
});

/** A batch stores the difference from each key to the next, which is far shorter than the key. */
export const packKeys = (keys: number[]): string => JSON.stringify(keys.map((key, at) => key - (keys[at - 1] ?? 0)));

export function unpackKeys(text: string): number[] {
  const keys: number[] = [];
  for (const difference of JSON.parse(text) as number[]) keys.push((keys.at(-1) ?? 0) + difference);
  return keys;
}

function visibleTo({ merchant, onlyTests }: JobScope) {
  const query = merchant === null ? LISTED : LISTED.where('j.merchant', '=', merchant);
  return onlyTests ? query.where('j.onlyTests', '=', true) : query;
}

/** False if its idempotency key is taken. */
export async function insertReplayJob(
  transaction: Transaction,
  job: ReplayJob,
  batches: PackedBatch[],
): Promise<boolean> {
  const insert = db.insertInto('replay_jobs').values({ ...job, task: JSON.stringify(job.task) });
  if (!(await first(transaction, insert.onConflict((conflict) => conflict.doNothing()).returning('id')))) return false;
  transaction.write(
    INSERT_BATCH,
    batches.map(({ tenant, keys }, position) => ({ job: job.id, position, tenant, keys })),
  );
  return true;
}

export const findReplayJob = async (reader: Reader, scope: JobScope, id: string): Promise<ListedJob | undefined> =>
  (await reader.all(visibleTo(scope).where('j.id', '=', id))).map(decode)[0];

export const findReplayJobByKey = async (reader: Reader, scopedKey: string): Promise<ListedJob | undefined> =>
  (await reader.all(LISTED.where('j.scopedKey', '=', scopedKey))).map(decode)[0];

export const recentReplayJobs = async (reader: Reader, scope: JobScope, limit: number): Promise<ListedJob[]> =>
  (await reader.all(visibleTo(scope).orderBy('j.createdAt', 'desc').orderBy('j.id', 'desc').limit(limit))).map(decode);

export const runningReplayJobs = async (reader: Reader): Promise<string[]> =>
  (await reader.all(RUNNING)).map(({ id }) => id);

export async function countRunningJobs(reader: Reader, { merchant, onlyTests }: JobScope): Promise<number> {
  const query = RUNNING.where('merchant', merchant === null ? 'is' : '=', merchant).where('onlyTests', '=', onlyTests);
  return (await reader.all(query)).length;
}

/** Whoever holds a job's row owns its batches. */
export const lockReplayJob = async (transaction: Transaction, id: string): Promise<ReplayJob | undefined> =>
  (await transaction.all(JOBS.where('j.id', '=', id).forUpdate())).map(decode)[0];

export function saveReplayJob(transaction: Transaction, job: ReplayJob): void {
  transaction.write(SAVE, [job]);
  if (job.status === 'stopped') transaction.write(DELETE_BATCHES, [{ job: job.id }]);
}

export async function nextBatches(transaction: Transaction, job: string, limit: number): Promise<ReplayBatch[]> {
  const query = db.selectFrom('replay_batches').select(['position', 'tenant', 'keys']).where('job', '=', job);
  return (await transaction.all(query.orderBy('position').limit(limit))).map((row) => ({
    ...row,
    keys: unpackKeys(row.keys),
  }));
}

/** Saves what is left of a batch, or deletes it if nothing is. */
export function saveBatchRest(transaction: Transaction, job: string, batch: ReplayBatch): void {
  transaction.write(batch.keys.length > 0 ? SAVE_BATCH : DELETE_BATCH, [{ ...batch, job, keys: packKeys(batch.keys) }]);
}

export async function deleteOldReplayJobs(transaction: Transaction, before: number, limit: number): Promise<number> {
  const rows = await transaction.all(
    db.selectFrom('replay_jobs').select('id').where('finishedAt', '<', before).limit(limit).forUpdate().skipLocked(),
  );
  transaction.write(DELETE, rows);
  return rows.length;
}
