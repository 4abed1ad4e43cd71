import { sql } from 'kysely';
import { first, type Reader } from './driver.js';
import { deleteFrom, updateOf } from './sql/bulk.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { withinBytes } from './sql/within-bytes.js';
import { savedAnswers } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type SavedAnswer = RowOf<typeof savedAnswers>;

const SAVE = updateOf(savedAnswers, ['sealed', 'bytes']);
const DELETE = deleteFrom(savedAnswers, ['name']);

/** A row and its index entries take room even with no answer. Counting that also bounds a share's number of rows. */
const ROW_BYTES = 1024;
const SIZES = db.selectFrom('saved_answers').select(['name', 'bytes']).limit(500);

/** Takes the name for a request that is about to run, or gives the row of the request that already has it. */
export async function reserveAnswer(
  transaction: Transaction,
  { name, requestHash, share }: Pick<SavedAnswer, 'name' | 'requestHash' | 'share'>,
): Promise<SavedAnswer | undefined> {
  const row = { name, requestHash, share, bytes: ROW_BYTES, sealed: null, createdAt: transaction.now };
  const insertion = db.insertInto('saved_answers').values(row);
  if (await first(transaction, insertion.onConflict((conflict) => conflict.doNothing()).returning('name')))
    return undefined;
  const earlier = await first(
    transaction,
    db.selectFrom('saved_answers').select(savedAnswers.fields).where('name', '=', name),
  );
  // Its request may have been refused between the two statements, which frees the name.
  return earlier ?? reserveAnswer(transaction, row);
}

export function saveAnswer(transaction: Transaction, name: string, sealed: string): void {
  transaction.write(SAVE, [{ name, sealed, bytes: ROW_BYTES + sealed.length }]);
}

export async function bytesSavedFor(reader: Reader, share: string): Promise<number> {
  const total = sql<number>`CAST(coalesce(sum(bytes), 0) AS bigint)`.as('bytes');
  return (await first(reader, db.selectFrom('saved_answers').select(total).where('share', '=', share)))?.bytes ?? 0;
}

/**
 * Empties the next answers but keeps their names, so that a repeat is refused and not run again. Gives the name to go
 * on after, or nothing at the end.
 */
export async function withdrawAnswersAfter(transaction: Transaction, after: string): Promise<string | undefined> {
  const names = withinBytes(await transaction.all(SIZES.where('name', '>', after).orderBy('name'))).map(
    ({ name }) => name,
  );
  const last = names.at(-1);
  if (last === undefined) return undefined;
  const emptying = db.updateTable('saved_answers').set({ sealed: '', bytes: ROW_BYTES }).where('bytes', '>', ROW_BYTES);
  await transaction.all(emptying.where('name', '>', after).where('name', '<=', last).returning('name'));
  return last;
}

export function deleteAnswers(transaction: Transaction, rows: { name: string }[]): void {
  transaction.write(DELETE, rows);
}

export const someAnswersFromBefore = async (reader: Reader, before: number): Promise<{ name: string }[]> =>
  withinBytes(await reader.all(SIZES.where('createdAt', '<', before)));
