import { first, type Reader } from './driver.js';
import { deleteFrom, updateOf } from './sql/bulk.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { savedAnswers } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type SavedAnswer = RowOf<typeof savedAnswers>;

const SAVE = updateOf(savedAnswers, ['sealed']);
const DELETE = deleteFrom(savedAnswers, ['name']);

/** Takes the name for a request that is about to run, or gives the row of the request that already has it. */
export async function reserveAnswer(
  transaction: Transaction,
  { name, requestHash }: Pick<SavedAnswer, 'name' | 'requestHash'>,
): Promise<SavedAnswer | undefined> {
  const row = { name, requestHash, sealed: null, createdAt: transaction.now };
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
  transaction.write(SAVE, [{ name, sealed }]);
}

/** Empties every answer but keeps its name, so that a repeat is refused and not run again. */
export async function withdrawAnswers(transaction: Transaction): Promise<void> {
  await transaction.all(
    db.updateTable('saved_answers').set({ sealed: '' }).where('sealed', '<>', '').returning('name'),
  );
}

export function deleteAnswers(transaction: Transaction, rows: { name: string }[]): void {
  transaction.write(DELETE, rows);
}

export function answersFromBefore(reader: Reader, before: number, limit: number): Promise<{ name: string }[]> {
  return reader.all(db.selectFrom('saved_answers').select('name').where('createdAt', '<', before).limit(limit));
}
